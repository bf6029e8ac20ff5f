"""These tests hold a whole fan game to its recordings on Sierra's interpreter."""

import re

import pytest

from sci0 import Engine
from sci0.pmachine.crash import Crash
from tests.support import shared


def test_every_visit_matches(sci0):
    outcome = sci0("test", shared("original", "betrayed-alliance", "visits"))
    assert outcome.out.splitlines()[-1] == "83 passed, 0 failed"


@pytest.mark.parametrize(("name", "room"), [("missing-picture", 11), ("not-a-selector", 201), ("out-of-heap", 113)])
def test_crashes_come_on_the_same_tick_for_the_same_cause(name, room):
    scene = shared("original", "betrayed-alliance", "deaths", f"{name}.scene")
    tick, cause = re.match(r"; tick (\d+): \w+: (.*)\.\n", scene.read_text()).groups()
    with pytest.raises(Crash) as raised:
        Engine.from_file(scene).run()
    assert str(raised.value).startswith(f"tick {tick}, room {room} (rm{room:03}): {cause}")
