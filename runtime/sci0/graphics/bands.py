"""Priority bands give an actor its priority from its y, so that one lower on the screen is drawn in front."""

from bisect import bisect_left, bisect_right

from sci0.errors import Sci0Error
from sci0.graphics.planes import HEIGHT, PICTURE_HEIGHT

_BANDS = 14
_USUAL_TOP = 42  # the first row of band 1, unless a script chooses another
_FIXED_POINT = 2000  # the interpreter works out a band's height in these parts of a row


class Bands:
    """A Bands object divides the picture's rows into band 0, above the top row, and bands 1 to 14."""

    def __init__(self, rows: list[int], bottom: int) -> None:
        self._rows = rows  # the priority of each row
        self._bottom = bottom

    @classmethod
    def spread(cls, top: int = _USUAL_TOP, bottom: int = PICTURE_HEIGHT) -> "Bands":
        """This method makes fourteen even bands between two rows, rounding as the interpreter does."""
        if bottom <= max(top, 0):
            raise Sci0Error(f"priority bands need a bottom row below their top row, not {top} and {bottom}")
        size = (bottom - top) * _FIXED_POINT // _BANDS
        rows = [0 if y < top else min(_BANDS, 1 + (y - top) * _FIXED_POINT // size) for y in range(HEIGHT)]
        return cls(rows, min(bottom, HEIGHT))

    @classmethod
    def starting_at(cls, tops: bytes) -> "Bands":
        """This method makes bands from SCI01's table, which has the first row of each of bands 1 to 14."""
        return cls([bisect_right(sorted(tops), y) for y in range(HEIGHT)], PICTURE_HEIGHT)

    def priority(self, y: int) -> int:
        """This method returns the band of a row. Rows below the bottom belong to the last band."""
        return 0 if y < 0 else self._rows[y if y < self._bottom else self._bottom - 1]

    def top(self, priority: int) -> int:
        """This method returns the first row of a band, or the bottom if there is no such band."""
        return bisect_left(self._rows, priority, hi=self._bottom) if 0 <= priority <= _BANDS else self._bottom
