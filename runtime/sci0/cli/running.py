"""`sci0 run` plays a game."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from sci0.cli import options
from sci0.cli.launcher import Launcher, game_options

_DEFAULT_SECONDS = 60
_MOST_SECONDS = 8 * 3600  # A headless scene has the same limit.


@click.command("run")
@click.argument("game", type=options.GAME)
@game_options
@click.option(
    "--seconds",
    type=click.IntRange(0, _MOST_SECONDS),
    metavar="N",
    help=f"With --headless, let this much game time pass. Default: {_DEFAULT_SECONDS}.",
)
def command(game: Path, seconds: int | None, **settings: Any) -> None:
    """Play a game. The game gets the keys, and Ctrl+Shift+F1 lists sci0's own. A crash gives exit code 1.

    \b
    Examples:
      sci0 run mygame
      sci0 run mygame --saves saves --record evening.gif
      sci0 run mygame --headless --seconds 300 --audio title.wav
    """
    from sci0.kernel.clock import TICKS_A_SECOND

    launcher = Launcher(**settings)
    last_tick = None
    if launcher.headless:
        last_tick = TICKS_A_SECOND * (_DEFAULT_SECONDS if seconds is None else seconds)
    elif seconds is not None:
        raise click.UsageError("--seconds is for --headless; in the window a game runs until you close it.")
    start = partial(launcher.game_engine, game)
    with launcher.playback(start(), last_tick=last_tick) as playback:
        launcher.play(game.resolve().name, playback, start, linger=False)
