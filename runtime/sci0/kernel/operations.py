"""These are the operations of the kernel call Graph. They take the current port's coordinates, y before x."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from sci0.graphics.bands import Bands
from sci0.graphics.planes import VISUAL_BIT, Rect
from sci0.kernel.graph import Underbits
from sci0.kernel.kernel import Kernel

_EGA_COLOURS = 16


def _get_colours(kernel: Kernel) -> int:
    return _EGA_COLOURS


def _draw_line(
    kernel: Kernel, y1: int, x1: int, y2: int, x2: int, colour: int, priority: int = -1, control: int = -1
) -> None:
    kernel.draw_line((x1, y1), (x2, y2), (colour, priority, control))


def _save_box(
    kernel: Kernel, top: int, left: int, bottom: int, right: int, planes: int = VISUAL_BIT
) -> Underbits | Literal[0]:
    return kernel.graph.save((top, left, bottom, right), planes) or 0


def _restore_box(kernel: Kernel, saved: Underbits | Literal[0]) -> None:
    kernel.graph.restore(kernel.hunk.find(saved))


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


class GraphOperation(NamedTuple):
    """An operation has SCI Companion's name for it, and a function that takes the kernel and the script's arguments."""

    name: str
    function: Callable[..., Underbits | int | None]


# The operations, by the number that is Graph's first argument.
OPERATIONS = {
    2: GraphOperation("grGET_COLOURS", _get_colours),
    4: GraphOperation("grDRAW_LINE", _draw_line),
    7: GraphOperation("grSAVE_BOX", _save_box),
    8: GraphOperation("grRESTORE_BOX", _restore_box),
    9: GraphOperation("grFILL_BOX_BACKGROUND", _fill_box_background),
    10: GraphOperation("grFILL_BOX_FOREGROUND", _fill_box_foreground),
    11: GraphOperation("grFILL_BOX", _fill_box),
    12: GraphOperation("grUPDATE_BOX", _update_box),
    13: GraphOperation("grREDRAW_BOX", _redraw_box),
    14: GraphOperation("grADJUST_PRIORITY", _adjust_priority),
}
