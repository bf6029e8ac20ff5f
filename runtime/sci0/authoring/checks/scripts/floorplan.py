"""A room's floor: its control colours, where the hero comes in, and where he can get to from there."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sci0.analysis.conventions import is_ego as is_a_hero
from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Operation, ScriptObject, Send, Step, Variable, numbers
from sci0.arrays import Mask, Pixels
from sci0.driver.visit import NUDGE
from sci0.formats.opcodes import Scope
from sci0.formats.view import ViewResource
from sci0.graphics.planes import PICTURE_HEIGHT, PICTURE_RECT, WHITE, WIDTH
from sci0.kernel.reach import Feet

# The positions from which the most generous of the templates lets the hero leave. North depends on the horizon.
_EDGES = {"east": np.s_[:, WIDTH - 6 :], "south": np.s_[PICTURE_HEIGHT - 4 :, :], "west": np.s_[:, :6]}
_OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}
_PLACINGS = ("posn", "x", "y")

Placing = tuple[int | None, int | None]  # None for a coordinate that is computed


class Entry(NamedTuple):
    previous: int
    site: Site
    x: int
    y: int


class Floorplan:
    """`planes` are the control planes of its pictures, and `view` the hero's unless the room gives him another."""

    def __init__(self, survey: Survey, room: int, planes: Pixels, view: ViewResource) -> None:
        self.survey, self.room, self.planes, self.thing = survey, room, planes, survey.rooms[room]
        self.orders = [(site, send) for site, send in self._to_the_hero(survey.effects.of(room)) if send.arguments]
        views = {number for _, it in self.orders if it.name == "view" for number in numbers(it.arguments[0])}
        others = [survey.game.view(number) for number in views if survey.game.has("view", number)]
        self.feet = min((Feet.of(None, it) for it in (view, *others)), key=lambda feet: feet.right - feet.left)
        horizons = [
            self.thing.properties.get("horizon"),
            *(it.value for it in survey.flow.assignments_to("horizon", self.thing)),
        ]
        self.horizons = [max(it, 0) for it in horizons if isinstance(it, int)] or [0]
        self.free = ~self.feet.touching(np.logical_and.reduce(planes == WHITE))

    def _to_the_hero(self, effects: Iterable[tuple[Site, Step]]) -> list[tuple[Site, Send]]:
        sends = ((site, step) for site, step in effects if isinstance(step, Send))
        return [(site, send) for site, send in sends if self.survey.is_ego(send.receiver, self.room)]

    def edge(self, name: str) -> Mask:
        mask = np.zeros_like(self.free)
        mask[_EDGES.get(name, np.s_[: max(self.horizons) + self.feet.y_step + 1, :])] = True
        return mask

    @cached_property
    def ways_in(self) -> dict[int, set[str]]:
        """The scripts that lead here, with the edges by which."""
        ways: dict[int, set[str]] = {}
        for script in self.survey.program.scripts:
            for way in self.survey.exits(script):
                if way.to == self.room and self.survey.is_live(way.site):
                    ways.setdefault(script, set()).add(way.edge)
        return ways

    @cached_property
    def arrivals(self) -> dict[int, list[tuple[Site, Send]]]:
        """What `init` sends the hero, for each previous room that leads here or that it asks after."""
        inits = self.survey.program.methods(self.thing, "init")[:1]
        if not self.survey.conventions.room_globals or not inits or inits[0].script != self.room:
            return {}
        (this, previous), init, arrivals = (
            [Variable(Scope.GLOBAL, n) for n in self.survey.conventions.room_globals[::2]],
            inits[0],
            {},
        )
        tests = (step.value for step in init.steps if isinstance(step, Condition) and isinstance(step.value, Operation))
        named = {number for test in tests if test.left == previous for number in numbers(test.right)}
        for room in sorted(named | self.ways_in.keys() & self.survey.rooms.keys()):
            steps = init.read({this: self.room, previous: room}).steps
            arrivals[room] = self._to_the_hero(self.survey.effects.among(init, steps))
        return arrivals

    def entries(self) -> Iterator[Entry]:
        """Where `init` leaves a hero who is seen, and whom walls hold."""
        for previous, sends in self.arrivals.items():
            excuses = [_conditions(site) for site, it in sends if it.name == "hide" or _passes_walls(it)]
            moves = [(site, it) for site, it in sends if it.name in _PLACINGS and it.arguments]
            for index, (site, move) in enumerate(moves):
                [(x, y)], conditions = _points(move), _conditions(site)
                replaced = any(_conditions(later) <= conditions for later, _ in moves[index + 1 :])
                excused = any(not _are_exclusive(conditions, excuse) for excuse in excuses)
                if x is not None and y is not None and not replaced and not excused:
                    yield Entry(previous, site, x, y)

    def distance_to_floor(self, x: int, y: int) -> int:
        if PICTURE_RECT.contains(x, y) and self.free[y, x]:
            return 0
        ys, xs = self.free.nonzero()
        return int(np.maximum(abs(xs - x), abs(ys - y)).min(initial=WIDTH))

    def is_in_a_wall(self, entry: Entry) -> bool:
        if not PICTURE_RECT.contains(entry.x, entry.y) or self.free[entry.y, entry.x]:
            return False
        moved = any(thing.responds_to("findPosn") for thing in self._heroes())
        return not moved or self.distance_to_floor(entry.x, entry.y) > NUDGE

    def _heroes(self) -> Iterator[ScriptObject]:
        program = self.survey.program
        return (it for script in program.scripts for it in program.objects(script) if is_a_hero(it))

    @cached_property
    def reach(self) -> Mask | None:
        """Every position that he may come to, erring towards too many; or None if the script leaves that open."""
        unbound = [site for site, send in self.orders if _passes_walls(send)]
        if any(not isinstance(site.within, Routine) or site.within.name != "changeState" for site in unbound):
            return None  # not for a cut scene, so the player may steer him through walls
        places = [_points(send)[0] for _, send in self.orders if send.name in _PLACINGS]
        starts, led = self._around(places), np.zeros_like(self.free)
        for scene in {site.within for site in unbound}:
            route = [point for site, send in self.orders if site.within is scene for point in _points(send)]
            led |= self._around(route)
            for one, other in pairwise(route):
                led[_box(one, other, NUDGE)] = True
        placed = {room for room, sends in self.arrivals.items() if any(it.name == "posn" for _, it in sends)}
        for script, edges in self.ways_in.items():
            for edge in edges if script in self.survey.rooms and script not in placed else ():
                if not edge:
                    return None
                starts |= self.edge(_OPPOSITE[edge])
        free = self.free.copy()
        free[: min(self.horizons)] = False
        areas = self.feet.areas(free)
        reached: Mask = np.isin(areas, np.unique(areas[(starts | led) & free])) | led
        return reached if (starts & free).any() else None

    def _around(self, points: list[Placing]) -> Mask:
        """Those points, each with what lies between it and the floor."""
        mask = np.zeros_like(self.free)
        for x, y in points:
            depth = NUDGE if x is None or y is None else self.distance_to_floor(x, y)
            mask[_box((x, y), (x, y), depth and depth + NUDGE)] = True
        return mask


def _box(one: Placing, other: Placing, margin: int) -> tuple[slice, ...]:
    """The rows and columns that two points span."""
    return tuple(
        slice(None) if a is None or b is None else slice(max(min(a, b) - margin, 0), max(max(a, b) + margin + 1, 0))
        for a, b in zip(one[::-1], other[::-1], strict=True)
    )


def _points(send: Send) -> list[Placing]:
    """Where a message puts the hero, or sends him."""
    known = [it if isinstance(it, int) else None for it in send.arguments] + [None, None]
    match send.name, send.arguments:
        case "posn", _:
            return [(known[0], known[1])]
        case "x" | "y", _:
            return [(known[0], None) if send.name == "x" else (None, known[0])]
        case "setMotion", (mover, *rest) if mover != 0:  # a path has several points, and most movers end with a caller
            return [(known[at], known[at + 1]) for at in range(1, max(len(rest), 2), 2)]
    return []


def _passes_walls(send: Send) -> bool:
    masks = [it & 1 << WHITE if isinstance(it, int) else None for it in send.arguments]
    if send.name == "illegalBits":
        return not all(masks)
    return send.name == "ignoreControl" and any(mask != 0 for mask in masks)


def _conditions(site: Site) -> set[tuple[int, bool]]:
    """The branches that lead to it, each with the way that it went."""
    return {(step.at, step.outcome) for step in site.history() if isinstance(step, Condition)}


def _are_exclusive(one: set[tuple[int, bool]], other: set[tuple[int, bool]]) -> bool:
    return any((at, not outcome) in other for at, outcome in one)
