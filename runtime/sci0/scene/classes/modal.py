"""This module runs a window's controls until the player answers."""

from collections.abc import Sequence

from sci0.formats.keys import KeyCode
from sci0.formats.window import ACTIVE, EXIT
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.controls import edit_control, hide_caret, hilite_control
from sci0.kernel.events import KEY_DOWN, MOUSE_UP, Event
from sci0.scene.classes.items import DButton, DEdit, DItem
from sci0.scene.stage import Stage
from sci0.scene.values import Value, Waiting

_TYPING_TICKS = 4  # between two of a scene's own keys

# In a headless run, a dialog stays open for long enough to be read.
_SHORTEST_READING = 30  # ticks
_READING_TICKS = 3  # for each character
_LONGEST_READING = 300  # ticks

_FOCUS_STEPS: dict[int, int] = {
    KeyCode.TAB: 1,
    KeyCode.DOWN: 1,
    KeyCode.RIGHT: 1,
    KeyCode.SHIFT_TAB: -1,
    KeyCode.UP: -1,
    KeyCode.LEFT: -1,
}


class ModalLoop:
    """A ModalLoop gives keys and clicks to some controls, whose window must be the current port."""

    def __init__(self, stage: Stage, items: Sequence[DItem]) -> None:
        self.stage = stage
        self.items = items
        self.active = [item for item in items if item.state & ACTIVE]
        self.focus: DItem | None = None
        self.held: DItem | None = None  # the button under a press of the mouse
        self.inverted = False  # whether that button is shown inverted
        self.answer: Value | None = None

    def run(self, seconds: int = 0) -> Waiting[Value]:
        """This method waits for an answer, and returns it.

        The answer is the chosen button's value, 0 for Escape or a time-out, or TRUE if there is nothing to choose. A
        scene's own input is held back until there has been time to read the dialog, so that a film shows it. So is the
        Enter that is pressed in a headless run.
        """
        stage = self.stage
        opened = stage.now
        characters = sum(len(item.text) for item in self.items)
        scripted_from = opened + min(_SHORTEST_READING + _READING_TICKS * characters, _LONGEST_READING)
        deadline = opened + TICKS_A_SECOND * seconds if seconds > 0 else None
        stage.input.drop_stale(opened)
        if self.active:
            self._focus(self.active[0])
        while self.answer is None:
            stage.spend(1)
            if event := stage.input.take(scripted=stage.now >= scripted_from):
                self._handle(event)
                scripted_from = stage.now + _TYPING_TICKS
            elif deadline is not None and stage.now >= deadline and not stage.input.scripted.queue:
                self.answer = 0
            elif deadline is None and stage.now >= scripted_from and not stage.attended:
                self._handle_key(Event(KEY_DOWN, KeyCode.ENTER))
            else:
                self._idle()
                yield from stage.wait(1)
        hide_caret(stage.kernel)
        return self.answer if self.active else 1

    def _idle(self) -> None:
        """This method blinks the caret, and keeps a held button inverted only while the mouse is over it."""
        kernel = self.stage.kernel
        if self.held and self.stage.input.pointer:
            self._invert_held(self._item_at(kernel.events.null_event()) is self.held)
        if self.focus:
            edit_control(kernel, self.focus, kernel.events.null_event())

    def _focus(self, item: DItem) -> None:
        if self.focus:
            self.focus.select(0)
        self.focus = item
        item.select(1)

    def _local(self, event: Event) -> Event:
        """This method returns an event with its position counted from the port's corner."""
        port = self.stage.kernel.graph.port
        return event._replace(x=event.x - port.left, y=event.y - port.top)

    def _item_at(self, event: Event) -> DItem | None:
        event = self._local(event)
        return next((item for item in self.active if item.rect.contains(event.x, event.y)), None)

    def _invert_held(self, on: bool) -> None:
        if self.held and on != self.inverted:
            hilite_control(self.stage.kernel, self.held)
            self.inverted = on

    def _choose(self, item: DItem | None) -> None:
        """This method answers with a button's value. Enter in an edit field chooses the first button."""
        if not isinstance(item, DButton):
            item = next((other for other in self.active if isinstance(other, DButton)), None)
        self.answer = item.value if item else 1

    def _handle(self, event: Event) -> None:
        if event.type == KEY_DOWN:
            self._handle_key(event)
            return
        item = self._item_at(event)
        self._invert_held(False)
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
            self._invert_held(True)
        elif item:
            edit_control(self.stage.kernel, item, self._local(event))
            self._focus(item)

    def _handle_key(self, event: Event) -> None:
        self._invert_held(False)
        code = event.message
        moves_caret = isinstance(self.focus, DEdit) and code in (KeyCode.LEFT, KeyCode.RIGHT)
        if code == KeyCode.ENTER:
            self._choose(self.focus)
        elif code == KeyCode.ESCAPE:
            self.answer = 0
        elif self.focus and code in _FOCUS_STEPS and not moves_caret:
            index = self.active.index(self.focus) + _FOCUS_STEPS[code]
            self._focus(self.active[index % len(self.active)])
        elif self.focus:
            edit_control(self.stage.kernel, self.focus, event)
