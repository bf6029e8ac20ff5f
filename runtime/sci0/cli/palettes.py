"""`sci0 palettes` opens the palette lab, or writes its sheet."""

from pathlib import Path

import click

from sci0.cli import options


@click.command("palettes")
@click.argument("game", type=options.GAME)
@click.argument("number", type=options.NUMBER)
@click.option("--out", type=options.PATH, metavar="FILE.png", help="Write the sheet to this image, and open no window.")
@options.seed
@options.window
@options.force
def command(
    game: Path, number: int, out: Path | None, seed: int, scale: int | None, aspect: bool, fullscreen: bool, force: bool
) -> None:
    """Show a picture under every palette and both rule sets. Point at a pixel to have its colour explained.

    \b
    Examples:
      sci0 palettes mygame 20
      sci0 palettes mygame 20 --out sheet.png
    """
    if out:
        _write_sheet(game, number, seed, out, scale or 1, force)
        return
    from sci0.host.app import WindowOptions
    from sci0.host.lab import LabApp
    from sci0.host.watch import watching
    from sci0.host.window import run

    options.compile_in_a_window()
    game = options.lasting(game)
    with watching(game) as changed:
        run(LabApp(game, number, seed, changed, WindowOptions(scale, aspect, fullscreen, options.outside(game))))


def _write_sheet(path: Path, number: int, seed: int, out: Path, scale: int, force: bool) -> None:
    from sci0.authoring.inspect.lab import open_lab
    from sci0.authoring.inspect.lab_sheet import sheet_of
    from sci0.formats.game import Game
    from sci0.formats.images import png
    from sci0.formats.output import Output

    if out.suffix.lower() != ".png":
        raise click.BadParameter("the sheet is a PNG image, so its name must end in .png.", param_hint="--out")
    game = Game(path)
    Output(force, game.files).write(out, png(sheet_of(open_lab(game, number, seed), scale)))
