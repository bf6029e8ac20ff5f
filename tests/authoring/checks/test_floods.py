"""Floods of the priority and control planes, and the lines that mend them."""

import re
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from sci0 import Game, draw_pic
from sci0.authoring.checks import Checker
from sci0.formats.pic import parse_picture
from tests.support import DEMO, palette, picture, save_picture, source_lines
from tools import flood_benchmark

PRIORITY, CONTROL = ["colour-off", "priority 9"], ["colour-off", "control 15"]
VISUAL_TOO = [palette(0, "00"), "colour 0", "priority 9"]


def floods(lines):
    found = Checker(Game(DEMO)).check_draft(99, parse_picture(picture(*lines)))
    return [each for each in found if each.rule == "fill-leak"]


def mended(lines, flood):
    """With what the advice says drawn just before the fill."""
    drawn = [f"line {start} {end}" for start, end in re.findall(r"a line from (\S+) to (\d+,\d+)", flood.message)]
    return [*lines[: flood.command], *drawn, *lines[flood.command :]]


def changed(lines, others):
    one, other = draw_pic(picture(*lines)), draw_pic(picture(*others))
    return np.count_nonzero((one.priority != other.priority) | (one.control != other.control))


@pytest.mark.parametrize("inks", [PRIORITY, CONTROL, VISUAL_TOO], ids=["priority", "control", "bounded by visual"])
@pytest.mark.parametrize(
    ("outline", "pixel"),
    [
        (["line 0,50 318,50"], (319, 50)),
        (["line 0,50 316,50"], (317, 50)),
        (["line 0,50 100,50", "line 100,0 100,47"], (100, 49)),
        (["line 2,50 317,50"], (1, 50)),
    ],
    ids=["one short of the edge", "three short", "at a corner", "at both ends"],
)
def test_a_gap_is_found_and_the_advice_closes_it(inks, outline, pixel):
    lines = [*inks, *outline, "fill 20,20"]
    (flood,) = floods(lines)
    assert flood.pixel == pixel
    assert floods(mended(lines, flood)) == []
    assert draw_pic(picture(*mended(lines, flood))).priority[100:].max() == 0
    assert changed(lines, mended(lines, flood)) > 40_000


@pytest.mark.parametrize(
    ("lines", "sign", "pixel"),
    [
        (["line 0,50 200,50", "fill 20,20"], "on both sides of the lines", (200, 50)),
        (["fill 20,20", "control 4", "fill 20,150"], "where a later fill in another colour starts", (20, 150)),
        (["control 4", "line 0,180 20,180", "control 15", "fill 20,20"], "no floor", (20, 20)),
    ],
)
def test_a_missing_line_shows_in_what_the_fill_does(lines, sign, pixel):
    (flood,) = floods([*CONTROL, *lines])
    assert (sign in flood.message, flood.pixel) == (True, pixel)
    assert floods([*CONTROL, "line 0,50 319,50", *lines]) == []


@pytest.mark.parametrize(
    "lines",
    [
        [*PRIORITY, "fill 20,20"],
        [*CONTROL, "fill 20,20"],
        [*PRIORITY, "line 0,150 319,150", "line 100,148 100,120", "fill 20,20"],
        [*PRIORITY, "line 0,150 319,150", "line 0,130 20,130 20,147", "fill 20,20"],
        [palette(0, "00"), "colour 0", "priority 0", "line 0,50 316,50", "fill 20,20"],
    ],
    ids=["all priority", "all control", "a detail", "a small pocket", "priority 0"],
)
def test_what_is_no_flood(lines):
    assert floods(lines) == []


@pytest.mark.parametrize(
    ("number", "old", "new", "pixel"),
    [
        (21, "line 319,106 98,106", "line 318,106 98,106", (319, 106)),
        (21, "line 319,106 98,106", "line 316,106 98,106", (317, 106)),
        (22, "line-medium 260,148 +8,+3 +6,+9", "line-medium 260,148 +8,+3 +6,+6", (274, 160)),
        (25, "line-medium 86,93 +9,+1", None, (85, 93)),
        (40, "line-medium 125,156 -111,+0 -14,+0", "line-medium 125,156 -40,+0", (85, 156)),
    ],
)
def test_slips_in_real_rooms(betrayed_alliance, number, old, new, pixel):
    clean = source_lines(betrayed_alliance, number)
    lines = [line for each in clean if (line := new if each.startswith(old) else each)]
    (flood,) = floods(lines)
    assert (floods(clean), flood.pixel) == ([], pixel)
    if "is missing" not in flood.message:
        assert changed(mended(lines, flood), clean) < 10


def test_the_benchmark_counts_floods_found_and_missed(tmp_path):
    save_picture(tmp_path, 1, *CONTROL, "line 0,50 319,50", "fill 20,20")
    planted = list(flood_benchmark.mistakes(Game(tmp_path).picture(1), Random(0), tries=50, most=9))
    assert [draw_pic(each.data).control.all() for each in planted] == [True, True]
    outcome = CliRunner().invoke(flood_benchmark.main, [str(tmp_path), "--tries", "50"])
    assert outcome.output.startswith("2 of 2 floods found (100.0%)\n0 warnings on 1 unchanged picture")
