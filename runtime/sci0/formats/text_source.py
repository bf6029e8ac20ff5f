"""This module turns a text resource, or the parser's words, into lines that people edit, and those lines back.

Each line begins with a number, because compiled scripts know a text's entries and the words' groups only by number.
A line that begins with a semicolon is a comment.
"""

import re
from collections.abc import Iterator
from itertools import count, groupby
from operator import attrgetter

from sci0.errors import Sci0Error, blame, suggest
from sci0.formats import vocab
from sci0.formats.text import (
    MOST_PACKED_BYTES,
    PASTED_PUNCTUATION,
    as_companion_stores,
    parse_text,
    with_plain_punctuation,
)
from sci0.formats.vocab import Word, WordClass

_HIGHEST_GROUP = 0xFFF
_LONGEST_WORD = 255  # characters, of which a byte counts those that a word shares with the one before

_NO_CLASS = "no-class"
_CLASSES = {str(word_class.name).lower().replace("_", "-"): int(word_class) for word_class in WordClass}
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_ESCAPED = {character: f"\\{letter}" for letter, character in _ESCAPES.items()}
_PIECE = re.compile(r"\\x([0-9a-fA-F]{2})|\\(.?)|([^\\]+)")
_NUMBERED_LINE = re.compile(r"([0-9]{1,5})\s*(.*)")
_ENTRY = re.compile(r'"((?:\\.|[^"\\])*+)"\s*(?:;.*)?')


def _escaped(data: bytes, separators: str = "") -> str:
    """This function spells some bytes as SCI Companion shows them, with escapes for those that would not come back."""
    return "".join(_escaped_byte(byte, separators) for byte in data)


def _escaped_byte(byte: int, separators: str) -> str:
    character = bytes([byte]).decode("windows-1252", "ignore")
    if character in _ESCAPED:
        return _ESCAPED[character]
    is_plain = character and character.isprintable() and not PASTED_PUNCTUATION.match(character)
    return character if is_plain and character not in separators else f"\\x{byte:02x}"


def _unescaped(text: str) -> bytes:
    """This function returns the bytes that a text with backslash escapes stands for."""
    data = bytearray()
    for byte, letter, plain in _PIECE.findall(text):
        if byte:
            data += bytes.fromhex(byte)
        elif plain:
            data += as_companion_stores(with_plain_punctuation(plain))
        elif letter in _ESCAPES:
            data += _ESCAPES[letter].encode()
        else:
            raise Sci0Error(f"\\{letter} means nothing; write a backslash as \\\\")
    return bytes(data)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """This generator yields each line that says something, after its line number."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith(";"):
            yield number, line


def dump_text(data: bytes) -> Iterator[str]:
    """This generator yields a line for each entry of a text resource."""
    for number, entry in enumerate(parse_text(data)):
        spelling = _escaped(entry.encode("cp437"))
        yield f'{number:4} "{spelling}"'


def compile_text(text: str, name: object) -> bytes:
    """This function builds a text resource. An entry whose number is left out is empty, so the others keep theirs."""
    entries: dict[int, bytes] = {}
    for line_number, line in _lines(text):
        with blame(f"{name}:{line_number}"):
            numbered = _NUMBERED_LINE.fullmatch(line)
            entry = _ENTRY.fullmatch(numbered[2]) if numbered else None
            if not numbered or not entry:
                example = f'{max(entries, default=-1) + 1} "Text."'
                raise Sci0Error(f'expected a line such as {example}; inside the text, write a double quote as \\"')
            if int(numbered[1]) in entries:
                raise Sci0Error(f"there is an entry {int(numbered[1])} already; give this one another number")
            entries[int(numbered[1])] = _unescaped(entry[1])
            if b"\0" in entries[int(numbered[1])]:
                raise Sci0Error("a text cannot hold \\x00, which ends an entry")
    data = b"".join(entries.get(number, b"") + b"\0" for number in range(max(entries, default=-1) + 1))
    if len(data) > MOST_PACKED_BYTES:
        raise Sci0Error(f"{name}: this makes {len(data):,} bytes, and the limit is {MOST_PACKED_BYTES:,}")
    return data


def class_names(classes: int) -> str:
    """This function returns the names of some word classes, joined by plus signs."""
    return "+".join(name for name, bit in _CLASSES.items() if classes & bit) or _NO_CLASS


def dump_words(data: bytes) -> Iterator[str]:
    """This generator yields a line for each group of synonyms, with the group's words sorted by class."""
    words = sorted(vocab.parse_words(data), key=attrgetter("group", "classes"))
    for group, synonyms in groupby(words, attrgetter("group")):
        parts = [
            f"{class_names(classes)}: {' '.join(_escaped(word.text.encode(), ' ;:,') for word in same_class)}"
            for classes, same_class in groupby(synonyms, attrgetter("classes"))
        ]
        yield f"{group:4} {'; '.join(parts)}"


def compile_words(text: str, name: object) -> bytes:
    """This function builds vocab.000."""
    lines = list(_lines(text))
    words: dict[str, Word] = {}
    for line_number, line in lines:
        with blame(f"{name}:{line_number}"):
            numbered = _NUMBERED_LINE.fullmatch(line)
            if not numbered or int(numbered[1]) > _HIGHEST_GROUP:
                taken = {int(match[1]) for _, other in lines if (match := _NUMBERED_LINE.fullmatch(other))}
                free = next(group for group in count(1) if group not in taken)
                raise Sci0Error(f"a line begins with its group's number, up to {_HIGHEST_GROUP}; {free} is free")
            for word in _words_in(numbered[2], int(numbered[1])):
                if word.text in words:
                    raise Sci0Error(f"{word.text!r} is in group {words[word.text].group} already; remove one of them")
                words[word.text] = word
    if vocab.size_of_words(sorted(words.values())) > MOST_PACKED_BYTES:
        raise Sci0Error(f"{name}: these words are over the limit of {MOST_PACKED_BYTES:,} bytes")
    return vocab.WORDS.build(sorted(words.values()))


def _words_in(line: str, group: int) -> Iterator[Word]:
    """This generator yields the words of one line.

    A line has parts such as `noun+adjective: light bright`, between semicolons. A comment may follow the last.
    """
    for index, part in enumerate(line.split(";")):
        names, colon, texts = part.partition(":")
        if not colon and index:
            return
        if not colon or not texts.split():
            raise Sci0Error("expected classes, a colon and words, as in noun+imperative-verb: light")
        classes = sum({_class_named(name.strip().lower()) for name in names.split("+")})
        for text in texts.replace(",", " ").split():
            spelling = _unescaped(text).lower()
            if not spelling.isascii() or len(spelling) > _LONGEST_WORD:
                raise Sci0Error(f"the parser knows only words of plain English letters, which {text[:40]!r} is not")
            yield Word(spelling.decode(), classes, group)


def _class_named(name: str) -> int:
    if name != _NO_CLASS and name not in _CLASSES:
        advice = suggest(name, _CLASSES) or f"; the classes are {', '.join(_CLASSES)}"
        raise Sci0Error(f"there is no word class {name[:40]!r}{advice}")
    return _CLASSES.get(name, 0)
