"""A game's compiled scripts as classes, instances and routines. It needs no sources and no .sco files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from sci0.analysis.reader import Code, Reader, Reading
from sci0.analysis.values import ScriptObject, Spec, Step, Value, Variable
from sci0.errors import Sci0Error
from sci0.formats import opcodes
from sci0.formats import script as blocks
from sci0.formats.game import Game
from sci0.formats.script import NAME, SPECIES, SUPERCLASS, parse_script
from sci0.formats.version import Version, version_of
from sci0.formats.vocab import Vocab, parse_classes
from sci0.formats.words import word


@dataclass(eq=False)
class Routine:
    """A method or a procedure."""

    program: "Program" = field(repr=False)
    script: int
    offset: int
    name: str  # a method's selector
    owner: ScriptObject | None
    code: Code = field(repr=False)

    def read(self, known: Mapping[Variable, Value]) -> Reading:
        """What it does when these variables have these values."""
        return Reader(self.program, self.script, self.owner, known).read(self.code)

    @cached_property
    def reading(self) -> Reading:
        return self.read({})

    @property
    def steps(self) -> list[Step]:
        return self.reading.steps

    def __str__(self) -> str:
        return f"{self.owner.name}::{self.name}" if self.owner else self.name


class Unit:
    """One script, before its objects are linked to their classes."""

    def __init__(self, number: int, data: bytes) -> None:
        self.number, self.data, self.parsed = number, data, parse_script(data)
        self.exports = next((block.offsets for block in self.parsed.all(blocks.Exports)[::-1]), ())
        self.relocated = {offset for block in self.parsed.all(blocks.Relocations) for offset in block.offsets}
        self.specs = {at: Spec(at, it) for block in self.parsed.all(blocks.SaidSpecs) for at, it in block.specs.items()}
        self.strings = {at: text for block in self.parsed.all(blocks.Strings) for at, text in block.texts.items()}
        self.objects = {self._thing(block): block for block in self.parsed.all(blocks.Object)}
        self.classes = {block.values[SPECIES]: thing for thing, block in self.objects.items() if thing.is_class}
        self.pointees: dict[int, Value] = {**self.specs, **self.strings, **{it.offset: it for it in self.objects}}
        self.locals = [
            value for it in self.parsed.all(blocks.Locals)[-1:] for value in self.values(it.start, it.values)
        ]

    def _thing(self, block: blocks.Object) -> ScriptObject:
        name = self.strings.get(block.values[NAME], b"") if len(block.values) > NAME else b""
        label = name.decode("cp437") or f"object{block.address}"
        return ScriptObject(self.number, block.address, label, isinstance(block, blocks.Class))

    def values(self, start: int, words: blocks.Words) -> list[Value]:
        """Of the properties or variables that lie at `start`."""
        return [
            self.pointees.get(value) if start + 2 * index in self.relocated else word(value)
            for index, value in enumerate(words)
        ]

    def code_at(self, start: int, others: Mapping[int, object]) -> Code:
        """Of the routine that starts here. It ends early at the end of its block, or where another starts."""
        ends = (it.start + len(it.code) for it in self.parsed.all(blocks.Code) if 0 <= start - it.start < len(it.code))
        code, end = {}, next(ends, start)
        with suppress(Sci0Error):
            for at, instruction in opcodes.routine(self.data, start):
                if at >= end or (at != start and at in others):
                    break
                code[at] = instruction
        return code


class Program:
    """Scripts and tables that cannot be read are left out, as are all scripts for another interpreter than ours."""

    def __init__(self, game: Game) -> None:
        self.game, self.selectors = game, game.selectors
        self.class_table: list[int] = []  # the script of each species
        self.units: dict[int, Unit] = {}
        with suppress(Sci0Error):
            self.class_table = parse_classes(game.read("vocab", Vocab.CLASSES))
        for number in game.numbers("script") if version_of(game) is Version.SCI0 else ():
            with suppress(Sci0Error):
                self.units[number] = Unit(number, game.read("script", number))
        self._routines: dict[int, dict[int, Routine]] = {}
        for unit in self.units.values():
            self._link(unit)

    def put(self, number: int, data: bytes) -> Unit:
        """Have this in place of the game's script, whose classes the other scripts keep."""
        if number not in self.units or self.units[number].data != data:
            self.units[number] = Unit(number, data)
            self._routines.pop(number, None)
            self._link(self.units[number])
        return self.units[number]

    def _link(self, unit: Unit) -> None:
        for thing, block in unit.objects.items():
            thing.parent = self.species(block.values[SUPERCLASS])
            thing.methods = {self.selector(selector): offset for selector, offset in block.methods.items()}
            layout = block if thing.is_class or not thing.parent else self.block(thing.parent)
            selectors = layout.selectors if isinstance(layout, blocks.Class) else ()
            values = unit.values(block.address, block.values)
            thing.properties = dict(zip(map(self.selector, selectors), values, strict=False))

    def block(self, thing: ScriptObject) -> blocks.Object:
        return self.units[thing.script].objects[thing]

    def selector(self, number: int) -> str:
        return self.selectors[number] if 0 <= number < len(self.selectors) else f"selector{number & 0xFFFF}"

    def species(self, number: int) -> ScriptObject | None:
        unit = self.units.get(self.class_table[number]) if number < len(self.class_table) else None
        return unit.classes.get(number) if unit else None

    def pointee(self, script: int, offset: int) -> Value:
        return self.units[script].pointees.get(offset & 0xFFFF)

    def export_offset(self, script: int, export: int) -> int | None:
        exports = self.units[script].exports if script in self.units else ()
        return exports[export] or None if 0 <= export < len(exports) else None

    def exported(self, script: int, export: int = 0) -> ScriptObject | None:
        found = self.pointee(script, offset) if (offset := self.export_offset(script, export)) else None
        return found if isinstance(found, ScriptObject) else None

    def things(self, script: int) -> list[ScriptObject]:
        return list(self.units[script].objects) if script in self.units else []

    def routines(self, script: int) -> dict[int, Routine]:
        """By offset: the methods, the exported procedures, and the local ones that those call."""
        if script in self.units and script not in self._routines:
            self._routines[script] = dict(sorted(self._find_routines(self.units[script])))
        return self._routines.get(script, {})

    def _find_routines(self, unit: Unit) -> Iterator[tuple[int, Routine]]:
        starts: dict[int, tuple[str, ScriptObject | None]] = {
            at: (f"export {index}", None) for index, at in enumerate(unit.exports)
        }
        starts |= {at: (name, thing) for thing in unit.objects for name, at in thing.methods.items()}
        queue, known = list(starts), len(starts)
        for start in queue:
            if code := unit.code_at(start, starts):
                yield start, Routine(self, unit.number, start, *starts[start], code)
            for called in (each.end + each.operands[0] for each in code.values() if each.opcode.name == "call"):
                if called not in starts:
                    starts[called] = (f"procedure{len(queue) - known + 1}", None)
                    queue.append(called)

    def methods(self, thing: ScriptObject, name: str) -> list[Routine]:
        """Its own method of that name, and each that it overrides."""
        found = (self.routines(it.script).get(it.methods[name]) for it in thing.lineage() if name in it.methods)
        return [routine for routine in found if routine]

    def steps(self, script: int) -> Iterator[tuple[Routine, Step]]:
        return ((routine, step) for routine in self.routines(script).values() for step in routine.steps)
