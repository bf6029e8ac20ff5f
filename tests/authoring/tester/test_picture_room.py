"""These tests open a picture alone."""

from pathlib import Path

import numpy as np
import pytest

from sci0 import Game
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.view import visible_part
from sci0.graphics.planes import Rect
from tests.authoring.tester.author import VIEWS, Author
from tests.support import CHECKS, DEMO, save_picture

TRUNCATED_PICTURE = b"\x81\x00\xf0"


def opened(game=DEMO, number=1, **options):
    return Author(game, number, picture=True, **options)


def test_the_ego_walks_up_to_a_wall():
    author = opened(CHECKS, 24, at=(100, 142)).press("right", 200)
    assert (author.position, author.rows()["State"]) == ((151, 142), "blocked")


@pytest.mark.parametrize(("key", "direction"), [("home", (-1, -1)), ("end", (-1, 1)), ("pagedown", (1, 1))])
def test_the_corner_keys_walk_diagonally(key, direction):
    position = opened(at=(160, 165)).press(key).position
    assert tuple(np.sign(np.subtract(position, (160, 165)))) == direction


def test_the_ego_starts_somewhere_free_and_is_ours_if_the_game_has_none(tmp_path):
    save_picture(tmp_path, 1, "control 15", "line 0,100 319,100", "fill 0,189")
    room = PictureRoom(Game(tmp_path), 1)
    assert not room.ego_is_in_a_wall
    assert room.ego.y < 100
    assert len(room.chosen_view.view.loops[0]) == 8


@pytest.mark.parametrize("button", [*VIEWS, "Palette", "25 commands back", "Previous picture", "Next picture"])
def test_each_button_changes_what_is_shown(button):
    author = opened()
    before = author.shown()
    assert author.use(button).shown() != before


def test_findings_are_listed_and_marked():
    author = opened(CHECKS, 22)
    assert "wall-gap" in author.findings("pic.022")
    _, marks = author.shown()
    assert marks


def test_zoom_centres_on_the_marked_pixel():
    assert visible_part(opened().click(100, 50).use("Zoom").tester) == Rect(0, 20, 100, 180)


def test_reloading_keeps_the_ego_and_survives_a_broken_save(game):
    author = opened(game, at=(150, 162))
    good = author.screen()
    (game / "pic.001").write_bytes(TRUNCATED_PICTURE)
    assert "truncated" in author.reload().message
    assert np.array_equal(author.screen(), good)
    save_picture(game, 1, "colour 4", "fill 0,0")
    assert author.reload().tester.reload_error is None
    assert (author.position, author.screen()[20, 20]) == ((150, 162), 4)


def test_a_problem_names_its_file_when_the_game_is_the_current_folder(game, monkeypatch):
    monkeypatch.chdir(game)
    author = opened(Path())
    (game / "pic.001").write_bytes(TRUNCATED_PICTURE)
    assert "pic.001" in author.reload().message


def test_next_passes_a_broken_picture(game):
    (game / "pic.002").write_bytes(b"\x81\x00")
    author = opened(game).use("Next picture")
    assert author.tester.room.number == 1
    assert "pic.002" in author.message
    assert (author.use("Next picture").tester.room.number, author.message) == (3, "")
