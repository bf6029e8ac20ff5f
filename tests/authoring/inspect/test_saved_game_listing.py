"""A saved game is listed without being run."""

import shutil

import pytest

from sci0 import Game, Sci0Error
from sci0.authoring.inspect.saved_game_listing import saved_game_listing
from sci0.formats.container import build_patch
from tests.little_games import little_game
from tests.pmachine.saving import PLAY, SAVE, STORED, choose

GULL_POINT = STORED / "gull-point-0.2.1"
DOS_SAVE = GULL_POINT / "dos-saves" / "GULLPOIN.000"


@pytest.mark.parametrize("save", [DOS_SAVE, GULL_POINT / "saves" / "gullpoin.001"])
def test_the_room_the_score_the_inventory_and_the_globals_are_named(save):
    lines = saved_game_listing(save, Game(GULL_POINT / "game")).splitlines()
    assert lines[1:4] == ["Room: 2 (cottage)", "Score: 30", "Inventory: Oil can, Tower key, Matches"]
    assert "    14  gScore = 30" in lines and "     0  gEgo = ego" in lines
    assert not any("differs" in line for line in lines)


def test_a_loaded_script_that_differs_from_the_games_is_marked(tmp_path):
    game = shutil.copytree(GULL_POINT / "game", tmp_path / "game")
    script = Game(game).read("script", 2)
    assert b"cottage" in script
    (game / "script.002").write_bytes(build_patch(script.replace(b"cottage", b"kitchen"), "script"))
    marked = [line for line in saved_game_listing(DOS_SAVE, Game(game)).splitlines() if "differs" in line]
    assert marked == ["  script 2 (Cottage) differs from the game's"]


def test_a_save_whose_globals_have_moved_is_listed_by_its_own_names(tmp_path):
    choose(little_game(tmp_path / "game", PLAY), SAVE, tmp_path)
    main = "(script# 0) (public game 0) (local first) (instance game of Object)"
    listing = saved_game_listing(tmp_path / "questsg.003", little_game(tmp_path / "game", "", Main=main))
    assert "script 0 has gone from 23 variables to 1" in listing and "  g1 = 7\n" in listing


def test_another_games_save_is_refused():
    with pytest.raises(Sci0Error, match=r"GULLPOIN\.000: this save is from another game, GullPoint"):
        saved_game_listing(DOS_SAVE, Game(STORED / "saved-game-1" / "game"))
