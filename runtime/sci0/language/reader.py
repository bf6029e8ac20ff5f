"""This module reads Sierra's script syntax into forms, each of which remembers where it stands in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sci0.errors import Sci0Error
from sci0.formats.keys import ALT_KEYS, CONTROL_KEYS, FUNCTION_KEYS
from sci0.formats.source import unescape

MAX_SCENE_BYTES = 4 << 20
MAX_NESTING = 100
ARRAY = "[]"  # `[name index]` is read as a group with this head
SAID = "''"  # and `'look/door'` as a group with this one
_EXCERPT_REACH = 80  # characters of a long line that an error shows on each side of its place

_TOKEN = re.compile(
    r"""[\s,]*(?:
      (?P<open>[(\[]) | (?P<close>[)\]]) | (?P<comment>;.*)
    | (?P<quoted>"(?:\\[\s\S]|[^"\\])*+") | (?P<braced>\{(?:\\[\s\S]|[^}\\])*+\}) | (?P<said>'[^'";]*+')
    | (?P<key>`(?:[#^@]\w+|\S))
    | (?P<word>[^\s()\[\]";,{}:?]+[:?]?)
    | (?P<stray>\S) | \Z
    )""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"([-+]?)(?:([0-9]{1,12})|(?:\$|0[xX])([0-9a-fA-F]{1,8})|%([01]{1,32}))")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n\s*")
_BRACED_MARK = re.compile(r'\\(?P<byte>[0-9a-fA-F]{2})|\\(?P<escape>[nrt"\\_}])|\s+|_')
_KEYS = {
    **{f"@{letter}": code for letter, code in ALT_KEYS.items()},
    **{f"^{letter}": code for letter, code in CONTROL_KEYS.items()},
    **{f"#{number % 10}": code for number, code in FUNCTION_KEYS.items()},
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


class SceneError(Sci0Error):
    """This is a mistake at a place in a source. Its `excerpt` is that line, with a caret under the place."""

    def __init__(self, problem: str, source: Source, at: int) -> None:
        source, at = source.locate(at)
        start = source.text.rfind("\n", 0, at) + 1
        self.line = source.text.count("\n", 0, at) + 1
        self.column = at - start + 1
        super().__init__(f"{source.name}:{self.line}:{self.column}: {problem}")
        start = max(start, at - _EXCERPT_REACH)
        shown = "".join(
            c if c.isprintable() else " " for c in source.text[start : at + _EXCERPT_REACH].partition("\n")[0]
        )
        self.excerpt = f"    {shown}\n    {' ' * (at - start)}^"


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


def groups_in(forms: list[Form]) -> Iterator[Group]:
    """This yields the groups among some forms, at any depth."""
    for form in forms:
        if isinstance(form, Group):
            yield form
            yield from groups_in(form.items)


def read(source: Source, start: int = 0) -> list[Form]:
    """This returns the forms of a source. Their places count from `start`."""
    stack = [Group([], 0)]
    for match in _TOKEN.finditer(source.text):
        kind = match.lastgroup
        if kind is None or kind == "comment":
            continue
        token = match[kind]
        at = match.start(kind)
        if kind == "word":
            stack[-1].items.append(_word(token, at, source))
        elif kind == "open":
            if len(stack) > MAX_NESTING:
                raise SceneError(f"brackets nest deeper than the limit of {MAX_NESTING}", source, at)
            stack.append(Group([Name(ARRAY, at)] if token == "[" else [], at))
            stack[-2].items.append(stack[-1])
        elif kind == "close" and len(stack) > 1 and (token == "]") == (stack[-1].head == ARRAY):
            stack.pop()
        elif kind == "quoted":
            stack[-1].items.append(Literal(unescape(_LINE_BREAK.sub(" ", token[1:-1])), at))
        elif kind == "braced":
            stack[-1].items.append(Literal(_BRACED_MARK.sub(_braced_character, token[1:-1]), at))
        elif kind == "said":
            stack[-1].items.append(Group([Name(SAID, at), Literal(token[1:-1], at + 1)], at))
        elif kind == "key":
            stack[-1].items.append(Literal(_key(token[1:], at, source), at))
        else:
            raise SceneError("this string is never closed" if token in '"{' else f"unexpected {token}", source, at)
    if len(stack) > 1:
        raise SceneError("this bracket is never closed", source, stack[-1].at)
    if start:
        _shift(stack[0], start)
    return stack[0].items


def _shift(form: Form, by: int) -> None:
    form.at += by
    for item in form.items if isinstance(form, Group) else ():
        _shift(item, by)


def _braced_character(mark: re.Match[str]) -> str:
    """As in SCI Companion, `_` and each run of white space are one space. Other escapes keep their backslash."""
    if mark["byte"]:
        return bytes.fromhex(mark["byte"]).decode("cp437")
    return unescape(mark[0]) if mark["escape"] else " "


def _key(name: str, at: int, source: Source) -> int:
    """This returns the code of a key that is written after a backquote."""
    if len(name) == 1:
        return ord(name)
    if name.lower() not in _KEYS:
        raise SceneError(
            f"`{name[:40]} is not a key; write `#1 for F1, `#0 for F10, `^c for Ctrl+C or `@a for Alt+A", source, at
        )
    return _KEYS[name.lower()]


def _word(token: str, at: int, source: Source) -> Form:
    if number := _NUMBER.fullmatch(token):
        sign, decimal, hexadecimal, binary = number.groups()
        return Literal(int(sign + (decimal or hexadecimal or binary), 10 if decimal else 16 if hexadecimal else 2), at)
    if token[0] in "“”„‘’'":  # noqa: RUF001
        raise SceneError('strings stand between straight double quotes, "like this"', source, at)
    if token[0].isdigit():
        raise SceneError(f"{token[:40]} is not a whole number", source, at)
    return Name(token, at)
