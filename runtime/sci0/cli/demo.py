from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sci0.cli import options
from sci0.cli.playing import Playing, playing_options
from sci0.errors import Sci0Error
from sci0.files import write_bytes

if TYPE_CHECKING:
    from sci0.engine import Engine

DEMOS = ("game", "story", "windows", "quirks", "nightfall")  # in the order of the menu's buttons, from 1


@click.command("demo")
@click.argument("name", required=False, type=click.Choice(DEMOS, case_sensitive=False))
@playing_options
@click.option("--copy", type=options.FOLDER, metavar="DIR", help="Play nothing; copy the demo's files to a new folder.")
def command(name: str | None, copy: Path | None, **settings: Any) -> None:
    """Play the bundled game and demos, from a menu or by name. Headless, the game plays its walkthrough.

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
    playing = Playing(**settings)

    def start(demo: str | None = name) -> "Engine":
        if demo == "quirks":
            return playing.engine(ASSETS / "quirks" / "tour.scene", None)
        if demo == "game" and not playing.headless:
            return playing.game_engine(ASSETS / "game")
        scene = "walkthrough" if demo == "game" else demo or "menu"
        return playing.engine(ASSETS / "scenes" / f"{scene}.scene", ASSETS / "game")

    def following(ended: "Engine") -> "Engine | None":
        """The menu returns a demo's number, or -1 to quit. Demos return 0, and lead back to it."""
        if ended.result == 0:
            return None if name or playing.headless else start()
        return next((start(demo) for number, demo in enumerate(DEMOS, 1) if number == ended.result), None)

    with playing.playback(start(), following) as playback:
        playing.show(name or "demo", playback, start, linger=False)


def _copy(assets: Path, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise Sci0Error(f"{folder} is not empty; --copy needs a new folder")
    for part in ("game", "scenes", "quirks", "source"):
        for file in (assets / part).rglob("*"):
            if file.is_file():
                write_bytes(folder / file.relative_to(assets), file.read_bytes())
