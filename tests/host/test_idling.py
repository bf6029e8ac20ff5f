"""What spares work in a window that is left open must never show."""

from random import Random

import numpy as np
import pytest

from sci0 import Engine, Game
from sci0.formats.game import ASSETS
from sci0.graphics.planes import VISUAL_BIT
from sci0.pmachine.leftovers import PARAGRAPH, Leftovers
from tests.support import DEMO, ROOM

SCENES = {
    "a game": '(StartGame) (EnterRoom 1) (WalkTo 262 168) (Say "take can") (Dismiss) (Wait 200) (EnterRoom 2)',
    "a fade": f"{ROOM} (Wait 20) (TimeOfDay 30 25) (Wait 60)",
    "a story": (ASSETS / "scenes" / "story.scene").read_text("utf-8"),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_ticks_that_are_called_idle_show_nothing(scene):
    engine, idle = Engine(scene, Game(DEMO), paced=True), 0
    while not engine.finished and engine.ticks < 1000:
        engine.tick()
        version = engine.version
        for _ in range(engine.idle_ticks(3)):
            engine.tick()
            assert engine.version == version
            idle += 1
    assert idle > 20


def test_writes_that_are_put_off_land_in_their_order():
    dice, leftovers, plain = Random(0), Leftovers(100), bytearray(100 * PARAGRAPH)
    for _ in range(2000):
        place, data = dice.randrange(90), dice.randbytes(dice.choice([6, 20, 40, 70, 99]))
        leftovers.write(place, len(data), data)
        plain[PARAGRAPH * place : PARAGRAPH * place + len(data)] = data
    assert leftovers.read(0, len(plain)) == plain


def test_underbits_leave_their_box_and_two_pixels_a_byte():
    leftovers, pixels = Leftovers(2), np.arange(16, dtype=np.uint8).reshape(4, 1, 4)
    leftovers.write(1, 12, ((10, 2, 11, 6), VISUAL_BIT, pixels))
    assert leftovers.read(1, 12).hex(" ", 2) == "0a00 0200 0b00 0600 0100 0123"
