"""This module has the two queues from which a scene reads keys and clicks: first a person's, and then its own."""

from collections.abc import Callable, Container

from sci0.errors import Sci0Error
from sci0.graphics.planes import PICTURE_TOP
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, MOUSE_UP, Event, EventQueue

MAX_QUEUED = 10_000  # keys and clicks
_STALE_AFTER = 30  # ticks for which a person's event waits


def in_picture(event: Event) -> tuple[int, int]:
    """This function returns an event's position in the picture, which begins below the status line."""
    return event.x, event.y - PICTURE_TOP


class Input:
    """Input holds a person's keys and clicks in one queue, and the scene's own in another.

    The scene's events wait for ever. A person's are dropped after half a second, so that an impatient key press does
    not answer a later dialog.
    """

    def __init__(self, player: EventQueue) -> None:
        self.player = player
        self.scripted = EventQueue()
        self._queued_at_most = 0  # The queue is counted exactly only when this estimate nears the limit.
        self.pointer: tuple[int, int] | None = None  # in the picture; None while it is off the screen

    def room_for(self, count: int) -> EventQueue:
        """This method returns the scene's own queue, after checking that this many more keys or clicks fit in it."""
        if self._queued_at_most + count > MAX_QUEUED:
            self._queued_at_most = sum(event.type != MOUSE_UP for event in self.scripted.queue)
        self._queued_at_most += count
        if self._queued_at_most > MAX_QUEUED:
            raise Sci0Error(f"more than {MAX_QUEUED:,} keys and clicks are queued, which is the limit")
        return self.scripted

    def drop_stale(self, now: int) -> None:
        queue = self.player.queue
        while queue and now - queue[0].when > _STALE_AFTER:
            queue.popleft()

    def take(self, scripted: bool = True) -> Event | None:
        """This method takes the next event. A person's comes first, and the scene's own only with `scripted`."""
        return self.player.take() or (self.scripted.take() if scripted else None)

    def take_first(self, wanted: Callable[[Event], bool]) -> Event | None:
        return self.player.take_first(wanted) or self.scripted.take_first(wanted)

    def take_key(self, codes: Container[int] | None = None) -> Event | None:
        return self.take_first(lambda event: event.type == KEY_DOWN and (codes is None or event.message in codes))

    def take_release(self) -> None:
        self.take_first(lambda event: event.type == MOUSE_UP)

    def take_click(self) -> Event | None:
        """This method takes the first press of the mouse button, and its release with it."""
        click = self.take_first(lambda event: event.type == MOUSE_DOWN)
        if click:
            self.take_release()
        return click
