"""This module keeps doubly linked lists on the heap. The scripts' lists and the interpreter's own are alike."""

from sci0.arrays import Memory
from sci0.jit import Loop, helper
from sci0.pmachine.memory import FREE_LIST, MOST_LINKS, free, peek, poke

# Offsets in a list's header.
FIRST = 0
LAST = 2
LIST_BYTES = 4

# Offsets in a node. The nodes of the interpreter's own lists have other fields in place of VALUE.
NEXT = 0
PREVIOUS = 2
KEY = 4
VALUE = 6
NODE_BYTES = 8

CIRCULAR = -1  # in place of a node: the list has been damaged, and has no end


@helper
def insert(memory: Memory, header: int, before: int, node: int, after: int, key: int) -> int:
    """This function links a node in between two neighbours, either of which may be 0, and returns the node."""
    poke(memory, node + NEXT, after)
    poke(memory, node + PREVIOUS, before)
    poke(memory, node + KEY, key)
    poke(memory, before + NEXT if before else header + FIRST, node)
    poke(memory, after + PREVIOUS if after else header + LAST, node)
    return node


@helper
def unlink(memory: Memory, header: int, node: int) -> None:
    """This function takes a node out of its list, and does not free it."""
    before = peek(memory, node + PREVIOUS)
    after = peek(memory, node + NEXT)
    poke(memory, before + NEXT if before else header + FIRST, after)
    poke(memory, after + PREVIOUS if after else header + LAST, before)


@helper
def search(memory: Memory, node: int, offset: int, value: int) -> int:
    """This function returns the first node from this one on that has a value at an offset, or else 0 or CIRCULAR."""
    for _ in range(MOST_LINKS):
        if not node or peek(memory, node + offset) == value:
            return node
        node = peek(memory, node + NEXT)
    return CIRCULAR


@helper
def find_key(memory: Memory, header: int, key: int) -> int:
    """This function returns the first node that has this key, or 0."""
    node = search(memory, peek(memory, header + FIRST), KEY, key)
    return 0 if node == CIRCULAR else node


@helper
def delete(memory: Memory, header: int, node: int) -> None:
    """This function takes a node out of its list, and frees it."""
    unlink(memory, header, node)
    free(memory, FREE_LIST, node)


@helper
def dispose(memory: Memory, header: int) -> None:
    """This function frees a list's nodes, from the first on, and then its header."""
    for _ in range(MOST_LINKS):
        if not peek(memory, header + FIRST):
            break
        delete(memory, header, peek(memory, header + FIRST))
    free(memory, FREE_LIST, header)


# The same functions, for Python to call.
insert_node = Loop(insert)
unlink_node = Loop(unlink)
search_nodes = Loop(search)
