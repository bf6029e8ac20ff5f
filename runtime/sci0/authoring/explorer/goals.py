"""A goal is one way out of a branch that play has come to, but has never taken. The frontier is a fuzzer's goals.

The frontier gives out first the goals that lead to the most code. A goal that takes a forced state waits until there
are no others, since by then play has often come to that state by itself.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from sci0.analysis.conventions import CHANGE_STATE
from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, ScriptObject
from sci0.analysis.ways import landing
from sci0.authoring.explorer.corpus import FuzzCase
from sci0.authoring.explorer.requirements import Formula, NextState, Requirement, RequirementReader, VariableValue
from sci0.driver.coverage import Coverage

Instruction = tuple[int, int]  # a script's number, and an offset in it


@dataclass(eq=False)
class Goal:
    """A goal is one outcome of a branch's condition."""

    routine: Routine
    condition: Condition
    outcome: bool
    target: int  # the offset of the instruction that then runs
    reader: RequirementReader

    @property
    def script(self) -> int:
        return self.routine.script

    @property
    def answers_the_player(self) -> bool:
        """A goal in a `handleEvent` or a `doit` can be tried at any time. Any other needs its routine to be called."""
        return self.routine.name in ("handleEvent", "doit")

    @cached_property
    def own_requirements(self) -> list[Requirement]:
        """These come from the branch's own condition. There are none if that is not understood."""
        return self.reader.of_outcome(self.routine, self.condition.value, self.outcome)

    @cached_property
    def requirements(self) -> list[Requirement]:
        """These are the branch's own, and then those of the conditions around it."""
        return self.own_requirements + self.reader.on_the_way_to(self.routine, self.condition)

    @cached_property
    def state(self) -> tuple[ScriptObject, int] | None:
        """This is the Script and the state that the goal begins, if it is a case of a `changeState`."""
        match self.own_requirements:
            case [Requirement(Formula("eq?", NextState(owner), int(state)), True)]:
                return owner, state
        return None


class ScriptGoals:
    """This class holds every goal that one script could give, with what the script's branches test."""

    def __init__(self, survey: Survey, reader: RequirementReader, script: int) -> None:
        self.by_branch: dict[int, list[Goal]] = {}  # by the offset of the branch
        for routine, step in survey.program.steps(script):
            if isinstance(step, Condition):
                self.by_branch[step.at] = [
                    Goal(routine, step, outcome, landing(routine, step.at, outcome), reader)
                    for outcome in (True, False)
                ]
        goals = [goal for pair in self.by_branch.values() for goal in pair]
        self.branches = _bits(self.by_branch)
        self.states = {goal.state: goal for goal in goals if goal.routine.name == CHANGE_STATE and goal.state}
        self.state_machines = list(dict.fromkeys(owner for owner, _ in self.states))
        quantities = (
            quantity
            for first, _ in self.by_branch.values()
            for found in first.own_requirements
            for quantity in found.quantities
        )
        self.tested = list(dict.fromkeys(quantity for quantity in quantities if isinstance(quantity, VariableValue)))


class GameGoals:
    """This class reads the goals of each script when they are first asked for. All fuzzers of a game share one."""

    def __init__(self, survey: Survey) -> None:
        reader = RequirementReader(survey)
        self.of_script = cache(lambda script: ScriptGoals(survey, reader, script))


goals_of = lru_cache(maxsize=2)(GameGoals)


def _bits(offsets: Iterable[int]) -> int:
    return sum(1 << offset for offset in set(offsets))


def _offsets(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def with_ways_there(survey: Survey, aim: Iterable[Instruction]) -> set[Instruction]:
    """This function returns some instructions, with the calls that begin the ways to them from other routines."""
    found = set(aim)
    for script in {script for script, _ in found}:
        for routine, step in survey.program.steps(script):
            if (script, step.at) in found:
                ways = survey.ways.to_site(Site(script, routine, step))
                found |= {(way.start.script, way.start.offset or 0) for way in ways}
    return found


class Attempt(NamedTuple):
    """An attempt is one try at a goal."""

    goal: Goal
    came_by: FuzzCase  # the test case that came to the goal's branch
    repeats_it: bool = False  # whether the try is to build on that case, since the requirements alone were not enough
    may_force: bool = False


class Frontier:
    """A frontier keeps the attempts that a fuzzer has yet to make. `coverage` is all that the fuzzer has reached."""

    def __init__(self, coverage: Coverage, aim: Iterable[Instruction], ways_to_aim: Iterable[Instruction]) -> None:
        self._coverage = coverage
        self._aim = frozenset(aim)
        self._ways_to_aim = Coverage()
        for script, offset in ways_to_aim:
            self._ways_to_aim.code[script] |= 1 << offset
        self._waiting: list[tuple[tuple[bool, bool, bool, int], int, Attempt]] = []  # a heap, by rank and then by age
        self._ages = count()

    def is_reached(self, goal: Goal) -> bool:
        """Both goals of a branch in the aim are tried, since a target may have run without the branch going there."""
        return self._coverage.has_run(goal.script, goal.target) and (goal.script, goal.condition.at) not in self._aim

    def aims_at(self, script: int) -> bool:
        return bool(self._ways_to_aim.code.get(script))

    def leads_to_aim(self, goal: Goal) -> bool:
        """This method says whether some of the aim, or of a way to it, lies behind a goal and has not run."""
        behind = self._code_behind(goal)
        return bool(self._ways_to_aim.code[goal.script] >> behind.start & (1 << len(behind)) - 1)

    def is_aimed_at(self, goal: Goal) -> bool:
        return self.leads_to_aim(goal) or (goal.script, goal.condition.at) in self._aim

    def new_goals(self, goals: ScriptGoals, new_code: int) -> Iterator[Goal]:
        """This method yields the goals at the branches among some code, which has a bit for each offset."""
        for offset in _offsets(new_code & goals.branches):
            yield from (goal for goal in goals.by_branch[offset] if not self.is_reached(goal) and goal.own_requirements)

    def add(self, attempt: Attempt, is_others: bool = False) -> None:
        """This method queues an attempt. One that is left to other fuzzers of the room comes after all the rest."""
        goal = attempt.goal
        rank = (not self.is_aimed_at(goal), is_others, attempt.may_force, -len(self._code_behind(goal)))
        heapq.heappush(self._waiting, (rank, next(self._ages), attempt))

    def _code_behind(self, goal: Goal) -> range:
        """This method returns the offsets from a goal's target up to the next instruction that has run."""
        later = self._coverage.code[goal.script] >> goal.target
        end = next(reversed(goal.routine.code)) + 1
        return range(goal.target, min(goal.target + next(_offsets(later), end), end))

    def __len__(self) -> int:
        return len(self._waiting)

    def peek(self) -> Attempt | None:
        """This method returns the best attempt at a goal that is still not reached."""
        while self._waiting and self.is_reached(self._waiting[0][-1].goal):
            heapq.heappop(self._waiting)
        return self._waiting[0][-1] if self._waiting else None

    def pop(self) -> Attempt | None:
        return heapq.heappop(self._waiting)[-1] if self.peek() else None
