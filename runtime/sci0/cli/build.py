from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import Sci0Error


@click.command("build")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=options.PATH)
@click.option("--out", "-o", type=options.PATH, help="A file such as pic.020, or a folder. Default: beside the source.")
@options.force
def command(sources: tuple[Path, ...], out: Path | None, force: bool) -> int:
    """Turn picture and window sources into patch files.

    A folder stands for the pic.*.txt and window.*.txt in it.

    \b
    Examples:
      sci0 build pic.020.txt
      sci0 build art --out mygame --force
    """
    from sci0.formats.container import Key, build_patch
    from sci0.formats.selection import compile_source, number_in, sources_in

    files = [file for source in sources for file in (sources_in(source) if source.is_dir() else [source])]
    one_file = options.names_a_file(out)
    if one_file and len(files) > 1:
        raise click.UsageError(f"that is {len(files)} sources, so --out must be a folder")
    built: dict[Path, Path] = {}

    def build(file: Path) -> None:
        kind, data = compile_source(file)
        number = number_in(file)
        if number is None and not one_file:
            raise Sci0Error(
                f"{file}: its name has no resource number; call it {kind}.020.txt, or give --out {kind}.020"
            )
        target = out if out and one_file else (out or file.parent) / str(Key(kind, number or 0))
        if built.setdefault(target, file) != file or target.resolve() == file.resolve():
            raise Sci0Error(f"{file}: building it would overwrite {target}, which is {built[target]} or its result")
        options.write_new(target, build_patch(data, kind), force)

    return options.each(files, "Building", build)
