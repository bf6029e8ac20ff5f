"""The mutators change a test case so that a branch which has gone only one way goes the other.

Most fuzzers mutate at random. Here the script reader says what each branch tests, so a mutation can aim at just that.
For `(if (gEgo has: 3) ...)` it gives the ego item 3, and for `(if (Said 'open/door') ...)` it types "open door". A
mutation is only a guess: one that misses costs a test case, and does no harm.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from sci0.analysis.flow import script_variable
from sci0.analysis.values import (
    Call,
    Condition,
    KernelCall,
    Operation,
    ProcedureCall,
    ScriptObject,
    Send,
    Spec,
    Value,
    choices,
)
from sci0.authoring.explorer.harness import Harness
from sci0.driver.actions import (
    EGO,
    RIGHT_BUTTON,
    Action,
    Click,
    Press,
    Say,
    SendMessage,
    SetGlobal,
    Target,
    WalkTo,
    WalkToControl,
)
from sci0.formats.keys import ALT_KEYS, DIRECTIONS
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, Point, Rect, colours_of
from sci0.kernel.graph import plane_of

_DEEPEST = 5  # levels of a condition, and of the procedures that it calls, that are read
_MOST_COLOURS = 3  # of the control colours in one mask
_BLACK = 1  # the bit of control colour 0, which is the bare floor
_PAST_A_LIMIT = 3  # pixels. A position this far from a limit is surely on that side of it.
_IN_FRONT = 4  # pixels below an actor, where the ego can stand without touching it
_EQUALITIES = ("eq?", "ne?")
_ABOVE = ("gt?", "ge?")
_BELOW = ("lt?", "le?")


class Branch(NamedTuple):
    """A branch is a conditional jump in a script."""

    script: int
    offset: int
    targets: tuple[int, int]  # the offsets of the two instructions that can come next


class Mutation(NamedTuple):
    """A mutation is an action to play before a test case's last action, or else in its place."""

    action: Action
    replaces_last: bool = False


class BranchMutator:
    """This class works out mutations of a test case that should send a branch in a script the other way.

    Its methods look at the game as the test case has just left it. Their parameter `last` is that case's last action.
    """

    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._running = harness.running
        self.branches = cache(self._branches)
        self.tested_globals = cache(harness.survey.tested_globals)
        # Setting these would change rooms or take control away, which the game's own scripts never meant to happen.
        self._reserved_globals = {*self._running.room_globals, *self._running.conventions.input_gates}

    def _branches(self, script: int) -> dict[Branch, Value]:
        """This method returns a script's branches, each with the value that it tests."""
        found = {}
        for routine, step in self._harness.survey.program.steps(script):
            if isinstance(step, Condition):
                jump = routine.code[step.at]
                found[Branch(script, step.at, (jump.end, jump.end + jump.operands[0]))] = step.value
        return found

    def mutations(self, branch: Branch, last: Action) -> Iterator[Mutation]:
        return self._change(self.branches(branch.script)[branch], branch.script, last, _DEEPEST)

    def _change(self, value: Value, script: int, last: Action, depth: int) -> Iterator[Mutation]:
        """This method yields the mutations that may change a value. Each kind of condition has its case here."""
        if not depth:
            return
        for choice in choices(value):
            match choice:
                case Operation(name, operand, int(number)) | Operation(name, int(number), operand) if name != "not":
                    yield from self._change_comparison(name, operand, number, script, last)
                    if isinstance(operand, Call | Operation):
                        yield from self._change(operand, script, last, depth - 1)
                case Operation(_, left, right):
                    yield from self._change(left, script, last, depth - 1)
                    yield from self._change(right, script, last, depth - 1)
                case KernelCall("Said", (Spec() as spec,)):
                    yield from self._say(spec.data, last)
                case Send("has", (int(item),)) | Send("ownedBy", _, Send("at", (int(item),))):
                    yield from self._give_or_take(item)
                case ProcedureCall() if reading := self._harness.survey.effects.reading(choice):
                    yield from self._go_to_arguments(choice, last)
                    for result in reading.results:
                        yield from self._change(result, choice.script, last, depth - 1)
                case Call():
                    yield from self._go_to_arguments(choice, last)
                case _:
                    yield from self._set_global(choice, script, [0, 1])

    def _change_comparison(self, name: str, value: Value, number: int, script: int, last: Action) -> Iterator[Mutation]:
        """This method handles a value that is compared with a number, or masked with one. `name` is the operation's."""
        match value:
            case Send("onControl"):
                for colour in _colours_in(number):
                    yield Mutation(WalkToControl(1 << colour))
            case KernelCall("OnControl", (int(plane_mask), *_)) if isinstance(last, Click):
                yield from self._click_on_colours(plane_mask, number, last)
            case Send("message") if name in _EQUALITIES and number not in DIRECTIONS.values():
                if number not in ALT_KEYS.values():  # Those are the templates' keys for debugging.
                    yield Mutation(Press(number & 0xFFFF), replaces_last=True)
            case Send("modifiers") if isinstance(last, Click):
                yield Mutation(replace(last, modifiers=0 if last.modifiers else RIGHT_BUTTON), replaces_last=True)
            case Send("x" | "y" as axis, (), receiver) if name in _ABOVE + _BELOW:
                step = _PAST_A_LIMIT if name in _ABOVE else -_PAST_A_LIMIT
                yield from self._move_along(axis, [number + step, number - step], receiver, script, last)
            case _ if name == "and":
                if (flags := self._settable_global(value, script)) is not None:
                    yield from self._set_global(value, script, [self._running.globals[flags] ^ number])
            case _ if name in _EQUALITIES:
                yield from self._set_global(value, script, [number, 0 if number else 1])
            case _ if name.endswith("?"):  # any other comparison
                yield from self._set_global(value, script, [number + 1, number - 1 if number > 0 else number])

    # Changing the state

    def _settable_global(self, value: Value, script: int) -> int | None:
        """This method returns the number of the global that a value is, if it is one that may be set."""
        variable = script_variable(value, script)
        if variable is None or variable.script != 0 or variable.number in self._reserved_globals:
            return None
        is_plain = variable.number in self.tested_globals(script) and variable.number < len(self._running.globals)
        return variable.number if is_plain else None

    def _set_global(self, variable: Value, script: int, values: list[int]) -> Iterator[Mutation]:
        number = self._settable_global(variable, script)
        if number is None:
            return
        for value in values:
            if value != self._running.globals[number]:
                yield Mutation(SetGlobal(number, value))

    def _give_or_take(self, item: int) -> Iterator[Mutation]:
        items = self._running.items
        ego = self._running.ego
        if 0 <= item < len(items) and ego and ego.responds_to("get") and ego.responds_to("put"):
            selector = "put" if items[item].get_object("owner") == ego else "get"
            yield Mutation(SendMessage(Target(EGO), selector, (item,)))

    # Changing where the ego or a click is

    def _click_on_colours(self, plane_mask: int, colour_mask: int, click: Click) -> Iterator[Mutation]:
        plane = self._running.kernel.graph.memory[plane_of(plane_mask), PICTURE_TOP:]
        for colour in _colours_in(colour_mask):
            ys, xs = np.nonzero(plane == colour)
            if len(xs):
                middle = len(xs) // 2
                yield _click_at(click, (int(xs[middle]), int(ys[middle])))

    def _move_along(
        self, axis: str, coordinates: list[int], receiver: Value, script: int, last: Action
    ) -> Iterator[Mutation]:
        """This method yields walks or clicks to `coordinates`, for a branch that tests the x or the y of `receiver`.

        A receiver that is not the ego is probably the event of a click.
        """
        ego = self._running.ego
        variable = script_variable(receiver, script)
        for coordinate in coordinates:
            if ego and variable == (0, self._running.globals.holding(ego)):
                yield _walk_to((coordinate, ego["y"]) if axis == "x" else (ego["x"], coordinate))
            elif variable is None and isinstance(last, Click):
                yield _click_at(last, (coordinate, last.y) if axis == "x" else (last.x, coordinate))

    def _go_to_arguments(self, call: Call, last: Action) -> Iterator[Mutation]:
        """This method yields a walk or a click to each rectangle, point or actor among a call's arguments.

        Such a call may be asking whether the ego or the click is there.
        """
        for position in [*_positions_among_numbers(call), *self._positions_of_actors(call)]:
            if isinstance(last, Click) and isinstance(call, ProcedureCall):
                yield _click_at(last, position)
            else:
                yield _walk_to(position)

    def _positions_of_actors(self, call: Call) -> Iterator[Point]:
        if isinstance(call, Send) and call.name == "distanceTo":
            for value in (*call.arguments, call.receiver):
                if isinstance(value, ScriptObject) and (actor := self._running.named(value.name)):
                    yield actor.get("x"), actor.get("y") + _IN_FRONT

    # Changing the sentence

    def _say(self, spec: bytes, last: Action) -> Iterator[Mutation]:
        """This method yields a sentence that matches `spec`, to be typed in place of the last one.

        If possible, it also matches the specs that the last one matched on its way here, such as `look>` before
        `/sign`.
        """
        sentences = self._running.transcript.sentences
        if not (isinstance(last, Say) and sentences):
            return
        matches = sentences[-1].matches[:-1] if sentences[-1].claimed else sentences[-1].matches
        chain = dict.fromkeys([*(match.spec for match in matches[-2:]), spec])
        maker = self._harness.sentence_maker
        if text := maker.matching(*chain) or maker.matching(spec):
            yield Mutation(Say(text), replaces_last=True)


def _colours_in(mask: int) -> list[int]:
    return colours_of(mask & ~_BLACK)[:_MOST_COLOURS]


def _walk_to(position: Point) -> Mutation:
    return Mutation(WalkTo(*PICTURE_RECT.clamp(*position)))


def _click_at(click: Click, position: Point) -> Mutation:
    return Mutation(Click(*PICTURE_RECT.clamp(*position), click.modifiers), replaces_last=True)


def _positions_among_numbers(call: Call) -> list[Point]:
    """This function returns the centre of the rectangle, or the point, that a call's numbers may stand for."""
    match [value for value in call.arguments if isinstance(value, int) and 0 <= value <= PICTURE_RECT.right]:
        case [first, second, third, fourth]:
            as_x_y_x_y = Rect(top=second, left=first, bottom=fourth, right=third)
            as_x_x_y_y = Rect(top=third, left=first, bottom=fourth, right=second)
            return [rect.centre for rect in (as_x_y_x_y, as_x_x_y_y) if rect.width > 0 and rect.height > 0]
        case [x, y] | [x, y, _] if x > 0 and y > 0 and call.name != "Random":  # A third number may be a distance.
            return [(x, y)]
    return []
