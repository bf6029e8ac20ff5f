"""This module finds the cheapest path across a picture in which each position has a cost."""

from itertools import takewhile

import numpy as np

from sci0.arrays import Ints, Mask, TwoD
from sci0.graphics.planes import Point
from sci0.graphics.regions import Moves
from sci0.jit import Loop

_UNREACHED = 1 << 30  # the total cost of a position from which no path is known
_LENGTH_UNITS = 5  # Lengths are in fifths of a pixel, so that a diagonal move's is nearly a whole number, 7.
_SHORTCUT_SPACING = 6  # of a path's points, one in so many is tried as the end of a straight line
_SHORTCUT_TOLERANCE = 1.1  # a straight line may cost this many times as much as the path that it replaces
_VERTICAL_LOOK_AHEAD = 18  # points of a path


class PathFinder:
    """A PathFinder knows the cheapest path from every position to the nearest of some goals.

    A position whose cost is 0 cannot be entered, and open ground costs 1.
    """

    def __init__(self, costs: Ints, goals: Mask, moves: Moves) -> None:
        self.costs = costs
        self._moves = np.array([(x, y, round(_LENGTH_UNITS * np.hypot(x, y))) for x, y in moves], np.int32)
        self._totals = np.where(goals & (costs > 0), 0, _UNREACHED).astype(np.int32)
        self._came_by = np.full(costs.shape, -1, np.int32)
        queue = np.empty(costs.size + 1, np.int32)
        queued = np.zeros(costs.shape, np.bool_)
        _spread(np.ascontiguousarray(costs, np.int32), self._moves, self._totals, self._came_by, queue, queued)

    def path(self, start: Point) -> list[Point]:
        """This method returns the positions from the start to a goal, or an empty list if there is no path."""
        x, y = start
        if self._totals[y, x] >= _UNREACHED:
            return []
        path = [start]
        while (move := self._came_by[y, x]) >= 0:
            x -= int(self._moves[move, 0])
            y -= int(self._moves[move, 1])
            path.append((x, y))
        return path

    def furthest_straight(self, path: list[Point], most_points: int) -> Point:
        """This method returns the furthest point of a path that the ego can head straight for.

        The straight line must be clear, and cost about as little as following the path to that point.
        """
        points = np.array(path[: most_points + 1])
        last = len(points) - 1
        extra_costs = np.cumsum(self.costs[points[:, 1], points[:, 0]] - 1)
        far_ends = range(last, _SHORTCUT_SPACING, -_SHORTCUT_SPACING)
        near_ends = range(min(_SHORTCUT_SPACING, last), 0, -1)
        for end in (*far_ends, *near_ends):
            length = np.abs(points[end] - points[0]).max() + 1
            line = np.linspace(points[0], points[end], length).round().astype(int)
            costs = self.costs[line[:, 1], line[:, 0]]
            if costs.all() and (costs - 1).mean() * (end + 1) <= extra_costs[end] * _SHORTCUT_TOLERANCE:
                return path[int(end)]
        return path[min(1, len(path) - 1)]

    def furthest_vertical(self, path: list[Point]) -> Point | None:
        """This method returns the furthest point straight up or down from the start of a path.

        It goes towards the row that the path soon comes to, and returns None if a wall is in the way at once.
        """
        x, y = path[0]
        _, goal_y = path[:_VERTICAL_LOOK_AHEAD][-1]
        step = 1 if goal_y > y else -1
        rows = list(takewhile(lambda row: self.costs[row, x], range(y + step, goal_y + step, step)))
        return (x, rows[-1]) if rows else None


@Loop
def _spread(
    costs: TwoD[Ints], moves: TwoD[Ints], totals: TwoD[Ints], came_by: TwoD[Ints], queue: Ints, queued: TwoD[Mask]
) -> None:
    """This function works out each position's total cost, going outward from the goals (the Bellman-Ford-Moore
    algorithm).

    The queue is a ring, and a position joins it again whenever its total falls. The ring has each position's row in the
    upper half of a number, and its column in the lower half.
    """
    height, width = costs.shape
    head = tail = 0
    for y in range(height):
        for x in range(width):
            if totals[y, x] == 0:
                queue[tail] = y << 16 | x
                tail += 1
    while head != tail:
        from_y, from_x = queue[head] >> 16, queue[head] & 0xFFFF
        head = head + 1 if head + 1 < len(queue) else 0
        so_far = totals[from_y, from_x]
        queued[from_y, from_x] = False
        for move in range(len(moves)):
            x, y = from_x + moves[move, 0], from_y + moves[move, 1]
            if 0 <= x < width and 0 <= y < height and costs[y, x]:
                total = so_far + costs[y, x] * moves[move, 2]
                if total < totals[y, x]:
                    totals[y, x] = total
                    came_by[y, x] = move
                    if not queued[y, x]:
                        queued[y, x] = True
                        queue[tail] = y << 16 | x
                        tail = tail + 1 if tail + 1 < len(queue) else 0
