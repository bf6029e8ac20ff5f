"""The interpreter's data segment, and its allocator. These functions are compiled, and take any address."""

import numpy as np

from sci0.arrays import Pixels
from sci0.formats.words import word
from sci0.jit import Loop, helper

SEGMENT = 0x10000
# The interpreter's own variables, where it keeps them. A saved game holds those from SAVED to SAVED_END, and the heap.
SAVED, SCRIPT_LIST, SYNONYMS, FREE_LIST, MENU_BAR = 0x12F2, 0x12FA, 0x12FE, 0x1318, 0x131A
STACK, GLOBAL_VARIABLES, CLASS_TABLE, SOUND_LIST, SAVED_END = 0x1322, 0x1326, 0x1334, 0x133A, 0x1340
ACCUMULATOR = 0x1320  # kept here only for a saved game, whose `replay` begins with it
PARSED_EVENT = 0x0990  # the last that Parse was given
SAVE_FOLDER, SAVE_FOLDER_END = 0x135C, 0x139E
HEAP_START, HEAP_END = 0x1580, 0xE8E0
STACK_BYTES = 0x1000
UNSET = b"S"  # what the stack is filled with at first

# A block begins with its size. A free one goes on with the address of the next free block.
HEADER, SMALLEST_BLOCK = 2, 4
MOST_LINKS = SEGMENT // SMALLEST_BLOCK  # a longer chain has been damaged into a ring


@helper
def peek(memory: Pixels, at: int) -> int:
    at &= 0xFFFF
    return int(np.int64(memory[at]) | np.int64(memory[at + 1]) << 8)


@helper
def poke(memory: Pixels, at: int, value: int) -> None:
    at &= 0xFFFF
    memory[at] = value & 0xFF
    memory[at + 1] = value >> 8 & 0xFF


signed = helper(word)


@helper
def allocate(memory: Pixels, free_list: int, size: int) -> int:
    """The first free block that fits, with its old contents; or 0."""
    size, link = size + HEADER + 1 & 0xFFFE, free_list
    for _ in range(MOST_LINKS):
        block = peek(memory, link)
        if not block:
            break
        spare, following = peek(memory, block) - size, peek(memory, block + HEADER)
        if spare >= SMALLEST_BLOCK:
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
def free(memory: Pixels, free_list: int, address: int) -> None:
    """The free list is in the order of addresses, and neighbours merge. The block's first word is lost."""
    block, before, after = address - HEADER & 0xFFFF, 0, peek(memory, free_list)
    for _ in range(MOST_LINKS):
        if not after or after > block:
            break
        before, after = after, peek(memory, after + HEADER)
    _link(memory, block, after)
    if before:
        _link(memory, before, block)
    else:
        poke(memory, free_list, block)


@helper
def _link(memory: Pixels, block: int, following: int) -> None:
    if block + peek(memory, block) & 0xFFFF == following:
        poke(memory, block + HEADER, peek(memory, following + HEADER))
        poke(memory, block, peek(memory, block) + peek(memory, following))
    else:
        poke(memory, block + HEADER, following)


allocate_block, free_block = Loop(allocate), Loop(free)
