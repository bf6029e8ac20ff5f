"""Whether an actor can get somewhere, and if not, saying and showing why."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.driver.ground import Edge, Ground, spot
from sci0.driver.paths import Ways
from sci0.errors import ActionFailed
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, Box, Point, colours_of, control_name
from sci0.graphics.regions import EIGHT_WAYS
from sci0.kernel.motion import blocks
from sci0.kernel.sprite import IGNORE_ACTORS

_THROUGH_A_WALL = 200  # the toll, so that the way found crosses as little as it can
_WAY, _STOP = (255, 255, 0), (255, 0, 0)
_BOX = 7


def control_names(bits: int) -> str:
    return " or ".join(map(control_name, colours_of(bits))) or "no colour"


@dataclass(eq=False, repr=False)
class Reach:
    """True if the actor can walk to any of the goal's positions. Its text says what is in the way."""

    ground: Ground
    goal: Mask
    what: str

    @classmethod
    def of_place(cls, ground: Ground, x: int, y: int) -> "Reach":
        return cls(ground, spot(x, y), f"{x},{y}")

    @classmethod
    def of_edge(cls, ground: Ground, edge: int) -> "Reach":
        return cls(ground, ground.at_edge(edge), f"the {Edge(edge).name.lower()} edge")

    @classmethod
    def of_control(cls, ground: Ground, bits: int) -> "Reach":
        return cls(ground, ground.on_control(bits), control_names(bits))

    def __bool__(self) -> bool:
        return bool((self.ground.reach & self.goal).any())

    @cached_property
    def way(self) -> list[Point]:
        """That which crosses the least."""
        tolls = np.where(self.ground.reach, 1, np.where(self.ground.free, 2, _THROUGH_A_WALL)).astype(np.int32)
        return Ways(tolls, self.goal, EIGHT_WAYS).path(PICTURE_RECT.clamp(*self.ground.place))

    @cached_property
    def stop(self) -> Point | None:
        """Where on that way it is first stopped."""
        return next(((x, y) for x, y in self.way if not self.ground.reach[y, x]), None)

    def __repr__(self) -> str:
        x, y = self.ground.place
        if self:
            return f"{self.ground.name} at {x},{y} can reach {self.what}"
        why = (
            "{} at {},{}".format(self._cause(*self.stop), *self.stop) if self.stop else "the picture has no such place"
        )
        return f"{self.ground.name} at {x},{y} cannot reach {self.what}: {why}"

    def _base_at(self, x: int, y: int) -> Box:
        feet = self.ground.feet
        return max(y + 1 - feet.y_step, 0), max(x + feet.left, 0), y + 1, x + feet.right

    @property
    def blocker(self) -> str | None:
        """The member of the cast that is in the way, if one is."""
        ground = self.ground
        if self.stop and not ground.sprite.signal & IGNORE_ACTORS:
            top, left, bottom, right = self._base_at(*self.stop)
            for name, other in ground.cast:
                north, west, south, east = other.base
                touches = south > top and north < bottom and east > left and west < right
                if touches and other is not ground.sprite and blocks(other):
                    return name
        return None

    def _cause(self, x: int, y: int) -> str:
        ground, (top, left, bottom, right) = self.ground, self._base_at(x, y)
        if ground.free[y, x]:
            return "the way leaves the room"
        if self.blocker is not None:
            return f"{self.blocker} is in the way"
        colours = sum(1 << colour for colour in np.unique(ground.control[top:bottom, left:right]).tolist())
        if walls := colours & ground.sprite.illegal_bits:
            return f"{control_names(walls)} is in the way"
        return "the horizon is in the way" if y < ground.horizon else "one of its blocks is in the way"

    def marked(self, screen: Pixels) -> Pixels:
        """A screen's red, green and blue, grey out of reach, with the walls, the way, and a box where it is blocked."""
        marked: Pixels = (screen.mean(axis=2, keepdims=True) // 3).astype(np.uint8).repeat(3, axis=2)
        picture = marked[PICTURE_TOP:]
        picture[self.ground.reach] = screen[PICTURE_TOP:][self.ground.reach]
        picture[self.ground.walls] = 255
        for x, y in self.way:
            picture[y, x] = _WAY if self.ground.reach[y, x] else _STOP
        if self.stop:
            picture[spot(*self.stop, _BOX) & ~spot(*self.stop, _BOX - 2)] = _STOP
        return marked


class Blocked(ActionFailed):
    def __init__(self, reach: Reach, text: str = "") -> None:
        super().__init__(text or repr(reach))
        self.reach = reach
