"""A hazard is a control colour on which the ego has died and never lived, such as the line at the edge of a cliff.

An ordinary walk prefers to keep off all colours, but will cross a thin one to save a long way round. So in a room that
has hazards, a walk is made in short legs along a path that avoids them.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from random import Random

import numpy as np

from sci0.analysis.survey import Survey
from sci0.arrays import Mask
from sci0.authoring.explorer.goals import goals_of
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.requirements import Colours, Formula, Requirement, Steered
from sci0.driver.actions import Action, WalkTo, WalkToControl, WalkToEdge
from sci0.driver.coverage import Coverage
from sci0.driver.floor import GameFloor
from sci0.driver.paths import PathFinder
from sci0.driver.reach import square
from sci0.graphics.planes import PICTURE_RECT, Point, colours_of
from sci0.graphics.regions import any_in_window
from sci0.kernel.reach import connected

_LONGEST_LEG = 32  # points of a path. An ordinary walk of this length has no reason to leave the path.
_LAST_LEG = 6  # points at the end of a path, which are left to the walk itself
_CLEARANCE = 5  # pixels that the path keeps from walls and hazards where it can
_COST_WITHOUT_CLEARANCE = 10  # of a step, which otherwise costs 1


class Hazards:
    """This class remembers the hazards of each room, and leads walks round them."""

    def __init__(self, harness: Harness, random: Random) -> None:
        self._running = harness.running
        self._random = random
        self._reactions = cache(partial(_reactions_to_colours, harness.survey))
        self._fatal: dict[int, set[int]] = defaultdict(set)  # by room
        self._survived: dict[int, set[int]] = defaultdict(set)

    def note(self, room: int, coverage: Coverage, is_fatal: bool) -> None:
        """This method learns from a move in a room, by the colours that the room has reacted to."""
        colours = {colour for colour, offset in self._reactions(room) if coverage.has_run(room, offset)}
        (self._fatal if is_fatal else self._survived)[room] |= colours

    def waypoints(self, walk: Action) -> Iterator[WalkTo]:
        """This method yields short walks that lead up to a walk's goal, round the room's hazards.

        If there is no such way, it ignores one hazard, since that may have become harmless.
        """
        room = self._running.room_number
        hazards = sorted(self._fatal[room] - self._survived[room])
        if not hazards:
            return
        floor = GameFloor(self._running, self._running.require_ego())
        start = PICTURE_RECT.clamp(*floor.position)
        goal = _goal_of(walk, floor)
        for ignored in (None, *self._random.sample(hazards, len(hazards))):
            avoided = sum(1 << colour for colour in hazards if colour != ignored)
            safe = connected(floor.feet, floor.reach & ~floor.on_control(avoided), *start)
            if (goal & safe).any():
                yield from (WalkTo(*point) for point in _corners(floor, safe, start, goal & safe))
                return


def _reactions_to_colours(survey: Survey, room: int) -> list[tuple[int, int]]:
    """This function returns each colour that a room watches for, with the offset that runs when the ego is on it."""
    reactions: list[tuple[int, int]] = []
    for goals in goals_of(survey).of_script(room).by_branch.values():
        for goal in (goal for goal in goals if goal.routine.name == "doit"):
            match goal.own_requirements:
                case [Requirement(Formula("and" | "eq?", Colours(Steered.EGO), int(bits)), True)]:
                    reactions += ((colour, goal.target) for colour in colours_of(bits) if colour)
    return reactions


def _corners(floor: GameFloor, safe: Mask, start: Point, goal: Mask) -> Iterator[Point]:
    """This function yields the ends of the straight legs of a path.

    An ordinary walk keeps off a colour for as long as it can, unless it starts there. So a leg ends on each new colour.
    """
    is_tight = any_in_window(~safe, -_CLEARANCE, -_CLEARANCE, _CLEARANCE + 1, _CLEARANCE + 1)
    costs = (safe * (1 + _COST_WITHOUT_CLEARANCE * is_tight)).astype(np.int32)
    finder = PathFinder(costs, goal, floor.feet.moves)
    path = finder.path(start)
    while len(path) > _LAST_LEG:
        colours = [floor.control[y, x] for x, y in path[:_LONGEST_LEG]]
        length = next((index for index, colour in enumerate(colours) if colour not in (0, colours[0])), _LONGEST_LEG)
        corner = finder.furthest_straight(path, length)
        path = path[path.index(corner) :]
        if len(path) > 1:
            yield corner


def _goal_of(walk: Action, floor: GameFloor) -> Mask:
    if isinstance(walk, WalkToEdge):
        return floor.at_edge(walk.edge)
    if isinstance(walk, WalkToControl):
        return floor.on_control(walk.mask)
    assert isinstance(walk, WalkTo)
    return square(*PICTURE_RECT.clamp(walk.x, walk.y))
