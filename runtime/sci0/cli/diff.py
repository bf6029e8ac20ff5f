from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable

if TYPE_CHECKING:
    from sci0.authoring.inspect.changes import ResourceChange
    from sci0.cli.selection import Item, Lister

_KINDS = ("pic", "view", "font", "cursor", "script", "text", "vocab", "sound", "patch", "window")


@click.command("diff")
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: every kind.")
@click.option("--out", type=options.FOLDER, metavar="DIR", help="Where 020.diff.png goes. Default: sci0-diff.")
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
    """Compare two saves of a game or of one resource. A difference exits 1.

    \b
    Examples:
      sci0 diff backup mygame
      sci0 diff backup mygame 20 --kind script
      sci0 diff old/pic.020 mygame --out changes
    """
    from sci0.cli.selection import Lister, files_of, paired
    from sci0.formats.images import png
    from sci0.formats.output import Output
    from sci0.phrasing import counted

    folder, changed = out or options.outside(old, new) / "sci0-diff", Counter[str]()
    output, listers = Output(force, files_of(old) | files_of(new)), (Lister(old, False), Lister(new, False))

    def compare(pair: "tuple[Item | None, Item | None]") -> None:
        before, after = pair
        if before is None or after is None:
            only = before or after
            assert only
            changed[only.key.kind] += 1
            click.echo(f"{only.key}: {'added' if after else 'removed'}")
        elif before.read() != after.read():
            key = after.key
            summary, lines, image = _change(before, after, listers, rules, palette)
            changed[key.kind] += 1
            if image is not None:
                path = folder / (f"{key.number:03}.diff.png" if key.kind == "pic" else f"{key}.diff.png")
                output.write(path, png(image))
                summary += f"; see {path}"
            click.echo("\n".join(map(printable, [f"{key}: {summary}", *lines])))

    pairs = paired(old, new, (kind,) if kind else _KINDS, numbers)
    code = options.each(pairs, "Comparing", compare)
    pictures, others = sum(any(item and item.key.kind == "pic" for item in pair) for pair in pairs), changed.total()
    if pictures:
        click.echo(f"{changed['pic']} of {pictures} pictures differ")
    if others > changed["pic"] or not pictures:
        kinds = ", ".join(counted(count, name) for name, count in changed.items() if name != "pic")
        which = f"{others - changed['pic']} of {len(pairs) - pictures} {'other ' * bool(pictures)}resources differ"
        click.echo(f"{which}: {kinds}" if kinds else which)
    return code or int(bool(changed))


def _change(
    before: "Item", after: "Item", listers: "tuple[Lister, Lister]", rules: str, palette: int
) -> "ResourceChange":
    from sci0.authoring.inspect import changes, sheets
    from sci0.cli.selection import LISTED, SOURCES, picture_of, rows_in
    from sci0.errors import blame

    kind, sizes = after.key.kind, f"{len(before.read()):,} bytes, now {len(after.read()):,}"
    if kind == "pic":
        pictures = picture_of(before), picture_of(after)
        with blame(after.key):
            return changes.picture_change(*pictures, rules, palette)
    try:
        if kind in sheets.KINDS:
            return changes.sheet_change(rows_in(before), rows_in(after))
        if kind in (*SOURCES, *LISTED):
            return changes.listing_change(listers[0].lines(before), listers[1].lines(after))
    except Sci0Error as error:  # as for another interpreter's scripts: that they differ is still the answer
        return changes.ResourceChange(f"changed ({sizes}), and cannot be shown: {error}")
    return changes.ResourceChange(f"changed ({sizes})")
