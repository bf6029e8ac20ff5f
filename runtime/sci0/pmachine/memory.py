"""This module lays out the interpreter's 64 KB data segment, and allocates the blocks of its heap.

`heap.py` explains how the heap works. The functions here are compiled, and accept any address, as the processor does.
"""

import numpy as np

from sci0.arrays import Memory
from sci0.formats.words import word
from sci0.jit import Loop, helper

SEGMENT = 0x10000  # bytes

# The interpreter's own variables, at the addresses that they have in SCIV.EXE.
PARSED_EVENT = 0x0990  # the event that Parse was last given
SAVED = 0x12F2  # a saved game holds the variables from here to SAVED_END, and the heap
SCRIPT_LIST = 0x12FA  # the list of loaded scripts
SYNONYMS = 0x12FE  # the addresses of up to ten tables of synonyms
FREE_LIST = 0x1318  # the address of the heap's first free block
MENU_BAR = 0x131A
ACCUMULATOR = 0x1320  # sci0 writes this only for a saved game, whose `replay` method begins with it
STACK = 0x1322  # the address of the scripts' stack
GLOBAL_VARIABLES = 0x1326  # the address of script 0's variables
CLASS_TABLE = 0x1334
SOUND_LIST = 0x133A
SAVED_END = 0x1340
SAVE_FOLDER = 0x135C  # the buffer whose address GetSaveDir returns
SAVE_FOLDER_END = 0x139E
HEAP_START = 0x1580
HEAP_END = 0xE8E0

STACK_BYTES = 0x1000
UNSET = b"S"  # a new stack is filled with this byte [conformance opcodes: untouched stack]

HEADER = 2  # bytes before a block's contents, which hold the block's whole size
SMALLEST_BLOCK = 4  # bytes: a free block needs its header, and the address of the next free block
MOST_LINKS = SEGMENT // SMALLEST_BLOCK  # a longer chain of addresses has been damaged, and runs in a circle


@helper
def peek(memory: Memory, address: int) -> int:
    """This function reads an unsigned word."""
    address &= 0xFFFF
    return int(np.int64(memory[address]) | np.int64(memory[address + 1]) << 8)


@helper
def poke(memory: Memory, address: int, value: int) -> None:
    """This function writes the low 16 bits of a value."""
    address &= 0xFFFF
    memory[address] = value & 0xFF
    memory[address + 1] = value >> 8 & 0xFF


signed = helper(word)


@helper
def allocate(memory: Memory, free_list: int, size: int) -> int:
    """This function returns the address of `size` bytes, which keep their old contents, or 0 if there is no room.

    The function takes the first free block that is large enough [conformance memory: the first hole that fits].
    """
    size = size + HEADER + 1 & 0xFFFE  # with the header, rounded up to whole words
    link = free_list
    for _ in range(MOST_LINKS):
        block = peek(memory, link)
        if not block:
            break
        spare = peek(memory, block) - size
        following = peek(memory, block + HEADER)
        if spare >= SMALLEST_BLOCK:  # the rest of the block stays free
            poke(memory, block, size)
            poke(memory, block + size, spare)
            poke(memory, block + size + HEADER, following)
            following = block + size
        if spare >= 0:
            poke(memory, link, following)
            return block + HEADER & 0xFFFF
        link = block + HEADER
    return 0


@helper
def free(memory: Memory, free_list: int, address: int) -> None:
    """This function puts a block into the free list, in the order of addresses, and merges it with free neighbours.

    Only the first word of its contents is overwritten [conformance memory: what is left in a deleted node].
    """
    block = address - HEADER & 0xFFFF
    before = 0
    after = peek(memory, free_list)
    for _ in range(MOST_LINKS):
        if not after or after > block:
            break
        before = after
        after = peek(memory, after + HEADER)
    _link_or_merge(memory, block, after)
    if before:
        _link_or_merge(memory, before, block)
    else:
        poke(memory, free_list, block)


@helper
def _link_or_merge(memory: Memory, block: int, following: int) -> None:
    if block + peek(memory, block) & 0xFFFF == following:
        poke(memory, block + HEADER, peek(memory, following + HEADER))
        poke(memory, block, peek(memory, block) + peek(memory, following))
    else:
        poke(memory, block + HEADER, following)


@Loop
def count_free_bytes(memory: Memory, free_list: int) -> int:
    """This loop adds up the sizes of the free blocks. It returns -1 if their list runs in a circle."""
    total = 0
    block = peek(memory, free_list)
    for _ in range(MOST_LINKS):
        if not block:
            return total
        total += peek(memory, block)
        block = peek(memory, block + HEADER)
    return -1


# The same functions, for Python to call.
allocate_block = Loop(allocate)
free_block = Loop(free)
