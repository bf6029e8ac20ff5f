"""An investigator has the oracles confirm their suspicions, and remembers the outcomes so as not to ask twice."""

from collections.abc import Callable

from sci0.authoring.explorer import oracles
from sci0.authoring.explorer.failures import Failure, Shortcut, Suspicion, shortcut_in
from sci0.authoring.explorer.harness import Execution


class Investigator:
    """Each strategy has an investigator of its own.

    Many rooms may raise the same suspicion of a script that they share. `is_ours` says of such a script whether this
    investigator is to look into it, or to leave it to others.
    """

    def __init__(self, is_ours: Callable[[int], bool] = lambda script: True) -> None:
        self._is_ours = is_ours
        self._dismissed: set[Suspicion] = set()
        self._confirmed: dict[Suspicion, Shortcut] = {}  # with the least shortcut that each has needed so far

    def investigate(self, execution: Execution, suspicions: list[Suspicion]) -> list[Failure]:
        """This method returns the failures that the oracles confirm. The game must be as the execution left it.

        A groundless suspicion is not looked into again. A confirmed one is, whenever it turns up in play that is nearer
        to a real player's. The oracles play on, so the game may be in any state afterwards.
        """
        failures = []
        chosen = [suspicion for suspicion in suspicions if self._is_worth_investigating(suspicion, execution)]
        for index, suspicion in enumerate(chosen):
            if index:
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
