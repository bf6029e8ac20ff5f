"""What fills the heap."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sci0.pmachine.memory import HEADER, HEAP_END, HEAP_START, SMALLEST_BLOCK
from sci0.pmachine.names import Names
from sci0.pmachine.objects import MARK

LITTLE_FREE = 2000  # bytes; about what one dialog takes
FREE, DAMAGED = "free", "unknown, as a block's size has been overwritten"


class Block(NamedTuple):
    address: int
    size: int  # with its header
    purpose: str


def blocks(names: Names) -> Iterator[Block]:
    """All of the heap, from the bottom up."""
    heap, block = names.heap, HEAP_START
    free = dict(heap.free_blocks())
    starts = sorted([*free, *(address - HEADER for address in heap.purposes), HEAP_END])  # no block spans one of these
    while block < HEAP_END:
        size, address = heap.word(block), block + HEADER
        if size < SMALLEST_BLOCK or block + size > starts[bisect_right(starts, block)]:
            yield Block(address, HEAP_END - block, DAMAGED)
            return
        if block in free:
            purpose = FREE
        elif address in heap.purposes:
            purpose = heap.purposes[address]
        elif names.is_object(address - MARK):
            purpose = f"copies of {names.object(address - MARK)}"
        else:
            purpose = "lists"
        yield Block(address, size, purpose)
        block += size


def usage(names: Names) -> list[tuple[str, int]]:
    """Each purpose with its bytes, the largest first."""
    sizes: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for _, size, purpose in blocks(names):
        sizes[purpose] += size
        counts[purpose] += 1
    del sizes[FREE]

    def title(purpose: str) -> str:
        if purpose.startswith("script "):
            return names.script(int(purpose.split()[1]))
        return f"{purpose} ({counts[purpose]})" if purpose.startswith("copies") else purpose

    return [(title(purpose), size) for purpose, size in sizes.most_common()]
