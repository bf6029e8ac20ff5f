"""This module lays out objects on the heap, looks selectors up in them, and clones them.

An object's address is that of its first property, and four words of header lie before it. Its method table has the
selectors of its own methods, then the address of its superclass's table, and then the address of each method's code.
The word before the table holds the number of methods.
"""

from sci0.arrays import Memory
from sci0.formats.script import IS_CLASS, OBJECT_MARK
from sci0.jit import Loop, helper
from sci0.pmachine.memory import FREE_LIST, allocate, free, peek, poke

# Offsets from an object's address.
MARK = -8  # OBJECT_MARK, until the object is disposed of
SCRIPT = -6  # the node of its script in the list of loaded scripts
METHODS = -4  # the address of its method table
COUNT = -2  # the number of its properties
SPECIES = 0  # in a file, its class's number; on the heap, the address of its class's table of property selectors
SUPERCLASS = 2
INFO = 4  # the property -info-
NAME = 6

# Bits of INFO.
IS_CLONE = 1
NO_DISPOSE = 2

# Offsets in a node of the list of loaded scripts. The node's key is the script's number.
CODE = 6  # the address of the script's block on the heap
EXPORTS = 8
VARIABLES = 10
SYNONYM_TABLE = 12
HAS_TEXT = 14  # whether the text resource of the same number stays in memory with the script
SCRIPT_NODE_BYTES = 16

MAX_ANCESTORS = 256  # a longer chain of method tables has been damaged, and runs in a circle


@helper
def is_marked(memory: Memory, address: int) -> bool:
    """This function says whether an address is an object's, going by whether OBJECT_MARK is in the header before it."""
    return peek(memory, address + MARK) == OBJECT_MARK


@helper
def _index_of(memory: Memory, selectors: int, count: int, selector: int) -> int:
    for index in range(count):
        if peek(memory, selectors + 2 * index) == selector:
            return index
    return -1


@helper
def find_property(memory: Memory, target: int, selector: int) -> int:
    """This function returns the address of an object's property, or 0 if it has no such property."""
    index = _index_of(memory, peek(memory, target + SPECIES), peek(memory, target + COUNT), selector)
    return target + 2 * index & 0xFFFF if index >= 0 else 0


place_of_property = Loop(find_property)  # the same function, for Python to call


@helper
def find_method(memory: Memory, target: int, selector: int) -> int:
    """This function returns the address of the code of an object's own or inherited method, or 0 if it has none."""
    table = peek(memory, target + METHODS)
    for _ in range(MAX_ANCESTORS):
        count = peek(memory, table - 2)
        index = _index_of(memory, table, count, selector)
        if index >= 0:
            return peek(memory, table + 2 * (count + 1 + index))
        table = peek(memory, table + 2 * count)
        if not table:
            break
    return 0


@helper
def clone_size(memory: Memory, original: int) -> int:
    """A clone takes this many bytes, for the header and the properties. It shares the original's method table."""
    return 2 * peek(memory, original + COUNT) - MARK & 0xFFFF


@helper
def clone(memory: Memory, original: int) -> int:
    """This function returns the address of a new copy of an object, or 0 if the heap has no room."""
    size = clone_size(memory, original)
    block = allocate(memory, FREE_LIST, size)
    if not block:
        return 0
    for offset in range(0, size, 2):
        poke(memory, block + offset, peek(memory, original + MARK + offset))
    copy = block - MARK
    info = peek(memory, original + INFO)
    if info & IS_CLASS:
        poke(memory, copy + SUPERCLASS, original)
    poke(memory, copy + INFO, info & ~IS_CLASS | IS_CLONE)
    return copy


@helper
def dispose_clone(memory: Memory, copy: int) -> None:
    """This function frees only a clone [conformance memory: DisposeClone spares an instance]."""
    if peek(memory, copy + INFO) & (IS_CLONE | NO_DISPOSE) == IS_CLONE:
        poke(memory, copy + MARK, 0)
        free(memory, FREE_LIST, copy + MARK)
