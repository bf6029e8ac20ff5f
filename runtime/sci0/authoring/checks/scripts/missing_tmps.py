"""This rule finds parameters that were meant to be temporaries, because `&tmp` was left out.

A parameter that the caller does not pass has no place of its own on the stack. It lies where the routine's temporaries
are, and after those, where its pushes go. That often works by luck: inside a `switch`, the first such parameter lies on
the value that was switched on, which is not needed again. So the rule works out whether the value survives.
"""

from collections.abc import Iterator
from statistics import mode

from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.reader import branch_target, variable_of
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, Send, Store, Variable
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.formats.opcodes import BRANCHES, Scope

_EFFECTS: dict[Severity, str] = {
    "warning": "It has no place of its own on the stack, so the next call overwrites it.",
    "note": "It has no place of its own on the stack, and keeps its value here only by luck.",
}


def missing_tmps(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds a store into a parameter that no caller passes. It reports one in each routine."""
    for routine in survey.program.all_routines():
        found = list(_stores_in_unpassed_parameters(survey, routine))
        if found:
            severity, _, store = min(found, key=lambda judged: (judged[0] == "note", judged[1].index))
            first = min((unpassed for _, unpassed, _ in found), key=lambda unpassed: unpassed.index)
            message = (
                f"This stores into a parameter that no caller passes. {_EFFECTS[severity]} Put &tmp before "
                f"{first.numbered_name}."
            )
            yield ScriptFinding(Site(routine.script, routine, store), "missing-tmp", severity, message, variable=first)


def _stores_in_unpassed_parameters(survey: Survey, routine: Routine) -> Iterator[tuple[Severity, Variable, Store]]:
    for step in routine.steps:
        match step:
            case Store(Variable(Scope.PARAMETER, index) as parameter) if index:
                if calls := _calls_that_leave_out(survey, routine, parameter):
                    passed = mode(len(call.arguments) for call in calls)
                    yield "note" if _survives(routine, step, index - passed - 1) else "warning", parameter, step


def _calls_that_leave_out(survey: Survey, routine: Routine, parameter: Variable) -> list[Call]:
    """This function returns the calls that may come to a routine. It returns none if one of them may pass a parameter.

    The receivers of most messages are not known. So a method is judged only if it makes no use of what it is passed.
    If it overrides one that makes no use of that either, only the messages that name its object can pass it.
    """
    if routine.owner is None:
        calls = [(site, call) for site, call in survey.procedure_calls() if survey.effects.callee(call) is routine]
        may_pass = any(len(call.arguments) >= parameter.index or site.may_pass_rest for site, call in calls)
        return [] if may_pass else [call for _, call in calls]
    methods = survey.program.methods(routine.owner, routine.name)
    if any(read.variable == parameter for method in methods for read in method.reading.early_reads):
        return []
    sends = survey.calls(routine.name)
    for site, send in sends:
        if isinstance(send, Send) and len(send.arguments) >= parameter.index:
            receiver = survey.flow.object_of(send.receiver, site.script)
            if routine.owner in receiver.lineage() if receiver else len(methods) == 1:
                return []
    return [send for _, send in sends if len(send.arguments) < parameter.index]


def _survives(routine: Routine, store: Store, place: int) -> bool:
    """This function says whether a stored value is read, and always before anything overwrites it.

    `place` is how many words past the routine's arguments it lies.
    """
    instructions = routine.code.values()
    temporaries = sum(instruction.operands[0] for instruction in instructions if instruction.opcode.name == "link")
    if place < temporaries:
        shared = Variable(Scope.TEMPORARY, place)
        return all(variable_of(instruction, routine.script) != shared for instruction in instructions)
    is_read = False
    queue = [(routine.code[store.at].end, False)]
    for at, is_overwritten in queue:  # The list grows.
        if not (instruction := routine.code.get(at)) or instruction.opcode.name == "ret":
            continue
        name = instruction.opcode.name
        if variable_of(instruction, routine.script) != store.target:
            is_overwritten |= _overwrites(routine, at, place - temporaries)
        elif name.startswith("s"):
            continue
        elif is_overwritten:
            return False
        else:
            is_read = True
        following = [] if name == "jmp" else [instruction.end]
        following += [branch_target(instruction)] if name in BRANCHES else []
        queue += [state for offset in following if (state := (offset, is_overwritten)) not in queue]
    return is_read


def _overwrites(routine: Routine, at: int, height: int) -> bool:
    """This function says whether an instruction pushes at some height of the stack, or calls code that may."""
    heights = routine.reading.reached
    instruction = routine.code[at]
    if heights.get(at, 0) > height or instruction.opcode.name == "jmp":
        return False
    is_call = instruction.opcode.name in ("call", "callb", "calle", "send", "self", "super")
    return is_call or heights.get(instruction.end, 0) > height
