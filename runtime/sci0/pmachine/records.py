"""Heap objects as the kernel sees them: attributes that read and write the heap itself."""

import struct
from collections.abc import Iterator
from ctypes import LittleEndianStructure, c_int16
from enum import IntEnum
from functools import cache
from operator import attrgetter
from typing import ClassVar, Generic, Protocol, TypeVar

from sci0.errors import Sci0Error
from sci0.formats.grammar import to_cp437
from sci0.formats.words import word
from sci0.graphics.planes import Box
from sci0.kernel.events import Event
from sci0.kernel.graph import Underbits
from sci0.kernel.objects import Message, Waiting
from sci0.pmachine.heap import Heap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.lists import VALUE
from sci0.pmachine.objects import COUNT, SPECIES

MAX_PROPERTIES = 256
_RECTS, _EDGES = ("now_seen", "last_seen", "base"), struct.Struct("<4H")


class KnownSelector(IntEnum):
    """The selectors that the interpreter knows by number, whatever a game calls them."""

    Y, X, VIEW, LOOP, CEL = range(3, 8)
    NS_TOP, LS_TOP, SIGNAL, NAME = 9, 13, 17, 23
    TEXT, ELEMENTS, MODE, STATE, FONT, TYPE, CURSOR, MAX = 26, 27, 30, 32, 33, 34, 36, 37
    PLAY, NUMBER, HANDLE, CAN_BE_HERE, DOIT, PRIORITY, REPLAY = 42, 43, 44, 57, 60, 63, 65
    WORD_FAIL, SYNTAX_FAIL, CLAIMED = 71, 72, 76
    DELETE, Z = 84, 85


_SELECTORS = {message: KnownSelector[message.name].value for message in Message}


class World(Protocol):
    heap: Heap
    hunk: DosHunk
    records: "Records"

    def send(self, target: int, selector: int, *arguments: int) -> Waiting[int]: ...


class Record(LittleEndianStructure):
    """`SLOTS` places attributes by entries of vocab.994, and `SELECTORS` by the selectors of the object's class."""

    SLOTS: ClassVar[dict[str, int]] = {}
    SELECTORS: ClassVar[dict[str, int]] = {}
    world: World
    address: int

    __hash__ = object.__hash__


R = TypeVar("R", bound=Record)


def _rect_at(place: int) -> property:
    """Four properties in a row, the top first."""

    def put(record: Record, rect: Box) -> None:
        top, left, bottom, right = rect
        _EDGES.pack_into(record, 2 * place, top & 0xFFFF, left & 0xFFFF, bottom & 0xFFFF, right & 0xFFFF)

    return property(attrgetter(*(f"word{place + edge}" for edge in range(4))), put)


class HeapFigure(Record):
    SELECTORS: ClassVar = {
        name: KnownSelector[name.upper()] for name in ("view", "loop", "cel", "x", "y", "z", "priority", "signal")
    }
    view: int
    loop: int
    cel: int
    x: int
    y: int
    z: int
    priority: int
    signal: int


class HeapSprite(HeapFigure):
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
    handle: int
    x_step: int
    y_step: int
    move_speed: int
    illegal_bits: int
    now_seen: Box
    last_seen: Box
    base: Box

    @property
    def underbits(self) -> Underbits | None:
        return self.world.hunk.find(self.handle)

    @underbits.setter
    def underbits(self, bits: Underbits | None) -> None:
        self.handle = bits.handle if bits else 0

    def send(self, selector: Message) -> Waiting[int]:
        return self.world.send(self.address, _SELECTORS[selector])

    def remember(self) -> bytearray:
        heap = self.world.heap
        return heap.bytes[self.address : self.address + 2 * heap.word(self.address + COUNT)]

    def revert(self, properties: bytearray) -> None:
        self.world.heap.bytes[self.address : self.address + len(properties)] = properties


class HeapMover(Record):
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
    jump_x: int
    jump_y: int

    @property
    def client(self) -> HeapSprite:
        return self.world.records.get(HeapSprite, self.client_address & 0xFFFF)


class HeapEvent(Record):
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


class HeapControl(HeapFigure):
    """A list box keeps its entries' size in `x`, its height in `y`, and their addresses in `lsTop` and `cursor`."""

    SELECTORS: ClassVar = {
        **HeapFigure.SELECTORS,
        **{name: KnownSelector[name.upper()] for name in ("type", "state", "font", "mode", "max", "cursor")},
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
        return self.world.heap.text(self.text_address)

    @text.setter
    def text(self, text: str) -> None:
        self.world.heap.set_string(self.text_address, to_cp437(text))

    def rows(self) -> list[tuple[str, bool]]:
        rows, at = [], self.first_row
        for _ in range(self.y):
            rows.append((self.world.heap.text(at), at == self.cursor))
            at = word(at + self.x) if rows[-1][0] else at
        return rows


class Records:
    """Makes records, and keeps them: the same object is always the same record."""

    def __init__(self, world: World, offsets: list[int]) -> None:
        if max(offsets, default=0) >= MAX_PROPERTIES:
            raise Sci0Error(f"damaged offset table: it names property {max(offsets)}")
        self.world, self.offsets = world, offsets + [0] * 48
        self._layout, self._record = cache(self._lay_out), cache(self._make)

    def get(self, kind: type[R], address: int) -> R:
        selectors = self._selectors(address) if kind.SELECTORS else b""  # they are of whatever lies there now
        return self._record(kind, address, selectors)  # type: ignore[return-value]

    def members(self, kind: type[R], owner: int) -> "Members[R]":
        return Members(self, kind, owner)

    def _selectors(self, address: int) -> bytes:
        heap = self.world.heap
        table = heap.word(address + SPECIES)
        return bytes(heap.bytes[table : table + 2 * min(heap.word(address + COUNT), MAX_PROPERTIES)])

    def _make(self, kind: type[Record], address: int, selectors: bytes) -> Record:
        record = self._layout(kind, selectors).from_buffer(self.world.heap.bytes, address)
        record.world, record.address = self.world, address
        return record

    def _lay_out(self, kind: type[Record], table: bytes) -> type[Record]:
        selectors = memoryview(table).cast("H").tolist()
        places = {name: self.offsets[slot] for name, slot in kind.SLOTS.items()}
        places |= {name: selectors.index(it) for name, it in kind.SELECTORS.items() if it in selectors}
        words = [(f"word{index}", c_int16) for index in range(max(places.values(), default=0) + 4)]
        layout = type(kind.__name__, (kind,), {"_fields_": words})
        lacking = word(self.world.heap.word(0))  # a property that the object lacks is read through a null pointer
        for name in kind.SELECTORS:
            setattr(layout, name, (lacking,) * 4 if name in _RECTS else lacking)
        for name, place in places.items():
            setattr(layout, name, _rect_at(place) if name in _RECTS else getattr(layout, f"word{place}"))
        return layout


class Members(Generic[R]):
    """The objects in a list on the heap. Each node is read when its turn comes, as the interpreter does."""

    def __init__(self, records: Records, kind: type[R], owner: int) -> None:
        self.records, self.kind, self.owner = records, kind, owner

    def __iter__(self) -> Iterator[R]:
        heap, get, kind = self.records.world.heap, self.records.get, self.kind
        return (get(kind, heap.word(node + VALUE)) for node in heap.chain(self.owner))
