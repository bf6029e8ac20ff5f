"""These records hold the menu bar, its menus and their items on the heap, for the code in `kernel/menus`.

The bar has a table of its menus' addresses, and each menu has a table of its items' addresses. Both are counted from 1.
"""

from ctypes import LittleEndianStructure, c_int16, c_uint16
from functools import lru_cache
from typing import Any, ClassVar, Self

from sci0.graphics.planes import PICTURE_TOP, Rect
from sci0.kernel.memory import BlockUse
from sci0.pmachine.heap import Heap
from sci0.pmachine.memory import MENU_BAR

_BAR_BYTES = 34
_ITEM_BYTES = 18
_MENU_TABLE = 12  # the offset of the table in the bar
_ITEM_TABLE = 22  # the offset of the table in a menu
_RECORDS_KEPT = 128  # every key and sentence looks through all the items


class _MenuRecord(LittleEndianStructure):
    """Each of the three records begins with a rectangle."""

    _fields_: ClassVar[Any] = (("edges", c_int16 * 4),)
    heap: Heap
    address: int

    @classmethod
    @lru_cache(maxsize=_RECORDS_KEPT)
    def at(cls, heap: Heap, address: int) -> Self:
        record = cls.from_buffer(heap.bytes, address)
        record.heap = heap
        record.address = address
        return record

    @property
    def rect(self) -> Rect:
        return Rect(*self.edges)

    @rect.setter
    def rect(self, rect: Rect) -> None:
        self.edges[:] = rect


class HeapItem(_MenuRecord):
    """This record is one item of a menu. Its text stays in the script that added it."""

    _fields_ = (
        ("text_address", c_uint16),
        ("value", c_int16),
        ("state", c_int16),
        ("key", c_int16),
        ("said", c_uint16),
    )

    @property
    def text(self) -> str:
        return self.heap.text(self.text_address)


class HeapMenu(_MenuRecord):
    """This record is one menu. `next_number` is one more than the number of its items."""

    _fields_ = (("title_address", c_uint16), ("unused", c_int16 * 4), ("next_number", c_int16))

    @property
    def title(self) -> str:
        return self.heap.text(self.title_address)

    @property
    def items(self) -> list[HeapItem]:
        return [self.item(number) for number in range(1, self.next_number)]

    def item(self, number: int) -> HeapItem:
        return HeapItem.at(self.heap, self.heap.word(self.address + _ITEM_TABLE + 2 * number))

    def add_item(self) -> HeapItem:
        address = self.heap.allocate_zeros(_ITEM_BYTES, BlockUse.MENUS)
        self.heap.set_word(self.address + _ITEM_TABLE + 2 * self.next_number, address)
        self.next_number += 1
        return HeapItem.at(self.heap, address)


class HeapBar(_MenuRecord):
    """This record is the menu bar. `next_number` is one more than the number of its menus."""

    _fields_ = (("hidden", c_int16), ("next_number", c_int16))

    @classmethod
    def of(cls, heap: Heap) -> Self:
        """This method returns the game's menu bar.

        Before the first AddMenu, that is what lies at the null pointer: a bar with no menus and no area
        [conformance quirks: through a null pointer].
        """
        return cls.at(heap, heap.word(MENU_BAR))

    @classmethod
    def make(cls, heap: Heap, width: int) -> None:
        """This method allocates the game's menu bar, hidden and empty."""
        heap.set_word(MENU_BAR, heap.allocate_zeros(_BAR_BYTES, BlockUse.MENUS))
        bar = cls.of(heap)
        bar.rect = Rect(0, 0, PICTURE_TOP, width)
        bar.hidden = True
        bar.next_number = 1

    @property
    def menus(self) -> list[HeapMenu]:
        return [self.menu(number) for number in range(1, self.next_number)]

    def menu(self, number: int) -> HeapMenu:
        return HeapMenu.at(self.heap, self.heap.word(self.address + _MENU_TABLE + 2 * number))

    def item(self, choice: int) -> HeapItem:
        """This method returns the menu item that a script means by the number `choice`.

        A choice has the menu's number in its high byte, and the item's in its low byte. Nothing checks that there is
        such an item [conformance quirks: GetMenu of no item]. If the wrong address lies among the interpreter's own
        variables, sci0 reads zeros there, and so differs.
        """
        return self.menu(choice >> 8).item(choice & 0xFF)

    def add_menu(self, item_count: int) -> HeapMenu:
        address = self.heap.allocate(_ITEM_TABLE + 2 * (1 + item_count), BlockUse.MENUS)
        self.heap.set_word(self.address + _MENU_TABLE + 2 * self.next_number, address)
        self.next_number += 1
        return HeapMenu.at(self.heap, address)
