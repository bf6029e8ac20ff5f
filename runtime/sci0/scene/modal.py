"""Running a window's controls until the player answers."""

from collections.abc import Sequence

from sci0.formats.grammar import to_cp437
from sci0.graphics.planes import PICTURE_TOP
from sci0.kernel.controls import ACTIVE, EXIT, hide_caret, hilite_control, show_caret
from sci0.scene.input import KEYS, Event, Kind, key_event
from sci0.scene.items import DButton, DEdit, DItem
from sci0.scene.stage import Stage
from sci0.scene.values import Value, Waiting

_BLINK_TICKS, _TYPING_TICKS = 30, 4
_NEXT = {KEYS["tab"]: 1, KEYS["down"]: 1, KEYS["right"]: 1, KEYS["shift+tab"]: -1, KEYS["up"]: -1, KEYS["left"]: -1}


class Modal:
    """The controls' window must be the current port."""

    def __init__(self, stage: Stage, items: Sequence[DItem]) -> None:
        self.stage, self.items = stage, items
        self.active = [item for item in items if item.state & ACTIVE]
        self.focus: DItem | None = None
        self.held: DItem | None = None  # the button under a press of the mouse
        self.lit = False  # whether it is inverted
        self.answer: Value | None = None

    def run(self, seconds: int = 0) -> Waiting[Value]:
        """The chosen button's value, 0 for Escape or a time-out, and TRUE if there is nothing to choose.

        A scene's own input, and the Enter that stands in for an absent player, wait a reading time,
        so that a recording shows the dialog.
        """
        stage, opened = self.stage, self.stage.now
        ready = opened + min(30 + 3 * sum(len(item.text) for item in self.items), 300)
        deadline = opened + 60 * seconds if seconds > 0 else None
        stage.input.drop_stale(opened)
        if self.active:
            self._focus(self.active[0])
        while self.answer is None:
            stage.spend(1)
            if event := stage.input.take(scripted=stage.now >= ready):
                self._handle(event)
                ready = stage.now + _TYPING_TICKS
            elif deadline is not None and stage.now >= deadline and not stage.input.scripted:
                self.answer = 0
            elif deadline is None and stage.now >= ready and not stage.attended:
                self._handle(key_event("enter"))
            else:
                self._idle()
                yield from stage.wait(1)
        hide_caret(stage.kernel)
        return self.answer if self.active else 1

    def _idle(self) -> None:
        kernel, pointer = self.stage.kernel, self.stage.input.pointer
        if self.held and pointer:
            self._light(self._item_at(*pointer) is self.held)
        if isinstance(self.focus, DEdit) and self.stage.now % _BLINK_TICKS == 0:
            if kernel.caret:
                hide_caret(kernel)
            else:
                show_caret(kernel, self.focus)

    def _focus(self, item: DItem) -> None:
        if self.focus:
            self.focus.select(0)
        self.focus = item
        item.select(1)

    def _item_at(self, x: int, y: int) -> DItem | None:
        port = self.stage.kernel.graph.port
        return next(
            (item for item in self.active if item.rect.contains(x - port.left, y + PICTURE_TOP - port.top)), None
        )

    def _light(self, on: bool) -> None:
        if self.held and on != self.lit:
            hilite_control(self.stage.kernel, self.held)
            self.lit = on

    def _choose(self, item: DItem | None) -> None:
        """Enter in an edit field means the first button."""
        if not isinstance(item, DButton):
            item = next((each for each in self.active if isinstance(each, DButton)), None)
        self.answer = item.value if item else 1

    def _handle(self, event: Event) -> None:
        if event.kind is Kind.KEY:
            self._key(event.code)
            return
        item = self._item_at(event.x, event.y)
        self._light(False)
        if event.kind is Kind.MOUSE_UP:
            if item and item is self.held:
                self._choose(item)
            self.held = None
        elif not self.active:
            self.stage.input.take_first(Kind.MOUSE_UP)
            self.answer = 1
        elif item and item.state & EXIT:
            self.held = item
            self._light(True)
        elif item:
            self._focus(item)

    def _key(self, code: int) -> None:
        self._light(False)
        if code == KEYS["enter"]:
            self._choose(self.focus)
        elif code == KEYS["escape"]:
            self.answer = 0
        elif isinstance(self.focus, DEdit) and _edit(self.focus, code):
            self.focus.draw()
        elif self.focus and code in _NEXT:
            self._focus(self.active[(self.active.index(self.focus) + _NEXT[code]) % len(self.active)])


def _edit(field: DEdit, code: int) -> bool:
    """Apply a key to an edit field, if it is one that fields take."""
    text, at = field.text, field.cursor
    moves = {
        KEYS["left"]: max(at - 1, 0),
        KEYS["right"]: min(at + 1, len(text)),
        KEYS["home"]: 0,
        KEYS["end"]: len(text),
    }
    if code in moves:
        field.cursor = moves[code]
    elif code in (KEYS["backspace"], KEYS["delete"]):
        gone = at - (code == KEYS["backspace"])
        if gone >= 0:
            field.text, field.cursor = text[:gone] + text[gone + 1 :], gone
    elif KEYS["space"] <= code <= 0xFF:
        longer = text[:at] + bytes([code]).decode("cp437") + text[at:]
        if len(longer) <= field.max and field.stage.kernel.font(field.font).width(to_cp437(longer)) < field.rect.width:
            field.text, field.cursor = longer, at + 1
    else:
        return False
    return True
