"""These tests apply finding fix that a rule offers, as its words say. The finding must go, and nothing else change."""

import re

import numpy as np
import pytest

from sci0 import Game, draw_pic
from sci0.authoring.checks.checker import Checker
from sci0.formats.pic import build_picture, parse_commands
from sci0.formats.view import Cel, ViewResource
from tests.support import CHECKS, palette, picture, save_picture, save_view, source_lines

COLOURS = [palette(0, "00"), "entries 1=11 2=22"]
BOX = "line 100,60 200,60 200,120 100,120 100,60"


@pytest.fixture
def check(tmp_path):
    def findings(lines):
        save_picture(tmp_path, 1, *lines)
        return Checker(Game(tmp_path)).check_picture(1)

    return findings


def planes(data, palette=0):
    return np.stack(list(vars(draw_pic(data, palette)).values()))


def replacing(old, *new):
    return lambda lines: [part for line in lines for part in (new if line.startswith(old) else [line])]


def without_other_palettes_entries(lines):
    return [re.sub(r" ([4-9]\d|\d{3})=..", "", line) if line.startswith("entries") else line for line in lines]


@pytest.mark.parametrize(
    ("number", "words", "fix"),
    [
        (10, 'Delete each "Set palette entry"', replacing("entries", palette(3, "7E"))),
        (11, '"Write entire palette" ticked', replacing("entries", palette(1, "EE"))),
        (12, "Pick a colour first", replacing("line", "colour 4", BOX)),
        (13, "Use colours of palette 0", replacing("colour", "colour 30")),
        (14, "fill before spraying", lambda lines: [lines[0], *lines[-2:], *lines[1:-2]]),
        (17, "Drag its points to within", replacing("line", "line 300,50 319,60")),
        (18, "Drag its points to within", replacing("line", "line 10,50 0,60")),
        (19, 'delete each "Set priority bars"', replacing("bands")),
        (20, "Covering pixel 149,60", replacing("fill", "plot 149,60", "fill 150,90")),
        (21, "Outlining the area in a colour without white", replacing("colour 16", "colour 9")),
        (22, "A line from 160,144 to 160,139 in control 15", lambda lines: [*lines, "line 160,139 160,144"]),
        (22, "meant as a way through", replacing("line 160,144", "line 160,160 160,189")),
        (25, "Draw only with colours of palette 0", replacing("colour", "colour 4")),
        (26, "Keep white in the same entries", replacing("palette 1", f"palette 1 {'11' * 15} FF F9 {'11' * 23}")),
    ],
)
def test_the_fix_removes_the_finding(check, number, words, fix):
    lines = source_lines(CHECKS, number)
    assert words in check(lines)[0].message
    assert check(fix(lines)) == []


def test_dividing_an_area_lets_the_fills_finish(check):
    *outline, colour, fill = source_lines(CHECKS, 14)
    assert "Divide the area with a line" in check([*outline, colour, fill])[0].message
    divided = [*outline, colour, "line 50,119 50,121", fill, "fill 52,21"]
    assert check(divided) == []


def test_splitting_a_wide_cel(tmp_path):
    wide = Game(CHECKS).view(2).cel(0, 0)
    assert "at most 255 wide" in Checker(Game(CHECKS)).check_view(2)[0].message
    save_view(tmp_path, 1, ViewResource([[Cel(part, wide.transparent) for part in np.hsplit(wide.pixels, [255])]]))
    assert Checker(Game(tmp_path)).check_view(1) == []


@pytest.mark.parametrize("number", [62, 141, 203])
def test_deleting_entries_leaves_a_real_picture_as_it_was(check, betrayed_alliance, number):
    fixed = without_other_palettes_entries(source_lines(betrayed_alliance, number))
    assert not [finding for finding in check(fixed) if finding.rule.startswith("palette-")]
    assert np.array_equal(planes(picture(*fixed)), planes(Game(betrayed_alliance).read("pic", number)))


def test_a_picture_that_draws_with_the_entries_is_told_to_move_its_colours_first(check):
    assert (
        "first give its colours places in palette 0" in check([*COLOURS, "entries 44=EE", "colour 44", BOX])[0].message
    )
    assert check([*COLOURS, "entries 4=EE", "colour 4", BOX]) == []


def test_a_partly_dead_fill_names_only_its_dead_points(check):
    (finding,) = check([*COLOURS, "colour 0", BOX, "colour 1", "fill 150,90 151,90 0,0 1,1"])
    assert finding.message.endswith("Only points 151,90 and 1,1 can be deleted.")


def test_a_fill_that_paints_under_another_palette_is_not_dead(check):
    found = check([palette(0, "FF"), palette(1, "11"), "colour 0", "fill 0,0"])
    assert [finding.rule for finding in found] == ["rules-differ"]


def test_a_fill_that_a_leak_blocks_is_to_be_kept(check):
    _, dead = check([*source_lines(CHECKS, 20), "colour 1", "fill 0,0"])
    assert "Keep it" in dead.message


def test_deleting_dead_fills_changes_no_pixel_of_the_real_game(betrayed_alliance):
    game = Game(betrayed_alliance)
    checker = Checker(game)
    deleted = 0
    for number in game.numbers("pic")[:30]:
        commands, _ = parse_commands(game.read("pic", number))
        for finding in (finding for finding in checker.check_picture(number) if finding.rule == "dead-fill"):
            command = commands[finding.command]
            operands = list(command.operands)
            named = re.findall(r"(\d+),(\d+)", finding.message.partition("Only point")[2])
            for point in named:  # of two alike, the later
                del operands[max(at for at, (_, seed) in enumerate(operands) if seed == tuple(map(int, point)))]
            commands[finding.command] = (
                None if "can be removed" in finding.message else command._replace(operands=operands)
            )
            deleted += 1
        fixed = build_picture(filter(None, commands))
        for chosen in (0, 1):
            assert np.array_equal(planes(fixed, chosen), planes(game.read("pic", number), chosen))
    assert deleted > 100
