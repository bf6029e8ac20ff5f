"""This module names the variables and properties that an author can ask about, and lists a game's variables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sci0.authoring.debugger.change_ticks import NOT_YET, ChangeTicks
from sci0.driver.running_game import RunningGame
from sci0.driver.variables import ScriptVariables
from sci0.errors import Sci0Error
from sci0.pmachine.objects import CODE


@dataclass(frozen=True)
class NamedVariable:
    """This is a global or a local. It goes by its name, which survives a recompile and a reload of its script."""

    script: int  # 0 for a global
    name: str

    def __str__(self) -> str:
        return self.name

    def address_in(self, running: RunningGame) -> int | None:
        """This method returns the variable's address, or None while its script is not loaded."""
        if not running.machine.scripts.find(self.script):
            return None
        variables = variables_of(running, self.script)
        with suppress(Sci0Error):  # the author has removed the variable
            return variables.address(variables.number(self.name))
        return None


@dataclass(frozen=True)
class NamedProperty:
    """This is a property of the object that lies at one address."""

    object_address: int
    object_name: str
    name: str

    def __str__(self) -> str:
        return f"{self.object_name}'s {self.name}"

    def address_in(self, running: RunningGame) -> int | None:
        """This method returns the property's address, or None once the object has been disposed of."""
        owner = running.objects.at(self.object_address)
        if owner is None or owner.name != self.object_name:
            return None
        return running.names.properties(self.object_address).get(self.name)


Watchable = NamedVariable | NamedProperty


def variables_of(running: RunningGame, script: int) -> ScriptVariables:
    return running.locals(script) if script else running.globals


class ListedVariable(NamedTuple):
    """This is a global or a local as the list of variables needs it."""

    variable: NamedVariable
    number: int
    value: int  # unsigned
    changed_on: int | None  # a tick, or NOT_YET if that is not known, or None if it still has its first value


def list_variables(running: RunningGame, changes: ChangeTicks | None) -> Iterator[ListedVariable]:
    """This function yields the room's locals, then the globals, and then the locals of the other loaded scripts."""
    nodes = dict(running.machine.scripts.loaded())
    room = running.room_number if running.conventions.room_globals else 0
    for script in sorted(nodes, key=lambda script: (script != room, script)):
        compiled = running.program.script(script)
        if not compiled or not compiled.locals:
            continue
        variables = variables_of(running, script)
        base = running.heap.word(nodes[script] + CODE)
        ticks = changes.of_words(variables.address(0), len(variables)) if changes else [NOT_YET] * len(variables)
        loaded_on = changes.of_load(script) if changes else NOT_YET
        columns = zip(
            map(variables.name, range(len(variables))), variables.values(), variables.first_values, ticks, strict=True
        )
        for number, (name, value, first, tick) in enumerate(columns):
            is_untouched = tick <= loaded_on and value in (first, first + base)  # Loading makes an offset an address.
            changed_on = None if is_untouched else max(tick, loaded_on)
            yield ListedVariable(NamedVariable(script, name), number, value, changed_on)
