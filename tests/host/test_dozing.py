"""An untouched window runs through idle ticks without drawing them, so those must show nothing new."""

import pytest

from sci0 import Engine, Game
from sci0.formats.game import ASSETS
from tests.support import DEMO, ROOM

SCENES = {
    "a game": '(StartGame) (EnterRoom 1) (WalkTo 262 168) (Say "take can") (Dismiss) (Wait 200) (EnterRoom 2)',
    "a fade": f"{ROOM} (Wait 20) (TimeOfDay 30 25) (Wait 60)",
    "a story": (ASSETS / "scenes" / "story.scene").read_text("utf-8"),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_ticks_that_are_called_idle_show_nothing(scene):
    engine = Engine(scene, Game(DEMO), paced=True)
    idle = 0
    while not engine.finished and engine.ticks < 1000:
        engine.tick()
        version = engine.version
        for _ in range(engine.idle_ticks(3)):
            engine.tick()
            assert engine.version == version
            idle += 1
    assert idle > 20
