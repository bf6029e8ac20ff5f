"""This module reads Sierra's script syntax into forms, each of which remembers where it stands in the text.

Scenes and a game's .sc files share the syntax. They differ in a few details, such as the escapes in a string, because a
.sc file must mean exactly what it means to SCI Companion. A `Dialect` holds those details.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.keys import ALT_KEYS, CONTROL_KEYS, FUNCTION_KEYS
from sci0.formats.source import unescape
from sci0.formats.text import as_companion_stores, with_plain_punctuation

MAX_SCENE_BYTES = 4 << 20
MAX_NESTING = 100
ARRAY = "[]"  # `[name index]` is read as a group with this head
SAID = "''"  # and `'look/door'` as a group with this one
ADDRESS = "@"  # In a script, `@[name index]` is read as a group with this head,
SIZE_OF = "&sizeof"  # and `&sizeof name` as a group with this one.
_EXCERPT_REACH = 80  # characters of a long line that an error shows on each side of its place


def _token_pattern(also_ends_a_word: str) -> re.Pattern[str]:
    return re.compile(
        r"""[\s,]*+(?:
          (?P<open>[(\[]) | (?P<close>[)\]]) | (?P<comment>;.*)
        | (?P<quoted>"(?:\\[\s\S]|[^"\\]++)*+") | (?P<braced>\{(?:\\[\s\S]|[^}\\]++)*+\}) | (?P<said>'[^'";]*+')
        | (?P<key>`(?:[#^@]\w+|\S))
        | (?P<word>[^\s()\[\]";,{}:?"""
        + also_ends_a_word
        + r"""]++[:?]?)
        | (?P<stray>\S) | \Z
        )""",
        re.VERBOSE,
    )


_STARTS_OF_A_NUMBER = frozenset("0123456789-+$%")
_NUMBER = re.compile(r"([-+]?)(?:([0-9]{1,12})|(?:\$|0[xX])([0-9a-fA-F]{1,8})|%([01]{1,32}))")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n\s*")
_BRACED_MARK = re.compile(r'\\(?P<byte>[0-9a-fA-F]{2})|\\(?P<escape>[nrt"\\_}])|\s+|_')
_SCRIPT_MARKS = {
    closer: re.compile(rf"\\(?P<byte>[0-9a-fA-F].?)|\\(?P<escape>[nt_{closer}])|\s+|_", re.ASCII | re.DOTALL)
    for closer in '"}'
}
_BYTE_ESCAPE = re.compile("[0-9a-fA-F]{2}")
_KEYS = {
    **{f"@{letter}": code for letter, code in ALT_KEYS.items()},
    **{f"^{letter}": code for letter, code in CONTROL_KEYS.items()},
    **{f"#{number % 10}": code for number, code in FUNCTION_KEYS.items()},
}
_STRAY_PROBLEMS = {
    '"': "this string is never closed",
    "{": "this string is never closed",
    "'": "this Said spec is never closed; a string stands between double quotes",
}
UNSEEN = ""  # the name of lines that sci0 makes up for itself, where the place of an error would help nobody


@dataclass(frozen=True)
class Source:
    """A Source is a named text.

    A place is an offset in it, and the texts that it includes get the offsets after its own.
    """

    name: str
    text: str
    included: list[tuple[int, "Source"]] = field(default_factory=list, compare=False)  # each with its first place

    def include(self, other: "Source") -> int:
        """This gives another text the places after all those in use, and returns the first of them."""
        start, last = self.included[-1] if self.included else (0, self)
        self.included.append((start + len(last.text) + 1, other))
        return self.included[-1][0]

    def locate(self, at: int) -> tuple["Source", int]:
        """This returns the text that a place is in, and the offset in that text."""
        return next(((source, at - start) for start, source in reversed(self.included) if at >= start), (self, at))


class SourceError(Sci0Error):
    """This is a mistake at a place in a source. Its `excerpt` is that line, with a caret under the place."""

    def __init__(self, problem: str, source: Source, at: int) -> None:
        source, at = source.locate(at)
        start = source.text.rfind("\n", 0, at) + 1
        self.problem = problem
        self.at = at
        self.file = Path(source.name)
        self.line = source.text.count("\n", 0, at) + 1
        self.column = at - start + 1
        super().__init__(f"{source.name}:{self.line}:{self.column}: {problem}")
        start = max(start, at - _EXCERPT_REACH)
        line = source.text[start : at + _EXCERPT_REACH].partition("\n")[0]
        shown = "".join(character if character.isprintable() else " " for character in line)
        self.excerpt = f"    {shown}\n    {' ' * (at - start)}^"


class SceneError(SourceError):
    """This is a mistake at a place in a scene."""


@dataclass(slots=True)
class Name:
    """A Name is any word that is not a number, such as `ego`, `init:` or `#title`."""

    text: str
    at: int


@dataclass(slots=True)
class Literal:
    """A Literal is a number, a string or a key."""

    value: int | str
    at: int


class QuotedText(Literal):
    """This is a script's string between double quotes, which `(text# n)` moves to a text resource."""

    __slots__ = ()


@dataclass(slots=True)
class Group:
    """A Group is the forms between two brackets."""

    items: list["Form"]
    at: int

    @property
    def head(self) -> str:
        """This is the group's first word in lower case, or empty if it does not begin with a word."""
        return self.items[0].text.lower() if self.items and isinstance(self.items[0], Name) else ""


Form = Name | Literal | Group


class UnbalancedBrackets(Sci0Error):
    """This is the cause of a SourceError about a bracket too many or too few. `forms` were read before it."""

    def __init__(self, problem: str, forms: list[Form]) -> None:
        super().__init__(problem)
        self.forms = forms


def groups_in(forms: list[Form]) -> Iterator[Group]:
    """This yields the groups among some forms, at any depth."""
    for form in forms:
        if isinstance(form, Group):
            yield form
            yield from groups_in(form.items)


def _scene_string(token: str, at: int) -> Literal:
    if token[0] == '"':
        return Literal(unescape(_LINE_BREAK.sub(" ", token[1:-1])), at)
    return Literal(_BRACED_MARK.sub(_braced_character, token[1:-1]), at)


def _braced_character(mark: re.Match[str]) -> str:
    """This function returns what a mark in a scene's braced string stands for.

    As in SCI Companion, `_` and each run of white space are one space. Other escapes keep their backslash.
    """
    if mark["byte"]:
        return bytes.fromhex(mark["byte"]).decode("cp437")
    return unescape(mark[0]) if mark["escape"] else " "


def _script_string(token: str, at: int) -> Literal:
    """This function reads a script's string as SCI Companion does.

    SCI Companion stores the bytes of a Windows-1252 file as they are. The literal shows them in code page 437.
    """
    characters = token[1:-1]
    if not characters.isascii():
        characters = as_companion_stores(characters).decode("cp437")
    text = _SCRIPT_MARKS[token[-1]].sub(_script_character, characters)
    return QuotedText(text, at) if token[0] == '"' else Literal(text, at)


def _plain_script_string(token: str, at: int) -> Literal:
    """This function reads a script's string, with plain punctuation in place of a word processor's."""
    return _script_string(with_plain_punctuation(token), at)


def _script_character(mark: re.Match[str]) -> str:
    """This function returns what an escape or a space in a script's string stands for.

    SCI Companion drops an escape that has only one hexadecimal digit, along with the character after it.
    """
    if mark["byte"]:
        return bytes.fromhex(mark["byte"]).decode("cp437") if _BYTE_ESCAPE.fullmatch(mark["byte"]) else ""
    return unescape(mark[0]) if mark["escape"] else " "


def _scene_key(name: str) -> int:
    """This function returns the code of a key that is written after a backquote."""
    if len(name) == 1:
        return ord(name)
    if name.lower() not in _KEYS:
        raise Sci0Error(f"`{name[:40]} is not a key; write `#1 for F1, `#0 for F10, `^c for Ctrl+C or `@a for Alt+A")
    return _KEYS[name.lower()]


def _script_key(name: str) -> int:
    """This function returns the code of a key in a script. SCI Companion takes a small letter for its capital."""
    return _scene_key(name.upper() if name.isascii() else name)


@dataclass(frozen=True)
class Dialect:
    """A dialect holds what differs between the text of a scene and that of a script."""

    tokens: re.Pattern[str]
    string: Callable[[str, int], Literal]
    key: Callable[[str], int]
    prefixes: tuple[str, ...]  # the words that make one group with the form after them
    names_may_begin_with_a_digit: bool  # as the names of files may
    error: type[SourceError]


SCENE = Dialect(_token_pattern(""), _scene_string, _scene_key, (), False, SceneError)
SCRIPT = Dialect(_token_pattern("'"), _plain_script_string, _script_key, (ADDRESS, SIZE_OF), True, SourceError)
VERBATIM_SCRIPT = replace(SCRIPT, string=_script_string)  # SCI Companion itself keeps pasted punctuation.


def read(source: Source, start: int = 0, dialect: Dialect = SCENE) -> list[Form]:
    """This function returns the forms of a source. Their places count from `start`."""
    top = Group([], 0)
    open_groups = [top]
    items = top.items
    prefixes: list[tuple[list[Form], int]] = []
    at = 0
    try:
        for match in dialect.tokens.finditer(source.text):
            kind = match.lastgroup
            if kind is None or kind == "comment":
                continue
            token = match[kind]
            at = match.start(kind)
            if kind == "word":
                if token in dialect.prefixes:
                    prefixes.append((items, len(items)))
                items.append(_word(token, at, dialect))
            elif kind == "open":
                if len(open_groups) > MAX_NESTING:
                    raise Sci0Error(f"brackets nest deeper than the limit of {MAX_NESTING}")
                open_groups.append(Group([Name(ARRAY, at)] if token == "[" else [], at))
                items.append(open_groups[-1])
                items = open_groups[-1].items
            elif kind == "close":
                if open_groups[-1] is top or (token == "]") != (source.text[open_groups[-1].at] == "["):
                    raise UnbalancedBrackets(f"unexpected {token}", top.items)
                open_groups.pop()
                items = open_groups[-1].items
            elif kind in ("quoted", "braced"):
                items.append(dialect.string(token, at))
            elif kind == "said":
                items.append(Group([Name(SAID, at), Literal(token[1:-1], at + 1)], at))
            elif kind == "key":
                items.append(Literal(dialect.key(token[1:]), at))
            else:
                raise Sci0Error(_STRAY_PROBLEMS.get(token, f"unexpected {token}"))
        if open_groups[-1] is not top:
            at = open_groups[-1].at
            raise UnbalancedBrackets("this bracket is never closed", top.items)
    except Sci0Error as error:
        raise dialect.error(str(error), source, at) from error
    for items, index in reversed(prefixes):
        if index + 1 < len(items) and not _is_prefixed(items[index + 1], dialect):
            items[index : index + 2] = [Group(items[index : index + 2], items[index].at)]
    if start:
        _shift(top, start)
    return top.items


def _is_prefixed(form: Form, dialect: Dialect) -> bool:
    """This function tells whether a form has a prefix.

    A prefix does not join a form that has a prefix already, so that a row of them cannot nest without limit.
    """
    return isinstance(form, Group) and form.head in dialect.prefixes


def _shift(form: Form, by: int) -> None:
    form.at += by
    for item in form.items if isinstance(form, Group) else ():
        _shift(item, by)


def _word(token: str, at: int, dialect: Dialect) -> Form:
    if token[0] in _STARTS_OF_A_NUMBER and (number := _NUMBER.fullmatch(token)):
        sign, decimal, hexadecimal, binary = number.groups()
        if decimal:
            return Literal(int(sign + decimal), at)
        return Literal(int(sign + hexadecimal, 16) if hexadecimal else int(sign + binary, 2), at)
    if token[0] in "“”„‘’'":  # noqa: RUF001
        raise Sci0Error('strings stand between straight double quotes, "like this"')
    if token[0].isdigit() and not dialect.names_may_begin_with_a_digit:
        raise Sci0Error(f"{token[:40]} is not a whole number")
    return Name(token, at)
