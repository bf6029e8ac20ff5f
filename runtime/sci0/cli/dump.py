from pathlib import Path

import click

from sci0.cli import options


@click.command("dump")
@click.argument("source", metavar="GAME|FILE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(["pic", "window"], case_sensitive=False), help="Default: both.")
@click.option("--out", "-o", type=options.PATH, help="A .txt file, or a folder for pic.020.txt and the rest.")
@options.force
def command(source: Path, numbers: tuple[int, ...], kind: str | None, out: Path | None, force: bool) -> int:
    """Turn pictures and windows into text. `sci0 build` turns it back.

    \b
    Examples:
      sci0 dump mygame 20
      sci0 dump mygame --out art
      sci0 dump pic.020 --out pic.020.txt
    """
    from sci0.formats.selection import SOURCE_SUFFIX, Item, select, source_of

    items = select(source, (kind,) if kind else ("pic", "window"), numbers)
    one_file = options.names_a_file(out)
    if len(items) > 1 and (out is None or one_file):
        raise click.UsageError(f"that is {len(items)} resources; give --out a folder, or name one by NUMBER and --kind")

    def dump(item: Item) -> None:
        text = source_of(item).encode()
        if out is None:
            click.echo(text, nl=False)
        else:
            options.write_new(out if one_file else out / f"{item.key}{SOURCE_SUFFIX}", text, force)

    return options.each(items, "Dumping", dump)
