"""What changed between two saves of a resource, of any kind."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sci0.arrays import Pixels
from sci0.authoring.canvas import comparison
from sci0.authoring.inspect.sheets import Row, changed_tiles, sheet
from sci0.formats.pic import Picture
from sci0.formats.pic_source import command_text
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import PLANE_NAMES
from sci0.phrasing import counted

_HEADINGS = ("method ", "procedure ", "instance ", "class ")  # of a script's listing


class Change(NamedTuple):
    summary: str
    lines: Sequence[str] = ()
    image: Pixels | None = None


def _edits(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Each entry that is only on one side: 0 for the old and 1 for the new, and its index there."""
    numbers: dict[Hashable, int] = {}
    sides = ([numbers.setdefault(entry, len(numbers)) for entry in side] for side in (old, new))
    # The hint makes it search outwards from "few edits", so that the time follows their number.
    for tag, *spans in Levenshtein.opcodes(*sides, score_hint=0).as_list():
        for side, span in enumerate((spans[:2], spans[2:]) if tag != "equal" else ()):
            yield from ((side, index) for index in range(*span))


def picture_change(old: Picture, new: Picture, rules: str, palette: int) -> Change:
    pictures = old, new
    before, after = (Drawing(picture, palette_rules(rules), palette).run().planes for picture in pictures)
    rows = list(zip(PLANE_NAMES, before, after, strict=True))
    pixels = ", ".join(f"{(was != now).sum():,} {name}" for name, was, now in rows)
    commands = ([it.data[start:end] for start, end in pairwise(it.offsets.tolist())] for it in pictures)
    lines = [f"{'-+'[side]} {at:4} {command_text(pictures[side].command(at))}" for side, at in _edits(*commands)]
    return Change(f"{pixels} pixels changed", lines, comparison([*rows], "old", "new"))


def sheet_change(old: list[Row], new: list[Row]) -> Change:
    lines, rows = changed_tiles(old, new)
    if not lines:
        return Change("stored differently, but looks the same")
    return Change(counted(len(lines), "change"), [f"  {line}" for line in lines], sheet(rows) if rows else None)


def listing_change(old: list[str], new: list[str]) -> Change:
    """In a script, each run of changes comes under the name of its method."""
    sides, lines, shown = (old, new), [], ""
    edits = [(side, at) for side, at in _edits(old, new) if sides[side][at]]
    for side, at in edits:
        heading = next((sides[side][up] for up in range(at, -1, -1) if sides[side][up].startswith(_HEADINGS)), "")
        if heading not in (shown, sides[side][at]):
            lines.append(f"  {heading}")
        lines.append(f"{'-+'[side]} {sides[side][at]}")
        shown = heading
    added = sum(side for side, _ in edits)
    if not edits:
        return Change("changed in a way that its listing does not show")
    return Change(f"{counted(len(edits) - added, 'line')} removed and {added:,} added", lines)
