"""A scene's own methods run wherever Sierra's classes would send them, or are refused."""

import pytest

from sci0 import Sci0Error
from tests.support import ROOM, logged

WALK = "(ego posn: 20 150 init: setMotion: {mover} 200 150) (Cycles 80) (Log (ego x?))"


def test_can_be_here_stops_a_walk():
    ego = """(instance ego of Actor (properties illegalBits 0)
        (method (canBeHere) (and (< (self x?) 50) (super canBeHere:))))"""
    assert logged(ROOM + ego + WALK.format(mover="MoveTo")) == [47]


def test_a_movers_doit_runs_each_cycle():
    scene = """(local steps) (instance ego of Actor (properties illegalBits 0))
        (instance hop of MoveTo (method (doit) (super doit:) (++ steps) ((self client?) z: steps)))"""
    assert logged(ROOM + scene + WALK.format(mover="hop") + "(Log (ego z?))") == [200, 60]


def test_a_cyclers_doit_and_a_views_delete_run():
    scene = """(instance flag of Prop (method (delete) (Log "gone") (super delete:)))
        (instance flap of Forward (method (doit) (Log "flap")))
        (flag init: setCycle: flap) (Cycles 2) (flag dispose:) (Cycles 2) (Log (cast size?))"""
    assert logged(ROOM + scene) == ["flap", "flap", "gone", 0]


def test_a_copy_keeps_the_methods_for_itself():
    scene = """(instance ego of Actor (properties illegalBits 0) (method (canBeHere) (Log (self x?)) TRUE))
        ((ego new:) posn: 33 150)"""
    assert logged(ROOM + scene) == [33]


@pytest.mark.parametrize(
    ("scene", "why"),
    [
        ("(instance hop of MoveTo (method (moveDone)))", "never sent moveDone:"),
        ("(instance ego of Actor (method (canBeHere) (Wait 1))) (ego posn: 1 1)", "canBeHere: cannot wait"),
    ],
)
def test_an_override_that_cannot_run_is_refused(scene, why):
    with pytest.raises(Sci0Error, match=why):
        logged(ROOM + scene)
