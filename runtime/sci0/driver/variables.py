"""This module reads and sets a running game's globals, by number and by name."""

import re
from collections.abc import Callable
from enum import Enum, auto

from sci0.analysis.program import Program
from sci0.driver.objects import GameObject, GameObjects
from sci0.errors import Sci0Error, suggest
from sci0.formats.words import word

NO_NAMES_HINT = "; script 0's .sco file is missing or out of date, so write numbers, as in global15"
_NUMBERED = re.compile(r"(?:global)?([0-9]{1,4})")
_ELEMENT = re.compile(r"(.+)\[([0-9]{1,4})\]")


class StandardGlobal(Enum):
    """These globals can be recognised by what they hold, so their usual names work without a .sco file."""

    EGO = auto()
    GAME = auto()
    ROOM = auto()
    CAST = auto()
    INVENTORY = auto()
    ROOM_NUMBER = auto()
    PREVIOUS_ROOM_NUMBER = auto()


# The names that SCI Companion's template and Sierra's classes give them.
STANDARD_NAMES = {
    "gEgo": StandardGlobal.EGO,
    "ego": StandardGlobal.EGO,
    "gGame": StandardGlobal.GAME,
    "theGame": StandardGlobal.GAME,
    "gRoom": StandardGlobal.ROOM,
    "curRoom": StandardGlobal.ROOM,
    "gCast": StandardGlobal.CAST,
    "gInv": StandardGlobal.INVENTORY,
    "gRoomNumber": StandardGlobal.ROOM_NUMBER,
    "curRoomNum": StandardGlobal.ROOM_NUMBER,
    "gPreviousRoomNumber": StandardGlobal.PREVIOUS_ROOM_NUMBER,
    "prevRoomNum": StandardGlobal.PREVIOUS_ROOM_NUMBER,
}


def global_names(program: Program) -> list[str]:
    """This returns every name by which one of the game's globals can be asked for, apart from `global15` and so on."""
    return [*filter(None, program.global_names), *STANDARD_NAMES]


def is_global(program: Program, name: str) -> bool:
    is_numbered = name.startswith("global") and _NUMBERED.fullmatch(name) is not None
    return is_numbered or name in STANDARD_NAMES or name in program.global_names


class Globals:
    """The globals are signed words. They are keyed as in `["gScore"]`, `["gArmor[2]"]`, `["global15"]` or `[15]`."""

    def __init__(
        self, objects: GameObjects, program: Program, find_standard: Callable[[StandardGlobal], int | None]
    ) -> None:
        self._objects = objects
        self._heap = objects.heap
        self._scripts = objects.machine.scripts
        self._program = program
        self._find_standard = find_standard
        # The names are read now, because a recompile will replace their file. An array's later elements have none.
        self.names = program.global_names
        self.first_values = program.initial_globals

    def __len__(self) -> int:
        return len(self.first_values)

    def __getitem__(self, key: int | str) -> int:
        return word(self._heap.word(self._scripts.global_address(self.number(key))))

    def __setitem__(self, key: int | str, value: int) -> None:
        self._heap.set_word(self._scripts.global_address(self.number(key)), value)

    put = __setitem__  # TRANSITIONAL

    def values(self) -> list[int]:
        """This returns the values of all the globals, as unsigned words."""
        return self._heap.words(self._scripts.global_address(0), len(self))

    def objects(self) -> list[GameObject]:
        """This returns the objects that the globals point to."""
        return list(filter(None, map(self._objects.at, self.values())))

    def holding(self, target: GameObject | None) -> int | None:
        """This returns the number of the first global that points to an object."""
        values = self.values()
        return values.index(target.address) if target and target.address in values else None

    # Names

    def number(self, key: int | str) -> int:
        number = key if isinstance(key, int) else self._number_of_name(key)
        if not 0 <= number < len(self):
            raise Sci0Error(f"the game has globals 0 to {len(self) - 1}, and so none numbered {number}")
        return number

    def _number_of_name(self, name: str) -> int:
        if name and name in self.names:
            return self.names.index(name)
        if numbered := _NUMBERED.fullmatch(name):
            return int(numbered[1])
        if element := _ELEMENT.fullmatch(name):
            return self.element(element[1], int(element[2]))
        if name in STANDARD_NAMES:
            number = self._find_standard(STANDARD_NAMES[name])
            if number is None:
                raise Sci0Error(f"the game has not set {name} yet")
            return number
        hint = suggest(name, global_names(self._program))
        if not hint and not self.names:
            hint = NO_NAMES_HINT
        raise Sci0Error(f"the game has no global called {name[:40]}{hint}")

    def element(self, array: str, index: int) -> int:
        """This returns the number of the global that is an element of an array."""
        first = self.number(array)
        end = next((number for number in range(first + 1, len(self.names)) if self.names[number]), len(self))
        if not 0 <= index < end - first:
            raise Sci0Error(f"{array} has elements 0 to {end - first - 1}, and so none numbered {index}")
        return first + index

    def _name_and_index(self, number: int) -> tuple[str, int | None]:
        """This returns a global's name and None, or else the name of its array and its index in that."""
        first = next((earlier for earlier in range(number, -1, -1) if self.names and self.names[earlier]), None)
        if first is None:
            return f"global{number}", None
        in_array = first != number or self.names[number + 1 : number + 2] == [""]
        return self.names[first], number - first if in_array else None

    def name(self, number: int) -> str:
        """This returns a name that can be used as a key, such as `gScore` or `gArmor[2]`."""
        name, index = self._name_and_index(number)
        return name if index is None else f"{name}[{index}]"

    def scene_name(self, number: int) -> str:
        """This returns the name as a scene or a script writes it, such as `gScore` or `[gArmor 2]`."""
        name, index = self._name_and_index(number)
        return name if index is None else f"[{name} {index}]"

    in_a_scene = scene_name  # TRANSITIONAL
