"""Keys and clicks, waiting their turn."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from sci0.graphics.planes import PICTURE_TOP, SCREEN_RECT
from sci0.kernel.rewindable import Rewindable

NULL, MOUSE_DOWN, MOUSE_UP, KEY_DOWN, DIRECTION, SPEECH, JOYSTICK_DOWN = 0, 1, 2, 4, 0x40, 0x80, 0x100
ANY, PEEK = 0x7FFF, 0x8000
FROM_THE_BIOS = 0x200  # above the shift keys in an event's modifiers lies the number of the call that read them
RING = 15  # events that the interpreter holds. Any more wait outside it


class Event(NamedTuple):
    type: int
    message: int = 0
    modifiers: int = 0
    x: int = 0  # on the screen
    y: int = 0
    when: int = 0


class Events(Rewindable):
    STATE = ("queue", "pointer", "modifiers", "seen")

    def __init__(self) -> None:
        self.queue: deque[Event] = deque()
        self.pointer = SCREEN_RECT.centre
        self.modifiers = 0  # those held now
        self.seen = 0  # how many of the queue have entered the interpreter's ring, which a saved game holds

    def post(self, kind: int, message: int = 0, modifiers: int = 0, when: int = 0) -> None:
        self.queue.append(Event(kind, message, modifiers, *self.pointer, when))

    def click(self, x: int, y: int, modifiers: int = 0) -> None:
        """At a place in the picture."""
        self.pointer = (x, y + PICTURE_TOP)
        self.post(MOUSE_DOWN, 0, modifiers)
        self.post(MOUSE_UP, 0, modifiers)

    def _find(self, mask: int) -> int | None:
        self.seen = min(len(self.queue), RING)
        return next((index for index in range(self.seen) if self.queue[index].type & mask), None)

    def peek(self, mask: int = ANY) -> Event | None:
        index = self._find(mask) if self.queue else None
        return None if index is None else self.queue[index]

    def take(self, mask: int = ANY) -> Event | None:
        """The first event of these types. The ring then moves on by one, and so loses its oldest event too."""
        index = self._find(mask) if self.queue else None
        if index is None:
            return None
        event, self.queue[index] = self.queue[index], Event(NULL)
        self.queue.popleft()
        self.seen -= 1
        return event

    def take_first(self, wanted: Callable[[Event], bool]) -> Event | None:
        """As scenes read events: all the others stay."""
        event = next(filter(wanted, self.queue), None)
        if event:
            self.queue.remove(event)
        return event

    def still_down(self) -> bool:
        return self.peek(MOUSE_UP) is None

    def nothing(self) -> Event:
        """The null event."""
        return Event(NULL, 0, FROM_THE_BIOS | self.modifiers, *self.pointer)

    def move_pointer(self, x: int, y: int) -> None:
        self.pointer = SCREEN_RECT.clamp(x, y)
