"""DrawControl, HiliteControl and EditControl draw and edit the items of a dialog."""

from sci0.formats.game import SYSTEM_FONT
from sci0.formats.grammar import to_cp437
from sci0.formats.keys import CONTROL_KEYS, KeyCode
from sci0.formats.window import ACTIVE, SELECTED, ControlType
from sci0.graphics.planes import Rect
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, Event
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import Control
from sci0.kernel.text import CENTRE, text_box

LIST_BOX = 6  # a type of control that only scripts can make, and window resources lack
_ARROWS = "\x18\x19"  # the up and the down arrow of the system font
_ARROW_HEIGHT = 10  # rows
_BLINK_TICKS = 30
_IN_FRONT = -1  # the priority with which a cel is drawn over everything


def draw_control(kernel: Kernel, control: Control) -> None:
    """DrawControl draws an item and shows it. A selected item also gets an inner frame, or the caret."""
    graph = kernel.graph
    rect = Rect(*control.now_seen)
    kind = control.type
    outer = shown = rect.inset(-1)
    if kind == ControlType.BUTTON:
        graph.erase(outer)
        graph.frame(outer)
        graph.port.dimmed = not control.state & ACTIVE
        text_box(graph, control.text, rect.inset(1), kernel.font(control.font), CENTRE)
        graph.port.dimmed = False
    elif kind == ControlType.TEXT:
        graph.erase(outer)  # though only the inner rectangle is shown
        text_box(graph, control.text, rect, kernel.font(control.font), control.mode)
        shown = rect
    elif kind == ControlType.EDIT:
        hide_caret(kernel)
        graph.erase(rect)
        graph.frame(outer)
        text_box(graph, control.text, rect, kernel.font(control.font))
    elif kind == ControlType.ICON:
        graph.draw_cel(kernel.view(control.view).cel(control.loop, control.cel), rect.top, rect.left, _IN_FRONT)
        shown = rect
    elif kind == LIST_BOX:
        _draw_list(kernel, control, rect)
    if control.state & SELECTED and kind == ControlType.EDIT:
        _show_caret(kernel, control)
    elif control.state & SELECTED and kind != LIST_BOX:
        graph.frame(rect)
    kernel.show_unless_pending(shown)


def _draw_list(kernel: Kernel, control: Control, rect: Rect) -> None:
    graph = kernel.graph
    outer = rect.inset(-1)
    graph.erase(rect)
    graph.frame(outer)
    for arrow, top in zip(_ARROWS, (outer.top, outer.bottom - _ARROW_HEIGHT), strict=True):
        text_box(graph, arrow, outer._replace(top=top), kernel.font(SYSTEM_FONT), CENTRE)
    inner = outer._replace(top=outer.top + _ARROW_HEIGHT, bottom=outer.bottom - _ARROW_HEIGHT)
    graph.frame(inner)
    font = kernel.font(control.font)
    row = inner.inset(1)
    row = row._replace(bottom=row.top + font.height)
    for text, chosen in control.rows():
        graph.erase(row)
        text_box(graph, text, row, font)
        if text and chosen:
            graph.invert(row)
        row = row.moved(0, font.height)


def hilite_control(kernel: Kernel, control: Control) -> None:
    """HiliteControl inverts any item but a list box."""
    if 0 < control.type < LIST_BOX:
        kernel.graph.invert(control.now_seen)
    kernel.graph.show(control.now_seen)


def edit_control(kernel: Kernel, control: Control, event: Event | None) -> None:
    """EditControl applies an event, in the port's coordinates, to an edit field.

    An event that changes nothing lets the caret blink.
    """
    if control.type != ControlType.EDIT:
        return
    if event is None or (event.type == KEY_DOWN and event.message in (KeyCode.ENTER, KeyCode.ESCAPE)):
        hide_caret(kernel)
        return
    text = control.text
    cursor = control.cursor
    if event.type == KEY_DOWN:
        text, cursor, edited = _type_key(kernel, control, event.message)
    else:
        edited = False
        if event.type == MOUSE_DOWN and Rect(*control.now_seen).contains(event.x, event.y):
            cursor = _cursor_at(kernel, control, event.x)
    if not edited and cursor == control.cursor:
        _blink(kernel)
        return
    hide_caret(kernel)
    control.cursor = cursor
    if edited:
        control.text = text
        kernel.graph.erase(control.now_seen)
        text_box(kernel.graph, text, Rect(*control.now_seen), kernel.font(control.font))
        kernel.graph.show(control.now_seen)
    _show_caret(kernel, control)


def _type_key(kernel: Kernel, control: Control, code: int) -> tuple[str, int, bool]:
    """This function returns the text and the cursor after a key, and whether the field must be drawn again."""
    text = control.text
    cursor = control.cursor
    if code == CONTROL_KEYS["c"]:
        return "", 0, True
    if code == KeyCode.BACKSPACE or (code == KeyCode.DELETE and cursor != len(text)):
        if code == KeyCode.BACKSPACE and cursor > 0:  # so at the start, Backspace deletes the first character
            cursor -= 1
        return text[:cursor] + text[cursor + 1 :], cursor, True
    if KeyCode.SPACE <= code <= 0xFF and len(text) + 1 < control.max:  # `max` counts the zero at the end
        longer = text[:cursor] + bytes([code]).decode("cp437") + text[cursor:]
        if kernel.font(control.font).width(to_cp437(longer)) < Rect(*control.now_seen).width:
            return longer, cursor + 1, True
    if code == KeyCode.LEFT and cursor > 0:
        cursor -= 1
    elif code == KeyCode.RIGHT and cursor < len(text):
        cursor += 1
    elif code == KeyCode.HOME:
        cursor = 0
    elif code == KeyCode.END:
        cursor = len(text)
    return text, cursor, False


def _cursor_at(kernel: Kernel, control: Control, x: int) -> int:
    """This function returns the place in an edit field's text at which a click puts the cursor."""
    font = kernel.font(control.font)
    text = to_cp437(control.text)
    _, left, _, _ = control.now_seen
    return next((cursor for cursor in range(len(text), 0, -1) if left + font.width(text[:cursor]) - 1 <= x), 0)


def _show_caret(kernel: Kernel, control: Control) -> None:
    """This function shows the caret at an edit field's cursor.

    The caret inverts the character at the cursor, or one column after the last character.
    """
    font = kernel.font(control.font)
    text = to_cp437(control.text)
    top, left, _, _ = control.now_seen
    left += font.width(text[: control.cursor])
    width = font.width(text[control.cursor : control.cursor + 1]) or 1
    kernel.caret.rect = (top, left, top + font.height, left + width)
    _set_caret(kernel, True)


def hide_caret(kernel: Kernel) -> None:
    _set_caret(kernel, False)


def _blink(kernel: Kernel) -> None:
    if kernel.clock.ticks > kernel.caret.steady_until:
        _set_caret(kernel, not kernel.caret.lit)


def _set_caret(kernel: Kernel, lit: bool) -> None:
    """This function turns the blinking caret on or off.

    There is only one caret, and it is inverted in whichever port is current now.
    """
    caret = kernel.caret
    if lit != caret.lit:
        kernel.graph.highlight(caret.rect)
    caret.lit = lit
    caret.steady_until = kernel.clock.ticks + _BLINK_TICKS
