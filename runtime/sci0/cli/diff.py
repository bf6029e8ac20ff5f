from pathlib import Path

import click

from sci0.cli import options


@click.command("diff")
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@options.numbers
@click.option("--out", type=options.FOLDER, metavar="DIR", help="Where 020.diff.png goes. Default: sci0-diff.")
@options.palette
@options.rules
@options.force
def command(
    old: Path, new: Path, numbers: tuple[int, ...], out: Path | None, palette: int, rules: str, force: bool
) -> int:
    """Compare two saves of a game or a picture. A difference exits 1.

    \b
    Examples:
      sci0 diff backup mygame
      sci0 diff old/pic.020 mygame --out changes
    """
    from sci0.errors import blame
    from sci0.formats.images import png
    from sci0.formats.output import Output
    from sci0.formats.selection import Item, files_of, paired, picture_of
    from sci0.rooms.difference import difference

    folder, changed = out or options.outside(old, new) / "sci0-diff", []
    output = Output(force, files_of(old) | files_of(new))

    def compare(pair: tuple[Item | None, Item | None]) -> None:
        before, after = pair
        if before is None or after is None:
            only = before or after
            assert only
            changed.append(only.key)
            click.echo(f"{only.key}: {'added' if after else 'removed'}")
        elif before.read() != after.read():
            pictures = picture_of(before), picture_of(after)
            with blame(after.key):
                found = difference(*pictures, rules, palette)
            changed.append(after.key)
            image = folder / f"{after.key.number:03}.diff.png"
            output.write(image, png(found.image))
            pixels = ", ".join(f"{count:,} {plane}" for plane, count in found.pixels.items())
            click.echo("\n".join([f"{after.key}: {pixels} pixels changed; see {image}", *found.commands]))

    pairs = paired(old, new, numbers)
    code = options.each(pairs, "Comparing", compare)
    click.echo(f"{len(changed)} of {len(pairs)} pictures differ")
    return code or int(bool(changed))
