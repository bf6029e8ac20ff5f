"""These tests follow Brian Provinciano's note on palettes, statement by statement."""

import pytest

from sci0 import Sci0Error, draw_pic
from tests.support import CHECKS, colours, logged, palette, picture

FOUR = [palette(0, "11"), palette(1, "22"), palette(2, "33"), palette(3, "44")]
UNDRAWN = {15}


def filled(colour, *setup, selected=0, seed=0):
    return colours(draw_pic(picture(*setup, f"colour {colour}", "fill 0,0"), selected, "documented", seed=seed).visual)


def is_random(colour, *setup, selected=0):
    return len({frozenset(filled(colour, *setup, selected=selected, seed=seed)) for seed in range(8)}) > 3


def test_there_is_no_default_palette_so_a_single_fill_is_random():
    assert is_random(0)


def test_the_same_seed_gives_the_same_colours():
    assert filled(0, seed=5) == filled(0, seed=5)


def test_setting_the_palette_ends_the_randomness():
    assert {frozenset(filled(0, palette(0, "00"), seed=seed)) for seed in range(8)} == {frozenset({0})}


def test_fe_01_sets_a_whole_palette():
    assert all(filled(colour, palette(0, "66")) == {6} for colour in range(40))


def test_fe_00_sets_single_entries():
    assert [filled(colour, palette(0, "66"), "entries 5=99") for colour in (4, 5, 6)] == [{6}, {9}, {6}]


def test_each_palette_that_is_used_needs_its_own_fe_01():
    assert is_random(40, palette(0, "11"))
    assert is_random(0, palette(0, "11"), selected=1)


def test_one_or_two_palettes_need_only_one_or_two_commands():
    assert filled(40, palette(1, "22")) == {2}
    assert filled(80, palette(1, "22"), palette(2, "33")) == {3}


def test_fe_00_without_fe_01_does_nothing():
    assert filled(5, "entries 5=99") == filled(5) != {9}
    assert filled(45, palette(0, "11"), "entries 45=99") == filled(45) != {9}


def test_fe_00_before_fe_01_leaves_no_lock():
    assert filled(5, "entries 5=99", *FOUR, selected=2) == {3}


def test_there_are_four_palettes():
    assert filled(0, *FOUR, palette(4, "55")) == {1}
    with pytest.raises(Sci0Error, match="0 to 3"):
        filled(0, *FOUR, selected=4)


def test_palette_3_cannot_be_drawn_with_and_is_like_turning_visual_off():
    drawn = [
        draw_pic(picture(*FOUR, "priority 5", choice, "line 0,0 50,50", "fill 9,0"), 0, "documented")
        for choice in ("colour 120", "colour-off")
    ]
    assert colours(drawn[0].visual) == UNDRAWN
    assert colours(drawn[0].priority) == {5}
    assert (drawn[0].priority == drawn[1].priority).all()


def test_palette_3_can_be_fully_used_to_change_the_colours_of_palette_0():
    assert filled(5, *FOUR, selected=3) == {4}
    assert filled(5, *FOUR, "entries 125=99", selected=3) == {9}


def test_palette_0_is_the_master_and_follows_the_active_palette_unless_locked():
    assert [filled(colour, *FOUR, "entries 5=99", selected=2) for colour in (4, 5)] == [{3}, {9}]


def test_a_locked_colour_survives_fe_01():
    assert filled(5, *FOUR, "entries 5=99", palette(0, "66")) == {9}
    assert filled(45, *FOUR, "entries 45=99", palette(1, "66")) == {9}


def test_a_locked_colour_changes_with_another_fe_00():
    assert filled(5, *FOUR, "entries 5=99", "entries 5=AA") == {10}


def test_fe_01_does_not_lock():
    assert filled(5, *FOUR, palette(0, "66")) == {6}
    assert filled(5, *FOUR, palette(0, "66"), selected=1) == {2}


@pytest.mark.parametrize(
    ("selected", "unlocked", "locked", "of_1", "of_2", "of_3"),
    [
        (0, {1}, {9}, {2}, {3}, UNDRAWN),
        (1, {2}, {9}, {2}, {3}, UNDRAWN),
        (2, {3}, {9}, {2}, {3}, UNDRAWN),
        (3, {4}, {9}, {2}, {3}, UNDRAWN),
    ],
)
def test_drawpics_table(selected, unlocked, locked, of_1, of_2, of_3):
    drawn = [filled(colour, *FOUR, "entries 5=99", selected=selected) for colour in (4, 5, 45, 85, 125)]
    assert drawn == [unlocked, locked, of_1, of_2, of_3]


def test_a_scene_can_change_rules_and_nothing_bleeds_under_the_documented_ones():
    scene = "(DrawPic 2) (Log (OnControl VISUAL 0 0 2 1)) (DrawPic 11) (DrawPic 2) (Log (OnControl VISUAL 0 0 2 1))"
    first, second = logged(f"(Rules documented) {scene}", CHECKS)
    assert first == second
    assert (
        logged(f"(Rules documented) {scene}", CHECKS)
        == logged(scene, CHECKS, rules="documented")
        != logged(scene, CHECKS)
    )
