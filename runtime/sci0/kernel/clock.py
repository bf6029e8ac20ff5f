"""This module is the game's clock, which counts ticks of a sixtieth of a second."""

from sci0.kernel.objects import Waiting
from sci0.kernel.rewindable import Rewindable

TICKS_A_SECOND = 60
POLLS_A_TICK = 16  # this many calls of GetEvent or GetTime take one tick

_START_SECONDS = 12 * 3600  # noon
_START_DATE = (1990, 1, 1)

# GetTime's modes. Any other number asks for the 12-hour time.
_TIME_24_HOURS = 2
_DATE = 3


class Clock(Rewindable):
    """The clock moves only when it is told to. Every run starts at noon on the same day, so that it can be repeated."""

    STATE = ("ticks", "_polls", "_last_wait_ended")

    def __init__(self) -> None:
        self.ticks = 0
        self._polls = 0
        self._last_wait_ended = 0

    def tick(self) -> None:
        self.ticks += 1
        self._polls = 0

    def poll(self) -> bool:
        """This method counts a GetEvent or a GetTime, and returns whether that call must wait for the next tick.

        Time must pass for a script that waits in a loop of its own, as a dialog does.
        """
        self._polls += 1
        return self._polls == POLLS_A_TICK

    def wait(self, ticks: int) -> Waiting[int]:
        """Wait sleeps until this many ticks after the last Wait ended, and returns how many have passed since then."""
        since = self._last_wait_ended
        if since + ticks > self.ticks:
            yield since + ticks - self.ticks
        self._last_wait_ended = self.ticks
        return self.ticks - since

    def packed_time(self, mode: int) -> int:
        """This method answers GetTime with an argument: it returns the date or the time of day, packed into a word."""
        if mode == _DATE:
            year, month, day = _START_DATE
            return year << 9 | month << 5 | day  # in a word, the year loses its high bits
        minutes, second = divmod(_START_SECONDS + self.ticks // TICKS_A_SECOND, 60)
        hours, minute = divmod(minutes, 60)
        if mode == _TIME_24_HOURS:
            return hours % 24 << 11 | minute << 5 | second >> 1
        return (hours % 12 or 12) << 12 | minute << 6 | second
