"""These functions measure the shapes in a mask, which is a plane of booleans."""

import numpy as np

from sci0.arrays import Ints, Mask, TwoD
from sci0.graphics.planes import Point
from sci0.jit import Loop

Moves = list[tuple[int, int]]  # each is a change of x and of y
FOUR_WAYS: Moves = [(1, 0), (-1, 0), (0, 1), (0, -1)]
EIGHT_WAYS: Moves = [*FOUR_WAYS, (1, 1), (-1, 1), (1, -1), (-1, -1)]


def regions(mask: Mask, moves: Moves = FOUR_WAYS) -> Ints:
    """This function numbers, from 1, the regions of a mask that the moves connect. Other pixels get 0."""
    labels = -np.ascontiguousarray(mask, np.int32)
    _label(labels, np.array(moves, np.int32), np.empty((mask.size, 2), np.int32))
    return labels


def first_pixel(mask: Mask) -> Point:
    """This function returns the leftmost pixel in the top row of a mask that is not empty."""
    y, x = divmod(int(mask.argmax()), mask.shape[1])
    return x, y


def neighbours(mask: Mask) -> tuple[Mask, Mask, Mask, Mask]:
    """This function says of each pixel whether the mask holds the one above, below, to the left and to the right."""
    padded = np.zeros(np.add(mask.shape, 2), np.bool_)
    padded[1:-1, 1:-1] = mask
    return padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]


def beside(mask: Mask) -> Mask:
    """This function returns the pixels that share a side with a pixel of the mask."""
    above, below, left, right = neighbours(mask)
    return above | below | left | right


def window_counts(mask: Mask, top: int, left: int, bottom: int, right: int) -> Ints:
    """This function counts, for each pixel, how much of a mask lies in a rectangle placed relative to that pixel.

    The rectangle ends just before `bottom` and `right`.
    """
    counts = np.empty(mask.shape, np.int32)
    sums = np.zeros(np.add(mask.shape, 1), np.int32)
    _count(np.ascontiguousarray(mask, np.bool_), sums, counts, top, left, max(top, bottom), max(left, right))
    return counts


def in_runs(mask: Mask, height: int, width: int) -> Mask:
    """This function returns the pixels that lie in some rectangle of this size which the mask fills."""
    corners = window_counts(mask, 0, 0, height, width) == height * width
    return window_counts(corners, 1 - height, 1 - width, 1, 1) > 0


@Loop
def _count(
    mask: TwoD[Mask], sums: TwoD[Ints], counts: TwoD[Ints], top: int, left: int, bottom: int, right: int
) -> None:
    """This loop does the work of `window_counts`, with a summed-area table.

    `sums` becomes that table, which says how much of the mask lies above and to the left of each corner.
    """
    height, width = mask.shape
    for y in range(height):
        in_row = 0
        for x in range(width):
            in_row += mask[y, x]
            sums[y + 1, x + 1] = sums[y, x + 1] + in_row
    for y in range(height):
        upper, lower = sums[min(max(y + top, 0), height)], sums[min(max(y + bottom, 0), height)]
        for x in range(width):
            first, last = min(max(x + left, 0), width), min(max(x + right, 0), width)
            counts[y, x] = lower[last] - lower[first] - upper[last] + upper[first]


@Loop
def _label(labels: TwoD[Ints], moves: TwoD[Ints], stack: TwoD[Ints]) -> None:
    """This loop does the work of `regions`. It replaces each -1 in `labels` by the number of its region."""
    height, width = labels.shape
    count = 0
    for seed_y in range(height):
        for seed_x in range(width):
            if labels[seed_y, seed_x] != -1:
                continue
            count += 1
            labels[seed_y, seed_x] = count
            stack[0, 0] = seed_x
            stack[0, 1] = seed_y
            depth = 1
            while depth:
                depth -= 1
                from_x, from_y = stack[depth, 0], stack[depth, 1]
                for move in range(len(moves)):
                    x, y = from_x + moves[move, 0], from_y + moves[move, 1]
                    if 0 <= x < width and 0 <= y < height and labels[y, x] == -1:
                        labels[y, x] = count
                        stack[depth, 0] = x
                        stack[depth, 1] = y
                        depth += 1
