"""The linker compiles one script's routines, and puts its blocks together in the order that SCI Companion has them.

That order is: synonyms, exports, code, Said specs, classes, instances, variables, strings, relocations. The procedures'
code comes before the methods', and the strings and the specs are each sorted by their text.
"""

from bisect import bisect_right
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from sci0.formats import script
from sci0.formats.container import Key
from sci0.formats.grammar import to_cp437
from sci0.formats.script import BLOCK_HEADER, OBJECT_HEADER, Block, build_script
from sci0.formats.text import MOST_PACKED_BYTES, TEXT
from sci0.language.assembler import Assembler, CodePosition, Label
from sci0.language.constants import WORD_MASK
from sci0.language.declarations import ObjectDeclaration, RoutineDeclaration, VariableDeclaration
from sci0.language.errors import did_you_mean
from sci0.language.operands import ScriptParts
from sci0.language.output import DeclaredObject, DeclaredVariable, LineEntry, RoutineOutput, ScriptOutput, SourceLine
from sci0.language.reader import Literal, Source
from sci0.language.releases import CompanionRelease
from sci0.language.routines import RoutineCompiler
from sci0.language.symbols import PropertyValue, ScriptSymbols

_NO_MORE_SYNONYMS = 0xFFFF

_Word = int | Label  # A label stands for its offset, which the interpreter turns into an address.


class _EmittedRoutine(NamedTuple):
    """This is a routine whose code is in the assembler. `places` is its share of the assembler's places."""

    compiler: RoutineCompiler
    label: Label
    end: CodePosition
    places: slice


class _LineFinder:
    """A line finder turns the places in a source, and in the files that it includes, into lines."""

    def __init__(self, source: Source) -> None:
        self._starts: list[int] = []  # the place at which each line begins, through all the files
        self._files: list[tuple[int, Path]] = []  # each file, after the index of its first line
        for first_place, part in [(0, source), *source.included]:
            self._files.append((len(self._starts), Path(part.name)))
            self._starts += accumulate((len(line) + 1 for line in part.text.split("\n")[:-1]), initial=first_place)

    def index_of(self, place: int) -> int:
        """This method returns a number that is the same for two places only if they are on one line."""
        return bisect_right(self._starts, place) - 1

    def line_of(self, place: int) -> SourceLine:
        index = self.index_of(place)
        for first, file in reversed(self._files):
            if first <= index:
                return SourceLine(file, index - first + 1)
        raise ValueError(f"there is no place {place}")


def _padded(data: bytes) -> bytes:
    """This function pads a block's bytes to an even size.

    The interpreter takes an odd address for no object, so every block has an even size.
    """
    return data + bytes(len(data) % 2)


class Linker:
    """A linker makes the resources of one script, as a release of SCI Companion would."""

    def __init__(self, symbols: ScriptSymbols, release: CompanionRelease) -> None:
        self._symbols = symbols
        self._declared = symbols.declared
        self._log = symbols.log
        self._strings_come_first = release.strings_come_first
        self._parts = ScriptParts(
            release, labels={name: Label() for name in (*self._declared.procedures, *self._declared.objects)}
        )
        self.avoided_faults = self._parts.avoided_faults
        self._assembler = self._parts.assembler
        self._routines: list[_EmittedRoutine] = []
        self._method_labels: dict[tuple[str, str], Label] = {}  # by object and name; of two alike, the first counts
        self._objects = sorted(self._declared.objects.values(), key=lambda declaration: not declaration.is_class)
        self._relocations: list[int] = []
        self._size = 0  # of the blocks that have been placed

    def link(self) -> ScriptOutput | None:
        """This method returns the compiled script, or None if the log has errors."""
        object_words = {declaration.name.text: self._words_of(declaration) for declaration in self._objects}
        for name, procedure in self._declared.procedures.items():
            self._compile(procedure, self._parts.labels[name])
        for name, declaration in self._declared.objects.items():
            for method in declaration.methods:
                label = Label()
                if self._method_labels.setdefault((name, method.name.text), label) is not label:
                    self._log.warn(
                        f"{name} has a method {method.name.text} already, so this one never runs", method.name
                    )
                self._compile(method, label)
        variables = [word for variable in self._declared.variables.values() for word in self._first_words(variable)]
        exports = self._exports()
        synonyms = self._synonyms()
        if self._log.errors:
            return None
        return self._output(self._blocks(synonyms, exports, object_words, variables))

    def _compile(self, routine: RoutineDeclaration, label: Label) -> None:
        first_place = len(self._assembler.places)
        compiler = RoutineCompiler(self._symbols, self._parts, routine)
        compiler.compile(label)
        places = slice(first_place, len(self._assembler.places))
        self._routines.append(_EmittedRoutine(compiler, label, self._assembler.position, places))
        self._check_size(self._assembler.least_size)

    def _check_size(self, size: int, kind: str = "script") -> None:
        if size > MOST_PACKED_BYTES:
            problem = f"this {kind} is over the limit of {MOST_PACKED_BYTES:,} bytes; move part of it to another"
            raise self._log.error(problem, self._declared.number_form)

    def _word(self, value: PropertyValue) -> _Word:
        return value.value if isinstance(value.value, int) else self._parts.label_of(value.value, value.at)

    def _words_of(self, declaration: ObjectDeclaration) -> list[_Word]:
        if self._strings_come_first:
            self._parts.label_of(declaration.name.text, declaration.name.at)
        return list(map(self._word, self._symbols.layout(declaration.name.text).properties.values()))

    def _first_words(self, variable: VariableDeclaration) -> list[_Word]:
        words: list[_Word] = []
        text_number = self._declared.text_number
        for form in variable.values:
            with self._log.going_on():
                if text_number is not None and isinstance(form, Literal) and self._declared.is_moved_to_text(form):
                    words += [text_number, self._parts.add_text(form)]
                else:
                    words.append(self._word(PropertyValue(self._symbols.constant(form), form.at)))
        return words + [0] * (variable.size - len(words))

    def _exports(self) -> list[_Word]:
        labels = self._parts.labels
        exports: list[_Word] = [0] * (max(self._declared.exports, default=-1) + 1)
        for number, name in self._declared.exports.items():
            if name.text in labels:
                exports[number] = labels[name.text]
            else:
                advice = did_you_mean(name.text, labels) or "; remove it from (public ...)"
                self._log.add(self._log.error(f"this script has no procedure or object {name.text}{advice}", name))
        return exports

    def _synonyms(self) -> list[int]:
        groups = []
        for pair in self._declared.synonyms:
            with self._log.going_on():
                groups += [self._symbols.word_group(word) for word in pair]
        return [*groups, _NO_MORE_SYNONYMS] if groups else []

    def _blocks(
        self, synonyms: list[int], exports: list[_Word], object_words: dict[str, list[_Word]], variables: list[_Word]
    ) -> list[Block]:
        """This method gives everything its offset, in the order of the blocks, and then makes the blocks."""

        if synonyms:
            self._place_block(2 * len(synonyms))
        if exports:
            self._place_block(2 + 2 * len(exports))
        self._place_block(self._assembler.lay_out(self._size + BLOCK_HEADER))
        specs = self._place_pool([(spec.data, self._parts.specs[spec].label) for spec in sorted(self._parts.specs)])
        for declaration in self._objects:
            self._place_object(declaration, object_words[declaration.name.text])
        strings = b""
        if self._strings_come_first:
            strings = self._place_strings()
        if variables:
            self._note_relocations(self._place_block(2 * len(variables)), variables)
        if not self._strings_come_first:
            strings = self._place_strings()
        self._place_block(2 + 2 * len(self._relocations))

        blocks: list[Block] = []
        if synonyms:
            blocks.append(script.Synonyms(tuple(synonyms)))
        if exports:
            blocks.append(script.Exports(self._numbers(exports)))
        blocks.append(script.Code(_padded(self._assembler.code())))
        if specs:
            blocks.append(script.SaidSpecs(specs))
        blocks += [
            self._object_block(declaration, object_words[declaration.name.text]) for declaration in self._objects
        ]
        last_blocks: list[Block] = []
        if variables:
            last_blocks.append(script.Locals(self._numbers(variables)))
        if strings:
            last_blocks.insert(0 if self._strings_come_first else len(last_blocks), script.Strings(strings))
        return [*blocks, *last_blocks, script.Relocations(tuple(self._relocations))]

    def _place_block(self, size: int) -> int:
        """This method makes room for a block that holds so many bytes, and returns the offset of the first."""
        start = self._size + BLOCK_HEADER
        self._size = start + size + size % 2
        self._check_size(self._size)
        return start

    def _place_strings(self) -> bytes:
        entries = [(to_cp437(text) + b"\0", entry.label) for text, entry in self._parts.strings.items()]
        return self._place_pool(sorted(entries, key=lambda entry: entry[0]))

    def _place_pool(self, entries: list[tuple[bytes, Label]]) -> bytes:
        data = _padded(b"".join(data for data, _ in entries))
        offset = self._place_block(len(data)) if data else 0
        for entry, label in entries:
            label.offset = offset
            offset += len(entry)
        return data

    def _place_object(self, declaration: ObjectDeclaration, words: list[_Word]) -> None:
        """This method gives an object its address.

        A class lists its properties' selectors too. The methods have a count, selectors, a gap, and offsets.
        """
        property_words = 2 * len(words) if declaration.is_class else len(words)
        method_words = 2 + 2 * len(declaration.methods)
        address = self._place_block(OBJECT_HEADER + 2 * (property_words + method_words)) + OBJECT_HEADER
        self._parts.labels[declaration.name.text].offset = address
        self._note_relocations(address, words)

    def _note_relocations(self, start: int, words: list[_Word]) -> None:
        self._relocations += [start + 2 * index for index, word in enumerate(words) if isinstance(word, Label)]

    def _numbers(self, words: list[_Word]) -> tuple[int, ...]:
        return tuple(
            self._assembler.offset_of_label(word) if isinstance(word, Label) else word & WORD_MASK for word in words
        )

    def _object_block(self, declaration: ObjectDeclaration, words: list[_Word]) -> script.Object:
        name = declaration.name.text
        layout = self._symbols.layout(name)
        values = self._numbers(words)
        offsets = self._numbers([self._method_labels[name, method.name.text] for method in declaration.methods])
        if declaration.is_class:
            return script.Class(values, tuple(layout.methods), offsets, tuple(layout.properties))
        return script.Object(values, tuple(layout.methods), offsets)

    def _output(self, blocks: list[Block]) -> ScriptOutput:
        parts = self._parts
        resources = {Key("script", self._symbols.number): build_script(blocks)}
        if self._declared.text_number is not None and parts.texts:
            text = TEXT.build([str(literal.value) for literal in parts.texts])
            self._check_size(len(text), "script's text resource")
            resources[Key("text", self._declared.text_number)] = text
        lines = _LineFinder(self._declared.source)
        line_of = lines.line_of
        return ScriptOutput(
            number=self._symbols.number,
            file=Path(self._declared.source.name),
            resources=resources,
            names=self._symbols.script_names(),
            routines=[self._routine_output(routine, lines) for routine in self._routines],
            variables=_described(self._declared.variables, lines),
            objects=[
                DeclaredObject(name, parts.labels[name].offset, declaration.is_class, line_of(declaration.name.at))
                for name, declaration in self._declared.objects.items()
            ],
            said_specs={label.offset: line_of(at) for label, at in parts.specs.values()},
            strings={label.offset: line_of(at) for label, at in parts.strings.values()},
            texts=[line_of(literal.at) for literal in parts.texts],
        )

    def _routine_output(self, emitted: _EmittedRoutine, lines: _LineFinder) -> RoutineOutput:
        routine = emitted.compiler.routine
        return RoutineOutput(
            name=routine.name.text,
            owner=routine.owner.name.text if routine.owner and routine.is_method else "",
            line=lines.line_of(routine.form.at),
            start=self._assembler.offset_of_label(emitted.label),
            end=self._assembler.offset_of(*emitted.end),
            find_lines=partial(_line_entries, self._assembler, emitted.places, lines),
            parameters=_described(emitted.compiler.parameters, lines)[1:],
            temporaries=_described(emitted.compiler.temporaries, lines),
        )


def _line_entries(assembler: Assembler, places: slice, lines: _LineFinder) -> list[LineEntry]:
    entries = []
    previous = None
    for plain_bytes, references, place in assembler.places[places]:
        if (index := lines.index_of(place)) != previous:
            entries.append(LineEntry(assembler.offset_of(plain_bytes, references), lines.line_of(place)))
            previous = index
    return entries


def _described(variables: dict[str, VariableDeclaration], lines: _LineFinder) -> list[DeclaredVariable]:
    return [
        DeclaredVariable(name, variable.number, variable.size, lines.line_of(variable.name.at))
        for name, variable in variables.items()
    ]
