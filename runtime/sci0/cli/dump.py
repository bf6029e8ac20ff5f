"""`sci0 dump` turns resources into text."""

from pathlib import Path

import click

from sci0.cli import options

_KINDS = ("pic", "window", "script", "text", "vocab", "sound")


@click.command("dump")
@click.argument("path", metavar="GAME|FILE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: a game's pictures and windows.")
@click.option("--out", "-o", type=options.FILE_OR_FOLDER, help="Write to this .txt file, or to files in this folder.")
@options.force
def command(path: Path, numbers: tuple[int, ...], kind: str | None, out: str | None, force: bool) -> int:
    """Turn resources into text. `sci0 build` turns the text of a picture or a window back.

    \b
    Examples:
      sci0 dump mygame 20
      sci0 dump mygame --out art
      sci0 dump mygame 20 --kind script
      sci0 dump mygame --kind sound
      sci0 dump pic.020 --out pic.020.txt
    """
    from sci0.cli.selection import KINDS_WITH_LISTINGS, KINDS_WITH_SOURCES, SOURCE_SUFFIX, AnyResource, GameOrFile
    from sci0.formats.output import Output

    source = GameOrFile(path)
    default_kinds = _KINDS if source.file else KINDS_WITH_SOURCES
    resources = source.select((kind,) if kind else default_kinds, numbers)
    output = Output(force, source.input_files)
    to_one_file = out is not None and options.names_a_file(out)
    # Listings can follow one another on the screen, but sources that did so could not be built.
    takes_only_one = to_one_file or (out is None and kind not in KINDS_WITH_LISTINGS)
    if takes_only_one and len(resources) > 1:
        raise click.UsageError(
            f"that is {len(resources)} resources; give --out a folder, or name one by NUMBER and --kind"
        )

    def dump(resource: AnyResource) -> None:
        text = source.text_of(resource).encode()
        if out is None:
            click.echo(text, nl=False)
        else:
            output.write(Path(out) if to_one_file else Path(out, f"{resource.key}{SOURCE_SUFFIX}"), text)

    return options.each(resources, "Dumping", dump)
