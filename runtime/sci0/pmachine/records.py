"""A record shows one of a game's objects to the kernel, with attributes that read and write the heap itself.

The kernel is written for the protocols in `kernel/objects.py`, and says `sprite.x`. A record meets those protocols for
an object on the heap. It is a ctypes structure that lies over the object's properties, so nothing is copied.

Sierra's interpreter finds a property in one of two ways, and each kind of record uses the way that the interpreter
does. For speed, it takes the places of some properties from the table in vocab.994, whatever the object's class is.
The others it looks up by selector.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from ctypes import LittleEndianStructure, c_int16
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from sci0.errors import Sci0Error
from sci0.formats.grammar import to_cp437
from sci0.formats.words import word
from sci0.graphics.planes import Box
from sci0.kernel.events import Event
from sci0.kernel.graph import Underbits
from sci0.kernel.objects import KernelMessage, Waiting
from sci0.pmachine.heap import Heap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.lists import VALUE
from sci0.pmachine.objects import COUNT, SPECIES

MAX_PROPERTIES = 256  # an object that seems to have more is damaged
_SLOT_COUNT = 48  # the entries of vocab.994 that the records use; a shorter table is padded with zeros
_RECT_ATTRIBUTES = ("now_seen", "last_seen", "base")  # each is four properties in a row: top, left, bottom, right
_LAYOUTS_KEPT = 256  # more than one game needs
_RECT_WORDS = struct.Struct("<4h")


class KnownSelector(IntEnum):
    """The interpreter knows these selectors by number, whatever a game calls them."""

    Y = 3
    X = 4
    VIEW = 5
    LOOP = 6
    CEL = 7
    NS_TOP = 9
    LS_TOP = 13
    SIGNAL = 17
    NAME = 23
    TEXT = 26
    ELEMENTS = 27
    MODE = 30
    STATE = 32
    FONT = 33
    TYPE = 34
    CURSOR = 36
    MAX = 37
    PLAY = 42
    NUMBER = 43
    HANDLE = 44
    CAN_BE_HERE = 57
    DOIT = 60
    PRIORITY = 63
    REPLAY = 65
    WORD_FAIL = 71
    SYNTAX_FAIL = 72
    CLAIMED = 76
    DELETE = 84
    Z = 85


_SELECTOR_OF_MESSAGE = {message: KnownSelector[message.name].value for message in KernelMessage}


class RecordContext(Protocol):
    """Records use these parts of a `GameState`."""

    heap: Heap
    hunk: DosHunk
    records: "Records"

    def send(self, target: int, selector: int, *arguments: int) -> Waiting[int]: ...


class HeapRecord(LittleEndianStructure):
    """This is the base of all records. A subclass says where its attributes are found, and `Records` lays them out."""

    SLOTS: ClassVar[dict[str, int]] = {}  # for each attribute that vocab.994 places, the number of its entry there
    SELECTORS: ClassVar[dict[str, int]] = {}  # for each of the others, its selector
    context: RecordContext
    address: int

    __hash__ = object.__hash__


R = TypeVar("R", bound=HeapRecord)


def _by_selector(*attributes: str) -> dict[str, int]:
    return {name: KnownSelector[name.upper()] for name in attributes}


class HeapView(HeapRecord):
    """This record is for any object that shows a cel, such as a View or a PicView."""

    SELECTORS: ClassVar = _by_selector("view", "loop", "cel", "x", "y", "z", "priority", "signal")
    view: int
    loop: int
    cel: int
    x: int
    y: int
    z: int
    priority: int
    signal: int


class HeapSprite(HeapView):
    """This record is for a member of the cast."""

    SELECTORS: ClassVar = {}
    SLOTS: ClassVar = {
        "x": 0,
        "y": 1,
        "signal": 2,
        "view": 3,
        "loop": 4,
        "cel": 5,
        "priority": 6,
        "last_seen": 7,
        "now_seen": 8,
        "base": 9,
        "handle": 11,
        "x_step": 12,
        "y_step": 13,
        "move_speed": 17,
        "illegal_bits": 18,
        "z": 47,
    }
    handle: int  # the property underBits
    x_step: int
    y_step: int
    move_speed: int
    illegal_bits: int
    now_seen: Box
    last_seen: Box
    base: Box

    @property
    def underbits(self) -> Underbits | None:
        return self.context.hunk.underbits_with(self.handle)

    @underbits.setter
    def underbits(self, bits: Underbits | None) -> None:
        self.handle = bits.handle if bits else 0

    def send(self, selector: KernelMessage) -> Waiting[int]:
        return self.context.send(self.address, _SELECTOR_OF_MESSAGE[selector])

    def remember(self) -> bytearray:
        heap = self.context.heap
        return heap.bytes[self.address : self.address + 2 * heap.word(self.address + COUNT)]

    def revert(self, properties: bytearray) -> None:
        self.context.heap.bytes[self.address : self.address + len(properties)] = properties


class HeapMover(HeapRecord):
    """This record is for a Motion or a Jump. `kernel.objects.Mover` says what the attributes mean."""

    SLOTS: ClassVar = {
        "client_address": 19,
        "x": 20,
        "y": 21,
        "dx": 22,
        "dy": 23,
        "plain_change": 24,
        "extra_change": 25,
        "error": 26,
        "extra": 27,
        "along_x": 28,
        "move_count": 29,
        "jump_x": 32,
        "jump_y": 33,
    }
    client_address: int
    x: int
    y: int
    dx: int
    dy: int
    along_x: int
    extra: int
    error: int
    plain_change: int
    extra_change: int
    move_count: int
    jump_x: int  # a Jump's xStep and yStep
    jump_y: int

    @property
    def client(self) -> HeapSprite:
        return self.context.records.get(HeapSprite, self.client_address & 0xFFFF)


class HeapEvent(HeapRecord):
    """This record is for an Event object."""

    SLOTS: ClassVar = {"x": 34, "y": 35, "type": 36, "message": 37, "modifiers": 38, "claimed": 39}
    x: int
    y: int
    type: int
    message: int
    modifiers: int
    claimed: int

    def read(self) -> Event:
        return Event(self.type, self.message, self.modifiers, self.x, self.y)

    def write(self, event: Event) -> None:
        self.type, self.message, self.modifiers, self.x, self.y, _ = event


class HeapControl(HeapView):
    """This record is for an item of a dialog.

    A list box uses four properties in its own way: `x` is the size of an entry in bytes, `y` the number of rows shown,
    `lsTop` the address of the first entry shown, and `cursor` the address of the chosen entry.
    """

    SELECTORS: ClassVar = {
        **HeapView.SELECTORS,
        **_by_selector("type", "state", "font", "mode", "max", "cursor"),
        "now_seen": KnownSelector.NS_TOP,
        "text_address": KnownSelector.TEXT,
        "first_row": KnownSelector.LS_TOP,
    }
    type: int
    state: int
    font: int
    mode: int
    max: int
    cursor: int
    text_address: int
    first_row: int
    now_seen: Box

    @property
    def text(self) -> str:
        return self.context.heap.text(self.text_address)

    @text.setter
    def text(self, text: str) -> None:
        self.context.heap.set_string(self.text_address, to_cp437(text))

    def rows(self) -> list[tuple[str, bool]]:
        rows = []
        entry = self.first_row
        for _ in range(self.y):
            text = self.context.heap.text(entry)
            rows.append((text, entry == self.cursor))
            if text:  # an empty entry ends the list
                entry = word(entry + self.x)
        return rows


class Records:
    """This class makes records and keeps them, so that the same object is always the same record."""

    def __init__(self, context: RecordContext, offsets: list[int]) -> None:
        if max(offsets, default=0) >= MAX_PROPERTIES:
            raise Sci0Error(f"damaged offset table: it names property {max(offsets)}")
        self.context = context
        self.offsets = (*offsets, *[0] * _SLOT_COUNT)
        # Each kind's records are kept by address, or by address and selector table if the kind goes by selectors.
        self._kept: dict[type[HeapRecord], dict[object, Any]] = defaultdict(dict)

    def get(self, kind: type[R], address: int) -> R:
        """This method returns a record of this kind for whatever lies at an address now."""
        kept: dict[object, R] = self._kept[kind]
        if address in kept:
            return kept[address]
        selectors = self._selector_table(address) if kind.SELECTORS else b""
        key = (address, selectors) if kind.SELECTORS else address
        if key not in kept:
            kept[key] = self._record(kind, address, selectors)
        return kept[key]

    def members(self, kind: type[R], header: int) -> "RecordList[R]":
        """This method returns the objects in the list whose header is at this address."""
        return RecordList(self, kind, header)

    def _selector_table(self, address: int) -> bytes:
        heap = self.context.heap
        table = heap.word(address + SPECIES)
        return bytes(heap.bytes[table : table + 2 * min(heap.word(address + COUNT), MAX_PROPERTIES)])

    def _record(self, kind: type[R], address: int, selector_table: bytes) -> R:
        heap = self.context.heap
        record: R = _layout(kind, self.offsets, selector_table, word(heap.word(0))).from_buffer(heap.bytes, address)
        record.context = self.context
        record.address = address
        return record


@lru_cache(maxsize=_LAYOUTS_KEPT)
def _layout(kind: type[HeapRecord], offsets: tuple[int, ...], selector_table: bytes, at_null: int) -> Any:
    """This function makes a subclass of `kind` with the fields word0, word1 and so on, and names some of them.

    A property that the object lacks is read through a null pointer, and so has the value `at_null`
    [conformance quirks: NumCels without a loop].
    """
    selectors = memoryview(selector_table).cast("H").tolist()
    places = {name: offsets[slot] for name, slot in kind.SLOTS.items()}
    places |= {name: selectors.index(number) for name, number in kind.SELECTORS.items() if number in selectors}
    word_count = max(places.values(), default=0) + 4  # the last may begin a rectangle
    layout = type(kind.__name__, (kind,), {"_fields_": [(f"word{index}", c_int16) for index in range(word_count)]})
    for name in kind.SELECTORS:
        setattr(layout, name, (at_null,) * 4 if name in _RECT_ATTRIBUTES else at_null)
    for name, place in places.items():
        setattr(layout, name, _rect_at(place) if name in _RECT_ATTRIBUTES else getattr(layout, f"word{place}"))
    return layout


def _rect_at(place: int) -> property:
    """This function returns an attribute that reads and sets a rectangle, as four properties from `place` on."""
    offset = 2 * place

    def set_rect(record: HeapRecord, rect: Box) -> None:
        top, left, bottom, right = rect
        try:
            _RECT_WORDS.pack_into(record, offset, top, left, bottom, right)
        except struct.error:  # an edge is too large for a word, and wraps around
            _RECT_WORDS.pack_into(record, offset, *map(word, rect))

    return property(attrgetter(*(f"word{place + edge}" for edge in range(4))), set_rect)


class RecordList(Generic[R]):
    """This class goes through a list on the heap. Each node is read in its turn, so scripts may change the list."""

    def __init__(self, records: Records, kind: type[R], header: int) -> None:
        self.records = records
        self.kind = kind
        self.header = header

    def __iter__(self) -> Iterator[R]:
        heap = self.records.context.heap
        get = self.records.get
        kind = self.kind
        for node in heap.chain(self.header):
            yield get(kind, heap.word(node + VALUE))
