"""These tests cover vocabularies and Said specs."""

import pytest

from sci0 import Game
from sci0.errors import Sci0Error
from sci0.formats import said, vocab
from sci0.formats.vocab import OpcodeName, Rule, Suffix, Table, Vocab, Word

WORDS = [
    Word("door", 0x100, 2),
    Word("doors", 0x100, 2),
    Word("l", 0x800, 1),
    Word("look", 0x800, 1),
    Word("red", 64, 255),
]
GROUPS = {word.text: word.group for word in WORDS}


@pytest.mark.parametrize("number", Vocab)
def test_a_real_vocabulary_round_trips(whole_game, number):
    data = Game(whole_game).read("vocab", number)
    grammar = getattr(vocab, number.name)
    assert grammar.build(grammar.parse(data)) == data


def test_words_share_their_first_letters_and_are_indexed_by_letter():
    data = vocab.WORDS.build(WORDS)
    assert data[6:8] == b"\x34\0"
    assert data[52:65] == b"\0doo\xf2\x10\0\x02" + b"\x04\xf3\x10\0\x02"
    assert vocab.parse_words(data) == WORDS


@pytest.mark.parametrize(
    ("grammar", "parser", "entries", "data"),
    [
        (vocab.SELECTORS, vocab.parse_selectors, ["y", "x"], b"\1\0\6\0\x09\0\1\0y\1\0x"),
        (vocab.KERNEL_NAMES, vocab.parse_kernel_names, ["Load"], b"\1\0\4\0\4\0Load"),
        (vocab.OPCODES, vocab.parse_opcodes, [OpcodeName(1, "bt")], b"\1\0\4\0\4\0\1\0bt"),
        (vocab.CLASSES, vocab.parse_classes, [999, 0], b"\0\0\xe7\3\0\0\0\0"),
        (vocab.SUFFIXES, vocab.parse_suffixes, [Suffix("*s", 0x100, "*", 0x140)], b"*s\0\1\0*\0\1\x40"),
        (vocab.GRAMMAR, vocab.parse_grammar, [Rule(0x130, ((0x146, 4),))], b"\x30\1\x46\1\4\0" + bytes(14)),
    ],
)
def test_tables(grammar, parser, entries, data):
    assert parser(data) == entries
    assert grammar.build(Table(entries)) == data


def test_a_truncated_table_is_refused():
    with pytest.raises(Sci0Error, match="truncated selector table"):
        vocab.parse_selectors(b"\1\0\6\0\x09\0\1\0y")


def test_a_spec_goes_from_words_to_bytes_and_back():
    data = said.build_spec(said.spec_tokens("L / doors [<red]>", GROUPS))
    assert data == b"\0\1\xf2\0\2\xf5\xf8\0\xff\xf6\xf9\xff"
    assert said.SPEC_EXTENT.match(data + b"\0\1\xff")[0] == data
    assert said.spec_text(said.parse_spec(data), said.group_names(WORDS)) == "look/door[<red]>"


def test_a_senseless_spec_can_still_be_shown():
    tokens = said.parse_spec(b"\0\1\0\x09\xf1\x0f\xff\xff")
    assert said.spec_text(tokens, said.group_names(WORDS)) == "look {9}&*"
    assert said.spec_tokens("look {9}&*", GROUPS) == tokens


def test_an_unknown_word_in_a_spec_is_named():
    with pytest.raises(Sci0Error, match="no word 'dor'; did you mean door"):
        said.spec_tokens("look/dor", GROUPS)
