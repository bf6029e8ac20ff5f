"""What a running game's objects, selectors, scripts and variables are called."""

from collections.abc import Iterator
from contextlib import suppress

from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats.game import Game
from sci0.formats.sco import ScriptNames, parse_sco, script_of_sco
from sci0.formats.script import IS_CLASS, OBJECT_MARK
from sci0.pmachine.objects import CODE, COUNT, EXPORTS, INFO, IS_CLONE, MARK, NAME, SPECIES
from sci0.pmachine.scripts import Scripts


def read_sco(game: Game, script: int) -> ScriptNames | None:
    """From the file that `game.ini` names, or else from any that is this script's."""
    files = {path.stem.lower(): path for name, path in game.sources.items() if name.endswith(".sco")}
    named = files.get(game.name("script", script).lower())
    for path in [named] if named else files.values():
        with suppress(Sci0Error):
            data = read_bytes(path)
            if script_of_sco(data) == script:
                return parse_sco(data)
    return None


class Names:
    """Names are a help, so a table that is missing or damaged only leaves numbers in their place."""

    def __init__(self, scripts: Scripts) -> None:
        self.scripts, self.heap, self.game = scripts, scripts.heap, scripts.game

    def selector(self, number: int) -> str:
        return self.game.selectors[number] if number < len(self.game.selectors) else f"selector {number}"

    def script(self, number: int) -> str:
        name = self.game.name("script", number)
        return f"script {number} ({name})" if name and name != f"n{number:03}" else f"script {number}"

    def is_object(self, address: int) -> bool:
        return address & 1 == 0 and self.heap.word(address + MARK) == OBJECT_MARK

    def object(self, address: int) -> str:
        return self.object_name(address) or f"${address:04x}"

    def object_name(self, address: int) -> str | None:
        name = self.heap.text(self.heap.word(address + NAME))
        return name if name.isascii() and name.isprintable() and 0 < len(name) < 64 else None

    def describe(self, address: int) -> str:
        clone = self.heap.word(address + INFO) & (IS_CLONE | IS_CLASS) == IS_CLONE
        return f"a copy of {self.object(address)}" if clone else self.object(address)

    def properties(self, address: int) -> dict[str, int]:
        """The address of each."""
        table, count = self.heap.word(address + SPECIES), min(self.heap.word(address + COUNT), 256)
        return {self.selector(self.heap.word(table + 2 * index)): address + 2 * index for index in range(count)}

    def objects(self) -> Iterator[tuple[int, int]]:
        """The classes and instances of the loaded scripts, each with its script's number."""
        return ((address, number) for number, node in self.scripts.loaded() for address in self.scripts.objects(node))

    def script_at(self, address: int) -> tuple[int, int] | None:
        """The loaded script in which an address lies, and how far in."""
        for number, node in self.scripts.loaded():
            base = self.heap.word(node + CODE)
            if base and base <= address < base + self.heap.size_of(base):
                return number, address - base
        return None

    def procedure(self, address: int) -> str:
        if place := self.script_at(address):
            table, names = self.heap.word(self.scripts.find(place[0]) + EXPORTS), read_sco(self.game, place[0])
            for index in range(self.heap.word(table) if table else 0):
                if self.heap.word(table + 2 + 2 * index) == address:
                    return dict(names.exports if names else ()).get(index, f"export {index}")
        return "a local procedure"
