"""Where a game keeps its room number. Games differ, so it is read from their own scripts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.opcodes import FIRST_VARIABLE, OPCODES, Instruction, Scope, routine
from sci0.pmachine.names import Names
from sci0.pmachine.objects import EXPORTS, METHODS
from sci0.pmachine.records import KnownSelector

_LONGEST_METHOD, DEEPEST_CLASS = 2000, 16


class RoomGlobals(NamedTuple):
    current: int
    wanted: int
    previous: int | None


def as_global(instruction: Instruction) -> Instruction:
    """For an instruction of script 0, whose locals are the globals."""
    number = instruction.opcode.number
    is_local = number >= FIRST_VARIABLE and number % len(Scope) == Scope.LOCAL
    return instruction._replace(opcode=OPCODES[number - Scope.LOCAL]) if is_local else instruction


def instructions(names: Names, code: int) -> Iterator[Instruction]:
    """Those of a method."""
    in_main = (names.script_at(code) or (None,))[0] == 0
    for _, instruction in islice(routine(names.heap.bytes, code), _LONGEST_METHOD):
        yield as_global(instruction) if in_main else instruction


def _all_methods(names: Names, target: int) -> Iterator[tuple[int, int]]:
    """The selector and the code of an object's own methods, and then of each ancestor's."""
    heap = names.heap
    table = heap.word(target + METHODS)
    for _ in range(DEEPEST_CLASS):
        count = heap.word(table - 2) if table else 0
        for index in range(min(count, 256)):
            yield heap.word(table + 2 * index), heap.word(table + 2 * (count + 1 + index))
        table = table and heap.word(table + 2 * count)


def method_selectors(names: Names, target: int) -> list[int]:
    return list(dict(_all_methods(names, target)))


def methods(names: Names, target: int, selector: int) -> Iterator[int]:
    """The code of an object's own method, and of each that it overrides."""
    return (code for each, code in _all_methods(names, target) if each == selector)


def room_globals(names: Names) -> RoomGlobals | None:
    """Every game's `doit` compares two globals and, if they differ, sends itself `newRoom:` with one of them."""
    heap = names.heap
    with suppress(Sci0Error, ValueError):
        new_room = names.game.selectors.index("newRoom")
        game = heap.word(heap.word(names.scripts.find(0) + EXPORTS) + 2)
        for code in methods(names, game, KnownSelector.DOIT):
            listing = list(instructions(names, code))
            for at, instruction in enumerate(listing):
                if instruction.opcode.name == "pushi" and instruction.operands[0] == new_room:
                    compared = list(islice(_globals(listing[at::-1]), 2))
                    wanted = next(_globals(listing[at : at + 4]), None)
                    if wanted in compared and len(set(compared)) == 2:
                        current = sum(compared) - wanted
                        return RoomGlobals(current, wanted, _previous(names, game, new_room, current))
    return None


def _previous(names: Names, game: int, new_room: int, current: int) -> int | None:
    """The global into which `newRoom:` copies the current room's number."""
    for code in methods(names, game, new_room):
        for load, store in pairwise(instructions(names, code)):
            if (load.opcode.name, load.operands, store.opcode.name) == ("lag", (current,), "sag"):
                return store.operands[0]
    return None


def _globals(listing: list[Instruction]) -> Iterator[int]:
    return (each.operands[0] for each in listing if each.opcode.name in ("lag", "lsg"))


def current_room(names: Names) -> int | None:
    found = room_globals(names)
    return None if found is None else names.heap.word(names.scripts.global_address(found.current))
