"""A floorplan works out, without playing, where the ego comes into a room and where it can walk from there.

It lays the room's script over the control planes of its pictures. Control 15 is taken for the walls. The ego starts
wherever the script puts it, wherever a cutscene leads it, and along each edge by which a neighbour sends it in.

The result errs towards too much floor, because "the ego cannot get there" must be true when a rule says it. A position
that the script computes may be anywhere, and where the player may steer the ego through walls, nothing is judged.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sci0.analysis.conventions import ACTOR_MARK, DRAWS_PICTURE, FIND_POSITION, SIDES, is_ego
from sci0.analysis.effects import Effect, Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Exit, Survey
from sci0.analysis.values import Call, Condition, Operation, Send, Value, Variable, choices, numbers
from sci0.arrays import Ints, Mask, Pixels
from sci0.authoring.inspect.ego_view import bundled_ego_view, choose_ego_view
from sci0.driver.reach import Edge, RoomEdges
from sci0.driver.running_game import UNNOTICED_MOVE
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.opcodes import Scope
from sci0.formats.view import ViewResource
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import CONTROL, CONTROL_BIT, PICTURE_RECT, WHITE, WIDTH
from sci0.kernel.reach import Feet, colour_bits, coloured

_OPPOSITE_SIDES = {"north": "south", "east": "west", "south": "north", "west": "east"}
_EDGES = dict(zip(SIDES, Edge, strict=True))
_POSITION_MESSAGES = ("posn", "x", "y")
WALL_BIT = 1 << WHITE

_Position = tuple[int | None, int | None]  # x and y. None stands for a coordinate that is computed.
_EgoSend = tuple[Site, Send]


class Entrance(NamedTuple):
    """An entrance is where a room's `init` puts the ego when it comes from some previous room."""

    previous: int
    site: Site
    x: int
    y: int


class ControlTest(NamedTuple):
    """A control test compares `onControl:` or `OnControl` with some colours."""

    call: Call
    bits: int
    needs_all: bool  # True for ==, and False for &, which any one of the colours satisfies
    true_on_colours: bool  # False if the whole condition is true when the colours are not there


def control_test(tested: Value) -> ControlTest | None:
    """This function returns the test of the control plane that a condition is, if it is one."""
    match tested:
        case Operation("and" | "eq?" | "ne?" as name, Call() as call, int(bits)) | Operation(
            "and" | "eq?" | "ne?" as name, int(bits), Call() as call
        ):
            if bits and (call.name == "onControl" or (call.name, *call.arguments[:1]) == ("OnControl", CONTROL_BIT)):
                return ControlTest(call, bits & 0xFFFF, needs_all=name != "and", true_on_colours=name != "ne?")
        case Operation("eq?" | "ne?" as name, Operation() as inner, int(number)) if test := control_test(inner):
            negates = (name == "eq?") == (number == 0)
            return test._replace(true_on_colours=test.true_on_colours != negates)
    return None


class Floorplan:
    """A floorplan says where the ego can stand and walk in one room, going by its script and its pictures.

    `ego_view` is the ego's view unless the room gives it a narrower one.
    """

    def __init__(self, survey: Survey, room: int, planes: Pixels, ego_view: ViewResource) -> None:
        self.survey = survey
        self.room = room
        self.planes = planes  # the control plane of each of the room's pictures
        self._ego_view = ego_view
        self._sends = [(site, send) for site, send in self._sent_to_ego(survey.effects.of(room)) if send.arguments]

    def _sent_to_ego(self, effects: Iterable[Effect]) -> list[_EgoSend]:
        sends = ((site, step) for site, step in effects if isinstance(step, Send))
        return [(site, send) for site, send in sends if self.survey.is_ego(send.receiver, self.room)]

    # The floor

    @cached_property
    def feet(self) -> Feet:
        game = self.survey.game
        given = {number for _, send in self._sends if send.name == "view" for number in numbers(send.arguments[0])}
        views = [self._ego_view]
        for number in given:
            with suppress(Sci0Error):  # A view that is missing or damaged has a finding of its own.
                views.append(game.view(number))
        return min((Feet.of(None, view) for view in views), key=lambda feet: feet.right - feet.left)

    @cached_property
    def free(self) -> Mask:
        """These are the positions at which the ego touches no wall. A wall counts only if every picture has it."""
        return ~self.feet.touching(np.logical_and.reduce(self.planes == WHITE))

    @cached_property
    def colours(self) -> int:
        """These are the bits of the control colours that the room has.

        The wall colour is always among them, because views that stand still paint it in any room.
        """
        return int(np.bitwise_or.reduce(colour_bits(self.planes), axis=None)) | WALL_BIT

    @cached_property
    def _horizons(self) -> list[int]:
        room = self.survey.rooms[self.room]
        assigned = (assignment.value for assignment in self.survey.flow.assignments_to("horizon", room))
        return [max(room.number("horizon"), 0), *(max(value, 0) for value in assigned if isinstance(value, int))]

    @cached_property
    def edges(self) -> RoomEdges:
        return RoomEdges.of_ego(self.survey.conventions.edge_margins(), max(self._horizons))

    @cached_property
    def _free_positions(self) -> tuple[Ints, Ints]:
        ys, xs = self.free.nonzero()
        return ys.astype(np.int32), xs.astype(np.int32)

    def distance_to_floor(self, x: int, y: int) -> int:
        """This method returns how many pixels the ego must be moved, across or down, to stand free."""
        if PICTURE_RECT.contains(x, y) and self.free[y, x]:
            return 0
        ys, xs = self._free_positions
        return int(np.maximum(abs(xs - x), abs(ys - y)).min(initial=WIDTH))

    # Where the ego comes in

    @cached_property
    def ways_in(self) -> list[Exit]:
        """These are the exits of other scripts that lead here, whether or not the ego can get to them."""
        return [way for way in self.survey.all_exits() if way.to == self.room and self.survey.is_referred_to(way.site)]

    @cached_property
    def _sends_on_arrival(self) -> dict[int, list[_EgoSend]]:
        """This maps each possible previous room to the messages that `init` sends the ego when it comes from there.

        Those rooms are the ones that lead here, and the ones that `init` asks about.
        """
        survey = self.survey
        room_globals = survey.conventions.room_globals
        init = next(iter(survey.program.methods(survey.rooms[self.room], "init")), None)
        if not room_globals or room_globals.previous is None or not init or init.script != self.room:
            return {}
        current = Variable(Scope.GLOBAL, room_globals.current)
        previous = Variable(Scope.GLOBAL, room_globals.previous)
        rooms = {way.site.script for way in self.ways_in} & survey.rooms.keys()
        for step in init.steps:
            if isinstance(step, Condition) and isinstance(step.value, Operation) and step.value.left == previous:
                rooms.update(numbers(step.value.right))
        sends = {}
        for room in sorted(rooms):
            steps = init.read({current: self.room, previous: room}).steps
            sends[room] = self._sent_to_ego(survey.effects.among(init, steps))
        return sends

    def entrances(self) -> Iterator[Entrance]:
        """This method yields the positions at which `init` leaves the ego, for each previous room.

        A position is left out if the ego may be hidden there, or may be allowed to walk through walls.
        """
        for previous, sends in self._sends_on_arrival.items():
            excuses = [_conditions(site) for site, send in sends if send.name == "hide" or _lets_through_walls(send)]
            moves = [(site, send) for site, send in sends if send.name in _POSITION_MESSAGES and send.arguments]
            for index, (site, move) in enumerate(moves):
                [(x, y)] = _positions(move)
                conditions = _conditions(site)
                is_replaced = any(_conditions(later) <= conditions for later, _ in moves[index + 1 :])
                is_excused = any(not _exclude_each_other(conditions, excuse) for excuse in excuses)
                if x is not None and y is not None and not is_replaced and not is_excused:
                    yield Entrance(previous, site, x, y)

    def is_in_a_wall(self, x: int, y: int) -> bool:
        """This method says whether an ego that is put at a position would be in a wall.

        The templates' ego steps out of a wall by itself. For that ego, it counts only if the step is long enough to
        notice.
        """
        if not PICTURE_RECT.contains(x, y) or self.free[y, x]:
            return False
        egos = filter(is_ego, self.survey.program.all_objects())
        steps_out = any(ego.responds_to(FIND_POSITION) for ego in egos)
        return not steps_out or self.distance_to_floor(x, y) > UNNOTICED_MOVE

    # Where the ego can get to

    @cached_property
    def reach(self) -> Mask | None:
        """These are all the positions that the ego may come to, or None if the script leaves that open."""
        return self._reach(computed_positions=True)

    @cached_property
    def likely_reach(self) -> Mask | None:
        """These are the positions that the ego may come to, leaving aside positions that the script computes.

        Few of those take the ego off the floor that it is on.
        """
        return self._reach(computed_positions=False)

    def _reach(self, computed_positions: bool) -> Mask | None:
        cutscenes = {site.within for site, send in self._sends if _lets_through_walls(send)}
        if not all(isinstance(routine, Routine) and routine.name == "changeState" for routine in cutscenes):
            return None  # Outside a cutscene, the player may steer the ego through the walls.
        starts = self._starts_at_edges()
        if starts is None:
            return None
        routes = [_positions(send) for _, send in self._sends if send.name in _POSITION_MESSAGES]
        led = np.zeros_like(self.free)  # where a cutscene is known to lead the ego, walls or no walls
        for cutscene in cutscenes:
            route = [position for site, send in self._sends if site.within is cutscene for position in _positions(send)]
            routes.append(route)
            led |= self._along([position for position in route if None not in position])
        for route in routes:
            starts |= self._along([position for position in route if computed_positions or None not in position])
        if not (starts & self._below_horizon).any():
            return None
        has_a_start = np.zeros(self._areas.max() + 1, np.bool_)  # for each area of the floor
        has_a_start[self._areas[starts & self._below_horizon]] = True
        reached: Mask = has_a_start.take(self._areas) | led
        return reached

    @cached_property
    def _below_horizon(self) -> Mask:
        free = self.free.copy()
        free[: min(self._horizons)] = False
        return free

    @cached_property
    def _areas(self) -> Ints:
        return self.feet.areas(self._below_horizon)

    def _starts_at_edges(self) -> Mask | None:
        """This method returns where the ego may come in when `init` does not place it, or None if that may be anywhere.

        Such an ego comes in just inside the edge opposite the one that it left by. If it left by no edge, it may be
        anywhere.
        """
        top, right, bottom, left = self.edges
        inside = RoomEdges(top + UNNOTICED_MOVE, right - UNNOTICED_MOVE, bottom - UNNOTICED_MOVE, left + UNNOTICED_MOVE)
        starts = np.zeros_like(self.free)
        for way in self.ways_in:
            previous = way.site.script
            is_placed = any(send.name == "posn" for _, send in self._sends_on_arrival.get(previous, ()))
            if previous in self.survey.rooms and not is_placed:
                if not way.edge:
                    return None
                starts |= inside.mask(_EDGES[_OPPOSITE_SIDES[way.edge]])
        return starts

    def _along(self, route: list[_Position]) -> Mask:
        """This method returns the area that the ego may cross when a script leads it along a route.

        That is what lies between the route's positions, and between each of them and the floor.
        """
        mask = np.zeros_like(self.free)
        for x, y in route:
            depth = UNNOTICED_MOVE if x is None or y is None else self.distance_to_floor(x, y)
            mask[_box((x, y), (x, y), depth + UNNOTICED_MOVE if depth else 0)] = True
        for start, end in pairwise(route):
            mask[_box(start, end, UNNOTICED_MOVE)] = True
        return mask

    # What the ego cannot get to

    def _is_walled_off(self, side: str, reach: Mask | None) -> bool:
        return reach is not None and not (self.edges.mask(_EDGES[side]) & reach).any()

    def colours_lacking(self, test: ControlTest) -> int:
        """This method returns the bits of the missing colours that keep a test from ever finding what it wants."""
        return test.bits & ~self.colours if test.needs_all or not test.bits & self.colours else 0

    def pixels_of(self, test: ControlTest) -> Mask:
        pixels: Mask = np.logical_or.reduce(coloured(self.planes, test.bits))
        return pixels

    def is_out_of_reach(self, test: ControlTest, reach: Mask | None) -> bool:
        """This method tells whether a test is of the ego, and is for colours to which the ego cannot get."""
        is_of_ego = isinstance(test.call, Send) and self.survey.is_ego(test.call.receiver, self.room)
        if not is_of_ego or test.bits & WALL_BIT or reach is None:
            return False
        return not (self.feet.touching(self.pixels_of(test)) & reach).any()

    def is_closed(self, way: Exit, reach: Mask | None) -> bool:
        """An exit of this room is closed if the ego cannot get to its edge, or to a control colour that it needs."""
        if way.edge:
            return self._is_walled_off(way.edge, reach)
        return any(self.colours_lacking(test) or self.is_out_of_reach(test, reach) for test in tests_passed(way.site))


def tests_passed(site: Site) -> Iterator[ControlTest]:
    """This function yields the control tests that must find their colours for a site to run."""
    for step in site.history():
        if isinstance(step, Condition) and (test := control_test(step.value)) and test.true_on_colours == step.outcome:
            yield test


class FloorSurvey(Survey):
    """A floor survey also draws each room, and so knows which exits the ego cannot get to.

    Its `is_live` and `is_open` therefore tell which rooms and exits play can reach.
    """

    def __init__(self, game: Game, ego_view: ViewResource | None = None) -> None:
        super().__init__(game)
        self._ego_view = ego_view

    @cached_property
    def floorplans(self) -> dict[int, Floorplan]:
        """This maps a room to its floorplan, for the rooms whose control planes are known."""
        ego_view = self._ego_view or _usual_ego_view(self.game)
        floorplans = {}
        for room in self.rooms:
            if (pictures := self.pictures(room)) and self._has_fixed_controls(room):
                with suppress(Sci0Error):  # A picture that is missing or damaged has a finding of its own.
                    drawings = (Drawing(self.game.picture(number), SierraRules()).run() for number in pictures)
                    planes = np.stack([drawing.planes[CONTROL] for drawing in drawings])
                    floorplans[room] = Floorplan(self, room, planes, ego_view)
        return floorplans

    def _has_fixed_controls(self, room: int) -> bool:
        """A room's control plane is known if its pictures' numbers are, and it does not paint with Graph."""
        calls = [step for _, step in self.effects.of(room) if isinstance(step, Call)]
        drawn = [value for call in calls if call.name in (*DRAWS_PICTURE, "picture") for value in call.arguments[:1]]
        are_known = all(isinstance(choice, int) for value in drawn for choice in choices(value))
        return are_known and not any(call.name == "Graph" for call in calls)

    @cached_property
    def closed_exits(self) -> set[Exit]:
        plans = self.floorplans.values()
        return {way for plan in plans for way in self.exits(plan.room) if plan.is_closed(way, plan.reach)}

    def is_likely_open(self, way: Exit) -> bool:
        """This is `is_open`, but without the exits that only a computed position might let the ego get to."""
        plan = self.floorplans.get(way.site.script)
        return self.is_open(way) and not (plan and plan.is_closed(way, plan.likely_reach))


def _usual_ego_view(game: Game) -> ViewResource:
    try:
        return choose_ego_view(game).view
    except Sci0Error:
        return bundled_ego_view().view


def _box(start: _Position, end: _Position, margin: int) -> tuple[slice, slice]:
    """This function returns the rows and the columns that two positions span."""
    return _span(start[1], end[1], margin), _span(start[0], end[0], margin)


def _span(one: int | None, other: int | None, margin: int) -> slice:
    if one is None or other is None:
        return slice(None)
    return slice(max(min(one, other) - margin, 0), max(max(one, other) + margin + 1, 0))


def _positions(send: Send) -> list[_Position]:
    """This function returns where a message puts the ego, or sends it."""
    known = [argument if isinstance(argument, int) else None for argument in send.arguments] + [None, None]
    match send.name, send.arguments:
        case "posn", _:
            return [(known[0], known[1])]
        case "x", _:
            return [(known[0], None)]
        case "y", _:
            return [(None, known[0])]
        case "setMotion", (mover, *rest) if mover != 0:  # A path has several points, and a caller may follow them.
            return [(known[at], known[at + 1]) for at in range(1, max(len(rest), 2), 2)]
    return []


def _lets_through_walls(send: Send) -> bool:
    """This function says whether a message lets the ego walk through walls.

    A mask of control colours that is computed may do so, and counts.
    """
    if send.name == ACTOR_MARK:
        return any(not isinstance(mask, int) or not mask & WALL_BIT for mask in send.arguments)
    if send.name == "ignoreControl":
        return any(not isinstance(mask, int) or mask & WALL_BIT for mask in send.arguments)
    return False


def _conditions(site: Site) -> set[tuple[int, bool]]:
    """This function returns the branches that lead to a site, each as its offset and its outcome."""
    return {(step.at, step.outcome) for step in site.history() if isinstance(step, Condition)}


def _exclude_each_other(one: set[tuple[int, bool]], other: set[tuple[int, bool]]) -> bool:
    return any((at, not outcome) in other for at, outcome in one)
