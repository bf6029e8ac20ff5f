"""These rules find conditions that always come out the same way, so that some of the author's code never runs."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from sci0.analysis.changes import parts_of
from sci0.analysis.conventions import HAS_ITEM
from sci0.analysis.effects import Site
from sci0.analysis.flow import ScriptVariable
from sci0.analysis.program import Routine
from sci0.analysis.reader import branch_target
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Operation, Property, Send, Step, Store, Value, Variable
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.formats.opcodes import Scope

_QUESTIONS = (HAS_ITEM, "onControl", "type", "message")  # messages that change nothing, and answer the same twice
_LONGEST_ARRAY = 32  # globals after an array's start that count as its elements, in a game without their names
_DEEPEST_VALUE = 4  # operations within one condition that are compared


def constant_conditions(survey: Survey) -> Iterator[ScriptFinding]:
    for routine in survey.program.all_routines():
        for step, message in (*_assignments_in_tests(routine), *_repeated_tests(routine)):
            yield ScriptFinding(Site(routine.script, routine, step), "constant-condition", "warning", message)


def unset_flags(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds a global that a room tests and no script sets. It reports the first test of each."""
    flags = _globals_that_stay_zero(survey)
    for room in survey.rooms:
        for routine, step in survey.program.steps(room) if flags else ():
            site = Site(room, routine, step)
            for flag in parts_of(step.value) if isinstance(step, Condition) else ():
                if isinstance(flag, Variable) and flag in flags and survey.is_live(site):
                    flags.remove(flag)
                    message = (
                        f"No script ever sets {flag.numbered_name}, so this test always comes out the same way. Set it "
                        "where that is meant to happen, or delete its tests."
                    )
                    yield ScriptFinding(site, "constant-condition", "warning", message, variable=flag)


def _globals_that_stay_zero(survey: Survey) -> set[Variable]:
    """This function returns the globals that start as 0 and are given no other value.

    It leaves out those that may be elements of an array, and those that are named as switches for debugging.
    """
    names = survey.program.global_names
    zeros = set(range(len(survey.program.initial_globals)))
    zeros -= {number for number, name in enumerate(names) if not name or "debug" in name.lower()}
    for routine in survey.program.all_routines():
        for start in routine.reading.arrays:
            if start.scope is Scope.GLOBAL:
                zeros -= set(range(start.index, start.index + (1 if names else _LONGEST_ARRAY)))
    return {
        Variable(Scope.GLOBAL, number)
        for number in zeros
        if all(assignment.value == 0 for assignment in survey.flow.assignments_to(ScriptVariable(0, number)))
    }


def _assignments_in_tests(routine: Routine) -> Iterator[tuple[Step, str]]:
    """This function finds `(if (= state 2) ...)`, which was meant to compare."""
    for step in routine.steps:
        if isinstance(step, Store) and isinstance(step.value, int):
            store = routine.code[step.at]
            before = routine.code.get(step.at - 2) or routine.code.get(step.at - 3)
            after = routine.code.get(store.end)
            if before and after and (before.opcode.name, before.end, after.opcode.name) == ("ldi", step.at, "bnt"):
                outcome = "always" if step.value else "never"
                yield (
                    step,
                    f"This condition assigns {step.value}, and so is {outcome} true. To compare, write == for =.",
                )


def _repeated_tests(routine: Routine) -> Iterator[tuple[Step, str]]:
    """This function finds a case of a `switch`, or a clause of a `cond`, that has the same test as an earlier one."""
    by_test: dict[Hashable, list[Condition]] = defaultdict(list)
    for step in routine.steps:
        if isinstance(step, Condition) and step.outcome:
            same = by_test[_comparable(step.value, _DEEPEST_VALUE)]
            if same and _is_tried_only_after(routine, step, same[-1]):
                test = "the same test"
                if isinstance(step.value, Operation) and isinstance(step.value.right, int):
                    test += f", for {step.value.right},"
                message = (
                    f"This branch never runs, because an earlier one has {test} and comes first. Correct one of the "
                    "two tests, or join their branches."
                )
                yield step, message
            same.append(step)


def _comparable(value: Value, depth: int) -> Hashable:
    """This function returns something that is equal for two values only if they are worked out in the same way."""
    match value:
        case Operation(name, left, right) if depth:
            return name, _comparable(left, depth - 1), _comparable(right, depth - 1)
        case Send(name, arguments, receiver) if depth and name in _QUESTIONS:
            return name, *(_comparable(part, depth - 1) for part in (receiver, *arguments))
        case int() | Variable() | Property() | Step():
            return value
    return object()


def _is_tried_only_after(routine: Routine, later: Condition, earlier: Condition) -> bool:
    """This function says whether a test is made only when an earlier one has failed, with only other tests between."""
    failed = {step.at for step in later.history() if isinstance(step, Condition) and not step.outcome}
    if earlier.at not in failed:
        return False
    resumes_at = branch_target(routine.code[earlier.at])
    for step in routine.steps:
        if resumes_at <= step.at < later.at:
            if isinstance(step, Condition) and step.at in failed:
                resumes_at = branch_target(routine.code[step.at]) if step.outcome else resumes_at
            elif not (isinstance(step, Send) and step.name in _QUESTIONS):
                return False
    return True
