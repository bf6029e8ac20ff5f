"""These tests open the tester at a saved game, and keep tests that start from one."""

import shutil

import pytest

from sci0 import Engine
from sci0.authoring.tester.start import SaveCopy
from tests.authoring.tester.author import Author
from tests.support import ROOT

STORED = ROOT / "tests" / "stored" / "gull-point-0.2.1"
GAME = STORED / "game"


@pytest.fixture(params=["dos-saves/GULLPOIN.000", "saves/gullpoin.001"])
def save(request, tmp_path):
    return shutil.copy(STORED / request.param, tmp_path / "gullpoin.003")


def opened_at(save, **options):
    return Author(GAME, None, tests=save.parent / "tests", save=SaveCopy.of(save), **options)


def test_the_tester_opens_at_the_save_and_restarts_there_without_the_file(save):
    author = opened_at(save)
    assert (author.running.room_number, author.running.globals["gScore"]) == (2, 30)
    digest = author.game_digest()
    position = author.position
    inventory = author.rows("Room").get("Carries")
    save.unlink()
    assert author.press("left", 60).use("Restart").game_digest() == digest
    author.use("Re-enter")
    assert (author.running.room_number, author.running.globals["gScore"], author.position) == (2, 30, position)
    assert author.rows("Room").get("Carries") == inventory


def test_a_test_that_is_kept_from_a_save_stands_alone(sci0, save, tmp_path):
    author = opened_at(save, settings=(("gScore", 31),))
    assert "which passes" in author.say("look").use("Keep as test").message
    assert (tmp_path / "tests" / "room-002.sav").read_bytes() == save.read_bytes()
    assert '(StartGame "room-002.sav")' in (tmp_path / "tests" / "room-002.scene").read_text()
    save.unlink()
    (tmp_path / "tests").rename(tmp_path / "moved")
    assert sci0("test", "moved", "--game", GAME).code == 0


def test_a_scene_starts_from_a_save_on_the_same_tick_as_the_tester(save):
    save.with_name("a.scene").write_text(f'(StartGame "{save.name}") (Wait 50)')
    running = Engine.from_file(save.with_name("a.scene"), GAME).run().running
    author = opened_at(save)
    author.running.kernel.paced = False
    assert (author.wait(50).running.now, author.running.heap.bytes) == (running.now, running.heap.bytes)


@pytest.mark.parametrize("folder", ["tests", "tests/below", "elsewhere"])
def test_play_is_kept_after_a_scene_that_starts_from_a_save(sci0, save, tmp_path, folder):
    (tmp_path / folder).mkdir(parents=True)
    save.rename(tmp_path / folder / "bug.sav")
    (tmp_path / folder / "bug.scene").write_text('(StartGame "bug.sav")')
    author = Author(GAME, None, tests=tmp_path / "tests", scene=tmp_path / folder / "bug.scene")
    assert "which passes" in author.say("look").use("Keep as test").message
    assert sci0("test", "tests/room-002.scene", "--game", GAME).code == 0


def test_a_damaged_save_is_refused_in_one_line(sci0, save):
    save.write_bytes(save.read_bytes()[:500])
    assert sci0("room", GAME, save).refuses("gullpoin.003")


def test_a_save_goes_with_no_option_for_a_number(sci0, save):
    assert sci0("room", GAME, save, "--from", "1").refuses("go with a number")
