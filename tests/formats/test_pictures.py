"""Pictures parse, build and convert to source without loss, and bad ones are refused clearly."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Game, Sci0Error, draw_pic
from sci0.formats.pic import build_picture, parse_commands, parse_picture
from sci0.formats.pic_operands import ABSOLUTE, MEDIUM, SHORT
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.pic_steps import X, Y
from sci0.formats.view import CEL, Cel
from tests.support import PROBE, logged, picture, save_picture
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
    parsed = parse_picture(data)
    commands, _ = parse_commands(data)
    points = []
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


def test_a_source_may_have_any_case_and_spacing():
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
