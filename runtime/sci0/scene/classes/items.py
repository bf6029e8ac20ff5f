"""This module has the script classes that dialogs are made of: the four kinds of control, and SysWindow."""

import math
from dataclasses import dataclass

from sci0.formats.window import ACTIVE, PLAIN_BUTTON, PLAIN_EDIT, PLAIN_ICON, PLAIN_TEXT, SELECTED, WindowSpec
from sci0.graphics.planes import PICTURE_RECT, Box, Rect
from sci0.kernel.controls import draw_control
from sci0.kernel.text import text_size
from sci0.kernel.windows import Window
from sci0.scene.objects import SceneObject, edges, method
from sci0.scene.values import Null, Value

_BUTTON_GRID = 16  # pixels; a button's width is rounded up to a multiple of this
_BUTTON_FRAME = 2  # pixels that a button's frame adds to its width and to its height


@dataclass(eq=False, kw_only=True)
class DItem(SceneObject):
    """DItem is the base class of the controls. It has every field that the kernel may read from any of them."""

    PROPERTIES = f"type state key value {edges('ns')}"
    DESCRIPTION = "a control"

    type: int = 0
    state: int = 0
    key: int = 0
    value: Value = 0
    now_seen: Box = (0, 0, 0, 0)
    text: str = ""
    font: int = 0
    mode: int = 0
    view: int = 0
    loop: int = 0
    cel: int = 0
    max: int = 0
    cursor: int = 0

    def rows(self) -> list[tuple[str, bool]]:
        """This method returns no rows, because only a list box has any, and scenes have no list boxes."""
        return []

    @property
    def rect(self) -> Rect:
        return Rect(*self.now_seen)

    def _resize(self, width: int, height: int) -> None:
        top, left, _, _ = self.now_seen
        self.now_seen = (top, left, top + height, left + width)

    def _measure(self, text: str, width: int = 0) -> tuple[int, int]:
        return text_size(text, self.stage.kernel.font(self.font), width)

    @method
    def move(self, dx: int, dy: int) -> None:
        self.now_seen = self.rect.moved(dx, dy)

    @method
    def move_to(self, x: int, y: int) -> None:
        self.move(x - self.rect.left, y - self.rect.top)

    @method
    def draw(self) -> None:
        draw_control(self.stage.kernel, self)

    @method
    def enable(self, on: int) -> None:
        self.state = self.state | ACTIVE if on else self.state & ~ACTIVE

    @method
    def select(self, on: int) -> None:
        self.state = self.state | SELECTED if on else self.state & ~SELECTED
        self.draw()


@dataclass(eq=False, kw_only=True)
class DText(DItem):
    """A DText shows a text."""

    PROPERTIES = "text font mode"

    type: int = PLAIN_TEXT.type
    font: int = PLAIN_TEXT.font

    @method
    def set_size(self, width: int = 0) -> None:
        self._resize(*self._measure(self.text, width))


@dataclass(eq=False, kw_only=True)
class DIcon(DItem):
    """A DIcon shows a cel."""

    PROPERTIES = "view loop cel"

    type: int = PLAIN_ICON.type

    @method
    def set_size(self) -> None:
        cel = self.stage.kernel.view(self.view).cel(self.loop, self.cel)
        self._resize(cel.width, cel.height)


@dataclass(eq=False, kw_only=True)
class DButton(DItem):
    """A DButton answers its dialog with its `value`."""

    PROPERTIES = "text font"

    type: int = PLAIN_BUTTON.type
    state: int = PLAIN_BUTTON.state

    @method
    def set_size(self) -> None:
        width, height = self._measure(self.text)
        self._resize(math.ceil((width + _BUTTON_FRAME) / _BUTTON_GRID) * _BUTTON_GRID, height + _BUTTON_FRAME)


@dataclass(eq=False, kw_only=True)
class DEdit(DItem):
    """A DEdit is a field in which the player types."""

    PROPERTIES = "text font max cursor"

    type: int = PLAIN_EDIT.type
    state: int = PLAIN_EDIT.state
    max: int = 0  # This is Sierra's default. An edit field in a window's source has a larger one.

    @method
    def set_size(self) -> None:
        """This method sizes the field to hold `max` characters, and puts the cursor after its text.

        Sierra's class allows three quarters of the width of an M for each character.
        """
        width, height = self._measure("M")
        self._resize(width * self.max * 3 // 4, height)
        self.cursor = len(self.text)


ITEM_CLASSES: dict[int, type[DItem]] = {kind.type: kind for kind in (DText, DIcon, DButton, DEdit)}


@dataclass(eq=False, kw_only=True)
class SysWindow(SceneObject):
    """A SysWindow opens and closes one of the kernel's windows."""

    PROPERTIES = f"top left bottom right color back priority window type title {edges('br')}"

    top: int = 0
    left: int = 0
    bottom: int = 0
    right: int = 0
    color: int = WindowSpec.colour
    back: int = WindowSpec.back
    priority: int = WindowSpec.priority
    window: Window | Null = 0
    type: int = WindowSpec.style
    title: str = ""
    base: Box = PICTURE_RECT  # dialogs are centred in this

    @method
    def open(self) -> None:
        rect = Rect(self.top, self.left, self.bottom, self.right)
        self.window = self.stage.kernel.windows.new_window(
            rect, self.title, self.type, self.priority, self.color, self.back
        )

    @method
    def dispose(self) -> None:
        if self.window:
            self.stage.kernel.windows.dispose(self.window)
        self.window = 0
