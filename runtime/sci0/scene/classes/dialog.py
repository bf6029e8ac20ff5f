"""Print's dialog: its options, its layout, and its life as a window."""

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
from sci0.scene.classes.modal import Modal
from sci0.scene.objects import SceneObject, method
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Native, Null, Selector, Value, Waiting, describe, expect

MARGIN = 4


@dataclass(eq=False, kw_only=True)
class Dialog(SceneObject):
    message: DText
    window: SysWindow
    caption: str | None = None
    place: tuple[int, int] = (-1, -1)
    fixed_width: int = 0
    seconds: int = 0
    modeless: bool = False
    picture: DIcon | None = None
    entry: DEdit | None = None
    target: Address | None = None  # the variable that gets the entry's text
    buttons: list[DButton] = field(default_factory=list)

    @property
    def items(self) -> list[DItem]:
        return [item for item in (self.message, self.picture, self.entry, *self.buttons) if item]

    def _size(self, items: Sequence[DItem | None]) -> tuple[int, int]:
        title = (0, 0) if self.caption is None else text_size(self.caption, self.stage.kernel.font(SYSTEM_FONT), -1)
        corners = [title, *((item.rect.right, item.rect.bottom) for item in items if item)]
        return max(x for x, _ in corners) + MARGIN, max(y for _, y in corners) + MARGIN

    def lay_out(self) -> Rect:
        """Icon at the left, text and entry beside it, buttons at the bottom right (probe/print)."""
        self.message.move_to(MARGIN, MARGIN)
        if self.picture:
            self.picture.move_to(MARGIN, MARGIN)
            self.message.move_to(self.picture.rect.right + MARGIN, MARGIN)
        if self.entry:
            self.entry.move_to(self.message.rect.left, self.message.rect.bottom + MARGIN)
        width, height = self._size([self.message, self.picture, self.entry])
        row = sum(button.rect.width + MARGIN for button in self.buttons)
        x = MARGIN if row > width else width - row
        for button in self.buttons:
            button.move_to(x, height)
            x = button.rect.right + MARGIN
        width, height = self._size(self.items)
        if self.picture and not self.message.text:
            self.picture.move_to(divide(width - self.picture.rect.width, 2), MARGIN)
        within = Rect(*self.window.base)
        x = within.left + divide(within.width - width, 2) if self.place[0] == -1 else self.place[0]
        y = within.top + divide(within.height - height, 2) if self.place[1] == -1 else self.place[1]
        return Rect(y, x, y + height, x + width)

    def open(self) -> Waiting[None]:
        rect = self.lay_out()
        if self.stage.kernel.picture_state:
            yield from redraw(self.stage)
        window = self.window = self.window.new()
        window.top, window.left, window.bottom, window.right = rect
        window.title = self.caption or ""
        window.type |= 0 if self.caption is None else TITLED
        window.priority = 15 if self.modeless else -1  # keeps the moving cast out of it
        yield from window.send("open")
        for item in self.items:
            item.draw()

    @method
    def dispose(self) -> Waiting[None]:
        if self.stage.variables["modelessDialog"] is self:
            self.stage.variables["modelessDialog"], self.stage.alarm = 0, None
        yield from self.window.send("dispose")

    def expire(self) -> Waiting[None]:
        """Close unasked, which must not take the scene's port from it."""
        with self.stage.kernel.windows.keeping_port():
            yield from self.dispose()


def close_modeless(stage: Stage) -> Waiting[None]:
    if isinstance(dialog := stage.variables["modelessDialog"], Dialog):
        yield from dialog.dispose()


def _title(dialog: Dialog, text: str | Null) -> None:
    dialog.caption = None if text == 0 else text


def _at(dialog: Dialog, x: int, y: int) -> None:
    dialog.place = (x, y)


def _width(dialog: Dialog, width: int) -> None:
    dialog.fixed_width = width


def _font(dialog: Dialog, font: int) -> None:
    dialog.message.font = font


def _mode(dialog: Dialog, alignment: int) -> None:
    dialog.message.mode = alignment


def _time(dialog: Dialog, seconds: int) -> None:
    dialog.seconds = seconds


def _icon(dialog: Dialog, view: int, loop: int, cel: int) -> None:
    dialog.picture = DIcon(stage=dialog.stage, view=view, loop=loop, cel=cel)
    dialog.picture.set_size()


def _button(dialog: Dialog, text: str, value: Value) -> None:
    dialog.buttons.append(DButton(stage=dialog.stage, text=text, value=value))
    dialog.buttons[-1].set_size()


def _edit(dialog: Dialog, variable: Address | str, length: int) -> None:
    dialog.target = variable if isinstance(variable, Address) else None
    text = dialog.target.get() if dialog.target else variable
    dialog.entry = DEdit(stage=dialog.stage, text=expect(text or "", str, "#edit's variable"), max=length)
    dialog.entry.set_size()


def _window(dialog: Dialog, window: SysWindow) -> None:
    dialog.window = window


def _dispose(dialog: Dialog) -> Waiting[None]:
    yield from close_modeless(dialog.stage)
    dialog.modeless = True


def _draw(dialog: Dialog) -> Waiting[None]:
    yield from redraw(dialog.stage)


OPTIONS = {
    "title": Native("#title", _title),
    "at": Native("#at", _at),
    "width": Native("#width", _width),
    "font": Native("#font", _font),
    "mode": Native("#mode", _mode),
    "time": Native("#time", _time),
    "icon": Native("#icon", _icon),
    "button": Native("#button", _button),
    "edit": Native("#edit", _edit),
    "window": Native("#window", _window),
    "dispose": Native("#dispose", _dispose),
    "draw": Native("#draw", _draw),
}


def print_dialog(stage: Stage, text: str, options: Sequence[Value]) -> Waiting[Value]:
    message = DText(stage=stage, text=text, font=stage.number("userFont"))
    window = expect(stage.variables["systemWindow"], SysWindow, "systemWindow")
    dialog = Dialog(stage=stage, name="Print", message=message, window=window)
    starts = [index for index, option in enumerate(options) if index == 0 or isinstance(option, Selector)]
    for start, end in zip(starts, [*starts[1:], len(options)], strict=False):
        option = options[start]
        if not isinstance(option, Selector) or option.name not in OPTIONS:
            hint = suggest(describe(option), (each.name for each in OPTIONS.values()))
            raise Sci0Error(f"{describe(option)} is no option of Print{hint}")
        yield from OPTIONS[option.name].call(dialog, options[start + 1 : end])
    message.set_size(dialog.fixed_width)

    if dialog.modeless:
        with stage.kernel.windows.keeping_port():
            yield from dialog.open()
        stage.variables["modelessDialog"] = dialog
        stage.alarm = (stage.now + TICKS_A_SECOND * dialog.seconds, dialog.expire) if dialog.seconds > 0 else None
        return dialog
    yield from dialog.open()
    if dialog.entry and not dialog.buttons:
        dialog.entry.state |= EXIT  # so a click in it answers, too (probe/modal-edit)
    answer = yield from Modal(stage, dialog.items).run(dialog.seconds)
    if dialog.target and dialog.entry:
        dialog.target.set(dialog.entry.text)
    yield from dialog.dispose()
    return answer
