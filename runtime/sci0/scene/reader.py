"""Scene text to forms that remember where they stand."""

import re
from dataclasses import dataclass

from sci0.errors import Sci0Error
from sci0.formats.source import unescape

MAX_SCENE_BYTES = 4 << 20
MAX_NESTING = 100

_TOKEN = re.compile(
    r"""[\s,]*(?:
      (?P<open>\() | (?P<close>\)) | (?P<comment>;.*)
    | (?P<string>"(?:\\[\s\S]|[^"\\])*+" | \{(?:\\[\s\S]|[^}\\])*+\})
    | (?P<letter>`\S)
    | (?P<word>[^\s()";,{}:?]+[:?]?)
    | (?P<stray>\S) | \Z
    )""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"([-+]?)(?:([0-9]{1,12})|(?:\$|0[xX])([0-9a-fA-F]{1,8})|%([01]{1,32}))")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n\s*")


@dataclass(frozen=True)
class Source:
    name: str
    text: str


class SceneError(Sci0Error):
    """`excerpt` is the line itself, with a caret under the place."""

    def __init__(self, problem: str, source: Source, at: int) -> None:
        start = source.text.rfind("\n", 0, at) + 1
        self.line, self.column = source.text.count("\n", 0, at) + 1, at - start + 1
        super().__init__(f"{source.name}:{self.line}:{self.column}: {problem}")
        start = max(start, at - 80)
        shown = "".join(c if c.isprintable() else " " for c in source.text[start : at + 80].partition("\n")[0])
        self.excerpt = f"    {shown}\n    {' ' * (at - start)}^"


@dataclass(slots=True)
class Name:
    text: str
    at: int


@dataclass(slots=True)
class Literal:
    value: int | str
    at: int


@dataclass(slots=True)
class Group:
    items: list["Form"]
    at: int

    @property
    def head(self) -> str:
        """Its first word in lower case, or nothing."""
        return self.items[0].text.lower() if self.items and isinstance(self.items[0], Name) else ""


Form = Name | Literal | Group


def read(source: Source) -> list[Form]:
    stack = [Group([], 0)]
    for match in _TOKEN.finditer(source.text):
        kind = match.lastgroup
        if kind is None or kind == "comment":
            continue
        token, at = match[kind], match.start(kind)
        if kind == "word":
            stack[-1].items.append(_word(token, at, source))
        elif kind == "open":
            if len(stack) > MAX_NESTING:
                raise SceneError(f"brackets nest deeper than the limit of {MAX_NESTING}", source, at)
            stack.append(Group([], at))
            stack[-2].items.append(stack[-1])
        elif kind == "close" and len(stack) > 1:
            stack.pop()
        elif kind == "string":
            stack[-1].items.append(Literal(unescape(_LINE_BREAK.sub(" ", token[1:-1])), at))
        elif kind == "letter":
            stack[-1].items.append(Literal(ord(token[1]), at))
        else:
            raise SceneError("this string is never closed" if token in '"{' else f"unexpected {token}", source, at)
    if len(stack) > 1:
        raise SceneError("this bracket is never closed", source, stack[-1].at)
    return stack[0].items


def _word(token: str, at: int, source: Source) -> Form:
    if number := _NUMBER.fullmatch(token):
        sign, decimal, hexadecimal, binary = number.groups()
        return Literal(int(sign + (decimal or hexadecimal or binary), 10 if decimal else 16 if hexadecimal else 2), at)
    if token[0] in "“”„‘’'":  # noqa: RUF001
        raise SceneError('strings stand between straight double quotes, "like this"', source, at)
    if token[0].isdigit():
        raise SceneError(f"{token[:40]} is not a whole number", source, at)
    return Name(token, at)
