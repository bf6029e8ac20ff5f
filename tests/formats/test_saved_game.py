"""The grammar of saved games reads and writes what Sierra's interpreter does, and refuses all else in one line."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Sci0Error
from sci0.formats.saved_game import (
    HEAP_BYTES,
    VARIABLES_BYTES,
    CatalogueEntry,
    GameBuild,
    SavedGame,
    build_catalogue,
    build_saved_game,
    is_saved_game,
    parse_catalogue,
    parse_saved_game,
    read_saved_game,
)
from tests.pmachine.saving import STORED

FROM_DOS = (STORED / "gull-point-0.2.1" / "dos-saves" / "GULLPOIN.000").read_bytes()
MISCOUNTED = (STORED / "saved-game-1" / "dos-saves" / "QUESTSG.003").read_bytes()
FORMAT_1 = (STORED / "saved-game-1" / "saves" / "questsg.003").read_bytes()
BUILD = GameBuild({0: b"12345678", 999: b"abcdefgh"}, b"selectors", ["gEgo", "", "gCafé"])
OURS = build_saved_game(replace(parse_saved_game(FROM_DOS), build=BUILD))


def test_a_save_from_dos_is_built_again_byte_for_byte():
    assert build_saved_game(parse_saved_game(FROM_DOS)) == FROM_DOS


def test_our_save_is_sierras_and_then_a_trailer_of_version_2():
    assert OURS.startswith(FROM_DOS + b"sci0 saved game\n\x02\x00")
    assert parse_saved_game(OURS).build == BUILD


@pytest.mark.parametrize("extra", [b"\x1a" * 100, b"sci0 saved game\n\x03\x00 and more"])
def test_other_bytes_after_a_save_are_ignored(extra):
    assert parse_saved_game(FROM_DOS + extra) == parse_saved_game(FROM_DOS)
    assert parse_saved_game(OURS + extra) == parse_saved_game(OURS)


def test_a_run_that_the_interpreter_miscounted_is_read_whole():
    saved = parse_saved_game(MISCOUNTED)
    assert len(saved.heap) == HEAP_BYTES and saved.heap.endswith(bytes(0x8000))
    assert len(build_saved_game(saved)) < len(MISCOUNTED) - 0x8000


@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 0xFA, 0xFB, 0xFE, 0xFF]), st.sampled_from([1, 3, 4, 255, 256, 40000])))
)
def test_any_heap_is_built_and_parsed_again(runs):
    heap = b"".join(bytes([value]) * length for value, length in runs) + random.Random(0).randbytes(HEAP_BYTES)
    saved = SavedGame("1.0", heap[:VARIABLES_BYTES], heap[:HEAP_BYTES], BUILD)
    assert parse_saved_game(build_saved_game(saved)) == saved


@given(st.integers())
def test_a_damaged_save_of_ours_is_refused_or_whole(seed):
    generator = random.Random(seed)
    original = generator.choice([OURS, FORMAT_1])
    data = bytearray(original)
    data[generator.randrange(len(data))] = generator.randrange(256)
    try:
        saved = parse_saved_game(bytes(data))
    except Sci0Error as error:
        assert "save" in str(error)
    else:
        assert replace(saved, build=None) == replace(parse_saved_game(original), build=None)


@given(st.integers(min_value=0))
def test_a_truncated_save_is_refused(length):
    for data in (FROM_DOS, OURS, FORMAT_1, MISCOUNTED):
        cut = data[: length % len(data)]
        if cut != FROM_DOS:  # a save of ours that has lost exactly its trailer is a whole save of Sierra's
            with pytest.raises(Sci0Error, match="save"):
                parse_saved_game(cut)


def test_the_catalogue_is_laid_out_as_sierras():
    data = (STORED / "gull-point-0.2.1" / "dos-saves" / "GULLPOIN.DIR").read_bytes()
    assert parse_catalogue(data) == [CatalogueEntry(0, b"Made under DOS")]
    assert build_catalogue(parse_catalogue(data)) == data


@pytest.mark.parametrize(
    ("name", "data", "is_save"),
    [
        ("bug", FROM_DOS, True),
        ("bug.txt", FORMAT_1, True),
        ("QUESTSG.004", b"", True),
        ("room-001.sav", b"", True),
        ("bug.scene", b"(StartGame)", False),
        ("bug.scene", "Nothing".encode("utf-16"), False),
        ("script.004", b"\x82\x00", False),
    ],
    ids=range(7),
)
def test_a_save_is_known_by_its_start_or_its_name(tmp_path, name, data, is_save):
    (tmp_path / name).write_bytes(data)
    assert is_saved_game(tmp_path / name) == is_save


def test_a_catalogue_that_is_taken_for_a_save_is_named_for_what_it_is(tmp_path):
    catalogue = tmp_path / "TEMPLATE.DIR"
    catalogue.write_bytes(b"\0\0first\n\xff\xff")
    assert is_saved_game(catalogue)
    with pytest.raises(Sci0Error, match=r"only the list of a game's saves; name one of them, such as TEMPLATE\.000"):
        read_saved_game(catalogue)
