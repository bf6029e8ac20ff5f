"""What a game's scripts say of it: its rooms and their exits, what each script listens for, and what can ever run."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sci0.analysis import conditions
from sci0.analysis.conventions import SIDES
from sci0.analysis.effects import Effects, Site
from sci0.analysis.flow import Flow, Slot, Source, Trust, slot_of
from sci0.analysis.program import Program, Routine
from sci0.analysis.values import (
    Call,
    KernelCall,
    Operation,
    ProcedureCall,
    ScriptObject,
    Send,
    Spec,
    Store,
    Value,
    Variable,
    numbers,
)
from sci0.formats.game import Game
from sci0.formats.opcodes import Scope

DRAWS = ("DrawPic", "drawPic", "overlay")


class Exit(NamedTuple):
    to: int
    edge: str  # one of SIDES, or nothing if a script decides when
    site: Site
    trust: Trust


def is_a_hero(value: Value) -> bool:
    """Only the hero's class notes which edge he has come to."""
    return isinstance(value, ScriptObject) and "edgeHit" in value.properties


class Survey:
    def __init__(self, game: Game) -> None:
        self.game, self.program = game, Program(game)
        self.effects = Effects(self.program)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.effects)

    @cached_property
    def _calls(self) -> dict[str, list[tuple[Site, Call]]]:
        calls = defaultdict(list)
        for script in self.program.scripts:
            for site, step in self.effects.of(script):
                if isinstance(step, Call):
                    calls[step.name].append((site, step))
        return calls

    def calls(self, *names: str) -> list[tuple[Site, Call]]:
        """The game's sends and kernel calls of these names. Calls of procedures have the name ""."""
        return [found for name in names for found in self._calls.get(name, ())]

    @cached_property
    def rooms(self) -> dict[int, ScriptObject]:
        """The scripts whose first export has a picture, and that object."""
        exported = {script: self.program.exported(script) for script in self.program.scripts}
        return {script: it for script, it in exported.items() if it and script and "picture" in it.properties}

    @cached_property
    def room_globals(self) -> tuple[Variable, Variable] | None:
        """Of this room and the one before. A game's `newRoom:` copies one to the other, and then sets the first."""
        game = self.program.exported(0)
        for method in self.program.methods(game, "newRoom") if game else ():
            stores = [step for step in method.steps if isinstance(step, Store)]
            renewed = [store.target for store in stores if store.value == Variable(Scope.PARAMETER, 1)]
            for store in stores:
                match store:
                    case Store(Variable(Scope.GLOBAL) as previous, Variable(Scope.GLOBAL) as this) if this in renewed:
                        return this, previous
        return None

    @cached_property
    def _exits(self) -> dict[int, list[Exit]]:
        exits = defaultdict(list)
        seen: set[object] = {slot_of(variable, 0) for variable in self.room_globals or ()}
        for site, call in self.calls("newRoom"):
            for value in call.arguments[:1]:
                for to, where, trust, name in (*self.flow.sources(value, site, seen), *self._next_door(value, site)):
                    if to > 0 and (trust > Trust.GUESSED or to in self.rooms):
                        exits[where.script].append(Exit(to, name if name in SIDES else "", where, trust))
        return {script: list(dict.fromkeys(ways)) for script, ways in exits.items()}

    def _next_door(self, value: Value, site: Site) -> Iterator[Source]:
        """Rooms that are counted from this one's number. A region could be in any room."""
        match value:
            case Operation("add" | "sub" as sign, Variable() as room, step) if room in (self.room_globals or ()):
                for start in [site.script] if site.script in self.rooms else self.rooms:
                    for by in numbers(step):
                        yield Source(start + by if sign == "add" else start - by, site, Trust.GUESSED)

    def exits(self, script: int) -> list[Exit]:
        """Where a script can send the hero. One that is no room may do so too."""
        return self._exits.get(script, [])

    @cached_property
    def scripts_named(self) -> list[tuple[Source, Value]]:
        """Each script that is asked for by number, with the export that is wanted of it."""
        named: list[tuple[Source, Value]] = []
        for site, call in self.calls("ScriptID", "setRegions", "setLocales"):
            scripts, export = call.arguments, call.arguments[1:2] if isinstance(call, KernelCall) else ()
            for script in scripts[:1] if isinstance(call, KernelCall) else scripts:
                seen: set[object] = {slot_of(variable, 0) for variable in self.room_globals or ()}
                named += [(source, export[0] if export else 0) for source in self.flow.sources(script, site, seen)]
        return named

    def said_specs(self, script: int) -> list[Spec]:
        """All that it holds, in order. `formats.said` reads their `data`."""
        return list(self.program.scripts[script].specs.values()) if script in self.program.scripts else []

    def addresses(self, script: int) -> set[int]:
        """The offsets, in the resource, of the instructions that can run."""
        return {at for routine in self.program.routines(script).values() for at in routine.reading.reached}

    def tested_globals(self, script: int) -> dict[int, set[int]]:
        """The globals on which it branches, each with values that make those branches go either way."""
        tested = conditions.globals_tested(self.effects, script)
        return {number: values for number, values in tested.items() if Slot(0, number) not in self._object_variables}

    @cached_property
    def _object_variables(self) -> set[object]:
        calls = self.calls(*self._calls)
        sent_to = {slot_of(call.receiver, site.script) for site, call in calls if isinstance(call, Send)}
        given = self.flow.assignments.items()
        return sent_to | {slot for slot, each in given if any(isinstance(it.value, ScriptObject) for it in each)}

    def is_hero(self, value: Value, script: int) -> bool:
        slot = slot_of(value, script)
        return slot in self._hero_variables if slot else is_a_hero(value)

    @cached_property
    def _hero_variables(self) -> set[object]:
        return {slot for slot, each in self.flow.assignments.items() if any(is_a_hero(it.value) for it in each)}

    @cached_property
    def _live(self) -> set[Routine | ScriptObject | int]:
        """The routines, objects and scripts to which something leads from the game's own object."""
        program = self.program
        named: dict[Routine | ScriptObject | int, list[ScriptObject | None]] = defaultdict(list)
        for way in (way for script in program.scripts for way in self.exits(script)):
            named[way.site.holder or way.site.script].append(program.exported(way.to))
        for (script, site, _, _), export in self.scripts_named:
            exports = numbers(export) or range(len(program.scripts[script].exports) if script in program.scripts else 0)
            named[site.holder or site.script] += [program.exported(script, index) for index in exports]
        start = program.exported(0)
        queue: list[Routine | ScriptObject | int] = [start] if start else []
        live = set(queue)
        for node in queue:
            for found in (*named[node], *self._mentioned(node)):
                if isinstance(found, Routine | ScriptObject) and (news := {found, found.script} - live):
                    live |= news
                    queue += news
        return live

    def _mentioned(self, node: Routine | ScriptObject | int) -> Iterator[Routine | Value]:
        program = self.program
        if isinstance(node, int):
            yield from program.scripts[node].locals
        elif isinstance(node, ScriptObject):
            yield from (node.parent, *node.properties.values())
            yield from map(program.routines(node.script).get, node.methods.values())
        else:
            yield from (self.effects.callee(step) for step in node.steps if isinstance(step, ProcedureCall))
            yield from (*node.reading.mentioned, *map(program.species, node.reading.species))

    def is_live(self, site: Site) -> bool:
        """Whether play can come to it, as far as the scripts say. If they do not say how rooms change, all is live."""
        return (site.holder or site.script) in self._live or not (self._live and "newRoom" in self._calls)

    def pictures(self, room: int) -> list[int]:
        """Those that a room starts with, and then those that it draws later."""
        given = [it.value for it in self.flow.given("picture", self.rooms[room])]
        drawn = [it.arguments[:1] for _, it in self.effects.of(room) if isinstance(it, Call) and it.name in DRAWS]
        values = [self.rooms[room].properties["picture"], *given, *(value for first in drawn for value in first)]
        return list(dict.fromkeys(number for value in values for number in numbers(value) if number))
