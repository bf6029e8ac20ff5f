"""Doubly linked lists on the heap. The scripts' lists and the interpreter's own are alike."""

from sci0.arrays import Pixels
from sci0.jit import Loop, helper
from sci0.pmachine.memory import FREE_LIST, MOST_LINKS, free, peek, poke

FIRST, LAST, LIST_BYTES = 0, 2, 4
NEXT, PREVIOUS, KEY, VALUE, NODE_BYTES = 0, 2, 4, 6, 8


@helper
def insert(memory: Pixels, owner: int, before: int, node: int, after: int, key: int) -> int:
    """Between two neighbours, either of which may be 0."""
    poke(memory, node + NEXT, after)
    poke(memory, node + PREVIOUS, before)
    poke(memory, node + KEY, key)
    poke(memory, before + NEXT if before else owner + FIRST, node)
    poke(memory, after + PREVIOUS if after else owner + LAST, node)
    return node


@helper
def unlink(memory: Pixels, owner: int, node: int) -> None:
    before, after = peek(memory, node + PREVIOUS), peek(memory, node + NEXT)
    poke(memory, before + NEXT if before else owner + FIRST, after)
    poke(memory, after + PREVIOUS if after else owner + LAST, before)


@helper
def find_key(memory: Pixels, owner: int, key: int) -> int:
    node = peek(memory, owner + FIRST)
    for _ in range(MOST_LINKS):
        if not node or peek(memory, node + KEY) == key:
            return node
        node = peek(memory, node + NEXT)
    return 0


@helper
def delete(memory: Pixels, owner: int, node: int) -> None:
    unlink(memory, owner, node)
    free(memory, FREE_LIST, node)


@helper
def dispose(memory: Pixels, owner: int) -> None:
    for _ in range(MOST_LINKS):
        if not peek(memory, owner + FIRST):
            break
        delete(memory, owner, peek(memory, owner + FIRST))
    free(memory, FREE_LIST, owner)


insert_node, unlink_node = Loop(insert), Loop(unlink)
