"""What the text forms of pictures and windows share: the header line, words, numbers and strings."""

import re
from collections.abc import Iterator

from sci0.errors import Sci0Error

VERSION = 1
MAX_SOURCE_BYTES = 4 << 20
_WORD = re.compile(r'"(?:\\.|[^"\\])*"|;.*|[^\s";]+|"')
_SPACED_JOIN = re.compile(r'("(?:\\.|[^"\\])*")|(?<!\s)\s*([,=])\s*')
_NEEDS_CARE = re.compile(r'[";]|[,=]\s|\s[,=]')
_INTEGER = re.compile(r"[-+]?[0-9]{1,9}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def header(kind: str) -> str:
    return f"sci0 {kind} {VERSION}"


def statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line that says something, as its number and its words. The first word is in lower case."""
    for number, line in enumerate(text.split("\n"), 1):
        if _NEEDS_CARE.search(line):
            joined = _SPACED_JOIN.sub(lambda match: match[1] or match[2], line)
            words = [word for word in _WORD.findall(joined) if word[0] != ";"]
        else:
            words = line.split()
        if words:
            yield number, [words[0].lower(), *words[1:]]


def source_kind(text: str, name: object) -> str:
    """ "picture" or "window", from the header line."""
    number, words = next(statements(text), (1, []))
    match [word.lower() for word in words]:
        case ["sci0", "picture" | "window" as kind, version]:
            if version != str(VERSION):
                raise Sci0Error(f"{name}:{number}: this sci0 reads version {VERSION} of the format, not {version}")
            return kind
    raise Sci0Error(f"{name}:{number}: a source begins with '{header('picture')}' or '{header('window')}'")


def integer(word: str, low: int = -32768, high: int = 32767) -> int:
    if not _INTEGER.fullmatch(word):
        raise Sci0Error(f"expected a whole number, found {word[:40]!r}")
    if not low <= int(word) <= high:
        raise Sci0Error(f"{word} is out of range: {low} to {high}")
    return int(word)


def quote(text: str) -> str:
    letters = {value: key for key, value in _ESCAPES.items()}
    return '"' + re.sub(r'["\\\n\r\t\xa0]', lambda match: "\\" + letters.get(match[0], match[0]), text) + '"'


def unescape(text: str) -> str:
    """A no-break space, as pasted from a web page, is a space: few fonts have a glyph for it."""
    return re.sub(r"\\(.)|\xa0", lambda match: _ESCAPES.get(match[1], match[1] or " "), text)


def unquote(word: str) -> str:
    if len(word) < 2 or word[0] != '"':
        raise Sci0Error(f"expected text between double quotes, found {word[:40]!r}")
    return unescape(word[1:-1])
