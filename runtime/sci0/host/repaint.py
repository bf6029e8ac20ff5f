"""This module paints a frame's changed pixels straight into a window's, at any scale. It needs no pygame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Pixels, TwoD
from sci0.jit import Loop, helper

WindowPixels = NDArray[np.uint32]  # These are colours in the window's own format.


class Placement(NamedTuple):
    """A placement says which pixels of a window show each pixel of a frame."""

    rows: Ints  # This has the window's first row for each of the frame's rows, and then the row below the last.
    columns: Ints  # This has the same for columns.
    window_width: int


@Loop
def repaint(
    frame: TwoD[Pixels],
    shown: TwoD[Pixels],
    everything: bool,
    colours: WindowPixels,
    placement: Placement,
    window: WindowPixels,
) -> tuple[int, int, int, int]:
    """This loop paints where a frame differs from the one that is `shown`, or else `everything`, and updates `shown`.

    `window` has the window's rows one after another. The result is the left, top, width and height of the part of the
    window that was painted, and is all zeros if nothing was.
    """
    rows, columns, window_width = placement
    height, width = frame.shape
    top, left, bottom, right = height, width, 0, 0
    for y in range(height):
        new, old = frame[y], shown[y]
        start, end = (0, width) if everything else _differing_span(new, old)
        if start == end:
            continue
        top, left, bottom, right = min(top, y), min(left, start), y + 1, max(right, end)
        first_row = window[rows[y] * window_width :]
        for x in range(start, end):
            old[x] = new[x]
            first_row[columns[x] : columns[x + 1]] = colours[new[x]]
        for row in range(rows[y] + 1, rows[y + 1]):
            _copy(first_row[columns[start] : columns[end]], window[row * window_width + columns[start] :])
    if not bottom:
        return 0, 0, 0, 0
    x, y = int(columns[left]), int(rows[top])
    return x, y, int(columns[right]) - x, int(rows[bottom]) - y


@helper
def _differing_span(new: Pixels, old: Pixels) -> tuple[int, int]:
    """This function returns the first column in which two rows differ, and the column after the last."""
    start, end = 0, min(len(new), len(old))
    differences = 0
    for x in range(end):  # Most rows are alike, and a loop without branches compares many pixels at a time.
        differences |= new[x] ^ old[x]
    if not differences:
        return 0, 0
    while new[start] == old[start]:
        start += 1
    while new[end - 1] == old[end - 1]:
        end -= 1
    return start, end


@helper
def _copy(source: WindowPixels, target: WindowPixels) -> None:
    for x in range(min(len(source), len(target))):
        target[x] = source[x]
