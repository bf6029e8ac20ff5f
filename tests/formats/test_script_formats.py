"""These tests cover compiled scripts, their instructions and SCI Companion's .sco files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Game, Sci0Error
from sci0.formats import script
from sci0.formats.opcodes import BY_NAME, OPCODES, decode, encode
from sci0.formats.sco import SCO, ClassNames, ScriptNames, parse_sco
from sci0.formats.script import build_script, is_early, parse_script

BLOCKS = [
    script.Exports((0, 14)),
    script.Code(b"\x48\0"),
    script.Class((0, 0xFFFF, 0x8000, 0), (42,), (14,), (0, 1, 2, 23)),
    script.Object((0, 0, 0, 0)),
    script.Synonyms((5, 6, 0xFFFF)),
    script.SaidSpecs(b"\x0f\xff\xf2\x00\x07\xff\xf9\xff"),
    script.Strings(b"gull\0\0a\0"),
    script.PreloadText(),
    script.Locals((1, 2)),
    script.Relocations(()),
]
NAMES = ScriptNames(7, [(2, "Ring")], [ClassNames("Bell", 3, 0, [(4, 9)], [42])], ["notes", ""])


def test_blocks_know_where_their_contents_lie():
    data = build_script(BLOCKS)
    parsed = parse_script(data)
    assert parsed.blocks == BLOCKS
    assert [data[block.address - 8 :][:2] for block in parsed.all(script.Object)] == [b"\x34\x12"] * 2
    assert data[parsed.all(script.Class)[0].methods[42]] == 0x48
    [said] = parsed.all(script.SaidSpecs)
    [strings] = parsed.all(script.Strings)
    assert said.specs == {said.start: b"\x0f\xff\xf2\x00\x07\xff", said.start + 6: b"\xf9\xff"}
    assert strings.texts[data.index(b"gull")] == b"gull"
    assert parsed.all(script.Synonyms)[0].pairs == [(5, 6)]


def test_a_fan_games_scripts_and_names_round_trip(whole_game):
    game = Game(whole_game)
    scripts = [game.read("script", number) for number in game.numbers("script")]
    names = [file.read_bytes() for file in (whole_game / "SRC").iterdir() if file.suffix.lower() == ".sco"]
    assert len(scripts) > 100 and len(names) > 100
    assert [build_script(parse_script(data).blocks) for data in scripts] == scripts
    assert [SCO.build(parse_sco(data)) for data in names] == names


def test_names_round_trip():
    assert parse_sco(SCO.build(NAMES)) == NAMES


@pytest.mark.parametrize(("data", "parser"), [(build_script(BLOCKS), parse_script), (SCO.build(NAMES), parse_sco)])
def test_every_truncation_is_refused(data, parser):
    for size in range(len(data)):
        with pytest.raises(Sci0Error, match=r"truncated|damaged"):
            parser(data[:size])


@given(st.sampled_from([(build_script(BLOCKS), parse_script), (SCO.build(NAMES), parse_sco)]), st.data())
def test_damage_raises_nothing_but_our_error(case, data):
    damaged = bytearray(case[0])
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        case[1](bytes(damaged))
    except Sci0Error as error:
        assert "\n" not in str(error)


def test_early_scripts_are_told_apart():
    data = build_script(BLOCKS)
    assert [is_early(prefix + data) for prefix in (b"", b"\0\0", b"\2\0", b"\x50\0")] == [False, True, True, True]


def test_opcodes_have_sierras_numbers():
    firsts = {"ule?": 0x2C, "callk": 0x42, "lea": 0x5A, "pushSelf": 0x7C, "lag": 0x80, "ssti": 0xBC, "-spi": 0xFE}
    assert len(OPCODES) == 128
    assert {name: 2 * BY_NAME[name].number for name in firsts} == firsts


@pytest.mark.parametrize("wide", [False, True])
def test_every_instruction_decodes_as_it_was_encoded(wide):
    for opcode in OPCODES:
        operands = tuple(-2 if kind == "s" else 200 for kind in opcode.operands)
        code = encode(opcode.name, *operands, wide=wide)
        assert decode(b"\0" + code, 1) == (opcode, operands, len(code) + 1)


def test_operands_take_a_word_only_when_they_need_one():
    assert [encode("ldi", 127), encode("ldi", 128)] == [b"\x35\x7f", b"\x34\x80\0"]
    with pytest.raises(Sci0Error, match="send cannot take"):
        encode("send", 256)
    with pytest.raises(Sci0Error, match="past the end"):
        decode(b"\x34\x80", 0)
