"""What each script does, with calls of small procedures seen through: `(Say 40 3)` as the `Print` that it makes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from sci0.analysis.program import Program, Routine
from sci0.analysis.reader import Reading
from sci0.analysis.values import Call, ProcedureCall, ScriptObject, Send, Step, Store, Value, Variable, choices, either
from sci0.formats.opcodes import Scope

_SMALL_PROCEDURE, _DEEPEST, _MOST_EFFECTS = 200, 3, 40  # instructions, calls within calls, and steps for one call


class Site(NamedTuple):
    """A place in a script: a step of a routine, an object's properties, or else the first values of its variables."""

    script: int
    holder: Routine | ScriptObject | None = None
    step: Step | None = None

    @property
    def offset(self) -> int | None:
        return self.step.at if self.step else self.holder.offset if self.holder else None

    def history(self) -> Iterable[Step]:
        return self.step.history() if self.step else ()

    @property
    def owner(self) -> ScriptObject | None:
        return self.holder.owner if isinstance(self.holder, Routine) else self.holder


class Effects:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.of = cache(self._of)
        self._read_with = cache(self._read)

    def _of(self, script: int) -> list[tuple[Site, Call | Store]]:
        return [found for it in self.program.routines(script).values() for found in self.among(it, it.steps)]

    def among(self, routine: Routine, steps: list[Step]) -> Iterator[tuple[Site, Call | Store]]:
        """A step inside a procedure has the site of the call that gave it its arguments."""
        for step in steps:
            if isinstance(step, Call | Store):
                site = Site(routine.script, routine, step)
                yield site, step
                if isinstance(step, ProcedureCall):
                    yield from ((site, inner) for inner in self._inside(step, _DEEPEST))

    def callee(self, call: ProcedureCall) -> Routine | None:
        return self.program.routines(call.script).get(call.offset or 0)

    def reading(self, call: ProcedureCall) -> Reading | None:
        """Of a small procedure, with the constants that this call gives it."""
        routine, arguments = self.callee(call), tuple(map(_constant, call.arguments))
        if routine and len(routine.code) <= _SMALL_PROCEDURE:
            return self._read_with(routine, arguments)
        return None

    @staticmethod
    def _read(routine: Routine, arguments: tuple[Value, ...]) -> Reading:
        known = enumerate((len(arguments), *arguments))
        return routine.read({Variable(Scope.PARAMETER, index): value for index, value in known})

    def _inside(self, call: ProcedureCall, depth: int) -> Iterator[Call | Store]:
        """The steps that have constants only thanks to this call."""
        routine = self.callee(call)
        if not (depth and routine and any(_constant(it) is not None for it in call.arguments)):
            return
        if not (reading := self.reading(call)):
            return
        usual = {(step.at, _constants(step)) for step in routine.steps}
        news = [step for step in reading.steps if (step.at, _constants(step)) not in usual]
        for step in news[:_MOST_EFFECTS]:
            if isinstance(step, Send) and not _is_global(step.receiver):  # the caller's variables are other ones
                yield replace(step, arguments=_constants(step), receiver=_constant(step.receiver))
            elif isinstance(step, Call):
                yield replace(step, arguments=_constants(step))
            elif isinstance(step, Store) and _is_global(step.target):
                yield step
            if isinstance(step, ProcedureCall):
                yield from self._inside(step, depth - 1)


def _is_global(value: Value) -> bool:
    return isinstance(value, Variable) and value.scope is Scope.GLOBAL


def _constant(value: Value) -> Value:
    if isinstance(value, int | bytes | ScriptObject):
        return value
    return either(*(choice if isinstance(choice, int | bytes | ScriptObject) else None for choice in choices(value)))


def _constants(step: Step) -> tuple[Value, ...]:
    given = step.arguments if isinstance(step, Call) else (step.value,) if isinstance(step, Store) else ()
    return tuple(map(_constant, given))
