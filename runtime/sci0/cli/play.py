"""`sci0 play` plays a scene."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from sci0.cli import options
from sci0.cli.launcher import Launcher, scene_options
from sci0.errors import Sci0Error

_INTERRUPT_SECONDS = 0.5  # On Windows, Ctrl-C cannot end a wait that has no time limit.


@click.command("play")
@click.argument("scene", type=options.PATH)
@options.game
@scene_options
@click.option("--watch", is_flag=True, help="Play again whenever the scene or the game is saved.")
def command(scene: Path, game: Path | None, watch: bool, **settings: Any) -> None:
    """Play a scene. Each Log prints a line, and a failed Assert gives exit code 1.

    \b
    Examples:
      sci0 play intro.scene --game mygame
      sci0 play intro.scene --headless --snapshots shots --record intro.gif --audio intro.wav
    """
    launcher = Launcher(**settings)
    if watch:
        _play_at_each_save(launcher, scene, options.lasting(game) if game else None)
        return
    start = partial(launcher.scene_engine, scene, game)
    with launcher.playback(start()) as playback:
        launcher.play(scene.name, playback, start)


def _play_at_each_save(launcher: Launcher, scene: Path, game: Path | None) -> None:
    """This function plays a scene again whenever it or its game is saved, for --watch.

    After an error it reports that, and waits for the next save. Once a window is open, the window does so instead.
    """
    from sci0.engine import game_beside
    from sci0.host.watch import watching

    scene.stat()  # A scene that is not there at all has a mistyped name, and no save will fix that.
    start = partial(launcher.scene_engine, scene, game)
    with watching(game or game_beside(scene).path, scene) as changed:
        while True:
            try:
                engine = start()
                if not launcher.headless:
                    break
                with launcher.playback(engine) as playback:
                    playback.run()
            except Sci0Error as error:
                changed.report(error)
            while not changed.take():
                changed.wait(_INTERRUPT_SECONDS)
        with launcher.playback(engine) as playback:
            launcher.play(scene.name, playback, start, changed)
