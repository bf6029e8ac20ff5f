"""What lines, brushes and fills are made of: painting a dot, painting a run, and finding where a run ends.

Runs go a word at a time, which is eight pixels with the leftmost in the lowest byte. A row is a whole number of words.
Indices are cast to unsigned, as numba would otherwise test each for Python's counting from the end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Pixels
from sci0.graphics.planes import VISUAL, WIDTH
from sci0.jit import helper

Words = NDArray[np.int64]

OFF = -1  # the ink of a plane that is not drawn on

_EACH_PIXEL = 0x0101010101010101  # times a colour, a word of that colour
_EACH_TWO_PIXELS = 0x0001000100010001
_PIXEL_NUMBERS = 0x0001020304050607


class Paint(NamedTuple):
    """One plane, and what a step of a picture draws on it with."""

    plane: int
    pixels: Pixels  # flat
    words: Words  # the same memory
    ink: int  # a colour pair, or OFF
    painters: Ints  # unless empty, gets the last step to paint each pixel
    step: int


Paints = tuple[Paint, Paint, Paint]


@helper
def traced(paint: Paint) -> bool:
    return bool(len(paint.painters))


@helper
def _dither(paint: Paint, x: int, y: int) -> int:
    """Visual takes its low nibble where x + y is even; the other planes take their high nibble at even x."""
    high = x + (y if paint.plane == VISUAL else 1) & 1
    return paint.ink >> 4 * high & 15


@helper
def paint_dot(paint: Paint, x: int, y: int) -> None:
    """Nothing is clipped at the right edge: x past 319 lands on the next row."""
    at = y * WIDTH + x
    if paint.ink != OFF and x >= 0 and y >= 0 and at < len(paint.pixels):
        paint.pixels[np.uint64(at)] = _dither(paint, x, y)
        if traced(paint):
            paint.painters[np.uint64(at)] = paint.step


@helper
def _from_pixel(number: int) -> int:
    """A mask of a word's pixels from this one on."""
    return -1 << 8 * number


@helper
def paint_run(paint: Paint, left: int, right: int, y: int) -> None:
    if paint.ink == OFF:
        return
    first, last = y * WIDTH + left, y * WIDTH + right - 1
    pattern = (_dither(paint, 0, y) | _dither(paint, 1, y) << 8) * _EACH_TWO_PIXELS
    words, head, tail = paint.words, np.uint64(first >> 3), np.uint64(last >> 3)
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
    """A 1 in each pixel that is not this colour. Adding 15 carries out of every nibble but 0."""
    return ((word ^ colour * _EACH_PIXEL) + 15 * _EACH_PIXEL) >> 4 & _EACH_PIXEL


@helper
def _first_of(marks: int) -> int:
    """The number of the first pixel that holds a 1. Multiplying by that bit alone shifts its number to the top."""
    return (marks & -marks) * _PIXEL_NUMBERS >> 56


@helper
def find(words: Words, colour: int, alike: bool, x: int, limit: int, y: int) -> int:
    """On one plane, the first column from x that has this colour (or if not `alike`, any other); else `limit`."""
    row, flip = y * (WIDTH // 8), _EACH_PIXEL if alike else 0
    word, wanted = x >> 3, _from_pixel(x & 7)
    while 8 * word < limit:
        wanted &= _unlike(words[np.uint64(row + word)], colour) ^ flip
        if wanted:
            return min(8 * word + _first_of(wanted), limit)
        word, wanted = word + 1, -1
    return limit
