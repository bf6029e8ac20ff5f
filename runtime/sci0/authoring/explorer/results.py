"""The results of a campaign are its coverage and its failures, each with the best way there that is known so far."""

from dataclasses import dataclass, field
from typing import TypeVar

from sci0.authoring.explorer.failures import Failure, FailureKey, Shortcut, first_jump, shortcut_in
from sci0.authoring.explorer.shrinking import Replayed
from sci0.authoring.explorer.strategy import Turn
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog

T = TypeVar("T")


@dataclass(frozen=True)
class ShrinkJob:
    """This job asks for a failure to be shrunk and replayed."""

    failure: Failure
    route: InputLog | None  # It leads by play alone to the room that the failure jumps to.


@dataclass
class Results:
    """This class gathers the coverage and the failures of a campaign.

    Only the `confirmed` failures are reported. Their scenes have failed in the same way in a new game.
    """

    unreachable_rooms: set[int] = field(default_factory=set)
    turns: int = 0
    cases: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    confirmed: dict[FailureKey, Replayed] = field(default_factory=dict)
    _observations: list[object] = field(default_factory=list)
    _found: dict[FailureKey, Failure] = field(default_factory=dict)
    _routes: dict[int, InputLog] = field(default_factory=dict)
    _last_jobs: dict[FailureKey, ShrinkJob] = field(default_factory=dict)

    def shortcut(self, failure: Failure) -> Shortcut:
        return shortcut_in(failure.log, self.unreachable_rooms)

    def observed(self, kind: type[T]) -> list[T]:
        """This method returns the strategies' observations of one type, in the order of their turns."""
        return [observation for observation in self._observations if isinstance(observation, kind)]

    def add_turn(self, turn: Turn) -> None:
        """This method adds the coverage and the failures of a turn.

        Of two ways to one failure, it keeps the one that is nearer to real play, and then the shorter.
        """
        self.turns += 1
        self.cases += turn.cases
        self.coverage.add(turn.coverage)
        self._observations += turn.observations
        self._routes = turn.routes | self._routes
        for failure in turn.failures:
            rivals = (self._found.get(failure.key, failure), failure)
            self._found[failure.key] = min(rivals, key=lambda rival: (self.shortcut(rival), len(rival.log)))

    def shrink_jobs(self) -> list[ShrinkJob]:
        """This method returns a job for each failure that is new, or that now has a way nearer to real play."""
        jobs = []
        for failure in self._found.values():
            room = first_jump(failure.log)
            job = ShrinkJob(failure, None if room is None else self._routes.get(room))
            if self._is_worth_doing(job):
                jobs.append(job)
        return jobs

    def _is_worth_doing(self, job: ShrinkJob) -> bool:
        last_job = self._last_jobs.get(job.failure.key)
        confirmed = self.confirmed.get(job.failure.key)
        if last_job is None or confirmed is None:
            return job != last_job
        if self.shortcut(confirmed.failure) is Shortcut.NONE:
            return False
        return job.route != last_job.route or self.shortcut(job.failure) < self.shortcut(last_job.failure)

    def add_replayed(self, job: ShrinkJob, replayed: Replayed | None) -> None:
        """This method records the outcome of a shrink job, which is None if the failure did not happen again."""
        key = job.failure.key
        self._last_jobs[key] = job
        earlier = self.confirmed.get(key)
        if replayed and (earlier is None or self.shortcut(replayed.failure) < self.shortcut(earlier.failure)):
            self.confirmed[key] = replayed
