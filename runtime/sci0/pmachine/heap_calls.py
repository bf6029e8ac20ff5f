"""The kernel calls on objects and lists. They touch only the heap and are most of all calls, so they are compiled."""

from sci0.arrays import Pixels
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.jit import Loop, helper
from sci0.pmachine.lists import (
    FIRST,
    LAST,
    LIST_BYTES,
    NEXT,
    NODE_BYTES,
    PREVIOUS,
    VALUE,
    delete,
    dispose,
    find_key,
    insert,
)
from sci0.pmachine.memory import FREE_LIST, allocate, peek, poke, signed
from sci0.pmachine.objects import MARK, clone, clone_size, dispose_clone, find_method, find_property, is_marked
from sci0.pmachine.registers import (
    ACC,
    CULPRIT,
    DETAIL,
    NO_ROOM_FOR_CLONE,
    NO_ROOM_FOR_LIST,
    NOT_AN_OBJECT,
    RUNNING,
    SP,
    Registers,
)

CLONE, DISPOSE_CLONE, IS_OBJECT, RESPONDS_TO = range(KERNEL_CALLS.index("Clone"), KERNEL_CALLS.index("DrawPic"))
_LIST_CALLS = range(KERNEL_CALLS.index("NewList"), KERNEL_CALLS.index("Random"))
NEW_LIST, DISPOSE_LIST, NEW_NODE, FIRST_NODE, LAST_NODE, EMPTY_LIST, NEXT_NODE = _LIST_CALLS[:7]
PREV_NODE, NODE_VALUE, ADD_AFTER, ADD_TO_FRONT, ADD_TO_END, FIND_KEY, DELETE_KEY = _LIST_CALLS[7:]


@helper
def is_heap_call(number: int) -> bool:
    return CLONE <= number <= RESPONDS_TO or NEW_LIST <= number <= DELETE_KEY


@helper
def heap_call(memory: Pixels, now: Registers, number: int) -> int:
    """The argument count is at SP."""
    return _object_call(memory, now, number) if number <= RESPONDS_TO else _list_call(memory, now, number)


@helper
def _object_call(memory: Pixels, now: Registers, number: int) -> int:
    frame = now[SP]
    target = now[CULPRIT] = peek(memory, frame + 2)
    if number == IS_OBJECT:
        now[ACC] = target > -MARK and target & 1 == 0 and is_marked(memory, target)
    elif not is_marked(memory, target):
        now[DETAIL] = -1
        return NOT_AN_OBJECT
    elif number == RESPONDS_TO:
        selector = peek(memory, frame + 4)
        now[ACC] = find_property(memory, target, selector) != 0 or find_method(memory, target, selector) != 0
    elif number == DISPOSE_CLONE:
        dispose_clone(memory, target)
    else:
        copy = clone(memory, target)
        if not copy:
            now[DETAIL] = clone_size(memory, target)
            return NO_ROOM_FOR_CLONE
        for pair in range(frame + 4, frame + 2 + 2 * signed(peek(memory, frame)), 4):  # a selector and its value
            address = find_property(memory, copy, peek(memory, pair))
            if address:
                poke(memory, address, peek(memory, pair + 2))
        now[ACC] = copy
    return RUNNING


@helper
def _list_call(memory: Pixels, now: Registers, number: int) -> int:
    frame = now[SP]
    first, second, third = peek(memory, frame + 2), peek(memory, frame + 4), peek(memory, frame + 6)
    head = peek(memory, first + FIRST)
    if number in (NEW_LIST, NEW_NODE):
        size = now[DETAIL] = LIST_BYTES if number == NEW_LIST else NODE_BYTES
        block = allocate(memory, FREE_LIST, size)
        if not block:
            return NO_ROOM_FOR_LIST
        if number == NEW_LIST:
            poke(memory, block + FIRST, 0)
            poke(memory, block + LAST, 0)
        else:
            poke(memory, block + VALUE, first)
        now[ACC] = block
    elif number == DISPOSE_LIST:
        dispose(memory, first)
    elif number == FIRST_NODE:
        now[ACC] = head if first else 0
    elif number == LAST_NODE:
        now[ACC] = peek(memory, first + LAST) if first else 0
    elif number == EMPTY_LIST:
        now[ACC] = not (first != 0 and head != 0)
    elif number == NEXT_NODE:
        now[ACC] = peek(memory, first + NEXT)
    elif number == PREV_NODE:
        now[ACC] = peek(memory, first + PREVIOUS)
    elif number == NODE_VALUE:
        now[ACC] = peek(memory, first + VALUE)
    elif number == ADD_AFTER:
        owner = first if second else 0  # after no node, the link is written through the null pointer
        now[ACC] = insert(memory, owner, second, third, peek(memory, second + NEXT), peek(memory, frame + 8))
    elif number == ADD_TO_FRONT:
        now[ACC] = insert(memory, first, 0, second, head, third)
    elif number == ADD_TO_END:
        now[ACC] = insert(memory, first, peek(memory, first + LAST) if head else 0, second, 0, third)
    else:
        node = find_key(memory, first, second)
        if number == DELETE_KEY and node:
            delete(memory, first, node)
        now[ACC] = node if number == FIND_KEY else min(node, 1)
    return RUNNING


run_heap_call = Loop(heap_call)
