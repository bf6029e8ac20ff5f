"""This is the script loop. It runs a compiled scene as a generator, which yields wherever the scene waits."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

from sci0.driver.reach import Reach, WalkBlocked
from sci0.errors import Sci0Error
from sci0.kernel.faults import Fault
from sci0.language.reader import UNSEEN, SceneError
from sci0.scene.calls.reports import FailedAssertion, as_scene_text
from sci0.scene.classes import populate
from sci0.scene.language.code import (
    ADDRESS,
    BEGIN_CONDITION,
    CALL,
    CALL_BUILTIN,
    CLASS,
    COPY,
    DROP,
    ELEMENT,
    GAME_NAME,
    GLOBAL,
    JUMP,
    JUMP_IF_ZERO,
    KEEP_OPERANDS,
    LOCAL,
    NOTE_COMPARISON,
    NOTE_OWN_VARIABLE,
    OPERATE,
    PUSH,
    RETURN,
    SCRIPT_LOCAL,
    SEND,
    SET_GLOBAL,
    SET_LOCAL,
    TRIM,
    CompiledScene,
    SceneProcedure,
    ScriptLocal,
)
from sci0.scene.objects import SceneObject, receiver
from sci0.scene.proxies import Proxy, as_word, from_game, send_to_game
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Value, Waiting, expect

MAX_CALL_DEPTH = 100
_COMPARISONS_SHOWN = 3  # the last ones, when a condition fails
_CALL_COST = 20  # steps of the limit on a scene that never ends, beside one for each instruction
_LOOP_COST = 4  # the same, for each pass of a loop

Comparison = tuple[str, Value, Value]  # of a test inside a condition: its name, its operands and its result


class SceneFailed(SceneError):
    """The scene is correct, but an Assert did not hold, an action failed or the game crashed."""

    exit_code = 1
    original: Sci0Error  # the error as it was before it got its place in the scene
    reach: Reach | None = None  # if that is what failed


class SceneMachine:
    """A SceneMachine runs a compiled scene on a stage. Making one also makes the scene's instances there."""

    def __init__(self, program: CompiledScene, stage: Stage) -> None:
        self.program = program
        self.stage = stage
        self.classes = populate(stage)
        self.depth = 0
        self._noted_variables: set[str] = set()
        for instance in program.instances:
            made = stage.variables[instance.name] = self.classes[instance.kind].new()
            made.name = instance.name
            made.override({name: partial(self._run_method, body) for name, body in instance.methods.items()})

    def _run_method(self, method: SceneProcedure, target: SceneObject, arguments: Sequence[Value]) -> Waiting[Value]:
        return self.run(method, [target, *arguments])

    def run(self, procedure: SceneProcedure, arguments: Sequence[Value] = ()) -> Waiting[Value]:
        """This runs a procedure, and returns its value. `code.py` explains each operation."""
        if self.depth > MAX_CALL_DEPTH:
            raise Sci0Error(f"calls nest deeper than the limit of {MAX_CALL_DEPTH}; does {procedure.name} never stop?")
        stage = self.stage
        variables = stage.variables
        code = procedure.code
        local: dict[str, Value] = dict(zip(procedure.parameters, arguments, strict=False))
        stack: list[Value] = []
        comparisons: list[Comparison] = []
        counter = 0
        stage.spend(_CALL_COST + len(code))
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
                        stage.spend(_LOOP_COST + counter - argument)
                    counter = argument
                elif operation == CALL_BUILTIN:
                    builtin_call, count = argument
                    values = _pop(stack, count)
                    if not builtin_call.in_game:
                        stage.refuse_in_game(builtin_call.name)
                    stage.spend(builtin_call.cost + sum(len(value) for value in values if type(value) is str))
                    stack.append((yield from builtin_call.call(stage, values)))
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
                elif operation == BEGIN_CONDITION:
                    comparisons = []
                    stage.last_comparison = None
                elif operation == KEEP_OPERANDS:
                    stack.insert(len(stack) - argument, stack[len(stack) - argument :])
                elif operation == NOTE_COMPARISON:
                    comparisons.append((argument, stack.pop(-2), stack[-1]))
                elif operation == SCRIPT_LOCAL:
                    self._use_script_local(argument, stack)
                elif operation == NOTE_OWN_VARIABLE:
                    self._warn_if_a_local_is_meant(argument)
                else:
                    self._use_game_name(operation, argument, stack)
        except SceneError:
            raise
        except Sci0Error as error:
            raise self._placed(error, code[counter - 1][2], comparisons) from None
        finally:
            self.depth -= 1

    def _placed(self, error: Sci0Error, at: int, comparisons: list[Comparison]) -> Sci0Error:
        """This returns the same error with its place in the scene. A crash keeps its own report under that."""
        problem = str(error)
        reach = error.reach if isinstance(error, WalkBlocked) else None
        if isinstance(error, FailedAssertion):
            comparison = self.stage.last_comparison
            reach = comparison if isinstance(comparison, Reach) else None
            seen = (
                [str(comparison)]
                if comparison is not None
                else [_comparison_text(*note) for note in comparisons[-_COMPARISONS_SHOWN:]]
            )
            if seen:
                problem += ("; " if ":" in problem else ": ") + "; ".join(seen)
        failed = error.exit_code == 1 or isinstance(error, Fault)
        if not failed and self.program.source.name == UNSEEN:
            return error
        placed = (SceneFailed if failed else SceneError)(problem, self.program.source, at)
        placed.excerpt += f"\n{error.excerpt}" if error.excerpt else ""
        placed.exit_code = error.exit_code
        if isinstance(placed, SceneFailed):
            placed.original = error
            placed.reach = reach
        return placed

    def _use_script_local(self, local: ScriptLocal, stack: list[Value]) -> None:
        running = self.stage.require_game()
        variables = running.locals.holding(local.name) if local.is_searched_for else running.locals(local.script)
        number = variables.number(local.name)
        if local.is_element:
            number = variables.element(local.name, expect(stack.pop(), int, "an index"))
        if local.is_set:
            variables[number] = as_word(running.objects, stack[-1])
        else:
            stack.append(from_game(running.objects, variables[number]))

    def _warn_if_a_local_is_meant(self, name: str) -> None:
        """This warns, once, of a variable that hides a room's local, as a test could pass without touching the game."""
        running = self.stage.running
        if running and name not in self._noted_variables:
            self._noted_variables.add(name)
            if running.locals.room_has(name):
                logging.getLogger("sci0").warning(
                    f"this scene sets a variable of its own called {name}, and not the room's local. To set that, "
                    f"write (= [room {name}] ...). To keep your own, declare it with (local {name})"
                )

    def _use_game_name(self, operation: int, argument: Any, stack: list[Value]) -> None:
        """This runs the three operations that use a game's names."""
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
        running = stage.require_game()
        key = argument
        setting = True
        if operation == ELEMENT:
            array, setting = argument
            key = running.globals.element(array, expect(stack.pop(), int, "an index"))
        if setting:
            running.set_global(key, as_word(running.objects, stack[-1]))
        else:
            stack.append(from_game(running.objects, running.globals[key]))


def _comparison_text(name: str, operands: Any, result: Value) -> str:
    """This returns a comparison as a failure shows it, such as `(== 3 5) is false`."""
    verdict = (
        {0: "false", 1: "true"}.get(result, as_scene_text(result)) if type(result) is int else as_scene_text(result)
    )
    return f"({' '.join([name, *map(as_scene_text, operands)])}) is {verdict}"


def _pop(stack: list[Value], count: int) -> list[Value]:
    start = len(stack) - count
    taken = stack[start:]
    del stack[start:]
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
