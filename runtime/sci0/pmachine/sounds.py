"""This module keeps a game's sound list on the heap, where a saved game finds it, and loads its sound resources."""

from collections.abc import Iterator
from ctypes import LittleEndianStructure, c_int16, c_uint16
from functools import cache
from typing import ClassVar

from sci0.kernel.memory import BlockUse
from sci0.kernel.sound.nodes import SoundLibrary, SoundNode, SoundObject
from sci0.pmachine.heap import CircularList, OutOfHeap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.lists import FIRST, LAST, PREVIOUS, insert_node, unlink_node
from sci0.pmachine.memory import MOST_LINKS, SOUND_LIST
from sci0.pmachine.records import HeapRecord, KnownSelector, RecordContext

_NODE_BYTES = 28  # the interpreter allocates this many, which is a word more than `HeapNode` uses


class HeapSound(HeapRecord):
    """This is a script's Sound object. `SLOTS` gives the entries of vocab.994 that say where its properties lie."""

    SLOTS: ClassVar = {"number": 40, "priority": 41, "loop": 42, "state": 43, "signal": 44}
    SELECTORS: ClassVar = {"handle": KnownSelector.HANDLE}
    number: int
    priority: int
    loop: int
    state: int
    signal: int
    handle: int


class HeapNode(LittleEndianStructure):
    """This is a `SoundNode` as the interpreter lays it out, except that it keeps a hunk handle in `playing`."""

    _fields_ = (
        ("next", c_uint16),
        ("previous", c_uint16),
        ("key", c_uint16),
        ("number", c_uint16),
        ("playing", c_uint16),
        ("loop", c_int16),
        ("position", c_uint16),
        ("priority", c_int16),
        ("status", c_int16),
        ("unused", c_int16),
        ("state", c_int16),
        ("signal", c_int16),
        ("volume", c_int16),
    )
    context: RecordContext
    address: int

    @property
    def sound(self) -> HeapSound:
        return self.context.records.get(HeapSound, self.key)


_STATE_OFFSET = HeapNode.state.offset


class SoundList:
    """This is the interpreter's list of sound nodes, linked like any list of a script's."""

    def __init__(self, context: RecordContext) -> None:
        self.context = context
        self.heap = context.heap
        self._node = cache(self.at)

    def at(self, handle: int) -> HeapNode:
        """This method returns the node at the address `handle`, whatever lies there now.

        The interpreter trusts a handle, even one that was disposed of.
        """
        node = HeapNode.from_buffer(self.heap.bytes, handle)
        node.context = self.context
        node.address = handle
        return node

    def each(self, state: int | None = None) -> Iterator[SoundNode]:
        """A node's successor is read before the node is handed out, because the node may then move in the list."""
        address = self.heap.word(SOUND_LIST)
        for _ in range(MOST_LINKS):
            if address and state is not None:
                address = self.heap.search(address, _STATE_OFFSET, state)
            if not address:
                return
            node = self._node(address)
            address = node.next
            yield node
        raise CircularList

    def add(self, sound: SoundObject, before: SoundNode | None) -> SoundNode | None:
        heap = self.heap
        try:
            address = heap.allocate_zeros(_NODE_BYTES, BlockUse.SOUND)
        except OutOfHeap:
            return None
        previous = heap.word(before.address + PREVIOUS if before else SOUND_LIST + LAST)
        insert_node.compiled(heap.array, SOUND_LIST, previous, address, before.address if before else 0, sound.address)
        return self.at(address)

    def move_to_front(self, node: SoundNode) -> None:
        heap = self.heap
        unlink_node.compiled(heap.array, SOUND_LIST, node.address)
        insert_node.compiled(heap.array, SOUND_LIST, 0, node.address, heap.word(SOUND_LIST + FIRST), node.key)

    def remove(self, node: SoundNode) -> None:
        unlink_node.compiled(self.heap.array, SOUND_LIST, node.address)
        self.heap.free(node.address)


class SoundResources(SoundLibrary):
    """This library loads its sounds into the memory outside the heap, which may drop those that are not locked."""

    def __init__(self, hunk: DosHunk) -> None:
        super().__init__(hunk.game)
        self.hunk = hunk

    def load(self, number: int) -> None:
        self.hunk.load("sound", number)

    def unload(self, number: int) -> None:
        self.hunk.unload("sound", number)

    def is_loaded(self, number: int) -> bool:
        return ("sound", number) in self.hunk.loaded

    def lock(self, number: int, locked: bool) -> None:
        self.hunk.lock("sound", number, locked)
