"""Playing a scene in the window."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sci0.arrays import Pixels
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.images import Frame
from sci0.graphics.planes import EGA, HEIGHT, PICTURE_TOP, PLANE_NAMES, WIDTH, Rect
from sci0.host.app import LEFT_BUTTON, App
from sci0.host.playback import Playback
from sci0.host.watch import take
from sci0.rooms.canvas import ALERT, LINE, PAPER, Canvas

_PLANE_KEYS = {"f2": 0, "f3": 1, "f4": 2}


class Player(App):
    """With `changed`, a save starts the scene again and an error waits on screen for the next save."""

    size = (WIDTH, HEIGHT)
    draws_cursor = True
    without_display = "add --headless to play without one"
    keys = (
        ("F2 F3 F4", "visual, priority, control; again for the screen"),
        ("F5", "pause"),
        ("F6", "single step, to the next change"),
        ("Esc", "quit, once the scene has ended"),
    )

    def __init__(
        self,
        name: str,
        playback: Playback,
        restart: Callable[[], Engine],
        changed: threading.Event | None = None,
        linger: bool = True,
    ) -> None:
        self.name, self.playback, self.restart, self.changed, self.linger = name, playback, restart, changed, linger
        self.paused = False
        self.plane: int | None = None
        self.problem = ""

    @property
    def title(self) -> str:
        states = {
            PLANE_NAMES[self.plane or 0]: self.plane is not None,
            "paused": self.paused,
            "ended; Esc closes": self.playback.finished,
        }
        return " - ".join([f"sci0: {self.name}", *([state for state, on in states.items() if on] or ["F1 for keys"])])

    @property
    def version(self) -> object:
        engine = self.playback.engine
        return engine, engine.version, self.problem, None if self.plane is None else engine.ticks

    def picture(self) -> Frame | Pixels:
        engine = self.playback.engine
        if self.problem:
            canvas = Canvas(*self.size)
            canvas.paste((EGA // np.uint8(2))[engine.screen], 0, 0)
            canvas.fill(Rect(HEIGHT - 6 * LINE - 4, 0, HEIGHT, WIDTH), PAPER)
            canvas.text(self.problem, 3, HEIGHT - 6 * LINE, ALERT, lines=6)
            return canvas.pixels
        return engine.frame() if self.plane is None else Frame(engine.stage.kernel.graph.memory[self.plane], EGA)

    def tick(self) -> None:
        if take(self.changed):
            self.problem = ""
            self._attempt(lambda: self.playback.replace(self.restart()))
        if not self.paused:
            self._attempt(self.playback.tick)
        self.closed |= self.playback.finished and not self.linger

    def _attempt(self, action: Callable[[], None]) -> None:
        if self.problem:
            return
        try:
            action()
        except Sci0Error as error:
            if self.changed is None:
                raise
            self.complain(error)

    def complain(self, error: Sci0Error) -> None:
        self.problem = str(error)
        print(error.report(), file=sys.stderr)

    def _step(self) -> None:
        self.paused, before = True, self.version
        for _ in range(60):
            self._attempt(self.playback.tick)
            if self.version != before:
                break

    def press(self, key: str) -> None:
        if key in _PLANE_KEYS:
            self.plane = None if self.plane == _PLANE_KEYS[key] else _PLANE_KEYS[key]
        elif key == "f5":
            self.paused = not self.paused
        elif key == "f6":
            self._step()
        elif key == "escape" and (self.playback.finished or self.problem):
            self.closed = True
        else:
            with suppress(Sci0Error):  # a key that the PC did not have
                self.playback.engine.press(key)

    def point(self, position: tuple[int, int] | None) -> None:
        self.playback.engine.point(position and (position[0], position[1] - PICTURE_TOP))

    def button(self, button: int, down: bool, x: int, y: int) -> None:
        if button == LEFT_BUTTON and (not down or Rect(0, 0, HEIGHT, WIDTH).contains(x, y)):
            self.playback.engine.button(down, x, y - PICTURE_TOP)
