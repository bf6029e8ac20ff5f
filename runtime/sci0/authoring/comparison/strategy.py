"""This strategy looks for divergences in one room. It lets a fuzzer find the way, and puts its play on trial.

The fuzzer plays one build, aimed at the edits. Whenever it has run an edit in a new way, its log is played on both
builds. If the edit took part there and nothing differed, that log is a lead, and its `follow_ups` are tried too.
"""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from random import Random
from typing import NamedTuple

from sci0.authoring.comparison.alignment import Build
from sci0.authoring.comparison.builds import BuildHarness, Builds
from sci0.authoring.comparison.divergences import Divergence
from sci0.authoring.comparison.edits import Edit, Involvement
from sci0.authoring.comparison.follow_ups import follow_ups
from sci0.authoring.comparison.recording import LONG_WAIT, PAUSE, Log
from sci0.authoring.comparison.trials import Trial
from sci0.authoring.explorer.failures import is_state_change
from sci0.authoring.explorer.fuzzer import Fuzzer, FuzzerPlan
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.strategy import Strategy, Turn
from sci0.driver.actions import Dismiss, Say, Wait

_LEADS_FOR_AN_EDIT = 3
_MOST_WAITS = 2  # long waits that are put into one log, to let a build that is only slower catch up


class EditProgress(NamedTuple):
    """This says that a trial has come nearer to an edit than any earlier one of its strategy."""

    edit: int  # its position in the list of all edits
    involvement: Involvement


@dataclass(frozen=True)
class ComparisonPlan:
    """This plan aims at some of the edits, in one room of one build."""

    room: int
    build: Build
    edits: tuple[Edit, ...]  # all of them, since any may be to blame for a difference
    targets: tuple[int, ...]  # the positions of those to aim at
    weight: float = 1

    def start(self, harness: Harness, seed: int) -> Strategy:
        assert isinstance(harness, BuildHarness)
        return Comparer(harness.builds, self, seed)


class Comparer(Strategy):
    """A comparer gives half of its work to the fuzzer, and half to trials. The most promising trials go first."""

    def __init__(self, builds: Builds, plan: ComparisonPlan, seed: int) -> None:
        self._builds = builds
        self._plan = plan
        self._harness = builds.harnesses[plan.build]
        aim = frozenset(place for target in plan.targets for place in plan.edits[target].aim(plan.build))
        self._fuzzer = Fuzzer(self._harness, FuzzerPlan(plan.room, aim=aim), seed)
        self._random = Random(f"{seed} {plan.room}")
        self._explained: set[int] = set()
        self._involvements = dict.fromkeys(plan.targets, Involvement.NONE)
        self._leads: Counter[int] = Counter()
        self._seen: set[Hashable] = set()
        self._promising: deque[tuple[Log, Build]] = deque()
        self._others: deque[Iterator[Log]] = deque()  # They take turns.
        self._work_ahead = 0  # how much more work the fuzzer has had than the other trials

    @property
    def _open_targets(self) -> list[int]:
        return [target for target in self._plan.targets if target not in self._explained]

    @property
    def is_finished(self) -> bool:
        """An edit that has run without making a difference is given up once all that is queued has been tried."""
        all_have_run = all(self._involvements[target] is Involvement.CERTAIN for target in self._open_targets)
        is_idle = self._fuzzer.is_finished and not self._promising and not self._others
        return not self._open_targets or (all_have_run and is_idle)

    def play(self, turn: Turn) -> None:
        old, new = self._builds.harnesses
        old_work, new_work = old.work, new.work
        direction = self._play_next(turn)
        new.charge(old.work - old_work)
        self._work_ahead += direction * (new.work - new_work)

    def _play_next(self, turn: Turn) -> int:
        """This method plays a trial or a test case. It returns 1 for the fuzzer's work, and -1 for what rivals it."""
        if self._promising:
            self._try(*self._promising.popleft(), turn)
            return 0
        if self._others and (self._work_ahead > 0 or self._fuzzer.is_finished):
            logs = self._others.popleft()
            if log := next(logs, None):
                self._others.append(logs)
                self._try(log, self._plan.build, turn)
            return -1
        self._consider(self._fuzzer.run_next(Turn()))
        return 1

    def _is_first(self, *key: Hashable) -> bool:
        is_first = key not in self._seen
        self._seen.add(key)
        return is_first

    def _consider(self, execution: Execution) -> None:
        """This method queues the fuzzer's log if it is an entrance, or has run some edit in a new way."""
        build = self._plan.build
        log = tuple(execution.log)
        acts = [action for action in execution.played if not isinstance(action, Wait | Dismiss)]
        is_entrance = not execution.earlier and len(acts) == 1
        is_promising = is_entrance
        is_new = False
        for target in self._open_targets:
            edit = self._plan.edits[target]
            ran = frozenset(place for place in edit.aim(build) if execution.coverage.has_run(*place))
            if ran:
                is_promising |= self._is_first(target, ran, execution.is_forced)
                is_promising |= self._is_first(target, ran, *filter(is_state_change, acts))
            if ran or edit.may_show_at_any_time:
                is_new |= self._is_first(target, ran, *acts)
            if build is Build.NEW and (is_entrance or ran) and self._is_first("inputs", target, ran):
                self._queue_inputs(edit, log)
        if is_promising:
            self._promising.append((log, build))
        elif is_new:
            self._others.append(iter([log]))

    def _queue_inputs(self, edit: Edit, log: Log) -> None:
        """This method queues an edit's own inputs after a log, or in place of the sentence with which that ends."""
        last = max(index for index, action in enumerate(log) if not isinstance(action, Wait | Dismiss))
        start = log[:last] if isinstance(log[last], Say) else log
        for actions in edit.inputs:
            self._promising.append(((*start, *actions, PAUSE), Build.NEW))

    def _try(self, log: Log, written_for: Build, turn: Turn) -> None:
        if not self._is_first(log):
            return
        first_move = 0
        for _ in range(_MOST_WAITS + 1):
            trial = Trial(self._builds, self._plan.edits, log, written_for)
            self._note_progress(trial, log, turn)
            late = self._report(trial, first_move, turn)
            if late is None:
                return
            log = (*chain(*trial.moves[: late + 1]), LONG_WAIT, *chain(*trial.moves[late + 1 :]))
            first_move = late + 2
            if late + 1 >= len(trial.moves):
                return

    def _report(self, trial: Trial, first_move: int, turn: Turn) -> int | None:
        """This method reports a trial's new divergences. It stops at a move that differs only in timing, if any."""
        for suspect in trial.suspects(first_move):
            if not set(suspect.causes).intersection(self._open_targets):
                continue
            confirmed = trial.confirmed(suspect)
            if confirmed is None:
                return len(suspect.moves) - 1
            shrunk = trial.shrunk(confirmed)
            turn.observations.append(
                Divergence.of(shrunk, self._plan.edits, self._plan.room, self._builds.harnesses[Build.NEW])
            )
            self._explained.update(shrunk.causes)
        return None

    def _note_progress(self, trial: Trial, log: Log, turn: Turn) -> None:
        for move in trial.recordings:
            turn.coverage.add(move[Build.NEW].coverage)
        for target in self._open_targets:
            best = max(involvements[target] for involvements in trial.involvements)
            if best > self._involvements[target]:
                self._involvements[target] = best
                turn.observations.append(EditProgress(target, best))
            is_lead = best is Involvement.CERTAIN and trial.is_complete
            if is_lead and self._leads[target] < _LEADS_FOR_AN_EDIT:
                self._leads[target] += 1
                self._others.append(
                    self._until_explained(target, follow_ups(self._builds, log, self._plan.build, self._random))
                )

    def _until_explained(self, target: int, logs: Iterator[Log]) -> Iterator[Log]:
        return takewhile(lambda _: target not in self._explained, logs)
