from pathlib import Path

import click

from sci0.cli import options


@click.command("dump")
@click.argument("source", metavar="GAME|FILE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(["pic", "window"], case_sensitive=False), help="Default: both.")
@click.option("--out", "-o", type=options.FILE_OR_FOLDER, help="A .txt file, or a folder for pic.020.txt and the rest.")
@options.force
def command(source: Path, numbers: tuple[int, ...], kind: str | None, out: str | None, force: bool) -> int:
    """Turn pictures and windows into text. `sci0 build` turns it back.

    \b
    Examples:
      sci0 dump mygame 20
      sci0 dump mygame --out art
      sci0 dump pic.020 --out pic.020.txt
    """
    from sci0.formats.output import Output
    from sci0.formats.selection import SOURCE_SUFFIX, Item, files_of, select, source_of

    items = select(source, (kind,) if kind else ("pic", "window"), numbers)
    output = Output(force, files_of(source))
    one_file = out is not None and options.names_a_file(out)
    if len(items) > 1 and (out is None or one_file):
        raise click.UsageError(f"that is {len(items)} resources; give --out a folder, or name one by NUMBER and --kind")

    def dump(item: Item) -> None:
        text = source_of(item).encode()
        if out is None:
            click.echo(text, nl=False)
        else:
            output.write(Path(out) if one_file else Path(out, f"{item.key}{SOURCE_SUFFIX}"), text)

    return options.each(items, "Dumping", dump)
