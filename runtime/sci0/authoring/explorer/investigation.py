"""An investigator has the oracles confirm their suspicions, and remembers the outcomes so as not to ask twice.

Most suspicions are rare, and are looked into at once. But every room can be saved, every reward can be asked for again
and every cutscene can be varied. That work waits in a queue, for when the strategy has nothing better to do.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial

from sci0.authoring.explorer import oracles
from sci0.authoring.explorer.cutscenes import cutscene_of
from sci0.authoring.explorer.failures import Failure, Shortcut, Suspicion, shortcut_in
from sci0.authoring.explorer.harness import Ending, Execution
from sci0.authoring.explorer.variations import VARIATIONS
from sci0.errors import Sci0Error


class Investigator:
    """An investigator serves one strategy.

    A script that many rooms run may raise the same suspicion in each. It is looked into only if `is_ours` is true of
    that script's number.
    """

    def __init__(self, is_ours: Callable[[int], bool] = lambda script: True) -> None:
        self._is_ours = is_ours
        self._dismissed: set[Suspicion] = set()
        self._confirmed: dict[Suspicion, Shortcut] = {}  # with the least shortcut that each has needed so far
        self._queue: deque[Callable[[], list[Failure]]] = deque()
        self._variations: deque[Iterator[Execution]] = deque()  # These find least for their cost, so they come last.
        self._has_queued: set[Hashable] = set()

    def investigate(self, execution: Execution, suspicions: list[Suspicion]) -> list[Failure]:
        """This method returns the failures that the oracles confirm at once, and queues the costly work.

        The game must be as the execution left it. The oracles play on, so it may be in any state afterwards.
        """
        costly = [suspicion for suspicion in suspicions if oracles.ORACLES[suspicion.rule].is_costly]
        for suspicion in costly:
            if self._is_new((suspicion, shortcut_in(execution.log))):
                self._queue.append(partial(self._confirm, execution, [suspicion], is_at_end=False))
        if execution.ending is Ending.COMPLETED:
            with suppress(Sci0Error):  # A script may have damaged what this looks at.
                if (cutscene := cutscene_of(execution)) and self._is_new(cutscene):
                    self._variations.extend(variation(execution) for variation in VARIATIONS)
        return self._confirm(execution, [suspicion for suspicion in suspicions if suspicion not in costly])

    @property
    def has_queued_work(self) -> bool:
        return bool(self._queue or self._variations)

    def do_queued_work(self) -> list[Failure]:
        """This method does the next job in the queue, and returns the failures that come of it."""
        return self._queue.popleft()() if self._queue else self._judge(self._variations.popleft())

    def _is_new(self, key: Hashable) -> bool:
        is_new = key not in self._has_queued
        self._has_queued.add(key)
        return is_new

    def _judge(self, executions: Iterator[Execution]) -> list[Failure]:
        """This method shows a variation's executions to all the oracles."""
        failures = []
        with suppress(Sci0Error):
            for execution in executions:
                failures += self._confirm(execution, oracles.suspicions_of(execution))
        return failures

    def _confirm(self, execution: Execution, suspicions: list[Suspicion], is_at_end: bool = True) -> list[Failure]:
        """This method asks the oracles about suspicions. `is_at_end` says if the game is as the execution left it.

        A groundless suspicion is not looked into again. A confirmed one is, whenever it turns up in play that is nearer
        to a real player's.
        """
        failures = []
        chosen = [suspicion for suspicion in suspicions if self._is_worth_investigating(suspicion, execution)]
        for index, suspicion in enumerate(chosen):
            if index or not is_at_end:
                execution.return_to_end()
            if failure := oracles.confirm(execution, suspicion):
                self._confirmed[suspicion] = shortcut_in(execution.log)
                failures.append(failure)
            else:
                self._dismissed.add(suspicion)
        return failures

    def _is_worth_investigating(self, suspicion: Suspicion, execution: Execution) -> bool:
        if suspicion in self._dismissed:
            return False
        if suspicion in self._confirmed:
            return shortcut_in(execution.log) < self._confirmed[suspicion]
        if suspicion.script is not None and not self._is_ours(suspicion.script):
            self._dismissed.add(suspicion)
            return False
        return True
