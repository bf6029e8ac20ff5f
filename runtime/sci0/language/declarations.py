"""This module reads what one source file declares: its number, defines, variables, procedures and objects.

Nothing here depends on another script, or on the game's tables. The bodies of routines stay as the reader left them.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.language.constants import ConstantFolder, Defines
from sci0.language.errors import ErrorLog, bracket_advice, did_you_mean
from sci0.language.reader import (
    ARRAY,
    SCRIPT,
    Form,
    Group,
    Literal,
    Name,
    QuotedText,
    Source,
    SourceError,
    UnbalancedBrackets,
    read,
)
from sci0.language.sci_header import KEYS_SH, SCI_SH
from sci0.language.source_files import is_studio_syntax, read_source

HIGHEST_RESOURCE_NUMBER = 999  # A patch file's name has three digits.
MOST_VARIABLES = 0x7FFF  # words, which fill the 64 kB that a script or the heap can have
_MOST_EXPORTS = 0x1000
_DEEPEST_INCLUDE = 20

_BUILT_IN_HEADERS: dict[str, Defines] = {"sci.sh": SCI_SH, "keys.sh": KEYS_SH}
_ALWAYS_DEFINED: dict[str, int | str] = {"true": 1, "false": 0}
_HEADER_SUFFIXES = (".sh", ".shm")
_IGNORED = ("global", "selectors", "classdef")  # SCI Companion reads these forms of Sierra's, and does nothing.
_DECLARATIONS = (
    *("script#", "text#", "include", "use", "define", "enum", "local", "public", "extern", "synonyms"),
    *("procedure", "class", "instance"),
)
_DECLARED_NAME = re.compile(r"[A-Za-z_-][A-Za-z0-9_-]{0,254}")
_FILE_NAME = re.compile(r"[^\s()]+")
_STUDIO_COMMENT = re.compile(r""";[^\n]*|"[^"\n]*"|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))""", re.DOTALL)
_CONDITIONAL = re.compile(r"^[ \t]*#ifdef[ \t]+(?P<name>\w+)(?P<body>.*?)(?:#endif|\Z)", re.MULTILINE | re.DOTALL)
STUDIO_ADVICE = (
    "in SCI Studio's older syntax, and sci0 compiles only Sierra's; convert the game in SCI Companion, "
    "by choosing Sierra Script as the language in the game's properties and then converting the scripts"
)


@dataclass
class VariableDeclaration:
    """A variable is `size` words from the word `number` on. `values` are those that its first words start with."""

    name: Name
    number: int
    size: int
    values: list[Form]


@dataclass
class RoutineDeclaration:
    """This is a procedure or a method. `owner` is the object that it stands in, whose properties it may use."""

    name: Name
    form: Group
    signature: list[Form]
    body: list[Form]
    owner: "ObjectDeclaration | None"
    is_method: bool


@dataclass
class ObjectDeclaration:
    """This is a class or an instance. Only a root class has no parent."""

    name: Name
    parent: Name | None
    is_class: bool
    properties: list[tuple[Name, Form]] = field(default_factory=list)
    methods: list[RoutineDeclaration] = field(default_factory=list)


def read_forms(source: Source, start: int = 0) -> list[Form]:
    """This function reads a script's forms, and adds advice to an error about its brackets."""
    try:
        return read(source, start, SCRIPT)
    except SourceError as error:
        if not isinstance(cause := error.__cause__, UnbalancedBrackets):
            raise
        advice = bracket_advice(source, cause.forms, too_few=source.text[error.at] in "([")
        raise SourceError(error.problem + advice, source, error.at) from None


def _blanked(text: str) -> str:
    """This function returns as much white space as a text takes, so that the places after it stay as they are."""
    return re.sub(r"[^\n]", " ", text)


def _without_studio_comment(match: re.Match[str]) -> str:
    return _blanked(match[0]) if match["comment"] else match[0]


def _resolve_conditional(match: re.Match[str]) -> str:
    if match["name"] != "SCI_0":
        return _blanked(match[0])
    before = match.string[match.start() : match.start("body")]
    after = match.string[match.end("body") : match.end()]
    return _blanked(before) + match["body"] + _blanked(after)


class Headers:
    """These are the files that `include` can name, by their names in lower case. Each header is read once."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self.files = files
        self.errors: list[SourceError] = []
        self._defines: dict[str, Defines] = {}
        self._broken: set[str] = set()
        self._depth = 0

    def defines_in(self, name: str) -> Defines | None:
        """This method returns all that a header defines or includes, or None if the header has errors."""
        if name not in self._defines:
            self._defines[name] = _BUILT_IN_HEADERS.get(name, {})  # A header that includes itself sees only these.
            try:
                if name in self.files:
                    self._read_file(name)
            except Sci0Error:
                del self._defines[name]  # Each source that includes the header then reports that it cannot be read.
                raise
        return None if name in self._broken else self._defines[name]

    def _read_file(self, name: str) -> None:
        header = self.read(Source(str(self.files[name]), read_source(self.files[name])))
        self._defines[name] = {**self._defines[name], **header.defines}
        self.errors += header.log.errors
        if header.log.errors or not header.is_whole:
            self._broken.add(name)

    def read(self, source: Source) -> "Declarations":
        """This method reads a header.

        A header may be in either syntax, whatever that of the script is. For defines, only the comments differ.
        """
        if self._depth >= _DEEPEST_INCLUDE:
            raise Sci0Error(f"headers include each other deeper than the limit of {_DEEPEST_INCLUDE}")
        text = _STUDIO_COMMENT.sub(_without_studio_comment, source.text)
        self._depth += 1
        try:
            return Declarations(Source(source.name, _CONDITIONAL.sub(_resolve_conditional, text)), self, is_header=True)
        finally:
            self._depth -= 1


class Declarations:
    """These are the declarations of one source. Its mistakes are in `log`.

    `forms` may stand in for the source's own, and `predefined` are defines that the source has without a header.
    """

    def __init__(
        self,
        source: Source,
        headers: Headers,
        forms: list[Form] | None = None,
        predefined: Defines | None = None,
        *,
        is_header: bool = False,
    ) -> None:
        self.source = source
        self.name = Path(source.name).stem
        self.log = ErrorLog(source)
        self.is_whole = False  # If the file or a header could not be read, every name in it would seem undefined.
        self.number: int | None = None
        self.number_form: Form = Name("", 0)
        self.text_number: int | None = None
        self.defines: dict[str, int | str] = {**_ALWAYS_DEFINED, **(predefined or {})}
        self.constants = ConstantFolder(self.defines, self.log)
        self.uses: list[Name] = []
        self.variables: dict[str, VariableDeclaration] = {}
        self.exports: dict[int, Name] = {}
        self.externs: dict[str, tuple[int, int]] = {}  # the script and the export that each name stands for
        self.procedures: dict[str, RoutineDeclaration] = {}
        self.objects: dict[str, ObjectDeclaration] = {}
        self.synonyms: list[tuple[Name, Name]] = []  # each word with the one that replaces it
        self._headers = headers
        with self.log.up_to_the_limit():
            if forms is None and not is_header and is_studio_syntax(source.text):
                raise SourceError(f"this source is {STUDIO_ADVICE}", source, 0)
            self._declare_all(read_forms(source) if forms is None else forms, is_header)

    def _declare_all(self, forms: list[Form], is_header: bool) -> None:
        """This method takes in a file's declarations.

        Includes come first, and then the defines, because their names hold throughout the file.
        """
        groups = self._declaration_groups(forms)
        if not self._include_all(groups):
            return
        self._declare_each(groups, {"script#": self._early_number})
        self._declare_each(groups, {"define": self._define, "enum": self._enum})
        if not is_header:
            self._declare_each(groups, {"script#": self._script_number, "text#": self._text_number})
            self._declare_each(
                groups,
                {
                    "use": self._use,
                    "local": lambda form: self.add_variables(self.variables, form.items[1:]),
                    "public": self._public,
                    "extern": self._extern,
                    "synonyms": self._synonyms,
                    "procedure": self._procedure,
                    "class": self._object,
                    "instance": self._object,
                },
            )
            if not any(group.head == "script#" for group in groups):
                raise SourceError(
                    "this source does not say which script it is; add a line such as (script# 20)", self.source, 0
                )
        self.is_whole = is_header or self.number is not None

    def _declaration_groups(self, forms: list[Form]) -> list[Group]:
        groups = []
        for form in forms:
            head = form.items[0] if isinstance(form, Group) and form.items else None
            if isinstance(form, Group) and isinstance(head, Name) and head.text in (*_DECLARATIONS, *_IGNORED):
                groups.append(form)
            else:
                advice = did_you_mean(head.text, _DECLARATIONS) if isinstance(head, Name) else ""
                advice = advice or "; if this belongs to the declaration above, that has a ) too many"
                self.log.add(self.log.error(f"expected a declaration, such as (procedure (Name) ...){advice}", form))
        return groups

    def _declare_each(self, groups: list[Group], handlers: Mapping[str, Callable[[Group], None]]) -> None:
        for group in groups:
            if handler := handlers.get(group.head):
                with self.log.going_on():
                    handler(group)

    def _include_all(self, groups: list[Group]) -> bool:
        """This method takes in the included files, and returns whether all could be read.

        Where two headers define one name, SCI Companion takes the one whose file name comes later in the alphabet.
        """
        includes = sorted(
            (self._file_named_in(group) for group in groups if group.head == "include"), key=lambda name: name.text
        )
        if not self._include_each(includes, groups):
            return False
        return not self._needs_game_header(groups) or self._include_each([Name("game.sh", 0)], groups)

    def _include_each(self, includes: list[Name], groups: list[Group]) -> bool:
        failures = 0
        for name in includes:
            try:
                failures += not self._include(name, groups)
            except SourceError as error:
                self.log.add(error)
                failures += 1
            except Sci0Error as error:
                self.log.add(self.log.error(str(error), name))
                failures += 1
        return not failures

    def _needs_game_header(self, groups: list[Group]) -> bool:
        """This method tells whether a source's number must come from a game.sh that it does not include.

        Some releases of SCI Companion give every script game.sh, so a source may take its number from there.
        """
        defining = [group for group in groups if group.head in ("define", "enum")]
        defined = {name.text for group in defining for name in group.items if isinstance(name, Name)}
        numbers = [group.items[-1] for group in groups if group.head == "script#"]
        names = {number.text for number in numbers if isinstance(number, Name)}
        return bool(names - defined - self.defines.keys()) and "game.sh" in self._headers.files

    def _include(self, name: Name, groups: list[Group]) -> bool:
        """This method takes in one file, and returns whether it could be read.

        A header gives its defines. Any other file gives its procedures and its variables, as in SCI Companion.
        """
        file_name = name.text.lower()
        files = self._headers.files
        if file_name not in files and file_name not in _BUILT_IN_HEADERS:
            advice = did_you_mean(name.text, files, _BUILT_IN_HEADERS) or "; it must lie beside this source"
            raise self.log.error(f"there is no file {name.text}{advice}", name)
        if file_name.endswith(_HEADER_SUFFIXES):
            defines = self._headers.defines_in(file_name)
            self.defines |= defines or {}
            return defines is not None
        included = Source(str(files[file_name]), read_source(files[file_name]))
        if all(included.name != source.name for _, source in self.source.included):
            forms = read_forms(included, self.source.include(included))
            groups += [form for form in forms if isinstance(form, Group) and form.head in ("procedure", "local")]
        return True

    def _file_named_in(self, form: Group) -> Name:
        match form.items[1:]:
            case [Name() as name]:
                return name
            case [Literal() as literal]:  # The reader would take 010 for a number, and "my_file" for "my file".
                written = _FILE_NAME.match(self.source.text, literal.at)
                quoted = self.source.text[literal.at :].split('"', 2)[1] if isinstance(literal, QuotedText) else ""
                return Name(quoted or (written[0] if written else ""), literal.at)
        raise self.log.error(f"expected ({form.head} name)", form)

    def _use(self, form: Group) -> None:
        self.uses.append(self._file_named_in(form))

    def _early_number(self, form: Group) -> None:
        """This method defines `scriptNumber` before the defines are read, if it can.

        The defines may use `scriptNumber`, unless the number is itself one of the file's defines.
        """
        if len(form.items) == 2 and (number := self.constants.fold(form.items[1])) is not None:
            self.defines["scriptNumber"] = number

    def _script_number(self, form: Group) -> None:
        self.number = self.defines["scriptNumber"] = self._resource_number(form)
        self.number_form = form

    def _text_number(self, form: Group) -> None:
        self.text_number = self._resource_number(form)

    def _resource_number(self, form: Group) -> int:
        if len(form.items) != 2:
            raise self.log.error(f"expected ({form.head} number)", form)
        number = self.constants.number(form.items[1])
        if not 0 <= number <= HIGHEST_RESOURCE_NUMBER:
            raise self.log.error(f"this number must lie between 0 and {HIGHEST_RESOURCE_NUMBER}", form.items[1])
        return number

    def _define(self, form: Group) -> None:
        match form.items[1:]:
            case [Name(name), Literal(str(text))]:
                self.defines[name] = text
            case [Name(name), value]:
                self.defines[name] = 0  # A mistake in the value is then not reported again at each use.
                self.defines[name] = self.constants.number(value)
            case _:
                raise self.log.error("expected (define NAME number)", form)

    def _enum(self, form: Group) -> None:
        names = form.items[1:]
        first = self.constants.number(names.pop(0)) if names and isinstance(names[0], Literal) else 0
        for number, name in enumerate(names, first):
            self.defines[self.name_in(name).text] = number

    def add_variables(self, variables: dict[str, VariableDeclaration], forms: list[Form]) -> None:
        """This method adds some variables to a list of them.

        Each variable is `name` or `[name size]`, which `= value` or `= [values]` may follow.
        """
        position = 0
        while position < len(forms):
            declared = forms[position]
            values: list[Form] = []
            match forms[position + 1 : position + 3]:
                case [Name("="), value]:
                    values = value.items[1:] if isinstance(value, Group) and value.head == ARRAY else [value]
                    position += 3
                case _:
                    position += 1
            with self.log.going_on():
                self._add_variable(variables, declared, values)

    def _add_variable(self, variables: dict[str, VariableDeclaration], declared: Form, values: list[Form]) -> None:
        needed = len(values) + sum(map(self.is_moved_to_text, values))
        match declared:
            case Group([Name(head), Name() as name, count]) if head == ARRAY:
                size = self.constants.number(count)
            case Name(text) as name if text != "=":
                size = max(needed, 1)
            case _:
                raise self.log.error("expected a variable's name, [name size] or name = value", declared)
        number = count_of(variables)
        self._check_spelling(name)
        if name.text in variables:
            raise self.log.error(f"{name.text} is declared twice; rename or remove one", name)
        if not 1 <= size <= MOST_VARIABLES - number:
            raise self.log.error(f"an array's size is at least 1, and all together at most {MOST_VARIABLES}", declared)
        variables[name.text] = VariableDeclaration(name, number, size, values)
        if needed > size:
            raise self.log.error(f"{name.text} has {needed} values, but room for {size}; make it larger", declared)
        if name.text in self.defines:
            self.log.warn(f"{name.text} is also a define, which is what reading it gives; rename one of them", name)

    def is_moved_to_text(self, form: Form) -> bool:
        """This method tells whether a form goes to the text resource.

        After `(text# n)`, a string between double quotes stands for two numbers: the resource's and its own.
        """
        return self.text_number is not None and isinstance(form, QuotedText)

    def _public(self, form: Group) -> None:
        for name, number_form in self._pairs(form.items[1:], "its export number"):
            number = self.constants.number(number_form)
            if not 0 <= number < _MOST_EXPORTS:
                raise self.log.error(f"an export's number must lie between 0 and {_MOST_EXPORTS - 1}", number_form)
            if number in self.exports:
                raise self.log.error(f"export {number} is {self.exports[number].text} already", number_form)
            self.exports[number] = name

    def _extern(self, form: Group) -> None:
        entries = form.items[1:]
        if len(entries) % 3:
            raise self.log.error("expected (extern Name script export)", form)
        for name, script, export in zip(entries[::3], entries[1::3], entries[2::3], strict=True):
            self.externs[self.name_in(name).text] = (self.constants.number(script), self.constants.number(export))

    def _synonyms(self, form: Group) -> None:
        for entry in form.items[1:]:
            if not isinstance(entry, Group) or not entry.items:
                raise self.log.error("expected (word synonym ...)", entry)
            main_word, *others = map(self.name_in, entry.items)
            self.synonyms += [(other, main_word) for other in others]

    def _procedure(self, form: Group, owner: ObjectDeclaration | None = None) -> None:
        if all(isinstance(item, Name) for item in form.items):
            return  # Sierra's compiler wanted the procedures named in advance.
        procedure = self._routine(form, owner)
        self.procedures[self._unused_name(procedure.name)] = procedure

    def _routine(self, form: Group, owner: ObjectDeclaration | None) -> RoutineDeclaration:
        match form.items[1:]:
            case [Group([Name() as name, *signature]), *body]:
                self._check_spelling(name)
                return RoutineDeclaration(name, form, signature, body, owner, is_method=form.head == "method")
        raise self.log.error(f"expected ({form.head} (name parameters) ...), with the name in brackets", form)

    def _object(self, form: Group) -> None:
        is_class = form.head == "class"
        match form.items[1:]:
            case [Name() as name, Name("of" | "kindof"), Name() as parent, *parts]:
                declared = ObjectDeclaration(name, parent, is_class)
            case [Name() as name, *parts] if is_class:
                declared = ObjectDeclaration(name, None, is_class)
            case _:
                raise self.log.error(f"expected ({form.head} name of Class ...)", form)
        self.objects[self._unused_name(name)] = declared
        for part in parts:
            with self.log.going_on():
                self._add_part(declared, part)

    def _add_part(self, declared: ObjectDeclaration, part: Form) -> None:
        match part:
            case Group([Name("properties"), *items]):
                declared.properties += self._pairs(items, "a value")
            case Group([Name("method"), *_]):
                declared.methods.append(self._routine(part, declared))
            case Group([Name("procedure"), *_]):
                self._procedure(part, declared)
            case Group([Name("methods"), *_]):
                pass  # Sierra's compiler wanted the methods named in advance.
            case _:
                advice = did_you_mean(part.head, ("properties", "method")) if isinstance(part, Group) else ""
                advice = advice or "; if this belongs to the method above, that has a ) too many"
                raise self.log.error(f"expected (properties ...) or (method (name) ...){advice}", part)

    def _unused_name(self, name: Name) -> str:
        self._check_spelling(name)
        if name.text in self.procedures or name.text in self.objects:
            raise self.log.error(f"{name.text} is declared twice; rename or remove one", name)
        return name.text

    def _pairs(self, items: list[Form], second: str) -> list[tuple[Name, Form]]:
        names = [self.name_in(item) for item in items[::2]]
        for name in names:
            self._check_spelling(name)
        if len(items) % 2:
            raise self.log.error(f"{names[-1].text} lacks {second}", items[-1])
        return list(zip(names, items[1::2], strict=True))

    def _check_spelling(self, name: Name) -> None:
        """This method refuses a name that cannot be stored.

        A name that is declared may end up in a .sco file or in the game's table of selectors.
        """
        if not _DECLARED_NAME.fullmatch(name.text):
            raise self.log.error(
                f"{name.text[:40]} cannot be a name; "
                "use up to 255 English letters, digits, - and _, and no digit first",
                name,
            )

    def name_in(self, form: Form) -> Name:
        """This method returns a form that has to be a name."""
        if not isinstance(form, Name):
            raise self.log.error("expected a name", form)
        return form


def count_of(variables: dict[str, VariableDeclaration]) -> int:
    """This function returns how many words some variables take."""
    last = next(reversed(variables.values()), None)
    return last.number + last.size if last else 0
