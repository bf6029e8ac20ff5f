"""These tests cover the coverage that guides the explorer, and that `sci0 test --coverage` reports."""

import re
from pathlib import Path

from sci0 import Engine
from sci0.driver.coverage import CoverageRecorder
from tests.support import DEMO


def test_recording_coverage_changes_nothing():
    engines = [Engine.start_game(DEMO), Engine.start_game(DEMO)]
    recorder = CoverageRecorder(engines[0].running)
    for engine in engines:
        engine.perform('(EnterRoom 2) (Say "pet the cat") (WalkTo 110 174)')
    assert engines[0].running.heap.bytes == engines[1].running.heap.bytes
    assert [script for script, _ in recorder.take().specs] == [2]


def test_coverage_of_an_authors_tests(sci0):
    def cottage(scene):
        Path("a.scene").write_text(f"(StartGame) (EnterRoom 2) {scene} (Assert TRUE)")
        outcome = sci0("test", "a.scene", "--game", DEMO, "--coverage", "--report", "page")
        assert outcome.code == 0 and "the scenes reached 3 of 4 rooms" in outcome.out
        return [
            int(number) for number in re.search(r"^ +2 +[\d,]+ +(\d+)% +(\d+)%", outcome.out, re.MULTILINE).groups()
        ]

    less, more = cottage(""), cottage('(Say "pet the cat") (Say "look")')
    assert 0 < less[0] < more[0] < 100 and less[1] == 0 < more[1]
    assert 'id="room2"' in Path("page/index.html").read_text()
