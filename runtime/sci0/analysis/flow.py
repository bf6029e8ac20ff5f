"""Data flow traces a value back, through variables, parameters and properties, to the constants that it may be.

It ignores the order in which things happen: a variable may hold anything that any script ever assigns to it. So each
constant that it finds comes with a `Certainty`, by which a rule chooses between an error, a warning and silence.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple, TypeVar

from sci0.analysis.effects import Effects, Site
from sci0.analysis.program import Routine
from sci0.analysis.values import (
    Call,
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

T = TypeVar("T")

_LONGEST_TABLE = 32  # An array's length is not compiled in, so this many numbers are taken from it, or from a Random.


class ScriptVariable(NamedTuple):
    """A script variable is a local of some script. Those of script 0 are the globals."""

    script: int
    number: int


class ProcedureParameter(NamedTuple):
    """This class identifies one parameter of a procedure. Parameters are numbered from 1."""

    procedure: Routine
    number: int


Storage = ScriptVariable | ProcedureParameter | str  # A str is the name of a property.


class Certainty(IntEnum):
    """A certainty says how sure we are that a constant is really used in the place that it was traced from."""

    GUESSED = 0  # It is one of an array, or of a range of random numbers.
    POSSIBLE = 1  # It goes through a variable, which may hold other values at other times.
    CERTAIN = 2  # It is written in that very place, or in the property that is read there.


class Constant(NamedTuple):
    """A constant is a number that a value may be."""

    number: int
    site: Site  # where the number is written
    certainty: Certainty
    property: str = ""  # the property that it is assigned to, if any


class Assignment(NamedTuple):
    """An assignment gives a value to a variable, a parameter or a property. An initial value counts as one."""

    value: Value
    site: Site
    receiver: ScriptObject | None = None  # the object whose property is set, if that is known


def script_variable(value: Value, script: int) -> ScriptVariable | None:
    """This function returns the global or local that a value in a script is, or None if it is neither."""
    if isinstance(value, Variable) and value.scope in (Scope.GLOBAL, Scope.LOCAL):
        return ScriptVariable(0 if value.scope is Scope.GLOBAL else script, value.index)
    return None


class DataFlow:
    """This class collects every assignment of a game, and so reads all its scripts when it is made."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self.program = effects.program
        self.assignments: dict[Storage, list[Assignment]] = defaultdict(list)
        classes = (found for found in self.program.all_objects() if found.is_class)
        self._property_names = {name for found in classes for name in found.properties}
        self._only_objects: dict[ScriptVariable, ScriptObject | None] = {}
        for script in self.program.scripts.values():
            for index, value in enumerate(script.locals):
                if value:
                    variable = ScriptVariable(script.number, index)
                    self.assignments[variable].append(Assignment(value, Site(script.number, variable=index)))
            for found in script.objects:
                self._add_initial_properties(found)
            for site, step in effects.of(script.number):
                self._add_effect(site, step)

    def _add_initial_properties(self, owner: ScriptObject) -> None:
        """This method records the initial value of each of an object's properties as an assignment.

        A value that is inherited counts as the class's assignment alone.
        """
        for name, value in owner.properties.items():
            if not owner.parent or value != owner.parent.properties.get(name, 0):
                self.assignments[name].append(Assignment(value, Site(owner.script, owner, property_name=name), owner))

    def _add_effect(self, site: Site, step: Call | Store) -> None:
        match step:
            case Store(Property(name), value):
                self.assignments[name].append(Assignment(value, site, site.owner))
            case Store(target, value) if variable := script_variable(target, site.script):
                self.assignments[variable].append(Assignment(value, site))
            case ProcedureCall(_, arguments) if step is site.step and (procedure := self.effects.callee(step)):
                for number, value in enumerate(arguments, 1):
                    self.assignments[ProcedureParameter(procedure, number)].append(Assignment(value, site))
            case Send("setScript", (ScriptObject() as script, _, value)):  # The third argument goes to `register`.
                self.assignments["register"].append(Assignment(value, site, script))
            case Send(name, (value,), receiver):
                self.assignments[name].append(Assignment(value, site, self._object_named(receiver)))

    def _object_named(self, value: Value) -> ScriptObject | None:
        """This method returns the object that a value names, directly or with `ScriptID`."""
        match value:
            case KernelCall("ScriptID", (int(script),)):
                return self.program.exported(script)
            case KernelCall("ScriptID", (int(script), int(export))):
                return self.program.exported(script, export)
        return value if isinstance(value, ScriptObject) else None

    def object_of(self, value: Value, script: int) -> ScriptObject | None:
        """This method returns the object that a value is. A variable counts if it only ever holds that object or 0."""
        if not (variable := script_variable(value, script)):
            return self._object_named(value)
        if variable not in self._only_objects:
            held = [assignment.value for assignment in self.assignments_to(variable) if assignment.value != 0]
            first = held[0] if held else None
            is_only = isinstance(first, ScriptObject) and all(other is first for other in held)
            self._only_objects[variable] = self._object_named(first) if is_only else None
        return self._only_objects[variable]

    def assignments_to(self, storage: Storage, owner: ScriptObject | None = None) -> Iterator[Assignment]:
        """This method yields the assignments to a variable, a parameter or a property.

        `owner` narrows a property to one object's. If it is a class, its instances count, and unknown receivers too.
        """
        for assignment in self.assignments.get(storage, ()):
            if not owner or (owner in assignment.receiver.lineage() if assignment.receiver else owner.is_class):
                yield assignment

    def stored(self, kind: type[T]) -> list[tuple[T, Site]]:
        """This method returns each value of some kind that is assigned to anything, with the site that does so."""
        return [
            (choice, site)
            for assignments in self.assignments.values()
            for value, site, _ in assignments
            for choice in choices(value)
            if isinstance(choice, kind)
        ]

    def constants(self, value: Value, site: Site, skipped: set[object]) -> Iterator[Constant]:
        """This method yields the numbers that a value at a site may be.

        It does not look into the variables and properties in `skipped`, and it adds those that it does look into. So
        calls that share one set find each constant once.
        """
        queue = [(value, site, Certainty.CERTAIN, "")]
        for value, site, certainty, property_name in queue:
            for choice in choices(value):
                if isinstance(choice, int):
                    yield Constant(choice, site, certainty, property_name)
                for number in self._table(choice, site.script):
                    yield Constant(number, site, Certainty.GUESSED)
                storage, owner = self._storage_read(choice, site)
                if storage is None or storage in skipped or (storage, owner) in skipped:
                    continue
                skipped.add((storage, owner))
                for assignment in self.assignments_to(storage, owner):
                    if isinstance(storage, str):
                        queue.append((assignment.value, assignment.site, certainty, storage))
                    else:
                        queue.append((assignment.value, assignment.site, Certainty.POSSIBLE, ""))

    def _storage_read(self, value: Value, site: Site) -> tuple[Storage | None, ScriptObject | None]:
        """This method returns the variable, parameter or property from which a value is read.

        The second result is the object that has the property, if it is a property and the object is known.
        """
        match value:
            case Property(name):
                return name, site.owner
            case Variable(Scope.PARAMETER, number) if isinstance(site.within, Routine):
                return ProcedureParameter(site.within, number), None
            case Send(name, (), receiver) if name in self._property_names:
                return name, self._object_named(receiver)
        return script_variable(value, site.script), None

    def _table(self, value: Value, script: int) -> list[int]:
        """This method returns the numbers that a call of Random, or an element of an array, may be."""
        match value:
            case KernelCall("Random", (int(low), int(high))):
                return list(range(low, high + 1)[:_LONGEST_TABLE])
            case Element(first) if (array := script_variable(first, script)) and array.script in self.program.scripts:
                entries = self.program.scripts[array.script].locals[array.number :][:_LONGEST_TABLE]
                return [entry for entry in entries if isinstance(entry, int)]
        return []
