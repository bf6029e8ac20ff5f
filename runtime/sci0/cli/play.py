import sys
from pathlib import Path
from typing import Any

import click

from sci0.cli import options
from sci0.cli.playing import Playing, playing_options
from sci0.errors import Sci0Error


@click.command("play")
@click.argument("scene", type=options.PATH)
@options.game
@playing_options
@click.option("--watch", is_flag=True, help="Play again whenever the scene or the game is saved.")
def command(scene: Path, game: Path | None, watch: bool, **settings: Any) -> None:
    """Play a scene. Each Log prints a line; a failed Assert exits 1.

    \b
    Examples:
      sci0 play intro.scene --game mygame
      sci0 play intro.scene --headless --snapshots shots --record intro.gif
    """
    playing = Playing(**settings)
    if watch:
        _watch(playing, scene, game and options.lasting(game))
        return
    with playing.playback(playing.engine(scene, game)) as playback:
        playing.show(scene.name, playback, lambda: playing.engine(scene, game))


def _watch(playing: Playing, scene: Path, game: Path | None) -> None:
    """An error is reported, and the next save is awaited."""
    from sci0.engine import game_beside
    from sci0.host.watch import take, watching

    scene.stat()  # a file that is not there at all is a slip, not a save to wait for
    with watching(game or game_beside(scene).path, scene) as changed:
        while True:
            try:
                engine = playing.engine(scene, game)
                if playing.headless:
                    with playing.playback(engine) as playback:
                        playback.run()
            except Sci0Error as error:
                print(error.report(), file=sys.stderr)
            else:
                if not playing.headless:
                    break
            while not take(changed):
                changed.wait(0.5)
        with playing.playback(engine) as playback:
            playing.show(scene.name, playback, lambda: playing.engine(scene, game), changed)
