"""These tests cover the rule `fill-leak`: what it finds, what it leaves alone, and the lines that it suggests."""

import re
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from sci0 import Game, draw_pic
from sci0.authoring.checks.checker import Checker
from sci0.formats.pic import parse_picture
from tests.support import DEMO, palette, picture, save_picture, source_lines
from tools import flood_benchmark

PRIORITY = ["colour-off", "priority 9"]
CONTROL = ["colour-off", "control 15"]
VISUAL_TOO = [palette(0, "00"), "colour 0", "priority 9"]


def leaks(lines):
    found = Checker(Game(DEMO)).check_draft(99, parse_picture(picture(*lines)))
    return [finding for finding in found if finding.rule == "fill-leak"]


def closed(lines, leak):
    """This returns the picture with the finding's lines drawn just before the fill."""
    drawn = [f"line {start} {end}" for start, end in re.findall(r"a line from (\S+) to (\d+,\d+)", leak.message)]
    return [*lines[: leak.command], *drawn, *lines[leak.command :]]


def changed(lines, others):
    first = draw_pic(picture(*lines))
    second = draw_pic(picture(*others))
    return np.count_nonzero((first.priority != second.priority) | (first.control != second.control))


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
    (leak,) = leaks(lines)
    assert leak.pixel == pixel
    assert leaks(closed(lines, leak)) == []
    assert draw_pic(picture(*closed(lines, leak))).priority[100:].max() == 0
    assert changed(lines, closed(lines, leak)) > 40_000


@pytest.mark.parametrize(
    ("lines", "sign", "pixel"),
    [
        (["line 0,50 200,50", "fill 20,20"], "on both sides of the lines", (200, 50)),
        (["fill 20,20", "control 4", "fill 20,150"], "where a later fill in another colour starts", (20, 150)),
        (["control 4", "line 0,180 20,180", "control 15", "fill 20,20"], "no floor", (20, 20)),
    ],
)
def test_a_missing_line_shows_in_what_the_fill_does(lines, sign, pixel):
    (leak,) = leaks([*CONTROL, *lines])
    assert (sign in leak.message, leak.pixel) == (True, pixel)
    assert leaks([*CONTROL, "line 0,50 319,50", *lines]) == []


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
def test_what_is_no_leak(lines):
    assert leaks(lines) == []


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
    lines = [line for command in clean if (line := new if command.startswith(old) else command)]
    (leak,) = leaks(lines)
    assert (leaks(clean), leak.pixel) == ([], pixel)
    if "is missing" not in leak.message:
        assert changed(closed(lines, leak), clean) < 10


def test_a_small_leak_counts_only_if_it_takes_another_fills_area(tmp_path):
    tiles = [
        palette(0, "00"),
        "entries 1=11 2=22",
        "colour 0",
        "line 9,9 51,9 51,31 9,31 9,9",
        "line 30,9 30,19",
        "line 30,21 30,31",
    ]
    save_picture(tmp_path, 1, *tiles, "colour 1", "fill 15,15")
    save_picture(tmp_path, 2, *tiles, "colour 1", "fill 15,15", "colour 2", "fill 45,15")
    checker = Checker(Game(tmp_path))
    assert [[finding.rule for finding in checker.check_picture(number)] for number in (1, 2)] == [
        [],
        ["fill-leak", "dead-fill"],
    ]


# A pillar on the left stands on a foreground rock, and one fill covers both through a gap at the pillar's foot.
PILLAR = ["line 40,0 40,117"]
ROCK = ["line 40,120 150,100 319,130"]


@pytest.mark.parametrize(
    "outline",
    [
        [*VISUAL_TOO, *PILLAR, *ROCK, "colour-off", "line 0,118 37,118"],
        [palette(0, "00"), "colour 0", *ROCK, *PRIORITY, *PILLAR, "line 40,121 150,101 319,131", "line 0,118 37,118"],
    ],
    ids=["drawn with the art", "traced afterwards"],
)
def test_an_area_that_is_outlined_along_the_art_was_meant(outline):
    lines = [*outline, "line 40,117 40,121", "fill 20,20"]
    assert draw_pic(picture(*lines)).priority[150, 200] == 9
    assert leaks(lines) == []


def test_an_area_that_ends_only_at_another_objects_outline_is_a_leak():
    rock = [palette(0, "00"), "colour 0", "priority 12", *ROCK]
    (leak,) = leaks([*rock, *PRIORITY, *PILLAR, "line 0,118 37,118", "line 40,117 40,121", "fill 20,20"])
    assert leak.preview.area[150, 200] and not leak.preview.area[20, 20]


@pytest.mark.parametrize("inks", [PRIORITY, VISUAL_TOO], ids=["priority", "bounded by visual"])
def test_a_gap_is_no_leak_if_the_area_beyond_is_given_the_same_colour_anyway(inks):
    outline = [*inks, "line 0,50 318,50"]
    assert len(leaks([*outline, "fill 20,20"])) == 1
    assert leaks([*outline, "fill 20,20 20,150"]) == leaks([*outline, "fill 20,20", "fill 20,150"]) == []


def test_a_finding_says_and_shows_what_its_line_would_change_and_gives_no_order():
    lines = [*PRIORITY, "line 0,50 316,50", "fill 20,20"]
    (leak,) = leaks(lines)
    assert leak.message == (
        "The priority fill from 20,20 may leak past the end of a line. Drawing a line from 316,50 to 319,50 just "
        "before this fill would take priority 9 away from 44,480 pixels between 0,51 and 319,189. "
        "If they are meant to have it, the picture is right as it is."
    )
    with_the_line = draw_pic(picture(*closed(lines, leak))).priority
    assert np.array_equal(leak.preview.pixels, with_the_line)
    assert np.array_equal(leak.preview.area, with_the_line != draw_pic(picture(*lines)).priority)


def test_every_hole_of_one_pixel_that_must_be_covered_is_named():
    box = [palette(0, "00"), "colour 0", "line 149,60 100,60 100,120 149,120", "line 151,60 200,60 200,120 151,120"]
    (leak,) = leaks([*box, "fill 150,90"])
    assert "Covering pixels 150,60 and 150,120 with" in leak.message
    assert leaks([*box, "plot 150,60 150,120", "fill 150,90"]) == []


def test_a_hole_into_a_small_neighbour_is_left_open():
    box = [palette(0, "00"), "colour 0", "line 149,60 100,60 100,120 149,120", "line 151,60 200,60 200,120 151,120"]
    (leak,) = leaks([*box, "line 140,120 140,135 160,135 160,120", "fill 150,90"])
    assert "Covering pixel 150,60 with" in leak.message


def test_the_benchmark_counts_leaks_found_and_missed(tmp_path):
    save_picture(tmp_path, 1, *CONTROL, "line 0,50 319,50", "fill 20,20")
    planted = list(flood_benchmark.mistakes(Game(tmp_path).picture(1), Random(0), tries=50, most=9))
    assert [draw_pic(mistake.data).control.all() for mistake in planted] == [True, True]
    outcome = CliRunner().invoke(flood_benchmark.main, [str(tmp_path), "--tries", "50"])
    assert outcome.output.startswith("2 of 2 leaks found (100.0%)\n0 warnings on 1 unchanged picture")
