"""These tests cover dialogs, input and the cast, as a player meets them."""

import numpy as np
import pytest

from sci0 import Engine, Game
from sci0.formats.container import build_patch
from sci0.formats.window_source import compile_window
from tests.support import CHECKS, DEMO, PROBE, ROOM, colours, logged, play

ASK = '(Log (Print "Well?" #at 100 50 #button "Yes" 7 #button "No" 8))'
NO_BUTTON = (150, 72)
EGO = "(instance ego of Actor (properties x 100 y 142)) (ego init: setCycle: Walk)"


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
def test_typing_in_an_edit_field(queued, result):
    assert logged(f'(= s "loo") {queued} (Log (Print "Do?" #edit s 8) s)', DEMO) == result


def attended(scene, game=PROBE):
    engine = Engine(scene, Game(game), attended=True)
    ticks(engine, 1)
    return engine


def ticks(engine, count):
    for _ in range(count):
        engine.tick()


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


def test_window_gives_type_and_colours_and_can_frame_itself():
    scene = """
        (instance plain of SysWindow (properties type nwNOFRAME color 1 back 14))
        (instance own of SysWindow (properties type 129 color 1 back 14)
            (method (open) (super open:) (Graph grFILL_BOX 0 0 99 319 VISUAL 2) (Graph grUPDATE_BOX 0 0 99 319)))
        (DrawPic 2 100) (Print "Hi" #window plain #dispose) (Snapshot "plain")
        (Print "Hi" #window own #dispose) (Snapshot "own")"""
    snapshots = play(scene, CHECKS).snapshots.values()
    assert [colours(snapshot.screen[10:]) for snapshot in snapshots] == [{4, 1, 14}, {4, 1, 14, 2}]


def test_a_window_resource_has_working_controls(game):
    source = 'sci0 window 1\nwindow 20 20 80 220\nedit 4 4 12 150 text "a"\nbutton 30 4 40 60 text "Go" value 5'
    (game / "window.002").write_bytes(build_patch(compile_window(source), "window"))
    scene = '(= w (OpenWindow 2)) (Type "bc") (Click 30 55) (Log (RunWindow w) (EditText w)) (DisposeWindow w)'
    assert logged(scene, game) == [5, "abc"]


def test_reading_keys_and_clicks():
    scene = """(Log (ReadKey) (ReadClick)) (Click 3 4) (Press "Left") (Log (ReadKey) (ReadClick) mouseX mouseY)
        (Type "q") (Log (WaitKey) (WaitKey))"""
    assert logged(scene) == [0, 0, 0x4B00, 1, 3, 4, ord("q"), 13]


def test_the_player_walks_with_arrows_and_clicks():
    scene = f"""(DrawPic 2 100) {EGO} (Player ego)
        (Press "Right") (Cycles 5) (Press "Right") (Cycles 5) (Log (ego x?))
        (Click 50 100) (Cycles 60) (Log (ego x?) (ego y?))
        (Press "Up") (Cycles 99) (Log (ego y?))"""
    assert logged(scene, CHECKS) == [115, 50, 100, 0]


def test_the_cursor_is_drawn_on_the_frame_only():
    engine = attended("(DrawPic 2 100) (Animate) (WaitKey)", CHECKS)
    engine.point((50, 50))
    assert colours(engine.frame().pixels[10:]) == {0, 4, 15}
    assert colours(engine.screen[10:]) == {4}


def test_await_runs_until_motions_and_one_shot_cyclers_end():
    scene = f"""(DrawPic 2 100) {EGO} (instance p of Prop (properties cycleSpeed 9)) (p init: setCycle: EndLoop)
        (ego setMotion: MoveTo 130 142) (Log (Await ego p) (ego x?) (p cel?) (GetTime))"""
    assert logged(scene, CHECKS) == [1, 130, 4, 40 * 6]


def test_await_gives_up_on_a_blocked_actor():
    assert logged(f"(DrawPic 24 100) {EGO} (ego setMotion: MoveTo 220 142) (Log (Await ego))", CHECKS) == [0]


def test_a_caller_is_cued():
    scene = f"""(DrawPic 2 100) {EGO} (instance c of Object (method (cue) (Log (ego x?))))
        (ego setMotion: MoveTo 106 142 c) (Cycles 5)"""
    assert logged(scene, CHECKS) == [106]


@pytest.mark.parametrize(("number", "passes"), [(22, 1), (23, 1), (24, 0)])
def test_reach_agrees_with_the_recorded_walks(number, passes):
    scene = f"""(DrawPic {number} 100) {EGO}
        (Log (CanReach ego 220 142) (CanReachEdge ego EDGE_RIGHT) (CanReachEdge ego WEST))"""
    assert logged(scene, CHECKS) == [passes, passes, 1]


def test_reach_heeds_control_colours_actors_and_the_horizon():
    scene = f"""(DrawPic 22 100) {EGO} (Graph grFILL_BOX 20 250 24 254 CONTROL 0 0 2)
        (Log (CanReachControl ego ctlGREEN) (CanReachControl ego ctlRED) (CanReach ego 160 20) (CanReach ego -1 5))
        (curRoom horizon: 60) (Log (CanReachControl ego ctlGREEN) (CanReachEdge ego EDGE_TOP))
        (instance guard of Actor (properties x 160 y 143 yStep 6)) (guard init:) (Log (CanReach ego 220 142))
        (ego ignoreControl: ctlWHITE) (Log (CanReach ego 220 142))"""
    assert logged(scene, CHECKS) == [1, 0, 0, 0, 0, 1, 0, 1]


def test_visible_pixels_counts_what_the_screen_shows():
    scene = f"""(DrawPic 2 100) {EGO} (Log (VisiblePixels ego))
        (Graph grFILL_BOX 0 0 190 100 PRIORITY 0 15) (Log (VisiblePixels ego))
        (Graph grFILL_BOX 0 0 190 320 PRIORITY 0 15) (Log (VisiblePixels ego))"""
    cel = Game(CHECKS).view(0).cel(0, 0)
    solid = cel.pixels != cel.transparent
    assert logged(scene, CHECKS) == [solid.sum(), solid[:, cel.width // 2 - cel.dx :].sum(), 0]
