"""The sound list on the heap, where a saved game finds it, and the sounds' resources."""

from collections.abc import Iterator
from ctypes import LittleEndianStructure, c_int16, c_uint16
from itertools import chain, pairwise
from typing import ClassVar

from sci0.kernel.sound.nodes import Node, Sound
from sci0.kernel.sound.track import Track
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.lists import FIRST, LAST, PREVIOUS, insert_node, unlink_node
from sci0.pmachine.memory import SOUND_LIST
from sci0.pmachine.records import Record, Selector, World

_NODE_BYTES = 28


class HeapSound(Record):
    SLOTS: ClassVar = {"number": 40, "priority": 41, "loop": 42, "state": 43, "signal": 44}
    SELECTORS: ClassVar = {"handle": Selector.HANDLE}
    number: int
    priority: int
    loop: int
    state: int
    signal: int
    handle: int


class HeapNode(LittleEndianStructure):
    _fields_ = (
        *((name, c_uint16) for name in ("next", "previous", "key", "number", "playing")),
        ("loop", c_int16),
        ("position", c_uint16),
        *((name, c_int16) for name in ("priority", "status", "unused", "state", "signal", "volume")),
    )
    world: World
    address: int

    @property
    def sound(self) -> HeapSound:
        return self.world.records.get(HeapSound, self.key)


class SoundList:
    def __init__(self, world: World) -> None:
        self.world, self.heap = world, world.heap
        self._nodes: dict[int, HeapNode] = {}

    def at(self, handle: int) -> HeapNode:
        """Whatever lies there. The interpreter trusts a handle, even one that has been disposed of."""
        if handle not in self._nodes:
            node = self._nodes[handle] = HeapNode.from_buffer(self.heap.bytes, handle)
            node.world, node.address = self.world, handle
        return self._nodes[handle]

    def __iter__(self) -> Iterator[Node]:
        return (self.at(address) for address, _ in pairwise(chain(self.heap.chain(SOUND_LIST), [0])))

    def add(self, sound: Sound, before: Node | None) -> Node | None:
        heap = self.heap
        address = heap.try_allocate(_NODE_BYTES, "a sound")
        if not address:
            return None
        heap.write(address, bytes(heap.size_of(address)))
        previous = heap.word(before.address + PREVIOUS if before else SOUND_LIST + LAST)
        insert_node.compiled(heap.array, SOUND_LIST, previous, address, before.address if before else 0, sound.address)
        return self.at(address)

    def move_to_front(self, node: Node) -> None:
        heap = self.heap
        unlink_node.compiled(heap.array, SOUND_LIST, node.address)
        insert_node.compiled(heap.array, SOUND_LIST, 0, node.address, heap.word(SOUND_LIST + FIRST), node.key)

    def remove(self, node: Node) -> None:
        unlink_node.compiled(self.heap.array, SOUND_LIST, node.address)
        self.heap.free(node.address)


class SoundResources:
    def __init__(self, hunk: DosHunk) -> None:
        self.hunk = hunk
        self._tracks: dict[int, Track] = {}

    def load(self, number: int) -> None:
        self.hunk.load("sound", number)

    def unload(self, number: int) -> None:
        self.hunk.unload("sound", number)

    def is_loaded(self, number: int) -> bool:
        return ("sound", number) in self.hunk.loaded

    def lock(self, number: int, locked: bool) -> None:
        self.hunk.lock("sound", number, locked)

    def track(self, number: int) -> Track:
        if number not in self._tracks:
            self._tracks[number] = Track(self.hunk.game.read("sound", number))
        return self._tracks[number]
