"""This module has the kernel calls on clones and lists.

These calls touch only the heap, and they are most of the kernel calls that a game makes. So they are compiled into
the interpreter's loop, which does not have to stop for them.
"""

from sci0.arrays import Memory
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.jit import helper, rare_loop
from sci0.pmachine import lists, objects
from sci0.pmachine import registers as reg
from sci0.pmachine.lists import FIRST, LAST, NEXT, PREVIOUS, VALUE
from sci0.pmachine.memory import FREE_LIST, allocate, peek, poke, signed
from sci0.pmachine.registers import Registers

_number = KERNEL_CALLS.index

# The calls on objects have consecutive numbers, and so have the calls on lists.
CLONE = _number("Clone")
DISPOSE_CLONE = _number("DisposeClone")
IS_OBJECT = _number("IsObject")
RESPONDS_TO = _number("RespondsTo")

NEW_LIST = _number("NewList")
DISPOSE_LIST = _number("DisposeList")
NEW_NODE = _number("NewNode")
FIRST_NODE = _number("FirstNode")
LAST_NODE = _number("LastNode")
EMPTY_LIST = _number("EmptyList")
NEXT_NODE = _number("NextNode")
PREV_NODE = _number("PrevNode")
NODE_VALUE = _number("NodeValue")
ADD_AFTER = _number("AddAfter")
ADD_TO_FRONT = _number("AddToFront")
ADD_TO_END = _number("AddToEnd")
FIND_KEY = _number("FindKey")
DELETE_KEY = _number("DeleteKey")


@helper
def is_heap_call(number: int) -> bool:
    return CLONE <= number <= RESPONDS_TO or NEW_LIST <= number <= DELETE_KEY


@helper
def heap_call(memory: Memory, registers: Registers, number: int) -> int:
    """This function makes the call whose argument count is at SP. It returns RUNNING, or the stop of a crash."""
    if number <= RESPONDS_TO:
        return _object_call(memory, registers, number)
    return _list_call(memory, registers, number)


@helper
def _object_call(memory: Memory, registers: Registers, number: int) -> int:
    frame = registers[reg.SP]
    target = registers[reg.CULPRIT] = peek(memory, frame + 2)
    if number == IS_OBJECT:
        registers[reg.ACC] = target > -objects.MARK and target & 1 == 0 and objects.is_marked(memory, target)
    elif not objects.is_marked(memory, target):  # [conformance crashes: cloneOfNumber]
        registers[reg.DETAIL] = -1
        return reg.NOT_AN_OBJECT
    elif number == RESPONDS_TO:
        selector = peek(memory, frame + 4)
        has_property = objects.find_property(memory, target, selector) != 0
        registers[reg.ACC] = has_property or objects.find_method(memory, target, selector) != 0
    elif number == DISPOSE_CLONE:
        objects.dispose_clone(memory, target)
    else:
        copy = objects.clone(memory, target)
        if not copy:
            registers[reg.DETAIL] = objects.clone_size(memory, target)
            return reg.NO_ROOM_FOR_CLONE
        # Further arguments are pairs of a selector and a value for the clone [conformance memory: Clone].
        for pair in range(frame + 4, frame + 2 + 2 * signed(peek(memory, frame)), 4):
            address = objects.find_property(memory, copy, peek(memory, pair))
            if address:
                poke(memory, address, peek(memory, pair + 2))
        registers[reg.ACC] = copy
    return reg.RUNNING


@helper
def _list_call(memory: Memory, registers: Registers, number: int) -> int:
    """This function makes one of the kernel calls on lists. It returns RUNNING, or the stop of a crash.

    The first argument is a list, except in NewNode and in the three calls that read a node.
    """
    frame = registers[reg.SP]
    first = peek(memory, frame + 2)
    second = peek(memory, frame + 4)
    third = peek(memory, frame + 6)
    head = peek(memory, first + FIRST)
    if number in (NEW_LIST, NEW_NODE):
        size = registers[reg.DETAIL] = lists.LIST_BYTES if number == NEW_LIST else lists.NODE_BYTES
        block = allocate(memory, FREE_LIST, size)
        if not block:
            return reg.NO_ROOM_FOR_LIST
        if number == NEW_LIST:
            poke(memory, block + FIRST, 0)
            poke(memory, block + LAST, 0)
        else:
            poke(memory, block + VALUE, first)
        registers[reg.ACC] = block
    elif number == DISPOSE_LIST:
        lists.dispose(memory, first)
    elif number == FIRST_NODE:  # these three take 0 for an empty list [conformance memory: no list]
        registers[reg.ACC] = head if first else 0
    elif number == LAST_NODE:
        registers[reg.ACC] = peek(memory, first + LAST) if first else 0
    elif number == EMPTY_LIST:
        registers[reg.ACC] = first == 0 or head == 0
    elif number == NEXT_NODE:
        registers[reg.ACC] = peek(memory, first + NEXT)
    elif number == PREV_NODE:
        registers[reg.ACC] = peek(memory, first + PREVIOUS)
    elif number == NODE_VALUE:
        registers[reg.ACC] = peek(memory, first + VALUE)
    elif number == ADD_AFTER:
        # After node 0, the link goes through the null pointer, and not into the list
        # [conformance quirks: AddAfter no node].
        header = first if second else 0
        key = peek(memory, frame + 8)
        registers[reg.ACC] = lists.insert(memory, header, second, third, peek(memory, second + NEXT), key)
    elif number == ADD_TO_FRONT:
        registers[reg.ACC] = lists.insert(memory, first, 0, second, head, third)
    elif number == ADD_TO_END:
        last = peek(memory, first + LAST) if head else 0
        registers[reg.ACC] = lists.insert(memory, first, last, second, 0, third)
    elif number == FIND_KEY:
        registers[reg.ACC] = lists.find_key(memory, first, second)
    else:
        node = lists.find_key(memory, first, second)
        if node:
            lists.delete(memory, first, node)
        registers[reg.ACC] = node != 0
    return reg.RUNNING


run_heap_call = rare_loop(heap_call)  # the same function, for Python to call while a hook listens
