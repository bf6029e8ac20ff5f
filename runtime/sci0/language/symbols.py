"""This module says what each name means in one script, and lays out the script's classes and instances.

A script sees its own names, and the public names of the scripts that it lists with `use`. Those come from a script's
source if that is compiled in the same run, and otherwise from its .sco file, as they do in SCI Companion.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from sci0.errors import Sci0Error
from sci0.formats.said import build_spec, spec_tokens
from sci0.formats.sco import ClassNames, ScriptNames
from sci0.formats.script import INFO, IS_CLASS, NAME, NO_CLASS, SPECIES, SUPERCLASS
from sci0.language.constants import WORD_MASK
from sci0.language.declarations import Declarations, ObjectDeclaration, count_of
from sci0.language.errors import did_you_mean
from sci0.language.reader import MAX_NESTING, SAID, SIZE_OF, Form, Group, Literal, Name, QuotedText, SourceError
from sci0.language.sci_header import SCI_SH
from sci0.language.tables import GameTables

_FIRST_PROPERTIES = ("species", "superClass", "-info-", "name")
_FIRST_PLACEHOLDER = 2345  # SCI Companion numbers a script's strings and specs from here, until it knows their offsets.


class SaidSpec(NamedTuple):
    """A Said spec has its text, without white space, and its bytes. Specs with the same text are stored once."""

    text: str
    data: bytes


class PropertyValue(NamedTuple):
    """This is what a property or a variable starts with, and the place in the source that says so."""

    value: int | str | SaidSpec
    at: int


@dataclass
class ObjectLayout:
    """A layout has all the properties of a class or an instance, in order and by selector, and its own methods."""

    species: int
    superclass: int
    properties: dict[int, PropertyValue]
    methods: list[int]


@dataclass(eq=False)
class PublicNames:
    """These are the names that one script shows to those that use it."""

    name: str  # of its source, without .sc
    number: int
    exports: dict[str, int]
    variables: dict[str, int]  # Other scripts see only those of script 0.
    species: dict[str, int]  # of its classes
    describe_class: Callable[[str], ClassNames]
    # These are the properties that hold a string or a spec, for each class. A .sco file does not tell them.
    pointer_properties: dict[str, set[int]] = field(default_factory=dict)

    @classmethod
    def of_sco(cls, name: str, names: ScriptNames) -> "PublicNames":
        classes = {described.name: described for described in reversed(names.classes)}
        return cls(
            name,
            names.number,
            {export: number for number, export in reversed(names.exports)},
            {variable: number for number, variable in reversed(list(enumerate(names.variables))) if variable},
            {name: described.species for name, described in classes.items()},
            classes.__getitem__,
        )


class OtherScripts(Protocol):
    """This is how a script finds the public names of the others."""

    def named(self, name: str) -> PublicNames | None:
        """This method finds a script by the name that `use` gives it. It raises Sci0Error if that is unreadable."""

    def numbered(self, number: int) -> PublicNames | None: ...

    def source_declares(self, script: PublicNames, name: str) -> bool:
        """This method tells whether a script's source has a public name, whatever its .sco file says."""

    def every_script(self) -> Iterable[PublicNames]: ...

    def script_names(self) -> Iterable[str]: ...


class ScriptSymbols:
    """These are the meanings of the names in one script. Making them adds its new selectors and classes to the tables.

    `earlier_species` has the numbers that the script's classes had when it was last compiled.
    """

    def __init__(
        self,
        declared: Declarations,
        number: int,
        tables: GameTables,
        others: OtherScripts,
        earlier_species: Mapping[str, int],
    ) -> None:
        self.declared = declared
        self.number = number
        self.tables = tables
        self.log = declared.log
        self._others = others
        self._used: list[PublicNames] | None = None
        self.has_orphans = False  # whether some object's class is unknown, and so are its properties
        self._lacks_a_script = False
        self._layouts: dict[str, ObjectLayout] = {}
        self._being_laid_out: set[str] = set()
        self._specs: dict[str, SaidSpec] = {}
        for name in _FIRST_PROPERTIES:
            tables.add_selector(name)
        for declaration in declared.objects.values():
            for property_name, _ in declaration.properties if declaration.is_class else ():
                tables.add_selector(property_name.text)
            for method in declaration.methods:
                tables.add_selector(method.name.text)
        classes = [name for name, declaration in declared.objects.items() if declaration.is_class]
        self.public = PublicNames(
            declared.name,
            number,
            {name.text: export for export, name in sorted(declared.exports.items(), reverse=True)},
            {name: variable.number for name, variable in declared.variables.items()},
            tables.assign_species(number, classes, earlier_species),
            self._describe_class,
        )

    def see(self, scripts: Iterable[PublicNames]) -> None:
        """This method lets the script see some others, in place of those that it lists with `use`."""
        self._used = [self.public, *(script for script in dict.fromkeys(scripts) if script.number != self.number)]

    @property
    def used(self) -> list[PublicNames]:
        """These are this script and the scripts that it uses."""
        if self._used is None and (parent := self._parent_without_use()):
            self.log.warn("SCI Companion needs a (use ...) for each script that this one takes names from", parent)
            self.see(self._others.every_script())
        elif self._used is None:
            self.see([script for name in self.declared.uses if (script := self._find_used(name))])
        return self._used or []

    def _parent_without_use(self) -> Name | None:
        """This method returns the class that a source without any `use` takes from another script, if any."""
        parents = (declaration.parent for declaration in self.declared.objects.values() if not self.declared.uses)
        return next((parent for parent in parents if parent and parent.text not in self.public.species), None)

    def finds_all_used(self) -> bool:
        """This method looks for the used scripts. Without one of them, all its names would be reported too."""
        return bool(self.used) and not self._lacks_a_script

    def _find_used(self, name: Name) -> PublicNames | None:
        try:
            if script := self._others.named(name.text):
                return script
            advice = did_you_mean(name.text, self._others.script_names())
            advice = advice or f"; {name.text}.sc or {name.text}.sco must lie beside this source"
            problem = f"there is no script {name.text}{advice}"
        except Sci0Error as error:
            problem = str(error)
        self.log.errors.append(self.log.error(problem, name))
        self._lacks_a_script = True
        return None

    def _visible(self) -> Iterator[PublicNames]:
        """This generator yields the used scripts, and then those that hold the ancestors of their classes.

        SCI Companion reads the latter to check a message, and then finds their names too, so sources lack those `use`s.
        """
        yield from self.used
        yield from self._ancestors_scripts

    @cached_property
    def _ancestors_scripts(self) -> list[PublicNames]:
        scripts = list(self.used)
        for script in scripts:
            for name in script.species:
                holder = self._script_of_species(script.describe_class(name).superclass)
                if holder and all(holder.number != known.number for known in scripts):
                    scripts.append(holder)
        return scripts[len(self.used) :]

    def _script_of_species(self, species: int) -> PublicNames | None:
        holders = self.tables.class_scripts
        return self._others.numbered(holders[species]) if species < len(holders) else None

    @cached_property
    def globals(self) -> dict[str, int]:
        return next((script.variables for script in self.used if script.number == 0), {})

    def species_of(self, name: str) -> int | None:
        """This method returns the number of the class that has a name, if this script can see one."""
        return next((script.species[name] for script in self._visible() if name in script.species), None)

    def export_named(self, name: str) -> tuple[int, int] | None:
        """This method returns the script and the export number of a public procedure. Script 0 has the first word."""
        if name in self.declared.externs:
            return self.declared.externs[name]
        holders = [script for script in self.used[1:] if name in script.exports]
        holders = holders or [script for script in self._ancestors_scripts if name in script.exports]
        if not holders:
            return None
        holder = next((script for script in holders if script.number == 0), holders[-1])
        return holder.number, holder.exports[name]

    def undefined(self, problem: str, name: Name, *known: Iterable[str]) -> SourceError:
        """This method returns the error for a name that means nothing here, with the likeliest fix."""
        if name.text[0].isdigit():
            return self.log.error(f"{name.text} is not a whole number", name)
        if name.text in SCI_SH and "TRUE" not in self.declared.defines:
            return self.log.error(f"{problem}; add (include sci.sh) at the top of this file", name)
        for script in self._others.every_script():
            is_global = script.number == 0 and name.text in script.variables
            if (is_global or name.text in script.species or name.text in script.exports) and script not in self.used:
                return self.log.error(f"{problem}; add (use {script.name}) at the top of this file", name)
        for script in self.used[1:]:
            if self._others.source_declares(script, name.text):
                return self.log.error(f"{problem}; it is new in {script.name}.sc, so build that one too", name)
        return self.log.error(problem + did_you_mean(name.text, *known), name)

    def visible_names(self) -> tuple[set[str], set[str]]:
        """This method returns the names of the classes and of the exports that the script sees, to suggest one."""
        classes = {name for script in self.used for name in script.species}
        return classes, {name for script in self.used for name in script.exports}

    def selector(self, name: Name) -> int:
        """This method returns the number of a selector, which is written as `#name`, `name:` or `name?`."""
        text = name.text.strip("#:?")
        if text not in self.tables.selectors:
            advice = did_you_mean(text, self.tables.selectors)
            advice = advice or "; if it is new in another source, build that one too"
            raise self.log.error(f"no object has a property or method {text}{advice}", name)
        return self.tables.selectors[text]

    def word_group(self, word: Name) -> int:
        if word.text.lower() not in self.tables.word_groups:
            advice = did_you_mean(word.text, self.tables.word_groups)
            raise self.log.error(f"the vocabulary has no word {word.text!r}{advice}", word)
        return self.tables.word_groups[word.text.lower()]

    def said_spec(self, form: Group) -> SaidSpec:
        """This method compiles a Said spec.

        SCI Companion drops all white space from a spec, so `pick up` is one word to it.
        """
        literal = form.items[1]
        text = "".join(str(literal.value).split()) if isinstance(literal, Literal) else ""
        if text not in self._specs:
            try:
                self._specs[text] = SaidSpec(text, build_spec(spec_tokens(text, self.tables.word_groups)))
            except Sci0Error as error:
                advice = "" if str(error).endswith("?") else "; add it to the game's words, in vocab.000"
                raise self.log.error(f"{error}{advice}", form) from None
        return self._specs[text]

    def constant(self, form: Form) -> int | str | SaidSpec:
        """This method returns the value of a form that a property or a variable starts with."""
        match form:
            case Literal(str(text)):
                return text
            case Name(name) if isinstance(defined := self.declared.defines.get(name), str):
                return defined
            case Name(name) if name.startswith("#"):
                return self.selector(form)
            case Group([Name(head), _]) if head == SAID:
                return self.said_spec(form)
            case Group([Name(head), Name(name)]) if head == SIZE_OF and name in self.declared.variables:
                return self.declared.variables[name].size
        return self.declared.constants.number(form)

    def layout(self, name: str) -> ObjectLayout:
        """This method lays out one of the script's objects. Its mistakes go to the log, and leave a usable layout."""
        if name not in self._layouts:
            self._being_laid_out.add(name)
            try:
                self._layouts[name] = self._lay_out(self.declared.objects[name])
            finally:
                self._being_laid_out.discard(name)
        return self._layouts[name]

    def _lay_out(self, declaration: ObjectDeclaration) -> ObjectLayout:
        at = declaration.name.at
        parent, inherited_pointers = self._parent_of(declaration)
        if declaration.parent and not parent:
            self.has_orphans = True
        superclass = parent.species if parent else NO_CLASS
        species = self.public.species.get(declaration.name.text, superclass)
        first_values: dict[int, int | str] = {
            SPECIES: species,
            SUPERCLASS: superclass,
            INFO: IS_CLASS if declaration.is_class else 0,
            NAME: declaration.name.text,
        }
        selectors = self.tables.selectors
        properties = {
            selectors[name]: PropertyValue(first_values[index], at) for index, name in enumerate(_FIRST_PROPERTIES)
        }
        properties |= {selector: PropertyValue(value, at) for selector, value in (parent.properties if parent else ())}
        given: set[int] = set()
        for name, form in declaration.properties:
            try:
                selector = selectors.get(name.text)
                if selector is None or (selector not in properties and not declaration.is_class):
                    if parent:
                        raise self._no_such_property(name, parent)
                    continue
                if selector in given:
                    raise self.log.error(f"{name.text} is given twice; remove one", name)
                given.add(selector)
                properties[selector] = PropertyValue(0, form.at)
                properties[selector] = PropertyValue(self.constant(form), form.at)
            except SourceError as error:
                self.log.add(error)
        if declaration.is_class:
            own_pointers = {selector for selector in given if not isinstance(properties[selector].value, int)}
            own_pointers.discard(selectors["name"])
            self.public.pointer_properties[declaration.name.text] = own_pointers
        for selector in sorted(inherited_pointers - given):
            self.log.warn(
                f"{declaration.name.text} inherits a string or a Said spec in {self.tables.selector_name(selector)}, "
                "which SCI Companion turns into a meaningless number, and so does sci0; give the property again here",
                declaration.name,
            )
        methods = [selectors[method.name.text] for method in declaration.methods]
        return ObjectLayout(species, superclass, properties, methods)

    def _no_such_property(self, name: Name, parent: ClassNames) -> SourceError:
        known = [self.tables.selector_name(selector) for selector, _ in parent.properties]
        advice = did_you_mean(name.text, known) or "; only a class can have new properties"
        return self.log.error(f"the class {parent.name} has no property {name.text}{advice}", name)

    def _parent_of(self, declaration: ObjectDeclaration) -> tuple[ClassNames | None, set[int]]:
        """This method returns an object's class or superclass, and those of its properties that are pointers."""
        name = declaration.parent
        if name is None:
            return None, set()
        holder = next((script for script in self.used if name.text in script.species), None)
        try:
            if holder is None:
                raise self.undefined(f"there is no class {name.text}", name, self.visible_names()[0])
            try:
                return holder.describe_class(name.text), holder.pointer_properties.get(name.text, set())
            except _CircularClasses:
                problem = f"{name.text} descends from itself, or from more than {MAX_NESTING} classes"
                raise self.log.error(problem, name) from None
        except SourceError as error:
            self.log.add(error)
            return None, set()

    def _describe_class(self, name: str) -> ClassNames:
        """This method describes a class as a .sco file does."""
        if name in self._being_laid_out or len(self._being_laid_out) > MAX_NESTING:
            raise _CircularClasses
        layout = self.layout(name)
        own = list(layout.properties.items())[len(_FIRST_PROPERTIES) :]
        properties = [(selector, self._as_inherited(value)) for selector, (value, _) in own]
        return ClassNames(name, layout.species, layout.superclass, properties, layout.methods)

    def _as_inherited(self, value: int | str | SaidSpec) -> int:
        """This method returns the number that a subclass or an instance inherits for a property's value.

        A .sco file has no room for a string or a spec. SCI Companion writes a placeholder, which is inherited.
        """
        if isinstance(value, int):
            return value & WORD_MASK
        key = (SAID, value.text) if isinstance(value, SaidSpec) else ("", value)
        return self._placeholders.get(key, 0)

    @cached_property
    def _placeholders(self) -> dict[tuple[str, str], int]:
        """These are the strings and specs in the order that SCI Companion meets them. It meets quoted strings last."""
        objects = self.declared.objects.values()
        met: list[Form] = [form for procedure in self.declared.procedures.values() for form in procedure.body]
        for declaration in objects:
            met.append(Literal(declaration.name.text, 0))
            met += [form for _, form in declaration.properties]
            met += [form for method in declaration.methods for form in method.body]
        met += [form for variable in self.declared.variables.values() for form in variable.values]
        keys = list(_strings_and_specs(met))
        for declaration in objects:
            keys += [("", str(form.value)) for _, form in declaration.properties if isinstance(form, QuotedText)]
        return {key: number for number, key in enumerate(dict.fromkeys(keys), _FIRST_PLACEHOLDER)}

    def script_names(self) -> ScriptNames:
        """This method returns what the script's .sco file holds."""
        variables = [""] * count_of(self.declared.variables)
        for name, variable in self.declared.variables.items():
            variables[variable.number] = name
        exports = [(number, name.text) for number, name in sorted(self.declared.exports.items())]
        classes = [self._describe_class(name) for name, found in self.declared.objects.items() if found.is_class]
        return ScriptNames(self.number, exports, classes, variables)


class _CircularClasses(Exception):
    """This says that a class was asked for while it was being laid out."""


def _strings_and_specs(forms: list[Form]) -> Iterator[tuple[str, str]]:
    for form in forms:
        match form:
            case Group([Name(head), Literal(str(text))]) if head == SAID:
                yield SAID, "".join(text.split())
            case Group(items):
                yield from _strings_and_specs(items)
            case Literal(str(text)) if not isinstance(form, QuotedText):
                yield "", text
