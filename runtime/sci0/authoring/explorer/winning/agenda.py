"""An agenda lists the goals that are worth trying in one state of a game.

It starts from the points that have not been won, the items that the ego lacks, and the rooms' exits. A goal is *ready*
if some approach to it has no requirement that is known to fail. Otherwise the steps that would meet those requirements
become goals too, and so on back. A step in the goal's own script does not: the pursuit of the goal takes it on the way.

The agenda only ever asks for more. It never asks for an item to be thrown away, or for a global to be put back as it
began, since all that could gain is points that were won before.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from enum import Enum, auto
from typing import NamedTuple

from sci0.analysis.changes import Change
from sci0.analysis.conventions import CHANGE_STATE, CONTROL_MESSAGES, SET_SCRIPT
from sci0.analysis.rewards import Reward, RewardKind
from sci0.authoring.explorer.goals import Instruction
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.requirements import CARRIED, ItemOwner, Requirement, VariableValue
from sci0.authoring.explorer.winning.dependencies import (
    Approach,
    Effect,
    Reader,
    assuming,
    dependencies_of,
    facts_on_entry,
    initial_value,
)

_NOBODY = -3  # an owner that no game tests for


class Purpose(Enum):
    """A purpose says why a goal is worth trying."""

    GAIN = auto()  # It gives points or an item, or something that those need.
    EXIT = auto()
    LOSS = auto()  # It takes an item from the ego, which may lead to a dead end.
    REACTION = auto()  # It starts a Script, which may help in a way that cannot be read.


class Aim(NamedTuple):
    """An aim is a goal, with some approaches to it that start in one script. Each try takes the next of those."""

    goal: Change
    approaches: tuple[Approach, ...]
    purpose: Purpose


class Agenda:
    """An agenda is made for the game as it is at that moment.

    `done` has the goals that this play has reached, each with the score at that time. A goal that another one needs may
    be reached again, as when an item has been used up, but only after the score has risen.
    Goals that are `postponed` get no aims.
    """

    def __init__(
        self, harness: Harness, done: Mapping[Instruction, int], score: int, postponed: Set[Instruction]
    ) -> None:
        self._survey = survey = harness.survey
        self._dependencies = dependencies_of(survey)
        self._done = done
        self._score = score
        self._read = facts_on_entry(harness)
        self._ready: dict[Change, list[Approach]] = {}
        self._lacking: dict[Change, list[Change]] = defaultdict(list)  # by goal, the goals that would make it ready
        self._aims: dict[int, list[Aim]] = defaultdict(list)  # by the script in which their approaches start
        self._scripts_with_reactions: set[int] = set()
        self.wanted: set[Instruction] = set()  # Reaching any of these is progress.

        exits = self._dependencies.exits
        goals = list(
            dict.fromkeys([*(reward.change for reward in survey.rewards.all if self._is_wanted(reward)), *exits])
        )
        listed = set(goals)
        for goal in goals:  # The list grows.
            if goal.instruction in postponed:
                continue
            if goal not in exits:
                self.wanted.add(goal.instruction)
            for aim in self._aims_at(goal, Purpose.EXIT if goal in exits else Purpose.GAIN):
                self._aims[aim.approaches[0].script].append(aim)
            for needed in () if self.ready_approaches(goal) else self._lacking[goal]:
                if needed not in listed:
                    listed.add(needed)
                    goals.append(needed)
        self._add_losses()

    def _add_losses(self) -> None:
        """This method adds the ways to lose an item, apart from those that are typed to gain something."""
        losses = filter(self._is_carried, self._survey.rewards.of_kind(RewardKind.TAKES_ITEM))
        for aim in (aim for loss in losses for aim in self._aims_at(loss.change, Purpose.LOSS)):
            approach = aim.approaches[0]
            aims = self._aims[approach.script]
            others = (other for found in aims if found.purpose is Purpose.GAIN for other in found.approaches)
            if not any(other.way.specs == approach.way.specs != () for other in others):
                aims.append(aim)

    def _is_carried(self, reward: Reward) -> bool:
        return reward.number is not None and self._read(ItemOwner(reward.number)) == CARRIED

    def _is_wanted(self, reward: Reward) -> bool:
        if reward.change.instruction in self._done:
            return False
        if reward.kind is RewardKind.POINTS:
            return reward.number is None or reward.number > 0
        return reward.kind is RewardKind.GIVES_ITEM and reward.number is not None and not self._is_carried(reward)

    # Aims

    def aims_in(self, script: int) -> list[Aim]:
        """This method returns the aims whose approaches start in a script."""
        if script not in self._scripts_with_reactions:
            self._scripts_with_reactions.add(script)
            aims = (aim for goal in self._reactions(script) for aim in self._aims_at(goal, Purpose.REACTION))
            self._aims[script] += (aim for aim in aims if aim.approaches[0].script == script)
        return self._aims[script]

    def _reactions(self, script: int) -> Iterator[Change]:
        survey = self._survey
        for site, _ in survey.calls(CHANGE_STATE, SET_SCRIPT, *CONTROL_MESSAGES) if script in survey.rooms else ():
            if site.script == script and site.within and site.within.name != CHANGE_STATE:
                yield Change(site)

    def _aims_at(self, goal: Change, purpose: Purpose) -> Iterator[Aim]:
        """This method groups a goal's ready approaches. Where a variable says where an exit leads, each is apart."""
        leads_anywhere = purpose is Purpose.EXIT and self._dependencies.exits[goal] is None
        groups = defaultdict(list)
        for approach in filter(self._can_be_tried, self.ready_approaches(goal)):
            if approach.way.specs or purpose is not Purpose.REACTION:
                groups[approach.way.start if leads_anywhere else approach.script].append(approach)
        return (Aim(goal, tuple(group), purpose) for group in groups.values())

    def _can_be_tried(self, approach: Approach) -> bool:
        """There is nothing to try for what happens at once on entering a room, or for what the class library does."""
        if approach.way.starts_on_entry:
            return approach.way.is_by_script or bool(approach.unmet(self._read))
        return bool(approach.way.specs) or not self._survey.conventions.is_library(approach.script)

    def allows(self, aim: Aim) -> bool:
        """This method says whether an aim, which may come from another agenda, is ready."""
        return aim.approaches[0] in self.ready_approaches(aim.goal)

    # What is ready, and what is lacking

    def ready_approaches(self, goal: Change) -> list[Approach]:
        """This method returns the approaches to a goal whose requirements hold, or can be met in the same script."""
        if goal not in self._ready:
            self._ready[goal] = []  # in case it needs itself
            approaches = self._dependencies.approaches(goal)
            self._ready[goal] = [approach for approach in approaches if self._is_ready(goal, approach)]
        return self._ready[goal]

    def _is_ready(self, goal: Change, approach: Approach) -> bool:
        lacking: list[Change] = []
        for requirement in approach.unmet(self._read):
            nearby = self.steps_nearby(requirement, approach, self._read)
            if any(map(self.ready_approaches, nearby)):
                continue
            needed = [
                *self._steps_elsewhere(requirement, approach),
                *(step for near in nearby for step in self._lacking[near]),
            ]
            if not needed:
                return False
            lacking += needed
        self._lacking[goal] += dict.fromkeys(lacking)
        return not lacking

    def steps_nearby(self, requirement: Requirement, approach: Approach, read: Reader) -> list[Change]:
        """This method returns the stores in an approach's own script that may meet one of its requirements."""
        effects = self._dependencies.effects_that_meet(requirement, read)
        return [effect.change for effect in effects if _is_nearby(effect, approach) and self._may_repeat(effect)]

    def _steps_elsewhere(self, requirement: Requirement, approach: Approach) -> Iterator[Change]:
        for effect in self._dependencies.effects_that_meet(requirement, self._read):
            if (
                not _is_nearby(effect, approach)
                and self._may_repeat(effect)
                and not self._is_undoing(effect, requirement)
            ):
                yield effect.change

    def _may_repeat(self, effect: Effect) -> bool:
        instruction = effect.change.instruction
        return instruction not in self._done or self._done[instruction] < self._score

    def _is_undoing(self, effect: Effect, requirement: Requirement) -> bool:
        """This method says whether an effect only puts a variable back as it began, or gets rid of an item."""
        if isinstance(effect.fact, VariableValue):
            return effect.value == initial_value(self._survey, effect.fact)
        return requirement.holds(assuming(effect.fact, _NOBODY, self._read)) is not False


def _is_nearby(effect: Effect, approach: Approach) -> bool:
    """An effect is nearby if it sets a local, or if it sets a global in the script where an approach starts."""
    fact = effect.fact
    return isinstance(fact, VariableValue) and (fact.script != 0 or effect.change.site.script == approach.script)
