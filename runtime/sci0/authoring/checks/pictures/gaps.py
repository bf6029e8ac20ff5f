"""This module finds the gaps in the outline of a filled area. It is geometry alone, and `leaks.py` judges the gaps.

There are two searches. `holes` finds single pixels anywhere in an outline. `closings` finds gaps of up to three pixels,
but only at the ends of lines, since that is where a hand slips.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sci0.arrays import Ints, Mask, Pixels, TwoD
from sci0.graphics.planes import Point
from sci0.graphics.raster import line_pixels
from sci0.graphics.regions import EIGHT_WAYS, beside, neighbours, regions
from sci0.jit import Loop

# Gaps at the ends of lines

_WIDEST_GAP = 3  # pixels
_END_RADIUS = _WIDEST_GAP + 2  # pixels; this much is looked at on each side of the end of a line
_END_SIDE = 2 * _END_RADIUS + 1
# These are the x and y of each pixel in that square, row by row, and the order in which a line is tried to each.
_OFFSETS = np.indices((_END_SIDE, _END_SIDE)).reshape(2, -1).T[:, ::-1] - _END_RADIUS
_NEAREST_FIRST = np.array(
    [at for at in np.square(_OFFSETS).sum(axis=1).argsort(kind="stable") if abs(_OFFSETS[at]).max() <= _WIDEST_GAP + 1]
)


class Bridge(NamedTuple):
    """A bridge is a short line across a gap, from the end of one line to a nearby part of the outline."""

    start: Point
    end: Point
    joins: tuple[int, int]  # the numbers of the two pieces of outline; the picture's edge counts as outline

    def pixels(self) -> tuple[Ints, Ints]:
        """This method returns the rows and then the columns of the line, as an index into a plane."""
        xs, ys = line_pixels(self.start, self.end)
        return ys, xs


def closings(filled: Mask, line_ends: Ints) -> Iterator[tuple[Bridge, ...]]:
    """This function yields each set of bridges that could cut a filled area in two, the shortest first.

    One bridge is enough if the outline already joins its ends. Otherwise it takes two between the same two pieces.
    """
    between: dict[frozenset[int], list[Bridge]] = {}
    for bridge in _bridges(filled, line_ends):
        if bridge.joins[0] == bridge.joins[1]:
            yield (bridge,)
        else:
            between.setdefault(frozenset(bridge.joins), []).append(bridge)
    for group in between.values():
        yield from combinations(group, 2)


def _bridges(filled: Mask, line_ends: Ints) -> list[Bridge]:
    """This function bridges each end of a line to every piece of outline that lies close by and does not touch it."""
    outline = ~np.pad(filled, _END_RADIUS)
    squares = sliding_window_view(outline, (_END_SIDE, _END_SIDE))[line_ends[:, 1], line_ends[:, 0]]
    around = squares[:, _END_RADIUS - 1 : _END_RADIUS + 2, _END_RADIUS - 1 : _END_RADIUS + 2]
    touches_the_fill = around[:, 1, 1] & ~around.all(axis=(1, 2))
    line_ends = line_ends[touches_the_fill]
    squares = squares[touches_the_fill]

    # For speed, all the squares are labelled at once, as one column with an empty row after each.
    column = np.pad(squares, ((0, 0), (0, 1), (0, 0))).reshape(-1, _END_SIDE)
    pieces = regions(column, EIGHT_WAYS).reshape(len(line_ends), _END_SIDE * (_END_SIDE + 1))[:, _NEAREST_FIRST]
    labels, nearest_pixels = np.unique(pieces, return_index=True)
    owners, ranks = np.divmod(nearest_pixels[labels > 0], len(_NEAREST_FIRST))
    order = ranks.argsort(kind="stable")
    order = order[ranks[order] > 0]  # rank 0 is the end of the line itself
    if not len(order):
        return []

    starts = line_ends[owners[order]]
    ends = starts + _OFFSETS[_NEAREST_FIRST[ranks[order]]]
    whole = regions(outline, EIGHT_WAYS)
    joins = np.stack([whole[xy[:, 1] + _END_RADIUS, xy[:, 0] + _END_RADIUS] for xy in (starts, ends)], axis=1)
    ends = ends.clip(0, np.array(filled.shape[::-1]) - 1)
    rows = zip(starts.tolist(), ends.tolist(), joins.tolist(), strict=True)
    return list(dict.fromkeys(Bridge(tuple(start), tuple(end), tuple(pair)) for start, end, pair in rows))


def cut_off(filled: Mask, seed: Point, barrier: Mask) -> Mask:
    """This function returns what a fill would not have reached past a barrier, or nothing if that covers its seed."""
    remaining = filled & ~barrier
    areas = regions(remaining)
    home = areas[seed[1], seed[0]]
    if not home:
        return np.zeros_like(filled)
    beyond: Mask = remaining & (areas != home)
    return beyond


# Holes of one pixel

_HOLE_RADIUS = 3  # pixels; this much is looked at on each side of a hole
_OPEN_SPACE = 12  # pixels of that square on each side of the outline; a straight outline leaves 21
_SMALLEST_HOME = 30  # pixels; a fill that starts in less than this says nothing about the area that was meant
_MOST_HOLES = 2000  # that are looked at for one fill, since a sprayed area has no end of them
_NO_HOLE, _CRAMPED_HOLE, _OPEN_HOLE = range(3)
_CLOCKWISE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # from the pixel above


class Hole(NamedTuple):
    """A hole is one pixel through which a fill got from its home, the area round its seed, to another open area."""

    pixel: Point
    home: Mask
    beyond: Mask
    narrows: Mask  # every filled pixel that could be a hole

    def plugs(self, filled: Mask, seed: Point) -> Mask:
        """This method returns the pixels to cover so that the fill stays out of the area beyond.

        They are the holes that lead straight there or, if the fill would find a way round those, all holes in its home.
        """
        direct = self._holes_towards(self.beyond, filled)
        if (cut_off(filled, seed, direct) & self.beyond).any():
            return direct
        return self._holes_towards(filled & ~self.narrows & ~self.home, filled)

    def _holes_towards(self, area: Mask, filled: Mask) -> Mask:
        passages = regions(self.narrows)
        entrances = beside(self.home) & np.isin(passages, passages[self.narrows & beside(area)])
        # An entrance often lies just in front of the outline. The pixel in the outline itself is the one to cover.
        above, below, left, right = neighbours(filled)
        in_the_outline = self.narrows & ~((above | below) & (left | right))
        behind = in_the_outline & beside(entrances & ~in_the_outline)
        ways_out: Mask = behind | (entrances & (in_the_outline | ~beside(behind)))
        return ways_out


def holes(filled: Mask, white_of_dither: Mask, seed: Point) -> Iterator[Hole]:
    """This function yields one hole for each area that a fill reached from its home.

    `white_of_dither` marks the filled pixels that an earlier dither had left white. Each of those counts as a hole.
    """
    padded = np.zeros(np.add(filled.shape, 2 * _HOLE_RADIUS), np.bool_)
    padded[_HOLE_RADIUS:-_HOLE_RADIUS, _HOLE_RADIUS:-_HOLE_RADIUS] = filled
    marks = np.zeros(filled.shape, np.uint8)
    if not _mark_holes(padded, np.ascontiguousarray(white_of_dither), marks):
        return
    narrows = marks != _NO_HOLE
    areas = regions(filled & ~narrows)
    home_label = areas[seed[1], seed[0]]
    home = areas == home_label
    if not home_label or home.sum() < _SMALLEST_HOME:
        return
    seen = {0, home_label}
    for y, x in np.argwhere(marks == _OPEN_HOLE)[:_MOST_HOLES].tolist():
        square = areas[max(y - _HOLE_RADIUS, 0) : y + _HOLE_RADIUS + 1, max(x - _HOLE_RADIUS, 0) : x + _HOLE_RADIUS + 1]
        sides = set((np.bincount(square.ravel()) >= _OPEN_SPACE).nonzero()[0].tolist())
        if home_label in sides:
            for label in sides - seen:
                seen.add(label)
                yield Hole((x, y), home, areas == label, narrows)


@Loop
def _mark_holes(padded: TwoD[Mask], white_of_dither: TwoD[Mask], marks: TwoD[Pixels]) -> bool:
    """This loop marks the filled pixels that may be holes in an outline.

    Those are the pixels that join two otherwise separate filled neighbours, and those that a dither left white. The
    loop returns whether any of them has open space round it.
    """
    found = False
    for y in range(marks.shape[0]):
        for x in range(marks.shape[1]):
            centre_x, centre_y = x + _HOLE_RADIUS, y + _HOLE_RADIUS
            if not padded[centre_y, centre_x]:
                continue
            sides = 0  # two filled neighbours that are joined round a corner count as one side
            for turn in range(0, 8, 2):
                side, corner, following = _CLOCKWISE[turn], _CLOCKWISE[turn + 1], _CLOCKWISE[(turn + 2) % 8]
                sides += padded[centre_y + side[1], centre_x + side[0]] and not (
                    padded[centre_y + corner[1], centre_x + corner[0]]
                    and padded[centre_y + following[1], centre_x + following[0]]
                )
            if sides > 1 or white_of_dither[y, x]:
                space = 0
                for row in range(y, y + 2 * _HOLE_RADIUS + 1):
                    for column in range(x, x + 2 * _HOLE_RADIUS + 1):
                        space += padded[row, column]
                is_open = space > 2 * _OPEN_SPACE
                marks[y, x] = _OPEN_HOLE if is_open else _CRAMPED_HOLE
                found |= is_open
    return found
