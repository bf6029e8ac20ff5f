"""What `sci0 check` says of the room on view."""

from collections.abc import Iterable
from functools import lru_cache

from sci0.checks import Checker
from sci0.checks.findings import Finding
from sci0.checks.silence import silence_of
from sci0.formats.game import Game
from sci0.tester.state import Tab, Tester


def findings_of(tester: Tester) -> list[Finding]:
    """The errors and warnings that the open page is about."""
    room = tester.room
    if tester.tab is Tab.SCRIPT:
        return [finding for finding in _of_scripts(room.game) if finding.number == room.number]
    backdrop = room.backdrop if tester.tab is Tab.CHECK else None
    return _of_picture(room.game, backdrop.number, room.hero_view) if backdrop else []


@lru_cache(maxsize=1)
def _of_picture(game: Game, number: int, hero_view: int | None) -> list[Finding]:
    return _serious(game, Checker(game, hero_view).check_picture(number))


@lru_cache(maxsize=1)
def _of_scripts(game: Game) -> list[Finding]:
    return _serious(game, Checker(game).check_scripts())


def _serious(game: Game, findings: Iterable[Finding]) -> list[Finding]:
    silence = silence_of(game, ())
    return [finding for finding in findings if finding.severity != "note" and not silence.covers(finding)]
