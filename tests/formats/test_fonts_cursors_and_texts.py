"""Fonts, cursors and texts parse and build."""

import pytest

from sci0 import Game
from sci0.formats.cursor import CURSOR, parse_cursor
from sci0.formats.font import FONT, parse_font
from sci0.formats.text import TEXT, parse_text
from tests.support import DEMO


def test_fonts_cursors_and_texts_round_trip():
    font = Game(DEMO).read("font", 1)
    cursor = Game(DEMO).read("cursor", 999)
    assert FONT.build(parse_font(font)) == font
    assert CURSOR.build(parse_cursor(cursor)) == cursor
    assert parse_text(b"caf\x82\0\0x\0") == ["café", "", "x"]
    assert TEXT.build(["café", ""]) == b"caf\x82\0\0"


def test_real_cursors_and_texts_round_trip(betrayed_alliance):
    game = Game(betrayed_alliance)
    assert all(CURSOR.build(game.cursor(n))[4:] == game.read("cursor", n)[4:] for n in game.numbers("cursor"))
    assert all(TEXT.build(game.text(number)) == game.read("text", number) for number in game.numbers("text"))


@pytest.mark.parametrize("number", [0, 1])
def test_bundled_fonts_have_the_accented_characters(number):
    font = Game(DEMO).font(number)
    assert all(font.glyphs[code].any() for code in [*range(33, 127), *range(128, 169), 225])
