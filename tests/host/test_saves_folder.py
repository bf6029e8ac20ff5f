"""A game finds its saves after its folder has moved, and never finds another game's."""

import os
import shutil

import pytest

from sci0 import Game
from sci0.formats.container import build_patch
from sci0.host import saves as saves_module
from sci0.host.saves import saves_folder
from tests.pmachine.saving import STORED
from tests.support import DEMO


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(saves_module, "user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data"


def play_and_save(game, text="mine"):
    folder = saves_folder(Game(game))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "questsg.000").write_text(text)
    return folder


def saves_of(game):
    return [path.read_text() for path in saves_folder(Game(game)).glob("questsg.*")]


def edit(game, text):
    (game / "text.500").write_bytes(build_patch(text.encode(), "text"))
    return game


def move_to_another_drive(game, to):
    shutil.copytree(game, to)
    shutil.rmtree(game)
    return to


def test_a_game_keeps_its_folder_and_is_told_where_it_is(game, caplog):
    folder = play_and_save(game)
    assert saves_folder(Game(edit(game, "new") / "src" / "..")) == folder
    assert f"this game's saves are kept in {folder}" in caplog.text


def test_saves_follow_a_folder_that_is_renamed_edited_and_moved(game, tmp_path):
    folder = play_and_save(game)
    renamed = edit(game.rename(tmp_path / "renamed"), "new")
    assert saves_folder(Game(renamed)) == folder
    (tmp_path / "deeper").mkdir()
    assert saves_folder(Game(renamed.rename(tmp_path / "deeper" / "moved"))) == folder


def test_saves_follow_a_game_to_another_drive_and_back(game, tmp_path, caplog):
    old = play_and_save(game)
    moved = move_to_another_drive(game, tmp_path / "drive" / "quest")
    assert saves_of(moved) == ["mine"]
    assert f"copied from {old}" in caplog.text
    play_and_save(moved, "later")
    assert (old / "questsg.000").read_text() == "mine"
    assert saves_of(move_to_another_drive(moved, game)) == ["later"]


def test_a_game_that_is_unpacked_again_in_its_place_keeps_its_saves(game):
    play_and_save(game)
    shutil.rmtree(game)
    assert saves_of(edit(shutil.copytree(DEMO, game), "version 2")) == ["mine"]


def test_a_copy_of_a_game_is_another_game(game, tmp_path):
    play_and_save(game)
    assert saves_of(shutil.copytree(game, tmp_path / "elsewhere" / game.name)) == []
    assert saves_of(game) == ["mine"]


def test_a_game_from_the_same_template_does_not_inherit_the_saves_of_one_that_has_gone(game, tmp_path, caplog):
    folder = play_and_save(edit(game, "first"))
    shutil.rmtree(game)
    second = shutil.copytree(DEMO, tmp_path / "second")
    for path in second.iterdir():  # A copy has a new creation date on Windows, but Wine gives the modification date.
        os.utime(path)
    assert saves_of(edit(second, "second")) == []
    assert f"if the saves in {folder} are this game's, give that folder to --saves" in caplog.text


def test_saves_that_may_be_the_games_are_named_until_it_has_one_of_its_own(game, tmp_path, caplog):
    folder = play_and_save(edit(game, "first"))
    moved = edit(move_to_another_drive(game, tmp_path / "moved"), "second")
    assert saves_of(moved) == []
    play_and_save(moved)
    assert caplog.text.count(f"if the saves in {folder} are") == 2
    assert saves_of(moved) == ["mine"]
    assert caplog.text.count(f"if the saves in {folder} are") == 2


@pytest.mark.parametrize("new_first", [False, True])
def test_a_new_game_in_a_renamed_ones_place_starts_without_saves(game, tmp_path, new_first):
    play_and_save(game)
    renamed = game.rename(tmp_path / "renamed")
    shutil.copytree(DEMO, game)
    order = [(game, []), (renamed, ["mine"])]
    for folder, saves in order if new_first else reversed(order):
        assert saves_of(folder) == saves
    play_and_save(game, "new")
    assert (saves_of(game), saves_of(renamed)) == (["new"], ["mine"])


def test_an_unrelated_game_in_a_deleted_ones_place_starts_without_saves(game):
    play_and_save(game)
    shutil.rmtree(game)
    assert saves_of(shutil.copytree(STORED / "saved-game-1" / "game", game)) == []


@pytest.fixture
def old_game(tmp_path, data_folder):
    """Release 0.2.1 played this game, and left its saves in a folder that is named after the game's path."""
    game = shutil.copytree(STORED / "gull-point-0.2.1" / "game", tmp_path / "old")
    folder = data_folder / "saves" / saves_module._name_for(game.resolve())
    shutil.copytree(STORED / "gull-point-0.2.1" / "saves", folder)
    return game


def count_saves(game):
    return len(list(saves_folder(Game(game)).glob("gullpoin.0*")))


def test_saves_of_release_0_2_1_are_found_in_place_and_after_a_later_rename(old_game, tmp_path):
    assert count_saves(old_game) == 3
    assert count_saves(old_game.rename(tmp_path / "renamed")) == 3


def test_saves_of_release_0_2_1_are_found_after_an_earlier_rename(old_game, tmp_path):
    assert count_saves(shutil.copytree(old_game, tmp_path / "copy")) == 0
    assert count_saves(old_game.rename(tmp_path / "renamed")) == 3
    assert count_saves(shutil.copytree(STORED / "saved-game-1" / "game", tmp_path / "other")) == 0


@pytest.mark.parametrize("text", ["", "{", "3", '[{"path": 1}]', '[{"path":1,"inode":1,"file_marks":1,"checksums":1}]'])
def test_a_damaged_record_costs_no_saves(game, data_folder, text):
    play_and_save(game)
    [record] = (data_folder / "save-owners").iterdir()
    record.write_text(text)
    assert saves_of(game) == ["mine"]
