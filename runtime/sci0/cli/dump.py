from pathlib import Path

import click

from sci0.cli import options

_KINDS = ("pic", "window", "script", "text", "vocab")


@click.command("dump")
@click.argument("source", metavar="GAME|FILE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: a game's pic and window.")
@click.option("--out", "-o", type=options.FILE_OR_FOLDER, help="A .txt file, or a folder for pic.020.txt and the rest.")
@options.force
def command(source: Path, numbers: tuple[int, ...], kind: str | None, out: str | None, force: bool) -> int:
    """Turn resources into text. `sci0 build` turns that of pictures and windows back.

    \b
    Examples:
      sci0 dump mygame 20
      sci0 dump mygame --out art
      sci0 dump mygame 20 --kind script
      sci0 dump pic.020 --out pic.020.txt
    """
    from sci0.cli.selection import LISTED, SOURCE_SUFFIX, SOURCES, Item, Lister, files_of, select
    from sci0.formats.output import Output

    items = select(source, (kind,) if kind else SOURCES if source.is_dir() else _KINDS, numbers)
    output, lister = Output(force, files_of(source)), Lister(source)
    one_file = out is not None and options.names_a_file(out)
    if len(items) > 1 and (one_file or (out is None and kind not in LISTED)):
        raise click.UsageError(f"that is {len(items)} resources; give --out a folder, or name one by NUMBER and --kind")

    def dump(item: Item) -> None:
        text = lister.text(item).encode()
        if out is None:
            click.echo(text, nl=False)
        else:
            output.write(Path(out) if one_file else Path(out, f"{item.key}{SOURCE_SUFFIX}"), text)

    return options.each(items, "Dumping", dump)
