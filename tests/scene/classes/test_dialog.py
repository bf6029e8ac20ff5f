"""A scene's dialogs take keys and clicks, and close as Sierra's do."""

import numpy as np
import pytest

from sci0.formats.container import build_patch
from sci0.formats.window_source import compile_window
from tests.support import CHECKS, DEMO, ROOM, attended, colours, logged, play, ticks

ASK = '(Log (Print "Well?" #at 100 50 #button "Yes" 7 #button "No" 8))'
NO_BUTTON = (150, 72)


@pytest.mark.parametrize(
    ("queued", "answer"),
    [
        ("", 7),
        ('(Press "Enter")', 7),
        ('(Press "Tab") (Press "enter")', 8),
        ('(Press "Tab") (Press "Tab")', 7),
        ('(Press "Shift+Tab")', 8),
        ('(Press "Escape")', 0),
        ("(Click {} {})".format(*NO_BUTTON), 8),
        ("(Click 5 5)", 7),
    ],
)
def test_a_modal_print_returns_the_choice(queued, answer):
    assert logged(ROOM + queued + ASK) == [answer]


def test_a_modal_print_leaves_the_screen_as_it_was():
    before, after = play(ROOM + f'(Snapshot "a") {ASK} (Snapshot "b")').snapshots.values()
    assert np.array_equal(before.screen, after.screen)


@pytest.mark.parametrize(
    ("queued", "result"),
    [
        ('(Type "k")', [1, "look"]),
        ('(Press "Home") (Press "Delete") (Type "z") (Press "End") (Press "Backspace")', [1, "zo"]),
        ('(Type "oooooooooo")', [1, "loooooo"]),
        ('(Type "é") (Press "Escape")', [0, "looé"]),
    ],
)
def test_typing_in_an_edit_field_changes_its_variable(queued, result):
    assert logged(f'(= s "loo") {queued} (Log (Print "Do?" #edit s 8) s)', DEMO) == result


def test_an_attended_dialog_waits_and_a_button_can_be_let_go_outside():
    engine = attended(ROOM + ASK)
    ticks(engine, 1000)
    plain = engine.screen.copy()
    engine.button(True, *NO_BUTTON)
    ticks(engine, 1)
    assert not np.array_equal(engine.screen, plain)
    engine.button(False, 0, 0)
    ticks(engine, 1)
    assert np.array_equal(engine.screen, plain)
    engine.click(*NO_BUTTON)
    ticks(engine, 1)
    assert engine.log == [[8]]


def test_a_key_pressed_long_before_does_not_answer_a_dialog():
    engine = attended("(Wait 100)" + ASK)
    engine.press("Enter")
    ticks(engine, 200)
    assert engine.log == []


def test_timed_dialogs_close_by_themselves():
    engine = attended(ROOM + '(Print "a" #time 2) (Log (GetTime))')
    ticks(engine, 130)
    assert engine.log == [[120]]
    assert logged(
        '(Print "a" #time 1 #dispose) (Wait 59) (Log (not modelessDialog)) (Wait 1) (Log modelessDialog)'
    ) == [0, 0]


def test_a_print_takes_its_style_and_colours_from_its_window():
    scene = """
        (instance plain of SysWindow (properties type nwNOFRAME color 1 back 14))
        (instance own of SysWindow (properties type 129 color 1 back 14)
            (method (open) (super open:) (Graph grFILL_BOX 0 0 99 319 VISUAL 2) (Graph grUPDATE_BOX 0 0 99 319)))
        (DrawPic 2 100) (Print "Hi" #window plain #dispose) (Snapshot "plain")
        (Print "Hi" #window own #dispose) (Snapshot "own")"""
    assert [colours(snapshot.screen[10:]) for snapshot in play(scene, CHECKS).snapshots.values()] == [
        {4, 1, 14},
        {4, 1, 14, 2},
    ]


def test_a_window_resource_has_working_controls(game):
    source = 'sci0 window 1\nwindow 20 20 80 220\nedit 4 4 12 150 text "a"\nbutton 30 4 40 60 text "Go" value 5'
    (game / "window.002").write_bytes(build_patch(compile_window(source), "window"))
    scene = '(= w (OpenWindow 2)) (Type "bc") (Click 30 55) (Log (RunWindow w) (EditText w)) (DisposeWindow w)'
    assert logged(scene, game) == [5, "abc"]


def test_a_dialog_taller_than_the_screen_warns(caplog):
    logged(ROOM + f'(Print "{"word " * 30}")')
    assert caplog.text == ""
    logged(ROOM + f'(Print "{"word " * 400}")')
    assert "Sierra's interpreter garbles it" in caplog.text
