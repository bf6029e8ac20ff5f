"""Telling a fill that slipped through a hole in an outline from one that merely has a narrow waist."""

from collections.abc import Iterator

import numpy as np

from sci0.arrays import Mask
from sci0.graphics.regions import regions
from sci0.jit import Loop

_MIN_HOME = 30  # pixels that the fill was meant for
_MAX_HOLES = 2000
_REACH = 3  # of the square looked at around a hole
_MIN_OPEN = 12  # pixels of that square on each side of the outline; a straight one leaves 21
_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def escapes(filled: Mask, dithered: Mask, seed: tuple[int, int]) -> Iterator[tuple[tuple[int, int], Mask, int]]:
    """Each hole by which a fill left the area around its seed, the area beyond, and the size of the first area.

    `dithered` marks the pixels that were blank only as the white half of a dither.
    """
    holes = np.zeros(filled.shape, np.bool_)
    if not _find_holes(np.pad(filled, _REACH), dithered, holes):
        return
    parts = regions(filled & ~holes)
    home, padded = parts[seed[1], seed[0]], np.pad(parts, _REACH)
    size, seen = int((parts == home).sum()), {0, home}
    for y, x in np.argwhere(holes)[:_MAX_HOLES].tolist() if home and size >= _MIN_HOME else ():
        near = np.bincount(padded[y : y + 2 * _REACH + 1, x : x + 2 * _REACH + 1].ravel())
        sides = set((near >= _MIN_OPEN).nonzero()[0].tolist())
        for part in sides - seen if home in sides else ():
            seen.add(part)
            yield (x, y), parts == part, size


@Loop
def _find_holes(filled: Mask, dithered: Mask, holes: Mask) -> bool:
    """Mark filled pixels that a dither left white or that join two sides. True if one has open space around it."""
    found = False
    for y in range(holes.shape[0]):
        for x in range(holes.shape[1]):
            if not filled[y + _REACH, x + _REACH]:
                continue
            sides = 0  # that are not joined round a corner
            for turn in range(0, 8, 2):
                side, corner, following = _RING[turn], _RING[turn + 1], _RING[(turn + 2) % 8]
                sides += filled[y + _REACH + side[1], x + _REACH + side[0]] and not (
                    filled[y + _REACH + corner[1], x + _REACH + corner[0]]
                    and filled[y + _REACH + following[1], x + _REACH + following[0]]
                )
            if sides > 1 or dithered[y, x]:
                holes[y, x] = True
                room = 0
                for row in range(y, y + 2 * _REACH + 1):
                    for column in range(x, x + 2 * _REACH + 1):
                        room += filled[row, column]
                found |= room > 2 * _MIN_OPEN
    return found
