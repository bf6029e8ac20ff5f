"""Pixel history, the room tester and the palette lab, without a window."""

from pathlib import Path

import numpy as np
import pytest

from sci0.authoring.canvas import MARK
from sci0.authoring.inspect.history import Stroke, explain_colour, pixel_history, traced
from sci0.authoring.inspect.lab import Lab, cell
from sci0.authoring.tester.view import seen_part
from sci0.authoring.tester.walk import RoomWalk
from sci0.formats.pic import parse_picture
from sci0.graphics.planes import Rect
from tests.authoring.tester.authors import Author
from tests.support import CHECKS, DEMO, palette, picture, save_picture

LOCKED = parse_picture(picture(palette(0, "44"), "entries 5=EE", palette(1, "99"), "colour 5", "fill 0,0"))


def opened(game=DEMO, number=1, **options):
    return Author(game, number, picture=True, **options)


def test_history_lists_every_command_that_painted_a_pixel():
    drawn = parse_picture(
        picture("colour 1", "priority 3", "fill 0,0", "priority-off", "colour 2", "line 0,5 9,5", "line 0,6 9,6")
    )
    assert pixel_history(drawn, 4, 5) == [Stroke(0, 2, "fill", 1), Stroke(1, 2, "fill", 3), Stroke(0, 5, "line", 2)]


@pytest.mark.parametrize(
    ("rules", "selected", "words"),
    [
        ("documented", 1, "command 3 asked for colour 5; entry 5 was locked by command 1, so palette 1 is ignored"),
        (
            "sierra",
            1,
            "painted it blue: command 3 asked for colour 5; entry 5 of the working palette was set by command 2",
        ),
    ],
)
def test_a_colour_is_explained(rules, selected, words):
    assert words in explain_colour(traced(LOCKED, rules, selected).run(), 9, 9)


def test_the_lab_shows_each_outcome_once():
    lab = Lab(LOCKED, "test")
    assert [each.caption for each in lab.outcomes] == ["sierra 0 2 3, documented 0 1 2 3", "sierra 1"]
    lab.choose(("sierra", 1))
    assert (lab.outcomes[0].caption, (lab.sheet() == MARK).all(axis=2).any()) == ("sierra 1", False)
    lab.marking = True
    assert (lab.sheet() == MARK).all(axis=2).sum() == 640 * 380


def test_the_lab_explains_pixels_and_swatches():
    lab = Lab(LOCKED, "test")
    lab.choose(("documented", 1))
    assert "so palette 1 is ignored" in lab.explain(50, 50)[0]
    states = [lab.explain(cell(entry).left, cell(entry).top)[0].split(": ")[-1] for entry in (4, 5, 80)]
    assert states == ["loaded by command 0.", "locked by command 1.", "never loaded."]


def test_the_hero_walks_up_to_a_wall():
    author = opened(CHECKS, 24, at=(100, 142)).press("right", 200)
    assert (author.place, author.rows()["State"]) == ((151, 142), "blocked")


@pytest.mark.parametrize(("key", "way"), [("home", (-1, -1)), ("end", (-1, 1)), ("pagedown", (1, 1))])
def test_the_corner_keys_walk_diagonally(key, way):
    assert tuple(np.sign(np.subtract(opened(at=(160, 165)).press(key).place, (160, 165)))) == way


def test_the_hero_starts_somewhere_free_and_is_ours_if_the_game_has_none(tmp_path):
    save_picture(tmp_path, 1, "control 15", "line 0,100 319,100", "fill 0,189")
    walk = RoomWalk(tmp_path, 1)
    assert (walk.stuck, walk.hero.y < 100, len(walk.view.loops[0])) == (False, True, 8)


@pytest.mark.parametrize("key", "2345braupt,<[]")
def test_each_key_changes_what_is_shown(key):
    author = opened()
    before = author.looks()
    assert author.use(key).looks() != before


def test_findings_are_listed_and_marked():
    author = opened(DEMO.parent / "quirks", 113).use("c")
    assert "fill-leak" in author.page().text[0][0] and author.looks()[1]


def test_zoom_centres_on_the_marked_pixel():
    assert seen_part(opened().click(100, 50).use("z").tester) == Rect(0, 20, 100, 180)


def test_reloading_keeps_the_hero_and_survives_a_broken_save(game):
    author = opened(game, at=(150, 162))
    good = author.screen()
    (game / "pic.001").write_bytes(b"\x81\x00\xf0")
    author.tester.reload()
    assert "truncated" in author.tester.message
    assert np.array_equal(author.screen(), good)
    save_picture(game, 1, "colour 4", "fill 0,0")
    author.tester.reload()
    assert (author.tester.save_unread, author.place, author.screen()[20, 20]) == (False, (150, 162), 4)


def test_a_problem_names_its_file_when_the_game_is_the_current_folder(game, monkeypatch):
    monkeypatch.chdir(game)
    author = opened(Path())
    (game / "pic.001").write_bytes(b"\x81\x00\xf0")
    author.tester.reload()
    assert "pic.001" in author.tester.message


def test_paging_passes_a_broken_picture(game):
    (game / "pic.002").write_bytes(b"\x81\x00")
    tester = (author := opened(game).use("]")).tester
    assert (tester.room.number, "pic.002" in tester.message) == (1, True)
    author.use("]")
    assert (tester.room.number, tester.message) == (3, "")
