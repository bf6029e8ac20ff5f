"""The script loop: it runs a compiled scene, and pauses wherever the scene waits."""

from collections.abc import Sequence
from functools import partial

from sci0.errors import Sci0Error
from sci0.scene.calls.reports import FailedAssertion
from sci0.scene.classes import populate
from sci0.scene.language.code import (
    ADDRESS,
    CALL,
    CLASS,
    COPY,
    DROP,
    GLOBAL,
    JUMP,
    JUMP_IF_ZERO,
    LOCAL,
    NATIVE,
    OPERATE,
    PUSH,
    SEND,
    SET_GLOBAL,
    SET_LOCAL,
    TRIM,
    Procedure,
    Program,
)
from sci0.scene.language.reader import SceneError
from sci0.scene.objects import SceneObject, receiver
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Value, Waiting

MAX_CALL_DEPTH = 100


class SceneFailed(SceneError):
    """An Assert did not hold. The scene itself is sound."""

    exit_code = 1


class Machine:
    def __init__(self, program: Program, stage: Stage) -> None:
        self.program, self.stage = program, stage
        self.classes = populate(stage)
        self.depth = 0
        for instance in program.instances:
            made = stage.variables[instance.name] = self.classes[instance.kind].new()
            made.name = instance.name
            made.override({name: partial(self._run_method, body) for name, body in instance.methods.items()})

    def _run_method(self, method: Procedure, target: SceneObject, arguments: Sequence[Value]) -> Waiting[Value]:
        return self.run(method, [target, *arguments])

    def run(self, procedure: Procedure, arguments: Sequence[Value] = ()) -> Waiting[Value]:
        if self.depth > MAX_CALL_DEPTH:
            raise Sci0Error(f"calls nest deeper than the limit of {MAX_CALL_DEPTH}; does {procedure.name} never stop?")
        stage, variables, code = self.stage, self.stage.variables, procedure.code
        local: dict[str, Value] = dict(zip(procedure.parameters, arguments, strict=False))
        stack: list[Value] = []
        counter = 0
        stage.budget.spend(20 + len(code))
        self.depth += 1
        try:
            while True:
                operation, argument, _ = code[counter]
                counter += 1
                if operation == PUSH:
                    stack.append(argument)
                elif operation == GLOBAL:
                    stack.append(variables.get(argument, 0))
                elif operation == LOCAL:
                    stack.append(local.get(argument, 0))
                elif operation == OPERATE:
                    operator, count = argument
                    stack[-count:] = (operator.apply(stack[-count:]),)
                elif operation == JUMP_IF_ZERO:
                    if stack.pop() == 0:
                        counter = argument
                elif operation == DROP:
                    stack.pop()
                elif operation == SET_GLOBAL:
                    variables[argument] = stack[-1]
                elif operation == SET_LOCAL:
                    local[argument] = stack[-1]
                elif operation == JUMP:
                    if argument < counter:
                        stage.budget.spend(4 + counter - argument)
                    counter = argument
                elif operation == NATIVE:
                    native, count = argument
                    values = _pop(stack, count)
                    if not native.in_game:
                        stage.refuse_in_game(native.name)
                    stage.budget.spend(native.cost + sum(len(value) for value in values if type(value) is str))
                    stack.append((yield from native.call(stage, values)))
                elif operation == SEND:
                    stack.append((yield from _send(stack, *argument)))
                elif operation == CALL:
                    stack.append((yield from self.run(argument[0], _pop(stack, argument[1]))))
                elif operation == COPY:
                    stack.append(stack[-1])
                elif operation == CLASS:
                    stack.append(self.classes[argument])
                elif operation == ADDRESS:
                    stack.append(Address(local if argument[1] else variables, argument[0]))
                elif operation == TRIM:
                    del stack[argument:]
                else:
                    return stack[-1]
        except SceneError:
            raise
        except Sci0Error as error:
            kind = SceneFailed if isinstance(error, FailedAssertion) else SceneError
            raise kind(str(error), self.program.source, code[counter - 1][2]) from None
        finally:
            self.depth -= 1


def _pop(stack: list[Value], count: int) -> list[Value]:
    start = len(stack) - count
    taken, stack[start:] = stack[start:], ()
    return taken


def _send(stack: list[Value], messages: list[tuple[str, int]], inherited: bool) -> Waiting[Value]:
    target = receiver(stack.pop())
    arguments, result = _pop(stack, sum(count for _, count in messages)), None
    for selector, count in messages:
        result = yield from target.send(selector, arguments[:count], inherited)
        del arguments[:count]
    return result
