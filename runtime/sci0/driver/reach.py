"""This module is the one model of where an actor can walk: its floor, the room's edges, and what is in its way.

A `Floor` applies the kernel's collision rules to every position in the picture at once, with the rest of the cast
standing still. A `Reach` asks a floor whether the actor can get to some goal, and can say and show why not. Every
mask here has one element for each position in the picture.

This module serves a scene's own actors too, so it knows nothing of a game's heap. `floor.py` adds a game's rules.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.driver.paths import PathFinder
from sci0.errors import ActionFailed, Sci0Error
from sci0.graphics.planes import CONTROL, PICTURE_RECT, PICTURE_TOP, Box, Point, colours_of, control_name
from sci0.graphics.regions import EIGHT_WAYS
from sci0.kernel.kernel import Kernel
from sci0.kernel.motion import blocks
from sci0.kernel.objects import Sprite, Walker
from sci0.kernel.reach import Feet, coloured, connected, obstacles
from sci0.kernel.sprite import IGNORE_ACTORS

if TYPE_CHECKING:
    from sci0.analysis.conventions import EdgeMargins

YS, XS = np.ogrid[: PICTURE_RECT.bottom, : PICTURE_RECT.right]  # each position's row and column

# These are the costs of a step on the path that explains a failure. That path crosses as little wall as it can.
_REACHABLE_COST = 1
_FREE_COST = 2
_WALL_COST = 200

_PATH_COLOUR = (255, 255, 0)
_BLOCKED_COLOUR = (255, 0, 0)
_MARKER_RADIUS = 7  # pixels, of the box that is drawn where the path is blocked
_MARKER_THICKNESS = 2


class Edge(IntEnum):
    """These are a room's edges, numbered as in an ego's `edgeHit`."""

    TOP = 1
    RIGHT = 2
    BOTTOM = 3
    LEFT = 4


class RoomEdges(NamedTuple):
    """An actor is at an edge of the room when it is on one of these rows or columns, or beyond it."""

    top: int
    right: int
    bottom: int
    left: int

    @classmethod
    def of_picture(cls, horizon: int = 0) -> "RoomEdges":
        """This method returns edges at the horizon, the picture's first and last columns, and its last row."""
        return cls(max(horizon, 0), PICTURE_RECT.right - 1, PICTURE_RECT.bottom - 1, 0)

    @classmethod
    def of_ego(cls, margins: "EdgeMargins", horizon: int = 0) -> "RoomEdges":
        """This method returns the edges as a game's ego finds them, given the margins that `Conventions` has read."""
        return cls(max(horizon, 0), margins.right, margins.bottom, margins.left)

    def mask(self, edge: int) -> Mask:
        """This method returns the positions that are at an edge."""
        if not Edge.TOP <= edge <= Edge.LEFT:
            raise Sci0Error(f"an edge is EDGE_TOP, EDGE_RIGHT, EDGE_BOTTOM or EDGE_LEFT (1 to 4), not {edge}")
        strips = (self.top >= YS, self.right <= XS, self.bottom <= YS, self.left >= XS)
        return np.broadcast_to(strips[edge - Edge.TOP], (PICTURE_RECT.bottom, PICTURE_RECT.right))

    def edge_at(self, x: int, y: int) -> Edge | None:
        """This method returns the edge that a position is at, if there is one."""
        column, row = PICTURE_RECT.clamp(x, y)
        return next((edge for edge in Edge if self.mask(edge)[row, column]), None)


def square(x: int, y: int, radius: int = 0) -> Mask:
    """This function returns the positions in a square that is centred on x, y."""
    mask: Mask = (abs(XS - x) <= radius) & (abs(YS - y) <= radius)
    return mask


def nearest(mask: Mask, x: int, y: int) -> Point | None:
    """This function returns the position in the mask that is nearest to x, y."""
    if not mask.any():
        return None
    distances = np.where(mask, (XS - x) ** 2 + (YS - y) ** 2, np.iinfo(np.int64).max)
    row, column = np.unravel_index(distances.argmin(), mask.shape)
    return int(column), int(row)


def control_names(bits: int) -> str:
    """This function names the control colours in a mask, as in "ctlRED or ctlWHITE"."""
    return " or ".join(map(control_name, colours_of(bits))) or "no colour"


class Floor:
    """A Floor is where one actor can stand and walk just now, given its illegalBits, the horizon and the cast."""

    def __init__(self, kernel: Kernel, name: str, sprite: Walker, cast: list[tuple[str, Sprite]], horizon: int) -> None:
        self.name = name
        self.sprite = sprite
        self.cast = cast  # each member's name and sprite
        self.horizon = horizon
        self.position = sprite.x, sprite.y
        self.view = kernel.game.view(sprite.view)  # asking the kernel for it would load it, and change the game
        self.control: Pixels = kernel.graph.memory[CONTROL, PICTURE_TOP:]

    @cached_property
    def feet(self) -> Feet:
        return Feet.of(self.sprite, self.view)

    @cached_property
    def edges(self) -> RoomEdges:
        return RoomEdges.of_picture(self.horizon)

    @cached_property
    def walls(self) -> Mask:
        """This property holds the pixels that the actor's base rectangle must keep off."""
        return obstacles(self.control, self.sprite, [sprite for _, sprite in self.cast])

    def room_for(self, feet: Feet) -> Mask:
        """This method returns the positions at which the actor could stand if it had these feet."""
        free: Mask = ~feet.touching(self.walls) & (self.horizon <= YS)
        return free

    @cached_property
    def free(self) -> Mask:
        """This property holds the positions at which the actor can stand."""
        return self.room_for(self.feet)

    @cached_property
    def reach(self) -> Mask:
        """This property holds the positions to which the actor can walk."""
        return connected(self.feet, self.free, *self.position)

    def on_control(self, bits: int) -> Mask:
        """This method returns the positions at which the actor's base touches any of these control colours."""
        return self.feet.touching(coloured(self.control, bits))

    def at_edge(self, edge: int) -> Mask:
        return self.edges.mask(edge)

    def base_at(self, x: int, y: int) -> Box:
        """This method returns the base rectangle that the actor would have at a position."""
        feet = self.feet
        return max(y + 1 - feet.y_step, 0), max(x + feet.left, 0), y + 1, x + feet.right

    def colours_under(self, x: int, y: int) -> list[int]:
        """This method returns the control colours that the actor's base would cover at a position."""
        top, left, bottom, right = self.base_at(x, y)
        return [int(colour) for colour in np.unique(self.control[top:bottom, left:right])]


@dataclass(eq=False, repr=False)
class Reach:
    """A Reach is the answer to whether an actor can walk to a goal.

    It is true if the actor can walk to any of the goal's positions. As text, it says what is in the way.
    """

    floor: Floor
    goal: Mask
    goal_name: str

    @classmethod
    def of_position(cls, floor: Floor, x: int, y: int) -> "Reach":
        return cls(floor, square(x, y), f"{x},{y}")

    @classmethod
    def of_edge(cls, floor: Floor, edge: int) -> "Reach":
        return cls(floor, floor.at_edge(edge), f"the {Edge(edge).name.lower()} edge")

    @classmethod
    def of_control(cls, floor: Floor, bits: int) -> "Reach":
        return cls(floor, floor.on_control(bits), control_names(bits))

    def __bool__(self) -> bool:
        return bool((self.floor.reach & self.goal).any())

    def __repr__(self) -> str:
        x, y = self.floor.position
        actor = f"{self.floor.name} at {x},{y}"
        if self:
            return f"{actor} can reach {self.goal_name}"
        if self.stop is None:
            return f"{actor} cannot reach {self.goal_name}: the picture has no such place"
        x, y = self.stop
        return f"{actor} cannot reach {self.goal_name}: {self._obstacle(x, y)} at {x},{y}"

    @cached_property
    def path(self) -> list[Point]:
        """This property is the path to the goal that crosses the least wall."""
        floor = self.floor
        costs = np.select([floor.reach, floor.free], [_REACHABLE_COST, _FREE_COST], _WALL_COST).astype(np.int32)
        return PathFinder(costs, self.goal, EIGHT_WAYS).path(PICTURE_RECT.clamp(*floor.position))

    @cached_property
    def stop(self) -> Point | None:
        """This property is the first position on that path to which the actor cannot walk."""
        return next(((x, y) for x, y in self.path if not self.floor.reach[y, x]), None)

    @property
    def blocker(self) -> str | None:
        """This property is the name of the member of the cast that stands in the way, if one does."""
        floor = self.floor
        if self.stop is None or floor.sprite.signal & IGNORE_ACTORS:
            return None
        top, left, bottom, right = floor.base_at(*self.stop)
        for name, other in floor.cast:
            other_top, other_left, other_bottom, other_right = other.base
            touches = other_bottom > top and other_top < bottom and other_right > left and other_left < right
            if touches and other is not floor.sprite and blocks(other):
                return name
        return None

    def _obstacle(self, x: int, y: int) -> str:
        """This method says what keeps the actor from a position."""
        floor = self.floor
        if floor.free[y, x]:
            return "the way leaves the room"
        if self.blocker is not None:
            return f"{self.blocker} is in the way"
        underfoot = sum(1 << colour for colour in floor.colours_under(x, y))
        if walls := underfoot & floor.sprite.illegal_bits:
            return f"{control_names(walls)} is in the way"
        return "the horizon is in the way" if y < floor.horizon else "one of its blocks is in the way"

    def marked(self, screen: Pixels) -> Pixels:
        """This method returns a copy of an RGB screen that shows the walls, the path and where that is blocked.

        Whatever the actor cannot reach is dimmed to grey.
        """
        floor = self.floor
        marked: Pixels = (screen.mean(axis=2, keepdims=True) // 3).astype(np.uint8).repeat(3, axis=2)
        picture = marked[PICTURE_TOP:]
        picture[floor.reach] = screen[PICTURE_TOP:][floor.reach]
        picture[floor.walls] = 255
        for x, y in self.path:
            picture[y, x] = _PATH_COLOUR if floor.reach[y, x] else _BLOCKED_COLOUR
        if self.stop:
            inside = square(*self.stop, _MARKER_RADIUS - _MARKER_THICKNESS)
            picture[square(*self.stop, _MARKER_RADIUS) & ~inside] = _BLOCKED_COLOUR
        return marked


class WalkBlocked(ActionFailed):
    """A walk has failed because the ego cannot get to its goal."""

    def __init__(self, reach: Reach, message: str = "") -> None:
        super().__init__(message or repr(reach))
        self.reach = reach
