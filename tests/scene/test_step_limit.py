"""A scene that never ends is stopped, unless a person is watching and it lets time pass."""

import pytest

from sci0 import Engine, Game, Sci0Error
from sci0 import engine as engine_module
from tests.support import DEMO, PROBE, play


@pytest.mark.parametrize("scene", ["(repeat)", "(repeat (Cycles 1))", "(repeat (DrawPic 1))", '(repeat (Print "a"))'])
def test_a_headless_scene_that_never_ends_is_stopped(scene, monkeypatch):
    monkeypatch.setattr(engine_module, "MAX_STEPS", 50_000)
    with pytest.raises(Sci0Error, match="has not ended"):
        play(scene)


def test_an_attended_scene_may_loop_for_ever_if_it_waits(monkeypatch):
    monkeypatch.setattr(engine_module, "MAX_STEPS", 100)
    engine = Engine("(repeat (Wait 1))", Game(PROBE), attended=True)
    for _ in range(500):
        engine.tick()
    assert (engine.finished, engine.ticks) == (False, 499)


def test_an_attended_scene_that_never_lets_time_pass_is_stopped(monkeypatch):
    monkeypatch.setattr(engine_module, "MAX_STEPS", 1000)
    with pytest.raises(Sci0Error, match="without waiting"):
        Engine("(repeat (Wait 0))", Game(PROBE), attended=True).tick()


def test_walking_costs_hardly_more_steps_than_standing():
    def steps(motion):
        scene = f"(instance a of Actor (properties x 20 y 150 illegalBits 0)) (a init:) {motion} (Cycles 50)"
        return Engine(scene, Game(DEMO)).run().stage.steps_left

    assert steps("") - steps("(a setMotion: MoveTo 300 150)") < 500
