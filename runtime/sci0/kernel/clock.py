"""Time, in ticks of a sixtieth of a second."""

from sci0.kernel.objects import Waiting
from sci0.kernel.rewindable import Rewindable

TICKS_A_SECOND = 60
POLLS_A_TICK = 16
_NOON = 12 * 3600
_YEAR, _MONTH, _DAY = 1990, 1, 1


class Clock(Rewindable):
    """Every run starts at noon on the same day, so that it can be repeated."""

    STATE = ("ticks", "_polls", "_waited_until")

    def __init__(self) -> None:
        self.ticks = 0
        self._polls = 0
        self._waited_until = 0

    def tick(self) -> None:
        self.ticks += 1
        self._polls = 0

    def poll(self) -> bool:
        """Count a GetEvent or GetTime. Returns whether it must wait a tick, as a busy loop takes time too."""
        self._polls += 1
        return self._polls == POLLS_A_TICK

    def wait(self, ticks: int) -> Waiting[int]:
        """Until this many ticks after the last wait ended. Returns how many have passed."""
        since = self._waited_until
        if since + ticks > self.ticks:
            yield since + ticks - self.ticks
        self._waited_until = self.ticks
        return self.ticks - since

    def packed_time(self, mode: int) -> int:
        """GetTime with an argument: 2 is the 24-hour time, 3 the date, and any other the 12-hour time."""
        if mode == 3:
            return _YEAR << 9 | _MONTH << 5 | _DAY  # the year loses its high bits
        minutes, second = divmod(_NOON + self.ticks // TICKS_A_SECOND, 60)
        hour, minute = minutes // 60 % 24, minutes % 60
        if mode == 2:
            return hour << 11 | minute << 5 | second >> 1
        return (hour % 12 or 12) << 12 | minute << 6 | second
