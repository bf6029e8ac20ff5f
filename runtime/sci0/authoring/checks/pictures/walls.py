"""The check for breaks in walls."""

from collections.abc import Iterator

import numpy as np

from sci0.arrays import Mask
from sci0.authoring.checks.findings import Finding, Subject
from sci0.authoring.inspect.ego_view import Hero
from sci0.graphics.planes import CONTROL, WHITE
from sci0.graphics.regions import EIGHT_WAYS, in_runs, regions
from sci0.kernel.reach import Feet
from sci0.phrasing import counted

MAX_BREAK = 8  # rows; anything taller is taken for a doorway
_MAX_EDGE_BREAK = 4  # artists end walls loosely near the edges
_MAX_THICKNESS = 8  # a longer squeeze is a corridor
_MIN_UPRIGHT = 4  # pixels of wall that lead up to the break
_MIN_AREA = 400  # positions on each side


def wall_gap(subject: Subject, hero: Hero) -> Iterator[Finding]:
    """A hero's base is wide and low, so only a break in an upright or slanting wall can be small and passable."""
    walls = subject.drawing.planes[CONTROL] == WHITE
    if not walls.any():
        return
    feet = Feet.of(None, hero.view)
    free, rows = ~feet.touching(walls), max(MAX_BREAK - feet.y_step + 2, 1)
    roomy = in_runs(free, rows, 1)
    areas, squeezes = regions(roomy, EIGHT_WAYS), regions(free & ~roomy, EIGHT_WAYS)
    large = np.bincount(areas.ravel()) >= _MIN_AREA
    large[0] = False
    sides: dict[int, set[int]] = {}
    for one, other in ((np.s_[:, 1:], np.s_[:, :-1]), (np.s_[:, :-1], np.s_[:, 1:])):
        touching = (squeezes[one] > 0) & large[areas[other]]
        for squeeze, area in zip(squeezes[one][touching].tolist(), areas[other][touching].tolist(), strict=True):
            sides.setdefault(squeeze, set()).add(area)
    for squeeze in (squeeze for squeeze, joined in sorted(sides.items()) if len(joined) > 1):
        ys, xs = (squeezes == squeeze).nonzero()
        x = int(np.median(xs))
        y, height = int(np.median(ys[xs == x])), int((xs == x).sum()) + feet.y_step - 1
        at_edge = ys.min() == 0 or ys.max() == len(walls) - 1
        if np.ptp(xs) >= feet.right - feet.left + _MAX_THICKNESS or (at_edge and height > _MAX_EDGE_BREAK):
            continue
        if subject.drawing.planes[CONTROL, ys, xs].any():  # another control colour marks it as a way through
            continue
        wall_ys, wall_xs = _upright(walls).nonzero()
        near = ((abs(wall_ys - y) <= MAX_BREAK) & (x + feet.left <= wall_xs) & (wall_xs < x + feet.right)).nonzero()[0]
        if len(near) < _MIN_UPRIGHT:  # only the level feet of two obstacles, with a way between
            continue
        nearest = near[(np.square(wall_ys[near] - y) + np.square(wall_xs[near] - x)).argmin()]
        yield subject.finding(
            "wall-gap", "warning", int(subject.drawing.painters[CONTROL, wall_ys[nearest], wall_xs[nearest]]), (x, y),
            f"The wall has a break {counted(height, 'pixel')} high, and the hero (taken to be {hero}; --ego names "
            "another) can walk through it. Draw a line across it in control 15, or widen it if it is a way through.",
        )  # fmt: skip


def _upright(walls: Mask) -> Mask:
    """The wall pixels that are not part of a long level run."""
    run = _MAX_THICKNESS + 1
    return walls & ~in_runs(walls, 1, run)
