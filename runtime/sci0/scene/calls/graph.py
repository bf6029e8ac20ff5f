"""Graph and its operations. Coordinates are the current port's, and y comes before x."""

from collections.abc import Callable
from typing import Any

from sci0.errors import Sci0Error
from sci0.graphics.bands import Bands
from sci0.graphics.planes import VISUAL_BIT, Rect
from sci0.kernel.graph import Underbits
from sci0.kernel.kernel import Kernel
from sci0.scene.calls.registry import DRAWS, call
from sci0.scene.constants import CONSTANTS
from sci0.scene.stage import Stage
from sci0.scene.values import Native, Null, Value, Waiting


def _get_colours(kernel: Kernel) -> int:
    return 16


def _draw_line(
    kernel: Kernel, y1: int, x1: int, y2: int, x2: int, colour: int, priority: int = -1, control: int = -1
) -> None:
    kernel.draw_line((x1, y1), (x2, y2), (colour, priority, control))


def _save_box(
    kernel: Kernel, top: int, left: int, bottom: int, right: int, planes: int = VISUAL_BIT
) -> Underbits | None:
    return kernel.graph.save((top, left, bottom, right), planes)


def _restore_box(kernel: Kernel, saved: Underbits | Null) -> None:
    kernel.graph.restore(saved or None)


def _fill_box_background(kernel: Kernel, top: int, left: int, bottom: int, right: int) -> None:
    kernel.graph.erase((top, left, bottom, right))


def _fill_box_foreground(kernel: Kernel, top: int, left: int, bottom: int, right: int) -> None:
    kernel.graph.fill((top, left, bottom, right), VISUAL_BIT, kernel.graph.port.colour)


def _fill_box(
    kernel: Kernel,
    top: int,
    left: int,
    bottom: int,
    right: int,
    planes: int,
    colour: int,
    priority: int = 0,
    control: int = 0,
) -> None:
    kernel.graph.fill((top, left, bottom, right), planes, colour, priority, control)


def _update_box(kernel: Kernel, top: int, left: int, bottom: int, right: int, plane: int = VISUAL_BIT) -> None:
    kernel.graph.show((top, left, bottom, right), plane)


def _redraw_box(kernel: Kernel, top: int, left: int, bottom: int, right: int) -> None:
    kernel.reanimate(Rect(top, left, bottom, right))


def _adjust_priority(kernel: Kernel, top: int, bottom: int) -> None:
    kernel.bands = Bands.spread(top, bottom)


_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    *(_get_colours, _draw_line, _save_box, _restore_box, _fill_box_background, _fill_box_foreground),
    *(_fill_box, _update_box, _redraw_box, _adjust_priority),
)
_NAMED = {f"gr{function.__name__[1:].upper()}": function for function in _FUNCTIONS}
OPERATIONS = {CONSTANTS[name]: Native(f"Graph {name}", function) for name, function in _NAMED.items()}


@call("Graph", cost=DRAWS)
def graph(stage: Stage, operation: int, *arguments: Value) -> Waiting[Value]:
    if operation not in OPERATIONS:
        raise Sci0Error(f"Graph has no operation {operation}; it has {', '.join(_NAMED)}")
    return (yield from OPERATIONS[operation].call(stage.kernel, arguments))
