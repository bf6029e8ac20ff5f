"""Make the pictures in `docs/images` from the bundled game."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import pygame
from PIL import Image

from sci0 import Engine, Game
from sci0.arrays import Pixels
from sci0.authoring.tester import pointing
from sci0.authoring.tester.pointing import Mouse
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tester
from sci0.files import write_bytes
from sci0.formats.game import ASSETS
from sci0.formats.images import Frame, png
from sci0.formats.keys import ALT
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.lab import LabApp
from sci0.host.tester import TesterApp
from sci0.host.widget_app import WidgetApp

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
_TICKS_A_FRAME, _GIF_COLOURS = 8, 200


def _save(name: str, picture: Frame | Pixels, scale: int = 1) -> None:
    write_bytes(IMAGES / name, png(picture, scale))


class _Camera:
    """Films an app in a window that nobody sees."""

    def __init__(self, app: WidgetApp) -> None:
        self.app, self.frames = app, list[Image.Image]()
        self._surface = pygame.display.set_mode(app.first_size((0, 0)))
        app.resize(self._surface.size)

    def film(self, ticks: int, *keys: Keystroke) -> None:
        for key in keys:
            self.app.press(key)
        for tick in range(1, ticks + 1):
            self.app.tick()
            self.app.draw(self._surface)
            if tick % _TICKS_A_FRAME == 0:
                self.frames.append(Image.fromarray(self.app.screenshot()))

    def still(self, name: str) -> None:
        self.app.wake()
        self.film(_TICKS_A_FRAME - 1)
        _save(name, self.app.screenshot())

    def save(self, name: str) -> None:
        """With one palette, so that each frame need hold only what changed."""
        samples, (width, height) = self.frames[:: len(self.frames) // 8], self.frames[0].size
        strip = Image.new("RGB", (width, height * len(samples)))
        for index, frame in enumerate(samples):
            strip.paste(frame, (0, index * height))
        palette = strip.quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(IMAGES / name, save_all=True, append_images=rest, duration=1000 * _TICKS_A_FRAME // 60, loop=0)


@contextmanager
def _unseen_display() -> Iterator[None]:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def _tester() -> None:
    tester = Tester(RunningRoom(Game(ASSETS / "game"), Start(1)))
    camera = _Camera(TesterApp(tester, threading.Event(), WindowOptions(scale=2)))

    def use(keys: str, ticks: int) -> None:
        camera.film(ticks, *(Keystroke(key, ALT) for key in keys))

    camera.film(40)
    tester.room.walk_to(262, 168)
    camera.film(96)
    for letter in "take the can":
        camera.film(8, Keystroke(letter))
    camera.film(16, Keystroke("enter"))
    use("d", 160)
    camera.still("room.png")
    camera.film(16, Keystroke("enter"))
    use("5aj", 120)
    use("1are", 120)
    camera.still("room-reach.png")
    use("rok", 160)
    camera.save("tester.gif")
    use("i", 0)
    for down in (True, False):
        pointing.click(tester, Mouse.LEFT, down, (215, 80))
    camera.still("room-pixel.png")


def _lab() -> None:
    app = LabApp(ASSETS / "game", 1, 0, threading.Event(), WindowOptions(scale=1))
    app.pointer = (300, 230)
    _Camera(app).still("lab.png")


def main() -> None:
    subprocess.run(
        [sys.executable, "-m", "sci0", "demo", "story", "--headless", "-f", "--record", IMAGES / "story.gif"],
        check=True,
    )
    for label, snapshot in Engine.from_file(ASSETS / "quirks" / "tour.scene").run().snapshots.items():
        _save(f"quirk-{label}.png", snapshot.displayed, 2)
    nightfall = Engine.from_file(ASSETS / "scenes" / "nightfall.scene", Game(ASSETS / "game")).run()
    _save("nightfall.png", nightfall.snapshots["night"].displayed, 2)
    with _unseen_display():
        _tester()
        _lab()


if __name__ == "__main__":
    main()
