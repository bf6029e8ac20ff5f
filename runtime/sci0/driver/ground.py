"""Where an actor can stand and walk, just now: a scene's actor, or a game's."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.errors import Sci0Error
from sci0.graphics.planes import CONTROL, PICTURE_RECT, PICTURE_TOP, Point
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import Sprite, Walker
from sci0.kernel.reach import Feet, coloured, connected, obstacles

YS, XS = np.ogrid[: PICTURE_RECT.bottom, : PICTURE_RECT.right]


class Edge(IntEnum):
    TOP, RIGHT, BOTTOM, LEFT = range(1, 5)


def outermost(horizon: int) -> dict[Edge, int]:
    """The last row or column before each edge of a room."""
    return dict(zip(Edge, (max(horizon, 0), PICTURE_RECT.right - 1, PICTURE_RECT.bottom - 1, 0), strict=True))


def spot(x: int, y: int, radius: int = 0) -> Mask:
    """The positions in a square about a place."""
    mask: Mask = (abs(XS - x) <= radius) & (abs(YS - y) <= radius)
    return mask


def nearest(mask: Mask, x: int, y: int) -> Point | None:
    if not mask.any():
        return None
    row, column = np.unravel_index(np.where(mask, (XS - x) ** 2 + (YS - y) ** 2, 1 << 40).argmin(), mask.shape)
    return int(column), int(row)


class Ground:
    """It heeds the actor's illegalBits, the horizon, and the rest of the cast as if that stood still.

    Masks are of positions in the picture.
    """

    def __init__(self, kernel: Kernel, name: str, sprite: Walker, cast: list[tuple[str, Sprite]], horizon: int) -> None:
        self.name, self.sprite, self.cast, self.horizon = name, sprite, cast, horizon
        self.place = sprite.x, sprite.y
        self.view = kernel.game.view(sprite.view)  # not through the kernel, which would load it
        self.control: Pixels = kernel.graph.memory[CONTROL, PICTURE_TOP:]

    @cached_property
    def feet(self) -> Feet:
        return Feet.of(self.sprite, self.view)

    @cached_property
    def walls(self) -> Mask:
        """The pixels that its base must keep off."""
        return obstacles(self.control, self.sprite, [sprite for _, sprite in self.cast])

    def room_for(self, feet: Feet) -> Mask:
        found: Mask = ~feet.touching(self.walls) & (self.horizon <= YS)
        return found

    @cached_property
    def free(self) -> Mask:
        """Where it can stand."""
        return self.room_for(self.feet)

    @cached_property
    def reach(self) -> Mask:
        """Where it can walk to."""
        return connected(self.feet, self.free, *self.place)

    def on_control(self, bits: int) -> Mask:
        """Where its base touches any of these control colours."""
        return self.feet.touching(coloured(self.control, bits))

    @cached_property
    def margins(self) -> dict[Edge, int]:
        """The row or column at which each edge begins."""
        return outermost(self.horizon)

    def at_edge(self, edge: int) -> Mask:
        if not Edge.TOP <= edge <= Edge.LEFT:
            raise Sci0Error(f"an edge is EDGE_TOP, EDGE_RIGHT, EDGE_BOTTOM or EDGE_LEFT (1 to 4), not {edge}")
        top, right, bottom, left = self.margins.values()
        return np.broadcast_to((top >= YS, right <= XS, bottom <= YS, left >= XS)[edge - 1], self.control.shape)
