"""Cutting a failure's steps down to those that it needs, and making sure that its scene replays it."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sci0.authoring.explorer import steps
from sci0.authoring.explorer.bench import Bench, Opening
from sci0.authoring.explorer.failures import Failure, crash_failure
from sci0.authoring.explorer.steps import CHANGES, ENTER, WAIT, Step, Steps
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.pmachine.conventions import current_room
from sci0.pmachine.crash import Crash
from sci0.scene.calls.reports import FailedAssertion
from sci0.scene.language.machine import SceneFailed

_MOST_TRIES = 60
FORBIDDEN = "before setting it"


class Replayed(NamedTuple):
    failure: Failure
    script: str  # the scene, after its opening
    frame: Frame | None  # the screen at the end, unless it still shows the room before
    details: str  # of a crash: its sends and its heap


def shrink(bench: Bench, failure: Failure, route: Steps | None) -> Replayed | None:
    """`route` leads by play alone to the room that the failure jumps to. None if its scene does not fail that way."""
    trail, tries = _merge_waits(failure.steps), _MOST_TRIES
    if failure.rule != "heap-leak":
        for candidate in _plainer(trail, route):
            trail = candidate if _fails(bench, failure, candidate) else trail
        size = max(len(trail) // 2, 1)
        while size and tries > 0:
            for start in reversed(range(0, len(trail), size)):
                shorter = trail[:start] + trail[start + size :]
                trail = shorter if tries > 0 and _fails(bench, failure, shorter) else trail
                tries -= 1
            size //= 2
    return replay(bench, replace(failure, steps=_merge_waits(trail))) or replay(bench, failure)


def _plainer(trail: Steps, route: Steps | None) -> list[Steps]:
    """Without the changes, and then without the jump too."""
    unchanged = tuple(step for step in trail if step.form not in CHANGES)
    found = [unchanged] if unchanged != trail else []
    return [*found, route + unchanged[1:]] if route is not None and unchanged[0].form == ENTER else found


def _merge_waits(trail: Steps) -> Steps:
    merged: list[Step] = []
    for is_wait, group in groupby(trail, lambda step: step.form == WAIT):
        run = list(group)
        merged += [steps.wait(sum(int(step.values[0]) for step in run))] if is_wait else run
    return tuple(merged)


def _script(failure: Failure, trail: Steps) -> str:
    return "\n".join([*map(str, trail), failure.check]).strip()


def _fails(bench: Bench, failure: Failure, trail: Steps) -> bool:
    bench.go_back(bench.start)
    listener = bench.watcher.on_unset
    try:
        bench.play(_script(failure, trail))
    except Sci0Error as error:
        return _is_the_same(failure, error, bench.live.room_number, bench.live.busy)
    finally:
        bench.watcher.on_unset = listener
    return False


def _is_the_same(failure: Failure, error: Sci0Error, room: int, busy: bool) -> bool:
    if failure.check:
        return (
            isinstance(error, FailedAssertion) and room == failure.room and not (failure.rule == "no-control" and busy)
        )
    if not isinstance(error, Crash):
        return False
    if failure.rule == "unset-temporary":
        return FORBIDDEN in error.cause
    return crash_failure(error, room, ()).key == failure.key


def replay(bench: Bench, failure: Failure) -> Replayed | None:
    """In a new game, as `sci0 play` will."""
    script = _script(failure, failure.steps)
    engine = bench.opening.engine(bench.game, script)
    error, live = _ending(engine), engine.stage.running
    if not (error and _is_the_same(failure, error, live.room_number, live.busy)):
        return None
    if isinstance(error, Crash) and failure.rule == "crash":
        failure = crash_failure(error, live.room_number, failure.steps)
    return Replayed(failure, script, engine.stage.frame() if live.visit and live.visit.cycles else None, error.excerpt)


def crash_of_opening(game: Game, opening: Opening) -> Replayed | None:
    """After which there is nothing to explore."""
    engine = opening.engine(game)
    error = _ending(engine)
    if isinstance(error, Crash):
        room = current_room(engine.stage.running.names) or 0
        return Replayed(crash_failure(error, room, ()), "", engine.stage.frame(), error.excerpt)
    return None


def _ending(engine: Engine) -> Sci0Error | None:
    try:
        engine.run()
    except Sci0Error as error:
        return error.original if isinstance(error, SceneFailed) else error
    return None
