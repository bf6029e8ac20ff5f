"""Ports and windows."""

from sci0.errors import Sci0Error
from sci0.graphics.planes import BLACK, WHITE, Rect
from sci0.kernel.graph import Port
from sci0.kernel.windows import Window
from sci0.scene.calls.registry import DRAWS, call
from sci0.scene.stage import Stage
from sci0.scene.values import Null


@call("NewWindow", cost=DRAWS)
def new_window(
    stage: Stage,
    top: int,
    left: int,
    bottom: int,
    right: int,
    title: str | Null = 0,
    style: int = 0,
    priority: int = -1,
    colour: int = BLACK,
    back: int = WHITE,
) -> Window:
    return stage.kernel.windows.new_window(Rect(top, left, bottom, right), title or None, style, priority, colour, back)


@call("DisposeWindow", cost=DRAWS)
def dispose_window(stage: Stage, window: Window) -> None:
    stage.kernel.windows.dispose(window)


@call("GetPort")
def get_port(stage: Stage) -> Port:
    return stage.kernel.graph.port


@call("SetPort")
def set_port(stage: Stage, port: Port | Null) -> None:
    if isinstance(port, Window) and port not in stage.kernel.windows.open:
        raise Sci0Error("this window is closed, so it cannot be the port")
    stage.kernel.windows.set_port(port or None)


@call("TitleBar")
def title_bar(stage: Stage, back: int, fore: int) -> None:
    stage.kernel.windows.title_back, stage.kernel.windows.title_colour = back, fore
