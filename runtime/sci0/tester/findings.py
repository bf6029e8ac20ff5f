"""What `sci0 check` says of the room on view."""

from functools import lru_cache

from sci0.checks import Checker
from sci0.checks.findings import Finding
from sci0.checks.silence import silence_of
from sci0.formats.game import Game
from sci0.tester.room import Room


def findings_of(room: Room) -> list[Finding]:
    """Its picture's errors and warnings."""
    backdrop = room.backdrop
    return _findings(room.game, backdrop.number, room.hero_view) if backdrop else []


@lru_cache(maxsize=1)
def _findings(game: Game, picture: int, hero_view: int | None) -> list[Finding]:
    silence, found = silence_of(game, ()), Checker(game, hero_view).check_picture(picture)
    return [finding for finding in found if finding.severity != "note" and not silence.covers(finding)]
