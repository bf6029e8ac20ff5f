"""The script loop: it runs a compiled scene, and pauses wherever the scene waits."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sci0.driver.reach import Reach, WalkBlocked
from sci0.errors import Sci0Error
from sci0.kernel.faults import Fault
from sci0.language.reader import UNSEEN, SceneError
from sci0.scene.calls.reports import FailedAssertion, shown
from sci0.scene.classes import populate
from sci0.scene.language.code import (
    ADDRESS,
    CALL,
    CLASS,
    COPY,
    DROP,
    ELEMENT,
    FORGET,
    GAME_NAME,
    GLOBAL,
    JUMP,
    JUMP_IF_ZERO,
    KEEP,
    LOCAL,
    NATIVE,
    NOTE,
    OPERATE,
    PUSH,
    RETURN,
    SEND,
    SET_GLOBAL,
    SET_LOCAL,
    TRIM,
    Procedure,
    Program,
)
from sci0.scene.objects import SceneObject, receiver
from sci0.scene.proxies import Proxy, as_word, from_game, send_to_game
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Value, Waiting, expect

MAX_CALL_DEPTH = 100
_MOST_NOTES = 3

Note = tuple[str, Value, Value]  # of a test inside a condition: its name, its operands and its result


class SceneFailed(SceneError):
    """An Assert did not hold, or the game would not go along. The scene itself is sound."""

    exit_code = 1
    original: Sci0Error  # as it was before it had a place
    reach: Reach | None = None  # if that is what failed


class SceneMachine:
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
        notes: list[Note] = []
        counter = 0
        stage.spend(20 + len(code))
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
                        stage.spend(4 + counter - argument)
                    counter = argument
                elif operation == NATIVE:
                    native, count = argument
                    values = _pop(stack, count)
                    if not native.in_game:
                        stage.refuse_in_game(native.name)
                    stage.spend(native.cost + sum(len(value) for value in values if type(value) is str))
                    stack.append((yield from native.call(stage, values)))
                elif operation == SEND:
                    stack.append((yield from _send(stage, stack, *argument)))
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
                elif operation == RETURN:
                    return stack[-1]
                elif operation == FORGET:
                    notes, stage.last_comparison = [], None
                elif operation == KEEP:
                    stack.insert(len(stack) - argument, stack[len(stack) - argument :])
                elif operation == NOTE:
                    notes.append((argument, stack.pop(-2), stack[-1]))
                else:
                    self._reach_into_game(operation, argument, stack)
        except SceneError:
            raise
        except Sci0Error as error:
            raise self._placed(error, code[counter - 1][2], notes) from None
        finally:
            self.depth -= 1

    def _placed(self, error: Sci0Error, at: int, notes: list[Note]) -> Sci0Error:
        """The same error, at a place in the scene. A crash of the game keeps its own report under that."""
        problem, reach = str(error), error.reach if isinstance(error, WalkBlocked) else None
        if isinstance(error, FailedAssertion):
            comparison = self.stage.last_comparison
            reach = comparison if isinstance(comparison, Reach) else None
            seen = [str(comparison)] if comparison is not None else [_note_text(*note) for note in notes[-_MOST_NOTES:]]
            problem += "".join(f"{'; ' if index or ':' in problem else ': '}{it}" for index, it in enumerate(seen))
        failed = error.exit_code == 1 or isinstance(error, Fault)
        if not failed and self.program.source.name == UNSEEN:
            return error
        placed = (SceneFailed if failed else SceneError)(problem, self.program.source, at)
        placed.excerpt += f"\n{error.excerpt}" if error.excerpt else ""
        placed.exit_code = error.exit_code
        if isinstance(placed, SceneFailed):
            placed.original, placed.reach = error, reach
        return placed

    def _reach_into_game(self, operation: int, argument: Any, stack: list[Value]) -> None:
        stage = self.stage
        if operation == GAME_NAME:
            name, is_global, own = argument
            if own and not stage.running:
                stack.append(self.classes.get(own) or stage.variables[own])
                return
            running = stage.require_game()
            stack.append(
                from_game(running.objects, running.globals[name]) if is_global else Proxy.of(running.find(name))
            )
            return
        running, key, setting = stage.require_game(), argument, True
        if operation == ELEMENT:
            key, setting = running.globals.element(argument[0], expect(stack.pop(), int, "an index")), argument[1]
        if setting:
            running.set_global(key, as_word(running.objects, stack[-1]))
        else:
            stack.append(from_game(running.objects, running.globals[key]))


def _note_text(name: str, operands: Any, result: Value) -> str:
    verdict = {0: "false", 1: "true"}.get(result, shown(result)) if type(result) is int else shown(result)
    return f"({' '.join([name, *map(shown, operands)])}) is {verdict}"


def _pop(stack: list[Value], count: int) -> list[Value]:
    start = len(stack) - count
    taken, stack[start:] = stack[start:], ()
    return taken


def _send(stage: Stage, stack: list[Value], messages: list[tuple[str, int]], inherited: bool) -> Waiting[Value]:
    target = stack.pop()
    arguments = _pop(stack, sum(count for _, count in messages))
    result: Value = 0
    for selector, count in messages:
        if stage.running and isinstance(target, int):
            result = send_to_game(stage.game_object(target), selector, arguments[:count])
        else:
            result = yield from receiver(target).send(selector, arguments[:count], inherited)
        del arguments[:count]
    return result
