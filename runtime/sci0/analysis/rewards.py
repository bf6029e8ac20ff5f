"""This module lists the places in a game's scripts that give points, give an item or take one away.

Games wrap these in procedures, as in `(SolvePuzzle fOpenedDoor 5)`. The place that an author thinks of is that call,
and not the one line inside the procedure. So where a procedure's reward depends on its parameters, the reward is listed
once for each call, with the constants that the call passes.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from sci0.analysis.conventions import (
    CHANGE_SCORE,
    GET_ITEMS,
    ITEM_AT,
    ITEM_MARKS,
    PUT_ITEM,
    SETS_OWNER,
    Conventions,
    is_ego,
)
from sci0.analysis.effects import Site
from sci0.analysis.flow import DataFlow, ProcedureParameter, script_variable
from sci0.analysis.program import Routine
from sci0.analysis.values import (
    Call,
    Condition,
    Either,
    KernelCall,
    Operation,
    ProcedureCall,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    Variable,
    is_global,
)
from sci0.formats.opcodes import Scope

_DEEPEST_CALL = 3  # procedures within procedures
_DEEPEST_VALUE = 6  # operations and calls within one value that are looked into


class RewardKind(Enum):
    POINTS = auto()
    GIVES_ITEM = auto()  # to the ego
    TAKES_ITEM = auto()  # from the ego, or from wherever else it is


class Reward(NamedTuple):
    """A reward is a place in a script that changes the score or an item's owner."""

    kind: RewardKind
    number: int | None  # the points, which may be negative, or the item's number. It is None if it is computed.
    site: Site
    inner_sites: tuple[Site, ...] = ()  # If `site` calls a procedure, these lead on from there to the change itself.

    @property
    def conditions(self) -> list[tuple[int, Condition]]:
        """These are the branches that every path to the reward has passed, the latest first, each with its script.

        They go back only to the start of the routine that `site` is in.
        """
        sites = (*reversed(self.inner_sites), self.site)
        return [(site.script, step) for site in sites for step in site.history() if isinstance(step, Condition)]


class Rewards:
    """This class finds a game's rewards and its maximum score. It reads every script."""

    def __init__(self, conventions: Conventions, flow: DataFlow) -> None:
        self._conventions = conventions
        self._flow = flow
        self._program = conventions.program
        number = conventions.score_global
        self._score = None if number is None else Variable(Scope.GLOBAL, number)
        self._wrappers: dict[Routine, bool] = {}

    @cached_property
    def all(self) -> list[Reward]:
        """These are all the rewards, in the order of their scripts and offsets."""
        routines = (routine for script in self._program.scripts for routine in self._program.routines(script).values())
        return [
            reward
            for routine in routines
            if not self._is_mechanism(routine)
            for reward in self._among(routine, routine.steps, _DEEPEST_CALL)
        ]

    def of_kind(self, kind: RewardKind) -> list[Reward]:
        return [reward for reward in self.all if reward.kind is kind]

    @cached_property
    def max_score(self) -> int | None:
        """The maximum score is the number that the game shows after the score, as in "12 of 150".

        It is a constant, or a global that only ever has one value other than 0.
        """
        for script in self._program.scripts:
            for _, step in self._program.steps(script):
                if isinstance(step, KernelCall) and step.name == "Format" and self._score is not None:
                    for shown, following in zip(step.arguments, step.arguments[1:], strict=False):
                        if shown == self._score and (maximum := self._only_value(following, script)):
                            return maximum
        return None

    def _only_value(self, value: Value, script: int) -> int | None:
        variable = script_variable(value, script)
        values = [assignment.value for assignment in self._flow.assignments_to(variable)] if variable else [value]
        first, *others = [value for value in values if value != 0] or [None]
        return first if isinstance(first, int) and first > 0 and all(other == first for other in others) else None

    @cached_property
    def items(self) -> list[ScriptObject]:
        """These are the items by number, which is the order in which a routine adds them to the inventory."""
        for script in self._program.scripts:
            added = (
                argument
                for _, step in self._program.steps(script)
                if isinstance(step, Send) and step.name == "add"
                for argument in step.arguments
            )
            if items := list(
                dict.fromkeys(found for found in added if isinstance(found, ScriptObject) and _is_item(found))
            ):
                return items
        return []

    def _is_mechanism(self, routine: Routine) -> bool:
        """This method says whether a routine only does what its callers ask, so that they are the places to list."""
        if routine.owner is None:
            return self._is_wrapper(routine)
        return routine.name in (CHANGE_SCORE, GET_ITEMS, PUT_ITEM, *SETS_OWNER)

    def _is_wrapper(self, procedure: Routine) -> bool:
        """A procedure is a wrapper if a parameter decides what it gives, or which of several callers gets it."""
        if procedure not in self._wrappers:
            self._wrappers[procedure] = False  # in case it calls itself
            rewards = self._among(procedure, procedure.steps, _DEEPEST_CALL)
            calls = self._flow.assignments.get(ProcedureParameter(procedure, 1), ())
            self._wrappers[procedure] = any(
                _depends_on_a_parameter(reward.site) and (reward.number is None or len(calls) > 1) for reward in rewards
            )
        return self._wrappers[procedure]

    def _among(self, routine: Routine, steps: list[Step], depth: int) -> Iterator[Reward]:
        """This method yields the rewards among a routine's steps, and those in the wrappers that the steps call."""
        for step in steps:
            site = Site(routine.script, routine, step)
            for kind, number in self._changes(step, routine.script):
                yield Reward(kind, number if isinstance(number, int) else None, site)
            callee = self._flow.effects.callee(step) if isinstance(step, ProcedureCall) and depth else None
            if isinstance(step, ProcedureCall) and callee and self._is_wrapper(callee):
                passed = [value if isinstance(value, int) or is_global(value) else None for value in step.arguments]
                known = {Variable(Scope.PARAMETER, index): value for index, value in enumerate((len(passed), *passed))}
                for inner in self._among(callee, callee.read(known).steps, depth - 1):
                    yield Reward(inner.kind, inner.number, site, (inner.site, *inner.inner_sites))

    def _changes(self, step: Step, script: int) -> Iterator[tuple[RewardKind, Value]]:
        """This method yields what one step does to the score or to the items, with the points or the item's number."""
        match step:
            case Store(target, Operation("add", left, right)) if target == self._score and target in (left, right):
                yield RewardKind.POINTS, right if left == target else left
            case Store(target, Operation("sub", left, right)) if target == self._score == left:
                yield RewardKind.POINTS, -right if isinstance(right, int) else None
            case Send(name, (points, *_)) if name == CHANGE_SCORE:
                yield RewardKind.POINTS, points
            case Send(name, items, receiver) if name == GET_ITEMS and self._is_ego(receiver, script):
                yield from ((RewardKind.GIVES_ITEM, item) for item in items)
            case Send(name, (item, *_), receiver) if name == PUT_ITEM and self._is_ego(receiver, script):
                yield RewardKind.TAKES_ITEM, item
            case Send(name, (owner,), receiver) if name in SETS_OWNER:
                kind = RewardKind.GIVES_ITEM if self._is_ego(owner, script) else RewardKind.TAKES_ITEM
                if isinstance(receiver, Send) and receiver.name == ITEM_AT and receiver.arguments:
                    yield kind, receiver.arguments[0]
                elif isinstance(receiver, ScriptObject) and receiver in self.items:
                    yield kind, self.items.index(receiver)

    def _is_ego(self, value: Value, script: int) -> bool:
        variable = script_variable(value, script)
        held = (assignment.value for assignment in self._flow.assignments_to(variable)) if variable else [value]
        return any(map(is_ego, held))


def _is_item(found: ScriptObject) -> bool:
    return all(mark in found.properties for mark in ITEM_MARKS)


def _depends_on_a_parameter(site: Site) -> bool:
    """This function says whether the step at a site, or a condition on the way to it, uses a parameter."""
    step = site.step
    used = [earlier.value for earlier in site.history() if isinstance(earlier, Condition)]
    used.append(step.value if isinstance(step, Store) else step if isinstance(step, Call) else None)
    parts = (part for value in used for part in parts_of(value))
    return any(isinstance(part, Variable) and part.scope is Scope.PARAMETER for part in parts)


def parts_of(value: Value, depth: int = _DEEPEST_VALUE) -> Iterator[Value]:
    """This function yields a value and all that it is worked out from: its operands, arguments and receivers."""
    yield value
    inner: tuple[Value, ...] = ()
    match value:
        case Either(inner):
            pass
        case Operation(_, left, right):
            inner = left, right
        case Send(_, arguments, receiver):
            inner = receiver, *arguments
        case Call(_, inner):
            pass
    for part in inner if depth else ():
        yield from parts_of(part, depth - 1)
