"""These tests hold the kernel to scenes that were recorded on Sierra's interpreter."""

import json

import pytest

from sci0 import Engine, Game
from sci0.authoring.runner.discovery import find_scenes
from sci0.authoring.runner.scene_test import SceneTest
from sci0.graphics.planes import PICTURE_TOP
from sci0.kernel.graph import Graph
from tests.support import PROBE, RECORDINGS, shared


@pytest.mark.parametrize("scene", find_scenes((RECORDINGS,)), ids=lambda path: path.stem)
def test_a_scene_matches_its_recording(scene, tmp_path):
    assert (scene.with_suffix("") / "expected.json").exists()
    assert SceneTest(scene).run(tmp_path) == []


def test_every_shared_scene_matches_its_recording(sci0):
    outcome = sci0("test", shared("sierra"))
    assert outcome.code == 0, outcome.out
    assert "betrayed-alliance" in outcome.out


def test_transitions_show_the_recorded_rectangles_in_order(monkeypatch):
    shown = []
    by_label = {}

    def spy(original):
        def method(graph, rect, *rest):
            if box := graph.clip(rect):
                shown.append(list(box))
            original(graph, rect, *rest)

        return method

    def note(snapshot):
        by_label[snapshot.label] = shown[:]
        shown.clear()

    monkeypatch.setattr(Graph, "show", spy(Graph.show))
    monkeypatch.setattr(Graph, "blacken", spy(Graph.blacken))
    Engine.from_file(RECORDINGS / "probe" / "transitions.scene", on_snapshot=note).run()
    assert by_label.pop("start") == []
    assert by_label == json.loads((RECORDINGS / "probe" / "transitions" / "shown.json").read_text())


def test_a_shake_moves_the_picture_as_the_ega_driver_does():
    engine = Engine.from_file(RECORDINGS / "probe" / "shake.scene")
    places = []
    while not engine.finished:
        engine.tick()
        places.append(list(engine.stage.kernel.shake))
    shakes = json.loads((RECORDINGS / "probe" / "shake" / "shakes.json").read_text())
    assert places == [*(place for shake in shakes for place in shake), [0, 0]]


def test_a_transition_takes_ticks_and_passes_through_black():
    engine = Engine("(DrawPic 1 100) (Animate) (DrawPic 41 dpCLOSEREOPEN_LEFT) (Animate)", Game(PROBE))
    lit = []
    while not engine.finished:
        engine.tick()
        lit.append(int((engine.screen[PICTURE_TOP:] != 0).sum()))
    assert len(lit) == 40
    assert lit[19] == 0
    assert lit[:20] == sorted(lit[:20], reverse=True)
    assert lit[20:] == sorted(lit[20:])
