"""This module builds the text parser's words, suffixes and grammar for our own games, from text."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TypeVar

from sci0.errors import Sci0Error, blame, suggest
from sci0.files import read_text
from sci0.formats import vocab
from sci0.formats.container import Key
from sci0.formats.said import ANY_WORD, NO_WORD
from sci0.formats.source import statements
from sci0.formats.vocab import Rule, Suffix, Table, Vocab, Word, WordClass

T = TypeVar("T")

_CLASSES = {name.lower(): int(value) for name, value in WordClass.__members__.items()}
_ROLES = {"head": 0x141, "direct": 0x142, "indirect": 0x143, "modifier": 0x144, "ignored": 0x145}
_ONE_WORD = 0x146  # the role of a rule's only part, where that is a set of word classes
_FIRST_SYMBOL, _START = 0x12F, 0x13F  # symbols stay below the roles' numbers
_NO_MORE_RULES, _NO_MORE_SUFFIXES = bytes(20), b"\0" + b"\xff" * 10


def parser_vocabularies(files: Mapping[str, Path]) -> dict[Key, bytes]:
    """This function builds the parser's three vocab resources.

    The interpreter wants all three, so one whose file is missing is built empty.
    """
    return {
        Key("vocab", Vocab.WORDS): _words(files.get("words.txt")),
        Key("vocab", Vocab.SUFFIXES): _suffixes(files.get("suffixes.txt")),
        Key("vocab", Vocab.GRAMMAR): _grammar(files.get("grammar.txt")),
    }


def _each_line(path: Path | None, convert: Callable[[list[str]], T]) -> list[T]:
    converted = []
    for number, words in statements(read_text(path) if path else ""):
        with blame(f"{path}:{number}"):
            converted.append(convert(words))
    return converted


def _look_up(name: str, known: Mapping[str, int]) -> int:
    if name not in known:
        raise Sci0Error(f"{name!r} means nothing here{suggest(name, known)}")
    return known[name]


def _classes(names: str) -> int:
    return reduce(or_, (_look_up(name, _CLASSES) for name in names.split("+")))


def _words(path: Path | None) -> bytes:
    """This function builds the words. A line is a group of synonyms: `noun+imperative_verb light`."""
    words = {"*": Word("*", 0, ANY_WORD), "!*": Word("!*", 0, NO_WORD)}
    for group, (classes, texts) in enumerate(_each_line(path, lambda line: (_classes(line[0]), line[1:])), 1):
        for text in texts:
            if text in words:
                raise Sci0Error(f"{path}: {text!r} is in two groups")
            words[text] = Word(text, classes, group)
    return vocab.WORDS.build(sorted(words.values()))


def _suffixes(path: Path | None) -> bytes:
    """This function builds the suffixes. A line is `*ies noun from *y noun`."""

    def suffix(line: list[str]) -> Suffix:
        match line:
            case [pattern, classes, "from", root, root_classes]:
                return Suffix(pattern, _classes(classes), root, _classes(root_classes))
        raise Sci0Error("expected a line such as: *ies noun from *y noun")

    return vocab.SUFFIXES.build(Table(_each_line(path, suffix), _NO_MORE_SUFFIXES))


def _grammar(path: Path | None) -> bytes:
    """This function builds the grammar.

    A line is `phrase head:noun` or `noun word:noun+pronoun`. The first line's phrase is a whole sentence.
    """
    names = dict.fromkeys(_each_line(path, lambda line: line[0]))
    if len(names) > _START - _FIRST_SYMBOL:
        raise Sci0Error(f"{path}: a grammar has at most {_START - _FIRST_SYMBOL} kinds of phrase")
    symbols = {name: number for number, name in enumerate(names, _FIRST_SYMBOL)}

    def part(text: str) -> tuple[int, int]:
        role, _, name = text.partition(":")
        return (_ONE_WORD, _classes(name)) if role == "word" else (_look_up(role, _ROLES), _look_up(name, symbols))

    def rule(line: list[str]) -> Rule:
        if not 1 <= len(line[1:]) <= 4:
            raise Sci0Error("a rule has from one to four parts")
        return Rule(symbols[line[0]], tuple(map(part, line[1:])))

    start = Rule(_START, ((_ROLES["head"], _FIRST_SYMBOL),))
    return vocab.GRAMMAR.build(Table([start, *_each_line(path, rule)], _NO_MORE_RULES))
