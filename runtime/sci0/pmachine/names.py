"""This module names a running game's objects, selectors, scripts and procedures, for reports and tools."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from sci0.analysis.locations import Location
from sci0.analysis.program import read_sco
from sci0.errors import Sci0Error
from sci0.formats.script import IS_CLASS, OBJECT_MARK, Strings, parse_script
from sci0.formats.source import quote
from sci0.formats.words import word
from sci0.pmachine.objects import CODE, COUNT, EXPORTS, INFO, IS_CLONE, MARK, METHODS, NAME, SPECIES
from sci0.pmachine.scripts import Scripts, script_digest

if TYPE_CHECKING:
    from sci0.analysis.sources import RoutineSource

# Anything beyond these limits is taken for damage to the heap.
DEEPEST_CLASS = 16  # superclasses of one object
_MAX_SELECTORS = 256  # properties or methods of one object
_MAX_NAME_LENGTH = 63

_MAX_STRING_SHOWN = 30  # characters of a string that is shown as a value


class Names:
    """This class looks names up. They are only a help, so where a table is missing or damaged it gives numbers."""

    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts
        self.heap = scripts.heap
        self.game = scripts.game

    def selector(self, number: int) -> str:
        return self.game.selectors[number] if number < len(self.game.selectors) else f"selector {number}"

    def script(self, number: int) -> str:
        """This method returns "script 7 (Tools)", or "script 7" if game.ini gives the script no real name."""
        name = self.game.name("script", number)
        return f"script {number} ({name})" if name and name != f"n{number:03}" else f"script {number}"

    def is_object(self, address: int) -> bool:
        return address & 1 == 0 and self.heap.word(address + MARK) == OBJECT_MARK

    def object_name(self, address: int) -> str | None:
        """This method returns an object's name, if it has a readable one. A disposed object often still has."""
        name = self.heap.text(self.heap.word(address + NAME))
        return name if name.isascii() and name.isprintable() and 0 < len(name) <= _MAX_NAME_LENGTH else None

    def object(self, address: int) -> str:
        """This method returns an object's name, or else its address, as in "$3a10"."""
        return self.object_name(address) or f"${address:04x}"

    def describe(self, address: int) -> str:
        """This method returns an object's name, after "a copy of" if the object is a clone."""
        is_clone = self.heap.word(address + INFO) & (IS_CLONE | IS_CLASS) == IS_CLONE
        return f"a copy of {self.object(address)}" if is_clone else self.object(address)

    def value(self, value: int) -> str:
        """This method shows a word as the object or the script's string that it points to, or else as a number."""
        with suppress(Sci0Error):
            if self.is_object(value):
                name = self.describe(value)
                return f"<{name}>" if " " in name else name
            if self._is_string(value):
                text = self.heap.text(value)
                return quote(text if len(text) <= _MAX_STRING_SHOWN else f"{text[:_MAX_STRING_SHOWN]}...")
        return str(word(value))

    def _is_string(self, address: int) -> bool:
        place = self.script_at(address)
        if place is None or not self.is_current(place[0]):
            return False
        script, offset = place
        return any(offset in block.texts for block in parse_script(self.game.read("script", script)).all(Strings))

    def said_spec(self, address: int, data: bytes) -> str:
        """This method spells the Said spec `data`, which lies at an address, as every tool does. It has its quotes."""
        from sci0.analysis.wording import wording_of

        script, _ = self.script_at(address) or (None, 0)
        return wording_of(self.game).spell(script, data)

    def properties(self, address: int) -> dict[str, int]:
        """This method returns the address of each of an object's properties, by name."""
        selectors = self.heap.word(address + SPECIES)
        count = min(self.heap.word(address + COUNT), _MAX_SELECTORS)
        return {self.selector(self.heap.word(selectors + 2 * index)): address + 2 * index for index in range(count)}

    def method_selectors(self, address: int) -> list[int]:
        """This method returns the selectors of an object's own methods, and then of those that it inherits."""
        heap = self.heap
        selectors: list[int] = []
        table = heap.word(address + METHODS)
        for _ in range(DEEPEST_CLASS):
            if not table:
                break
            count = heap.word(table - 2)
            selectors += heap.words(table, min(count, _MAX_SELECTORS))
            table = heap.word(table + 2 * count)
        return list(dict.fromkeys(selectors))

    def objects(self) -> Iterator[tuple[int, int]]:
        """This method yields the address of each class and instance that is loaded, with its script's number."""
        return ((address, number) for number, node in self.scripts.loaded() for address in self.scripts.objects(node))

    def script_at(self, address: int) -> tuple[int, int] | None:
        """This method returns the number of the loaded script in which an address lies, and the offset in it."""
        for number, node in self.scripts.loaded():
            base = self.heap.word(node + CODE)
            if base and base <= address < base + self.heap.size_of(base):
                return number, address - base
        return None

    def is_current(self, script: int) -> bool:
        """This method says whether the loaded script is the game's own. One from a saved game may be older."""
        with suppress(Sci0Error):
            return self.scripts.digests.get(script) == script_digest(self.game.read("script", script))
        return False

    def routine_source(self, address: int) -> "RoutineSource | None":
        """This method returns the source of the routine in which an address lies. The first call compiles it."""
        place = self.script_at(address) if self.game.sources else None
        if place is None or not self.is_current(place[0]):
            return None
        from sci0.analysis.sources import sources_of

        return sources_of(self.game).routine_at(*place)

    def locate(self, address: int) -> Location | None:
        """This method returns the source line of the instruction that holds the byte at an address."""
        routine = self.routine_source(address)
        place = self.script_at(address)
        return routine.locate(place[1]) if routine and place else None

    def procedure(self, address: int) -> str:
        """This method names the procedure that begins at an address. Only a public one has a name, in its .sco file."""
        if place := self.script_at(address):
            script, _ = place
            table = self.heap.word(self.scripts.find(script) + EXPORTS)
            for index in range(self.heap.word(table) if table else 0):
                if self.heap.word(table + 2 + 2 * index) == address:
                    sco = read_sco(self.game, script)
                    return dict(sco.exports if sco else ()).get(index, f"export {index}")
        return "a local procedure"
