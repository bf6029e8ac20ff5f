"""Short lines that would close a gap in the outline of a filled area."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sci0.arrays import Ints, Mask
from sci0.authoring.checks.pictures.lines import line_pixels
from sci0.graphics.planes import Point
from sci0.graphics.regions import EIGHT_WAYS, regions

MAX_GAP = 3  # pixels
_REACH = MAX_GAP + 2  # of the square looked at around the end of a line
_OFFSETS = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1).T[:, ::-1]  # x and y, row by row
_NEAREST_FIRST = np.array(
    [at for at in np.square(_OFFSETS).sum(axis=1).argsort(kind="stable") if abs(_OFFSETS[at]).max() <= MAX_GAP + 1]
)


class Bridge(NamedTuple):
    start: Point  # the end of a line
    end: Point
    joins: tuple[int, int]  # the numbers of two pieces of outline. The picture's edge counts as outline

    def pixels(self) -> tuple[Ints, Ints]:
        """As an index: rows, then columns."""
        xs, ys = line_pixels(*self.start, *self.end)
        return ys, xs


def bridges(filled: Mask, ends: Ints) -> list[Bridge]:
    """From each of these ends of lines to whatever lies close by and does not touch it there, shortest first."""
    outline = ~np.pad(filled, _REACH)
    side = 2 * _REACH + 1
    squares = sliding_window_view(outline, (side, side))[ends[:, 1], ends[:, 0]]
    around = squares[:, _REACH - 1 : _REACH + 2, _REACH - 1 : _REACH + 2]
    on_the_shore = around[:, 1, 1] & ~around.all(axis=(1, 2))
    ends, squares = ends[on_the_shore], squares[on_the_shore]
    # All the squares are labelled at once, as one column with an empty row after each.
    column = np.pad(squares, ((0, 0), (0, 1), (0, 0))).reshape(-1, side)
    pieces = regions(column, EIGHT_WAYS).reshape(len(ends), side * (side + 1))[:, _NEAREST_FIRST]
    labels, firsts = np.unique(pieces, return_index=True)
    which, ranks = np.divmod(firsts[labels > 0], len(_NEAREST_FIRST))
    order = ranks.argsort(kind="stable")
    order = order[ranks[order] > 0]  # rank 0 is the end itself
    if not len(order):
        return []
    starts = ends[which[order]]
    targets = starts + _OFFSETS[_NEAREST_FIRST[ranks[order]]]
    whole = regions(outline, EIGHT_WAYS)
    joins = np.stack([whole[points[:, 1] + _REACH, points[:, 0] + _REACH] for points in (starts, targets)], axis=1)
    targets = targets.clip(0, np.array(filled.shape[::-1]) - 1)
    rows = zip(starts.tolist(), targets.tolist(), joins.tolist(), strict=True)
    return list(dict.fromkeys(Bridge(tuple(start), tuple(end), tuple(pair)) for start, end, pair in rows))


def cut_off(filled: Mask, seed: Point, closing: tuple[Bridge, ...]) -> Mask:
    """What the fill would not have reached with these bridges drawn. Nothing, if one covers its seed."""
    left = filled.copy()
    for bridge in closing:
        left[bridge.pixels()] = False
    areas = regions(left)
    home = areas[seed[1], seed[0]]
    cut: Mask = left & (areas != home) & bool(home)
    return cut
