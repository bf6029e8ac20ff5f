"""DrawControl, HiliteControl and EditControl."""

from sci0.formats.grammar import to_cp437
from sci0.formats.keys import CONTROL_KEYS, Key
from sci0.formats.window import ACTIVE, SELECTED, ControlType
from sci0.graphics.planes import Box, Rect
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, Event
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import Control
from sci0.kernel.text import CENTRE, text_box

LIST_BOX = 6  # a type that window resources lack
_ARROWS, _ARROW_HEIGHT = "\x18\x19", 10
_BLINK_TICKS = 30


def draw_control(kernel: Kernel, control: Control) -> None:
    graph, rect, kind = kernel.graph, Rect(*control.now_seen), control.type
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
        graph.draw_cel(kernel.view(control.view).cel(control.loop, control.cel), rect.top, rect.left, -1)
        shown = rect
    elif kind == LIST_BOX:
        _draw_list(kernel, control, rect)
    if control.state & SELECTED and kind == ControlType.EDIT:
        _show_caret(kernel, control)
    elif control.state & SELECTED and kind != LIST_BOX:
        graph.frame(rect)
    kernel.show_unless_pending(shown)


def _draw_list(kernel: Kernel, control: Control, rect: Rect) -> None:
    graph, outer = kernel.graph, rect.inset(-1)
    graph.erase(rect)
    graph.frame(outer)
    for arrow, top in zip(_ARROWS, (outer.top, outer.bottom - _ARROW_HEIGHT), strict=True):
        text_box(graph, arrow, outer._replace(top=top), kernel.font(0), CENTRE)
    inner = outer._replace(top=outer.top + _ARROW_HEIGHT, bottom=outer.bottom - _ARROW_HEIGHT)
    graph.frame(inner)
    font, row = kernel.font(control.font), inner.inset(1)
    row = row._replace(bottom=row.top + font.height)
    for text, chosen in control.rows():
        graph.erase(row)
        text_box(graph, text, row, font)
        if text and chosen:
            graph.invert(row)
        row = row.moved(0, font.height)


def hilite_control(kernel: Kernel, control: Control) -> None:
    if 0 < control.type < LIST_BOX:
        kernel.graph.invert(control.now_seen)
    kernel.graph.show(control.now_seen)


def edit_control(kernel: Kernel, control: Control, event: Event | None) -> None:
    """Apply an event, in the port's coordinates, to an edit field. Any that changes nothing lets the caret blink."""
    if control.type != ControlType.EDIT:
        return
    if event is None or (event.type == KEY_DOWN and event.message in (Key.ENTER, Key.ESCAPE)):
        hide_caret(kernel)
        return
    text, cursor = control.text, control.cursor
    if event.type == KEY_DOWN:
        text, cursor, edited = _type_key(kernel, control, event.message)
    else:
        edited = False
        if event.type == MOUSE_DOWN and Rect(*control.now_seen).contains(event.x, event.y):
            cursor = _letter_at(kernel, control, event.x)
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
    """The text and the cursor after a key, and whether the key edits."""
    text, at = control.text, control.cursor
    moves: dict[int, int] = {Key.LEFT: at - (at > 0), Key.RIGHT: at + (at < len(text)), Key.HOME: 0, Key.END: len(text)}
    if code == CONTROL_KEYS["c"]:
        return "", 0, True
    if code == Key.BACKSPACE or (code == Key.DELETE and at != len(text)):
        at -= code == Key.BACKSPACE and at > 0  # so at the start, Backspace deletes the first letter
        return text[:at] + text[at + 1 :], at, True
    if Key.SPACE <= code <= 0xFF and len(text) + 1 < control.max:  # `max` counts the string's end
        longer = text[:at] + bytes([code]).decode("cp437") + text[at:]
        if kernel.font(control.font).width(to_cp437(longer)) < Rect(*control.now_seen).width:
            return longer, at + 1, True
    return text, moves.get(code, at), False


def _letter_at(kernel: Kernel, control: Control, x: int) -> int:
    font, text, left = kernel.font(control.font), to_cp437(control.text), control.now_seen[1]
    return next((at for at in range(len(text), 0, -1) if left + font.width(text[:at]) - 1 <= x), 0)


def _show_caret(kernel: Kernel, control: Control) -> None:
    """Invert the letter at the cursor, or one column after the last letter."""
    font, text, (top, left, _, _) = kernel.font(control.font), to_cp437(control.text), control.now_seen
    left += font.width(text[: control.cursor])
    width = font.width(text[control.cursor : control.cursor + 1]) or 1
    kernel.caret.rect = (top, left, top + font.height, left + width)
    _turn_caret(kernel, True)


def hide_caret(kernel: Kernel) -> None:
    _turn_caret(kernel, False)


def _blink(kernel: Kernel) -> None:
    if kernel.clock.ticks > kernel.caret.steady_until:
        _turn_caret(kernel, not kernel.caret.lit)


def _turn_caret(kernel: Kernel, lit: bool) -> None:
    """There is one caret. It is inverted in whichever port is current now."""
    caret = kernel.caret
    if lit != caret.lit:
        _invert(kernel, caret.rect)
    caret.lit, caret.steady_until = lit, kernel.clock.ticks + _BLINK_TICKS


def _invert(kernel: Kernel, rect: Box) -> None:
    kernel.graph.invert(rect)
    kernel.graph.show(rect)
