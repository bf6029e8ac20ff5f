"""The globals that a script's branches depend on."""

from collections import defaultdict
from collections.abc import Iterator

from sci0.analysis.effects import Effects
from sci0.analysis.values import Condition, Operation, ProcedureCall, Value, Variable, choices
from sci0.formats.opcodes import Scope

_DEEPEST = 6  # operations and calls within one condition


def globals_tested(effects: Effects, script: int) -> dict[int, set[int]]:
    tested: dict[int, set[int]] = defaultdict(set)
    for _, step in effects.program.steps(script):
        for variable, values in _compared(effects, step.value, _DEEPEST) if isinstance(step, Condition) else ():
            if variable.scope is Scope.GLOBAL:
                tested[variable.index] |= values
    return tested


def _compared(effects: Effects, value: Value, depth: int) -> Iterator[tuple[Variable, set[int]]]:
    for choice in choices(value) if depth else ():
        match choice:
            case Variable():
                yield choice, {0, 1}
            case Operation(name, Variable() as it, int(limit)) | Operation(name, int(limit), Variable() as it):
                yield it, _either_side(name, limit)
            case Operation(_, left, right):
                yield from _compared(effects, left, depth - 1)
                yield from _compared(effects, right, depth - 1)
            case ProcedureCall() if reading := effects.reading(choice):
                for result in reading.results:
                    yield from _compared(effects, result, depth - 1)


def _either_side(operation: str, limit: int) -> set[int]:
    if operation == "and":
        return {limit, 0}
    return {limit, int(not limit)} if operation in ("eq?", "ne?") else {limit - 1, limit, limit + 1}
