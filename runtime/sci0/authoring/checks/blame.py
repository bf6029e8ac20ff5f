"""These functions choose the line of the author's source to point at when playing a game shows a failure.

A game often crashes deep in its class library, because of a value that a room passed. The author can do nothing with
that line, so these functions prefer the room's own. Each returns None if the game has no source for the place.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from sci0.analysis.conventions import CHANGE_STATE, Conventions
from sci0.analysis.effects import Site
from sci0.analysis.locations import Location
from sci0.analysis.sources import sources_of
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Operation, Property, Send, Variable, numbers
from sci0.analysis.ways import landing
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.missing_resources import missing_resources
from sci0.driver.running_game import RunningGame
from sci0.formats.opcodes import Scope
from sci0.graphics.planes import Point
from sci0.kernel.faults import FaultKind
from sci0.pmachine.crash import Crash

_MAIN_SCRIPT = 0
_MAIN_LOOP = ("play", "replay", "doit")  # These methods of the game object are under way at any moment.


def line_of_crash(survey: Survey, crash: Crash) -> Location | None:
    """This function returns the author's line that is nearest to a crash.

    Script 0 is the author's too, but it is on every stack and its procedures mostly pass a room's values on. So it is
    chosen only if the crash is in it, or if nothing better is known.
    """
    conventions = survey.conventions
    own = [frame for frame in crash.stack if frame.script is not None and not conventions.is_library(frame.script)]
    named = _sites_that_name_the_missing(survey, crash)
    sources = sources_of(survey.game)
    game_name = conventions.game_object.name if conventions.game_object else None
    candidates = chain(
        # A room's `picture` says more than its `(super init:)`, which is the line on the stack.
        (sources.locate_site(site) for site in named if site.property_name),
        (frame.location for frame in own[:1] if frame is crash.innermost and not named),
        (frame.location for frame in own if frame.script != _MAIN_SCRIPT),
        # A view is loaded when it is next drawn, which is after the line that named it has returned.
        map(sources.locate_site, named),
        (frame.location for frame in own if frame.receiver != game_name or frame.routine not in _MAIN_LOOP),
    )
    return (
        _first(candidates) or line_of_room(conventions, crash.room) or _first(frame.location for frame in crash.stack)
    )


def _sites_that_name_the_missing(survey: Survey, crash: Crash) -> list[Site]:
    """These are the room's places that name a crash's missing resource, or else the game's only such place."""
    if crash.kind is not FaultKind.RESOURCE_NOT_FOUND:
        return []
    sites = list(dict.fromkeys(found.site for found in _missing_resources(survey) if found.missing == crash.subject))
    return sites if len(sites) == 1 else [site for site in sites if site.script == crash.room]


@lru_cache(maxsize=1)  # Shrinking meets the same crash many times.
def _missing_resources(survey: Survey) -> list[ScriptFinding]:
    return list(missing_resources(survey)) if survey.game.sources else []


def line_of_room(conventions: Conventions, room: int | None) -> Location | None:
    """This function returns the line on which a room's object begins."""
    found = conventions.room(room) if room else None
    return sources_of(conventions.program.game).locate(found.script, found.offset) if found else None


def line_of_state(running: RunningGame, script_name: str, state: int) -> Location | None:
    """This function returns the first line of a state of a Script that is loaded, or None if that is not known."""
    for method in running.program.methods(running.as_compiled(running.named(script_name)), CHANGE_STATE)[:1]:
        for step in method.steps:
            match step:
                case Condition(Operation("eq?", Variable(Scope.PARAMETER, 1) | Property("state"), value)) if (
                    value == state
                ):
                    return sources_of(running.game).locate(method.script, landing(method, step.at, True))
    return None


def line_of_entrance(running: RunningGame, position: Point) -> Location | None:
    """This function returns the one line of the room that puts an actor at a position, or else the room's first."""
    room = running.room_number
    sites = [
        Site(room, routine, step)
        for routine, step in running.program.steps(room)
        if isinstance(step, Send)
        and step.name == "posn"
        and len(step.arguments) >= len(position)
        and all(coordinate in numbers(value) for coordinate, value in zip(position, step.arguments, strict=False))
    ]
    found = sources_of(running.game).locate_site(sites[0]) if len(sites) == 1 else None
    return found or line_of_room(running.conventions, room)


def _first(locations: Iterable[Location | None]) -> Location | None:
    return next(filter(None, locations), None)
