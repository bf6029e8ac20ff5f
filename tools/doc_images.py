"""This tool makes the images in `docs/images` from the bundled game. Run it as `python -m tools.doc_images`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import click
import pygame
from PIL import Image

from sci0 import Engine, Game
from sci0.arrays import Pixels
from sci0.authoring.debugger.listings import CodeLine
from sci0.authoring.debugger.variables import NamedVariable
from sci0.authoring.tester import mouse
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tab, Tester
from sci0.files import write_bytes
from sci0.formats.game import ASSETS
from sci0.formats.images import Frame, png
from sci0.formats.keys import ALT
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.lab import LabApp
from sci0.host.tester import TesterApp
from sci0.host.watch import SaveEvent
from sci0.host.widget_app import WidgetApp
from sci0.kernel.clock import TICKS_A_SECOND

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
_TICKS_A_FRAME = 8
_GIF_COLOURS = 200  # these are enough for smooth text, and fewer make a smaller file
_PALETTE_SAMPLES = 8  # frames, from which the film's colours are chosen

_BY_THE_OIL_CAN = (262, 168)  # in room 1 of Gull Point
_A_PIXEL_WITH_A_HISTORY = (215, 80)  # several commands of picture 1 paint this pixel
_A_POINT_IN_THE_LAB = (300, 230)  # in the lab's window, on its large picture


def _save(name: str, picture: Frame | Pixels, scale: int = 1) -> None:
    write_bytes(IMAGES / name, png(picture, scale))


class _Camera:
    """A camera films an app in a window that nobody sees."""

    def __init__(self, app: WidgetApp) -> None:
        self._app = app
        self._frames: list[Image.Image] = []
        self._surface = pygame.display.set_mode(app.first_size((0, 0)))
        app.resize(self._surface.size)

    def film(self, ticks: int, *keys: Keystroke) -> None:
        """This method presses the keys, and then films so many ticks."""
        for key in keys:
            self._app.press(key)
        for tick in range(1, ticks + 1):
            self._app.tick()
            self._app.draw(self._surface)
            if tick % _TICKS_A_FRAME == 0:
                self._frames.append(Image.fromarray(self._app.screenshot()))

    def tap_alt(self) -> None:
        """This method opens the first menu."""
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self._app.handle(pygame.Event(kind, key=pygame.K_LALT, mod=0))

    def save_still(self, name: str) -> None:
        """The widgets get a few ticks to settle first, though too few to add a frame to the film."""
        self._app.wake()
        self.film(_TICKS_A_FRAME - 1)
        _save(name, self._app.screenshot())

    def save_film(self, name: str) -> None:
        """All frames share one palette, so that the GIF need hold only what changes between them."""
        samples = self._frames[:: len(self._frames) // _PALETTE_SAMPLES]
        width, height = samples[0].size
        stacked = Image.new("RGB", (width, height * len(samples)))
        for index, frame in enumerate(samples):
            stacked.paste(frame, (0, index * height))
        palette = stacked.quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self._frames)
        milliseconds = 1000 * _TICKS_A_FRAME // TICKS_A_SECOND
        first.save(IMAGES / name, save_all=True, append_images=rest, duration=milliseconds, loop=0)


@contextmanager
def _unseen_display() -> Iterator[None]:
    """The current folder is a temporary one meanwhile, because the film of the tester keeps a test."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def _tester_images() -> None:
    tester = Tester(RunningRoom(Game(ASSETS / "game"), Start(1)))
    camera = _Camera(TesterApp(tester, SaveEvent(), WindowOptions(scale=2)))

    def use_controls(keys: str, ticks: int) -> None:
        camera.film(ticks, *(Keystroke(key, ALT) for key in keys))

    camera.film(40)
    tester.room.walk_to(*_BY_THE_OIL_CAN)
    camera.film(96)
    for character in "take the can":
        camera.film(8, Keystroke(character))
    camera.film(16, Keystroke("enter"))
    use_controls("d", 160)  # Said
    camera.save_still("room.png")
    camera.film(16, Keystroke("enter"))
    use_controls("j", 16)  # Objects
    camera.tap_alt()
    camera.film(24, Keystroke("right"), Keystroke("right"))  # View
    for _ in range(4):
        camera.film(8, Keystroke("down"))
    camera.film(24)
    camera.film(120, Keystroke("enter"))  # Control over the room
    camera.tap_alt()
    camera.film(0, *map(Keystroke, ["right"] * 2 + ["down"] * 4))
    camera.save_still("room-control.png")
    camera.film(0, Keystroke("escape"))
    use_controls("1re", 120)  # Visual, Reach and Heap
    camera.save_still("room-reach.png")
    use_controls("rok", 160)  # Reach off, Room and Keep as test
    camera.save_film("tester.gif")
    use_controls("i", 0)  # Inspect
    for down in (True, False):
        mouse.click(tester, mouse.WhichButton.LEFT, down, _A_PIXEL_WITH_A_HISTORY)
    camera.save_still("room-pixel.png")


def _debugger_image() -> None:
    """This function shows the game paused in the method that answers "take the can", and then who scored."""
    tester = Tester(RunningRoom(Game(ASSETS / "game"), Start(1)))
    camera = _Camera(TesterApp(tester, SaveEvent(), WindowOptions(scale=2)))
    tester.room.walk_to(*_BY_THE_OIL_CAN)
    camera.film(150)
    listing = tester.debugger.code.listing(1)
    row = next(row for row, text in enumerate(listing.texts) if "(Said 'take/can')" in text)
    tester.debugger.toggle_breakpoint(CodeLine(listing, row))
    for character in "take the can":
        camera.film(4, Keystroke(character))
    camera.film(16, Keystroke("enter"))
    camera.film(4, Keystroke("down", ALT))  # Next line
    camera.save_still("debugger.png")
    camera.film(16, Keystroke("end", ALT))  # Continue
    tester.open(Tab.VARIABLES)
    tester.inspector.ask_about_change(NamedVariable(0, "gScore"))
    camera.save_still("debugger-change.png")


def _lab_image() -> None:
    app = LabApp(ASSETS / "game", number=1, seed=0, changed=SaveEvent(), options=WindowOptions(scale=1))
    app.pointer = _A_POINT_IN_THE_LAB
    _Camera(app).save_still("lab.png")


def _scene_images() -> None:
    story = ["demo", "story", "--headless", "--scale", "1", "--force", "--record", str(IMAGES / "story.gif")]
    subprocess.run([sys.executable, "-m", "sci0", *story], check=True)
    for label, snapshot in Engine.from_file(ASSETS / "quirks" / "tour.scene").run().snapshots.items():
        _save(f"quirk-{label}.png", snapshot.displayed, scale=2)
    nightfall = Engine.from_file(ASSETS / "scenes" / "nightfall.scene", Game(ASSETS / "game")).run()
    _save("nightfall.png", nightfall.snapshots["night"].displayed, scale=2)


_PARTS = {"scenes": _scene_images, "tester": _tester_images, "debugger": _debugger_image, "lab": _lab_image}


@click.command(help="Make the images in docs/images from the bundled game, or only some PARTs of them.")
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(list(_PARTS)))
def main(parts: tuple[str, ...]) -> None:
    with _unseen_display():
        for part in parts or _PARTS:
            _PARTS[part]()


if __name__ == "__main__":
    main()
