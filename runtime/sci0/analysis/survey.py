"""A survey reads a whole game: its rooms and their exits, what each script tests, and which code can ever run.

`check`, the explorer and the coverage figures use one. It takes seconds, so a running game uses `Conventions` instead.

Code is *live* if a chain of references leads to it from the game's own object. An object refers to its class, its
methods and its properties' values; a routine, to what it names and calls; and either may ask for another script by
number, as an exit does. A room that nothing leads to is therefore not live, and neither is anything that only it uses.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sci0.analysis.conventions import DRAWS_PICTURE, NEW_ROOM, SCRIPT_LOADERS, SIDES, Conventions, is_ego
from sci0.analysis.effects import Effects, Site
from sci0.analysis.flow import Certainty, Constant, DataFlow, ScriptVariable, script_variable
from sci0.analysis.program import Routine
from sci0.analysis.rewards import Rewards
from sci0.analysis.values import (
    Call,
    KernelCall,
    Operation,
    ProcedureCall,
    ScriptObject,
    Send,
    Spec,
    Value,
    numbers,
)
from sci0.analysis.ways import Ways
from sci0.formats.game import Game

_Node = Routine | ScriptObject | int  # something that may be live. An int is a script, with its variables.


class Exit(NamedTuple):
    """An exit is a way in which a script sends the ego to a room."""

    to: int
    edge: str  # one of SIDES, or "" if the script decides when
    site: Site
    certainty: Certainty


class ScriptRequest(NamedTuple):
    """A request asks for a script by its number, and for one of its exports."""

    script: Constant
    export: Value


class Survey:
    """A survey answers each question when it is first asked, and keeps the answer."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.conventions = Conventions(game)
        self.program = self.conventions.program
        self.effects = Effects(self.program)

    @cached_property
    def flow(self) -> DataFlow:
        return DataFlow(self.effects)

    @cached_property
    def rewards(self) -> Rewards:
        return Rewards(self.conventions, self.flow)

    @cached_property
    def ways(self) -> Ways:
        return Ways(self.flow, self.calls)

    # Calls

    @cached_property
    def _calls(self) -> dict[str, list[tuple[Site, Call]]]:
        calls = defaultdict(list)
        for script in self.program.scripts:
            for site, step in self.effects.of(script):
                if isinstance(step, Call):
                    calls[step.name].append((site, step))
        return calls

    def calls(self, *names: str) -> list[tuple[Site, Call]]:
        """This method returns the game's sends and kernel calls that have any of these names."""
        return [found for name in names for found in self._calls.get(name, ())]

    def procedure_calls(self) -> list[tuple[Site, ProcedureCall]]:
        return [(site, call) for site, call in self.calls("") if isinstance(call, ProcedureCall)]

    @cached_property
    def script_requests(self) -> list[ScriptRequest]:
        """These are the places where a script is asked for by number, other than as a room."""
        requests = []
        for site, call in self.calls("ScriptID", *SCRIPT_LOADERS):
            scripts = call.arguments
            export: Value = 0
            if isinstance(call, KernelCall):
                scripts = call.arguments[:1]
                export = call.arguments[1] if len(call.arguments) > 1 else 0
            for script in scripts:
                constants = self.flow.constants(script, site, {*self._room_variables})
                requests += [ScriptRequest(constant, export) for constant in constants]
        return requests

    # Rooms

    @property
    def rooms(self) -> dict[int, ScriptObject]:
        return self.conventions.rooms

    @cached_property
    def _room_variables(self) -> set[ScriptVariable]:
        """These are the globals that hold the numbers of the current and the previous room.

        They could hold any room, so a number is never traced through them.
        """
        found = self.conventions.room_globals
        globals_ = (found.current, found.previous) if found else ()
        return {ScriptVariable(0, number) for number in globals_ if number is not None}

    def exits(self, script: int) -> list[Exit]:
        """This method returns where a script can send the ego. A script that is not a room may have exits too."""
        return self._exits.get(script, [])

    def all_exits(self) -> list[Exit]:
        return [way for script in self.program.scripts for way in self.exits(script)]

    @cached_property
    def _exits(self) -> dict[int, list[Exit]]:
        exits = defaultdict(list)
        skipped: set[object] = {*self._room_variables}
        for site, call in self.calls(NEW_ROOM):
            for destination in call.arguments[:1]:
                for room in (*self.flow.constants(destination, site, skipped), *self._counted_rooms(destination, site)):
                    if room.number > 0 and (room.certainty > Certainty.GUESSED or room.number in self.rooms):
                        edge = room.property if room.property in SIDES else ""
                        exits[room.site.script].append(Exit(room.number, edge, room.site, room.certainty))
        return {script: list(dict.fromkeys(ways)) for script, ways in exits.items()}

    def _counted_rooms(self, destination: Value, site: Site) -> Iterator[Constant]:
        """This method yields the rooms that `(+ gRoomNumber 1)` and the like may mean. A region may be in any room."""
        match destination:
            case Operation("add" | "sub" as sign, base, offset):
                if script_variable(base, site.script) in self._room_variables:
                    for start in [site.script] if site.script in self.rooms else self.rooms:
                        for by in numbers(offset):
                            yield Constant(start + by if sign == "add" else start - by, site, Certainty.GUESSED)

    def pictures(self, room: int) -> list[int]:
        """This method returns the pictures that a room starts with, and then those that it draws later."""
        values = [self.rooms[room].properties["picture"]]
        values += [assignment.value for assignment in self.flow.assignments_to("picture", self.rooms[room])]
        for _, step in self.effects.of(room):
            if isinstance(step, Call) and step.name in DRAWS_PICTURE:
                values += step.arguments[:1]
        return list(dict.fromkeys(number for value in values for number in numbers(value) if number))

    # What one script holds and tests

    def said_specs(self, script: int) -> list[Spec]:
        """This method returns a script's Said specs, in the order in which they lie."""
        found = self.program.script(script)
        return list(found.specs.values()) if found else []

    def addresses(self, script: int) -> set[int]:
        """This method returns the offsets, in a script's resource, of the instructions that can run."""
        return {at for routine in self.program.routines(script).values() for at in routine.reading.reached}

    def holds_objects(self, variable: ScriptVariable) -> bool:
        return variable in self._object_variables

    @cached_property
    def _object_variables(self) -> set[object]:
        """These are the variables that hold objects: those that are sent messages, or are assigned an object."""
        calls = self.calls(*self._calls)
        variables: set[object] = {
            script_variable(call.receiver, site.script) for site, call in calls if isinstance(call, Send)
        }
        for storage, assignments in self.flow.assignments.items():
            if any(isinstance(assignment.value, ScriptObject) for assignment in assignments):
                variables.add(storage)
        return variables

    def is_ego(self, value: Value, script: int) -> bool:
        """This method tells whether a value in a script is the ego, or a variable to which the ego is assigned."""
        variable = script_variable(value, script)
        return variable in self._ego_variables if variable else is_ego(value)

    @cached_property
    def _ego_variables(self) -> set[object]:
        return {
            storage
            for storage, assignments in self.flow.assignments.items()
            if any(is_ego(assignment.value) for assignment in assignments)
        }

    # Live code

    @cached_property
    def closed_exits(self) -> set[Exit]:
        """These are the exits that the ego cannot get to. This base class knows of none.

        The scripts alone cannot show that an exit lies behind a wall. A subclass that draws the pictures can.
        """
        return set()

    def is_open(self, way: Exit) -> bool:
        """An exit is open if it is in live code, and is not closed."""
        return way not in self.closed_exits and self.is_live(way.site)

    def is_live(self, site: Site) -> bool:
        """This method tells whether play can come to a site, through exits that are not closed."""
        return self._is_among(site, self._live)

    def is_referred_to(self, site: Site) -> bool:
        """This method tells whether play could come to a site if no exit were closed."""
        return self._is_among(site, self._referred_to)

    def _is_among(self, site: Site, nodes: set[_Node]) -> bool:
        """This method says whether a site lies in one of these objects or routines.

        If we cannot see how the game starts or how it changes rooms, every site counts.
        """
        return _node_of(site) in nodes or not nodes or NEW_ROOM not in self._calls

    @cached_property
    def _live(self) -> set[_Node]:
        return self._follow_references(self.closed_exits) if self.closed_exits else self._referred_to

    @cached_property
    def _referred_to(self) -> set[_Node]:
        return self._follow_references(set())

    def _follow_references(self, closed: set[Exit]) -> set[_Node]:
        requested = self._requested_objects(closed)
        start = self.conventions.game_object
        queue: list[_Node] = [start] if start else []
        live = set(queue)
        for node in queue:
            for found in (*requested[node], *self._references(node)):
                if isinstance(found, (Routine, ScriptObject)) and not (found in live and found.script in live):
                    added = {found, found.script} - live
                    live |= added
                    queue += added
        return live

    def _requested_objects(self, closed: set[Exit]) -> dict[_Node, list[ScriptObject | None]]:
        """This method maps each object or routine to the objects that it asks for by their script's number.

        An exit asks for its room, unless it is among the `closed` ones.
        """
        requested: dict[_Node, list[ScriptObject | None]] = defaultdict(list)
        for way in self.all_exits():
            if way not in closed:
                requested[_node_of(way.site)].append(self.program.exported(way.to))
        for constant, export in self.script_requests:
            if script := self.program.script(constant.number):
                for index in numbers(export) or range(len(script.exports)):
                    requested[_node_of(constant.site)].append(self.program.exported(script.number, index))
        return requested

    def _references(self, node: _Node) -> Iterator[Routine | Value]:
        if isinstance(node, int):
            yield from self.program.scripts[node].locals
        elif isinstance(node, ScriptObject):
            yield node.parent
            yield from node.properties.values()
            yield from map(self.program.routines(node.script).get, node.methods.values())
        else:
            yield from (self.effects.callee(step) for step in node.steps if isinstance(step, ProcedureCall))
            yield from node.reading.mentioned
            yield from map(self.program.species, node.reading.species)


def _node_of(site: Site) -> _Node:
    return site.within or site.script
