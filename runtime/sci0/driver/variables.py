"""This module reads and sets a running game's globals and its scripts' locals, by number and by name."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto

from sci0.analysis.program import Program
from sci0.driver.objects import GameObject, GameObjects
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.script import BLOCK_HEADER
from sci0.formats.words import word
from sci0.phrasing import listed
from sci0.pmachine.objects import VARIABLES

NO_NAMES_HINT = "; script 0's .sco file is missing or out of date, so write numbers, as in global15"
_NUMBERED = re.compile(r"(?:global)?([0-9]{1,4})")
_NUMBERED_LOCAL = re.compile(r"(?:local)?([0-9]{1,4})")
_NUMBER = re.compile(r"[0-9]{1,4}")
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


def script_called(program: Program, name: str) -> int | None:
    """This returns the number of the script that has a name in game.ini, in any letter case."""
    game = program.game
    return next(
        (script for script in game.numbers("script") if game.name("script", script).lower() == name.lower()), None
    )


def local_names(program: Program, script: int) -> list[str]:
    """This returns a name for each of a script's locals, from its source or its .sco file, or else nothing."""
    from sci0.analysis.sources import sources_of

    return sources_of(program.game).variable_names(script)


def has_local(program: Program, script: int, name: str) -> bool:
    """This says whether a script has a local of some name. Script 0 has none, since its variables are the globals."""
    from sci0.analysis.sources import sources_of

    return bool(script and name) and sources_of(program.game).has_variable(script, name)


def is_numbered_local(name: str) -> bool:
    return name.startswith("local") and _NUMBERED_LOCAL.fullmatch(name) is not None


class ScriptVariables(ABC):
    """The variables of one script are signed words, keyed as in `["gScore"]`, `["gArmor[2]"]` or `[15]`."""

    noun: str  # "global" or "local", which with a number is also a key, as in `["global15"]`
    owner: str  # what messages call the one that has the variables
    names: list[str]  # An array's later elements have empty names. The list is empty if no name is known.
    first_values: tuple[int, ...]  # as they were compiled: unsigned, and with offsets where addresses will be

    def __init__(self, objects: GameObjects) -> None:
        self._objects = objects
        self._heap = objects.heap
        self._scripts = objects.machine.scripts

    @abstractmethod
    def address(self, number: int) -> int:
        """This returns the place of a variable on the heap."""

    @abstractmethod
    def _number_of_other_name(self, name: str) -> int:
        """This finds a name that is not among `names`, or raises an error that says what might be meant."""

    def __len__(self) -> int:
        return len(self.first_values)

    def __getitem__(self, key: int | str) -> int:
        return word(self._heap.word(self.address(self.number(key))))

    def __setitem__(self, key: int | str, value: int) -> None:
        self._heap.set_word(self.address(self.number(key)), value)

    def values(self) -> list[int]:
        """This returns the values of all the variables, as unsigned words."""
        return self._heap.words(self.address(0), len(self))

    def number(self, key: int | str) -> int:
        number = key if isinstance(key, int) else self._number_of_name(key)
        if not 0 <= number < len(self):
            extent = f"{self.noun}s 0 to {len(self) - 1}" if len(self) else f"no {self.noun}s"
            raise Sci0Error(f"{self.owner} has {extent}, and so none numbered {number}")
        return number

    def _number_of_name(self, name: str) -> int:
        if name and name in self.names:
            return self.names.index(name)
        if numbered := _NUMBER.fullmatch(name.removeprefix(self.noun)):
            return int(numbered[0])
        if element := _ELEMENT.fullmatch(name):
            return self.element(element[1], int(element[2]))
        return self._number_of_other_name(name)

    def element(self, array: str, index: int) -> int:
        """This returns the number of the variable that is an element of an array."""
        first = self.number(array)
        end = next((number for number in range(first + 1, len(self.names)) if self.names[number]), len(self))
        if not 0 <= index < end - first:
            raise Sci0Error(f"{array} has elements 0 to {end - first - 1}, and so none numbered {index}")
        return first + index

    def _name_and_index(self, number: int) -> tuple[str, int | None]:
        """This returns a variable's name and None, or else the name of its array and its index in that."""
        first = next((earlier for earlier in range(number, -1, -1) if self.names and self.names[earlier]), None)
        if first is None:
            return f"{self.noun}{number}", None
        in_array = first != number or self.names[number + 1 : number + 2] == [""]
        return self.names[first], number - first if in_array else None

    def name(self, number: int) -> str:
        """This returns a name that can be used as a key, such as `gScore` or `gArmor[2]`."""
        name, index = self._name_and_index(number)
        return name if index is None else f"{name}[{index}]"


class Globals(ScriptVariables):
    """The globals are the variables of script 0, which is always loaded."""

    noun = "global"
    owner = "the game"

    def __init__(
        self, objects: GameObjects, program: Program, find_standard: Callable[[StandardGlobal], int | None]
    ) -> None:
        super().__init__(objects)
        self._program = program
        self._find_standard = find_standard
        self.names = program.global_names  # They are read now, because a recompile will replace their file.
        self.first_values = program.initial_globals

    def address(self, number: int) -> int:
        return self._scripts.global_address(number)

    def objects(self) -> list[GameObject]:
        """This returns the objects that the globals point to."""
        return list(filter(None, map(self._objects.at, self.values())))

    def holding(self, target: GameObject | None) -> int | None:
        """This returns the number of the first global that points to an object."""
        values = self.values()
        return values.index(target.address) if target and target.address in values else None

    def _number_of_other_name(self, name: str) -> int:
        if name in STANDARD_NAMES:
            number = self._find_standard(STANDARD_NAMES[name])
            if number is None:
                raise Sci0Error(f"the game has not set {name} yet")
            return number
        hint = suggest(name, global_names(self._program))
        if not hint and not self.names:
            hint = NO_NAMES_HINT
        raise Sci0Error(f"the game has no global called {name[:40]}{hint}")

    def scene_name(self, number: int) -> str:
        """This returns the name as a scene or a script writes it, such as `gScore` or `[gArmor 2]`."""
        name, index = self._name_and_index(number)
        return name if index is None else f"[{name} {index}]"


class ScriptLocals(ScriptVariables):
    """These are the locals of one script. They can be read and set only while the script is loaded."""

    noun = "local"

    def __init__(self, objects: GameObjects, program: Program, script: int) -> None:
        super().__init__(objects)
        self._program = program
        self.script = script
        self.owner = objects.names.script(script)
        compiled = program.script(script)
        if compiled is None:
            raise Sci0Error(f"the game has no script {script}")
        self.first_values = compiled.initial_words
        self.names = local_names(program, script)
        if self._scripts.find(script) and not objects.names.is_current(script):
            # The loaded script came from a saved game and is older than the game's, so its locals may be others.
            self.names = []
            self.first_values = (0,) * self._count_on_the_heap()

    def _count_on_the_heap(self) -> int:
        start = self._heap.word(self._scripts.find(self.script) + VARIABLES)
        return (self._heap.word(start - 2) - BLOCK_HEADER) // 2 if start else 0  # The header ends with the size.

    def address(self, number: int) -> int:
        node = self._scripts.find(self.script)
        if not node:
            raise ActionFailed(f"{self.name(number)} is in {self.owner}, which the game does not have loaded now")
        return self._heap.word(node + VARIABLES) + 2 * number

    def _number_of_other_name(self, name: str) -> int:
        hint = suggest(name, filter(None, self.names))
        if len(self) and not self.names:
            hint = "; the names of its locals are not known, so write numbers, as in local3"
        raise Sci0Error(f"{self.owner} has no local called {name[:40]}{hint}")

    def scene_name(self, number: int) -> str:
        """This returns the name as a scene writes it, such as `[66 chestOpen]` or `[66 keys 2]`."""
        name, index = self._name_and_index(number)
        return f"[{self.script} {name}]" if index is None else f"[{self.script} {name} {index}]"


class LoadedLocals:
    """This class finds the locals of a running game's scripts. `running.locals(66)` gives those of script 66."""

    def __init__(self, objects: GameObjects, program: Program, find_room: Callable[[], int]) -> None:
        self._objects = objects
        self._program = program
        self._find_room = find_room

    def __call__(self, script: int | str | None = None) -> ScriptLocals:
        """This method returns the locals of a script, which is given by its number or by its name in game.ini.

        The default is the current room's script.
        """
        if script is None:
            script = self._find_room()
            if not script:
                raise ActionFailed("the game is in no room yet")
        if isinstance(script, str):
            number = script_called(self._program, script) if script else None
            if number is None:
                game = self._program.game
                known = [game.name("script", other) for other in game.numbers("script")]
                raise Sci0Error(f"the game has no script called {script[:40]}{suggest(script, known)}")
            script = number
        return ScriptLocals(self._objects, self._program, script)

    def room_has(self, name: str) -> bool:
        """This says whether the current room's script has a local of some name."""
        return has_local(self._program, self._find_room(), name)

    def holding(self, key: int | str) -> ScriptLocals:
        """This returns the locals that have a key: the room's, or else those of the one loaded script that has it."""
        if isinstance(key, int) or _NUMBERED_LOCAL.fullmatch(key):
            return self()
        name = key.partition("[")[0]
        if self.room_has(name):
            return self()
        loaded = sorted({script for script, _ in self._objects.machine.scripts.loaded()})
        scripts = [script for script in loaded if has_local(self._program, script, name)]
        if len(scripts) > 1:
            raise Sci0Error(
                f"{name} is a local of {listed('script', scripts)}; "
                f"name one, as in [{scripts[0]} {name}] in a scene or locals_of({scripts[0]}) in Python"
            )
        if scripts:
            return self(scripts[0])
        if elsewhere := [
            script for script in self._program.game.numbers("script") if has_local(self._program, script, name)
        ]:
            raise ActionFailed(f"{name} is in {listed('script', elsewhere)}, which the game does not have loaded now")
        return self()  # Looking the name up there gives the error, with the room's nearest name.
