"""A campaign is one run of the explorer: its fuzzers take turns on the process pool, and their failures are shrunk.

The fuzzers take turns in a fixed order, and what a fuzzer does in its n-th turn depends only on its plan and the seed.
The results therefore depend on the seed and the number of turns, and not on the cores. For the same reason any process
can stand in for a lost worker: it plays that fuzzer's earlier turns again, and goes on from there.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from sci0.analysis.effects import Site
from sci0.authoring.explorer.fuzzer import Fuzzer, FuzzerPlan, Turn
from sci0.authoring.explorer.harness import Harness, Opening
from sci0.authoring.explorer.mutators import BranchMutator
from sci0.authoring.explorer.results import Results, ShrinkJob
from sci0.authoring.explorer.shrinking import Replayed, replay, shrink
from sci0.authoring.pool import ProcessPool, Task
from sci0.formats.game import Game

_FEWEST_FUZZERS = 4  # A lone room is split among this many, so that it keeps several cores busy.
_FUZZERS_FOR_SHARED_CODE = 4  # On the average, this many work on each branch of the scripts that all rooms share.
_ROUNDS_AHEAD = 2  # This many rounds of turns are queued, so that no worker waits for the slowest.


def plan_fuzzers(rooms: list[int], from_the_start: bool) -> list[FuzzerPlan]:
    """This function returns a plan for each fuzzer: one or more for each room, and perhaps one for the whole game.

    It must not look at the number of cores, or the results would depend on that.
    """
    parts = max(1, _FEWEST_FUZZERS // max(len(rooms), 1))
    shared_chance = _FUZZERS_FOR_SHARED_CODE / max(parts * len(rooms), _FUZZERS_FOR_SHARED_CODE)
    plans = [FuzzerPlan(room, part, parts, shared_chance) for room in rooms for part in range(parts)]
    return [FuzzerPlan(None), *plans] if from_the_start else plans


@dataclass(frozen=True)
class TurnJob:
    """This job asks for one turn of one fuzzer. Both are counted from 0."""

    fuzzer: int
    turn: int


@dataclass
class JobRunner:
    """The job runner is the pool's function. Each process has a copy, with a running game and fuzzers of its own."""

    game: Game
    opening: Opening
    plans: list[FuzzerPlan]
    seed: int
    _fuzzers: dict[int, Fuzzer] = field(default_factory=dict)

    def __call__(self, job: TurnJob | ShrinkJob) -> Turn | Replayed | None:
        if isinstance(job, ShrinkJob):
            return shrink(self.harness, job.failure, job.route)
        return self._take_turn(job)

    @cached_property
    def harness(self) -> Harness:
        return Harness(self.game, self.opening)

    @cached_property
    def _mutator(self) -> BranchMutator:
        return BranchMutator(self.harness)

    def _take_turn(self, job: TurnJob) -> Turn:
        fuzzer = self._fuzzers.get(job.fuzzer)
        if fuzzer is None or fuzzer.turns > job.turn:
            plan = self.plans[job.fuzzer]
            fuzzer = Fuzzer(self.harness, self._mutator, plan, self._entrances(plan.room), self.seed)
            self._fuzzers[job.fuzzer] = fuzzer
        while fuzzer.turns < job.turn:  # Another process took these turns, and has reported them.
            fuzzer.take_turn()
        return fuzzer.take_turn()

    def _entrances(self, room: int | None) -> list[int]:
        """This method returns the rooms that lead to a room, or else its own number, for its default entrance."""
        if room is None:
            return []
        survey = self.harness.survey
        neighbours = [
            other
            for other in survey.rooms
            if other != room and any(way.to == room and survey.is_likely_open(way) for way in survey.exits(other))
        ]
        return neighbours or [room]


class Campaign:
    """A campaign gives the fuzzers their turns on the process pool, and gathers the results.

    The caller owns the loop and the clock: it calls `advance` for as long as it likes. No call here takes longer than
    one turn or one shrink. `most_turns` keeps the workers from running ahead of a run that is to stop there.
    """

    def __init__(self, runner: JobRunner, processes: int, most_turns: int | None) -> None:
        self._runner = runner
        self._most_turns = most_turns
        self._pool = ProcessPool(runner, min(processes, len(runner.plans)) - 1)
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
        """This is the number of complete rounds. In a round, every fuzzer has one turn."""
        return self.results.turns // len(self._runner.plans)

    def advance(self) -> None:
        """This method runs a queued task or waits briefly, and then adds the next turn to the results if it is done."""
        if self._queued_turns[0].advance():
            self.results.add_turn(self._queued_turns.popleft().result())
            self._queue_turns()

    def _queue_turns(self) -> None:
        fuzzers = len(self._runner.plans)
        end = self.results.turns + _ROUNDS_AHEAD * fuzzers
        if self._most_turns is not None:
            end = min(end, self._most_turns)
        for number in range(self.results.turns + len(self._queued_turns), end):
            turn, fuzzer = divmod(number, fuzzers)
            self._queued_turns.append(self._pool.submit(TurnJob(fuzzer, turn), affinity=fuzzer))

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
