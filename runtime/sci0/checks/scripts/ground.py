"""A room's floor: its control colours, where the hero comes in, and where he can get to from there."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.checks.scripts.effects import Site
from sci0.checks.scripts.flow import slot_of
from sci0.checks.scripts.survey import Survey
from sci0.checks.scripts.values import Call, Operation, Send, Step, Test, Thing, Value, numbers
from sci0.formats.view import View
from sci0.graphics.planes import PICTURE_HEIGHT, WHITE, WIDTH
from sci0.kernel.reach import Feet

# The positions from which the most generous of the templates lets the hero leave. North depends on the horizon.
_EDGES = {"east": np.s_[:, WIDTH - 6 :], "south": np.s_[PICTURE_HEIGHT - 4 :, :], "west": np.s_[:, :6]}
_OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}
_NUDGE = 8  # a hero who lands this near to free ground is moved there, and nobody notices


class Entry(NamedTuple):
    previous: int
    site: Site
    x: int
    y: int


def is_hero(survey: Survey, value: Value, script: int) -> bool:
    """Only the hero's class notes which edge he has come to."""
    slot = slot_of(value, script)
    values = [given.value for given in survey.flow.given(slot, None)] if slot else [value]
    return any(isinstance(it, Thing) and "edgeHit" in it.properties for it in values)


class Ground:
    """`control` is the plane of the room's picture, and `view` the hero's unless the room gives him another."""

    def __init__(self, survey: Survey, room: int, control: Pixels, view: View) -> None:
        self.survey, self.room, self.control, self.thing = survey, room, control, survey.rooms[room]
        sends = ((site, step) for site, step in survey.effects.of(room) if isinstance(step, Send))
        self.orders = [(site, it) for site, it in sends if it.arguments and is_hero(survey, it.receiver, room)]
        views = {number for _, it in self.orders if it.name == "view" for number in numbers(it.arguments[0])}
        others = [survey.game.view(number) for number in views if survey.game.has("view", number)]
        self.feet = min((Feet.of(None, it) for it in (view, *others)), key=lambda feet: feet.right - feet.left)
        horizons = [
            self.thing.properties.get("horizon"),
            *(it.value for it in survey.flow.given("horizon", self.thing)),
        ]
        self.horizons = [max(it, 0) for it in horizons if isinstance(it, int)] or [0]
        self.free = ~self.feet.touching(control == WHITE)

    def edge(self, name: str) -> Mask:
        mask = np.zeros_like(self.free)
        mask[_EDGES.get(name, np.s_[: max(self.horizons) + self.feet.y_step + 1, :])] = True
        return mask

    @cached_property
    def ways_in(self) -> dict[int, set[str]]:
        """The scripts that lead here, with the edges by which."""
        ways: dict[int, set[str]] = {}
        for script in self.survey.program.units:
            for way in self.survey.exits(script):
                if way.to == self.room and self.survey.is_live(way.site):
                    ways.setdefault(script, set()).add(way.edge)
        return ways

    @cached_property
    def entries(self) -> list[Entry]:
        """Where `init` leaves a hero whom walls hold, from each room that leads here or that it asks after."""
        inits = self.survey.program.methods(self.thing, "init")[:1]
        if not self.survey.room_globals or not inits or inits[0].script != self.room:
            return []
        (this, previous), init, entries = self.survey.room_globals, inits[0], []
        tests = (step.value for step in init.steps if isinstance(step, Test) and isinstance(step.value, Operation))
        named = {number for test in tests if test.left == previous for number in numbers(test.right)}
        for room in sorted(named | self.ways_in.keys() & self.survey.rooms.keys()):
            steps = init.read({this: self.room, previous: room}).steps
            sends = [it for it in steps if isinstance(it, Send) and is_hero(self.survey, it.receiver, self.room)]
            if not any(it.name == "hide" or _passes_walls(it) for it in sends):
                entries += [Entry(room, Site(self.room, init, it), x, y) for it, x, y in _last_places(sends)]
        return entries

    def distance_to_floor(self, x: int, y: int) -> int:
        ys, xs = self.free.nonzero()
        return int(np.maximum(abs(xs - x), abs(ys - y)).min(initial=WIDTH))

    def is_in_a_wall(self, entry: Entry) -> bool:
        inside = 0 <= entry.x < WIDTH and 0 <= entry.y < PICTURE_HEIGHT
        if not inside or self.free[entry.y, entry.x]:
            return False
        moved = any(thing.answers("findPosn") for thing in self._heroes())
        return not moved or self.distance_to_floor(entry.x, entry.y) > _NUDGE

    def _heroes(self) -> Iterator[Thing]:
        program = self.survey.program
        return (it for script in program.units for it in program.things(script) if "edgeHit" in it.properties)

    @cached_property
    def reach(self) -> Mask | None:
        """Every position that he may come to, erring towards too many; or None if the script leaves that open."""
        places = [it for _, it in self.orders if it.name in ("posn", "x", "y") or _passes_walls(it)]
        points = [_point(it) for it in places]
        if not points or None in points:
            return None
        starts = np.zeros_like(self.free)
        for x, y in filter(None, points):
            span = self.distance_to_floor(x, y) and self.distance_to_floor(x, y) + _NUDGE
            starts[max(y - span, 0) : max(y + span + 1, 0), max(x - span, 0) : max(x + span + 1, 0)] = True
        placed = {entry.previous for entry in self.entries}
        for script, edges in self.ways_in.items():
            for edge in edges if script in self.survey.rooms and script not in placed else ():
                if not edge:
                    return None
                starts |= self.edge(_OPPOSITE[edge])
        free = self.free.copy()
        free[: min(self.horizons)] = False
        areas = self.feet.areas(free)
        reached = np.isin(areas, np.unique(areas[starts & free]))
        return reached if reached.any() else None


def _point(send: Call) -> tuple[int, int] | None:
    match send:
        case Send("posn", (int(x), int(y), *_)):
            return x, y
    return None


def _passes_walls(send: Send) -> bool:
    masks = [it & 1 << WHITE if isinstance(it, int) else None for it in send.arguments]
    if send.name == "illegalBits":
        return not all(masks)
    return send.name == "ignoreControl" and any(mask != 0 for mask in masks)


def _last_places(sends: list[Send]) -> Iterator[tuple[Step, int, int]]:
    """Those that a later one may not replace."""
    moves = [it for it in sends if it.name in ("posn", "x", "y") and it.arguments]
    for index, move in enumerate(moves):
        later = moves[index + 1 :]
        if (point := _point(move)) and not any(_conditions(other) <= _conditions(move) for other in later):
            yield move, *point


def _conditions(step: Step) -> set[Step]:
    return {earlier for earlier in step.history() if isinstance(earlier, Test)}
