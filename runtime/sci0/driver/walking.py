"""This module walks the ego to a goal as a player would, by clicking a path round whatever is in the way.

The game itself moves the ego, in a straight line to each click. So a walk is planned on the ego's floor and then made
in straight legs. The plan can be wrong, because the ego's width changes as it turns and other actors move. When the
ego bumps into something, that position is given a higher cost and the rest of the walk is planned again.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.driver.dialogs import wait_for_player
from sci0.driver.floor import GameFloor
from sci0.driver.objects import GameObject
from sci0.driver.paths import PathFinder
from sci0.driver.reach import Edge, Floor, Reach, WalkBlocked, control_names, nearest, square
from sci0.driver.running_game import RunningGame
from sci0.errors import ActionFailed
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.graphics.regions import any_in_window
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.kernel.reach import coloured

_NEAR_ENOUGH = 3  # pixels from a goal on which the ego cannot stand exactly
_NEAR_ENOUGH_AT_EDGE = 12  # the same, for a goal that lies beyond the line at which the ego hits an edge

# A step on open floor costs 1, and these are added to that.
_NEAR_WALL_COST = 3  # within a step of a place that is too narrow for the ego's widest cel
_NARROW_COST = 12  # in such a place
_TRIGGER_COST = 30  # on an edge or a control colour, where the room's script may do something
_BUMP_COST = 60  # for each time that the ego has got stuck there

_MOST_LEGS = 200  # A walk fails after this many clicks.
_MOST_BUMPS = 24  # A walk fails when the ego has got stuck this often.
_MOST_IGNORED_CLICKS = 3  # in a row, none of which even set the ego going
_LONGEST_LEG = 400  # points of a path
_LEG_SHORTENING = 4  # each bump at a position makes the next leg from there this many times shorter
_MOST_SHORTENINGS = 3  # Further bumps at one position shorten the leg no more.
_STILL_CYCLES = 3  # game cycles without a move, after which the ego has stopped
_SLOWEST_LEG = 120 * TICKS_A_SECOND
_WAIT_FOR_PASSER_BY = TICKS_A_SECOND // 2  # when a moving actor is in the way
_WALKING_LOOPS = 4  # A view's first loops face right, left, down and up.


def walk_to(running: RunningGame, x: int, y: int) -> Waiting[bool]:
    return _walk(running, lambda floor: Reach(floor, _goal_near(floor, x, y), f"{x},{y}"))


def walk_to_edge(running: RunningGame, edge: int) -> Waiting[bool]:
    return _walk(running, lambda floor: Reach.of_edge(floor, edge))


def walk_to_control(running: RunningGame, bits: int) -> Waiting[bool]:
    """This function walks the ego to the nearest of the control colours in `bits`.

    The ego walks right onto the colour if it can, since a script may test only the point between its feet.
    """

    def goal_on(floor: Floor) -> Reach:
        right_onto = Reach(floor, coloured(floor.control, bits), control_names(bits))
        return right_onto or Reach.of_control(floor, bits)

    return _walk(running, goal_on)


def _walk(running: RunningGame, goal_on: Callable[[Floor], Reach]) -> Waiting[bool]:
    """This function waits for control and walks to the nearest of a goal's positions, or raises WalkBlocked.

    It returns True when the ego arrives or leaves the room, and False if a dialog or a cutscene interrupts the walk.
    """
    yield from wait_for_player(running, to_type=False)
    ego = running.require_ego()
    if ego not in running.cast:
        raise ActionFailed(f"{ego.name} cannot walk, because room {running.room_number} has not put it in the cast")
    walk = _WalkUnderWay(running, ego, goal_on(GameFloor(running, ego)).goal)
    for _ in range(_MOST_LEGS):
        if walk.has_arrived or walk.is_interrupted:
            return walk.has_arrived
        if not (yield from walk.advance()):
            break
    reach = goal_on(GameFloor(running, ego))
    raise WalkBlocked(reach, f"{reach!r}, but clicks of the mouse do not take it there" if reach else "")


def _goal_near(floor: Floor, x: int, y: int) -> Mask:
    """This function returns the position x, y, or a position close by if the ego can reach only that."""
    x, y = PICTURE_RECT.clamp(x, y)
    near = square(x, y, _NEAR_ENOUGH)
    for edge in (Edge.RIGHT, Edge.BOTTOM, Edge.LEFT):
        if floor.at_edge(edge)[y, x]:
            near |= floor.at_edge(edge) & square(x, y, _NEAR_ENOUGH_AT_EDGE)
    goal = nearest(near & floor.reach, x, y)
    return square(x, y) if goal is None else square(*goal)


def _costs(floor: Floor, goal: Mask) -> Ints:
    """This function returns the cost of a step at each position, or 0 where the ego cannot go.

    The costs keep a path clear of walls, and off the edges and control colours that are not its goal.
    """
    feet = floor.feet
    walking_cels = [cel for loop in floor.view.loops[:_WALKING_LOOPS] for cel in loop]
    half_width = max(feet.right, -feet.left, *(cel.width // 2 + 1 for cel in walking_cels))
    narrow = ~floor.room_for(replace(feet, left=-half_width, right=half_width))
    near_wall = any_in_window(narrow, -2, -3, 3, 4)  # an Actor's usual step is 3 across and 2 down
    costs = 1 + _NARROW_COST * narrow + _NEAR_WALL_COST * near_wall

    # A colour that lies under both the ego and its goal is this room's floor, and triggers nothing.
    ignored_colours = 1 | floor.sprite.illegal_bits
    for colour in floor.colours_under(*PICTURE_RECT.clamp(*floor.position)):
        if colour and (floor.on_control(1 << colour) & goal).any():
            ignored_colours |= 1 << colour
    for trigger in (floor.on_control(~ignored_colours), *map(floor.at_edge, Edge)):
        costs += _TRIGGER_COST * trigger
    within_reach: Ints = (costs * floor.reach).astype(np.int32)
    return within_reach


class _WalkUnderWay:
    """This class holds the plan for one walk, and what the ego has bumped into so far."""

    def __init__(self, running: RunningGame, ego: GameObject, goal: Mask) -> None:
        self.running = running
        self.ego = ego
        self.sprite = ego.sprite
        self.goal = goal
        self.room = running.room_number
        self.plan: PathFinder | None = None
        self.bumps = 0
        self.bump_costs = np.zeros(goal.shape, np.int32)
        self.ignored_clicks = 0

    @property
    def position(self) -> Point:
        return PICTURE_RECT.clamp(self.sprite.x, self.sprite.y)

    @property
    def has_arrived(self) -> bool:
        """The ego has arrived when it is on the goal or has left the room.

        If it keeps bumping into something, it need only be near the goal.
        """
        radius = _NEAR_ENOUGH if self.bumps > 1 and self.plan is None else 0
        return self.running.room_number != self.room or bool((self.goal & square(*self.position, radius)).any())

    @property
    def is_interrupted(self) -> bool:
        running = self.running
        return running.room_number != self.room or running.busy or not running.has_control or running.has_quit

    def advance(self) -> Waiting[bool]:
        """This method walks one leg, or waits for an actor to pass. It returns False if the walk is hopeless."""
        if self.plan is None or not (path := self.plan.path(self.position)):
            floor = GameFloor(self.running, self.ego)
            reach = Reach(floor, self.goal, "")
            if not reach:
                return (yield from self._wait_for_blocker(reach))
            costs = _costs(floor, self.goal) + self.bump_costs * floor.reach
            self.plan = PathFinder(costs, self.goal, floor.feet.moves)
            if not (path := self.plan.path(self.position)):
                return False
        target = self._end_of_leg(self.plan, path)
        yield from self._click_and_wait(target)
        if self.position != target and not self.is_interrupted:
            self.bump_costs += _BUMP_COST * square(*self.position, 1)
            self._note_bump()
        return self.bumps < _MOST_BUMPS and self.ignored_clicks < _MOST_IGNORED_CLICKS

    def _note_bump(self) -> None:
        self.bumps += 1
        self.plan = None

    def _wait_for_blocker(self, reach: Reach) -> Waiting[bool]:
        """This method waits a little if a moving actor is in the way, and returns whether to try again."""
        self._note_bump()
        if not any(member.name == reach.blocker and member.get("mover") for member in self.running.cast):
            return False
        yield _WAIT_FOR_PASSER_BY
        return self.bumps < _MOST_BUMPS

    def _end_of_leg(self, plan: PathFinder, path: list[Point]) -> Point:
        """This method returns the position to click on next."""
        x, y = self.position
        bumps_here = int(self.bump_costs[y, x]) // _BUMP_COST
        target = plan.furthest_straight(path, _LONGEST_LEG // _LEG_SHORTENING ** min(bumps_here, _MOST_SHORTENINGS))
        if bumps_here % 2:  # the ego is narrower when it faces up or down, so every other try goes that way
            return plan.furthest_vertical(path) or target
        return target

    def _click_and_wait(self, target: Point) -> Waiting[None]:
        """This method clicks on the target, and waits until the ego is there or has stopped."""
        running = self.running
        start = self.position
        last_position = start
        had_mover = bool(self.ego.get("mover"))
        moved_in_cycle = running.cycles
        still_cycles = _STILL_CYCLES + max(self.sprite.move_speed, 0)

        def leg_is_over() -> bool:
            nonlocal last_position, moved_in_cycle, had_mover
            if running.events.queue or last_position != self.position:
                last_position = self.position
                moved_in_cycle = running.cycles
            had_mover = had_mover or bool(self.ego.get("mover"))
            return last_position == target or running.cycles - moved_in_cycle > still_cycles or self.is_interrupted

        running.click(*target)
        yield from running.until(leg_is_over, _SLOWEST_LEG)
        self.ignored_clicks = 0 if had_mover or last_position != start else self.ignored_clicks + 1
        if running.busy:
            running.events.queue.clear()  # the click would close the dialog
