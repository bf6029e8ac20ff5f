"""Tracing a value back, through variables and properties, to the constants that it may be."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from sci0.analysis.effects import Effects, Site
from sci0.analysis.program import Routine
from sci0.analysis.values import (
    Element,
    KernelCall,
    ProcedureCall,
    Property,
    ScriptObject,
    Send,
    Store,
    Value,
    Variable,
    choices,
)
from sci0.formats.opcodes import Scope

_LONGEST_TABLE = 32  # of the numbers that are taken to be in an array, or in a range of Random


class Slot(NamedTuple):
    """A variable of a script. Those of script 0 are the globals."""

    script: int
    number: int


class Parameter(NamedTuple):
    procedure: Routine
    number: int


Carrier = Slot | Parameter | str  # the last is a property's name


class Trust(IntEnum):
    GUESSED = 0  # one of an array or of a range
    CARRIED = 1  # by a variable, which may hold other things at other times
    STATED = 2


class Source(NamedTuple):
    number: int
    site: Site  # where the constant is written
    trust: Trust
    property: str = ""  # that it is given to


class Assignment(NamedTuple):
    value: Value
    site: Site
    receiver: ScriptObject | None = None  # of a property, if known


def slot_of(value: Value, script: int) -> Slot | None:
    if isinstance(value, Variable) and value.scope in (Scope.GLOBAL, Scope.LOCAL):
        return Slot(0 if value.scope is Scope.GLOBAL else script, value.index)
    return None


class Flow:
    def __init__(self, effects: Effects) -> None:
        self.program, self.effects = effects.program, effects
        things = (thing for unit in self.program.scripts.values() for thing in unit.objects)
        self.properties = {name for thing in things if thing.is_class for name in thing.properties}
        self.assignments: dict[Carrier, list[Assignment]] = defaultdict(list)
        for script, unit in self.program.scripts.items():
            for index, value in enumerate(unit.locals):
                if value:
                    self.assignments[Slot(script, index)].append(Assignment(value, Site(script)))
            for thing in unit.objects:
                for name, value in thing.properties.items():
                    if not thing.parent or value != thing.parent.properties.get(name, 0):
                        self.assignments[name].append(Assignment(value, Site(script, thing), thing))
            for site, step in effects.of(script):
                self._note(site, step)
        self._held: dict[Slot, ScriptObject | None] = {}

    def _note(self, site: Site, step: object) -> None:
        match step:
            case Store(Property(name), value):
                self.assignments[name].append(Assignment(value, site, site.owner))
            case Store(target, value) if slot := slot_of(target, site.script):
                self.assignments[slot].append(Assignment(value, site))
            case ProcedureCall(_, arguments) if step is site.step and (procedure := self.effects.callee(step)):
                for number, value in enumerate(arguments, 1):
                    self.assignments[Parameter(procedure, number)].append(Assignment(value, site))
            case Send("setScript", (ScriptObject() as script, _, value)):
                self.assignments["register"].append(Assignment(value, site, script))
            case Send(name, (value,), receiver):
                self.assignments[name].append(Assignment(value, site, self._named(receiver)))

    def _named(self, value: Value) -> ScriptObject | None:
        match value:
            case KernelCall("ScriptID", (int(script),)):
                return self.program.exported(script)
            case KernelCall("ScriptID", (int(script), int(export))):
                return self.program.exported(script, export)
        return value if isinstance(value, ScriptObject) else None

    def thing(self, value: Value, script: int) -> ScriptObject | None:
        """The object that a value is, also if it is a variable that never holds another."""
        if not (slot := slot_of(value, script)):
            return self._named(value)
        if slot not in self._held:
            given = [it.value for it in self.assignments.get(slot, ()) if it.value != 0]
            self._held[slot] = (
                given[0] if given and isinstance(given[0], ScriptObject) and len(set(given)) == 1 else None
            )
        return self._held[slot]

    def sources(self, value: Value, site: Site, seen: set[object]) -> Iterator[Source]:
        """`seen` has the variables and properties not to look into, and gains those that are looked into."""
        queue = [(value, site, Trust.STATED, "")]
        for value, site, trust, name in queue:
            for choice in choices(value):
                if isinstance(choice, int):
                    yield Source(choice, site, trust, name)
                yield from (Source(number, site, Trust.GUESSED) for number in self._table(choice, site.script))
                carrier, holder = self._carrier(choice, site)
                if carrier is not None and carrier not in seen and (carrier, holder) not in seen:
                    seen.add((carrier, holder))
                    kept, given = (trust, carrier) if isinstance(carrier, str) else (Trust.CARRIED, "")
                    queue += [(it.value, it.site, kept, given) for it in self.given(carrier, holder)]

    def given(self, carrier: Carrier, holder: ScriptObject | None) -> Iterator[Assignment]:
        """All that a variable is set to; or a property of this object, of its kind, or with None of any."""
        for each in self.assignments.get(carrier, ()):
            if not holder or (holder in each.receiver.lineage() if each.receiver else holder.is_class):
                yield each

    def _carrier(self, value: Value, site: Site) -> tuple[Carrier | None, ScriptObject | None]:
        match value:
            case Property(name):
                return name, site.owner
            case Variable(Scope.PARAMETER, number) if isinstance(site.holder, Routine):
                return Parameter(site.holder, number), None
            case Send(name, (), receiver) if name in self.properties:
                return name, self._named(receiver)
        return slot_of(value, site.script), None

    def _table(self, value: Value, script: int) -> list[int]:
        match value:
            case KernelCall("Random", (int(low), int(high))):
                return list(range(low, high + 1)[:_LONGEST_TABLE])
            case Element(first) if (slot := slot_of(first, script)) and slot.script in self.program.scripts:
                entries = self.program.scripts[slot.script].locals[slot.number :][:_LONGEST_TABLE]
                return [entry for entry in entries if isinstance(entry, int)]
        return []
