"""What a scene reports: log lines, snapshots and assertions."""

from sci0.errors import Sci0Error
from sci0.graphics.planes import CONTROL, VISUAL
from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.objects import SceneObject
from sci0.scene.snapshot import Snapshot
from sci0.scene.stage import Stage
from sci0.scene.values import Value, describe

MAX_LABEL = 80


class FailedAssertion(Sci0Error):
    pass


@call("Log", cost=30, in_game=True)
def log(stage: Stage, *values: Value) -> None:
    def plain(value: Value) -> int | str:
        return (
            value if isinstance(value, int | str) else value.name if isinstance(value, SceneObject) else describe(value)
        )

    stage.on_log(list(map(plain, values)))


@call("Snapshot", cost=HEAVY, in_game=True)
def snapshot(stage: Stage, label: str) -> None:
    if not 0 < len(label) <= MAX_LABEL:
        raise Sci0Error(f"a snapshot's label has 1 to {MAX_LABEL} letters")
    graph = stage.kernel.graph
    visual, priority, control = graph.memory[: CONTROL + 1].copy()
    displayed = stage.frame()
    stage.on_snapshot(
        Snapshot(label, graph.screen[VISUAL].copy(), visual, priority, control, displayed, stage.monitor.lit)
    )


@call("Assert", in_game=True)
def assert_(stage: Stage, condition: Value, why: str = "") -> None:
    stage.on_assert(condition)
    if condition == 0:
        raise FailedAssertion(f"assertion failed{': ' + ' '.join(why.split()) if why else ''}")
