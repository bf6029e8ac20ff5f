"""This module says what changed between two versions of a resource, for `sci0 diff`."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sci0.arrays import Pixels
from sci0.authoring.canvas import comparison
from sci0.authoring.inspect.sheets import SheetRow, changed_tiles, sheet
from sci0.formats.pic import Picture
from sci0.formats.pic_source import command_text
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import PLANE_NAMES
from sci0.phrasing import counted

_SCRIPT_HEADINGS = ("method ", "procedure ", "instance ", "class ")  # These begin the sections of a script's listing.


class ResourceChange(NamedTuple):
    """A change has a summary of one line, and may have lines of detail and an image."""

    summary: str
    lines: Sequence[str] = ()
    image: Pixels | None = None


class _DiffEntry(NamedTuple):
    """This is one item that two versions do not share. It is in the new one if `added`, and else in the old one."""

    added: bool
    position: int  # This counts within the version that has the entry.

    @property
    def sign(self) -> str:
        return "+" if self.added else "-"


def _diff(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[_DiffEntry]:
    """This generator yields the fewest removals and additions that turn one sequence into the other."""
    numbers: dict[Hashable, int] = {}
    old_numbers = [numbers.setdefault(entry, len(numbers)) for entry in old]
    new_numbers = [numbers.setdefault(entry, len(numbers)) for entry in new]
    # The hint starts the search at "few edits", so that the time grows with the edits and not with the length.
    for edit in Levenshtein.opcodes(old_numbers, new_numbers, score_hint=0):
        if edit.tag != "equal":
            yield from (_DiffEntry(False, position) for position in range(edit.src_start, edit.src_end))
            yield from (_DiffEntry(True, position) for position in range(edit.dest_start, edit.dest_end))


def unchanged_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """This function returns the old and the new position of each item that two versions share, in order."""
    changed = set(_diff(old, new))
    old_positions = (position for position in range(len(old)) if (False, position) not in changed)
    new_positions = (position for position in range(len(new)) if (True, position) not in changed)
    return list(zip(old_positions, new_positions, strict=True))


def picture_change(old: Picture, new: Picture, rules: str, palette: int) -> ResourceChange:
    """This function counts the changed pixels of each plane, and lists the changed commands."""
    old_planes = Drawing(old, palette_rules(rules), palette).run().planes
    new_planes = Drawing(new, palette_rules(rules), palette).run().planes
    planes = list(zip(PLANE_NAMES, old_planes, new_planes, strict=True))
    counts = ", ".join(f"{(before != after).sum():,} {name}" for name, before, after in planes)
    lines = []
    for entry in _diff(_command_bytes(old), _command_bytes(new)):
        picture = new if entry.added else old
        lines.append(f"{entry.sign} {entry.position:4} {command_text(picture.command(entry.position))}")
    return ResourceChange(f"{counts} pixels changed", lines, comparison([*planes], "old", "new"))


def _command_bytes(picture: Picture) -> list[bytes]:
    return [picture.data[start:end] for start, end in pairwise(picture.offsets.tolist())]


def sheet_change(old: list[SheetRow], new: list[SheetRow]) -> ResourceChange:
    """This function lists and draws the cels of a view, or the glyphs of a font, that changed."""
    lines, rows = changed_tiles(old, new)
    if not lines:
        return ResourceChange("stored differently, but looks the same")
    image = sheet(rows) if rows else None
    return ResourceChange(counted(len(lines), "change"), [f"  {line}" for line in lines], image)


def listing_change(old: list[str], new: list[str]) -> ResourceChange:
    """This function lists the changed lines. In a script, each run of them comes under the name of its method."""
    lines = []
    last_heading = ""
    added = removed = 0
    for entry in _diff(old, new):
        listing = new if entry.added else old
        line = listing[entry.position]
        if not line:
            continue
        heading = _heading_above(listing, entry.position)
        if heading not in (last_heading, line):
            lines.append(f"  {heading}")
        lines.append(f"{entry.sign} {line}")
        last_heading = heading
        if entry.added:
            added += 1
        else:
            removed += 1
    if not lines:
        return ResourceChange("changed in a way that its listing does not show")
    return ResourceChange(f"{counted(removed, 'line')} removed and {added:,} added", lines)


def _heading_above(listing: list[str], position: int) -> str:
    lines_upwards = (listing[earlier] for earlier in range(position, -1, -1))
    return next((line for line in lines_upwards if line.startswith(_SCRIPT_HEADINGS)), "")


def sound_change(old: bytes, new: bytes) -> ResourceChange:
    """This function names the parts of a sound's listing that changed, and gives their old and new lines."""
    from sci0.authoring.inspect.sounds import sound_parts

    old_parts = sound_parts(old)
    new_parts = sound_parts(new)
    names = [name for name in old_parts if old_parts[name] != new_parts[name]]
    if not names:
        return ResourceChange("its notes or settings changed, but not its length, loop point, channels or cues")
    lines = [line for name in names for line in listing_change(old_parts[name], new_parts[name]).lines]
    return ResourceChange(f"changed its {', '.join(names)}", lines)
