"""The vocab resources hold the text parser's words, suffixes and grammar, and the tables that compilers use."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import lru_cache
from itertools import takewhile
from os.path import commonprefix
from string import ascii_lowercase
from typing import Any, Generic, NamedTuple, TypeVar

from construct import (
    Array,
    Check,
    GreedyBytes,
    GreedyRange,
    Int16ub,
    Int16ul,
    Padded,
    Padding,
    Prefixed,
    Rebuild,
    Sequence,
    Struct,
    len_,
    this,
)

from sci0.formats.grammar import STRING, Grammar, OffsetTable, adapt, parse, to_cp437

T = TypeVar("T")

_TABLES_KEPT = 4  # A parsed table is shared by all who ask for it, so nobody may change it.


class Vocab(IntEnum):
    """These are the numbers of the vocab resources."""

    WORDS = 0
    GRAMMAR = 900
    SUFFIXES = 901
    OFFSETS = 994
    CLASSES = 996
    SELECTORS = 997
    OPCODES = 998
    KERNEL_NAMES = 999


class WordClass(IntFlag):
    """These are the parts of speech. A word may be several at once."""

    NUMBER = 0x001
    PUNCTUATION = 0x002
    CONJUNCTION = 0x004
    ASSOCIATION = 0x008
    PREPOSITION = 0x010
    ARTICLE = 0x020
    ADJECTIVE = 0x040
    PRONOUN = 0x080
    NOUN = 0x100
    INDICATIVE_VERB = 0x200
    ADVERB = 0x400
    IMPERATIVE_VERB = 0x800


class Word(NamedTuple):
    """This is a word that the player can type."""

    text: str
    classes: int  # of WordClass
    group: int  # which its synonyms share; all that a Said spec knows of it


class Suffix(NamedTuple):
    """A suffix lets the parser understand a word, such as "berries", from a root that it knows, such as "berry".

    A word that fits `pattern` (`*ies`) has the word classes `classes`, if its `root` (`*y`) has one of `root_classes`.
    """

    pattern: str
    classes: int
    root: str
    root_classes: int


class Rule(NamedTuple):
    """A rule is one way to make the phrase `symbol`, from up to four parts. Each is a role and its symbol."""

    symbol: int
    parts: tuple[tuple[int, int], ...]


class OpcodeName(NamedTuple):
    """This is an entry of vocab.998, which only the interpreter's debugger reads."""

    kind: int
    name: str


@dataclass(frozen=True)
class Table(Generic[T]):
    """A table is what the grammars here parse to and build from. Only the words and the offsets are plain lists."""

    entries: list[T]
    trailer: bytes = b""  # the end mark, and whatever padding the tool that wrote it left


def _record(kind: Callable[..., Any], *fields: Grammar) -> Grammar:
    return adapt(Sequence(*fields), lambda values: kind(*values), list)


def _table(*fields: Grammar) -> Grammar:
    return adapt(
        Struct(*fields, "trailer" / GreedyBytes),
        lambda table: Table(list(table.entries), table.trailer),
        lambda table: dict(vars(table)),
    )


def _names(entry: Grammar, uncounted: int = 0) -> Grammar:
    return _table(
        "count" / Rebuild(Int16ul, len_(this.entries) - uncounted),
        "entries" / OffsetTable(lambda table: table.count + uncounted, entry),
    )


# A packed word has a byte for the number of characters that it shares with the word before. Its other characters
# follow, and then twelve bits each of classes and group. A pattern cuts the words apart, as Construct is slow at it.
_PACKED_WORD = re.compile(rb"(.)([\x00-\x7f]*+)([\x80-\xff])(...)|.*", re.DOTALL)
_LAST_CHARACTER = 0x80  # This is added to the code of a word's last character.
_GROUP_BITS = 12
_MEANING_BYTES = 3
_LETTER_INDEX = Array(len(ascii_lowercase), Int16ul)  # where each letter's first word lies, or 0


class _PackedWord(NamedTuple):
    """A packed word has only the characters that come after those which it shares with the word before."""

    shared: int
    ending: str
    meaning: int

    def to_bytes(self) -> bytes:
        *others, last = self.ending.encode("ascii")
        return bytes([self.shared, *others, last + _LAST_CHARACTER]) + self.meaning.to_bytes(_MEANING_BYTES)

    @property
    def size(self) -> int:
        return 1 + len(self.ending) + _MEANING_BYTES


def _split_words(data: bytes) -> list[_PackedWord]:
    """This function cuts a word list into its packed words. Bytes at the end that make no whole word are padding."""
    return [
        _PackedWord(shared[0], others.decode("ascii") + chr(last[0] - _LAST_CHARACTER), int.from_bytes(meaning))
        for shared, others, last, meaning in _PACKED_WORD.findall(data)
        if last
    ]


_PACKED_WORDS = Sequence(
    _LETTER_INDEX, adapt(GreedyBytes, _split_words, lambda words: b"".join(word.to_bytes() for word in words))
)


def _unpack_words(packed: Iterable[_PackedWord]) -> list[Word]:
    words = []
    text = ""
    for shared, ending, meaning in packed:
        text = text[:shared] + ending
        words.append(Word(text, *divmod(meaning, 1 << _GROUP_BITS)))
    return words


def _pack_words(words: Iterable[Word]) -> tuple[list[int], list[_PackedWord]]:
    packed = []
    starts: dict[str, int] = {}
    previous = ""
    at = _LETTER_INDEX.sizeof()
    for text, classes, group in words:
        shared = len(commonprefix([previous, text[:-1]]))  # noqa: RUF071
        packed.append(_PackedWord(shared, text[shared:], classes << _GROUP_BITS | group))
        starts.setdefault(text[0], at)
        previous = text
        at += packed[-1].size
    return [starts.get(letter, 0) for letter in ascii_lowercase], packed


def size_of_words(words: Iterable[Word]) -> int:
    """This function returns how many bytes a vocab.000 of some words has."""
    return _LETTER_INDEX.sizeof() + sum(word.size for word in _pack_words(words)[1])


_TEXT = adapt(GreedyBytes, lambda raw: raw.decode("cp437"), to_cp437)
_SUFFIX = _record(Suffix, STRING, Int16ub, STRING, Int16ub)
_RULE = adapt(
    Padded(20, Struct("symbol" / Int16ul, Check(this.symbol != 0), "parts" / Array(4, Array(2, Int16ul)))),
    lambda rule: Rule(rule.symbol, tuple(takewhile(lambda part: part[0], map(tuple, rule.parts)))),
    lambda rule: {"symbol": rule.symbol, "parts": [*rule.parts, *[(0, 0)] * (4 - len(rule.parts))]},
)
_CLASS = adapt(Sequence(Padding(2), Int16ul), lambda entry: entry[1], lambda script: [None, script])

WORDS = adapt(_PACKED_WORDS, lambda parts: _unpack_words(parts[1]), _pack_words)
GRAMMAR = _table("entries" / GreedyRange(_RULE))
SUFFIXES = _table("entries" / GreedyRange(_SUFFIX))
OFFSETS = GreedyRange(Int16ul)
CLASSES = _table("entries" / GreedyRange(_CLASS))
SELECTORS = _names(Prefixed(Int16ul, _TEXT), uncounted=1)
OPCODES = _names(Prefixed(Int16ul, _record(OpcodeName, Int16ul, _TEXT)))
KERNEL_NAMES = _names(Prefixed(Int16ul, _TEXT))


@lru_cache(maxsize=_TABLES_KEPT)
def parse_words(data: bytes) -> list[Word]:
    return list(parse(WORDS, data, "word list"))


def parse_findable_words(data: bytes) -> list[Word]:
    """This function returns the words that the interpreter can find when a player types them.

    It searches only the first run of words that begin alike. In the order `doll dyvorce dog`, which editors have been
    known to write, it never finds `dog`.
    """
    packed = parse(_PACKED_WORDS, data, "word list")[1]
    found = []
    beginnings: set[str] = set()
    repeated = ""
    for (shared, _, _), word in zip(packed, _unpack_words(packed), strict=True):
        new = [word.text[:end] for end in range(shared + 1, len(word.text) + 1)]
        if not repeated or shared < len(repeated):
            repeated = next((beginning for beginning in new if beginning in beginnings), "")
        beginnings.update(new)
        if not repeated:
            found.append(word)
    return found


def parse_grammar(data: bytes) -> list[Rule]:
    """This function returns the parser's rules in the order that they are tried. The first says what a sentence is."""
    return list(parse(GRAMMAR, data, "grammar").entries)


def parse_suffixes(data: bytes) -> list[Suffix]:
    return list(takewhile(lambda suffix: suffix.pattern, parse(SUFFIXES, data, "suffix list").entries))


def parse_offsets(data: bytes) -> list[int]:
    """This function returns the places of the properties that the interpreter reads without a selector.

    Each place is counted in words from the start of an object.
    """
    return list(parse(OFFSETS, data, "offset table"))


@lru_cache(maxsize=_TABLES_KEPT)
def parse_classes(data: bytes) -> list[int]:
    """This function returns the number of the script that holds each class, in the order of the classes' numbers."""
    return list(parse(CLASSES, data, "class table").entries)


@lru_cache(maxsize=_TABLES_KEPT)
def parse_selectors(data: bytes) -> list[str]:
    return list(parse(SELECTORS, data, "selector table").entries)


def parse_opcodes(data: bytes) -> list[OpcodeName]:
    return list(parse(OPCODES, data, "opcode table").entries)


@lru_cache(maxsize=_TABLES_KEPT)
def parse_kernel_names(data: bytes) -> list[str]:
    return list(parse(KERNEL_NAMES, data, "kernel table").entries)
