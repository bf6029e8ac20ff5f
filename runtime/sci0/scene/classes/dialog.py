"""This module has the dialog that Print shows: its options, its layout and its window."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sci0.errors import Sci0Error, suggest
from sci0.formats.game import SYSTEM_FONT
from sci0.formats.window import EXIT
from sci0.formats.words import divide
from sci0.graphics.planes import Rect
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.text import text_size
from sci0.kernel.windows import TITLED
from sci0.scene.classes.cast import redraw
from sci0.scene.classes.items import DButton, DEdit, DIcon, DItem, DText, SysWindow
from sci0.scene.classes.modal import ModalLoop
from sci0.scene.objects import SceneObject, method
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Builtin, Null, Selector, Value, Waiting, describe, expect

MARGIN = 4  # pixels round each control
_CENTRED = -1  # as a coordinate of #at
_TOP_PRIORITY = 15


@dataclass(eq=False, kw_only=True)
class PrintDialog(SceneObject):
    """A PrintDialog holds the controls and the settings of one Print."""

    DESCRIPTION = "a Dialog"

    message: DText
    window: SysWindow
    caption: str | None = None
    position: tuple[int, int] = (_CENTRED, _CENTRED)
    fixed_width: int = 0
    seconds: int = 0
    modeless: bool = False
    icon: DIcon | None = None
    edit_field: DEdit | None = None
    target: Address | None = None  # the variable that gets the edit field's text
    buttons: list[DButton] = field(default_factory=list)

    @property
    def items(self) -> list[DItem]:
        return [item for item in (self.message, self.icon, self.edit_field, *self.buttons) if item]

    def _size(self, items: Sequence[DItem | None]) -> tuple[int, int]:
        """This method returns the width and height of a dialog that just holds these controls and its title."""
        title = (0, 0) if self.caption is None else text_size(self.caption, self.stage.kernel.font(SYSTEM_FONT), -1)
        corners = [title, *((item.rect.right, item.rect.bottom) for item in items if item)]
        return max(x for x, _ in corners) + MARGIN, max(y for _, y in corners) + MARGIN

    def lay_out(self) -> Rect:
        """This method places the controls, and returns the dialog's rectangle.

        The icon is at the left, the text and the edit field are beside it, and the buttons are at the bottom right
        (probe/print).
        """
        self.message.move_to(MARGIN, MARGIN)
        if self.icon:
            self.icon.move_to(MARGIN, MARGIN)
            self.message.move_to(self.icon.rect.right + MARGIN, MARGIN)
        if self.edit_field:
            self.edit_field.move_to(self.message.rect.left, self.message.rect.bottom + MARGIN)
        width, height = self._size([self.message, self.icon, self.edit_field])
        row = sum(button.rect.width + MARGIN for button in self.buttons)
        x = MARGIN if row > width else width - row
        for button in self.buttons:
            button.move_to(x, height)
            x = button.rect.right + MARGIN
        width, height = self._size(self.items)
        if self.icon and not self.message.text:
            self.icon.move_to(divide(width - self.icon.rect.width, 2), MARGIN)
        within = Rect(*self.window.base)
        x = within.left + divide(within.width - width, 2) if self.position[0] == _CENTRED else self.position[0]
        y = within.top + divide(within.height - height, 2) if self.position[1] == _CENTRED else self.position[1]
        return Rect(y, x, y + height, x + width)

    def open(self) -> Waiting[None]:
        rect = self.lay_out()
        if self.stage.kernel.picture_state:
            yield from redraw(self.stage)
        window = self.window.new()
        self.window = window
        window.top, window.left, window.bottom, window.right = rect
        window.title = self.caption or ""
        if self.caption is not None:
            window.type |= TITLED
        window.priority = _TOP_PRIORITY if self.modeless else -1  # a priority keeps the moving cast out of it
        yield from window.send("open")
        for item in self.items:
            item.draw()

    @method
    def dispose(self) -> Waiting[None]:
        if self.stage.variables["modelessDialog"] is self:
            self.stage.variables["modelessDialog"] = 0
            self.stage.alarm = None
        yield from self.window.send("dispose")

    def expire(self) -> Waiting[None]:
        """This method closes a dialog whose time is up, without changing the port in which the scene draws."""
        with self.stage.kernel.windows.keeping_port():
            yield from self.dispose()


def close_modeless(stage: Stage) -> Waiting[None]:
    if isinstance(dialog := stage.variables["modelessDialog"], PrintDialog):
        yield from dialog.dispose()


# Each of these functions applies one option of Print.


def _title(dialog: PrintDialog, text: str | Null) -> None:
    dialog.caption = None if text == 0 else text


def _at(dialog: PrintDialog, x: int, y: int) -> None:
    dialog.position = (x, y)


def _width(dialog: PrintDialog, width: int) -> None:
    dialog.fixed_width = width


def _font(dialog: PrintDialog, font: int) -> None:
    dialog.message.font = font


def _mode(dialog: PrintDialog, alignment: int) -> None:
    dialog.message.mode = alignment


def _time(dialog: PrintDialog, seconds: int) -> None:
    dialog.seconds = seconds


def _icon(dialog: PrintDialog, view: int, loop: int, cel: int) -> None:
    dialog.icon = DIcon(stage=dialog.stage, view=view, loop=loop, cel=cel)
    dialog.icon.set_size()


def _button(dialog: PrintDialog, text: str, value: Value) -> None:
    dialog.buttons.append(DButton(stage=dialog.stage, text=text, value=value))
    dialog.buttons[-1].set_size()


def _edit(dialog: PrintDialog, variable: Address | str, length: int) -> None:
    dialog.target = variable if isinstance(variable, Address) else None
    text = dialog.target.get() if dialog.target else variable
    dialog.edit_field = DEdit(stage=dialog.stage, text=expect(text or "", str, "#edit's variable"), max=length)
    dialog.edit_field.set_size()


def _window(dialog: PrintDialog, window: SysWindow) -> None:
    dialog.window = window


def _dispose(dialog: PrintDialog) -> Waiting[None]:
    yield from close_modeless(dialog.stage)
    dialog.modeless = True


def _draw(dialog: PrintDialog) -> Waiting[None]:
    yield from redraw(dialog.stage)


OPTIONS = {
    "title": Builtin("#title", _title),
    "at": Builtin("#at", _at),
    "width": Builtin("#width", _width),
    "font": Builtin("#font", _font),
    "mode": Builtin("#mode", _mode),
    "time": Builtin("#time", _time),
    "icon": Builtin("#icon", _icon),
    "button": Builtin("#button", _button),
    "edit": Builtin("#edit", _edit),
    "window": Builtin("#window", _window),
    "dispose": Builtin("#dispose", _dispose),
    "draw": Builtin("#draw", _draw),
}


def print_dialog(stage: Stage, text: str, options: Sequence[Value]) -> Waiting[Value]:
    """This function shows a dialog, and returns the player's answer.

    With #dispose it leaves the dialog open, and returns the dialog itself.
    """
    message = DText(stage=stage, text=text, font=stage.number("userFont"))
    window = expect(stage.variables["systemWindow"], SysWindow, "systemWindow")
    dialog = PrintDialog(stage=stage, name="Print", message=message, window=window)
    # Each option starts at a selector, and its values run up to the next selector.
    starts = [index for index, option in enumerate(options) if index == 0 or isinstance(option, Selector)]
    for start, end in zip(starts, [*starts[1:], len(options)], strict=False):
        option = options[start]
        if not isinstance(option, Selector) or option.name not in OPTIONS:
            hint = suggest(describe(option), (known.name for known in OPTIONS.values()))
            raise Sci0Error(f"{describe(option)} is not an option of Print{hint}")
        yield from OPTIONS[option.name].call(dialog, options[start + 1 : end])
    message.set_size(dialog.fixed_width)

    if dialog.modeless:
        with stage.kernel.windows.keeping_port():
            yield from dialog.open()
        stage.variables["modelessDialog"] = dialog
        stage.alarm = None
        if dialog.seconds > 0:
            stage.alarm = (stage.now + TICKS_A_SECOND * dialog.seconds, dialog.expire)
        return dialog
    yield from dialog.open()
    if dialog.edit_field and not dialog.buttons:
        dialog.edit_field.state |= EXIT  # so a click in it answers, too (probe/modal-edit)
    answer = yield from ModalLoop(stage, dialog.items).run(dialog.seconds)
    if dialog.target and dialog.edit_field:
        dialog.target.set(dialog.edit_field.text)
    yield from dialog.dispose()
    return answer
