"""This module is Sierra's heap, exact to the byte.

The interpreter has one 64 KB data segment. Its own variables lie at the bottom, and the heap takes 54,112 bytes above
them. Loaded scripts, clones, lists, windows, menus and the scripts' stack are all blocks of that heap, and a script
refers to any of them by its address, which is an ordinary number.

Each block begins with a word that holds its size. The free blocks form a list, in the order of their addresses: the
second word of each is the address of the next. Allocating takes the first free block that is large enough, and freeing
merges a block with its free neighbours. Blocks never move, so the heap can be too fragmented for a script though the
free bytes add up to enough. `memory.py` has those two compiled functions.

The invariant is that every block that Sierra's interpreter allocates is allocated here too, with the same size and in
the same order. That holds even for records such as windows, whose contents sci0 keeps in Python objects. So addresses
are the same as under DOS, a game runs out of heap at the same moment, and a bug that reads freed memory or overruns a
buffer has the same effect. All that sci0 adds is `Heap.purposes`, which says what each block is for.
"""

import logging
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.memory import Allocator, Purpose, ScriptBlock
from sci0.kernel.rewindable import Rewindable
from sci0.pmachine.lists import CIRCULAR, search_nodes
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
    count_free_bytes,
    free_block,
)

_SLACK_BYTES = 1024  # after the segment, so that a record or a call's arguments can be read at any address
_UNUSED_END = 0x76  # the interpreter needs nothing below this address, so a write through a null pointer is harmless
_BYTES_AT_NULL = bytes.fromhex("75f5e2d52e8b269c195e5dc3")  # [conformance quirks: through a null pointer]


class OutOfHeap(Fault):
    """The heap has no free block that is large enough [conformance crashes: outOfHeap]."""

    def __init__(self, size: int, wanted_for: object) -> None:
        super().__init__(f"Out of heap space: no room for {wanted_for} ({size:,} bytes)", FaultKind.OUT_OF_HEAP)


class CircularList(Fault):
    """A script has overwritten a link, so that one of the heap's lists has no end."""

    def __init__(self) -> None:
        super().__init__("The heap is damaged: one of its lists runs in a circle", FaultKind.DAMAGED_MEMORY)


class Arena(Rewindable):
    """An arena is a 64 KB segment, of which the part from `start` to `end` is divided into blocks.

    `free_list` is the address of the word that points at the first free block.
    """

    BUFFERS = ("array",)
    NOT_STATE = ("bytes", "free_list", "start", "end", "try_allocate", "free_block")

    def __init__(self, free_list: int, start: int, end: int) -> None:
        self.bytes = bytearray(SEGMENT + _SLACK_BYTES)
        self.array = np.frombuffer(self.bytes, np.uint8)  # the same memory, for compiled code
        self.free_list = free_list
        self.start = start
        self.end = end
        # This returns the address of so many bytes, or 0 if there is no room. The other frees the block at an address.
        self.try_allocate: Callable[[int], int] = partial(allocate_block.compiled, self.array, free_list)
        self.free_block: Callable[[int], None] = partial(free_block.compiled, self.array, free_list)
        self.free_all_from(start)

    def word(self, address: int) -> int:
        """This method reads an unsigned word."""
        address &= 0xFFFF
        return self.bytes[address] | self.bytes[address + 1] << 8

    def words(self, address: int, count: int) -> list[int]:
        """This method reads a row of unsigned words, which may reach a little way past the segment's end."""
        return memoryview(self.bytes)[address : address + 2 * count].cast("H").tolist()

    def set_word(self, address: int, value: int) -> None:
        address &= 0xFFFF
        self.bytes[address] = value & 0xFF
        self.bytes[address + 1] = value >> 8 & 0xFF

    def free_all_from(self, block: int) -> None:
        """This method makes everything from this address up into the only free block."""
        self.set_word(self.free_list, block)
        self.set_word(block, self.end - block)
        self.set_word(block + HEADER, 0)

    def size_of(self, address: int) -> int:
        """This method returns the size of a block's contents, without its header."""
        return self.word(address - HEADER) - HEADER

    def shrink(self, address: int, size: int) -> None:
        """This method frees all but the first `size` bytes of a block, if the rest is enough to make a block."""
        spare = self.size_of(address) - size
        if spare >= SMALLEST_BLOCK:
            self.set_word(address + size, spare)
            self.free_block(address + size + HEADER)
            self.set_word(address - HEADER, size + HEADER)

    def chain(self, link: int, offset: int = 0) -> Iterator[int]:
        """This method yields the nodes of a linked list, whose first node's address is in the word at `link`.

        Each node has the next one's address at `offset`. That is read only when the next node is asked for.
        """
        memory = self.bytes
        for _ in range(MOST_LINKS):
            node = memory[link] | memory[link + 1] << 8
            if not node:
                return
            yield node
            link = node + offset
        raise CircularList

    def search(self, node: int, offset: int, value: int) -> int:
        """This method returns the first node of a list, from this one on, that has a value at an offset, or else 0."""
        found = search_nodes.compiled(self.array, node, offset, value)
        if found == CIRCULAR:
            raise CircularList
        return found

    def free_blocks(self) -> list[tuple[int, int]]:
        """This method returns the address and the size of each free block, both including its header."""
        return [(block, self.word(block)) for block in self.chain(self.free_list, HEADER)]


class Heap(Arena, Allocator):
    """This class is the interpreter's whole data segment, with the heap in it."""

    STATE = ("purposes",)

    def __init__(self) -> None:
        super().__init__(FREE_LIST, HEAP_START, HEAP_END)
        self.bytes[: len(_BYTES_AT_NULL)] = _BYTES_AT_NULL
        self.purposes: dict[int, Purpose] = {}  # by address; compiled code makes clones and lists, which are not here

    def allocate(self, size: int, purpose: Purpose) -> int:
        address = self.try_allocate(size)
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
        self.free_block(address)

    def free_bytes(self) -> int:
        """This method adds up the free blocks, with their headers."""
        total = count_free_bytes.compiled(self.array, FREE_LIST)
        if total < 0:
            raise CircularList
        return total

    def largest_block(self) -> int:
        """This method returns the size of the largest free block, with its header."""
        return max((size for _, size in self.free_blocks()), default=0)

    def wipe_free_blocks(self) -> int:
        """This method fills the free blocks with zeros, and returns the sum of their sizes.

        The interpreter does so whenever it adds up the free heap [conformance quirks: MemoryInfo wipes free blocks].
        """
        blocks = self.free_blocks()
        for block, size in blocks:
            self.write(block + SMALLEST_BLOCK, bytes(max(size - SMALLEST_BLOCK, 0)))
        return sum(size for _, size in blocks)

    def string(self, address: int) -> bytes:
        """This method returns the bytes from an address up to the next zero."""
        address &= 0xFFFF
        end = self.bytes.find(0, address)
        return bytes(self.bytes[address : end if end >= 0 else SEGMENT])

    def text(self, address: int) -> str:
        """This method decodes the string at an address from the character set of DOS."""
        string = self.string(address)
        return string.decode() if string.isascii() else string.decode("cp437")  # the first is much quicker

    def set_string(self, address: int, string: bytes) -> None:
        self.write(address, string + b"\0")
        self.warn_of_overrun(address & 0xFFFF, len(string) + 1)

    def script_blocks(self, base: int) -> Iterator[tuple[int, int, int]]:
        """This method yields the type, start and end of each part of the script at `base`, such as its variables."""
        block = base
        end = base + self.size_of(base)
        while block < end and self.word(block) and (size := self.word(block + 2)):
            yield self.word(block), block, block + size
            block += size

    def warn_of_overrun(self, address: int, size: int) -> None:
        """This method logs a warning if a string was written past the end of a block. The game runs on, as in DOS."""
        base = max((start for start in self.purposes if start <= address), default=None)
        if base is None:
            return
        purpose = self.purposes[base]
        end = base + self.size_of(base)
        place = str(purpose)
        if isinstance(purpose, ScriptBlock):
            end = next((stop for _, start, stop in self.script_blocks(base) if start <= address < stop), end)
            place = f"the variables or strings of {purpose}"
        if address < end < address + size:
            logging.getLogger("sci0").warning(
                "a string of %d characters is too long for its buffer, and overwrites what follows %s", size - 1, place
            )

    def write(self, address: int, data: bytes) -> None:
        """This method writes bytes at an address.

        Any write within the heap is allowed, as under DOS. One that would hit the interpreter itself is a fault.
        """
        address &= 0xFFFF
        end = address + len(data)
        in_heap = address >= HEAP_START and end <= HEAP_END
        if data and not (in_heap or end <= _UNUSED_END or (address >= SAVE_FOLDER and end <= SAVE_FOLDER_END)):
            raise Fault(
                f"A script writes {len(data):,} bytes at ${address:04x}, outside the heap, over the interpreter itself",
                FaultKind.DAMAGED_MEMORY,
            )
        self.bytes[address:end] = data
