"""Sierra's heap, to the byte."""

import logging
from collections.abc import Iterator

import numpy as np

from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.memory import Allocator, Purpose, ScriptBlock
from sci0.kernel.rewindable import Rewindable
from sci0.pmachine.memory import (
    FREE_LIST,
    HEADER,
    HEAP_END,
    HEAP_START,
    MOST_LINKS,
    SAVE_FOLDER,
    SAVE_FOLDER_END,
    SEGMENT,
    SMALLEST_BLOCK,
    allocate_block,
    free_block,
)

_SLACK = 1024  # so that a record or a call's arguments can be read at any address
_UNUSED_END = 0x76  # below this the interpreter keeps nothing that it needs, so a null pointer may write there
_AT_NULL = bytes.fromhex("75f5e2d52e8b269c195e5dc3")  # what a null pointer reads: the famous garbage


class OutOfHeap(Fault):
    def __init__(self, size: int, purpose: str) -> None:
        super().__init__(f"Out of heap space: no room for {purpose} ({size:,} bytes)", FaultKind.OUT_OF_HEAP)


class Arena(Rewindable):
    """Blocks between two addresses of a 64 KB segment."""

    BUFFERS = ("array",)
    NOT_STATE = ("bytes", "free_list", "start", "end", "_allocate", "_free")

    def __init__(self, free_list: int, start: int, end: int) -> None:
        self.bytes = bytearray(SEGMENT + _SLACK)
        self.array = np.frombuffer(self.bytes, np.uint8)
        self.free_list, self.start, self.end = free_list, start, end
        self._allocate, self._free = allocate_block.compiled, free_block.compiled
        self.free_all_from(start)

    def word(self, at: int) -> int:
        at &= 0xFFFF
        return self.bytes[at] | self.bytes[at + 1] << 8

    def words(self, at: int, count: int) -> list[int]:
        """A row of them, up to a little way past the segment's end."""
        return memoryview(self.bytes)[at : at + 2 * count].cast("H").tolist()

    def set_word(self, at: int, value: int) -> None:
        at &= 0xFFFF
        self.bytes[at], self.bytes[at + 1] = value & 0xFF, value >> 8 & 0xFF

    def free_all_from(self, block: int) -> None:
        self.set_word(self.free_list, block)
        self.set_word(block, self.end - block)
        self.set_word(block + HEADER, 0)

    def try_allocate(self, size: int) -> int:
        """An address, or 0."""
        return self._allocate(self.array, self.free_list, size)

    def free(self, address: int) -> None:
        self._free(self.array, self.free_list, address)

    def size_of(self, address: int) -> int:
        return self.word(address - HEADER) - HEADER

    def shrink(self, address: int, size: int) -> None:
        spare = self.size_of(address) - size
        if spare >= SMALLEST_BLOCK:
            self.set_word(address + size, spare)
            self.free(address + size + HEADER)
            self.set_word(address - HEADER, size + HEADER)

    def chain(self, link: int, offset: int = 0) -> Iterator[int]:
        """The addresses that follow one another from the word at `link`. Each is read only when it is asked for."""
        memory = self.bytes
        for _ in range(MOST_LINKS):
            at = memory[link] | memory[link + 1] << 8
            if not at:
                return
            yield at
            link = at + offset
        raise Fault("The heap is damaged: one of its lists has no end", FaultKind.DAMAGED_MEMORY)

    def free_blocks(self) -> list[tuple[int, int]]:
        """Each one's place and size, with its header."""
        return [(block, self.word(block)) for block in self.chain(self.free_list, HEADER)]


class Heap(Arena, Allocator):
    STATE = ("purposes",)

    def __init__(self) -> None:
        super().__init__(FREE_LIST, HEAP_START, HEAP_END)
        self.bytes[: len(_AT_NULL)] = _AT_NULL
        self.purposes: dict[int, Purpose] = {}  # of the blocks that are not objects, lists or their nodes

    def allocate(self, size: int, purpose: Purpose) -> int:
        address = self._allocate(self.array, FREE_LIST, size)
        if not address:
            raise OutOfHeap(size, purpose)
        self.purposes[address] = purpose
        return address

    def allocate_zeros(self, size: int, purpose: Purpose) -> int:
        address = self.allocate(size, purpose)
        self.write(address, bytes(self.size_of(address)))
        return address

    def free(self, address: int) -> None:
        self.purposes.pop(address, None)
        self._free(self.array, FREE_LIST, address)

    def free_bytes(self) -> int:
        return sum(map(self.word, self.chain(FREE_LIST, HEADER)))

    def largest_block(self) -> int:
        """Of the free ones, with its header."""
        return max((size for _, size in self.free_blocks()), default=0)

    def wipe_free_blocks(self) -> int:
        """The interpreter does this whenever it adds up the free heap. Returns the sum."""
        blocks = self.free_blocks()
        for block, size in blocks:
            self.write(block + SMALLEST_BLOCK, bytes(max(size - SMALLEST_BLOCK, 0)))
        return sum(size for _, size in blocks)

    def string(self, at: int) -> bytes:
        at &= 0xFFFF
        end = self.bytes.find(0, at)
        return bytes(self.bytes[at : end if end >= 0 else SEGMENT])

    def text(self, at: int) -> str:
        return self.string(at).decode("cp437")

    def set_string(self, at: int, string: bytes) -> None:
        self.write(at, string + b"\0")
        self.warn_of_overrun(at & 0xFFFF, len(string) + 1)

    def script_blocks(self, base: int) -> Iterator[tuple[int, int, int]]:
        """The kind, start and end of each block of the script that is loaded here."""
        block, end = base, base + self.size_of(base)
        while block < end and self.word(block) and (size := self.word(block + 2)):
            yield self.word(block), block, block + size
            block += size

    def warn_of_overrun(self, at: int, size: int) -> None:
        """The interpreter goes on until it trips over the damage, and so do we."""
        base = max((address for address in self.purposes if address <= at), default=0)
        end, place = base + self.size_of(base), self.purposes.get(base, "")
        if isinstance(place, ScriptBlock):
            end = next((end for _, start, end in self.script_blocks(base) if start <= at < end), end)
            place = f"the variables or strings of {place}"
        if place and at < end < at + size:
            logging.getLogger("sci0").warning(
                "a string of %d letters overruns its buffer, and overwrites what follows %s", size - 1, place
            )

    def write(self, at: int, data: bytes) -> None:
        """Within the heap nothing stops a write, as under DOS. Beyond it lies the interpreter itself."""
        at &= 0xFFFF
        end = at + len(data)
        harmless = end <= _UNUSED_END or (at >= SAVE_FOLDER and end <= SAVE_FOLDER_END)
        if data and not (harmless or (at >= HEAP_START and end <= HEAP_END)):
            raise Fault(
                f"{len(data):,} bytes are written at ${at:04x}, outside the heap, over the interpreter itself",
                FaultKind.DAMAGED_MEMORY,
            )
        self.bytes[at:end] = data
