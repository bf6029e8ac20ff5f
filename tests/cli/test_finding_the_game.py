"""A scene that starts a game finds it next to its folder, unless --game names one."""

import shutil

import pytest

from tests.support import (
    DEMO,
    save,
)

OPENING = "(StartGame) (EnterRoom 2 1)\n"


@pytest.mark.parametrize("text", ["(StartGame) (Wait 5) (Assert (Global 11))", "(include opening) (Assert gEgo)"])
def test_a_scene_that_starts_a_game_finds_it_next_to_its_folder(sci0, text, monkeypatch):
    shutil.copytree(DEMO, "game")
    save("tests/opening.scene", OPENING)
    assert sci0("test", save("tests/a.scene", text)).out.endswith("1 passed, 0 failed\n")
    monkeypatch.chdir("tests")
    assert sci0("play", "a.scene", "--headless").code == 0


@pytest.mark.parametrize("text", ["(DrawPic 1) ; (StartGame)", "(procedure (StartGame) (DrawPic 1)) (StartGame)"])
def test_a_scene_that_does_not_start_a_game_uses_its_own_folder(sci0, text):
    shutil.copytree(DEMO, "game")
    assert "tests has no pic.001" in sci0("play", save("tests/a.scene", text), "--headless").err


def test_a_scene_with_no_game_to_start_says_how_to_name_one(sci0):
    assert "name the game's folder with --game" in sci0("play", save("tests/a.scene", "(StartGame)"), "--headless").err
