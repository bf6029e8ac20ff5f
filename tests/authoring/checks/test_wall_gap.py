"""These tests cover the rule `wall-gap`, and the choice of a view to stand for the ego."""

import re

import numpy as np
import pytest

from sci0 import Game, draw_pic
from sci0.authoring.checks.checker import Checker
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.formats.view import Cel, ViewResource
from tests.support import CHECKS, DEMO, save_picture, save_view, source_lines

WALLS = ["colour-off", "control 15"]


def findings(game, number):
    return Checker(Game(game)).check_picture(number)


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        (["line 100,0 150,94", "line 152,100 200,189"], ["wall-gap"]),
        (["line 160,0 160,185"], ["wall-gap"]),
        (["line 0,90 160,90", "line 158,96 319,96"], []),
        (["line 160,0 160,99", "line 160,104 160,189", "control 2", "line 160,100 160,103"], []),
    ],
    ids=["slanting", "short of the edge", "between obstacles", "marked"],
)
def test_which_squeezes_are_breaks(tmp_path, lines, rules):
    save_picture(tmp_path, 1, "colour-off", "control 15", *lines)
    assert [finding.rule for finding in findings(tmp_path, 1)] == rules


def test_a_placeholder_is_not_taken_for_the_ego(tmp_path):
    def ego_named():
        return re.search(r"taken to be (.*);", findings(tmp_path, 1)[0].message)[1]

    save_picture(tmp_path, 1, *source_lines(CHECKS, 22))
    save_view(tmp_path, 0, ViewResource([[Cel(np.ones((3, 5), np.uint8), 0)]]))
    save_view(tmp_path, 1, ViewResource([[Cel(np.ones((30, 20), np.uint8), 0)]]))
    assert ego_named() == str(PictureRoom(Game(tmp_path), 1).chosen_view) == "sci0's own"
    save_view(tmp_path, 2, Game(DEMO).view(0))
    assert ego_named() == str(PictureRoom(Game(tmp_path), 1).chosen_view) == "view 2"
    assert Checker(Game(tmp_path), 0).ego_view.number == PictureRoom(Game(tmp_path), 1, 0).ego_view == 0


def test_a_path_between_two_solid_obstacles_is_no_break(tmp_path):
    """The lower obstacle ends in a thin, level tip, as a rock beside a mountain path does."""
    upper = ["line 0,40 120,40 150,56 170,56 200,40 319,40", "fill 160,10"]
    lower = ["line 319,66 175,62 160,62 166,63 175,64 175,189", "fill 250,150"]
    save_picture(tmp_path, 1, *WALLS, *upper, *lower)
    assert findings(tmp_path, 1) == []


@pytest.mark.parametrize(
    ("wall", "effect"),
    [
        (["line 200,0 200,99", "line 200,104 200,189"], "would cut off the floor between 208,0 and 319,189"),
        (["line 200,0 200,185"], "would cut off the floor between 208,0 and 319,189"),
        (["line 200,40 200,99", "line 200,104 200,150"], None),
    ],
    ids=["in the middle", "at the edge", "a wall that stands alone"],
)
def test_a_finding_says_what_its_line_would_change_and_the_line_closes_the_break(tmp_path, wall, effect):
    save_picture(tmp_path, 1, *WALLS, *wall)
    found = findings(tmp_path, 1)
    assert [effect in finding.message for finding in found] == ([True] if effect else [])
    for finding in found:
        start, end = re.search(r"A line from (\S+) to (\S+)", finding.message).groups()
        save_picture(tmp_path, 1, *WALLS, *wall, f"line {start} {end}")
        assert findings(tmp_path, 1) == []
        assert np.array_equal(finding.preview.pixels, draw_pic(Game(tmp_path).read("pic", 1)).control)
