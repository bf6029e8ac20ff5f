"""What `sci0 check` says of the room on view. It takes seconds, so the window has it worked out elsewhere."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.game import Game

if TYPE_CHECKING:
    from sci0.authoring.checks.findings import Finding


class Verdict(NamedTuple):
    findings: list["Finding"]  # the errors and warnings
    problem: str = ""  # why there can be none


@dataclass(frozen=True)
class Question:
    folder: Path
    picture: int | None  # None asks about the scripts
    hero_view: int | None

    def __call__(self) -> Verdict:
        from sci0.authoring.checks import Checker  # slow to import, and not needed to open a room
        from sci0.authoring.checks.silence import silence_of

        try:
            game = Game(self.folder)
            checker, silence = Checker(game, self.hero_view), silence_of(game, ())
            found = checker.check_scripts() if self.picture is None else checker.check_picture(self.picture)
        except Sci0Error as error:
            return Verdict([], str(error))
        return Verdict([each for each in found if each.severity != "note" and not silence.covers(each)])


def _at_once(question: Question) -> Future[Verdict]:
    answer = Future[Verdict]()
    answer.set_result(question())
    return answer


class Checks:
    """One question is out at a time, so that a run of saves leaves no queue."""

    def __init__(self) -> None:
        self.ask: Callable[[Question], Future[Verdict]] = _at_once
        self._known: dict[Question, tuple[Game, Verdict]] = {}
        self._asked: tuple[Question, Game, Future[Verdict]] | None = None

    def verdict(self, game: Game, picture: int | None, hero_view: int | None) -> Verdict | None:
        """On this reading of the game. None until it is known."""
        question = Question(game.path, picture, hero_view)
        if not (self._asked or self._about(game, question)):
            try:
                self._asked = question, game, self.ask(question)
            except BrokenExecutor:  # the other process has died
                self._asked = question, game, _at_once(question)
            self.collect()
        return self._about(game, question)

    def _about(self, game: Game, question: Question) -> Verdict | None:
        judged, verdict = self._known.get(question, (None, None))
        return verdict if judged is game else None

    def collect(self) -> bool:
        """Whether an answer has come."""
        if not (self._asked and self._asked[2].done()):
            return False
        (question, game, answer), self._asked = self._asked, None
        self._known = {asked: known for asked, known in self._known.items() if known[0] is game}
        error = answer.exception()
        self._known[question] = game, Verdict([], f"The check has failed: {error}") if error else answer.result()
        return True
