"""What one source file declares."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

from sci0.errors import suggest
from sci0.files import read_text
from sci0.language.reader import ARRAY, Form, Group, Literal, Name, SceneError, Source, read
from sci0.scene.language.constants import CONSTANTS

ADDRESS = "@"
_DEFINING = ("include", "define", "enum")  # read first, so that their names hold throughout the file
_FOLDED = {"+": operator.add, "-": operator.sub, "*": operator.mul, "|": operator.or_, "&": operator.and_}
_FOLDED |= {"<<": operator.lshift, ">>": operator.rshift}


@dataclass
class Routine:
    name: Name
    signature: list[Form]
    body: list[Form]
    owner: str = ""  # the object whose properties a procedure may use, if it stands in one


@dataclass
class Definition:
    name: Name
    parent: Name | None
    is_class: bool
    properties: list[tuple[Name, Form]] = field(default_factory=list)
    methods: list[Routine] = field(default_factory=list)


@dataclass
class Variables:
    """A row of words, some of which have names."""

    places: dict[str, int] = field(default_factory=dict)
    values: list[Form] = field(default_factory=list)


class Unit:
    """`headers` are the files that `include` may name. `forms` may stand in for the source's own."""

    def __init__(self, source: Source, headers: Mapping[str, Path], forms: list[Form] | None = None) -> None:
        self.source, self.headers = source, headers
        self.name, self.number = Path(source.name).stem, 0
        self.defines = dict(CONSTANTS)
        self.locals = Variables()
        self.public: dict[int, Name] = {}
        self.externs: dict[str, tuple[int, int]] = {}  # script and export
        self.procedures: dict[str, Routine] = {}
        self.objects: dict[str, Definition] = {}
        self.synonyms: list[tuple[Name, Name]] = []  # a word, and the one that replaces it
        forms = _with_addresses(read(source) if forms is None else forms)
        for form in sorted(forms, key=lambda form: not (isinstance(form, Group) and form.head in _DEFINING)):
            self._declare(form)

    @classmethod
    def from_file(cls, path: Path, headers: Mapping[str, Path]) -> "Unit":
        return cls(Source(str(path), read_text(path)), headers)

    def error(self, problem: str, form: Form) -> SceneError:
        return SceneError(problem, self.source, form.at)

    def word(self, form: Form) -> Name:
        if not isinstance(form, Name):
            raise self.error("expected a name", form)
        return form

    def constant(self, form: Form) -> int | str:
        match form:
            case Literal(value):
                return value
            case Name(name) if name in self.defines:
                return self.defines[name]
            case Name(name):
                raise self.error(f"{name} is not defined{suggest(name, self.defines)}", form)
            case Group([Name("-"), operand]):
                return -self.integer(operand)
            case Group([Name(sign), _, *_]) if sign in _FOLDED:
                return int(reduce(_FOLDED[sign], map(self.integer, form.items[1:])))
        raise self.error("expected a constant", form)

    def integer(self, form: Form) -> int:
        if not isinstance(value := self.constant(form), int):
            raise self.error("expected a number", form)
        return value

    def add_variables(self, variables: Variables, forms: list[Form]) -> None:
        """Each is `name` or `[name size]`, which `= value` or `= [values]` may follow."""
        rest = list(forms)
        while rest:
            match rest.pop(0):
                case Group([Name(head), first, count]) if head == ARRAY:
                    name, size = self.word(first), self.integer(count)
                case first:
                    name, size = self.word(first), 1
            values: list[Form] = []
            match rest:
                case [Name("="), value, *rest_after]:
                    values = value.items[1:] if isinstance(value, Group) and value.head == ARRAY else [value]
                    rest = rest_after
            if name.text in variables.places:
                raise self.error(f"{name.text} is declared twice", name)
            variables.places[name.text] = len(variables.values)
            variables.values += [*values, *[Literal(0, name.at)] * (size - len(values))]

    def _declare(self, form: Form) -> None:
        match form:
            case Group([Name("script#"), number]):
                self.number = self.defines["scriptNumber"] = self.integer(number)
            case Group([Name("include"), Name("sci.sh")]) if "sci.sh" not in self.headers:
                pass  # its names are those that scenes know
            case Group([Name("include"), Name(name)]):
                if name not in self.headers:
                    raise self.error(f"there is no file {name}{suggest(name, self.headers)}", form)
                self.defines |= Unit.from_file(self.headers[name], self.headers).defines
            case Group([Name("use"), Name()]):
                pass  # every script sees all classes, globals and public procedures
            case Group([Name("define"), Name(name), value]):
                self.defines[name] = self.constant(value)
            case Group([Name("enum"), *names]):
                start = self.integer(names.pop(0)) if names and isinstance(names[0], Literal) else 0
                self.defines |= {self.word(name).text: number for number, name in enumerate(names, start)}
            case Group([Name("local"), *variables]):
                self.add_variables(self.locals, variables)
            case Group([Name("public"), *items]):
                self.public |= {self.integer(number): name for name, number in self._pairs(items)}
            case Group([Name("extern"), Name(name), script, export]):
                self.externs[name] = self.integer(script), self.integer(export)
            case Group([Name("synonyms"), *sets]):
                for words in (self._words(each) for each in sets):
                    self.synonyms += [(word, words[0]) for word in words[1:]]
            case Group([Name("procedure"), Group([Name() as name, *signature]), *body]):
                self.procedures[self._new(name)] = Routine(name, signature, body)
            case Group(
                [Name("class" | "instance" as kind), Name() as name, Name("of" | "kindof"), Name() as parent, *parts]
            ):
                self._define(Definition(name, parent, kind == "class"), parts)
            case Group([Name("class"), Name() as name, *parts]):
                self._define(Definition(name, None, is_class=True), parts)
            case _:
                raise self.error("expected a declaration, such as (procedure (Name) ...)", form)

    def _define(self, definition: Definition, parts: list[Form]) -> None:
        self.objects[self._new(definition.name)] = definition
        for part in parts:
            match part:
                case Group([Name("properties"), *items]):
                    definition.properties += self._pairs(items)
                case Group([Name("method"), Group([Name() as name, *signature]), *body]):
                    definition.methods.append(Routine(name, signature, body))
                case Group([Name("procedure"), Group([Name() as name, *signature]), *body]):
                    self.procedures[self._new(name)] = Routine(name, signature, body, definition.name.text)
                case _:
                    raise self.error("expected (properties ...) or (method (name) ...)", part)

    def _new(self, name: Name) -> str:
        if name.text in self.procedures or name.text in self.objects:
            raise self.error(f"{name.text} is declared twice", name)
        return name.text

    def _words(self, form: Form) -> list[Name]:
        if not isinstance(form, Group):
            raise self.error("expected words in brackets", form)
        return [self.word(item) for item in form.items]

    def _pairs(self, items: list[Form]) -> list[tuple[Name, Form]]:
        if len(items) % 2:
            raise self.error("this lacks a value", items[-1])
        return list(zip(map(self.word, items[::2]), items[1::2], strict=True))


def _with_addresses(forms: list[Form]) -> list[Form]:
    """`@name` and `@[name index]` as the group `(@ variable)`."""
    joined: list[Form] = []
    for form in forms:
        if isinstance(form, Group):
            form = Group(_with_addresses(form.items), form.at)
        if joined and isinstance(last := joined[-1], Name) and last.text == ADDRESS:
            joined[-1] = Group([last, form], last.at)
        elif isinstance(form, Name) and form.text.startswith(ADDRESS) and form.text != ADDRESS:
            joined.append(Group([Name(ADDRESS, form.at), Name(form.text[1:], form.at + 1)], form.at))
        else:
            joined.append(form)
    return joined
