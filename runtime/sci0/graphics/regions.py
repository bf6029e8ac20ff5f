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


def any_in_window(mask: Mask, top: int, left: int, bottom: int, right: int) -> Mask:
    """This function says of each pixel whether any of a mask lies in a rectangle placed relative to that pixel.

    The rectangle ends just before `bottom` and `right`.
    """
    return np.ascontiguousarray(_any_in_rows(_any_in_rows(mask, top, bottom).T, left, right).T)


def _any_in_rows(mask: Mask, top: int, bottom: int) -> Mask:
    """This function is `any_in_window` for a rectangle one pixel wide. Each round may double its height."""
    height, width = mask.shape
    top, bottom = max(top, -height), min(bottom, height)
    if bottom <= top:
        return np.zeros_like(mask)
    padded = np.zeros_like(mask, shape=(3 * height, width))
    padded[height : 2 * height] = mask
    found = padded[height + top : 2 * height + bottom - 1]
    covered = 1
    while step := min(covered, bottom - top - covered):
        found = found[:-step] | found[step:]
        covered += step
    return found


def in_runs(mask: Mask, height: int, width: int) -> Mask:
    """This function returns the pixels that lie in some rectangle of this size which the mask fills."""
    corners = ~any_in_window(~mask, 0, 0, height, width)
    corners[max(mask.shape[0] - height + 1, 0) :] = False  # A rectangle may not reach beyond the plane.
    corners[:, max(mask.shape[1] - width + 1, 0) :] = False
    return any_in_window(corners, 1 - height, 1 - width, 1, 1)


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
