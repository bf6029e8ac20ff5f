"""These tests cover a whole run of `sci0 explore`: its order of findings, its settings, and that it can be repeated."""

import shutil
from pathlib import Path

from sci0 import Game
from sci0.authoring.explorer.campaign import JobRunner, TurnJob, plan_campaign
from sci0.authoring.explorer.harness import Opening
from tests.authoring.explorer.support import FIRE, PET, explore
from tests.support import DEMO, ROOT, recompile


def test_a_correct_game_has_no_failures_and_a_report(sci0):
    outcome = sci0("explore", DEMO, "--turns", 25, "--out", "found", "--jobs", 1)
    assert outcome.code == 0 and "0 failures in 4 rooms" in outcome.out
    assert not list(Path("found").glob("room-*.scene"))
    assert "Lowest free heap" in Path("found/index.html").read_text()


def test_what_play_alone_finds_comes_before_what_needs_a_change(sci0, game):
    recompile(game, "Cottage.sc", FIRE, f"{FIRE} (if (== gScore 77) (/ 1 gQuit))")
    recompile(game, "Outside.sc", '(Print "Everyone who lives here is outside, except the cat.")', "(gQuit init:)")
    _, [first, last] = explore(sci0, game, 1, 2, turns=28)
    assert (first["script"], first["severity"], last["script"], last["severity"]) == (1, "error", 2, "warning")
    assert "A player can get there" in first["message"] and "did (= gScore 77). Check whether" in last["message"]


def test_the_same_seed_and_turns_give_the_same_on_any_number_of_cores(sci0, game):
    recompile(game, "Cottage.sc", PET, "(cat posn: 1 2)")
    runs = []
    for jobs in (1, 2):
        outcome = sci0("explore", game, 1, 2, "--turns", 20, "--seed", 3, "--jobs", jobs, "--out", "found")
        runs.append((outcome.out, {path.name: path.read_bytes() for path in Path("found").rglob("*.*")}))
    assert runs[0] == runs[1] and "room-002-crash.scene" in runs[0][1]


def test_a_game_that_crashes_as_it_starts_is_one_failure(sci0, game):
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
    assert [sci0("test", found["scene"], "--game", folder).code for folder in (game, DEMO)] == [1, 0]
    (game / "sci0.toml").write_text('[room]\nstart = "start.scene"\n[ignore]\ncrash = [2]')
    outcome, findings = explore(sci0, game, 2, turns=4)
    assert (outcome.code, findings) == (0, []) and "1 silenced" in outcome.err


def test_bad_input(sci0):
    assert sci0("explore", DEMO, 9, "--out", "found").refuses("no room 9")
    assert sci0("explore", DEMO, "--seconds", "nan", "--out", "found").refuses("--seconds")
    assert not Path("found").exists()


def test_a_process_that_takes_over_a_fuzzer_gives_the_same_turn():
    def runner():
        return JobRunner(Game(DEMO), Opening(), plan_campaign([1, 2], from_the_start=True), seed=5)

    first = runner()
    turns = {(fuzzer, turn): first(TurnJob(fuzzer, turn)) for turn in range(3) for fuzzer in range(len(first.plans))}
    second = runner()
    for job in [(3, 2), (0, 2), (3, 1), (4, 1)]:
        assert second(TurnJob(*job)) == turns[job]
    assert turns[3, 1].coverage.code and turns[0, 0].coverage.code


def test_a_start_scene_may_begin_at_a_saved_game(sci0, tmp_path):
    stored = ROOT / "tests" / "stored" / "gull-point-0.2.1"
    game = shutil.copytree(stored / "game", tmp_path / "stored")
    shutil.copytree(stored / "saves", game / "saves")
    (game / "start.scene").write_text('(StartGame "saves/gullpoin.001")')
    (game / "sci0.toml").write_text('[room]\nstart = "start.scene"')
    (game / "pic.003").write_bytes(b"\x81\x00\xf8\x00")  # a picture that is cut short
    _, [found] = explore(sci0, game, 3, turns=1)
    assert found["rule"] == "crash" and '(StartGame "saves/gullpoin.001")' in Path(found["scene"]).read_text()
    assert "room 3" in sci0("play", found["scene"], "--game", game, "--headless").err
