"""Shrinking cuts a failure's input log down to the actions that it needs. Replaying makes sure that its scene fails.

The shrinker first tries to do without the log's shortcuts, since a failure that needs none counts for more. It then
takes out half of the actions, then each quarter, and so on down to single actions. It keeps a change only if the same
oracle confirms the same failure, so the failure that it holds is always a real one, with a message that fits its log.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from sci0.analysis.survey import Survey
from sci0.authoring.explorer import oracles
from sci0.authoring.explorer.failures import Failure, is_state_change
from sci0.authoring.explorer.harness import Harness, Opening, play_from_start
from sci0.authoring.explorer.oracles.crashes import failure_of_opening
from sci0.driver.actions import EnterRoom
from sci0.driver.input_log import InputLog
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.pmachine.crash import Crash
from sci0.scene.calls.reports import FailedAssertion
from sci0.scene.language.machine import SceneFailed

FoundT = TypeVar("FoundT")
StepT = TypeVar("StepT")

_MOST_REMOVALS = 60  # Each try plays the whole log, so this keeps a long log from taking minutes.
_LONGEST_LOG = 150  # actions. A longer one comes from deep in a play for points, and is left as it is.


class Replayed(NamedTuple):
    """This is a failure whose scene has been seen to fail in a new game."""

    failure: Failure
    frame: Frame | None  # the screen at the end, or None if that still shows the room before
    details: str  # for a crash, its call stack and perhaps the contents of the heap


def shrink(harness: Harness, failure: Failure, route: InputLog | None) -> Replayed | None:
    """This function cuts a failure's input log down to the actions that it needs, and replays it as a scene.

    It returns None if the failure does not happen again. `route` leads by play alone to the room that the failure's log
    jumps to, if such a way is known.
    """
    if failure.rule not in oracles.ORACLES or len(failure.log) > _LONGEST_LOG:
        return replay(harness, failure)
    smallest = failure
    # A route makes for a long scene, which is worth it only as proof that a player can come to an error.
    for log in _with_lesser_shortcuts(failure.log, route if failure.severity == "error" else None):
        smallest = failure_after(harness, failure, log) or smallest
    smallest = cut_down(smallest, lambda found: found.log, lambda log: failure_after(harness, failure, InputLog(log)))
    replayed = replay(harness, smallest)
    if replayed is None and smallest is not failure:
        return replay(harness, failure)
    return replayed


def cut_down(
    found: FoundT, steps_of: Callable[[FoundT], Sequence[StepT]], retry: Callable[[list[StepT]], FoundT | None]
) -> FoundT:
    """This function leaves out ever shorter stretches of the steps that lead to something that was found.

    `retry` plays the steps that are left, and returns what it finds then, or None if that is no longer the same.
    """
    tries_left = _MOST_REMOVALS
    size = max(len(steps_of(found)) // 2, 1)
    while size:
        for start in reversed(range(0, len(steps_of(found)), size)):
            if not tries_left:
                return found
            tries_left -= 1
            steps = steps_of(found)
            found = retry([*steps[:start], *steps[start + size :]]) or found
        size //= 2
    return found


def _with_lesser_shortcuts(log: InputLog, route: InputLog | None) -> list[InputLog]:
    """This function returns versions of a log that are nearer to real play.

    The first leaves out the changes to globals and the inventory. The second also plays `route` in place of the jump
    into a room.
    """
    unchanged = InputLog(action for action in log if not is_state_change(action))
    candidates = [unchanged] if unchanged != log else []
    if route is not None and isinstance(unchanged[0], EnterRoom):
        candidates.append(route + unchanged[1:])
    return candidates


def failure_after(harness: Harness, failure: Failure, log: InputLog) -> Failure | None:
    """This function plays a log from the end of the opening, and returns the same failure if the log shows it too."""
    execution = play_from_start(harness, log)
    suspicions = [suspicion for suspicion in oracles.suspicions_of(execution) if suspicion.rule == failure.rule]
    # Another way to the same failure may raise another suspicion, as a walk does in the place of a `posn:`.
    for index, suspicion in enumerate([failure.suspicion] if failure.suspicion in suspicions else suspicions):
        if index:
            execution.return_to_end()
        if (found := oracles.confirm(execution, suspicion)) and found.key == failure.key:
            return found
    return None


def replay(harness: Harness, failure: Failure) -> Replayed | None:
    """This function plays a failure's scene in a new game, as `sci0 play` will. It returns None if the scene passes."""
    engine = harness.opening.engine(harness.game, "\n".join(failure.scene_lines))
    error = _error_of(engine)
    if failure.crash_kind is None:
        fails_alike = isinstance(error, FailedAssertion)
    else:
        fails_alike = isinstance(error, Crash) and error.kind is failure.crash_kind
    if not (error and fails_alike):
        return None
    visit = engine.running.visit if engine.running else None
    return Replayed(failure, engine.frame() if visit and visit.cycles else None, error.excerpt)


def crash_of_opening(game: Game, opening: Opening) -> Replayed | None:
    """This function returns the failure of a game that crashes in its opening, and None for any other game."""
    engine = opening.engine(game)
    error = _error_of(engine)
    if isinstance(error, Crash):
        return Replayed(failure_of_opening(Survey(game), error), engine.frame(), error.excerpt)
    if error:  # The opening is not the user's scene, so its lines are left out of the message.
        raise error
    return None


def _error_of(engine: Engine) -> Sci0Error | None:
    try:
        engine.run()
    except SceneFailed as error:
        return error.original
    except Sci0Error as error:
        return error
    return None
