"""Keys and clicks, waiting their turn."""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

from sci0.errors import Sci0Error, suggest
from sci0.formats.grammar import to_cp437

# The codes that the PC's keyboard gave. Any other key is its letter in code page 437.
KEYS = {
    "backspace": 8,
    "tab": 9,
    "enter": 13,
    "return": 13,
    "escape": 27,
    "esc": 27,
    "space": 32,
    "shift+tab": 0x0F00,
    "home": 0x4700,
    "up": 0x4800,
    "pageup": 0x4900,
    "left": 0x4B00,
    "right": 0x4D00,
    "end": 0x4F00,
    "down": 0x5000,
    "pagedown": 0x5100,
    "delete": 0x5300,
    **{f"f{number}": 0x3A + number << 8 for number in range(1, 11)},
}
MAX_QUEUED = 10_000
_STALE_AFTER = 30  # ticks


class Kind(Enum):
    KEY = auto()
    MOUSE_DOWN = auto()
    MOUSE_UP = auto()


class Event(NamedTuple):
    kind: Kind
    code: int = 0
    x: int = 0  # in the picture
    y: int = 0


def key_event(name: str | int) -> Event:
    if isinstance(name, int):
        return Event(Kind.KEY, name)
    if len(name) == 1:
        return Event(Kind.KEY, KEYS["enter"] if name == "\n" else to_cp437(name)[0])
    if name.lower() not in KEYS:
        raise Sci0Error(f"unknown key {name[:40]!r}{suggest(name, (key.title() for key in KEYS))}")
    return Event(Kind.KEY, KEYS[name.lower()])


def click_events(x: int, y: int) -> list[Event]:
    return [Event(Kind.MOUSE_DOWN, 0, x, y), Event(Kind.MOUSE_UP, 0, x, y)]


class Input:
    """A scene's own events wait for ever. A person's go stale, so that an impatient key answers no later dialog."""

    def __init__(self) -> None:
        self.scripted: deque[Event] = deque()
        self.live: deque[tuple[int, Event]] = deque(maxlen=MAX_QUEUED)  # with the tick of each
        self.pointer: tuple[int, int] | None = None

    def queue(self, events: list[Event]) -> None:
        if len(self.scripted) + len(events) > MAX_QUEUED:
            raise Sci0Error(f"more than {MAX_QUEUED:,} keys and clicks are queued, which is the limit")
        self.scripted.extend(events)

    def drop_stale(self, now: int) -> None:
        while self.live and now - self.live[0][0] > _STALE_AFTER:
            self.live.popleft()

    def take(self, scripted: bool = True) -> Event | None:
        if self.live:
            return self.live.popleft()[1]
        return self.scripted.popleft() if scripted and self.scripted else None

    def take_first(self, kind: Kind, codes: frozenset[int] | None = None) -> Event | None:
        """The first event of a kind, and if given with one of these codes. The others stay."""

        def wanted(event: Event) -> bool:
            return event.kind is kind and (codes is None or event.code in codes)

        for entry in self.live:
            if wanted(entry[1]):
                self.live.remove(entry)
                return entry[1]
        event = next(filter(wanted, self.scripted), None)
        if event:
            self.scripted.remove(event)
        return event

    def take_click(self) -> Event | None:
        """The first press of the button, and its release with it."""
        click = self.take_first(Kind.MOUSE_DOWN)
        if click:
            self.take_first(Kind.MOUSE_UP)
        return click
