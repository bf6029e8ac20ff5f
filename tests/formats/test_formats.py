"""The grammars parse and build."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Game, Sci0Error, draw_pic
from sci0.formats.compression import HUFFMAN, LZW, pack, unpack
from sci0.formats.container import build_patch
from sci0.formats.cursor import CURSOR, parse_cursor
from sci0.formats.font import FONT, parse_font
from sci0.formats.pic import build_picture, parse_commands, parse_picture
from sci0.formats.pic_operands import ABSOLUTE, MEDIUM, SHORT
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.pic_steps import X, Y
from sci0.formats.text import TEXT, parse_text
from sci0.formats.view import CEL, VIEW, Cel, ViewResource, parse_view
from sci0.formats.window import parse_window
from sci0.formats.window_source import compile_window, dump_window
from tests.support import DEMO, PROBE, RECORDINGS, logged, picture, save_picture
from tools.generators.pictures import random_picture


def round_trips(data):
    return build_picture(*parse_commands(data)) == data == compile_picture(dump_picture(data))


def test_probe_pictures_round_trip():
    game = Game(PROBE)
    assert [number for number in game.numbers("pic") if not round_trips(game.read("pic", number))] == []


def test_real_pictures_round_trip(betrayed_alliance):
    game = Game(betrayed_alliance)
    assert [round_trips(game.read("pic", number)) for number in game.numbers("pic")] == [True] * 100


@pytest.mark.parametrize(
    "data",
    [
        "f7 00 05 05 88 08 80 00 ff",  # both zeros of sign and magnitude
        "f5 00 05 05 80 00 ff",
        "f0 f6 f9 ff",  # operands left out
        "f9 21 fa 10 ff",  # a texture with no point
        "f9 c8 fe 03 05 fe 04 ff 01 02 ff",  # spare pen bits, monochrome commands, a trailer
        "ff",
    ],
)
def test_odd_pictures_round_trip(data):
    assert round_trips(bytes.fromhex(data))


@given(st.integers())
def test_the_bulk_decoder_agrees_with_the_grammar(seed):
    data = random_picture(Random(seed), 30, quirks=True)
    parsed, (commands, _), points = parse_picture(data), parse_commands(data), []
    assert [parsed.command(number) for number in range(len(parsed))] == commands
    for command in commands:
        for record, operand in command.operands:
            if record in (ABSOLUTE, MEDIUM, SHORT):
                points.append(tuple(np.add(points[-1], operand)) if record.relative else operand)
    drawn = np.isin(parsed.steps[:, 0], (0xF4, 0xF5, 0xF6, 0xF7, 0xF8, 0xFA, 0xFD))
    assert list(map(tuple, parsed.steps[drawn][:, [X, Y]])) == points


@pytest.mark.parametrize(("opcode", "record"), [(0xF6, ABSOLUTE), (0xF5, MEDIUM), (0xF7, SHORT)])
def test_the_bulk_decoder_reads_every_byte_as_the_records_do(opcode, record):
    for byte in range(256):
        operand = bytes([byte % 0xF0, byte, byte][: record.size])
        steps = parse_picture(bytes([opcode, 0, 0, 0, *operand, 0xFF])).steps
        assert tuple(steps[-1, [X, Y]]) == record.grammar.parse(operand)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\xf0\x01\xf6\x00\x05", "command 1 at byte 2: truncated"),
        (b"", "truncated"),
        (b"\xf1\x07\xff", "command 1 at byte 1: unknown opcode 07"),
        (b"\xfe\x09\xff", "unknown opcode FE 09"),
        (b"\xfe\x02" + bytes(range(256)) + bytes(1028) + b"\xff", "VGA"),
        (b"\x26\x00" + bytes(40), "VGA"),
    ],
)
@pytest.mark.parametrize("read", [draw_pic, dump_picture])
def test_malformed_pictures_name_the_place(read, data, words):
    with pytest.raises(Sci0Error, match=words):
        read(data)


def test_sci01_cel_is_drawn_in_its_turn():
    cel = CEL.build(Cel(np.array([[1, 2], [5, 3]], np.uint8), 5)).hex()
    drawn = draw_pic(picture("colour 4", "fill 0,0", f"cel 10,20 {cel}", "colour 0", "line 11,21 12,21"))
    assert drawn.visual[20:22, 10:12].tolist() == [[1, 2], [4, 0]]


def test_sci01_band_table_sets_the_bands(tmp_path):
    save_picture(tmp_path, 1, "bands " + " ".join(map(str, range(10, 150, 10))))
    assert logged("(DrawPic 1) (Log (CoordPri 9) (CoordPri 10) (CoordPri 55) (CoordPri 189))", tmp_path) == [
        0,
        1,
        5,
        14,
    ]


@pytest.mark.parametrize("method", [LZW, HUFFMAN])
@given(data=st.binary() | st.builds(lambda seed: bytes(Random(seed).choices(b"abcdefgh", k=30_000)), st.integers(0, 3)))
def test_compression_round_trips(method, data):
    assert unpack(method, pack(method, data), len(data)) == data


def test_packed_volumes_hold_the_probe_pictures():
    untidy, probe = Game(RECORDINGS / "untidy" / "game"), Game(PROBE)
    assert untidy.read("view", 1) == probe.read("view", 1)
    assert untidy.read("font", 0) == probe.read("font", 0)


def test_views_round_trip_with_mirrored_loops():
    view = Game(PROBE).view(0)
    again = parse_view(VIEW.build(view))
    assert again.mirrors == view.mirrors == 2
    for before, after in zip(sum(view.loops, []), sum(again.loops, []), strict=True):  # noqa: RUF017
        assert np.array_equal(before.pixels, after.pixels)
        assert (before.dx, before.dy, before.transparent) == (after.dx, after.dy, after.transparent)


def test_an_empty_loop_draws_nothing_and_spoils_nothing(tmp_path):
    view = ViewResource([[], [Cel(np.ones((2, 3), np.uint8), 0)]])
    (tmp_path / "view.000").write_bytes(build_patch(VIEW.build(view), "view"))
    scene = "(instance a of Actor) (a init: setCycle: Forward) (Cycles 2) (Log (NumCels a) (CelWide 0 1 0))"
    assert logged(scene, tmp_path) == [0, 3]


def test_fonts_cursors_and_texts_round_trip():
    font, cursor = Game(DEMO).read("font", 1), Game(DEMO).read("cursor", 999)
    assert FONT.build(parse_font(font)) == font
    assert CURSOR.build(parse_cursor(cursor)) == cursor
    assert parse_text(b"caf\x82\0\0x\0") == ["café", "", "x"]
    assert TEXT.build(["café", ""]) == b"caf\x82\0\0"


def test_real_resources_parse(betrayed_alliance):
    game = Game(betrayed_alliance)
    assert sum(len(cels) for number in game.numbers("view") for cels in game.view(number).loops) == 4350
    assert all(CURSOR.build(game.cursor(n))[4:] == game.read("cursor", n)[4:] for n in game.numbers("cursor"))
    assert all(TEXT.build(game.text(number)) == game.read("text", number) for number in game.numbers("text"))


@pytest.mark.parametrize("number", [0, 1])
def test_bundled_fonts_have_the_accented_letters(number):
    font = Game(DEMO).font(number)
    assert all(font.glyphs[code].any() for code in [*range(33, 127), *range(128, 169), 225])


def test_a_window_of_version_1_opens_whole():
    """These bytes and this text are released formats: they must never need changing."""
    stored = bytes.fromhex(
        "01 0a00 1400 3c00 c800 0400 ffff 0100 0e00 48 69 00 01"
        "01 0400 0400 0e00 2400 0300 0000 0000 0700 0000 0000 0000 0000 4f 4b 00"
    )
    source = (
        'sci0 window 1\nwindow 10 20 60 200 style 4 colour 1 back 14 title "Hi"\nbutton 4 4 14 36 text "OK" value 7\n'
    )
    assert dump_window(parse_window(stored)) == source
    assert compile_window(source) == stored
    with pytest.raises(Sci0Error, match="version 1 of the window format, not 2"):
        parse_window(b"\2" + stored[1:])


def test_a_picture_source_of_version_1_opens_whole():
    source = [
        "pen 3 square spray",
        "plot-short t9 300,5 t10 -0,+7",
        "entries 5=4C",
        "priority 2",
        "control-off",
        "line-medium 1,2 -3,+4",
    ]
    assert picture(*source).hex(" ") == "f9 33 f4 09 10 2c 05 0a 87 fe 00 05 4c f2 02 fc f5 00 01 02 04 fd ff"


def test_sources_as_people_type_them():
    assert picture("", "  COLOR 4 ; red", "Line 1 , 2\t3,4", "ENTRIES 5 = 4c") == picture(
        "colour 4", "line 1,2 3,4", "entries 5=4C"
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("lien 1,1", "2: unknown command 'lien'; did you mean line"),
        ("line 1,1 5000,2", "2: out of range: a point"),
        ("line 1,1 2,5000", "2: out of range: a point"),
        ("line-short 1,1 -7,+0", "out of range: a short step"),
        ("line-short 1,1 3,4", "with both signs"),
        ("colour 240", "out of range"),
        ("colour 1 2", "takes 1 operand"),
        ("palette 0 00 11", "40 pairs"),
        ("pen 2 spray\nplot 5,5", "3: under a spray pen a texture"),
    ],
)
def test_bad_sources_name_the_line(line, words):
    with pytest.raises(Sci0Error, match=words):
        picture(line)
