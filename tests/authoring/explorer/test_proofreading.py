"""These tests cover the pages to proofread, and the things that a description mentions."""

import re
from html import unescape
from pathlib import Path

import pytest

from sci0 import Game
from sci0.authoring.explorer.proofreading.mentions import mentions
from sci0.authoring.explorer.sentences import SentenceMaker
from tests.authoring.explorer.support import PET, explore
from tests.support import DEMO, recompile


def rows_of(page):
    """This function returns the words of each row of a page, without their markup."""
    return [unescape(re.sub("<[^>]*>", " ", row)) for row in re.findall("<tbody>(.*?)</tbody>", page, re.DOTALL)]


def line_of(game, text):
    lines = (game / "src" / "Cottage.sc").read_text().splitlines()
    return f"Cottage.sc:{next(number for number, line in enumerate(lines, 1) if text in line)} "


def test_a_page_has_each_answer_with_its_line_and_the_things_that_look_does_not_know(sci0, game):
    recompile(game, "Cottage.sc", PET, '(Print "He says <b>no</b> & sleeps.")')
    recompile(game, "Cottage.sc", "One room, and", "A harpoon hangs over the gull. One room, and")
    explore(sci0, game, 2, turns=8)
    assert 'href="proofread/room-002.html"' in Path("found/index.html").read_text()
    page = Path("found/proofread/room-002.html").read_text()
    rows = rows_of(page)

    def row_with(text):
        [row] = [row for row in rows if text in row]
        return row

    assert "A harpoon" in " ".join(rows[0].split())
    assert "talk cat" in row_with("He says <b>no</b> & sleeps.") and line_of(game, "He says") in row_with("He says")
    assert line_of(game, "(instance oar of") in row_with("One of a pair")  # A Feature is found by its spec.
    assert line_of(game, "Under some string") in row_with("Under some string")  # It is printed by a wrapper.
    assert "gets" in row_with("Under some string") and "point" in row_with("Under some string")
    unknown = dict(re.findall("<dt>look <mark>(.*?)</mark> <small>(.*?)</small>", page))
    assert unknown == {"harpoon": "not in the vocabulary", "gull": "no spec for it"}


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("A rusty anchor leans against the stone wall.", ["anchor", "wall"]),
        ("The gulls circle a painting hanging by the door.", ["gulls", "painting", "door"]),
        ("In the distance, at the top of the cliff, is a cottage.", ["cliff", "cottage"]),
        ("There is no sign of a boat. It sounds like a bell.", []),
        ('The sign says "Mind the step". It shows the way to the harbour.', ["sign"]),
        ("The Admiral enjoys the silence.", []),
        ("A", []),
    ],
)
def test_the_things_that_a_text_mentions(text, nouns):
    lexicon = SentenceMaker(Game(DEMO)).lexicon
    assert [mention.noun for mention in mentions(text, lexicon)] == nouns
