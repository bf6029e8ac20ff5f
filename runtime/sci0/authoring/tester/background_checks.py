"""The Check page shows what `sci0 check` finds. That takes seconds, so another process works it out."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from sci0.errors import Sci0Error
from sci0.formats.game import Game

if TYPE_CHECKING:
    from sci0.authoring.checks.findings import Finding


class CheckOutcome(NamedTuple):
    """A check gives its errors and warnings, or else the reason why it could not be made."""

    findings: list["Finding"]
    problem: str = ""


@dataclass(frozen=True)
class CheckRequest:
    """A request names one picture of a game, or else all its scripts."""

    game: Game
    picture: int | None = None
    ego_view: int | None = None

    def check(self) -> CheckOutcome:
        # The checks are slow to import, and opening a room does not need them.
        from sci0.authoring.checks.checker import Checker
        from sci0.authoring.checks.silence import silence_of

        try:
            checker = Checker(self.game, self.ego_view)
            silence = silence_of(self.game, ())
            findings = checker.check_scripts() if self.picture is None else checker.check_picture(self.picture)
        except Sci0Error as error:
            return CheckOutcome([], str(error))
        return CheckOutcome([found for found in findings if found.severity != "note" and not silence.covers(found)])


class PendingCheck(Protocol):
    """A pending check is a task of a process pool, or anything else that will have an outcome."""

    def done(self) -> bool: ...

    def result(self) -> CheckOutcome: ...


def _check_here(request: CheckRequest) -> PendingCheck:
    future = Future[CheckOutcome]()
    future.set_result(request.check())
    return future


class BackgroundChecks:
    """This class remembers outcomes, and has one request under way at most, so that many saves leave no queue."""

    def __init__(self) -> None:
        self.submit: Callable[[CheckRequest], PendingCheck] = _check_here  # `sci0 room` puts a pool's here
        self._outcomes: dict[CheckRequest, CheckOutcome] = {}
        self._under_way: tuple[CheckRequest, PendingCheck] | None = None

    def outcome(self, request: CheckRequest) -> CheckOutcome | None:
        """This method returns None until the outcome is known, and starts the check if no other is under way."""
        if request not in self._outcomes and not self._under_way:
            self._under_way = request, self.submit(request)
            self.collect()
        return self._outcomes.get(request)

    def collect(self) -> bool:
        """This method takes in the outcome of a check that has finished, and returns whether there was one."""
        if not self._under_way:
            return False
        request, pending = self._under_way
        if not pending.done():
            return False
        self._under_way = None
        self._outcomes = {known: outcome for known, outcome in self._outcomes.items() if known.game is request.game}
        try:
            self._outcomes[request] = pending.result()
        except Exception as error:  # even a bug in a check must not close the window, with the author's play in it
            self._outcomes[request] = CheckOutcome([], f"The check could not be made: {error}")
        return True
