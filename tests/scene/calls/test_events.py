"""A scene reads keys and clicks, queues its own, and lets the player walk an actor."""

import pytest

from sci0 import Sci0Error
from tests.support import CHECKS, attended, colours, logged

EGO = "(instance ego of Actor (properties x 100 y 142)) (ego init: setCycle: Walk)"


def test_keys_and_clicks_are_read_with_or_without_waiting():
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


def test_a_click_counts_once_against_the_limit():
    assert logged("(for ((= i 0)) (< i 10000) ((++ i)) (Click 1 1)) (Log i)") == [10000]
    with pytest.raises(Sci0Error, match="10,000 keys and clicks"):
        logged("(for ((= i 0)) (<= i 10000) ((++ i)) (Click 1 1))")
