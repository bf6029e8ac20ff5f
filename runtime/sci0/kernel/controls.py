"""DrawControl and HiliteControl."""

from dataclasses import dataclass

from sci0.formats.grammar import to_cp437
from sci0.formats.window import ControlType
from sci0.graphics.planes import Box, Rect
from sci0.kernel.kernel import Kernel
from sci0.kernel.text import CENTRE, text_box

ACTIVE, EXIT, SELECTED = 1, 2, 8


@dataclass(eq=False)
class Control:
    type: int = 0
    state: int = 0
    now_seen: Box = (0, 0, 0, 0)
    text: str = ""
    font: int = 0
    mode: int = 0
    view: int = 0
    loop: int = 0
    cel: int = 0
    max: int = 0
    cursor: int = 0


def draw_control(kernel: Kernel, control: Control) -> None:
    graph, rect = kernel.graph, Rect(*control.now_seen)
    outer = shown = rect.inset(-1)
    match control.type:
        case ControlType.BUTTON:
            graph.erase(outer)
            graph.frame(outer)
            graph.port.dimmed = not control.state & ACTIVE
            text_box(graph, control.text, rect.inset(1), kernel.font(control.font), CENTRE)
            graph.port.dimmed = False
        case ControlType.TEXT:
            graph.erase(outer)  # though only the inner rectangle is shown
            text_box(graph, control.text, rect, kernel.font(control.font), control.mode)
            shown = rect
        case ControlType.EDIT:
            hide_caret(kernel)
            graph.erase(rect)
            graph.frame(outer)
            text_box(graph, control.text, rect, kernel.font(control.font))
        case ControlType.ICON:
            graph.draw_cel(kernel.view(control.view).cel(control.loop, control.cel), rect.top, rect.left, -1)
            shown = rect
    if control.state & SELECTED and control.type == ControlType.EDIT:
        show_caret(kernel, control)
    elif control.state & SELECTED:
        graph.frame(rect)
    kernel.show_unless_pending(shown)


def hilite_control(kernel: Kernel, control: Control) -> None:
    _invert(kernel, control.now_seen)


def show_caret(kernel: Kernel, control: Control) -> None:
    """Invert the letter at the cursor, or one column after the last letter."""
    font, text, (top, left, _, _) = kernel.font(control.font), to_cp437(control.text), control.now_seen
    left += font.width(text[: control.cursor])
    width = font.width(text[control.cursor : control.cursor + 1]) or 1
    kernel.caret = (top, left, top + font.height, left + width)
    _invert(kernel, kernel.caret)


def hide_caret(kernel: Kernel) -> None:
    """There is one caret. It is inverted again in whichever port is current now."""
    if kernel.caret:
        _invert(kernel, kernel.caret)
    kernel.caret = None


def _invert(kernel: Kernel, rect: Box) -> None:
    kernel.graph.invert(rect)
    kernel.graph.show(rect)
