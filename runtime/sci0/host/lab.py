"""The palette lab in the window."""

import sys
import threading
from pathlib import Path

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.pictured import Pictured
from sci0.host.watch import take
from sci0.rooms.lab import SIZE, open_lab


class LabApp(Pictured):
    size = SIZE
    keys = (("Pointer", "explain a pixel or a swatch"), ("PgUp PgDn", "previous and next picture"), ("Esc", "quit"))
    without_display = "--out FILE.png writes the sheet without one"

    def __init__(self, path: Path, number: int, seed: int, changed: threading.Event, options: WindowOptions) -> None:
        super().__init__(options)
        self.game, self.number, self.seed, self.changed = Game(path), number, seed, changed
        self.lab = open_lab(self.game, number, seed)
        self.pointer: tuple[int, int] | None = None
        self.problem = ""

    @property
    def title(self) -> str:
        return f"sci0 palettes: pic.{self.number:03}{self.problem and ' - cannot be read; the last good sheet stays'}"

    @property
    def version(self) -> object:
        return self.lab, self.pointer

    def screenshot(self) -> Pixels:
        return self.lab.render(self.pointer)

    def _reload(self) -> None:
        try:
            self.game = Game(self.game.path)
            self.lab, self.problem = open_lab(self.game, self.number, self.seed), ""
        except Sci0Error as error:
            self.problem = str(error)
            print(error.report(), file=sys.stderr)

    def tick(self) -> None:
        if take(self.changed):
            self._reload()

    def press(self, stroke: Keystroke) -> None:
        key = stroke.chord
        self.closed |= key == "escape"
        if key in ("pageup", "pagedown"):
            self.number = self.game.neighbour("pic", self.number, 1 if key == "pagedown" else -1)
            self._reload()

    def point(self, position: tuple[int, int] | None) -> None:
        self.pointer = position
