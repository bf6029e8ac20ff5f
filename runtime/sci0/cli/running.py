from pathlib import Path
from typing import Any

import click

from sci0.cli import options
from sci0.cli.playing import Playing, game_options

_HEADLESS_SECONDS = 60


@click.command("run")
@click.argument("game", type=options.GAME)
@game_options
@click.option(
    "--seconds",
    type=click.IntRange(0, 8 * 3600),
    metavar="N",
    help=f"With --headless: how much game time to let pass. Default: {_HEADLESS_SECONDS}.",
)
def command(game: Path, seconds: int | None, **settings: Any) -> None:
    """Play a game's own scripts. Every key goes to the game; Ctrl+Shift+F1 lists ours. A crash exits 1.

    \b
    Examples:
      sci0 run mygame
      sci0 run mygame --saves saves --record evening.gif
      sci0 run mygame --headless --seconds 300
    """
    playing = Playing(**settings)
    if seconds is not None and not playing.headless:
        raise click.UsageError("--seconds is for --headless; in the window a game runs until you close it.")
    playing.run_game(game, _HEADLESS_SECONDS if seconds is None else seconds)
