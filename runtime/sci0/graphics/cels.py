"""These compiled loops draw a cel, and read which colours lie in a rectangle. Each plane is one long row here."""

import numpy as np

from sci0.arrays import Pixels, TwoD
from sci0.graphics.planes import CHROME, COLOURS, HEIGHT, PRIORITY, VISUAL, WIDTH
from sci0.jit import Loop


@Loop
def stamp(
    planes: TwoD[Pixels],
    pixels: TwoD[Pixels],
    transparent: int,
    top: int,
    left: int,
    priority: int,
    clip: tuple[int, int, int, int],
    chrome: int,
) -> None:
    """This loop draws a cel's pixels at a place on the screen.

    It sets those pixels to `chrome` on the CHROME plane, which tells windows from the room. A priority of 0 to 15 is
    tested against the priority plane and written to it. Any other leaves that plane alone. Columns past the screen's
    right edge that `clip` lets through land on the next row.
    """
    clip_top, clip_left, clip_bottom, clip_right = clip
    first = max(left, clip_left, 0)
    last = min(left + pixels.shape[1], clip_right)
    has_priority = 0 <= priority < COLOURS
    # The processor compares eight times as many pixels at once with bytes as it does with 64-bit numbers.
    clear, depth, mark = np.uint8(transparent), np.uint8(priority), np.uint8(chrome)
    for y in range(max(top, clip_top, 0), min(top + pixels.shape[0], clip_bottom, HEIGHT)):
        start = y * WIDTH + first
        colours = pixels[y - top, first - left : max(last, first) - left]
        visual = planes[VISUAL, start:]
        priorities = planes[PRIORITY, start:]
        marks = planes[CHROME, start:]
        # A loop without branches, over slices that are known to be long enough, does many pixels at a time. A read
        # inside a conditional expression would count as a branch.
        for x in range(min(len(colours), len(visual))):
            colour, old_colour, old_mark, old_depth = colours[x], visual[x], marks[x], priorities[x]
            drawn = (colour != clear) & ((depth >= old_depth) | (not has_priority))
            visual[x] = colour if drawn else old_colour
            marks[x] = mark if drawn else old_mark
            priorities[x] = depth if drawn & has_priority else old_depth


@Loop
def colours_in(planes: TwoD[Pixels], plane: int, top: int, left: int, bottom: int, right: int) -> int:
    """This loop returns a number with one bit set for each colour in a rectangle of the screen."""
    found = 0
    for y in range(top, bottom):
        for x in range(left, right):
            found |= 1 << planes[plane, y * WIDTH + x]
    return found
