"""`sci0 diff` compares two versions of a game or of a resource."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import Sci0Error, blame, printable
from sci0.phrasing import counted

if TYPE_CHECKING:
    from sci0.authoring.inspect.changes import ResourceChange
    from sci0.cli.selection import AnyResource, GameOrFile
    from sci0.formats.output import Output

_KINDS = ("pic", "view", "font", "cursor", "script", "text", "vocab", "sound", "patch", "window")


@click.command("diff")
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: every kind.")
@click.option("--out", type=options.FOLDER, metavar="DIR", help="Write images of the changes here. Default: sci0-diff.")
@options.palette
@options.rules
@options.force
def command(
    old: Path,
    new: Path,
    numbers: tuple[int, ...],
    kind: str | None,
    out: Path | None,
    palette: int,
    rules: str,
    force: bool,
) -> int:
    """Compare two versions of a game, or of one resource. A difference gives exit code 1.

    \b
    Examples:
      sci0 diff backup mygame
      sci0 diff backup mygame 20 --kind script
      sci0 diff old/pic.020 mygame --out changes
    """
    from sci0.cli.selection import GameOrFile, paired
    from sci0.formats.output import Output

    # A script's offsets are left out, because one added instruction would change all that follow it.
    old_source = GameOrFile(old, offsets=False)
    new_source = GameOrFile(new, offsets=False)
    output = Output(force, old_source.input_files | new_source.input_files)
    differ = _Differ(old_source, new_source, output, out or options.outside(old, new) / "sci0-diff", rules, palette)
    pairs = paired(old_source, new_source, (kind,) if kind else _KINDS, numbers)
    code = options.each(pairs, "Comparing", lambda pair: differ.compare(*pair))
    differ.print_totals()
    return code or int(bool(differ.changed))


@dataclass
class _Differ:
    """The differ prints what changed in each pair of resources, and counts the pairs by kind."""

    old: "GameOrFile"
    new: "GameOrFile"
    output: "Output"
    image_folder: Path
    rules: str
    palette: int
    compared: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)

    def compare(self, before: "AnyResource | None", after: "AnyResource | None") -> None:
        from sci0.formats.images import png

        either = after or before
        assert either
        key = either.key
        self.compared[key.kind] += 1
        if before is None or after is None:
            self.changed[key.kind] += 1
            click.echo(f"{key}: {'added' if after else 'removed'}")
        elif before.read() != after.read():
            summary, lines, image = self._change(before, after)
            self.changed[key.kind] += 1
            if image is not None:
                path = self.image_folder / (f"{key.number:03}.diff.png" if key.kind == "pic" else f"{key}.diff.png")
                self.output.write(path, png(image))
                summary += f"; see {path}"
            click.echo("\n".join(map(printable, [f"{key}: {summary}", *lines])))

    def _change(self, before: "AnyResource", after: "AnyResource") -> "ResourceChange":
        from sci0.authoring.inspect import changes, sheets
        from sci0.cli.selection import KINDS_WITH_LISTINGS, KINDS_WITH_SOURCES, picture_of, sheet_rows_of

        kind = after.key.kind
        if kind == "pic":
            old_picture = picture_of(before)
            new_picture = picture_of(after)
            with blame(after.key):
                return changes.picture_change(old_picture, new_picture, self.rules, self.palette)
        summary = f"changed ({len(before.read()):,} bytes, now {len(after.read()):,})"
        try:
            if kind in sheets.KINDS:
                return changes.sheet_change(sheet_rows_of(before), sheet_rows_of(after))
            if kind == "sound":
                return changes.sound_change(before.read(), after.read())
            if kind in (*KINDS_WITH_SOURCES, *KINDS_WITH_LISTINGS):
                # The first line of a listing only names the resource.
                old_lines = self.old.text_of(before).split("\n")[1:]
                new_lines = self.new.text_of(after).split("\n")[1:]
                return changes.listing_change(old_lines, new_lines)
        except Sci0Error as error:  # A script for another interpreter cannot be listed, but it still differs.
            summary += f", and cannot be shown: {error}"
        return changes.ResourceChange(summary)

    def print_totals(self) -> None:
        pictures = self.compared["pic"]
        if pictures:
            click.echo(f"{self.changed['pic']} of {pictures} pictures differ")
        other_changes = {kind: count for kind, count in self.changed.items() if kind != "pic"}
        if other_changes or not pictures:
            others = self.compared.total() - pictures
            noun = "other resources" if pictures else "resources"
            line = f"{sum(other_changes.values())} of {others} {noun} differ"
            by_kind = ", ".join(counted(count, kind) for kind, count in other_changes.items())
            click.echo(f"{line}: {by_kind}" if by_kind else line)
