"""A scene waits for its actors, and asks where they can walk and whether they can be seen."""

import pytest

from sci0 import Game
from tests.support import CHECKS, logged

EGO = "(instance ego of Actor (properties x 100 y 142)) (ego init: setCycle: Walk)"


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
