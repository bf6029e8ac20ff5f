"""These tests cover the text parser. `tools.comparisons.parser --record` made their recording on Sierra's."""

import copy
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0.formats.said import SPEC_EXTENT, build_spec, spec_tokens
from sci0.formats.vocab import WORDS, Word
from sci0.kernel.faults import Fault
from sci0.kernel.parser.parser import USUAL_STACK, Parser
from sci0.kernel.parser.specs import compile_spec
from tools.comparisons.parser import RECORDING, OurParser, ParserAnswer, ParserCase
from tools.generators.sentences import own_vocabulary

VOCABULARY = own_vocabulary()
GROUPS = {word.text: word.group for word in Parser(VOCABULARY).lexicon.words.values()}


def spec(text):
    return build_spec(spec_tokens(text, GROUPS))


def say(game, text, *specs, stack=USUAL_STACK):
    return game.answer(ParserCase(text, stack, [], [spec(written).hex() for written in specs]))


@pytest.fixture
def game():
    return OurParser(Parser(VOCABULARY))


def test_the_parser_answers_as_sierras_did(game):
    recorded = [json.loads(line) for line in RECORDING.read_text().splitlines()]
    assert {sign for _, answer in recorded for sign in answer[-1]} == set(".c>!")
    for case, answer in recorded:
        assert game.answer(ParserCase(*case)) == ParserAnswer(*answer), case


def test_a_match_claims_the_event_unless_the_spec_says_not_to(game):
    say(game, "examine the red gate")
    assert [game.parser.said(spec(text), game) for text in ("look>", "/key", "/door[<red]", "look")] == [1, 0, 1, 0]
    assert game.parser.matches(spec("look/door"))


def test_said_ignores_any_other_event_and_then_even_a_bad_spec(game):
    say(game, "look")
    game.type = 4
    assert not game.parser.said(spec("look"), game)
    assert not game.parser.said(spec("look&"), None)


def test_the_word_it_means_the_last_direct_object(game):
    assert say(game, "carry it", "/*", "/key").said == "c."
    say(game, "give wolf the keys")
    say(game, "look")
    assert say(game, "carry it", "/key").said == "c"


@pytest.mark.parametrize(("count", "heard"), [(10, []), (11, ["syntaxFail"]), (30, ["syntaxFail"])])
def test_nine_words_are_the_most(game, count, heard):
    assert say(game, "look" + " red" * 7 + " key").understood
    assert say(game, "look" + " red" * (count - 2) + " key") == (False, 1, heard, "")


def test_a_sentence_that_word_fail_parses_lets_the_first_go_on(game):
    game.word_fail = lambda _: game.parser.parse(b"carry", game, game)
    assert say(game, "look door xyzzy", "look/door") == (True, 0, [], "c")


def test_a_word_out_of_order_is_never_found():
    words = [Word(text, 0x100, 1) for text in ("doll", "dye", "do", "dog", "dry", "egg", "egg")]
    parser = Parser(VOCABULARY._replace(words=WORDS.build(words)))
    assert list(parser.lexicon.words) == ["doll", "dye", "dry", "egg"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("put/door[<red", r"'put/door\[<red': .*\[ is never closed"),
        ("", "empty"),
        ("look" + ",put" * 25, "more than the 49 words"),
    ],
)
def test_a_bad_spec_is_shown_in_words(game, text, why):
    say(game, "look")
    assert compile_spec(spec(text)).refusal
    with pytest.raises(Fault, match=why):
        game.parser.said(spec(text), game)


@pytest.mark.parametrize("data", [b"\xe2\xd5\x2e\x8b" + bytes(100), b"look at it" * 10, b"\xe2"])
def test_what_is_no_spec_at_all_is_not_shown(game, data):
    say(game, "look")
    with pytest.raises(Fault, match=r"^Bad Said Spec: Said was given no spec; [^{]*$"):
        game.parser.said(data + b"\xff", game)


def test_other_ways_to_crash(game):
    with pytest.raises(Fault, match="a word of 50 characters"):
        say(game, "a" * 50)
    with pytest.raises(Fault, match="out of said stack"):
        game.parser.said(spec("look"), game, stack=1000)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda parser: pickle.loads(pickle.dumps(parser))])
def test_a_copy_keeps_its_sentence(game, duplicate):
    say(game, "look at berries")
    kept = duplicate(game.parser)
    say(game, "carry key")
    assert [word.text for word in kept.words] == ["look", "at", "berries"]
    assert kept.matches(spec("look<at/berry"))


@given(st.binary(max_size=45), st.lists(st.sampled_from([b"\0\xfa", b"\x0f\xff", *map(bytes, zip(range(239, 251)))])))
def test_any_text_and_spec_get_an_answer(text, pieces):
    data = SPEC_EXTENT.match(b"".join(pieces) + b"\xff")[0]
    answer = OurParser(Parser(VOCABULARY)).answer(ParserCase(text.decode("cp437"), USUAL_STACK, [], [data.hex()]))
    assert answer.understood != answer.claimed
    assert (answer.said == "!") == bool(compile_spec(data).refusal)
