"""A campaign is one run of the explorer: its strategies take turns on the process pool, and their failures are shrunk.

The strategies take turns in a fixed order, and what one does in its n-th turn depends only on its plan and the seed.
The results therefore depend on the seed and the number of turns, and not on the cores. For the same reason any process
can stand in for a lost worker: it plays that strategy's earlier turns again, and goes on from there.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from sci0.analysis.effects import Site
from sci0.authoring.explorer.fuzzer import FuzzerPlan
from sci0.authoring.explorer.harness import Harness, Opening
from sci0.authoring.explorer.results import Results, ShrinkJob
from sci0.authoring.explorer.shrinking import Replayed, replay, shrink
from sci0.authoring.explorer.strategy import Plan, Turn, TurnTaker
from sci0.authoring.explorer.winning.search import ScorePlan
from sci0.authoring.pool import ProcessPool, Task
from sci0.formats.game import Game

_FEWEST_FUZZERS = 4  # A lone room is split among this many, so that it keeps several cores busy.
_LONGEST_ROUND = 24  # in whole turns. More rooms get shorter turns, so that even a short run is fair to the last.
_SEARCH_WEIGHT = 4  # The search for points has many rooms, so its turns are at least this much longer than a fuzzer's.
_SEARCH_SHARE = 0.1  # In a large game, it has this much weight for each room.
_SEARCHES = 2  # for points, in a campaign that does nothing else. Each makes choices of its own, and keeps a core busy.
_ROUNDS_AHEAD = 2  # This many rounds of turns are queued, so that no worker waits for the slowest.


def plan_campaign(rooms: list[int], from_the_start: bool) -> list[Plan]:
    """This function returns the plans of a campaign: one or more for each room, and perhaps one for the whole game.

    It must not look at the number of cores, or the results would depend on that.
    """
    parts = max(1, _FEWEST_FUZZERS // max(len(rooms), 1))
    others = {room: tuple(other for other in rooms if other != room) for room in rooms}
    weight = min(_LONGEST_ROUND / max(len(rooms), 1), 1)
    plans: list[Plan] = [
        FuzzerPlan(room, part, parts, others[room], weight=weight) for room in rooms for part in range(parts)
    ]
    search = ScorePlan(weight * max(_SEARCH_WEIGHT, _SEARCH_SHARE * len(rooms)))
    return [search, *plans] if from_the_start else plans


def plan_for_points() -> list[Plan]:
    """This function returns the plans of a campaign that only plays from the start of the game, for points."""
    return [ScorePlan(_SEARCH_WEIGHT, number) for number in range(_SEARCHES)]


@dataclass(frozen=True)
class TurnJob:
    """This job asks for one turn of one plan's strategy. Both are counted from 0."""

    plan: int
    turn: int


@dataclass
class JobRunner:
    """The job runner is the pool's function. Each process has a copy, with its own running game and strategies."""

    game: Game
    opening: Opening
    plans: Sequence[Plan]
    seed: int
    _turn_takers: dict[int, TurnTaker] = field(default_factory=dict)

    def __call__(self, job: TurnJob | ShrinkJob) -> Turn | Replayed | None:
        if isinstance(job, ShrinkJob):
            return shrink(self.harness, job.failure, job.route)
        return self._take_turn(job)

    @cached_property
    def harness(self) -> Harness:
        return Harness(self.game, self.opening)

    def _take_turn(self, job: TurnJob) -> Turn:
        taker = self._turn_takers.get(job.plan)
        if taker is None or taker.turns > job.turn:
            taker = self._turn_takers[job.plan] = TurnTaker(self.harness, self.plans[job.plan], self.seed)
        while taker.turns < job.turn:  # Another process took these turns, and has reported them.
            taker.take_turn()
        return taker.take_turn()


def _spread(plans: Sequence[Plan], processes: int) -> list[int]:
    """This function returns a process for each plan, so that the processes get about the same weight."""
    loads = [0.0] * processes
    chosen = [0] * len(plans)
    for number, plan in sorted(enumerate(plans), key=lambda numbered: -numbered[1].weight):
        chosen[number] = loads.index(min(loads))
        loads[chosen[number]] += plan.weight
    return chosen


class Campaign:
    """A campaign gives the strategies their turns on the process pool, and gathers the results.

    The caller owns the loop and the clock: it calls `advance` for as long as it likes. No call here takes longer than
    one turn or one shrink. `most_turns` keeps the workers from running ahead of a run that is to stop there.
    """

    def __init__(self, runner: JobRunner, processes: int, most_turns: int | None) -> None:
        self._runner = runner
        self._most_turns = most_turns
        processes = max(min(processes, len(runner.plans)), 1)
        self._pool = ProcessPool(runner, processes - 1)
        self._process_of_plan = _spread(runner.plans, processes)
        self._finished_plans: set[int] = set()
        self._queued_turns: deque[Task[TurnJob | ShrinkJob, Any]] = deque()
        self.survey = runner.harness.survey
        self.results = Results()
        self.results.coverage.add(runner.harness.opening_coverage)

    def __enter__(self) -> Self:
        self._queue_turns()
        # The workers start while this is worked out.
        self.results.unreachable_rooms = {room for room in self.survey.rooms if not self.survey.is_live(Site(room))}
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.__exit__()

    @property
    def rounds(self) -> int:
        """This is the number of complete rounds. In a round, every strategy has one turn."""
        return self.results.turns // len(self._runner.plans)

    @property
    def is_finished(self) -> bool:
        """A campaign is finished when none of its strategies has anything left to try."""
        return len(self._finished_plans) == len(self._runner.plans)

    def advance(self) -> None:
        """This method runs a queued task or waits briefly, and then adds the next turn to the results if it is done."""
        if self._queued_turns[0].advance():
            turn: Turn = self._queued_turns.popleft().result()
            if turn.is_last:
                self._finished_plans.add(self.results.turns % len(self._runner.plans))
            self.results.add_turn(turn)
            self._queue_turns()

    def _queue_turns(self) -> None:
        plans = len(self._runner.plans)
        end = self.results.turns + _ROUNDS_AHEAD * plans
        if self._most_turns is not None:
            end = min(end, self._most_turns)
        for number in range(self.results.turns + len(self._queued_turns), end):
            turn, plan = divmod(number, plans)
            self._queued_turns.append(self._pool.submit(TurnJob(plan, turn), affinity=self._process_of_plan[plan]))

    def stop_fuzzing(self) -> None:
        self._pool.cancel_queued()
        self._queued_turns.clear()

    def shrink_new_failures(self) -> Iterator[None]:
        """This generator shrinks the failures that have come in since its last use. It yields after each step."""
        jobs = self.results.shrink_jobs()
        tasks: list[Task[TurnJob | ShrinkJob, Any]] = [self._pool.submit(job, urgent=True) for job in reversed(jobs)]
        for job, task in zip(jobs, reversed(tasks), strict=True):
            while not task.advance():
                yield
            self.results.add_replayed(job, task.result())
            yield

    def confirm_new_failures(self) -> None:
        """This method is the quick way to finish: it replays each new failure as it was found, and shrinks none."""
        for job in self.results.shrink_jobs():
            self.results.add_replayed(job, replay(self._runner.harness, job.failure))
