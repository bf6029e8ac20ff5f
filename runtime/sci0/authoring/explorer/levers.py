"""Reading from a branch that has gone only one way what would send it the other."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from sci0.analysis.flow import slot_of
from sci0.analysis.values import Call, KernelCall, Operation, ProcedureCall, ScriptObject, Send, Spec, Test, Value
from sci0.analysis.values import choices as choices_of
from sci0.authoring.explorer import steps
from sci0.authoring.explorer.bench import Bench
from sci0.authoring.explorer.phrases import Phrasebook
from sci0.authoring.explorer.steps import CLICK, CLICKS, GET, PUT, RIGHT_CLICK, SAY, WALK, Step
from sci0.driver.opening import gates
from sci0.formats.keys import ALT_KEYS, DIRECTIONS
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, Rect, colours_of
from sci0.kernel.graph import plane_of

_DEEPEST = 5
_ACROSS = {"gt?": 3, "ge?": 3, "lt?": -3, "le?": -3}  # from a limit to where a comparison holds


class Branch(NamedTuple):
    script: int
    offset: int
    ways: tuple[int, int]  # the instructions to which it can go


class Lever(NamedTuple):
    step: Step
    replaces: bool = False  # the action that came to the branch; or else it goes before that


class Levers:
    def __init__(self, bench: Bench, phrasebook: Phrasebook) -> None:
        self.bench, self.live, self.phrasebook = bench, bench.live, phrasebook
        self.branches, self.tested = cache(self._branches), cache(bench.survey.tested_globals)
        self._kept = {*self.live.room_globals, *gates(self.live)}  # globals that are not ours to set

    def _branches(self, script: int) -> dict[Branch, Value]:
        """With what each tests."""
        found = {}
        for routine, step in self.bench.survey.program.steps(script):
            if isinstance(step, Test):
                jump = routine.code[step.at]
                found[Branch(script, step.at, (jump.end, jump.end + jump.operands[0]))] = step.value
        return found

    def of(self, branch: Branch, action: Step) -> Iterator[Lever]:
        """For the game as `action` has just left it."""
        return self._of(self.branches(branch.script)[branch], branch.script, action, _DEEPEST)

    def _of(self, value: Value, script: int, action: Step, depth: int) -> Iterator[Lever]:
        for choice in choices_of(value) if depth else ():
            match choice:
                case Operation(name, left, int(limit)) | Operation(name, int(limit), left) if name != "not":
                    yield from self._compared(name, left, limit, script, action)
                    yield from self._of(left, script, action, depth - 1) if isinstance(left, Call | Operation) else ()
                case Operation(_, left, right):
                    yield from self._of(left, script, action, depth - 1)
                    yield from self._of(right, script, action, depth - 1)
                case KernelCall("Said", (Spec() as spec,)):
                    yield from self._sentence(spec.data, action)
                case Send("has", (int(item),)) | Send("ownedBy", _, Send("at", (int(item),))):
                    things, hero = self.live.items, self.live.ego
                    if 0 <= item < len(things) and hero and hero.answers("get") and hero.answers("put"):
                        yield Lever(Step(PUT if things[item].part("owner") == hero else GET, (item,)))
                case ProcedureCall() if reading := self.bench.survey.effects.reading(choice):
                    yield from self._places(choice, action)
                    for result in reading.results:
                        yield from self._of(result, choice.script, action, depth - 1)
                case Call():
                    yield from self._places(choice, action)
                case _:
                    yield from self._set(choice, script, (0, 1))

    def _set(self, variable: Value, script: int, values: tuple[int, ...], bits: int = 0) -> Iterator[Lever]:
        slot = slot_of(variable, script)
        if slot and slot.script == 0 and slot.number in self.tested(script).keys() - self._kept:
            now = self.live.globals[slot.number]
            wanted = [now ^ bits] if bits else [value for value in values if value != now][:2]
            yield from (Lever(steps.set_global(self.live, slot.number, value)) for value in wanted)

    def _compared(self, name: str, value: Value, limit: int, script: int, action: Step) -> Iterator[Lever]:
        """A value that is compared with a number, or masked with one."""
        colours = colours_of(limit & ~1)[:3]
        match value:
            case Send("onControl"):
                yield from (Lever(steps.walk_to_control(colour)) for colour in colours)
            case KernelCall("OnControl", (int(mask), *_)) if action.form in CLICKS:
                plane = self.live.machine.kernel.graph.memory[plane_of(mask), PICTURE_TOP:]
                for ys, xs in (np.nonzero(plane == colour) for colour in colours):
                    if len(xs):
                        yield Lever(steps.at(action.form, int(xs[len(xs) // 2]), int(ys[len(ys) // 2])), True)
            case Send("message") if name in ("eq?", "ne?") and limit not in DIRECTIONS.values():
                if limit not in ALT_KEYS.values():  # those are the templates' keys for debugging
                    yield Lever(steps.press(limit), True)
            case Send("modifiers") if action.form in CLICKS:
                yield Lever(Step(RIGHT_CLICK if action.form == CLICK else CLICK, action.values), True)
            case Send("x" | "y" as axis, (), receiver) if name in _ACROSS:
                yield from self._moved(axis, limit, _ACROSS[name], receiver, script, action)
            case _ if name == "and":
                yield from self._set(value, script, (), bits=limit)
            case _ if name.endswith("?"):
                near = (limit, int(not limit)) if name in ("eq?", "ne?") else (limit + 1, limit - (limit > 0))
                yield from self._set(value, script, near)

    def _moved(self, axis: str, limit: int, by: int, receiver: Value, script: int, action: Step) -> Iterator[Lever]:
        """The hero, or else the click, goes to either side of a limit."""
        hero, slot = self.live.ego, slot_of(receiver, script)
        is_hero = hero and slot and slot.script == 0 and slot.number == self.live.globals.holding(hero)
        if is_hero or (action.form in CLICKS and not slot):
            x, y = (hero["x"], hero["y"]) if hero and is_hero else map(int, action.values)
            for moved in (limit + by, limit - by):
                place = (moved, y) if axis == "x" else (x, moved)
                yield Lever(steps.at(WALK if is_hero else action.form, *place), not is_hero)

    def _places(self, call: Call, action: Step) -> Iterator[Lever]:
        """A test that is given a rectangle, a point or an object may be asking where the click or the hero is."""
        numbers = [it for it in call.arguments if isinstance(it, int) and 0 <= it <= PICTURE_RECT.right]
        places = []
        if len(numbers) == 4:
            a, b, c, d = numbers
            readings = Rect(b, a, d, c), Rect(c, a, d, b)  # x y x y, and x x y y
            places = [rect.centre for rect in readings if min(rect.width, rect.height) > 0]
        elif len(numbers) in (2, 3) and min(numbers[:2]) > 0 and call.name != "Random":
            places = [(numbers[0], numbers[1])]
        for thing in (it for it in (*call.arguments, getattr(call, "receiver", None)) if isinstance(it, ScriptObject)):
            if call.name == "distanceTo" and (found := self.live.named(thing.name)):
                places.append((found.get("x"), found.get("y") + 4))
        is_click = action.form in CLICKS and isinstance(call, ProcedureCall)
        yield from (Lever(steps.at(action.form if is_click else WALK, *place), is_click) for place in places)

    def _sentence(self, spec: bytes, action: Step) -> Iterator[Lever]:
        """One that also matches what the last did on its way here, as `look>` before `/sign`."""
        heard = self.live.transcript.sentences[-1:] if action.form == SAY else []
        passed = [match.spec for each in heard for match in each.matches[: -1 if each.claimed else None]]
        text = self.phrasebook.sentence(*dict.fromkeys([*passed[-2:], spec])) or self.phrasebook.sentence(spec)
        if text and heard:
            yield Lever(steps.say(text), True)
