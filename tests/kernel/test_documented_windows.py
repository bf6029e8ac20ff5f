"""These tests hold the documented window rules to the Logo Pending article, statement by statement.

The window is at rows 50 to 80 and columns 100 to 200 of the screen.
"""

import numpy as np
import pytest

from tests.support import CHECKS, colours, play

BACKDROP = 4  # picture 2 of the checks' game is one maroon fill
BACK = 11
PEN = 1
INSIDE = np.s_[52:78, 102:198]
BAR = np.s_[41:49, 100:200]


def shots(style, title="NULL", before="", inside="", rules="documented"):
    """This function returns the screen with the window open, and then with it closed."""
    scene = f"""
        (DrawPic 2 100) (Animate) (Rules {rules}) {before}
        (= w (NewWindow 40 100 70 200 {title} {style} -1 {PEN} {BACK})) {inside}
        (Snapshot "open") (DisposeWindow w) (Snapshot "closed")"""
    return [snapshot.screen for snapshot in play(scene, CHECKS).snapshots.values()]


def untouched(screen):
    return colours(screen[10:]) == {BACKDROP}


def test_a_normal_window_is_a_filled_frame_with_a_shadow():
    screen, closed = shots("nwNORMAL")
    assert screen[60, 98:102].tolist() == [BACKDROP, 0, BACK, BACK]
    assert screen[60, 199:203].tolist() == [BACK, 0, 0, BACKDROP]
    assert screen[49, 201] == BACKDROP
    assert untouched(closed)


def test_a_transparent_window_has_no_fill_and_its_shadow_is_a_whole_rectangle():
    screen, _ = shots("nwTRANSPARENT")
    assert colours(screen[INSIDE]) == {BACKDROP}
    assert screen[60, 99:102].tolist() == [0, 0, BACKDROP]
    assert screen[49:52, 150].tolist() == [0, 0, BACKDROP]


def test_a_transparent_window_saves_nothing():
    screen, closed = shots("wNoSave")
    assert np.array_equal(screen, closed)


def test_a_frameless_window_has_only_the_fill():
    screen, _ = shots("nwNOFRAME")
    assert colours(screen[10:]) == {BACKDROP, BACK}
    assert (screen == BACK).sum() == 30 * 100


def test_a_titled_window_extends_upward_and_its_bar_is_grey():
    screen, closed = shots("nwTITLE", '"Title"')
    assert colours(screen[BAR]) == {8, 15}
    assert colours(screen[50:79, 100:200]) == {BACK}
    assert untouched(closed)


def test_a_title_of_zero_leaves_the_bar_empty():
    assert colours(shots("wTitled")[0][BAR]) == {8}


def test_a_window_that_draws_nothing_still_has_a_port_a_place_and_a_pen():
    assert untouched(shots("(| wNoSave wNoBorder)")[0])
    screen, _ = shots(3, inside="(Graph grFILL_BOX_FOREGROUND 0 0 99 999) (Graph grUPDATE_BOX 0 0 99 999)")
    assert colours(screen[50:80, 100:200]) == {PEN}
    assert (screen == PEN).sum() == 30 * 100


def test_transparent_and_titled_has_a_bar_and_no_fill():
    screen, _ = shots(5)
    assert (colours(screen[BAR]), colours(screen[INSIDE])) == ({8}, {BACKDROP})


def test_with_no_frame_there_is_no_title_bar():
    assert np.array_equal(shots(6, '"Title"')[0], shots(2)[0])
    assert untouched(shots(7, '"Title"')[0])


def test_back_is_the_fill_and_color_affects_the_contents():
    text = '(instance t of DText (properties text "Hello" nsTop 4 nsLeft 4 nsBottom 20 nsRight 90)) (DrawControl t)'
    assert colours(shots(0, inside=text)[0][INSIDE]) == {BACK, PEN}


@pytest.mark.parametrize("style", range(128, 136))
def test_wcustom_draws_nothing(style):
    assert untouched(shots(style, '"Title"')[0])


@pytest.mark.parametrize(("style", "restored"), [(128, True), (129, False), (132, True)])
def test_underbits_are_saved_unless_wnosave_even_for_wcustom(style, restored):
    assert untouched(shots(style, inside="(Graph grFILL_BOX_FOREGROUND 0 0 30 100)")[1]) == restored


def test_wcustom_makes_no_room_for_a_frame():
    scene = '(NewWindow 0 0 30 50 NULL 132) (Graph grFILL_BOX 0 0 1 1 VISUAL 9) (Snapshot "s")'
    assert play(scene, rules="documented").snapshots["s"].visual[10, 0] == 9


def test_the_window_is_shown_at_the_end_even_for_wcustom():
    screen, _ = shots(128, before="(Graph grFILL_BOX 0 0 190 320 VISUAL 2)")
    assert (screen == 2).sum() == 30 * 100


def test_the_title_bar_can_be_black_or_any_colour():
    assert colours(shots(4, '"Title"', "(TitleBar clBLACK clWHITE)")[0][BAR]) == {0, 15}
    assert colours(shots(4, '"Title"', "(TitleBar clNAVY clYELLOW)")[0][BAR]) == {1, 14}


@pytest.mark.parametrize("style", range(8))
def test_the_rule_sets_agree_on_the_basic_styles(style):
    assert np.array_equal(shots(style, '"Title"'), shots(style, '"Title"', rules="sierra"))
