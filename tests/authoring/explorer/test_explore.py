"""`sci0 explore` finds mistakes planted in the demo game, and `sci0 test --coverage`."""

import json
import re
from pathlib import Path

import pytest

from sci0 import Engine
from sci0.driver.coverage import Watcher
from tests.support import DEMO, recompile

PET = """(Print "One ear turns toward you, notes your rank, and turns back.")"""
FIRE = "(fire init: setCycle: Forward)"
SEARCH = "(procedure (SearchCoat)"


def explore(sci0, game, *more, turns=12):
    outcome = sci0("explore", game, *more, "--turns", turns, "--jobs", 1, "--json", "--out", "found")
    return outcome, json.loads(outcome.out)


@pytest.mark.parametrize(
    ("old", "new", "rule", "said", "replayed"),
    [
        (PET, "(cat posn: 1 2)", "crash", "'posn' is not a selector for cat", "'posn' is not a selector for cat"),
        (PET, "(while (not gQuit))", "endless-loop", "loops for ever", "loops for ever"),
        (PET, "(HandsOff)", "no-control", "left without control", "waited 3600 ticks in vain"),
        ("posn: 76 142", "posn: 290 112", "in-a-wall", "at 290,112, inside a wall", "assertion failed"),
        (FIRE, f"{FIRE} (fire new:)", "heap-leak", "in copies of fire", "assertion failed"),
        (PET, "(while (u> (MemoryInfo 1) 900) (fire new:))", "low-heap", "The free heap falls to", "assertion failed"),
        (
            SEARCH,
            "(procedure (SearchCoat &tmp n) (if (== n 1) (return))",
            "unset-temporary",
            "changes what",
            "setting it",
        ),
    ],
)
def test_a_planted_mistake_is_found_and_its_scene_replays_it(sci0, game, old, new, rule, said, replayed):
    recompile(game, "Cottage.sc", old, new)
    outcome, findings = explore(sci0, game, 2)
    [found] = [each for each in findings if each["rule"] == rule]
    assert outcome.code == 1 and found["script"] == 2 and said in found["message"]
    assert rule == "heap-leak" or len(re.findall(r"^\(", Path(found["scene"]).read_text(), re.MULTILINE)) <= 7
    replay = sci0("play", found["scene"], "--game", game, "--headless")
    assert replay.code == 1 and replayed in replay.err


def test_a_sound_game_has_no_failures_and_a_report(sci0):
    outcome = sci0("explore", DEMO, "--turns", 25, "--out", "found", "--jobs", 1)
    assert outcome.code == 0 and "0 failures in 4 rooms" in outcome.out
    assert [path.name for path in Path("found").iterdir()] == ["index.html"]
    assert "Lowest free heap" in Path("found/index.html").read_text()


def test_what_play_alone_finds_comes_before_what_needs_a_change(sci0, game):
    recompile(game, "Cottage.sc", FIRE, f"{FIRE} (if (== gScore 77) (/ 1 gQuit))")
    recompile(game, "Outside.sc", '(Print "Everyone who lives here is outside, except the cat.")', "(gQuit init:)")
    _, [first, last] = explore(sci0, game, turns=25)
    assert (first["script"], first["severity"], last["script"], last["severity"]) == (1, "error", 2, "warning")
    assert "Play alone" in first["message"] and "(= gScore 77), which play may never produce" in last["message"]


def test_the_same_seed_and_turns_give_the_same_on_any_number_of_cores(sci0, game):
    recompile(game, "Cottage.sc", PET, "(cat posn: 1 2)")
    runs = []
    for jobs in (1, 2):
        outcome = sci0("explore", game, 1, 2, "--turns", 20, "--seed", 3, "--jobs", jobs, "--out", "found")
        runs.append((outcome.out, {path.name: path.read_bytes() for path in Path("found").iterdir()}))
    assert runs[0] == runs[1] and "room-002-crash.scene" in runs[0][1]


def test_a_game_that_dies_as_it_starts_is_one_failure(sci0, game):
    recompile(game, "Title.sc", "picture OUTSIDE", "picture 77")
    outcome, [found] = explore(sci0, game)
    assert outcome.code == 1 and "pic.077 not found" in found["message"]


def test_the_settings_give_a_start_scene_and_silence_rules(sci0, game):
    recompile(game, "Cottage.sc", FIRE, f"{FIRE} (if (== gSpeed 3) (/ 1 gQuit))")
    (game / "begin.scene").write_text("(StartGame)")
    (game / "start.scene").write_text("(include begin) (Press `x) (Wait 9) (= gSpeed 3) ; slower")
    (game / "sci0.toml").write_text('[room]\nstart = "start.scene"')
    _, [found] = explore(sci0, game, 2, turns=4)
    assert found["severity"] == "error" and "divide by zero" in found["message"]
    assert sci0("play", found["scene"], "--game", game, "--headless").code == 1
    assert [sci0("test", found["scene"], "--game", each).code for each in (game, DEMO)] == [1, 0]
    (game / "sci0.toml").write_text('[room]\nstart = "start.scene"\n[ignore]\ncrash = [2]')
    outcome, findings = explore(sci0, game, 2, turns=4)
    assert (outcome.code, findings) == (0, []) and "1 silenced" in outcome.err


def test_bad_input(sci0):
    assert sci0("explore", DEMO, 9, "--out", "found").refuses("no room 9")
    assert sci0("explore", DEMO, "--seconds", "nan", "--out", "found").refuses("--seconds")
    assert not Path("found").exists()


def test_watching_changes_nothing():
    engines = [Engine.start_game(DEMO), Engine.start_game(DEMO)]
    watcher = Watcher.of(engines[0].stage.live)
    for engine in engines:
        engine.perform('(EnterRoom 2) (Say "pet the cat") (WalkTo 110 174)')
    assert engines[0].stage.machine.heap.bytes == engines[1].stage.machine.heap.bytes
    assert [script for script, _ in watcher.take().specs] == [2]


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
