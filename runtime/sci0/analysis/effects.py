"""A script's effects are the calls and assignments that it makes, itself or through small procedures.

Games wrap common calls: `(PrintOther 40 3)` makes a `Print` of text 40, line 3. A rule wants to see that `Print`, and
to blame the line that gave it those numbers. So a small procedure is read again for each call that passes it constants,
and what it then does is listed among the caller's effects.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sci0.analysis.program import Program, Routine
from sci0.analysis.reader import Reading
from sci0.analysis.values import (
    Call,
    Either,
    ProcedureCall,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    Variable,
    either,
    is_global,
)
from sci0.formats.opcodes import Scope

# These three limits bound the work for one call.
_SMALL_PROCEDURE = 200  # instructions. It takes in the wrappers of Print, and leaves out Print itself.
_DEEPEST_CALL = 3  # procedures within procedures
_MOST_EFFECTS = 40  # steps that are listed from one procedure

_CONSTANTS = (int, bytes, ScriptObject)  # These values mean the same in every routine.


class Site(NamedTuple):
    """A site is a place in a script: a step of a routine, an object's properties, or the script as a whole."""

    script: int
    within: Routine | ScriptObject | None = None
    step: Step | None = None
    property_name: str = ""  # the property of `within` whose initial value is meant
    variable: int | None = None  # the number of the script's variable whose initial value is meant

    @property
    def offset(self) -> int | None:
        if self.step:
            return self.step.at
        return self.within.offset if self.within else None

    @property
    def owner(self) -> ScriptObject | None:
        """The owner is the object in whose method or properties the site lies."""
        return self.within.owner if isinstance(self.within, Routine) else self.within

    @property
    def may_pass_rest(self) -> bool:
        """This says whether a call here may have more arguments than are listed, because it ends with `&rest`."""
        ends_unknown = isinstance(self.step, Call) and self.step.arguments[-1:] == (None,)
        code = self.within.code.values() if ends_unknown and isinstance(self.within, Routine) else ()
        return any(instruction.opcode.name == "&rest" for instruction in code)

    def history(self) -> Iterable[Step]:
        """The history is the steps that every path to the site has taken, the latest first."""
        return self.step.history() if self.step else ()


Effect = tuple[Site, Call | Store]


class Effects:
    """This class lists the effects of a program's scripts, and keeps them."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._by_script: dict[int, list[Effect]] = {}
        self._readings: dict[tuple[Routine, tuple[Value, ...]], Reading] = {}
        self._usual_constants: dict[Routine, set[tuple[int, tuple[Value, ...]]]] = {}  # what its steps always have

    def of(self, script: int) -> list[Effect]:
        if script not in self._by_script:
            routines = self.program.routines(script).values()
            self._by_script[script] = [effect for routine in routines for effect in self.among(routine, routine.steps)]
        return self._by_script[script]

    def among(self, routine: Routine, steps: list[Step]) -> Iterator[Effect]:
        """This method yields the calls and stores among some of a routine's steps, and in the procedures they call.

        An effect inside such a procedure is given the site of the call to that procedure.
        """
        for step in steps:
            if isinstance(step, (Call, Store)):
                site = Site(routine.script, routine, step)
                yield site, step
                if isinstance(step, ProcedureCall):
                    yield from ((site, inner) for inner in self._inside(step, _DEEPEST_CALL))

    def callee(self, call: ProcedureCall) -> Routine | None:
        return None if call.offset is None else self.program.routines(call.script).get(call.offset)

    def reading(self, call: ProcedureCall) -> Reading | None:
        """This method reads a procedure with the constants that a call passes. It returns None for a large one."""
        routine = self.callee(call)
        if not routine or len(routine.code) > _SMALL_PROCEDURE:
            return None
        arguments = _constants(call)
        if (routine, arguments) not in self._readings:
            parameters = enumerate((len(arguments), *arguments))
            known = {Variable(Scope.PARAMETER, index): value for index, value in parameters}
            self._readings[routine, arguments] = routine.read(known)
        return self._readings[routine, arguments]

    def _inside(self, call: ProcedureCall, depth: int) -> Iterator[Call | Store]:
        """This method yields the steps of a procedure that have constants only because this call passes them."""
        if not depth or all(argument is None for argument in _constants(call)):
            return
        routine = self.callee(call)
        reading = self.reading(call)
        if not routine or not reading:
            return
        if routine not in self._usual_constants:
            self._usual_constants[routine] = {(step.at, _constants(step)) for step in routine.steps}
        usual = self._usual_constants[routine]
        particular = [step for step in reading.steps if (step.at, _constants(step)) not in usual]
        for step in particular[:_MOST_EFFECTS]:
            # Only constants and globals mean the same in the caller. Its other variables are different ones.
            if isinstance(step, Send) and not is_global(step.receiver):
                yield replace(step, arguments=_constants(step), receiver=_constant(step.receiver))
            elif isinstance(step, Call):
                yield replace(step, arguments=_constants(step))
            elif isinstance(step, Store) and is_global(step.target):
                yield step
            if isinstance(step, ProcedureCall):
                yield from self._inside(step, depth - 1)


def _constant(value: Value) -> Value:
    """This function returns a value with all but its numbers, strings and objects made unknown."""
    if isinstance(value, _CONSTANTS):
        return value
    if not isinstance(value, Either):
        return None
    return either(*(choice if isinstance(choice, _CONSTANTS) else None for choice in value.choices))


def _constants(step: Step) -> tuple[Value, ...]:
    """This function returns the constants among a call's arguments, or in the value that a store assigns."""
    if isinstance(step, Call):
        return tuple(map(_constant, step.arguments))
    return (_constant(step.value),) if isinstance(step, Store) else ()
