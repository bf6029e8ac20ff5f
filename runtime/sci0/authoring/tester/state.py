"""What the author has chosen to look at."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from pathlib import Path

from sci0.authoring.tester.findings import Checks, Verdict
from sci0.authoring.tester.room import Member, Room
from sci0.authoring.tester.running_room import RunningRoom
from sci0.errors import Sci0Error
from sci0.graphics.lighting import TIMES_OF_DAY
from sci0.graphics.monitor import Monitor
from sci0.graphics.planes import Point, Rect

ZOOMS = (1, 2, 4, 8)
_TIMES = ("day", "dusk", "night", "dawn")


class Showing(IntEnum):
    VISUAL, PRIORITY, CONTROL, WITH_PRIORITY, WITH_CONTROL = range(5)


class Overlay(Enum):
    BANDS, REACH, BASES, UNDITHER = auto(), auto(), auto(), auto()


class Tool(Enum):
    PLAY, INSPECT, MOVE = auto(), auto(), auto()


class Tab(Enum):
    ROOM, OBJECTS, GLOBALS, SAID, HEAP, PIXEL, CHECK, SCRIPT, ROOMS, HELP = range(10)


@dataclass(frozen=True)
class Edit:
    """A value that waits to be typed."""

    label: str
    text: str
    accept: Callable[[str], None]


class Tester:
    def __init__(self, room: Room, tests: Path = Path("tests")) -> None:
        self.room, self.tests = room, tests
        self.running = room if isinstance(room, RunningRoom) else None
        self.changes = 0  # counts whatever the author does
        self.openings = 0  # and each opening of a page, even of the one on view
        self.showing, self.overlays, self.zoom = Showing.VISUAL, set[Overlay](), 1
        self.time_of_day, self.monitor = _TIMES[0], Monitor()
        self.tool = Tool.PLAY if self.running else Tool.INSPECT
        self.tab, self.search = Tab.ROOM, ""
        self.edit: Edit | None = None
        self.pointer: Point | None = None
        self.pixel: Point | None = None  # the marked one
        self.measured: Rect | None = None
        self.chosen = 0  # an object's address
        self.scrubbed: int | None = None  # the last command drawn; None is the whole room
        self.to_copy = ""  # script text
        self.clipboard = ""  # for the window to take
        self.message, self.alarming = "", False
        self.save_unread = False  # the last save was not whole
        self.grip: tuple[Point, Member | None] | None = None  # where a drag began, and on whom
        self.checks = Checks()
        self._page = room.number  # may be ahead of the room, so that paging passes a broken one
        self._seen: tuple[object, object] = (None, None)
        self._notice()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Whatever goes wrong is only reported."""
        self.changes += 1
        try:
            action()
        except Sci0Error as error:
            self.say(str(error).removeprefix(f"{self.room.game.path.parent}{os.sep}"), alarming=True)
            return False
        self._notice()
        return True

    def say(self, message: str, alarming: bool = False) -> None:
        self.message, self.alarming = message, alarming
        self.changes += 1

    def _notice(self) -> None:
        """A new session has its objects elsewhere, and a crash wants to be read."""
        session = self.running and self.running.session
        if not session or self._seen == (session, session.crash):
            return
        if self._seen[0] is not session:
            self.chosen, self.edit = 0, None
        if session.crash:
            self.open(Tab.ROOM)
            self.say("")
        elif session.trouble and self._seen[0] is not session:
            self.say(str(session.trouble), alarming=True)
        self._seen = session, session.crash

    def tick(self) -> None:
        self.changes += self.checks.collect()
        try:
            self.room.tick()
        except Sci0Error as error:
            self.say(str(error), alarming=True)
        self._notice()

    def reload(self) -> None:
        self.save_unread = not self.attempt(lambda: self.say(self.room.reload()))
        if self.save_unread:
            self.message = f"Waiting for a whole save. {self.message}"

    def press(self, code: int, modifiers: int = 0) -> None:
        """A key for the room. It ends a pause, since a game that does not answer seems broken."""
        self.play_on()
        self.attempt(lambda: self.room.press(code, modifiers))

    def play_on(self) -> None:
        self.scrubbed = None
        if not self.save_unread:
            self.message = ""
        if self.running:
            self.running.paused = False

    def open(self, tab: Tab) -> None:
        self.tab, self.search, self.edit = tab, "", None
        self.changes, self.openings = self.changes + 1, self.openings + 1

    def choose(self, address: int) -> None:
        self.chosen = address
        self.open(Tab.OBJECTS)

    def accept(self, typed: str) -> None:
        if edit := self.edit:
            edit.accept(typed)
            self.edit = None
            self.say(f"{edit.label} is set to {typed.strip()}.")

    def toggle(self, overlay: Overlay) -> None:
        self.overlays ^= {overlay}

    def turn_wheel(self, by: int) -> None:
        self.zoom = ZOOMS[min(max(ZOOMS.index(self.zoom) + by, 0), len(ZOOMS) - 1)]

    def next_time_of_day(self) -> None:
        self.time_of_day = _TIMES[(_TIMES.index(self.time_of_day) + 1) % len(_TIMES)]
        self.monitor = Monitor()
        if self.time_of_day != _TIMES[0]:
            self.monitor.fade(TIMES_OF_DAY[self.time_of_day], 0)
        self.say("The time of day is only a preview: an SCI0 game has 16 fixed colours, and cannot ship it.")

    @property
    def verdict(self) -> Verdict | None:
        """The errors and warnings that the open page is about. None while they are being worked out."""
        room = self.room
        if self.tab is Tab.SCRIPT:
            whole = self.checks.verdict(room.game, None, None)
            return whole and whole._replace(findings=[each for each in whole.findings if each.number == room.number])
        backdrop = room.backdrop if self.tab is Tab.CHECK else None
        return self.checks.verdict(room.game, backdrop.number, room.hero_view) if backdrop else Verdict([])

    @property
    def commands(self) -> int:
        backdrop = self.room.backdrop
        return len(backdrop.drawing.picture) if backdrop else 0

    def scrub(self, command: int) -> None:
        self.scrubbed = max(command, 0) if max(command, 0) < self.commands else None

    def scrub_by(self, by: int) -> None:
        self.scrub((self.commands if self.scrubbed is None else self.scrubbed) + by)

    def clear(self) -> None:
        self.scrubbed = self.pixel = self.measured = self.edit = None
        self.chosen, self.to_copy, self.message = 0, "", ""

    def enter(self, number: int) -> None:
        self._page = number
        self.room.enter(number)
        self.clear()
        self.play_on()

    def turn_page(self, by: int) -> None:
        numbers = sorted({self._page, *self.room.others()})
        here = self._page if self.alarming else self.room.number
        self.enter(numbers[(numbers.index(here if here in numbers else self._page) + by) % len(numbers)])

    def offer(self, text: str) -> None:
        self.to_copy = text
        self.say("")

    def copy(self, text: str) -> None:
        self.clipboard = text
        self.say(f"Copied {text}")
