"""A rewind to a checkpoint gives the same game again."""

import pytest

from sci0 import Engine, Game
from sci0.pmachine.checkpoints import checkpoint, rewind
from tests.support import DEMO

INPUT = {10: ["Enter"], 130: ["Enter"], 140: ["Right"], 160: [*"look", "Enter"], 200: ["Enter"], 210: ["Escape"]}
INPUT |= {230: ["Escape"], 260: ["Up"]}


def state(engine):
    running = engine.running
    return engine.now, bytes(running.heap.bytes), engine.screen.tobytes(), running.kernel.graph.memory.tobytes()


def play_until(engine, end):
    while engine.now < end:
        for key in INPUT.get(engine.now, ()):
            engine.press(key)
        engine.tick()


@pytest.fixture
def engine():
    engine = Engine("(StartGame)", Game(DEMO), attended=True)
    engine.tick()
    return engine


def test_every_checkpoint_leads_to_the_same_end(engine):
    machine = engine.running.machine
    points = []
    for tick in range(0, 300, 7):
        play_until(engine, tick)
        points.append(checkpoint(machine))
    play_until(engine, 400)
    end = state(engine)
    assert len([point for point in points if point]) > 30
    for point in filter(None, points):
        rewind(machine, point)
        assert engine.now == point.tick
        play_until(engine, 400)
        assert state(engine) == end


def test_an_open_menu_allows_no_checkpoint(engine):
    play_until(engine, 240)
    assert checkpoint(engine.running.machine) is None


def test_an_attribute_that_its_class_does_not_declare_is_refused(engine):
    machine = engine.running.machine
    play_until(engine, 100)
    machine.kernel.clock.alarm = 5
    with pytest.raises(TypeError, match="Clock does not say whether a checkpoint holds alarm"):
        checkpoint(machine)
