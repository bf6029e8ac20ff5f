"""What all the scripts of a game can see: globals, public procedures, selectors and classes."""

from collections.abc import Iterable

from sci0.errors import Sci0Error, suggest
from sci0.formats.said import build_spec, spec_tokens
from sci0.formats.script import IS_CLASS
from sci0.language.reader import SAID, Form, Group, Literal, Name
from tools.compiler.declarations import Definition, Unit
from tools.compiler.tables import Constant, Layout, Tables

_ROOT: dict[str, Constant] = {"species": -1, "superClass": -1, "-info-": 0, "name": 0}


class Program:
    def __init__(self, units: Iterable[Unit], tables: Tables) -> None:
        self.units, self.tables = sorted(units, key=lambda unit: unit.number), tables
        for first, second in zip(self.units, self.units[1:], strict=False):
            if first.number == second.number:
                raise Sci0Error(f"{first.source.name} and {second.source.name} are both script {first.number}")
        self.globals = next((unit.locals.places for unit in self.units if unit.number == 0), {})
        self.procedures = {
            name.text: (unit.number, export)
            for unit in self.units
            for export, name in unit.public.items()
            if name.text in unit.procedures
        }
        self._waiting: dict[str, tuple[Unit, Definition]] = {}  # the classes that are still to be laid out
        for unit in self.units:
            for definition in unit.objects.values():
                self._register(unit, definition)
        while self._waiting:
            unit, definition = next(iter(self._waiting.values()))
            self.class_named(unit, definition.name)

    def _register(self, unit: Unit, definition: Definition) -> None:
        for method in definition.methods:
            self.tables.selector(method.name.text)
        if definition.is_class:
            for name, _ in definition.properties:
                self.tables.selector(name.text)
            if definition.name.text in self._waiting:
                raise unit.error(f"another script has a class {definition.name.text}", definition.name)
            self._waiting[definition.name.text] = unit, definition

    def class_named(self, unit: Unit, name: Name) -> Layout:
        tables = self.tables
        if name.text in self._waiting:
            home, definition = self._waiting.pop(name.text)
            layout = tables.classes[name.text] = self.lay_out(home, definition)
            layout.values |= {"species": len(tables.class_scripts), "-info-": IS_CLASS}
            tables.class_scripts.append(home.number)
        if name.text not in tables.classes:
            raise unit.error(f"there is no class {name.text}{suggest(name.text, tables.classes)}", name)
        return tables.classes[name.text]

    def lay_out(self, unit: Unit, definition: Definition) -> Layout:
        """As for an instance, whose species is its class's."""
        inherited = self.class_named(unit, definition.parent).values if definition.parent else _ROOT
        values = inherited | {"superClass": inherited["species"], "-info-": 0, "name": definition.name.text}
        for name, form in definition.properties:
            if name.text not in values and not definition.is_class:
                raise unit.error(f"its class has no property {name.text}{suggest(name.text, values)}", name)
            values[name.text] = self.constant(unit, form)
        return Layout(values)

    def constant(self, unit: Unit, form: Form) -> Constant:
        match form:
            case Group([Name(head), Literal(str(text))]) if head == SAID:
                try:
                    return build_spec(spec_tokens(text, self.tables.groups))
                except Sci0Error as error:
                    raise unit.error(str(error), form) from None
            case Name(text) if text.startswith("#"):
                return self.selector(unit, form)
        return unit.constant(form)

    def selector(self, unit: Unit, name: Name) -> int:
        text, known = name.text.strip("#:?"), self.tables.selectors
        if text not in known:
            raise unit.error(f"no object has a property or method {text}{suggest(text, known)}", name)
        return known.index(text)

    def group(self, unit: Unit, word: Name) -> int:
        if word.text not in self.tables.groups:
            raise unit.error(f"the vocabulary has no word {word.text!r}", word)
        return self.tables.groups[word.text]
