"""Putting one script's blocks together."""

from sci0.formats import script
from sci0.formats.sco import ClassNames, ScriptNames
from sci0.formats.script import NAME, Block, Script, build_script, parse_script
from tools.compiler.assembly import Assembly, Label
from tools.compiler.declarations import Definition, Unit
from tools.compiler.program import Program
from tools.compiler.routines import RoutineCompiler
from tools.compiler.tables import Layout

Word = int | Label
_NO_MORE_SYNONYMS = 0xFFFF


def compile_unit(program: Program, unit: Unit) -> bytes:
    return _Linker(program, unit).link()


def names_of(program: Program, unit: Unit) -> ScriptNames:
    tables, classes = program.tables, []
    for name, definition in unit.objects.items():
        if definition.is_class:
            values = tables.classes[name].values
            own = [(tables.selector(key), v & 0xFFFF if isinstance(v, int) else 0) for key, v in values.items()]
            methods = [tables.selector(method.name.text) for method in definition.methods]
            classes.append(ClassNames(name, own[0][1], own[1][1], own[NAME + 1 :], methods))
    variables = {index: name for name, index in unit.locals.places.items()}
    return ScriptNames(
        unit.number,
        [(number, name.text) for number, name in sorted(unit.public.items())],
        classes,
        [variables.get(index, "") for index in range(len(unit.locals.values))],
    )


def _numbers(words: list[Word]) -> tuple[int, ...]:
    return tuple(word.at if isinstance(word, Label) else word & 0xFFFF for word in words)


def _pointers(start: int, words: list[Word]) -> list[int]:
    return [start + 2 * index for index, word in enumerate(words) if isinstance(word, Label)]


class _Linker:
    def __init__(self, program: Program, unit: Unit) -> None:
        self.program, self.unit, self.assembly = program, unit, Assembly()
        self.labels = {name: Label() for name in (*unit.procedures, *unit.objects)}
        self.layouts = {name: self._layout(definition) for name, definition in unit.objects.items()}
        self.methods: dict[str, dict[int, Label]] = {name: {} for name in unit.objects}
        for name, procedure in unit.procedures.items():
            self.assembly.mark(self.labels[name])
            RoutineCompiler(program, unit, self.assembly, self.labels, self.layouts.get(procedure.owner)).routine(
                procedure
            )
        for name, definition in unit.objects.items():
            for method in definition.methods:
                self.assembly.mark(self.methods[name].setdefault(program.selector(unit, method.name), Label()))
                RoutineCompiler(program, unit, self.assembly, self.labels, self.layouts[name]).routine(method)
        intern = self.assembly.intern
        self.values = {name: list(map(intern, layout.values.values())) for name, layout in self.layouts.items()}
        self.locals = [intern(program.constant(unit, form)) for form in unit.locals.values]
        self.exports: list[Word] = [0] * (max(unit.public, default=-1) + 1)
        for number, exported in unit.public.items():
            if exported.text not in self.labels:
                raise unit.error(f"this script has no procedure or object {exported.text}", exported)
            self.exports[number] = self.labels[exported.text]
        self.relocations: list[int] = []

    def _layout(self, definition: Definition) -> Layout:
        if definition.is_class:
            return self.program.class_named(self.unit, definition.name)
        return self.program.lay_out(self.unit, definition)

    def link(self) -> bytes:
        """Build, see where everything fell, and build again, until nothing moves."""
        before, data = b"", build_script(self._blocks(None))
        while data != before:
            before, data = data, build_script(self._blocks(self._place(parse_script(data))))
        return data

    def _place(self, built: Script) -> int:
        """Give every label its place, and return that of the code."""
        [code] = built.all(script.Code)
        self.assembly.place(code.start)
        self.relocations = []
        for strings in built.all(script.Strings):
            self.assembly.strings.place(strings.start)
        for specs in built.all(script.SaidSpecs):
            self.assembly.specs.place(specs.start)
        for name, block in zip(self.unit.objects, built.all(script.Object), strict=True):
            self.labels[name].at = block.address
            self.relocations += _pointers(block.address, self.values[name])
        for variables in built.all(script.Locals):
            self.relocations += _pointers(variables.start, self.locals)
        return code.start

    def _blocks(self, code_start: int | None) -> list[Block]:
        synonyms = [self.program.group(self.unit, word) for pair in self.unit.synonyms for word in pair]
        specs, strings = self.assembly.specs.data(), self.assembly.strings.data()
        return [
            *([script.Exports(_numbers(self.exports))] if self.exports else []),
            script.Code(self.assembly.code(code_start)),
            *([script.Synonyms((*synonyms, _NO_MORE_SYNONYMS))] if synonyms else []),
            *([script.SaidSpecs(specs)] if specs else []),
            *map(self._object, self.unit.objects),
            *([script.Strings(strings)] if strings else []),
            *([script.Locals(_numbers(self.locals))] if self.locals else []),
            script.Relocations(tuple(self.relocations)),
        ]

    def _object(self, name: str) -> script.Object:
        methods = self.methods[name]
        parts = _numbers(self.values[name]), tuple(methods), _numbers([*methods.values()])
        if self.unit.objects[name].is_class:
            return script.Class(*parts, tuple(map(self.program.tables.selector, self.layouts[name].values)))
        return script.Object(*parts)
