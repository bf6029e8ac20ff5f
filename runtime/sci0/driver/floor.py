"""This module works out where one of a running game's actors can walk, with the rules that the game's classes add."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sci0.analysis.conventions import ACTOR_MARK, CAGE_CLASS_NAME, EGO_MARK, SIDES
from sci0.arrays import Mask
from sci0.driver.objects import GameObject
from sci0.driver.reach import XS, YS, Edge, Floor, RoomEdges, nearest
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.graphics.regions import any_in_window
from sci0.kernel.objects import Sprite
from sci0.kernel.reach import Feet, connected
from sci0.kernel.sprite import IGNORE_HORIZON

_EXIT_DEPTH = 8  # pixels; the ego counts as reaching this far into an exit, although its walk ends there
_BLACK = 1  # the bit of control colour 0, which is the bare floor


class GameFloor(Floor):
    """A GameFloor is the floor of one of a game's actors, which also knows of its blocks and the room's exits.

    Working it out loads no resource and sends no message, so it leaves the game as it is.
    """

    def __init__(self, running: RunningGame, actor: GameObject) -> None:
        if not actor.has(ACTOR_MARK):
            raise Sci0Error(f"{actor.name} is not an actor, and so cannot walk")
        self.running = running
        self.actor = actor
        self.room = running.room
        sprite = actor.sprite
        horizon = self.room.get("horizon") if self.room and not sprite.signal & IGNORE_HORIZON else 0
        cast: list[tuple[str, Sprite]] = [(member.name, member.sprite) for member in running.cast]
        super().__init__(running.kernel, actor.name, sprite, cast, horizon)

    @cached_property
    def feet(self) -> Feet:
        """These are the actor's base rectangle, measured from its position, and the size of its steps.

        An actor with a `baseSetter` sets its own base, so the base that it has now is the best guide.
        """
        feet = Feet.of(self.sprite, self.view)
        x = self.sprite.x
        _, left, _, right = self.sprite.base
        if self.actor.get("baseSetter") and left <= x <= right:
            return replace(feet, left=left - x, right=right - x)
        return feet

    def room_for(self, feet: Feet) -> Mask:
        """This method returns the positions at which the actor could stand if it had these feet.

        An actor's `blocks` count too: a Block keeps it out of a rectangle, and a Cage keeps it in.
        """
        free = super().room_for(feet)
        blocks = self.actor.get_object("blocks")
        if blocks is None:
            return free
        # These are the sides of the actor's base rectangle, at every position.
        top, bottom = YS + 1 - feet.y_step, YS + 1
        left, right = XS + feet.left, XS + feet.right
        for block in blocks.members():
            north, west, south, east = map(block.get, ("top", "left", "bottom", "right"))
            if CAGE_CLASS_NAME in block.classes:
                free &= (top >= north) & (left >= west) & (bottom <= south) & (right <= east)
            else:
                free &= (bottom <= north) | (top > south) | (right < west) | (left >= east)
        return free

    @cached_property
    def reach(self) -> Mask:
        """This property holds the positions to which the actor can walk.

        An exit to another room ends the ego's walk, so the ego cannot reach what lies only beyond an exit.
        """
        x, y = self.position
        reach = connected(self.feet, self.free, x, y)
        exits = self._exits()
        if not exits.any():
            return reach
        before_exits = connected(self.feet, reach & ~exits, x, y)
        across = _EXIT_DEPTH + self.feet.right
        nearby = any_in_window(before_exits, -_EXIT_DEPTH, -across, _EXIT_DEPTH + 1, across + 1)
        found: Mask = before_exits | (reach & exits & nearby)
        return found

    def _exits(self) -> Mask:
        """This method returns the positions at which the ego leaves the room, by an edge or a control colour.

        An exit on which the ego stands now does not count, since it has clearly not ended the ego's walk.
        """
        x, y = self.position
        exits = np.zeros(self.control.shape, np.bool_)
        if not (self.room and self.actor.has(EGO_MARK) and PICTURE_RECT.contains(x, y)):
            return exits
        strips = [self.at_edge(edge) for edge, side in zip(Edge, SIDES, strict=True) if self.room.get(side)]
        if bits := self._exit_controls() & ~_BLACK:
            strips.append(self.on_control(bits))
        for strip in strips:
            if not strip[y, x]:
                exits |= strip
        return exits

    def _exit_controls(self) -> int:
        """This method returns the bits of the control colours on which the room or its Script changes rooms at once."""
        running = self.running
        ego_global = running.globals.holding(running.ego)
        bits = 0
        for owner in (self.room, running.room_script):
            bits |= running.conventions.exit_controls(running.as_compiled(owner), ego_global)
        return bits

    @cached_property
    def edges(self) -> RoomEdges:
        """These are the rows and columns at which the actor counts as being at an edge of the room.

        The ego is at an edge where its own `doit` says so. Other actors go by the picture.
        """
        horizon = self.room.get("horizon") if self.room else 0
        if not self.actor.has(EGO_MARK):
            return RoomEdges.of_picture(horizon)
        return RoomEdges.of_ego(self.running.conventions.edge_margins(self.running.as_compiled(self.actor)), horizon)

    def safe_position(self) -> Point:
        """This method returns a position at which the actor can stand without touching an edge.

        That is its own position if possible, and otherwise the nearest one on the largest stretch of floor.
        """
        x, y = self.position
        safe = self.free & ~np.any([self.at_edge(edge) for edge in Edge], axis=0)
        if not safe.any() or (PICTURE_RECT.contains(x, y) and safe[y, x]):
            return self.position
        areas = self.feet.areas(self.free)
        largest = areas == np.bincount(areas[safe]).argmax()
        return nearest(safe & largest, x, y) or self.position
