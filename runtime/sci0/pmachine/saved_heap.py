"""The heap in a saved game holds more than sci0's running heap does.

Sierra's interpreter keeps its ports, its windows, its waiting events and the cast as last drawn in records on the heap.
sci0 allocates the same blocks, so that every address agrees, but it keeps their contents in Python objects. A save
therefore writes those records into a copy of the heap, and a restore reads them back. This module knows their layout.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.saved_game import Format1Records, SavedGame
from sci0.graphics.planes import Rect
from sci0.kernel.events import Event
from sci0.kernel.faults import Fault
from sci0.kernel.graph import Port, Underbits
from sci0.kernel.memory import BlockUse, Purpose, ScriptBlock
from sci0.kernel.windows import Window
from sci0.pmachine.heap import Heap
from sci0.pmachine.lists import FIRST, KEY, LAST, NEXT, PREVIOUS
from sci0.pmachine.memory import (
    CLASS_TABLE,
    FREE_LIST,
    GLOBAL_VARIABLES,
    HEADER,
    HEAP_END,
    HEAP_START,
    MENU_BAR,
    SAVED,
    SAVED_END,
    SCRIPT_LIST,
    SOUND_LIST,
    STACK,
    STACK_BYTES,
)
from sci0.pmachine.menus import HeapBar
from sci0.pmachine.objects import CODE, VARIABLES
from sci0.pmachine.sounds import HeapNode
from sci0.pmachine.state import GameState

# These are the addresses of the interpreter's variables that only a saved game needs.
_EVENT_RING = 0x12F2  # four addresses: the oldest event, the place for the next one, and the ring's start and end
_DESKTOP_PORT = 0x1312
_WINDOW_LIST = 0x1314  # the desktop, the picture's window, and then the open windows from back to front
_STACK_END = 0x1324
_CLASS_COUNT = 0x1336
_LAST_CAST = 0x1338  # the address of a list, or 0

# The interpreter allocates these blocks as it starts, so they always lie here.
_RING_BLOCK = 0x1582
_INPUT_TIMER_BLOCK = 0x1664
_DESKTOP_BLOCK = 0x166E
_SOUND_TIMER_BLOCK = 0x1692
_PICTURE_BLOCK = 0x169C
_INTERPRETER_BLOCKS = (_RING_BLOCK, _INPUT_TIMER_BLOCK, _DESKTOP_BLOCK, _SOUND_TIMER_BLOCK, _PICTURE_BLOCK)

_EVENT = struct.Struct("<3HI2h")  # type, message, modifiers, tick, y and x
_RING_EVENTS = 16
_RING_END = _RING_BLOCK + _RING_EVENTS * _EVENT.size
# A timer is the next timer's address, its period in ticks, the ticks still to go, and its routine in SCIV.EXE.
_TIMERS = {_INPUT_TIMER_BLOCK: (0, 6, 6, 0x4A8A), _SOUND_TIMER_BLOCK: (_INPUT_TIMER_BLOCK, 1, 1, 0xB38F)}
_NODE_LINKS = 6  # bytes: each of the records below follows a list node's next, previous and key
_MOST_MENU_ENTRIES = 256  # a choice has one byte for its menu and one for its item
_DAMAGED = "damaged saved game: its heap makes no sense"
CLASS_ENTRY_BYTES = 4  # in the class table: the class's address while it is loaded, and its script's number


class _PortRecord(NamedTuple):
    """These are the words of a port."""

    top: int
    left: int
    rect_top: int
    rect_left: int
    rect_bottom: int
    rect_right: int
    y: int
    x: int
    font_height: int
    font: int
    dimmed: int
    colour: int
    back: int
    pen_mode: int = 0


class _WindowRecord(NamedTuple):
    """These words follow a window's port."""

    frame_top: int
    frame_left: int
    frame_bottom: int
    frame_right: int
    style: int
    saves: int
    underbits: int  # a handle
    title: int
    drawn: int = 1


class _LastCastRecord(NamedTuple):
    """These are the words of one member of the cast as last drawn."""

    view: int
    loop: int
    cel: int
    priority: int
    underbits: int  # these are in use only while the cast is being drawn again
    top: int
    left: int
    bottom: int
    right: int


_WINDOW_PART = _NODE_LINKS + 2 * len(_PortRecord._fields)  # the offset of a _WindowRecord in a window's block
_PICTURE_WINDOW = _WindowRecord(0, 0, 190, 320, style=3, saves=0, underbits=0, title=0)


class LoadedScript(NamedTuple):
    """A loaded script has a node in the list of scripts, and a block that holds the script itself."""

    number: int
    node: int
    base: int


@dataclass
class KernelRecords:
    """The kernel's records are what a saved heap says of the kernel's own state."""

    windows: list[Window]
    events: list[Event]
    last_cast_blocks: list[int]
    last_cast: list[_LastCastRecord]
    fixed_ports: list[Port]  # the desktop and the picture; format 1 has neither


def heap_for_saving(state: GameState) -> Heap:
    """This function returns a copy of the running heap, with every record that Sierra's interpreter expects there."""
    heap = Heap()
    heap.bytes[:] = state.heap.bytes
    heap.set_word(_STACK_END, heap.word(STACK) + STACK_BYTES)
    heap.set_word(_CLASS_COUNT, heap.size_of(heap.word(CLASS_TABLE)) // CLASS_ENTRY_BYTES)
    for address, timer in _TIMERS.items():
        _set_words(heap, address, timer)
    _write_events(heap, state)
    _write_windows(heap, state)
    _write_last_cast(heap, state)
    for address in heap.chain(SOUND_LIST):  # where sci0 keeps a resource's number, the interpreter keeps its handle
        node = HeapNode.from_buffer(heap.bytes, address)
        loaded = state.hunk.loaded.get(("sound", node.playing))
        node.playing = loaded.data if loaded else 0
    return heap


def _set_words(heap: Heap, address: int, words: tuple[int, ...]) -> None:
    for index, value in enumerate(words):
        heap.set_word(address + 2 * index, value)


def _link_list(heap: Heap, owner: int, nodes: list[int]) -> None:
    neighbours = [0, *nodes, 0]
    heap.set_word(owner + FIRST, neighbours[1])
    heap.set_word(owner + LAST, neighbours[-2])
    for before, node, after in zip(neighbours, nodes, neighbours[2:], strict=False):
        heap.set_word(node + PREVIOUS, before)
        heap.set_word(node + NEXT, after)


def _write_events(heap: Heap, state: GameState) -> None:
    events = state.kernel.events
    address = _RING_BLOCK
    for event in islice(events.queue, events.seen):
        words = (event.type, event.message, event.modifiers, event.when, event.when >> 16, event.y, event.x)
        _set_words(heap, address, words)
        address += _EVENT.size
    _set_words(heap, _EVENT_RING, (_RING_BLOCK, address, _RING_BLOCK, _RING_END))


def _write_windows(heap: Heap, state: GameState) -> None:
    windows = state.kernel.windows
    ports = [windows.desktop, windows.picture, *windows.open]
    heap.set_word(_DESKTOP_PORT, windows.desktop.address)
    _link_list(heap, _WINDOW_LIST, [port.address for port in ports])
    for port in ports:
        font = (_font_height(state.game, port.font), port.font, port.dimmed)
        record = (port.top, port.left, *port.rect, port.y, port.x, *font, port.colour, port.back, 0)
        _set_words(heap, port.address + _NODE_LINKS, _PortRecord(*record))
    _set_words(heap, windows.picture.address + _WINDOW_PART, _PICTURE_WINDOW)
    for window in windows.open:
        handle = window.underbits.handle if window.underbits else 0
        part = _WindowRecord(*window.frame, window.style, window.saves, handle, window.title_address)
        _set_words(heap, window.address + _WINDOW_PART, part)
        if window.title_address:
            title = window.title.encode("cp437") + b"\0"
            heap.bytes[window.title_address : window.title_address + len(title)] = title


def _font_height(game: Game, font: int) -> int:
    with suppress(Sci0Error):
        return game.font(font).height
    return 0


def _write_last_cast(heap: Heap, state: GameState) -> None:
    kernel = state.kernel
    if not kernel.last_cast_blocks:
        heap.set_word(_LAST_CAST, 0)
        return
    owner, *nodes = kernel.last_cast_blocks
    heap.set_word(_LAST_CAST, owner)
    _link_list(heap, owner, nodes[: len(kernel.last_cast)])
    for node, (_, rect, priority, view, loop, cel) in zip(nodes, kernel.last_cast, strict=False):
        _set_words(heap, node + _NODE_LINKS, _LastCastRecord(view, loop, cel, priority, 0, *rect))


class SavedHeap:
    """This class reads a saved game's heap, without a running game. It raises Sci0Error if the heap is unusable.

    Only what a restore relies on is checked. A game may have damaged other parts of its heap and played on.
    """

    def __init__(self, saved: SavedGame) -> None:
        self.saved = saved
        self.heap = heap = Heap()
        heap.bytes[SAVED:SAVED_END] = saved.variables
        heap.bytes[HEAP_START:HEAP_END] = saved.heap
        try:
            self._list(FREE_LIST, link=HEADER)
            self.scripts = [self._script(node) for node in self._list(SCRIPT_LIST)]  # the newest first
            self.sounds = self._list(SOUND_LIST)
            self.records = _from_format_1(saved.format_1) if saved.format_1 else self._read_records()
            self.purposes = dict(self._purposes())
            main = next((script for script in self.scripts if script.number == 0), None)
            _require(main is not None and bool(heap.word(main.node + VARIABLES) or not heap.word(GLOBAL_VARIABLES)))
            _require(heap.word(STACK) + STACK_BYTES <= HEAP_END)
        except Fault:
            raise Sci0Error(_DAMAGED) from None

    def copy_to(self, heap: Heap) -> None:
        """This method overwrites another heap, and the interpreter's variables beside it, with the saved ones."""
        for extent in (slice(SAVED, SAVED_END), slice(HEAP_START, HEAP_END)):
            heap.bytes[extent] = self.heap.bytes[extent]
        heap.purposes = dict(self.purposes)

    def _list(self, first: int, link: int = NEXT) -> list[int]:
        return [_in_heap(address) for address in self.heap.chain(first, link)]

    def _script(self, node: int) -> LoadedScript:
        return LoadedScript(self.heap.word(node + KEY), node, _in_heap(self.heap.word(node + CODE)))

    def _signed_words(self, address: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}h", self.heap.bytes, address)

    def _read_records(self) -> KernelRecords:
        ports = self._list(_WINDOW_LIST)
        _require(ports[:2] == [_DESKTOP_BLOCK, _PICTURE_BLOCK])
        owner = self.heap.word(_LAST_CAST)
        nodes = self._list(_in_heap(owner)) if owner else []
        words = len(_LastCastRecord._fields)
        return KernelRecords(
            windows=[self._window(address) for address in ports[2:]],
            events=list(self._events()),
            last_cast_blocks=[owner, *nodes] if owner else [],
            last_cast=[_LastCastRecord(*self._signed_words(node + _NODE_LINKS, words)) for node in nodes],
            fixed_ports=[self._read_port(Port(address=address)) for address in ports[:2]],
        )

    def _read_port(self, port: Port) -> Port:
        record = _PortRecord(*self._signed_words(port.address + _NODE_LINKS, len(_PortRecord._fields)))
        port.top = record.top
        port.left = record.left
        port.rect = Rect(record.rect_top, record.rect_left, record.rect_bottom, record.rect_right)
        port.y = record.y
        port.x = record.x
        port.font = record.font
        port.dimmed = bool(record.dimmed)
        port.colour = record.colour
        port.back = record.back
        return port

    def _window(self, address: int) -> Window:
        record = _WindowRecord(*self._signed_words(address + _WINDOW_PART, len(_WindowRecord._fields)))
        frame = Rect(record.frame_top, record.frame_left, record.frame_bottom, record.frame_right)
        window = Window(address=address, frame=frame, style=record.style, saves=record.saves)
        if record.underbits:  # a restore frees the pixels, but the window goes on using the handle, whoever has it next
            window.underbits = Underbits(frame, record.saves, None, handle=record.underbits & 0xFFFF)
        if record.title:
            window.title_address = record.title & 0xFFFF
            window.title = self.heap.text(window.title_address)
        self._read_port(window)
        return window

    def _events(self) -> Iterator[Event]:
        oldest, following, *extent = self.heap.words(_EVENT_RING, 4)
        places = range(_RING_BLOCK, _RING_END, _EVENT.size)
        _require(extent == [_RING_BLOCK, _RING_END] and oldest in places and following in places)
        first = places.index(oldest)
        for index in range((places.index(following) - first) % _RING_EVENTS):
            place = places[(first + index) % _RING_EVENTS]
            kind, message, modifiers, tick, y, x = _EVENT.unpack_from(self.heap.bytes, place)
            yield Event(kind, message, modifiers, x, y, tick)

    def _purposes(self) -> Iterator[tuple[int, Purpose]]:
        """This method finds again what each block is for, from the interpreter's own lists."""
        heap = self.heap
        windows = self.records.windows
        blocks = {
            BlockUse.INTERPRETER: _INTERPRETER_BLOCKS,
            BlockUse.CLASS_TABLE: [heap.word(CLASS_TABLE)],
            BlockUse.STACK: [heap.word(STACK)],
            BlockUse.SOUND: self.sounds,
            BlockUse.LAST_CAST: self.records.last_cast_blocks,
            BlockUse.WINDOWS: [
                block for window in windows for block in (window.address, window.title_address) if block
            ],
            BlockUse.MENUS: self._menu_blocks(),
        }
        for purpose, addresses in blocks.items():
            for address in addresses:
                yield _in_heap(address), purpose
        for script in self.scripts:
            yield script.node, ScriptBlock(script.number)
            yield script.base, ScriptBlock(script.number)

    def _menu_blocks(self) -> list[int]:
        """This method returns the addresses of the menus' blocks.

        A game can spoil its own menus and play on. So if the save has a checksum, spoiled menus do not count as damage.
        """
        try:
            return list(map(_in_heap, self._menu_addresses()))
        except Sci0Error:
            if self.saved.build is None:
                raise
            return []

    def _menu_addresses(self) -> Iterator[int]:
        if not self.heap.word(MENU_BAR):
            return
        bar = HeapBar.of(self.heap)
        _require(bar.next_number <= _MOST_MENU_ENTRIES)
        yield bar.address
        for menu in bar.menus:
            _require(menu.next_number <= _MOST_MENU_ENTRIES)
            yield menu.address
            yield from (item.address for item in menu.items)


def _require(condition: bool) -> None:
    if not condition:
        raise Sci0Error(_DAMAGED)


def _in_heap(address: int) -> int:
    """This function returns `address`. If no heap block could begin there, it reports the save as damaged."""
    _require(HEAP_START <= address < HEAP_END and address % 2 == 0)
    return address


def _from_format_1(records: Format1Records) -> KernelRecords:
    windows = []
    for address, title, left, top, width, height, *frame, style, colour, back in records.windows:
        window = Window(left, top, Rect(0, 0, height, width), frame=Rect(*frame), style=style, colour=colour, back=back)
        window.address = address & 0xFFFF
        window.title_address = title & 0xFFFF
        windows.append(window)
    events = [Event(*words) for words in records.events]
    return KernelRecords(windows, events, records.last_cast_blocks, last_cast=[], fixed_ports=[])


def restore_kernel(state: GameState, records: KernelRecords) -> None:
    """This function gives the kernel what the saved heap says of it. The heap has been put back already."""
    kernel = state.kernel
    windows = kernel.windows
    for port, saved in zip((windows.desktop, windows.picture), records.fixed_ports, strict=False):
        for name in ("x", "y", "font", "dimmed", "colour", "back"):
            setattr(port, name, getattr(saved, name))
    windows.open[:] = records.windows
    state.ports = {port.address: port for port in (windows.desktop, windows.picture, *windows.open)}
    # A save does not say which port is current. The interpreter keeps the address, whatever now lies there.
    kernel.graph.port = state.ports.get(kernel.graph.port.address, windows.picture)

    events = kernel.events
    for _ in range(events.seen):
        events.queue.popleft()
    events.queue.extendleft(reversed(records.events))
    events.seen = len(records.events)

    kernel.last_cast_blocks = list(records.last_cast_blocks)
    for view, loop, cel, priority, _, top, left, bottom, right in records.last_cast:
        with suppress(Sci0Error):  # the view may have gone from the game since
            pixels = state.game.view(view).cel(loop, cel)
            kernel.last_cast.append((pixels, (top, left, bottom, right), priority, view, loop, cel))

    for address in state.heap.chain(SOUND_LIST):
        node = HeapNode.from_buffer(state.heap.bytes, address)
        node.playing = node.number
