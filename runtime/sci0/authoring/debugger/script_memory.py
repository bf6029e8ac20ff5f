"""This module says what the heap bytes of one loaded script are used for."""

from collections import Counter
from typing import NamedTuple

from sci0.formats import script as blocks
from sci0.kernel.memory import ScriptBlock
from sci0.pmachine import usage
from sci0.pmachine.names import Names
from sci0.pmachine.objects import CODE, MARK

CODE_PART = "code"
OBJECTS_PART = "objects"
LOCALS_PART = "locals"
_OTHER_PART = "exports and headers"
_PARTS = {
    blocks.BLOCK_TYPES[kind]: part
    for kind, part in {
        blocks.Code: CODE_PART,
        blocks.Strings: "strings",
        blocks.Object: OBJECTS_PART,
        blocks.Class: OBJECTS_PART,
        blocks.Locals: LOCALS_PART,
        blocks.SaidSpecs: "Said specs",
        blocks.Synonyms: "synonyms",
    }.items()
}


class ScriptMemory(NamedTuple):
    """This is what a loaded script is made of. The parts add up to all that it takes of the heap."""

    parts: dict[str, int]  # the bytes of each, the largest first
    objects: dict[int, int]  # the bytes of each object, by its address


def script_memory(names: Names, script: int) -> ScriptMemory:
    """This function measures a script's parts on the heap, and so is right for one from a saved game too."""
    heap = names.heap
    parts: Counter[str] = Counter()
    objects = {}
    for number, node in names.scripts.loaded():
        for kind, start, end in heap.script_blocks(heap.word(node + CODE)) if number == script else ():
            if kind in _PARTS:
                parts[_PARTS[kind]] += end - start
            if _PARTS.get(kind) == OBJECTS_PART:
                objects[start + blocks.BLOCK_HEADER - MARK] = end - start
    total = sum(block.size for block in usage.blocks(names) if block.purpose == ScriptBlock(script))
    return ScriptMemory({**dict(parts.most_common()), _OTHER_PART: total - parts.total()}, objects)
