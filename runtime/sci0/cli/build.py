"""`sci0 build` turns scripts, pictures, windows, texts and words into patch files."""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable

if TYPE_CHECKING:
    from sci0.authoring.building import BuildPlan
    from sci0.formats.container import Key

_SCRIPT_SUFFIX = ".sc"
_MOST_FILES_LISTED = 10


@click.command("build")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--out",
    "-o",
    type=options.FILE_OR_FOLDER,
    help="Write to this folder, or this file, such as pic.020. Scripts need it. Default: the source's folder.",
)
@click.option("--game", type=options.GAME, metavar="DIR", help="The scripts' game. Default: the folder above them.")
@options.force
def command(sources: tuple[Path, ...], out: str | None, game: Path | None, force: bool) -> int:
    """Compile scripts, and turn the text of pictures, windows, texts and words into patch files.

    A folder stands for its .sc files, and those with names like pic.020.txt, window.001.txt, text.020.txt and
    vocab.000.txt. If a script has an error, nothing is written.

    \b
    Examples:
      sci0 build mygame/src --out mygame
      sci0 build mygame/src/rm020.sc --out build
      sci0 build pic.020.txt
      sci0 build art --out mygame --force
    """
    from sci0.cli.selection import sources_in

    folders = [source for source in sources if source.is_dir()]
    files = list(
        dict.fromkeys(file for source in sources for file in (sources_in(source) if source in folders else [source]))
    )
    scripts = [file for file in files if file.suffix.lower() == _SCRIPT_SUFFIX]
    others = [file for file in files if file.suffix.lower() != _SCRIPT_SUFFIX]
    if not scripts:
        return _build_each(others, out, force)
    if out is None:
        raise click.UsageError("say where the scripts go: --out and the game's folder, or any other folder")
    if options.names_a_file(out):
        raise click.UsageError("a script may need several files, so --out must be a folder")
    if len({script.resolve().parent for script in scripts}) > 1:
        raise click.UsageError("the scripts of one build must lie in one folder")
    return _build_together(scripts, scripts[0].parent in folders, others, Path(out), game, force)


def _resource_of(file: Path, needs_number: bool = True) -> "tuple[Key, bytes]":
    from sci0.cli.selection import compile_source, number_in
    from sci0.formats.container import Key

    if file.suffix.lower() in (".sh", ".sco"):
        raise Sci0Error(f"{file} is not built by itself; build the .sc files that need it, or their folder")
    kind, data = compile_source(file)
    number = 0 if kind == "vocab" else number_in(file)
    if number is None and needs_number:
        raise Sci0Error(
            f"{file}: its name does not say which resource it is; call it {kind}.020.txt, or give --out {kind}.020"
        )
    return Key(kind, number or 0), data


def _build_each(files: list[Path], out: str | None, force: bool) -> int:
    """This function builds each source by itself, and returns the exit code.

    Without scripts, the sources do not depend on each other, so one that fails does not hold up the rest.
    """
    from sci0.authoring.building import hiding_note, packed_copy
    from sci0.formats.container import build_patch
    from sci0.formats.game import Game
    from sci0.formats.output import Output, files_by_name

    one_file = Path(out) if out and options.names_a_file(out) else None
    if one_file and len(files) > 1:
        raise click.UsageError(f"that is {len(files)} sources, so --out must be a folder")
    output = Output(force, files)
    built_from: dict[Path, Path] = {}  # This has the source of each patch file so far.
    hiding: list[str] = []

    @cache
    def game_in(folder: Path) -> Game | None:
        with suppress(Sci0Error):
            return Game(folder) if "resource.map" in files_by_name(folder) else None
        return None

    def build(file: Path) -> None:
        key, data = _resource_of(file, needs_number=not one_file)
        target = one_file or Path(out or file.parent) / str(key)
        target = files_by_name(target.parent).get(target.name.lower(), target)
        if (earlier := built_from.setdefault(target, file)) != file:
            raise Sci0Error(f"{file}: building it would replace {target}, which was just built from {earlier}")
        game = game_in(target.parent) if target.name.lower() == str(key) else None
        packed = packed_copy(game, key) if game else None
        if packed == data and key.kind in ("text", "vocab") and not target.exists():
            print(printable(f"left {key} alone, as the game has the same as {file}"))
            return
        patch = build_patch(data, key.kind)
        output.write(target, patch)
        if packed is not None:
            hiding.append(target.name)
        _say_written(target, patch, file)

    exit_code = options.each(files, "Building", build)
    if hiding:
        print(printable(hiding_note(hiding)))
    return exit_code


def _build_together(
    scripts: list[Path], is_whole_folder: bool, others: list[Path], out: Path, game_folder: Path | None, force: bool
) -> int:
    from sci0.authoring.building import BuiltResource, ScriptBuild, game_of
    from sci0.formats.game import Game
    from sci0.formats.output import Output

    resources: dict[Key, BuiltResource] = {}

    def add(file: Path) -> None:
        key, data = _resource_of(file)
        if key in resources:
            raise Sci0Error(f"{file} and {resources[key].source} both make {key}; leave one of them out")
        resources[key] = BuiltResource(data, file)

    for script in scripts:
        script.stat()  # A mistyped name is said before anything about its game.
    exit_code = options.each(others, "Building", add)
    folder = scripts[0].parent
    build = ScriptBuild(Game(game_folder) if game_folder else game_of(folder), folder, out)
    plan = build.make_plan(build.all_sources() if is_whole_folder else scripts, resources, force)
    if exit_code == 0:
        plan.write(Output(force, [*scripts, *others]))
        _report(plan)
    return exit_code


def _report(plan: "BuildPlan") -> None:
    from sci0.phrasing import counted

    for warning in plan.warnings:
        print(warning, file=sys.stderr)
    if len(plan.patches) > _MOST_FILES_LISTED:
        print(printable(f"wrote {counted(len(plan.patches), 'patch file')} in {plan.patches[0].path.parent}"))
    else:
        for file in plan.patches:
            _say_written(file.path, file.data, file.source)
    if plan.sco_files:
        print(printable(f"wrote {counted(len(plan.sco_files), '.sco file')} in {plan.sco_files[0].path.parent}"))
    if plan.unchanged:
        print(f"left {counted(plan.unchanged, 'resource')} alone, as nothing in them changed")
    for note in plan.notes:
        print(printable(note))


def _say_written(path: Path, data: bytes, source: Path | None) -> None:
    origin = f"from {source}" if source else "with the new selectors or classes"
    print(printable(f"wrote {path} ({len(data):,} bytes) {origin}"))
