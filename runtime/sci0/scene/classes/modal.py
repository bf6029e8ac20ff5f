"""Running a window's controls until the player answers."""

from collections.abc import Sequence

from sci0.formats.keys import Key
from sci0.formats.window import ACTIVE, EXIT
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.controls import edit_control, hide_caret, hilite_control
from sci0.kernel.events import KEY_DOWN, MOUSE_UP, Event
from sci0.scene.classes.items import DButton, DEdit, DItem
from sci0.scene.stage import Stage
from sci0.scene.values import Value, Waiting

_TYPING_TICKS = 4
_NEXT: dict[int, int] = {Key.TAB: 1, Key.DOWN: 1, Key.RIGHT: 1, Key.SHIFT_TAB: -1, Key.UP: -1, Key.LEFT: -1}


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
        deadline = opened + TICKS_A_SECOND * seconds if seconds > 0 else None
        stage.input.drop_stale(opened)
        if self.active:
            self._focus(self.active[0])
        while self.answer is None:
            stage.spend(1)
            if event := stage.input.take(scripted=stage.now >= ready):
                self._handle(event)
                ready = stage.now + _TYPING_TICKS
            elif deadline is not None and stage.now >= deadline and not stage.input.scripted.queue:
                self.answer = 0
            elif deadline is None and stage.now >= ready and not stage.attended:
                self._key(Event(KEY_DOWN, Key.ENTER))
            else:
                self._idle()
                yield from stage.wait(1)
        hide_caret(stage.kernel)
        return self.answer if self.active else 1

    def _idle(self) -> None:
        kernel = self.stage.kernel
        if self.held and self.stage.input.pointer:
            self._light(self._item_at(kernel.events.nothing()) is self.held)
        if self.focus:
            edit_control(kernel, self.focus, kernel.events.nothing())

    def _focus(self, item: DItem) -> None:
        if self.focus:
            self.focus.select(0)
        self.focus = item
        item.select(1)

    def _local(self, event: Event) -> Event:
        port = self.stage.kernel.graph.port
        return event._replace(x=event.x - port.left, y=event.y - port.top)

    def _item_at(self, event: Event) -> DItem | None:
        event = self._local(event)
        return next((item for item in self.active if item.rect.contains(event.x, event.y)), None)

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
        if event.type == KEY_DOWN:
            self._key(event)
            return
        item = self._item_at(event)
        self._light(False)
        if event.type == MOUSE_UP:
            if item and item is self.held:
                self._choose(item)
            self.held = None
        elif not self.active:
            self.stage.input.take_release()
            self.answer = 1
        elif isinstance(item, DEdit) and item.state & EXIT:
            self.stage.input.take_release()
            self._choose(item)
        elif item and item.state & EXIT:
            self.held = item
            self._light(True)
        elif item:
            edit_control(self.stage.kernel, item, self._local(event))
            self._focus(item)

    def _key(self, event: Event) -> None:
        self._light(False)
        code = event.message
        if code == Key.ENTER:
            self._choose(self.focus)
        elif code == Key.ESCAPE:
            self.answer = 0
        elif self.focus and code in _NEXT and not (isinstance(self.focus, DEdit) and code in (Key.LEFT, Key.RIGHT)):
            self._focus(self.active[(self.active.index(self.focus) + _NEXT[code]) % len(self.active)])
        elif self.focus:
            edit_control(self.stage.kernel, self.focus, event)
