"""The rule `wall-gap` reports a small break in a wall, through which the ego can walk.

A wall is control 15. The ego's base is wide and only a row or two high, so a break in a level wall is either too narrow
to pass or as wide as a doorway. Only a break in an upright or slanting wall can be both small and passable.

The rule maps where the ego can stand, and divides that into open areas and the low squeezes between them. It has to
guess which squeezes are mistakes, so a finding says what a line across the break would change, and orders nothing.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Mask
from sci0.authoring.checks.findings import Finding, Preview, point_text
from sci0.authoring.checks.pictures.traced import TracedPicture, rectangle_text
from sci0.authoring.inspect.ego_view import EgoView
from sci0.graphics.planes import CONTROL, PICTURE_HEIGHT, WHITE, Point
from sci0.graphics.raster import line_pixels
from sci0.graphics.regions import EIGHT_WAYS, in_runs, regions
from sci0.kernel.reach import Feet
from sci0.phrasing import counted

_HIGHEST_BREAK = 8  # rows; anything higher is taken for a doorway
_HIGHEST_BREAK_AT_THE_EDGE = 4  # rows; artists end walls loosely near the top and the bottom of the picture
_THICKEST_WALL = 8  # pixels; a longer squeeze is a corridor
_SHORTEST_WALL = 3  # rows of thin wall that lead up to the break; fewer are just the corner of an obstacle
_SMALLEST_AREA = 400  # places to stand, on each side of the break


def wall_gap(picture: TracedPicture, ego: EgoView) -> Iterator[Finding]:
    """This rule gives one finding for each squeeze between two open areas that looks like a break in a wall."""
    control = picture.drawing.planes[CONTROL]
    walls = control == WHITE
    if not walls.any():
        return
    feet = Feet.of(None, ego.view)
    for squeeze in _squeezes(~feet.touching(walls), feet):
        ys, xs = squeeze.nonzero()
        x = int(np.median(xs))
        y = int(np.median(ys[xs == x]))
        height = int((xs == x).sum()) + feet.y_step - 1
        is_corridor = np.ptp(xs) >= feet.right - feet.left + _THICKEST_WALL
        is_at_the_edge = ys.min() == 0 or ys.max() == PICTURE_HEIGHT - 1
        is_marked_as_a_way = control[ys, xs].any()  # with another control colour
        if is_corridor or is_marked_as_a_way or (is_at_the_edge and height > _HIGHEST_BREAK_AT_THE_EDGE):
            continue
        if wall_end := _end_of_a_thin_wall(walls, feet, (x, y)):
            yield _finding(picture, ego, feet, (x, y), wall_end, height)


def _squeezes(free: Mask, feet: Feet) -> Iterator[Mask]:
    """This function yields each passage, only a few rows high, between two large areas in which the ego can stand."""
    roomy = in_runs(free, max(_HIGHEST_BREAK - feet.y_step + 2, 1), 1)
    areas = regions(roomy, EIGHT_WAYS)
    squeezes = regions(free & ~roomy, EIGHT_WAYS)
    is_large = np.bincount(areas.ravel()) >= _SMALLEST_AREA
    is_large[0] = False
    joined: dict[int, set[int]] = {}
    for here, next_column in ((np.s_[:, 1:], np.s_[:, :-1]), (np.s_[:, :-1], np.s_[:, 1:])):
        touching = (squeezes[here] > 0) & is_large[areas[next_column]]
        for squeeze, area in zip(squeezes[here][touching].tolist(), areas[next_column][touching].tolist(), strict=True):
            joined.setdefault(squeeze, set()).add(area)
    for squeeze, its_areas in sorted(joined.items()):
        if len(its_areas) > 1:
            yield squeezes == squeeze


def _end_of_a_thin_wall(walls: Mask, feet: Feet, place: Point) -> Point | None:
    """This function returns the nearest pixel of a thin wall that leads up to a place from above or from below.

    It returns None if there is only the level side or the corner of an obstacle there, with a path along it.
    """
    x, y = place
    ys, xs = (walls & ~in_runs(walls, 1, _THICKEST_WALL + 1)).nonzero()
    near = (abs(ys - y) <= _HIGHEST_BREAK) & (x + feet.left <= xs) & (xs < x + feet.right)
    ys, xs = ys[near], xs[near]
    if max(len(np.unique(ys[ys < y])), len(np.unique(ys[ys > y]))) < _SHORTEST_WALL:
        return None
    return _nearest(xs, ys, place)


def _nearest(xs: NDArray[np.intp], ys: NDArray[np.intp], place: Point) -> Point:
    index = (np.square(xs - place[0]) + np.square(ys - place[1])).argmin()
    return int(xs[index]), int(ys[index])


def _other_side(walls: Mask, wall_end: Point, break_row: int) -> Point:
    """This function returns the nearest point across a break from a wall's end: more wall, or the picture's edge."""
    ys, xs = walls.nonzero()
    is_above = wall_end[1] < break_row
    across = ys > break_row if is_above else ys < break_row
    edge_row = PICTURE_HEIGHT - 1 if is_above else 0
    return _nearest(np.append(xs[across], wall_end[0]), np.append(ys[across], edge_row), wall_end)


def _finding(picture: TracedPicture, ego: EgoView, feet: Feet, place: Point, wall_end: Point, height: int) -> Finding:
    """This function tries a line across a break, and reports what the ego could then no longer reach."""
    closed = picture.drawing.planes[CONTROL].copy()
    areas_before = feet.areas(~feet.touching(closed == WHITE))
    other_side = _other_side(closed == WHITE, wall_end, place[1])
    xs, ys = line_pixels(wall_end, other_side)
    closed[ys, xs] = WHITE
    areas_after = feet.areas(~feet.touching(closed == WHITE))

    # The floor that the break belongs to may fall into parts. All but the largest count as shut off.
    floor = (areas_before == areas_before[place[1], place[0]]) & (areas_after > 0)
    shut_off = floor & (areas_after != np.bincount(areas_after[floor], minlength=1).argmax())
    if shut_off.any():
        effect = f"would cut off the floor {rectangle_text(shut_off)} from the rest"
        caption = "With the line, the hatched floor would be cut off from the rest."
    else:
        effect = "would close it, and the ego could still walk round"
        caption = "With the line, the ego could still walk round."
    message = (
        f"The wall has a break {counted(height, 'pixel')} high, and the ego (taken to be {ego}; --ego names another) "
        f"can walk through it. A line from {point_text(wall_end)} to {point_text(other_side)} in control 15 {effect}. "
        "If the break is meant as a way through, the picture is right as it is."
    )
    step = int(picture.drawing.painters[CONTROL, wall_end[1], wall_end[0]])
    return picture.finding("wall-gap", "warning", step, place, message, CONTROL, Preview(caption, closed, shut_off))
