"""A program is a game's compiled scripts, seen as classes, instances and routines.

Everything here is lazy. A script is parsed when it is first asked for, an object's class when one of its properties is,
and a routine is read when its steps are. Parsing is cached by a script's bytes, so a game that is opened again after a
compile parses only what changed. A script or a table that is missing or damaged counts as absent, and the rest is read
without it. `check` reports it, and a running game fails when it comes to load it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from sci0.analysis.reader import Instructions, Reading, RoutineReader, branch_target
from sci0.analysis.values import ScriptContext, ScriptObject, Spec, Step, Value, Variable
from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats import opcodes
from sci0.formats import script as blocks
from sci0.formats.game import Game
from sci0.formats.sco import ScriptNames, parse_sco, script_of_sco
from sci0.formats.version import Version, version_of
from sci0.formats.vocab import Vocab, parse_classes
from sci0.formats.words import word


@dataclass(eq=False)
class Routine:
    """A routine is a method or a procedure."""

    context: ScriptContext = field(repr=False)
    offset: int
    name: str  # a method's selector, or a name such as "export 2" or "procedure1"
    owner: ScriptObject | None  # the object whose method it is
    code: Instructions = field(repr=False)

    def __str__(self) -> str:
        return f"{self.owner.name}::{self.name}" if self.owner else self.name

    @property
    def script(self) -> int:
        return self.context.number

    def read(self, known: Mapping[Variable, Value]) -> Reading:
        """This method returns what the routine does when some variables have known values."""
        return RoutineReader(self.context, self.code, self.owner, known).read()

    @cached_property
    def reading(self) -> Reading:
        """This is what the routine does when nothing is known of any variable."""
        return self.read({})

    @property
    def steps(self) -> list[Step]:
        return self.reading.steps


class CompiledScript:
    """A compiled script holds objects, routines, strings and Said specs. It is the `ScriptContext` of its own code."""

    def __init__(self, program: "Program", number: int, data: bytes) -> None:
        self.number = number
        self.data = data
        self.parsed = blocks.parse_script(data)
        self._program = program
        self._routines: dict[int, Routine | None] = {}

    @cached_property
    def exports(self) -> blocks.Words:
        """These are the offsets of the script's public objects and procedures. An unused number has offset 0."""
        tables = self.parsed.all(blocks.Exports)
        return tables[-1].offsets if tables else ()

    @cached_property
    def specs(self) -> dict[int, Spec]:
        """This maps an offset to the Said spec that lies there."""
        return {at: Spec(at, data) for block in self.parsed.all(blocks.SaidSpecs) for at, data in block.specs.items()}

    @cached_property
    def strings(self) -> dict[int, bytes]:
        """This maps an offset to the string that lies there."""
        return {at: text for block in self.parsed.all(blocks.Strings) for at, text in block.texts.items()}

    @cached_property
    def synonyms(self) -> list[tuple[int, int]]:
        """These are the script's synonyms for the text parser.

        Each pair is a word group that the player may type, and the group that replaces it.
        """
        return [pair for block in self.parsed.all(blocks.Synonyms) for pair in block.pairs]

    @cached_property
    def objects(self) -> list[ScriptObject]:
        return [ScriptObject(self, block, self._name_of(block)) for block in self.parsed.all(blocks.Object)]

    def _name_of(self, block: blocks.Object) -> str:
        offset = block.values[blocks.NAME] if len(block.values) > blocks.NAME else 0
        name = self.data[offset : self.data.find(b"\0", offset)] if offset else b""
        return name.decode("cp437") or f"object{block.address}"

    @cached_property
    def classes(self) -> dict[int, ScriptObject]:
        """This maps a species, which is a class's number, to the class."""
        return {found.block.values[blocks.SPECIES]: found for found in self.objects if found.is_class}

    @cached_property
    def locals(self) -> list[Value]:
        """These are the initial values of the script's variables."""
        tables = self.parsed.all(blocks.Locals)
        return self.initial_values(tables[-1].start, tables[-1].values) if tables else []

    @property
    def initial_words(self) -> blocks.Words:
        """These are the script's variables as they were compiled: unsigned, and with offsets for addresses."""
        tables = self.parsed.all(blocks.Locals)
        return tables[-1].values if tables else ()

    @cached_property
    def _objects_by_offset(self) -> dict[int, ScriptObject]:
        return {found.offset: found for found in self.objects}

    @cached_property
    def _relocated(self) -> set[int]:
        return {offset for block in self.parsed.all(blocks.Relocations) for offset in block.offsets}

    def object_at(self, offset: int) -> ScriptObject | None:
        return self._objects_by_offset.get(offset)

    def value_at(self, offset: int) -> Value:
        """This method returns the object, string or Said spec that starts at an offset, or None."""
        offset &= 0xFFFF
        return self.object_at(offset) or self.strings.get(offset, self.specs.get(offset))

    def initial_values(self, start: int, words: blocks.Words) -> list[Value]:
        """This method returns the values of the properties or variables that lie at `start`.

        The words that the loader relocates are addresses, and the others are numbers.
        """
        return [
            self.value_at(value) if start + 2 * index in self._relocated else word(value)
            for index, value in enumerate(words)
        ]

    def selector(self, number: int) -> str:
        return self._program.selector(number)

    def species(self, number: int) -> ScriptObject | None:
        return self._program.species(number)

    def export_offset(self, script: int, export: int) -> int | None:
        return self._program.export_offset(script, export)

    @cached_property
    def _entry_points(self) -> dict[int, tuple[str, ScriptObject | None]]:
        """This maps each known routine's offset to its name and its owner. `routines` adds the local procedures."""
        entry_points: dict[int, tuple[str, ScriptObject | None]] = {}
        for index, offset in enumerate(self.exports):
            entry_points[offset] = (f"export {index}", None)
        for owner in self.objects:
            for name, offset in owner.methods.items():
                entry_points[offset] = (name, owner)
        return entry_points

    def routine_at(self, offset: int) -> Routine | None:
        """This method decodes one method or exported procedure, and leaves the script's others unread."""
        if offset not in self._routines:
            code = self._code_at(offset) if offset in self._entry_points else None
            self._routines[offset] = Routine(self, offset, *self._entry_points[offset], code) if code else None
        return self._routines[offset]

    @cached_property
    def routines(self) -> dict[int, Routine]:
        """This maps offsets, in order, to the methods, the exported procedures, and the local ones that those call."""
        found = {}
        offsets = list(self._entry_points)
        local_count = 0
        for offset in offsets:  # The list grows as local procedures are found.
            if not (routine := self.routine_at(offset)):
                continue
            found[offset] = routine
            for instruction in routine.code.values():
                if instruction.opcode.name == "call" and branch_target(instruction) not in self._entry_points:
                    local_count += 1
                    self._entry_points[branch_target(instruction)] = (f"procedure{local_count}", None)
                    offsets.append(branch_target(instruction))
        return dict(sorted(found.items()))

    def _code_at(self, start: int) -> Instructions:
        """This method decodes the instructions of the routine that begins at an offset.

        A damaged routine is cut short at the end of its block of code, or where another routine starts.
        """
        extents = (range(block.start, block.start + len(block.code)) for block in self.parsed.all(blocks.Code))
        extent = next((extent for extent in extents if start in extent), range(0))
        code = {}
        with suppress(Sci0Error):
            for at, instruction in opcodes.routine(self.data, start):
                if at not in extent or (at != start and at in self._entry_points):
                    break
                code[at] = instruction
        return code


class Program:
    """A program gives a game's scripts by number. A game for another interpreter than ours has none here."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._scripts: dict[int, CompiledScript | None] = {}

    # Scripts

    def script(self, number: int) -> CompiledScript | None:
        """This method returns a script, or None if it is missing or damaged."""
        if number not in self._scripts:
            self._scripts[number] = None
            if self._is_sci0:
                with suppress(Sci0Error):
                    self._scripts[number] = CompiledScript(self, number, self.game.read("script", number))
        return self._scripts[number]

    @cached_property
    def _is_sci0(self) -> bool:
        return version_of(self.game) is Version.SCI0

    @cached_property
    def scripts(self) -> dict[int, CompiledScript]:
        """This maps a number to its script, for all that can be read. Asking for it parses every script."""
        return {number: script for number in self.game.numbers("script") if (script := self.script(number))}

    def replace_script(self, number: int, data: bytes) -> CompiledScript:
        """This method puts other bytes in the place of a script, as when two versions of it are compared."""
        script = self._scripts.get(number)
        if not script or script.data != data:
            script = self._scripts[number] = CompiledScript(self, number, data)
        return script

    def export_offset(self, script: int, export: int) -> int | None:
        found = self.script(script)
        if found and 0 <= export < len(found.exports) and found.exports[export]:
            return found.exports[export]
        return None

    # Objects

    def objects(self, script: int) -> list[ScriptObject]:
        """This method returns a script's classes and instances."""
        found = self.script(script)
        return found.objects if found else []

    def all_objects(self) -> Iterator[ScriptObject]:
        """This method yields the game's classes and instances, and parses each script only when it comes to it."""
        for script in self.game.numbers("script"):
            yield from self.objects(script)

    def object_at(self, script: int, offset: int) -> ScriptObject | None:
        """This method returns the object that lies at an offset of a script, as a running game's object does."""
        found = self.script(script)
        return found.object_at(offset) if found else None

    def exported(self, script: int, export: int = 0) -> ScriptObject | None:
        """This method returns the object that `(ScriptID script export)` gives."""
        offset = self.export_offset(script, export)
        return self.object_at(script, offset) if offset else None

    @cached_property
    def class_table(self) -> list[int]:
        """The class table gives the script that holds each class, by species."""
        with suppress(Sci0Error):
            return parse_classes(self.game.read("vocab", Vocab.CLASSES))
        return []

    def species(self, number: int) -> ScriptObject | None:
        """This method returns the class that has a number."""
        script = self.script(self.class_table[number]) if number < len(self.class_table) else None
        return script.classes.get(number) if script else None

    @cached_property
    def scripts_by_object_name(self) -> dict[str, list[int]]:
        """This maps a name to the scripts that have an object of that name. Asking for it parses every script."""
        scripts: dict[str, list[int]] = {}
        for found in self.all_objects():
            scripts.setdefault(found.name, []).append(found.script)
        return scripts

    # Routines

    def routines(self, script: int) -> dict[int, Routine]:
        """This method returns all of a script's routines, by offset."""
        found = self.script(script)
        return found.routines if found else {}

    def all_routines(self) -> Iterator[Routine]:
        return (routine for script in self.scripts.values() for routine in script.routines.values())

    def methods(self, target: ScriptObject | None, name: str) -> list[Routine]:
        """This method returns an object's method of some name, and then each one that it overrides."""
        routines = []
        for ancestor in target.lineage() if target else ():
            script = self.script(ancestor.script)
            if script and name in ancestor.methods and (routine := script.routine_at(ancestor.methods[name])):
                routines.append(routine)
        return routines

    def steps(self, script: int) -> Iterator[tuple[Routine, Step]]:
        """This method yields every step of a script, with the routine that takes it."""
        return ((routine, step) for routine in self.routines(script).values() for step in routine.steps)

    # Selectors and globals

    def selector(self, number: int) -> str:
        """This method returns a selector's name, or a name such as `selector512` if the game's table has none."""
        names = self.game.selectors
        return names[number] if 0 <= number < len(names) else f"selector{number & 0xFFFF}"

    @cached_property
    def selector_numbers(self) -> dict[str, int]:
        """This maps a selector's name to its number. Of two selectors with one name, the first counts."""
        numbers: dict[str, int] = {}
        for number, name in enumerate(self.game.selectors):
            numbers.setdefault(name, number)
        return numbers

    @cached_property
    def initial_globals(self) -> blocks.Words:
        """These are the globals' values as they were compiled: unsigned, and with offsets where addresses will be."""
        main = self.script(0)
        return main.initial_words if main else ()

    @cached_property
    def global_names(self) -> list[str]:
        """The globals' names come from script 0's .sco file. There are none if that is missing or out of date.

        The elements of an array after its first have empty names.
        """
        names = read_sco(self.game, 0)
        return names.variables if names and len(names.variables) == len(self.initial_globals) else []


def read_sco(game: Game, script: int) -> ScriptNames | None:
    """This function reads a script's .sco file: the one that `game.ini` names, or else any that has its number."""
    if script in game.unbuilt_names:
        return game.unbuilt_names[script]
    files = {path.stem.lower(): path for name, path in game.sources.items() if name.endswith(".sco")}
    named = files.get(game.name("script", script).lower())
    for path in [named] if named else files.values():
        with suppress(Sci0Error):
            data = read_bytes(path)
            if script_of_sco(data) == script:
                return parse_sco(data)
    return None
