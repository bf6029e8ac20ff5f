"""An Engine opens a game's folder, and shows the frame that a player would see."""

from sci0 import Engine, Game
from tests.support import DEMO, PROBE, ROOM


def test_an_engine_takes_a_games_folder():
    assert Engine("(StartGame) (EnterRoom 2) (Log (CurrentRoom))", str(DEMO)).run().log == [[2]]


def test_shaking_moves_the_frame_and_not_the_screen():
    engine = Engine(ROOM + "(ShakeScreen 1)", Game(PROBE))
    engine.tick()
    assert (engine.frame().pixels[8:] == engine.screen[:-8]).all()
    assert (engine.run().frame().pixels == engine.screen).all()
