"""The cheapest way across a picture, where each position has its toll."""

from itertools import takewhile

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.graphics.planes import Point
from sci0.graphics.regions import Moves
from sci0.jit import Loop

_FAR = 1 << 30
_LOOK_AHEAD = 6  # of a path's points, one in so many is tried as the end of a straight leg


class Ways:
    """The ways from everywhere to the nearest of some goals. A position whose toll is 0 cannot be entered."""

    def __init__(self, tolls: Ints, goals: Mask, moves: Moves) -> None:
        self.tolls = tolls
        self._moves = np.array([(x, y, round(5 * np.hypot(x, y))) for x, y in moves], np.int32)
        self._costs = np.where(goals & (tolls > 0), 0, _FAR).astype(np.int32)
        self._next = np.full(tolls.shape, -1, np.int32)
        queue, queued = np.empty(tolls.size + 1, np.int32), np.zeros(tolls.shape, np.bool_)
        _spread(tolls, self._moves, self._costs, self._next, queue, queued)

    def path(self, start: Point) -> list[Point]:
        """From the start to a goal, or nothing if there is no way."""
        x, y = start
        path = [start] if self._costs[y, x] < _FAR else []
        while path and (move := self._next[y, x]) >= 0:
            x, y = x - int(self._moves[move, 0]), y - int(self._moves[move, 1])
            path.append((x, y))
        return path

    def leg(self, path: list[Point], longest: int) -> Point:
        """The furthest point to which a straight line is as good as the path."""
        points = np.array(path[: longest + 1])
        paid = np.cumsum(self.tolls[points[:, 1], points[:, 0]] - 1)
        ends = [*range(len(points) - 1, _LOOK_AHEAD, -_LOOK_AHEAD), *range(min(_LOOK_AHEAD, len(points) - 1), 0, -1)]
        for end in ends:
            line = np.linspace(points[0], points[end], np.abs(points[end] - points[0]).max() + 1).round().astype(int)
            tolls = self.tolls[line[:, 1], line[:, 0]]
            if tolls.all() and (tolls - 1).mean() * (end + 1) <= paid[end] * 1.1:
                return path[int(end)]
        return path[min(1, len(path) - 1)]

    def upright_leg(self, path: list[Point]) -> Point | None:
        """Straight up or down towards where the path soon goes, for as far as there is room."""
        (x, y), (_, to_y) = path[0], path[: 3 * _LOOK_AHEAD][-1]
        step = 1 if to_y > y else -1
        rows = list(takewhile(lambda row: self.tolls[row, x], range(y + step, to_y + step, step)))
        return (x, rows[-1]) if rows else None


@Loop
def _spread(tolls: Ints, moves: Ints, costs: Ints, came_by: Ints, queue: Ints, queued: Mask) -> None:
    """Outward from the goals. A position joins the ring-shaped queue again whenever its cost falls."""
    height, width = tolls.shape
    head = tail = 0
    for at in range(tolls.size):
        if costs[at // width, at % width] == 0:
            queue[tail] = at
            tail += 1
    while head != tail:
        from_y, from_x = queue[head] // width, queue[head] % width
        head = (head + 1) % len(queue)
        queued[from_y, from_x] = False
        for move in range(len(moves)):
            x, y = from_x + moves[move, 0], from_y + moves[move, 1]
            if 0 <= x < width and 0 <= y < height and tolls[y, x]:
                cost = costs[from_y, from_x] + tolls[y, x] * moves[move, 2]
                if cost < costs[y, x]:
                    costs[y, x] = cost
                    came_by[y, x] = move
                    if not queued[y, x]:
                        queued[y, x] = True
                        queue[tail] = y * width + x
                        tail = (tail + 1) % len(queue)
