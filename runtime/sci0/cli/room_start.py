"""This module works out how the tester's game starts, both when `sci0 room` opens it and when another one asks."""

from sci0.analysis.conventions import Conventions
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tester, parse_value
from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.formats.settings import settings_of
from sci0.formats.version import Version, version_of
from sci0.host.handover import Inbox, RoomRequest


def has_scripts(game: Game) -> bool:
    """This function says whether a game has scripts that sci0 can run."""
    return game.has("script", 0) and version_of(game) is Version.SCI0


def is_room(game: Game, number: int) -> bool:
    return has_scripts(game) and Conventions(game).room(number) is not None


def parse_setting(text: str) -> tuple[str, int]:
    name, equals_sign, value = text.partition("=")
    with blame("--set"):
        if not equals_sign:
            raise Sci0Error(f"write NAME=VALUE, as in gHaveKey=1, not {text[:40]!r}")
        return name.strip(), parse_value(value)


def requested_start(game: Game, request: RoomRequest) -> Start:
    """This function returns the start for a request. Debug Room can also be pressed in a script that is no room."""
    room = request.room if request.room is not None and is_room(game, request.room) else None
    settings = tuple(map(parse_setting, request.settings))
    return Start(room, None, settings, settings_of(game).start, request.rules, at_title=True)


def explain_start(tester: Tester, request: RoomRequest) -> None:
    """This function says why the tester is not in the room that was asked for, unless it has worse to say."""
    room = tester.running_room
    if room and request.room is not None and room.timeline.start.room is None and not tester.message:
        tester.show_message(f"Script {request.room} is not a compiled room, so the game starts from its beginning.")


def answer_request(tester: Tester, inbox: Inbox) -> bool:
    """This function starts the game anew if another `sci0 room` has asked for that, and returns whether one has."""
    request = inbox.take()
    room = tester.running_room
    if request is None or room is None:
        return False
    tester.reload()  # Companion compiles just before it runs, and the watcher may not have reported that yet.
    if not tester.message_is_error:
        tester.clear()
    room.paused = False
    tester.attempt(lambda: room.start_anew(requested_start(room.game, request)))
    explain_start(tester, request)
    return True
