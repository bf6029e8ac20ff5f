"""The menus' records on the heap."""

from ctypes import LittleEndianStructure, c_int16, c_uint16
from typing import Any, ClassVar, Self

from sci0.graphics.planes import PICTURE_TOP, Rect
from sci0.kernel.memory import BlockUse
from sci0.pmachine.heap import Heap
from sci0.pmachine.memory import MENU_BAR

_BAR_BYTES, _ITEM_BYTES = 34, 18
_MENU_TABLE, _ITEM_TABLE = 12, 22  # offsets of tables of addresses, whose entry 0 is unused


class _Record(LittleEndianStructure):
    """Each begins with a rectangle."""

    _fields_: ClassVar[Any] = (("edges", c_int16 * 4),)
    heap: Heap
    address: int

    @classmethod
    def at(cls, heap: Heap, address: int) -> Self:
        record = cls.from_buffer(heap.bytes, address)
        record.heap, record.address = heap, address
        return record

    @property
    def rect(self) -> Rect:
        return Rect(*self.edges)

    @rect.setter
    def rect(self, rect: Rect) -> None:
        self.edges[:] = rect


class HeapItem(_Record):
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


class HeapMenu(_Record):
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


class HeapBar(_Record):
    _fields_ = (("hidden", c_int16), ("next_number", c_int16))

    @classmethod
    def of(cls, heap: Heap) -> Self:
        """Before the first AddMenu this is what lies at a null pointer, which reads as no menus and no room."""
        return cls.at(heap, heap.word(MENU_BAR))

    @classmethod
    def make(cls, heap: Heap, width: int) -> None:
        heap.set_word(MENU_BAR, heap.allocate_zeros(_BAR_BYTES, BlockUse.MENUS))
        bar = cls.of(heap)
        bar.rect, bar.hidden, bar.next_number = Rect(0, 0, PICTURE_TOP, width), True, 1

    @property
    def menus(self) -> list[HeapMenu]:
        return [self.menu(number) for number in range(1, self.next_number)]

    def menu(self, number: int) -> HeapMenu:
        return HeapMenu.at(self.heap, self.heap.word(self.address + _MENU_TABLE + 2 * number))

    def item(self, choice: int) -> HeapItem:
        """The interpreter does not ask whether there is such an item."""
        return self.menu(choice >> 8).item(choice & 0xFF)

    def add_menu(self, room: int) -> HeapMenu:
        address = self.heap.allocate(_ITEM_TABLE + 2 * (1 + room), BlockUse.MENUS)
        self.heap.set_word(self.address + _MENU_TABLE + 2 * self.next_number, address)
        self.next_number += 1
        return HeapMenu.at(self.heap, address)
