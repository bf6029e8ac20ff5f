"""Objects on the heap: their layout, and finding what they answer to."""

from sci0.arrays import Pixels
from sci0.formats.script import IS_CLASS, OBJECT_MARK
from sci0.jit import Loop, helper
from sci0.pmachine.memory import FREE_LIST, MOST_LINKS, allocate, free, peek, poke

# Offsets from an object's address. Loading turns its species into the address of its class's property selectors.
MARK, SCRIPT, METHODS, COUNT, SPECIES, SUPERCLASS, INFO, NAME = range(-8, 8, 2)
IS_CLONE, NO_DISPOSE = 1, 2  # in INFO
# A loaded script's node in the script list, whose key is the script's number.
CODE, EXPORTS, VARIABLES, SYNONYM_TABLE, HAS_TEXT, SCRIPT_NODE_BYTES = range(6, 18, 2)


@helper
def is_marked(memory: Pixels, address: int) -> bool:
    return peek(memory, address + MARK) == OBJECT_MARK


@helper
def _index(memory: Pixels, selectors: int, count: int, selector: int) -> int:
    for index in range(count):
        if peek(memory, selectors + 2 * index) == selector:
            return index
    return -1


@helper
def find_property(memory: Pixels, target: int, selector: int) -> int:
    """Its address, or 0."""
    index = _index(memory, peek(memory, target + SPECIES), peek(memory, target + COUNT), selector)
    return target + 2 * index & 0xFFFF if index >= 0 else 0


place_of_property = Loop(find_property)


@helper
def find_method(memory: Pixels, target: int, selector: int) -> int:
    """The address of its code, or 0. A table has selectors, the address of the superclass's table, and addresses."""
    table = peek(memory, target + METHODS)
    for _ in range(MOST_LINKS // 64):
        count = peek(memory, table - 2)
        index = _index(memory, table, count, selector)
        if index >= 0:
            return peek(memory, table + 2 * (count + 1 + index))
        table = peek(memory, table + 2 * count)
        if not table:
            break
    return 0


@helper
def clone_size(memory: Pixels, original: int) -> int:
    return 2 * peek(memory, original + COUNT) - MARK & 0xFFFF


@helper
def clone(memory: Pixels, original: int) -> int:
    """The copy, or 0 if the heap has no room."""
    size = clone_size(memory, original)
    block = allocate(memory, FREE_LIST, size)
    if not block:
        return 0
    for offset in range(0, size, 2):
        poke(memory, block + offset, peek(memory, original + MARK + offset))
    copy, info = block - MARK, peek(memory, original + INFO)
    if info & IS_CLASS:
        poke(memory, copy + SUPERCLASS, original)
    poke(memory, copy + INFO, info & ~IS_CLASS | IS_CLONE)
    return copy


@helper
def dispose_clone(memory: Pixels, copy: int) -> None:
    if peek(memory, copy + INFO) & (IS_CLONE | NO_DISPOSE) == IS_CLONE:
        poke(memory, copy + MARK, 0)
        free(memory, FREE_LIST, copy + MARK)
