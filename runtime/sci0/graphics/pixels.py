"""What lines, brushes and fills are made of: painting a dot, painting a run, and finding where a run ends.

Runs go a word at a time, which is eight pixels with the leftmost in the lowest byte. A row is a whole number of words.
Indices are cast to unsigned, as numba would otherwise test each for Python's counting from the end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Pixels
from sci0.graphics.planes import HEIGHT, VISUAL, WIDTH
from sci0.jit import helper

Words = NDArray[np.int64]

OFF = -1  # the ink of a plane that is not drawn on

_EACH_PIXEL = 0x0101010101010101  # times a colour, a word of that colour
_EACH_TWO_PIXELS = 0x0001000100010001
_PIXEL_NUMBERS = 0x0001020304050607


class Paint(NamedTuple):
    """What one step of a picture draws on, and with."""

    planes: Pixels  # each one flat
    words: Words  # the same memory
    inks: tuple[int, int, int]  # a colour pair for each plane, or OFF
    painters: Ints  # unless empty, gets the last step to paint each pixel
    step: int


@helper
def traced(paint: Paint) -> bool:
    return bool(paint.painters.shape[1])


@helper
def _dither(plane: int, pair: int, x: int, y: int) -> int:
    """Visual takes its low nibble where x + y is even; the other planes take their high nibble at even x."""
    return pair >> 4 if (x + y if plane == VISUAL else x + 1) & 1 else pair & 15


@helper
def paint_dot(paint: Paint, x: int, y: int) -> None:
    """Nothing is clipped at the right edge: x past 319 lands on the next row."""
    at = np.uint64(y * WIDTH + x)
    if x >= 0 and y >= 0 and at < WIDTH * HEIGHT:
        for plane in range(3):
            if paint.inks[plane] != OFF:
                paint.planes[plane, at] = _dither(plane, paint.inks[plane], x, y)
                if traced(paint):
                    paint.painters[plane, at] = paint.step


@helper
def _from_pixel(number: int) -> int:
    """A mask of a word's pixels from this one on."""
    return -1 << 8 * number


@helper
def paint_run(paint: Paint, left: int, right: int, y: int) -> None:
    first, last = y * WIDTH + left, y * WIDTH + right - 1
    for plane in range(3):
        ink = paint.inks[plane]
        if ink == OFF:
            continue
        pattern = (_dither(plane, ink, 0, y) | _dither(plane, ink, 1, y) << 8) * _EACH_TWO_PIXELS
        inside = _from_pixel(first & 7)
        for word in range(first >> 3, (last >> 3) + 1):
            if word == last >> 3:
                inside &= ~(_from_pixel(last & 7) << 8)
            paint.words[plane, np.uint64(word)] = paint.words[plane, np.uint64(word)] & ~inside | pattern & inside
            inside = -1
        if traced(paint):
            paint.painters[plane, first : last + 1] = paint.step


@helper
def _unlike(word: int, colour: int) -> int:
    """A 1 in each pixel that is not this colour. Adding 15 carries out of every nibble but 0."""
    return ((word ^ colour * _EACH_PIXEL) + 15 * _EACH_PIXEL) >> 4 & _EACH_PIXEL


@helper
def _first_of(marks: int) -> int:
    """The number of the first pixel that holds a 1. Multiplying by that bit alone shifts its number to the top."""
    return (marks & -marks) * _PIXEL_NUMBERS >> 56


@helper
def find(words: Words, colour: int, alike: bool, x: int, limit: int, y: int) -> int:
    """On one plane, the first column from x that has this colour (or if not `alike`, any other); else `limit`."""
    while x < limit:
        unlike = _unlike(words[np.uint64(y * (WIDTH // 8) + (x >> 3))], colour)
        wanted = (unlike ^ _EACH_PIXEL if alike else unlike) >> 8 * (x & 7)
        if wanted:
            return min(x + _first_of(wanted), limit)
        x = (x | 7) + 1  # the next word's first column
    return limit
