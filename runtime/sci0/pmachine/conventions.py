"""Where a game keeps its room number. Games differ, so it is read from their own scripts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.opcodes import Instruction, decode
from sci0.pmachine.names import Names
from sci0.pmachine.objects import EXPORTS, METHODS
from sci0.pmachine.records import Selector

_LONGEST_METHOD, _DEEPEST_CLASS = 2000, 16


class RoomGlobals(NamedTuple):
    current: int
    wanted: int


def instructions(names: Names, code: int) -> Iterator[Instruction]:
    """Those of a method, up to the return that no branch passes."""
    furthest = code
    for _ in range(_LONGEST_METHOD):
        instruction = decode(names.heap.bytes, code)
        yield instruction
        code = instruction.end
        if instruction.opcode.name in ("bt", "bnt", "jmp"):
            furthest = max(furthest, code + instruction.operands[0])
        if instruction.opcode.name == "ret" and code > furthest:
            return


def methods(names: Names, target: int, selector: int) -> Iterator[int]:
    """The code of an object's own method, and of each that it overrides."""
    heap = names.heap
    table = heap.word(target + METHODS)
    for _ in range(_DEEPEST_CLASS):
        count = heap.word(table - 2) if table else 0
        for index in range(min(count, 256)):
            if heap.word(table + 2 * index) == selector:
                yield heap.word(table + 2 * (count + 1 + index))
        table = table and heap.word(table + 2 * count)


def room_globals(names: Names) -> RoomGlobals | None:
    """Every game's `doit` compares two globals and, if they differ, sends itself `newRoom:` with one of them."""
    heap = names.heap
    with suppress(Sci0Error, ValueError):
        new_room = names.selectors.index("newRoom")
        game = heap.word(heap.word(names.scripts.find(0) + EXPORTS) + 2)
        for code in methods(names, game, Selector.DOIT):
            listing = list(instructions(names, code))
            for at, instruction in enumerate(listing):
                if instruction.opcode.name == "pushi" and instruction.operands[0] == new_room:
                    compared = list(islice(_globals(listing[at::-1]), 2))
                    wanted = next(_globals(listing[at : at + 4]), None)
                    if wanted in compared and len(set(compared)) == 2:
                        return RoomGlobals(sum(compared) - wanted, wanted)
    return None


def _globals(listing: list[Instruction]) -> Iterator[int]:
    return (each.operands[0] for each in listing if each.opcode.name in ("lag", "lsg"))


def current_room(names: Names) -> int | None:
    found = room_globals(names)
    return None if found is None else names.heap.word(names.scripts.global_address(found.current))
