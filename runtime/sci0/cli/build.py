"""`sci0 build` turns the sources of pictures and windows into patch files."""

from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable


@click.command("build")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--out",
    "-o",
    type=options.FILE_OR_FOLDER,
    help="Write to this file, such as pic.020, or this folder. Default: the source's folder.",
)
@options.force
def command(sources: tuple[Path, ...], out: str | None, force: bool) -> int:
    """Turn the text of pictures and windows into patch files.

    A folder stands for all the files in it with names like pic.020.txt and window.001.txt.

    \b
    Examples:
      sci0 build pic.020.txt
      sci0 build art --out mygame --force
    """
    from sci0.cli.selection import compile_source, number_in, sources_in
    from sci0.formats.container import Key, build_patch
    from sci0.formats.output import Output

    files = [file for source in sources for file in (sources_in(source) if source.is_dir() else [source])]
    one_file = Path(out) if out and options.names_a_file(out) else None
    if one_file and len(files) > 1:
        raise click.UsageError(f"that is {len(files)} sources, so --out must be a folder")
    output = Output(force, files)
    built_from: dict[Path, Path] = {}  # This has the source of each patch file so far.

    def build(file: Path) -> None:
        kind, data = compile_source(file)
        number = number_in(file)
        if number is None and not one_file:
            raise Sci0Error(
                f"{file}: its name does not say which resource it is; call it {kind}.020.txt, or give --out {kind}.020"
            )
        target = _existing_spelling(one_file or Path(out or file.parent) / str(Key(kind, number or 0)))
        if (earlier := built_from.setdefault(target, file)) != file:
            raise Sci0Error(f"{file}: building it would replace {target}, which was just built from {earlier}")
        patch = build_patch(data, kind)
        output.write(target, patch)
        print(printable(f"wrote {target} ({len(patch):,} bytes) from {file}"))

    return options.each(files, "Building", build)


def _existing_spelling(patch: Path) -> Path:
    """A game does not tell letter case apart. So if PIC.020 exists, that is the file that pic.020 replaces."""
    neighbours = sorted(patch.parent.iterdir(), reverse=True) if patch.parent.is_dir() else []
    return next((file for file in neighbours if file.name.lower() == patch.name.lower()), patch)
