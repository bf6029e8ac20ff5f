"""This module lists the places in a game's scripts that give points, give an item or take one away."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from sci0.analysis.changes import Change, ChangeFinder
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
from sci0.analysis.flow import DataFlow, script_variable
from sci0.analysis.program import Routine
from sci0.analysis.values import (
    Condition,
    KernelCall,
    Operation,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    Variable,
)
from sci0.formats.opcodes import Scope


class RewardKind(Enum):
    POINTS = auto()
    GIVES_ITEM = auto()  # to the ego
    TAKES_ITEM = auto()  # from the ego, or from wherever else it is


class Reward(NamedTuple):
    """A reward is a place in a script that changes the score or an item's owner."""

    kind: RewardKind
    number: int | None  # the points, which may be negative, or the item's number. It is None if it is computed.
    site: Site
    inner_sites: tuple[Site, ...] = ()  # If `site` calls a wrapper, these lead on from there to the change itself.

    @property
    def change(self) -> Change:
        return Change(self.site, self.inner_sites)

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

    @cached_property
    def all(self) -> list[Reward]:
        """These are all the rewards, in the order of their scripts and offsets."""
        rewards = []
        for change in ChangeFinder(self._flow, lambda step, script: any(self._changes(step, script))):
            script, _, step, *_ = change.innermost
            if step and not _is_mechanism(change.site):
                for kind, number in self._changes(step, script):
                    rewards.append(Reward(kind, number if isinstance(number, int) else None, *change))
        return rewards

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


def _is_mechanism(site: Site) -> bool:
    """This function says whether a site is in a method that only does what it is asked, such as `changeScore:`."""
    return isinstance(site.within, Routine) and site.within.name in (CHANGE_SCORE, GET_ITEMS, PUT_ITEM, *SETS_OWNER)
