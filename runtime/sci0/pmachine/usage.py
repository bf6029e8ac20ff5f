"""This module says what fills the heap: each block with its purpose, and the total for each purpose."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sci0.kernel.memory import BlockUse, CloneBlock, Purpose, ScriptBlock
from sci0.pmachine.memory import HEADER, HEAP_END, HEAP_START, SMALLEST_BLOCK
from sci0.pmachine.names import Names
from sci0.pmachine.objects import MARK

LITTLE_FREE = 2000  # bytes; with less free heap than this, opening one dialog may crash the game


class HeapBlock(NamedTuple):
    """A heap block is either free or in use for one purpose."""

    address: int  # of its contents, which follow the header
    size: int  # in bytes, with the header
    purpose: Purpose


def blocks(names: Names) -> Iterator[HeapBlock]:
    """This function yields the blocks from the bottom up. If a header is damaged, the rest is one DAMAGED block."""
    heap = names.heap
    free = dict(heap.free_blocks())
    known_starts = sorted([*free, *(address - HEADER for address in heap.purposes), HEAP_END])
    start = HEAP_START
    while start < HEAP_END:
        size = heap.word(start)
        address = start + HEADER
        if size < SMALLEST_BLOCK or start + size > known_starts[bisect_right(known_starts, start)]:
            yield HeapBlock(address, HEAP_END - start, BlockUse.DAMAGED)
            return
        purpose: Purpose
        if start in free:
            purpose = BlockUse.FREE
        elif address in heap.purposes:
            purpose = heap.purposes[address]
        elif names.is_object(address - MARK):
            purpose = CloneBlock(names.object(address - MARK))
        else:
            purpose = BlockUse.LISTS
        yield HeapBlock(address, size, purpose)
        start += size


def usage(names: Names) -> list[tuple[str, int]]:
    """This function returns a table for people: each purpose's title and its bytes, the largest first."""
    sizes: Counter[Purpose] = Counter()
    counts: Counter[Purpose] = Counter()
    for block in blocks(names):
        sizes[block.purpose] += block.size
        counts[block.purpose] += 1
    del sizes[BlockUse.FREE]

    def title(purpose: Purpose) -> str:
        if isinstance(purpose, ScriptBlock):
            return names.script(purpose.number)
        if isinstance(purpose, CloneBlock):
            return f"{purpose} ({counts[purpose]})"
        return str(purpose)

    return [(title(purpose), size) for purpose, size in sizes.most_common()]
