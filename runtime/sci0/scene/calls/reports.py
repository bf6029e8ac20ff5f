"""These calls report what a scene finds: log lines, snapshots and assertions."""

from typing import NamedTuple, TypeGuard

import numpy as np

from sci0.arrays import Pixels
from sci0.driver.reach import Reach
from sci0.errors import ActionFailed, Sci0Error
from sci0.graphics.planes import CONTROL, VISUAL
from sci0.phrasing import quoted
from sci0.scene.calls.actors import cycles
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.objects import SceneObject
from sci0.scene.proxies import Proxy
from sci0.scene.stage import Snapshot, Stage
from sci0.scene.values import Size, Value, Waiting, describe, magnitude

MAX_LABEL = 80  # characters, so that a label fits in a file name
DEFAULT_TIMEOUT = 3600  # ticks for which WaitUntil and WaitForQuit wait
_MOST_SHOWN = 400  # characters of a string in a message


class FailedAssertion(ActionFailed):
    """The condition of an Assert or a WaitUntil is false. The scene's machine adds the values that it compared."""


@call("Log", cost=30, in_game=True)
def log(stage: Stage, *values: Value) -> None:
    if stage.keeps_results():
        stage.on_log([int(value) if _is_plain_number(value) else _text(value) for value in values])


def _is_plain_number(value: Value) -> TypeGuard[int]:
    return isinstance(value, int) and not isinstance(value, Proxy)


def _text(value: Value) -> str:
    """This function returns a string as it is, an object's name, or a description of any other value."""
    if isinstance(value, SceneObject):
        return value.name
    return value if isinstance(value, str) else describe(value)


@call("Snapshot", cost=HEAVY, in_game=True)
def snapshot(stage: Stage, label: str) -> None:
    if not 0 < len(label) <= MAX_LABEL:
        raise Sci0Error(f"a snapshot's label has 1 to {MAX_LABEL} characters")
    if not stage.keeps_results():
        return
    graph = stage.kernel.graph
    visual, priority, control = graph.memory[: CONTROL + 1].copy()
    displayed = stage.frame()
    screen = graph.screen[VISUAL].copy()
    stage.on_snapshot(Snapshot(label, screen, visual, priority, control, displayed, stage.monitor.lit))


@call("Assert", in_game=True)
def assert_(stage: Stage, condition: Value, why: str = "") -> None:
    stage.on_assert(condition)
    stage.refuse_after_quit()
    if condition == 0:
        reason = " ".join(why.split())
        raise FailedAssertion(f"assertion failed: {reason}" if reason else "assertion failed")


class Timeout(NamedTuple):
    """A Timeout says on which tick a WaitUntil began, and after how many ticks it gives up."""

    since: int
    ticks: int


def begin_waiting(stage: Stage, ticks: int) -> Timeout:
    """This function starts a WaitUntil, before its condition is first tried."""
    stage.refuse_after_quit()
    return Timeout(stage.now, count_of(ticks, "ticks"))


def go_on_waiting(stage: Stage, timeout: Timeout) -> Waiting[Timeout]:
    """This function lets time pass between two tries of a WaitUntil's condition.

    A scene's own cast moves only in game cycles, so without a game this runs a whole cycle.
    """
    waited = stage.now - timeout.since
    if waited >= timeout.ticks or (stage.running and stage.running.has_quit):
        raise FailedAssertion(timeout_message(stage, waited))
    if stage.running:
        yield from stage.wait(1)
    else:
        yield from cycles(stage, 1)
    return timeout


def timeout_message(stage: Stage, ticks: int) -> str:
    """This function returns the message for a wait that has run out, with the reason if the game shows one."""
    running = stage.running
    why = ""
    if running and running.has_quit:
        why = ", and the game has quit"
    elif running and (modal := running.transcript.modal):
        why = f", while the game waited in the dialog {as_scene_text(modal.text)}"
    return f"waited {ticks} ticks in vain{why}"


def as_scene_text(value: Value) -> str:
    """This function returns a value as a scene would write it."""
    if isinstance(value, str):
        return quoted(value, _MOST_SHOWN)
    return str(magnitude(value)) if isinstance(value, Size) else _text(value)


def failure_picture(stage: Stage, error: Sci0Error) -> Pixels:
    """This function returns the screen as RGB. After a blocked walk, a picture of the walls is beside it."""
    screen = stage.frame().rgb()
    reach: Reach | None = getattr(error, "reach", None)
    return screen if reach is None else np.hstack([screen, reach.marked(screen)])
