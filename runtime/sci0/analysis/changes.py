"""This module finds the places that change something, such as the score or a flag, and sees through wrappers.

Games wrap such changes in procedures, as in `(SolvePuzzle fOpenedDoor 5)`. The place that an author thinks of is that
call, and not the one line inside the procedure. So where a procedure's change depends on its parameters, the change is
listed once for each call, with the constants that the call passes.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sci0.analysis.effects import Site
from sci0.analysis.flow import DataFlow, ProcedureParameter
from sci0.analysis.program import Routine
from sci0.analysis.values import (
    Call,
    Condition,
    Either,
    Operation,
    ProcedureCall,
    Send,
    Step,
    Store,
    Value,
    Variable,
    is_global,
)
from sci0.formats.opcodes import Scope

_DEEPEST_CALL = 3  # procedures within procedures
_DEEPEST_VALUE = 6  # operations and calls within one value that are looked into
_LONGEST_WRAPPER = 200  # instructions. This leaves out Print, which is far too slow to read again for each call.


class Change(NamedTuple):
    """A change is a step that a `ChangeFinder` looks for, or a call of a wrapper that takes such a step."""

    site: Site
    inner_sites: tuple[Site, ...] = ()  # If `site` calls a wrapper, these lead on from there to the step itself.

    @property
    def innermost(self) -> Site:
        return self.inner_sites[-1] if self.inner_sites else self.site

    @property
    def instruction(self) -> tuple[int, int]:
        """This is the script and the offset of `site`, by which coverage knows it."""
        return self.site.script, self.site.offset or 0


class ChangeFinder:
    """This class lists the steps of which `is_change` is true. That function is also given the step's script."""

    def __init__(self, flow: DataFlow, is_change: Callable[[Step, int], bool]) -> None:
        self._flow = flow
        self._is_change = is_change
        self._wrappers: dict[Routine, bool] = {}

    def __iter__(self) -> Iterator[Change]:
        """This method yields the game's changes, in the order of their scripts and offsets."""
        program = self._flow.program
        for script in program.scripts:
            for routine in program.routines(script).values():
                if not self._is_wrapper(routine):
                    yield from self._among(routine, routine.steps, _DEEPEST_CALL)

    def _is_wrapper(self, routine: Routine) -> bool:
        """A procedure is a wrapper if a parameter decides what it changes, or which of several callers changes it."""
        if routine not in self._wrappers:
            self._wrappers[routine] = False  # in case it calls itself
            calls = self._flow.assignments.get(ProcedureParameter(routine, 1), ())
            if calls and len(routine.code) <= _LONGEST_WRAPPER:
                self._wrappers[routine] = any(
                    _uses_a_parameter(site.step) or (len(calls) > 1 and any(map(_tests_a_parameter, site.history())))
                    for site, _ in self._among(routine, routine.steps, _DEEPEST_CALL)
                )
        return self._wrappers[routine]

    def _among(self, routine: Routine, steps: list[Step], depth: int) -> Iterator[Change]:
        """This method yields the changes among a routine's steps, and those in the wrappers that the steps call."""
        for step in steps:
            if self._is_change(step, routine.script):
                yield Change(Site(routine.script, routine, step))
            elif isinstance(step, ProcedureCall) and depth:
                callee = self._flow.effects.callee(step)
                if callee and self._is_wrapper(callee):
                    for inner in self._among(callee, callee.read(_parameters_of(step)).steps, depth - 1):
                        yield Change(Site(routine.script, routine, step), (inner.site, *inner.inner_sites))


def _parameters_of(call: ProcedureCall) -> dict[Variable, Value]:
    """This function returns what a call passes. Only numbers and globals mean the same inside the procedure."""
    passed = [value if isinstance(value, int) or is_global(value) else None for value in call.arguments]
    return {Variable(Scope.PARAMETER, index): value for index, value in enumerate((len(passed), *passed))}


def _uses_a_parameter(step: Step | None) -> bool:
    return has_a_parameter(step.value if isinstance(step, Store) else step if isinstance(step, Call) else None)


def _tests_a_parameter(step: Step) -> bool:
    return isinstance(step, Condition) and has_a_parameter(step.value)


def has_a_parameter(value: Value) -> bool:
    return any(isinstance(part, Variable) and part.scope is Scope.PARAMETER for part in parts_of(value))


def parts_of(value: Value, depth: int = _DEEPEST_VALUE) -> Iterator[Value]:
    """This function yields a value and all that it is worked out from: its operands, arguments and receivers."""
    yield value
    if not isinstance(value, (Call, Either, Operation)):  # Most values end here, and `match` is slow to pass them over.
        return
    inner: tuple[Value, ...] = ()
    match value:
        case Send(_, arguments, receiver):
            inner = receiver, *arguments
        case Call(_, parts) | Either(parts):
            inner = parts
        case Operation(_, left, right):
            inner = left, right
    for part in inner if depth else ():
        yield from parts_of(part, depth - 1)
