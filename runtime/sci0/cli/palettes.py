from pathlib import Path

import click

from sci0.cli import options


@click.command("palettes")
@click.argument("game", type=options.GAME)
@click.argument("number", type=options.NUMBER)
@click.option("--out", type=options.PATH, metavar="FILE.png", help="Write the sheet and open no window.")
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
        from sci0.authoring.inspect.lab import open_lab
        from sci0.formats.game import Game
        from sci0.formats.images import png
        from sci0.formats.output import Output

        if out.suffix.lower() != ".png":
            raise click.BadParameter("the sheet is a PNG, so its name ends in .png.", param_hint="--out")
        opened = Game(game)
        Output(force, opened.files).write(out, png(open_lab(opened, number, seed).sheet(), scale or 1))
        return
    from sci0.host.app import WindowOptions
    from sci0.host.lab import LabApp
    from sci0.host.watch import watching
    from sci0.host.window import run

    game = options.lasting(game)
    with watching(game) as changed:
        run(LabApp(game, number, seed, changed, WindowOptions(scale, aspect, fullscreen, options.outside(game))))
