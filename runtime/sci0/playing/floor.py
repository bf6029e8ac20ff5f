"""Where one of a running game's actors can stand and walk, just now."""

from dataclasses import replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from sci0.arrays import Ints, Mask, Pixels
from sci0.errors import Sci0Error
from sci0.graphics.planes import CONTROL, PICTURE_RECT, PICTURE_TOP
from sci0.graphics.regions import window_counts
from sci0.kernel.reach import Feet, coloured, connected, obstacles
from sci0.kernel.sprite import IGNORE_HORIZON
from sci0.playing.live import LiveGame
from sci0.playing.objects import GameObject
from sci0.playing.outline import SIDES
from sci0.pmachine.records import HeapSprite

Point = tuple[int, int]
_YS, _XS = np.ogrid[: PICTURE_RECT.bottom, : PICTURE_RECT.right]
_WIDEST_MARGIN = 40  # a comparison further in than this is not about an edge
_DEPTH = 8  # how far into an exit counts as reached


class Edge(IntEnum):
    TOP, RIGHT, BOTTOM, LEFT = range(1, 5)


def nearest(mask: Mask, x: int, y: int) -> Point | None:
    if not mask.any():
        return None
    row, column = np.unravel_index(np.where(mask, (_XS - x) ** 2 + (_YS - y) ** 2, 1 << 40).argmin(), mask.shape)
    return int(column), int(row)


class Floor:
    """It heeds the actor's illegalBits and blocks, the horizon, and the rest of the cast as if that stood still.

    Masks are of positions in the picture. Looking loads no resource and sends no message.
    """

    def __init__(self, live: LiveGame, actor: GameObject) -> None:
        if not actor.has("illegalBits"):
            raise Sci0Error(f"{actor.name} is not an actor, and so cannot walk")
        self.live, self.actor = live, actor
        self.sprite = live.machine.records.get(HeapSprite, actor.address)
        self.place = self.sprite.x, self.sprite.y
        room = live.room
        self.horizon = room.get("horizon") if room else 0
        self.control: Pixels = live.machine.kernel.graph.memory[CONTROL, PICTURE_TOP:]

    @cached_property
    def feet(self) -> Feet:
        sprite = self.sprite
        feet = Feet.of(sprite, self.live.machine.game.view(sprite.view))
        _, left, _, right = sprite.base
        if self.actor.get("baseSetter") and left <= sprite.x <= right:
            return replace(feet, left=left - sprite.x, right=right - sprite.x)
        return feet

    @cached_property
    def walls(self) -> Mask:
        """The pixels that its base must keep off."""
        cast = (self.live.machine.records.get(HeapSprite, each.address) for each in self.live.cast)
        return obstacles(self.control, self.sprite, cast)

    def room_for(self, feet: Feet) -> Mask:
        free = ~feet.touching(self.walls)
        if not self.sprite.signal & IGNORE_HORIZON:
            free[: max(self.horizon, 0)] = False
        top, left, bottom, right = _YS + 1 - feet.y_step, _XS + feet.left, _YS + 1, _XS + feet.right
        blocks = self.actor.part("blocks")
        for block in blocks.members() if blocks else ():
            north, west, south, east = (block.get(side) for side in ("top", "left", "bottom", "right"))
            if "Cage" in block.classes:
                free &= (top >= north) & (left >= west) & (bottom <= south) & (right <= east)
            else:
                free &= (bottom <= north) | (top > south) | (right < west) | (left >= east)
        return free

    @cached_property
    def free(self) -> Mask:
        """Where it can stand."""
        return self.room_for(self.feet)

    @cached_property
    def reach(self) -> Mask:
        """Where it can walk to. An edge that leads to another room ends the hero's walk, so no way runs along it."""
        reach, room, (x, y) = connected(self.feet, self.free, *self.place), self.live.room, self.place
        if not (room and self.actor.has("edgeHit") and PICTURE_RECT.contains(x, y)):
            return reach
        exits = np.zeros_like(reach)
        for strip in (self.at_edge(edge) for edge, side in zip(Edge, SIDES, strict=True) if room.get(side)):
            exits |= strip & ~strip[y, x]
        inner = connected(self.feet, reach & ~exits, x, y)
        found: Mask = inner | (reach & exits & (window_counts(inner, -_DEPTH, -_DEPTH, _DEPTH + 1, _DEPTH + 1) > 0))
        return found

    def on_control(self, bits: int) -> Mask:
        """Where its base touches any of these control colours."""
        return self.feet.touching(coloured(self.control, bits))

    def at_edge(self, edge: int) -> Mask:
        """Where the hero's own `doit` says that he has hit this edge."""
        if not Edge.TOP <= edge <= Edge.LEFT:
            raise Sci0Error(f"an edge is EDGE_TOP, EDGE_RIGHT, EDGE_BOTTOM or EDGE_LEFT (1 to 4), not {edge}")
        right, bottom, left = self._margins
        strips = (max(self.horizon, 0) >= _YS, right <= _XS, bottom <= _YS, left >= _XS)
        return np.broadcast_to(strips[edge - 1], self.control.shape)

    @cached_property
    def _margins(self) -> list[int]:
        """The last column, row and column, unless its `doit` compares x or y with a number near those."""
        margins = [PICTURE_RECT.right - 1, PICTURE_RECT.bottom - 1, 0]
        offsets = {2 * index: name for index, name in enumerate(self.actor.properties)}
        sides = {("x", "g"): 0, ("y", "g"): 1, ("x", "l"): 2}
        for listing in self.live.code_of(self.actor, "doit"):
            code = [each for each in listing if each.opcode.name != "push"]
            for load, number, test in zip(code, code[1:], code[2:], strict=False):
                name = test.opcode.name
                if load.opcode.name in ("pToa", "pTos") and number.opcode.name == "ldi" and name.endswith("?"):
                    side = sides.get((offsets.get(load.operands[0], ""), name[0]))
                    limit = number.operands[0] + {"gt?": 1, "lt?": -1}.get(name, 0)
                    if side is not None and abs(limit - margins[side]) <= _WIDEST_MARGIN:
                        margins[side] = min(limit, margins[side]) if side < 2 else max(limit, margins[side])
        return margins

    @cached_property
    def areas(self) -> Ints:
        return self.feet.areas(self.free)

    def footing(self) -> Point:
        """Its own place if it can stand there, and otherwise the nearest on the largest stretch of floor."""
        inside = self.free & ~np.any([self.at_edge(edge) for edge in Edge], axis=0)
        x, y = self.place
        if not inside.any() or (PICTURE_RECT.contains(x, y) and inside[y, x]):
            return self.place
        return nearest(inside & (self.areas == np.bincount(self.areas[inside]).argmax()), x, y) or self.place
