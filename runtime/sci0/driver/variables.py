"""A running game's globals, by number and by name."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from sci0.analysis.outline import Outline
from sci0.driver.objects import GameObject
from sci0.errors import Sci0Error, suggest
from sci0.formats.words import word

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame

WITHOUT_NAMES = "; with script 0's .sco file missing or out of date, write global15 and so on"
_NUMBERED = re.compile(r"(?:global)?([0-9]{1,4})")
_ELEMENT = re.compile(r"(.+)\[([0-9]{1,4})\]")


def _holder(find: Callable[["RunningGame"], GameObject | None]) -> Callable[["RunningGame"], int | None]:
    return lambda live: live.globals.holding(find(live))


# The templates' names for the globals that can be told by what they do, and so need no .sco file.
_ROLES: dict[str, Callable[["RunningGame"], int | None]] = {
    "gEgo ego": _holder(lambda live: live.ego),
    "gGame theGame": _holder(lambda live: live.game_object),
    "gRoom curRoom": _holder(lambda live: live.room),
    "gCast": _holder(lambda live: live.cast_list),
    "gInv": _holder(lambda live: live.inventory),
    "gRoomNumber curRoomNum": lambda live: live.room_globals.current,
    "gPreviousRoomNumber prevRoomNum": lambda live: live.room_globals.previous,
}
ROLES = {name: find for names, find in _ROLES.items() for name in names.split()}


def global_names(outline: Outline) -> list[str]:
    return [*filter(None, outline.global_names), *ROLES]


def is_global(outline: Outline, name: str) -> bool:
    return name in ROLES or name in outline.global_names or bool(name.startswith("g") and _NUMBERED.fullmatch(name))


class Globals:
    """`globals["gScore"]`, `["gArmor[2]"]`, `["global15"]` and `[15]` are signed words."""

    def __init__(self, live: "RunningGame") -> None:
        self.live = live
        self.names = live.outline.global_names  # read now, as a recompile will replace the file
        self.first_values = live.outline.first_values

    def __len__(self) -> int:
        return len(self.first_values)

    def number(self, key: int | str) -> int:
        found = key if isinstance(key, int) else self._find(key)
        if not 0 <= found < len(self):
            raise Sci0Error(f"the game has globals 0 to {len(self) - 1}, and so none numbered {found}")
        return found

    def _find(self, name: str) -> int:
        if name and name in self.names:
            return self.names.index(name)
        if numbered := _NUMBERED.fullmatch(name):
            return int(numbered[1])
        if element := _ELEMENT.fullmatch(name):
            return self.element(element[1], int(element[2]))
        if name in ROLES:
            if (found := ROLES[name](self.live)) is None:
                raise Sci0Error(f"the game has not set {name} yet")
            return found
        hint = suggest(name, global_names(self.live.outline)) or ("" if self.names else WITHOUT_NAMES)

        raise Sci0Error(f"the game has no global called {name[:40]}{hint}")

    def element(self, array: str, index: int) -> int:
        """The number of an array's element."""
        first = self.number(array)
        size = next((n for n, name in enumerate(self.names[first + 1 :], 1) if name), len(self) - first)
        if not 0 <= index < size:
            raise Sci0Error(f"{array} has elements 0 to {size - 1}, and so none numbered {index}")
        return first + index

    def name(self, number: int) -> str:
        first = next((at for at in range(number, -1, -1) if self.names[at]), None) if self.names else None
        if first is None:
            return f"global{number}"
        in_array = first != number or self.names[number + 1 : number + 2] == [""]
        return f"{self.names[first]}[{number - first}]" if in_array else self.names[first]

    def in_a_scene(self, number: int) -> str:
        """Its name as a scene writes it."""
        name, is_element, index = self.name(number).rstrip("]").partition("[")
        return f"[{name} {index}]" if is_element else name

    def __getitem__(self, key: int | str) -> int:
        machine = self.live.machine
        return word(machine.heap.word(machine.scripts.global_address(self.number(key))))

    def __setitem__(self, key: int | str, value: int) -> None:
        """What is set before the opening is skipped is set again after it."""
        number = self.number(key)
        self.put(number, value)
        if not self.live.opened:
            self.live.wishes.add(number)

    def put(self, number: int, value: int) -> None:
        machine = self.live.machine
        machine.heap.set_word(machine.scripts.global_address(number), value)

    def values(self) -> list[int]:
        """All of them, unsigned."""
        machine = self.live.machine
        return machine.heap.words(machine.scripts.global_address(0), len(self))

    def objects(self) -> list[GameObject]:
        return list(filter(None, map(self.live.object_at, self.values())))

    def holding(self, target: GameObject | None) -> int | None:
        values = self.values()
        return values.index(target.address) if target and target.address in values else None
