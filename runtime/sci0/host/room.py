"""The room tester in the window."""

import sys
import threading

from sci0.arrays import Pixels
from sci0.errors import printable
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.pictured import Pictured
from sci0.host.watch import take
from sci0.rooms import tester_view
from sci0.rooms.tester import KEY_HELP, Tester


class RoomApp(Pictured):
    size = tester_view.SIZE
    keys = KEY_HELP
    without_display = "sci0 render, sci0 check and sci0 play --headless need none"

    def __init__(self, tester: Tester, changed: threading.Event, options: WindowOptions) -> None:
        super().__init__(options)
        self.tester, self.changed = tester, changed
        self.dragging = False

    @property
    def title(self) -> str:
        walk = self.tester.walk
        state = " - waiting for a whole save" if self.tester.problem else ""
        return f"sci0 room: pic.{walk.number:03} at {walk.hero.x},{walk.hero.y}{state}"

    @property
    def version(self) -> object:
        return self.tester.version

    def screenshot(self) -> Pixels:
        return tester_view.render(self.tester)

    def tick(self) -> None:
        if take(self.changed):
            before = self.tester.problem
            self.tester.reload()
            if self.tester.problem not in ("", before):
                print(f"sci0: keeping the last good frame: {printable(self.tester.problem)}", file=sys.stderr)
        self.tester.tick()

    def press(self, stroke: Keystroke) -> None:
        key = stroke.chord
        self.tester.press(key)

    def point(self, position: tuple[int, int] | None) -> None:
        if position and self.dragging:
            self.tester.scrub(tester_view.command_at(self.tester, position[0]))

    def button(self, button: int, down: bool, x: int, y: int) -> None:
        self.dragging = down and button == 1 and tester_view.BAR.inset(-3).contains(x, y)
        self.point((x, y))
        if down and (pixel := tester_view.pixel_at(self.tester, x, y)):
            actions = {1: self.tester.inspect, 2: self.tester.place}
            actions.get(button, self.tester.walk_to)(*pixel)

    def wheel(self, by: int) -> None:
        self.tester.turn_wheel(by)
