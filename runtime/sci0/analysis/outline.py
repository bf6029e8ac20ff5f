"""Use `Program` and `Conventions` in the place of this module."""  # TRANSITIONAL

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from sci0.analysis.conventions import SIDES as SIDES
from sci0.analysis.program import read_sco
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.opcodes import FIRST_VARIABLE, OPCODES, Instruction, Scope, decode
from sci0.formats.script import NAME, SPECIES, Class, Code, Exports, Locals, Object, Script, parse_script
from sci0.formats.vocab import Vocab, parse_classes


@lru_cache(maxsize=1024)
def _listing(data: bytes, is_main: bool) -> dict[int, Instruction]:
    found = {}
    for block in parse_script(data).all(Code):
        at, end = block.start, block.start + len(block.code)
        while at < end and (at + 1 < end or data[at]):  # a last zero is padding
            found[at] = _as_global(decode(data, at)) if is_main else decode(data, at)
            at = found[at].end
    return found


class Outline:
    """A script that is missing or damaged declares nothing here. It fails when the game loads it."""

    def __init__(self, game: Game) -> None:
        self.game, self.selectors = game, game.selectors

    @cached_property
    def selector_numbers(self) -> dict[str, int]:
        return {name: number for number, name in reversed(list(enumerate(self.selectors)))}

    def script(self, number: int) -> Script:
        with suppress(Sci0Error):
            return parse_script(self.game.read("script", number))
        return Script([])

    def listing(self, number: int) -> dict[int, Instruction]:
        """A script's instructions, by offset."""
        with suppress(Sci0Error):
            return _listing(self.game.read("script", number), number == 0)
        return {}

    @cached_property
    def first_values(self) -> tuple[int, ...]:
        """Of the globals, as compiled."""
        return next((block.values for block in self.script(0).all(Locals)), ())

    @cached_property
    def global_names(self) -> list[str]:
        """From script 0's .sco file, unless that is out of date. An array's later elements have empty names."""
        sco = read_sco(self.game, 0)
        return sco.variables if sco and len(sco.variables) == len(self.first_values) else []

    def objects(self, number: int) -> Iterator[tuple[str, Object]]:
        """A script's classes and instances, with their names."""
        for block in self.script(number).all(Object):
            if len(block.values) > NAME and block.values[NAME]:
                name = self.game.read("script", number)[block.values[NAME] :].partition(b"\0")[0]
                yield name.decode("cp437"), block

    @cached_property
    def homes(self) -> dict[str, list[int]]:
        """The scripts that have an object of each name."""
        homes: dict[str, list[int]] = {}
        for number in self.game.numbers("script"):
            for name, _ in self.objects(number):
                homes.setdefault(name, []).append(number)
        return homes

    @cached_property
    def _class_scripts(self) -> list[int]:
        return parse_classes(self.game.read("vocab", Vocab.CLASSES))

    def properties(self, block: Object) -> dict[str, int]:
        """An object's first values, by name."""
        species = block.values[SPECIES]
        for home in self._class_scripts[species : species + 1]:
            for kind in self.script(home).all(Class):
                if kind.values[SPECIES] == species:
                    pairs = zip(kind.selectors, block.values, strict=False)
                    return {self.selectors[it]: value for it, value in pairs if it < len(self.selectors)}
        return {}

    def room(self, number: int) -> dict[str, int] | None:
        """The properties of a script's first export, if that is a room: an object that has a picture."""
        script = self.script(number)
        first = [offset for exports in script.all(Exports) for offset in exports.offsets[:1]]
        properties = next((self.properties(block) for block in script.all(Object) if [block.address] == first), {})
        return properties if "picture" in properties else None

    @cached_property
    def rooms(self) -> list[int]:
        return [number for number in self.game.numbers("script") if self.room(number)]


def _as_global(instruction: Instruction) -> Instruction:
    number = instruction.opcode.number
    is_local = number >= FIRST_VARIABLE and number % len(Scope) == Scope.LOCAL
    return instruction._replace(opcode=OPCODES[number - Scope.LOCAL]) if is_local else instruction
