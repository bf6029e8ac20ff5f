"""These calls draw pictures, cels, lines and boxes, and ask about the planes."""

from sci0.errors import Sci0Error
from sci0.graphics.planes import Rect
from sci0.kernel.graph import Underbits
from sci0.kernel.operations import OPERATIONS
from sci0.kernel.sprite import cel_rect
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import DRAWS, HEAVY, call
from sci0.scene.classes.props import View
from sci0.scene.stage import Stage
from sci0.scene.values import Builtin, Value, Waiting


@call("Rules")
def rules(stage: Stage, name: str) -> None:
    stage.kernel.use_rules(name.lower())


@call("DrawPic", cost=HEAVY)
def draw_pic(stage: Stage, number: int, style: int | None = None, clear: int = 1, palette: int = 0) -> None:
    stage.kernel.draw_pic(number, style, bool(clear & 1), palette)


@call("Show")
def show(stage: Stage, plane: int) -> None:
    stage.kernel.show_plane(plane)


@call("DrawCel", cost=50)
def draw_cel(stage: Stage, view: int, loop: int, cel: int, left: int, top: int, priority: int = -1) -> None:
    stage.kernel.draw_cel(stage.kernel.view(view).cel(loop, cel), left, top, priority)


@call("CelWide", in_game=True)
def cel_wide(stage: Stage, view: int, loop: int, cel: int) -> int:
    return stage.kernel.view(view).cel(loop, cel).width


@call("CelHigh", in_game=True)
def cel_high(stage: Stage, view: int, loop: int, cel: int) -> int:
    return stage.kernel.view(view).cel(loop, cel).height


@call("NumLoops")
def num_loops(stage: Stage, view: View) -> int:
    return len(stage.kernel.view(view.view).loops)


@call("NumCels")
def num_cels(stage: Stage, view: View) -> int:
    return view.last_cel() + 1


@call("SetNowSeen")
def set_now_seen(stage: Stage, view: View) -> None:
    view.now_seen = cel_rect(view, stage.kernel.view(view.view).cel(view.loop, view.cel))


@call("OnControl", cost=30, in_game=True)
def on_control(stage: Stage, plane: int, x: int, y: int, right: int | None = None, bottom: int | None = None) -> int:
    if right is None:
        return stage.kernel.on_control(plane, (y, x, y + 1, x + 1))
    if bottom is None:
        raise Sci0Error("OnControl takes a point, or left, top, right and bottom")
    return stage.kernel.on_control(plane, (y, x, bottom, right))


@call("CoordPri", in_game=True)
def coord_pri(stage: Stage, y: int) -> int:
    return stage.kernel.bands.priority(y)


@call("ShakeScreen", cost=DRAWS)
def shake_screen(stage: Stage, times: int, direction: int = 1) -> Waiting[None]:
    yield from stage.kernel.shake_screen(count_of(times, "shakes"), direction)


@call("MoveBox", cost=DRAWS)
def move_box(stage: Stage, saved: Underbits, left: int, top: int) -> None:
    """Sierra's kernel can only put saved pixels back where they were. This call lets a lesson compare two drawings."""
    graph = stage.kernel.graph
    old = Rect(*saved.box)
    box = graph.clip((top, left, top + old.height, left + old.width))
    if box is None or (Rect(*box).width, Rect(*box).height) != (old.width, old.height):
        raise Sci0Error(f"a box of {old.width} by {old.height} pixels does not fit in the port at {left},{top}")
    saved.box = box
    graph.restore(saved)


_GRAPH_OPERATIONS = {number: Builtin(f"Graph {name}", function) for number, (name, function) in OPERATIONS.items()}


@call("Graph", cost=DRAWS)
def graph(stage: Stage, operation: int, *arguments: Value) -> Waiting[Value]:
    if operation not in OPERATIONS:
        names = ", ".join(name for name, _ in OPERATIONS.values())
        raise Sci0Error(f"Graph has no operation {operation}; it has {names}")
    return (yield from _GRAPH_OPERATIONS[operation].call(stage.kernel, arguments))
