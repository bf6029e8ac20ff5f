"""What the interpreter remembers of menus. A game keeps these on its heap, and their texts among its own strings."""

from collections.abc import Sequence
from typing import Protocol

from sci0.graphics.planes import Rect

ENABLED, TICKED = 1, 8  # in an item's state
MAX_MENUS = 10


class Item(Protocol):
    rect: Rect
    state: int
    key: int  # or 0
    said: int  # the address of a spec, or 0

    @property
    def text(self) -> str: ...


class Menu(Protocol):
    rect: Rect  # of the title

    @property
    def title(self) -> str: ...

    @property
    def items(self) -> Sequence[Item]: ...


class Bar(Protocol):
    rect: Rect
    hidden: int

    @property
    def menus(self) -> Sequence[Menu]: ...
