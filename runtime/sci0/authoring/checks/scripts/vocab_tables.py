"""This rule finds vocab resources that are damaged or cut short.

Most of these tables are plain rows of entries, so one that is cut short still parses. The game then loses words or
classes, and the other rules go quiet. So each table is also checked for the sign that it is whole.
"""

import io
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sci0.authoring.checks.findings import Finding
from sci0.errors import Sci0Error
from sci0.formats import vocab
from sci0.formats.game import Game
from sci0.formats.vocab import Vocab

_LETTER_INDEX = struct.Struct("<26H")  # vocab.000 begins with the offset of each letter's first word.
_CLASS_BYTES = 4  # of one entry in the class table
_OFFSET_COUNT = 48  # entries in the offset table of 0.000.685
_WITHOUT_SELECTORS = "Without it, the scripts cannot be compiled, and most mistakes in them cannot be found."
_RESTORE = "Restore it from a backup, or from the template that the game was made from."


def _has_all_words(data: bytes) -> bool:
    vocab.parse_words(data)
    stream = io.BytesIO(data)
    vocab.WORDS.parse_stream(stream)
    ends_within_a_word = any(stream.read())
    return not ends_within_a_word and max(_LETTER_INDEX.unpack_from(data)) < len(data)


def _has_all_rules(data: bytes) -> bool:
    """This function says whether the parser's grammar is whole. A whole one ends with a rule whose symbol is 0."""
    return bool(vocab.GRAMMAR.parse(data).trailer.startswith(b"\0\0"))


def _has_all_suffixes(data: bytes) -> bool:
    """This function says whether the table of suffixes is whole. A whole one ends with an empty suffix."""
    table = vocab.SUFFIXES.parse(data)
    return bool(table.trailer.startswith(b"\0")) or any(not suffix.pattern for suffix in table.entries)


def _has_all_offsets(data: bytes) -> bool:
    return len(vocab.parse_offsets(data)) >= _OFFSET_COUNT


def _has_all_classes(data: bytes) -> bool:
    """This function says whether the class table has entries, and does not end in the middle of one.

    A class table that is cut between two entries shows as `stale-script`, in the scripts whose classes it lost.
    """
    return bool(data) and len(data) % _CLASS_BYTES == 0


class _VocabTable(NamedTuple):
    """This class says how to check one vocab resource, and what follows if it is damaged.

    The resource is damaged if `is_whole` gives something false for its bytes, or fails.
    """

    name: str
    is_whole: Callable[[bytes], object]
    consequence: str


_TABLES = {
    Vocab.WORDS: _VocabTable("word list", _has_all_words, "The player cannot type the words that are lost."),
    Vocab.GRAMMAR: _VocabTable("grammar", _has_all_rules, "The parser will refuse good sentences, or crash."),
    Vocab.SUFFIXES: _VocabTable("suffix list", _has_all_suffixes, "The parser will refuse good words, or crash."),
    Vocab.OFFSETS: _VocabTable("offset table", _has_all_offsets, "The interpreter will read the wrong properties."),
    Vocab.CLASSES: _VocabTable("class table", _has_all_classes, "The interpreter cannot find the lost classes."),
    Vocab.SELECTORS: _VocabTable("selector table", vocab.parse_selectors, _WITHOUT_SELECTORS),
    Vocab.OPCODES: _VocabTable("table of opcode names", vocab.parse_opcodes, "The interpreter's debugger needs it."),
    Vocab.KERNEL_NAMES: _VocabTable(
        "table of kernel names", vocab.parse_kernel_names, "SCI Companion needs it to compile the scripts."
    ),
}


def check_vocab_tables(game: Game) -> Iterator[Finding]:
    """This function checks the tables of an SCI0 game.

    A table that cannot be unpacked has a finding of its own. A missing one stops the game from starting, which is
    reported too. Only the selector table is needed by the other rules but not by the game.
    """
    for number, table in _TABLES.items():
        try:
            data = game.read("vocab", number)
        except Sci0Error:
            continue
        if not _is_whole(table, data):
            message = f"The {table.name} is damaged or cut short. {table.consequence} {_RESTORE}"
            yield Finding("vocab", int(number), "malformed", "error", message)
    if game.has("script", 0) and not game.has("vocab", Vocab.SELECTORS):
        message = f"The game has no selector table. {_WITHOUT_SELECTORS} {_RESTORE}"
        yield Finding("vocab", int(Vocab.SELECTORS), "missing-resource", "warning", message)


def _is_whole(table: _VocabTable, data: bytes) -> bool:
    try:
        return bool(table.is_whole(data))
    except Sci0Error:
        return False
