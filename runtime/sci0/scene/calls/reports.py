"""What a scene reports: log lines, snapshots and assertions."""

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

MAX_LABEL = 80
DEFAULT_TIMEOUT = 3600  # ticks for which WaitUntil and WaitForQuit wait
_MOST_SHOWN = 400  # letters


class FailedAssertion(ActionFailed):
    """The machine adds the values that were compared."""


@call("Log", cost=30, in_game=True)
def log(stage: Stage, *values: Value) -> None:
    if stage.keeps_results():
        stage.on_log([int(value) if _is_plain_number(value) else _text(value) for value in values])


def _is_plain_number(value: Value) -> TypeGuard[int]:
    return isinstance(value, int) and not isinstance(value, Proxy)


def _text(value: Value) -> str:
    return value if isinstance(value, str) else value.name if isinstance(value, SceneObject) else describe(value)


@call("Snapshot", cost=HEAVY, in_game=True)
def snapshot(stage: Stage, label: str) -> None:
    if not 0 < len(label) <= MAX_LABEL:
        raise Sci0Error(f"a snapshot's label has 1 to {MAX_LABEL} letters")
    if not stage.keeps_results():
        return
    graph = stage.kernel.graph
    visual, priority, control = graph.memory[: CONTROL + 1].copy()
    displayed = stage.frame()
    stage.on_snapshot(
        Snapshot(label, graph.screen[VISUAL].copy(), visual, priority, control, displayed, stage.monitor.lit)
    )


@call("Assert", in_game=True)
def assert_(stage: Stage, condition: Value, why: str = "") -> None:
    stage.on_assert(condition)
    stage.refuse_after_quit()
    if condition == 0:
        raise FailedAssertion(f"assertion failed{': ' + ' '.join(why.split()) if why else ''}")


class Patience(NamedTuple):
    since: int
    ticks: int


def begin_waiting(stage: Stage, ticks: int) -> Patience:
    stage.refuse_after_quit()
    return Patience(stage.now, count_of(ticks, "ticks"))


def go_on_waiting(stage: Stage, patience: Patience) -> Waiting[Patience]:
    """Between two tries of WaitUntil's condition. The scene's own cast moves only in cycles."""
    waited = stage.now - patience.since
    if waited >= patience.ticks or (stage.running and stage.running.has_quit):
        raise FailedAssertion(timeout_message(stage, waited))
    yield from stage.wait(1) if stage.running else cycles(stage, 1)
    return patience


def timeout_message(stage: Stage, ticks: int) -> str:
    running, why = stage.running, ""
    if running and running.has_quit:
        why = ", and the game has quit"
    elif running and (modal := running.transcript.modal):
        why = f", while the game waited in the dialog {shown(modal.text)}"
    return f"waited {ticks} ticks in vain{why}"


def shown(value: Value) -> str:
    """As a scene would write it."""
    if isinstance(value, str):
        return quoted(value, _MOST_SHOWN)
    return str(magnitude(value)) if isinstance(value, Size) else _text(value)


def failure_picture(stage: Stage, error: Sci0Error) -> Pixels:
    """The screen; and beside it, if the failure was one of reach, where the way is blocked."""
    screen = stage.frame().rgb()
    reach: Reach | None = getattr(error, "reach", None)
    return screen if reach is None else np.hstack([screen, reach.marked(screen)])
