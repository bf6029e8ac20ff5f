"""No file may raise anything but Sci0Error. The compiled loops check their bounds, so a stray access raises too.

SCI0_FUZZ=long runs these tests at length.
"""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sci0 import Game, Sci0Error, draw_pic
from sci0.authoring.checks.checker import Checker
from sci0.authoring.inspect.history import explain_colour, traced
from sci0.formats import lighting_files
from sci0.formats.compression import HUFFMAN, LZW, unpack
from sci0.formats.container import Key, build_patch, build_volume
from sci0.formats.cursor import parse_cursor
from sci0.formats.expected import read_expected
from sci0.formats.font import parse_font
from sci0.formats.pic import parse_picture
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.text import parse_text
from sci0.formats.view import parse_view
from sci0.formats.window import parse_window
from sci0.formats.window_source import compile_window, dump_window
from tests.strategies import mutated
from tests.support import DEMO, PROBE

GAME = Game(DEMO)
_bytes = st.lists(st.sampled_from([0, 0, 1, 15, 16, 31, 63, 128, 189, 239]) | st.integers(0, 239), max_size=13).map(
    bytes
)
_commands = st.one_of(
    st.builds(
        lambda op, x, y, rest: bytes([op, 0, x, y]) + rest[: len(rest) // 6 * 6],
        st.sampled_from(b"\xf4\xf5\xf6\xf7\xf8\xf8\xfa\xfd"),
        st.integers(0, 255),
        st.integers(0, 255),
        _bytes,
    ),
    st.builds(
        lambda op, value: bytes([op, value]),
        st.sampled_from(b"\xf0\xf2\xf9\xfb"),
        st.integers(0, 239) | st.integers(0, 40),
    ),
    st.builds(
        lambda index, pair: bytes([0xFE, 0, index, pair]),
        st.integers(0, 239) | st.integers(80, 95),
        st.integers(0, 255),
    ),
    st.builds(
        lambda cel: b"\xfe\x07\x00\xf0\xb0" + bytes([len(cel), 0]) + cel, mutated(b"\x04\0\x02\0\0\0\0\0\x41\x42")
    ),
    st.binary(min_size=14, max_size=14).map(lambda rows: b"\xfe\x08" + rows),
    st.sampled_from([b"\xf1", b"\xf3", b"\xfc"]),
)
pictures = st.lists(_commands, max_size=20).map(lambda commands: b"".join(commands) + b"\xff")


@given(pictures | mutated(Game(PROBE).read("pic", 21)) | st.binary(), st.sampled_from(["sierra", "documented"]))
@example(bytes.fromhex("f1 fe005101 f201 f8000505 ff"), "sierra")  # a fill whose ink is blank in every other column
def test_pictures_draw_and_round_trip(data, rules):
    try:
        parsed = parse_picture(data)
    except Sci0Error:
        return
    assert compile_picture(dump_picture(parsed.data)) == parsed.data
    with suppress(Sci0Error):  # an embedded cel is unpacked only when it is drawn
        assert draw_pic(data, 1, rules).visual.max() <= 15
        assert explain_colour(traced(parsed, rules).run(), 5, 5).endswith(".")


@given(pictures)
def test_any_picture_can_be_checked(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pic.001").write_bytes(build_patch(data, "pic"))
        assert json.dumps([finding.as_json() for finding in Checker(Game(folder)).check_picture(1)])


@given(st.sampled_from([LZW, HUFFMAN]), st.binary(max_size=200), st.integers(0, 500))
def test_any_packed_data_gives_its_size_or_an_error(method, data, size):
    with suppress(Sci0Error):
        assert len(unpack(method, data, size)) == size


@pytest.mark.parametrize(
    ("parser", "original"),
    [
        (parse_view, GAME.read("view", 2)),
        (parse_font, GAME.read("font", 0)),
        (parse_cursor, GAME.read("cursor", 999)),
        (parse_text, b"one\0two\0"),
        (lambda data: compile_window(dump_window(parse_window(data))), GAME.read("window", 1)),
        (lighting_files.parse_pcx_palette, b"\x0c" + bytes(768)),
        (
            lambda data: lighting_files.parse_pcx_image(data, (8, 8)),
            b"\x0a\5\1\x08" + bytes(4) + b"\1\0\1\0" + bytes(53) + b"\1\2\0" + bytes(64) + b"\x0c" + bytes(768),
        ),
        (lambda data: compile_picture(data.decode("latin-1")), dump_picture(Game(PROBE).read("pic", 8)).encode()),
        (lambda data: compile_window(data.decode("latin-1")), dump_window(GAME.window(1)).encode()),
    ],
    ids=["view", "font", "cursor", "text", "window", "pcx palette", "pcx", "picture source", "window source"],
)
@given(data=st.data())
def test_a_damaged_resource_is_parsed_or_refused(parser, original, data):
    assert parser(original) is not None
    with suppress(Sci0Error):
        parser(data.draw(mutated(original)))


_TABLE, _VOLUME = build_volume({Key("pic", 1): Game(PROBE).read("pic", 1), Key("view", 0): GAME.read("view", 2)}, LZW)


@given(
    mutated(_TABLE) | st.just(_TABLE),
    mutated(_VOLUME),
    mutated(b"[Pic]\nn001=Quay\n"),
    mutated(b'{"snapshots": {}, "log": [[1]]}'),
)
def test_a_damaged_game_folder_is_read_or_refused(table, volume, ini, expected):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in {"resource.map": table, "resource.001": volume, "game.ini": ini, "e.json": expected}.items():
            Path(folder, name).write_bytes(data)
        with suppress(Sci0Error):
            assert isinstance(read_expected(Path(folder, "e.json")).log, list)
        with suppress(Sci0Error):
            game = Game(folder)
            assert isinstance(game.name("pic", 1), str)
            assert all(len(resource.read()) == resource.size() for resource in game.resources.values())
