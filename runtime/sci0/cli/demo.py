"""`sci0 demo` plays the game and the scenes that come with sci0."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sci0.cli import options
from sci0.cli.launcher import Launcher, scene_options
from sci0.errors import Sci0Error
from sci0.files import write_bytes

if TYPE_CHECKING:
    from sci0.engine import Engine

DEMOS = ("game", "story", "windows", "quirks", "nightfall")  # The menu's buttons return these as 1, 2 and so on.
_COPIED_FOLDERS = ("game", "scenes", "quirks", "source")


@click.command("demo")
@click.argument("name", required=False, type=click.Choice(DEMOS, case_sensitive=False))
@scene_options
@click.option("--copy", type=options.FOLDER, metavar="DIR", help="Play nothing; copy the demos' files to a new folder.")
def command(name: str | None, copy: Path | None, **settings: Any) -> None:
    """Play the game and the demos that come with sci0, from a menu or by name.

    With --headless, the game plays itself to the end.

    \b
    Examples:
      sci0 demo
      sci0 demo game
      sci0 demo quirks
      sci0 demo --copy keeper
    """
    from sci0.formats.game import ASSETS

    if copy:
        _copy(ASSETS, copy)
        return
    launcher = Launcher(**settings)

    def start(demo: str | None = name) -> "Engine":
        if demo == "quirks":
            return launcher.scene_engine(ASSETS / "quirks" / "tour.scene", None)
        if demo == "game" and not launcher.headless:
            return launcher.game_engine(ASSETS / "game")
        scene = "walkthrough" if demo == "game" else demo
        return launcher.scene_engine(ASSETS / "scenes" / f"{scene or 'menu'}.scene", ASSETS / "game")

    def following(ended: "Engine") -> "Engine | None":
        """This function returns the engine to play after one that has ended, or None to quit.

        The menu's result is a demo's number, or -1 to quit. A demo's result is 0, and leads back to the menu.
        """
        if ended.result == 0:
            return None if name or launcher.headless else start()
        return next((start(demo) for number, demo in enumerate(DEMOS, 1) if number == ended.result), None)

    with launcher.playback(start(), following) as playback:
        launcher.play(name or "demo", playback, start, linger=False)


def _copy(assets: Path, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise Sci0Error(f"{folder} is not empty; --copy needs a new folder")
    for name in _COPIED_FOLDERS:
        for file in (assets / name).rglob("*"):
            if file.is_file():
                write_bytes(folder / file.relative_to(assets), file.read_bytes())
