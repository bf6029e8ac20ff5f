"""This module says what each step of a game needs, and which other steps can bring that about.

A *fact* is something that the game remembers: a global, a local, or the owner of an item. A step's *approaches* are the
ways to it, with their guards put as requirements. An *effect* is a step that gives a fact a new value.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from sci0.analysis.changes import Change
from sci0.analysis.conventions import CHANGE_STATE, NEW_ROOM
from sci0.analysis.flow import ScriptVariable
from sci0.analysis.program import Routine
from sci0.analysis.rewards import Reward, RewardKind
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, Store
from sci0.analysis.ways import Way
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.requirements import (
    CARRIED,
    Formula,
    ItemOwner,
    Quantity,
    Requirement,
    RequirementReader,
    Term,
    VariableValue,
    evaluate,
)
from sci0.authoring.explorer.solver import read_state
from sci0.formats.words import word

Fact = VariableValue | ItemOwner
Reader = Callable[[Quantity], int | None]  # It returns None for a value that is not known.

_REPEATS = (1, 2, 3, 5, 10, 50)  # A step that adds to a variable may help if so many repeats of it would.


@dataclass(eq=False)
class Approach:
    """An approach is one way to a step, with its requirements in the order in which they are tested."""

    way: Way
    on_facts: list[Requirement]
    on_the_player: list[Requirement]  # what to type, press or click, and where to stand
    is_fully_read: bool  # whether every guard has become a requirement

    @property
    def script(self) -> int:
        """This is the script that the approach starts in."""
        return self.way.start.script

    def unmet(self, read: Reader) -> list[Requirement]:
        """This method returns the requirements on facts that are known not to hold."""
        return [requirement for requirement in self.on_facts if requirement.holds(read) is False]


class Effect(NamedTuple):
    """An effect is a step that gives a fact a value. The value is None if it is not understood."""

    change: Change
    fact: Fact
    value: Term

    def may_meet(self, requirement: Requirement, read: Reader) -> bool:
        """This method says whether the effect may make a requirement hold, by itself or if it is repeated."""
        now, then = read(self.fact), evaluate(self.value, read)
        if now is None or not isinstance(then, int):
            return True
        is_count = isinstance(self.value, Formula) and self.value.name in ("add", "sub")
        values = (now + times * (then - now) for times in (_REPEATS if is_count else (1,)))
        return any(requirement.holds(assuming(self.fact, value, read)) is not False for value in values)


def assuming(fact: Fact, value: int, read: Reader) -> Reader:
    """This function returns a reader that differs from another in one fact."""
    return lambda quantity: value if quantity == fact else read(quantity)


class Dependencies:
    """This class reads a game's approaches and effects when they are first asked for, and keeps them."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._reader = RequirementReader(survey)
        self.approaches = cache(self._find_approaches)
        self.effects_on = cache(self._find_effects)

    @cached_property
    def exits(self) -> dict[Change, int | None]:
        """These are the steps that change rooms, each with its room if that is a constant.

        The one in the class library, which does so at every room's edges, is left out.
        """
        exits: dict[Change, int | None] = {}
        for site, call in self._survey.calls(NEW_ROOM):
            if call.arguments and not self._survey.conventions.is_library(site.script):
                exits[Change(site)] = call.arguments[0] if isinstance(call.arguments[0], int) else None
        return exits

    def _find_approaches(self, change: Change) -> list[Approach]:
        return [self._approach(way) for way in self._survey.ways.to(change)]

    def _approach(self, way: Way) -> Approach:
        approach = Approach(way, [], [], is_fully_read=True)
        for guard in way.guards:
            requirements = self._reader.of_outcome(guard.routine, guard.value, guard.outcome)
            approach.is_fully_read &= bool(requirements)
            for requirement in requirements:
                if all(isinstance(quantity, Fact) for quantity in requirement.quantities):
                    approach.on_facts.append(requirement)
                # By the time that a Script tests a position, it has usually moved the ego itself.
                elif guard.routine.name != CHANGE_STATE:
                    approach.on_the_player.append(requirement)
        return approach

    def _find_effects(self, fact: Fact) -> list[Effect]:
        if isinstance(fact, ItemOwner):
            return self._item_effects[fact.item]
        effects = []
        for setter in self._survey.ways.setters(ScriptVariable(fact.script, fact.number)):
            _, routine, store, *_ = setter.innermost
            assert isinstance(routine, Routine) and isinstance(store, Store)
            effects.append(Effect(setter, fact, self._reader.term_of(routine, store.value)))
        return effects

    @cached_property
    def _item_effects(self) -> dict[int, list[Effect]]:
        """Of several messages in one send only the last counts, since `(gEgo get: 3 put: 3 50)` gives nothing."""
        last = {
            (reward.number, reward.change.instruction): reward
            for reward in self._survey.rewards.all
            if reward.kind is not RewardKind.POINTS
        }
        effects = defaultdict(list)
        for (item, _), reward in last.items():
            if item is not None:
                effects[item].append(Effect(reward.change, ItemOwner(item), _new_owner(reward)))
        return effects

    def effects_that_meet(self, requirement: Requirement, read: Reader) -> Iterator[Effect]:
        for fact in requirement.quantities:
            if isinstance(fact, Fact):
                yield from (effect for effect in self.effects_on(fact) if effect.may_meet(requirement, read))


dependencies_of = lru_cache(maxsize=2)(Dependencies)


def _new_owner(reward: Reward) -> int:
    """This function returns to whom an item goes. If that is computed, it is likely the room."""
    if reward.kind is RewardKind.GIVES_ITEM:
        return CARRIED
    call = reward.change.innermost.step
    owner = call.arguments[-1] if isinstance(call, Call) else None
    return owner if isinstance(owner, int) else reward.site.script


def initial_value(survey: Survey, variable: VariableValue) -> int | None:
    script = survey.program.script(variable.script)
    has_it = script is not None and 0 <= variable.number < len(script.initial_words)
    return word(script.initial_words[variable.number]) if script and has_it else None


def facts_now(harness: Harness) -> Reader:
    """This function returns a reader of the running game. A script that is not loaded has its initial locals."""

    def read(quantity: Quantity) -> int | None:
        value = read_state(harness, quantity)
        return (
            initial_value(harness.survey, quantity) if value is None and isinstance(quantity, VariableValue) else value
        )

    return read


def facts_on_entry(harness: Harness) -> Reader:
    """This function returns the facts as any room would find them if it were entered now. They do not change later.

    Each local has its initial value, and the globals that hold room numbers are unknown.
    """
    running = harness.running
    known: dict[Quantity, int | None] = {
        VariableValue(0, number): word(value) for number, value in enumerate(running.globals.values())
    }
    known |= {VariableValue(0, number): None for number in running.room_globals if number is not None}
    known |= {item: read_state(harness, item) for item in map(ItemOwner, range(len(harness.items)))}

    def read(quantity: Quantity) -> int | None:
        if quantity not in known and isinstance(quantity, VariableValue):
            known[quantity] = initial_value(harness.survey, quantity)
        return known.get(quantity)

    return read
