"""Lines, brushes and fills are made of three things: painting a dot, painting a run, and finding where a run ends.

What a step of a picture draws with on one plane is its ink: a colour pair, or OFF. A drawing that is traced also
records each pixel's painter, which is the last step that painted it.

Runs go a word at a time. A word is eight pixels, with the leftmost in the lowest byte, and a row is a whole number of
words. Indices are cast to unsigned, because numba would otherwise test each one for Python's counting from the end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Pixels
from sci0.graphics.planes import VISUAL, WIDTH
from sci0.jit import helper

Words = NDArray[np.int64]

OFF = -1  # the ink of a plane that is not drawn on

# These are the columns of `Drawing.notes`, which has a row for each step of a picture.
INKS = 0  # three columns: the step's ink on each plane
PAINTED = 3  # how many pixels a fill painted
DEPTH = 4  # the most spans that a fill had open at once
TOP, LEFT, BOTTOM, RIGHT = range(5, 9)  # the rectangle of the screen that holds a fill, if the drawing is traced
COLUMNS = TOP
TRACED_COLUMNS = RIGHT + 1

_EACH_PIXEL = 0x0101010101010101  # times a colour, this gives a word of that colour
_EACH_TWO_PIXELS = 0x0001000100010001  # times two pixels, this gives a word of their pattern
_PIXEL_NUMBERS = 0x0001020304050607  # see _first_of


class Paint(NamedTuple):
    """A Paint is one plane, together with what the current step draws on it with."""

    plane: int
    pixels: Pixels  # the plane as one long row
    words: Words  # the same memory
    ink: int  # a colour pair, or OFF
    painters: Ints  # gets the last step to paint each pixel; empty if the drawing is not traced
    step: int


Paints = tuple[Paint, Paint, Paint]


@helper
def traced(paint: Paint) -> bool:
    """This function says whether each pixel's painter is being recorded."""
    return bool(len(paint.painters))


@helper
def _dither(paint: Paint, x: int, y: int) -> int:
    """This function returns the half of the ink that falls on a pixel.

    The visual plane takes the low half where x + y is even. The other planes take the high half where x is even.
    """
    high = x + (y if paint.plane == VISUAL else 1) & 1
    return paint.ink >> 4 * high & 15


@helper
def paint_dot(paint: Paint, x: int, y: int) -> None:
    """This function paints one pixel. The right edge does not clip, so an x past 319 lands on the next row."""
    at = y * WIDTH + x
    if paint.ink != OFF and x >= 0 and y >= 0 and at < len(paint.pixels):
        paint.pixels[np.uint64(at)] = _dither(paint, x, y)
        if traced(paint):
            paint.painters[np.uint64(at)] = paint.step


@helper
def _from_pixel(number: int) -> int:
    """This function returns a mask of a word's pixels, from the one of this number to the last."""
    return -1 << 8 * number


@helper
def paint_run(paint: Paint, left: int, right: int, y: int) -> None:
    """This function paints row y from `left` up to just before `right`."""
    if paint.ink == OFF:
        return
    first, last = y * WIDTH + left, y * WIDTH + right - 1
    pattern = (_dither(paint, 0, y) | _dither(paint, 1, y) << 8) * _EACH_TWO_PIXELS
    words = paint.words
    head, tail = np.uint64(first >> 3), np.uint64(last >> 3)
    before, after = ~_from_pixel(first & 7), _from_pixel(last & 7) << 8  # what the end words have outside the run
    kept_before, kept_after = words[head] & before, words[tail] & after
    for word in range(head, tail):
        words[word] = pattern
    words[tail] = kept_after | pattern & ~after
    words[head] = kept_before | words[head] & ~before
    if traced(paint):
        paint.painters[first : last + 1] = paint.step


@helper
def _unlike(word: int, colour: int) -> int:
    """This function returns a word with 1 in each pixel that is not this colour, and 0 in the others.

    Adding 15 to a pixel carries into its high half unless the pixel is 0.
    """
    return ((word ^ colour * _EACH_PIXEL) + 15 * _EACH_PIXEL) >> 4 & _EACH_PIXEL


@helper
def _first_of(marks: int) -> int:
    """This function returns the number of the first pixel that holds a 1.

    Multiplying _PIXEL_NUMBERS by that bit alone shifts the pixel's number into the top byte.
    """
    return (marks & -marks) * _PIXEL_NUMBERS >> 56


@helper
def find(words: Words, colour: int, alike: bool, x: int, limit: int, y: int) -> int:
    """This function returns the first column from x whose pixel has this colour, or `limit` if there is none.

    If `alike` is false, it looks for a pixel of any other colour.
    """
    row = y * (WIDTH // 8)
    flip = _EACH_PIXEL if alike else 0
    word = x >> 3
    wanted = _from_pixel(x & 7)
    while 8 * word < limit:
        wanted &= _unlike(words[np.uint64(row + word)], colour) ^ flip
        if wanted:
            return min(8 * word + _first_of(wanted), limit)
        word += 1
        wanted = _from_pixel(0)
    return limit
