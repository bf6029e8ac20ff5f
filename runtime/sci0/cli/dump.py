"""`sci0 dump` turns resources, or a saved game, into text."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import Sci0Error

if TYPE_CHECKING:
    from sci0.formats.output import Output

_KINDS = ("pic", "window", "script", "text", "vocab", "sound")


@click.command("dump")
@click.argument("path", metavar="GAME|FILE|SAVE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: a game's pictures and windows.")
@click.option("--out", "-o", type=options.FILE_OR_FOLDER, help="Write to this .txt file, or to files in this folder.")
@click.option(
    "--game", type=options.GAME, metavar="DIR", help="The game of a saved game. Default: the folder that it is in."
)
@options.force
def command(
    path: Path, numbers: tuple[int, ...], kind: str | None, out: str | None, game: Path | None, force: bool
) -> int:
    """Turn resources or a saved game into text. `sci0 build` turns pictures, windows, texts and words back.

    \b
    Examples:
      sci0 dump mygame 20
      sci0 dump mygame --out art
      sci0 dump mygame 20 --kind script
      sci0 dump mygame --kind sound
      sci0 dump pic.020 --out pic.020.txt
      sci0 dump saves/mygamesg.000 --game mygame
    """
    from sci0.cli.selection import KINDS_WITH_LISTINGS, KINDS_WITH_SOURCES, AnyResource, GameOrFile
    from sci0.formats.output import Output
    from sci0.formats.saved_game import is_saved_game

    if is_saved_game(path):
        if numbers or kind:
            raise click.UsageError(f"NUMBER and --kind are for resources, and {path} is a saved game.")
        _dump_saved_game(path, game, out, force)
        return 0
    if game:
        path.stat()  # A mistyped name is the likelier mistake.
        raise click.UsageError(f"--game goes with a saved game, and {path} is not one.")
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
        _deliver(source.text_of(resource), str(resource.key), out, output)

    return options.each(resources, "Dumping", dump)


def _dump_saved_game(path: Path, game_folder: Path | None, out: str | None, force: bool) -> None:
    from sci0.authoring.inspect.saved_game_listing import saved_game_listing
    from sci0.formats.game import Game
    from sci0.formats.output import Output

    game = Game(game_folder) if game_folder else Game(path.parent, allow_empty=True)
    if not game.resources:
        raise Sci0Error(f"{path} is a saved game; name its game with --game")
    _deliver(saved_game_listing(path, game), path.name, out, Output(force, {path, *game.files}))


def _deliver(text: str, name: str, out: str | None, output: "Output") -> None:
    """This function prints a text, or writes it to the file or folder `out`. In a folder, the file gets `name`."""
    from sci0.cli.selection import SOURCE_SUFFIX

    if out is None:
        click.echo(text.encode(), nl=False)
    else:
        output.write(Path(out) if options.names_a_file(out) else Path(out, name + SOURCE_SUFFIX), text.encode())
