"""The ground as one of a running game's actors finds it, with the rules that the game's own classes add."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sci0.analysis.outline import SIDES
from sci0.arrays import Mask
from sci0.driver.exits import exit_colours
from sci0.driver.ground import XS, YS, Edge, Ground, nearest, outermost
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.graphics.regions import window_counts
from sci0.kernel.reach import Feet, connected
from sci0.kernel.sprite import IGNORE_HORIZON
from sci0.pmachine.records import HeapSprite

_WIDEST_MARGIN = 40  # a comparison further in than this is not about an edge
_DEPTH = 8  # how far into an exit counts as reached
_COMPARISONS = {  # of a property with a number: the edge, and where it begins counting from that number
    ("x", "ge?"): (Edge.RIGHT, 0),
    ("x", "gt?"): (Edge.RIGHT, 1),
    ("y", "ge?"): (Edge.BOTTOM, 0),
    ("y", "gt?"): (Edge.BOTTOM, 1),
    ("x", "le?"): (Edge.LEFT, 0),
    ("x", "lt?"): (Edge.LEFT, -1),
}


class Floor(Ground):
    """Looking loads no resource and sends no message."""

    def __init__(self, live: RunningGame, actor: GameObject) -> None:
        if not actor.has("illegalBits"):
            raise Sci0Error(f"{actor.name} is not an actor, and so cannot walk")
        self.live, self.actor, self.room, records = live, actor, live.room, live.machine.records
        sprite = records.get(HeapSprite, actor.address)
        horizon = self.room.get("horizon") if self.room and not sprite.signal & IGNORE_HORIZON else 0
        cast = [(each.name, records.get(HeapSprite, each.address)) for each in live.cast]
        super().__init__(live.machine.kernel, actor.name, sprite, [*cast], horizon)

    @cached_property
    def feet(self) -> Feet:
        feet, (_, left, _, right), x = Feet.of(self.sprite, self.view), self.sprite.base, self.sprite.x
        has_own_base = self.actor.get("baseSetter") and left <= x <= right
        return replace(feet, left=left - x, right=right - x) if has_own_base else feet

    def room_for(self, feet: Feet) -> Mask:
        """A Block keeps an actor out of its rectangle, and a Cage in."""
        free, blocks = super().room_for(feet), self.actor.part("blocks")
        top, left, bottom, right = YS + 1 - feet.y_step, XS + feet.left, YS + 1, XS + feet.right
        for block in blocks.members() if blocks else ():
            north, west, south, east = (block.get(side) for side in ("top", "left", "bottom", "right"))
            if "Cage" in block.classes:
                free &= (top >= north) & (left >= west) & (bottom <= south) & (right <= east)
            else:
                free &= (bottom <= north) | (top > south) | (right < west) | (left >= east)
        return free

    @cached_property
    def reach(self) -> Mask:
        """An edge or a colour that leads to another room ends the hero's walk, so no way runs past it."""
        reach, (x, y) = connected(self.feet, self.free, *self.place), self.place
        if not (self.room and self.actor.has("edgeHit") and PICTURE_RECT.contains(x, y)):
            return reach
        exits = np.zeros_like(reach)
        strips = [self.at_edge(edge) for edge, side in zip(Edge, SIDES, strict=True) if self.room.get(side)]
        if bits := exit_colours(self.live) & ~1:
            strips.append(self.on_control(bits))
        for strip in strips:
            exits |= strip & ~strip[y, x]
        if not exits.any():
            return reach
        inner = connected(self.feet, reach & ~exits, x, y)
        across = _DEPTH + self.feet.right
        found: Mask = inner | (reach & exits & (window_counts(inner, -_DEPTH, -across, _DEPTH + 1, across + 1) > 0))
        return found

    @cached_property
    def margins(self) -> dict[Edge, int]:
        """Games differ in how near is near enough. The hero's own `doit` compares x and y with numbers that say so."""
        margins = outermost(self.room.get("horizon") if self.room else 0)
        properties = {2 * index: name for index, name in enumerate(self.actor.properties)}
        for listing in self.live.code_of(self.actor, "doit"):
            code = [each for each in listing if each.opcode.name != "push"]
            for load, number, test in zip(code, code[1:], code[2:], strict=False):
                if load.opcode.name in ("pToa", "pTos") and number.opcode.name == "ldi":
                    edge, further = _COMPARISONS.get(
                        (properties.get(load.operands[0], ""), test.opcode.name), (None, 0)
                    )
                    if edge and abs(number.operands[0] - margins[edge]) <= _WIDEST_MARGIN:
                        innermost = max if edge is Edge.LEFT else min
                        margins[edge] = innermost(number.operands[0] + further, margins[edge])
        return margins

    def footing(self) -> Point:
        """Its own place if it can stand there, and otherwise the nearest on the largest stretch of floor."""
        inland, (x, y) = self.free & ~np.any([self.at_edge(edge) for edge in Edge], axis=0), self.place
        if not inland.any() or (PICTURE_RECT.contains(x, y) and inland[y, x]):
            return self.place
        areas = self.feet.areas(self.free)
        return nearest(inland & (areas == np.bincount(areas[inland]).argmax()), x, y) or self.place
