"""Priority bands: the depth that each row of the picture stands for."""

from bisect import bisect_left, bisect_right

from sci0.errors import Sci0Error
from sci0.graphics.planes import HEIGHT, PICTURE_HEIGHT

_BANDS = 14


class Bands:
    def __init__(self, rows: list[int], bottom: int) -> None:
        self._rows, self._bottom = rows, bottom

    @classmethod
    def spread(cls, top: int = 42, bottom: int = PICTURE_HEIGHT) -> "Bands":
        """Fourteen even bands between two rows, in the interpreter's fixed-point arithmetic."""
        if bottom <= max(top, 0):
            raise Sci0Error(f"priority bands need a bottom row below their top row, not {top} and {bottom}")
        size = (bottom - top) * 2000 // _BANDS
        rows = [0 if y < top else min(_BANDS, 1 + (y - top) * 2000 // size) for y in range(HEIGHT)]
        return cls(rows, min(bottom, HEIGHT))

    @classmethod
    def starting_at(cls, tops: bytes) -> "Bands":
        """From SCI01's table of the first row of bands 1 to 14."""
        return cls([bisect_right(sorted(tops), y) for y in range(HEIGHT)], PICTURE_HEIGHT)

    def priority(self, y: int) -> int:
        return 0 if y < 0 else self._rows[y if y < self._bottom else self._bottom - 1]

    def top(self, priority: int) -> int:
        """The first row of a band."""
        return bisect_left(self._rows, priority, hi=self._bottom) if 0 <= priority <= _BANDS else self._bottom
