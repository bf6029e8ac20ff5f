"""This module reads what picture sources and window sources share: the header line, words, numbers and strings."""

import re
from collections.abc import Iterator

from sci0.errors import Sci0Error

VERSION = 1
MAX_SOURCE_BYTES = 4 << 20
QUOTED_LENGTH = 40  # characters of a wrong word that an error repeats

# A word is a quoted string, a comment, a run of other characters, or a quote that is never closed.
_WORD = re.compile(r'"(?:\\.|[^"\\])*"|;.*|[^\s";]+|"')
# Outside strings, spaces round a comma or an equals sign are dropped, so that "10, 20" is one word.
_SPACED_JOIN = re.compile(r'("(?:\\.|[^"\\])*")|(?<!\s)\s*([,=])\s*')
# A line with none of these can simply be split at its spaces, which is much faster.
_NEEDS_CARE = re.compile(r'[";]|[,=]\s|\s[,=]')
_INTEGER = re.compile(r"[-+]?[0-9]{1,9}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def header(kind: str) -> str:
    """This function returns the line with which the source of a "picture" or a "window" begins."""
    return f"sci0 {kind} {VERSION}"


def statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """This function yields the number and the words of each line that has any. The first word is put in lower case."""
    for number, line in enumerate(text.split("\n"), 1):
        if _NEEDS_CARE.search(line):
            joined = _SPACED_JOIN.sub(lambda match: match[1] or match[2], line)
            words = [word for word in _WORD.findall(joined) if word[0] != ";"]
        else:
            words = line.split()
        if words:
            yield number, [words[0].lower(), *words[1:]]


def source_kind(text: str, name: object) -> str:
    """This function returns "picture" or "window", as the header line says. Errors call the source `name`."""
    number, words = next(statements(text), (1, []))
    match [word.lower() for word in words]:
        case ["sci0", "picture" | "window" as kind, version]:
            if version != str(VERSION):
                raise Sci0Error(f"{name}:{number}: this sci0 reads version {VERSION} of the format, not {version}")
            return kind
    raise Sci0Error(f"{name}:{number}: a source begins with '{header('picture')}' or '{header('window')}'")


def integer(word: str, low: int = -32768, high: int = 32767) -> int:
    """This function reads a whole number from `low` to `high`, inclusive."""
    if not _INTEGER.fullmatch(word):
        raise Sci0Error(f"expected a whole number, found {word[:QUOTED_LENGTH]!r}")
    if not low <= int(word) <= high:
        raise Sci0Error(f"{word} is out of range: {low} to {high}")
    return int(word)


def quote(text: str) -> str:
    """This function puts a text between double quotes, with the escapes that `unquote` undoes."""
    escape_letters = {value: key for key, value in _ESCAPES.items()}
    return '"' + re.sub(r'["\\\n\r\t\xa0]', lambda match: "\\" + escape_letters.get(match[0], match[0]), text) + '"'


def unescape(text: str) -> str:
    """This function undoes backslash escapes.

    A no-break space, as pasted from a web page, becomes a plain space, because few fonts have a glyph for it.
    """
    return re.sub(r"\\(.)|\xa0", lambda match: _ESCAPES.get(match[1], match[1] or " "), text)


def unquote(word: str) -> str:
    if len(word) < 2 or word[0] != '"':
        raise Sci0Error(f"expected text between double quotes, found {word[:QUOTED_LENGTH]!r}")
    return unescape(word[1:-1])
