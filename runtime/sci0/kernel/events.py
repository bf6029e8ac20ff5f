"""This module queues the keys and clicks that the game has not yet read."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from sci0.graphics.planes import PICTURE_TOP, SCREEN_RECT
from sci0.kernel.rewindable import Rewindable

# The types of event. Each is a bit, so that GetEvent can ask for several.
NULL = 0
MOUSE_DOWN = 0x0001
MOUSE_UP = 0x0002
KEY_DOWN = 0x0004
DIRECTION = 0x0040
SPEECH = 0x0080  # a sentence that the player has typed
JOYSTICK_DOWN = 0x0100
ANY = 0x7FFF
PEEK = 0x8000  # in GetEvent's mask: leave the event in the queue

FROM_THE_BIOS = 0x200  # a real key's modifiers also hold the number of the BIOS call that read the shift keys
RING = 15  # how many events the interpreter's own ring buffer holds; any more wait outside it


class Event(NamedTuple):
    """An event is one key, one press or release of a mouse button, or the null event."""

    type: int
    message: int = 0  # the key's code
    modifiers: int = 0
    x: int = 0  # where the pointer was, on the screen
    y: int = 0
    when: int = 0  # in ticks


class EventQueue(Rewindable):
    """The queue holds the events that wait to be read, and knows the pointer's place and the shift keys."""

    STATE = ("queue", "pointer", "modifiers", "seen")

    def __init__(self) -> None:
        self.queue: deque[Event] = deque()
        self.pointer = SCREEN_RECT.centre
        self.modifiers = 0  # the shift keys that are held now
        self.seen = 0  # how many of the queue's events have entered the interpreter's ring, which a saved game holds

    def post(self, kind: int, message: int = 0, modifiers: int = 0, when: int = 0) -> None:
        """This method queues an event at the pointer."""
        self.queue.append(Event(kind, message, modifiers, *self.pointer, when))

    def click(self, x: int, y: int, modifiers: int = 0) -> None:
        """This method moves the pointer to a place in the picture, and queues a press and a release."""
        self.pointer = (x, y + PICTURE_TOP)
        self.post(MOUSE_DOWN, 0, modifiers)
        self.post(MOUSE_UP, 0, modifiers)

    def move_pointer(self, x: int, y: int) -> None:
        """This method moves the pointer to a place on the screen."""
        self.pointer = SCREEN_RECT.clamp(x, y)

    def _find(self, mask: int) -> int | None:
        self.seen = min(len(self.queue), RING)
        return next((index for index in range(self.seen) if self.queue[index].type & mask), None)

    def peek(self, mask: int = ANY) -> Event | None:
        """This method returns the first event of these types, and leaves it in the queue."""
        index = self._find(mask) if self.queue else None
        return None if index is None else self.queue[index]

    def take(self, mask: int = ANY) -> Event | None:
        """This method takes the first event of these types.

        The interpreter's ring then moves on by one, so the oldest event is lost too, if that was another one.
        """
        index = self._find(mask) if self.queue else None
        if index is None:
            return None
        event = self.queue[index]
        self.queue[index] = Event(NULL)
        self.queue.popleft()
        self.seen -= 1
        return event

    def take_first(self, wanted: Callable[[Event], bool]) -> Event | None:
        """This method takes the first wanted event and loses no other. Scenes read their events in this way."""
        event = next(filter(wanted, self.queue), None)
        if event:
            self.queue.remove(event)
        return event

    def still_down(self) -> bool:
        """The mouse button counts as held until its release is in the queue."""
        return self.peek(MOUSE_UP) is None

    def null_event(self) -> Event:
        """This method returns what GetEvent gives when there is no event: the pointer and the shift keys."""
        return Event(NULL, 0, FROM_THE_BIOS | self.modifiers, *self.pointer)
