"""Make the pictures in `docs/images` from the bundled game."""

import subprocess
import sys
from pathlib import Path

from sci0 import Engine, Game
from sci0.formats.game import ASSETS
from sci0.formats.images import save_png
from sci0.rooms.lab import open_lab
from sci0.rooms.tester import Tester
from sci0.rooms.tester_view import render
from sci0.rooms.walk import RoomWalk

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def main() -> None:
    subprocess.run(
        [sys.executable, "-m", "sci0", "demo", "story", "--headless", "--record", IMAGES / "story.gif"], check=True
    )
    for label, snapshot in Engine.from_file(ASSETS / "quirks" / "tour.scene").run().snapshots.items():
        save_png(IMAGES / f"quirk-{label}.png", snapshot.displayed, 2)
    nightfall = Engine.from_file(ASSETS / "scenes" / "nightfall.scene", Game(ASSETS / "game")).run()
    save_png(IMAGES / "nightfall.png", nightfall.snapshots["night"].displayed, 2)

    tester = Tester(RoomWalk(ASSETS / "game", 1, at=(259, 150)))
    tester.inspect(230, 108)
    save_png(IMAGES / "room.png", render(tester), 2)
    for key in ("escape", "r", "b"):
        tester.press(key)
    save_png(IMAGES / "room-reach.png", render(tester), 2)
    tester = Tester(RoomWalk(ASSETS / "quirks", 113))
    tester.press("c")
    save_png(IMAGES / "room-check.png", render(tester), 2)

    lab = open_lab(Game(ASSETS / "quirks"), 104)
    save_png(IMAGES / "lab.png", lab.render((lab.panels[2].rect.left + 80, lab.panels[2].rect.top + 72)))


if __name__ == "__main__":
    main()
