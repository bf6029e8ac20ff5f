"""`sci0 test` passes nothing by accident."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sci0 import Engine
from sci0.authoring import pool
from sci0.kernel.faults import Fault
from sci0.scene.language.includes import flattened
from tests.support import DEMO, make_link, save

BOX = '(Graph grFILL_BOX 0 0 5 5 CONTROL 0 0 {}) (Snapshot "x")'


@pytest.mark.parametrize("update", [[], ["--update"]])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "checks nothing"),
        ("(Wait 3) (if FALSE (Assert FALSE))", "checks nothing"),
        ('(Assert "the door opens")', "a.scene:1:1: a string is always true"),
        ('(Snapshot "x")\n(Snapshot "x")', "a.scene:2:1: the label 'x' is used twice"),
        ('(Snapshot "x") (Snapshot "X")', "only in case"),
    ],
)
def test_a_scene_that_cannot_work_as_a_test_is_an_error(sci0, text, words, update):
    outcome = sci0("test", save("a.scene", text), *update)
    assert (outcome.code, words in outcome.err, Path("a").exists()) == (2, True, False)
    assert sci0("play", "a.scene", "--headless").code == 0


def test_a_scene_with_only_assertions_needs_no_expected_file(sci0):
    assert sci0("test", save("a.scene", '(Assert TRUE "it holds")')).code == 0


def test_a_crash_is_a_failure_that_shows_its_whole_report(sci0, monkeypatch):
    def crash(engine):
        fault = Fault("out of heap")
        fault.excerpt = "in rm001::init\nin Game::doit"
        raise fault

    monkeypatch.setattr(Engine, "run", crash)
    outcome = sci0("test", save("a.scene", ""), "--junit", "r.xml")
    assert outcome.code == 1
    assert outcome.out.splitlines()[:4] == [
        "FAIL a.scene",
        "    out of heap",
        "    in rm001::init",
        "    in Game::doit",
    ]
    failure = ElementTree.parse("r.xml").find(".//failure")
    assert (failure.get("message"), failure.text.count("\n")) == ("out of heap", 3)


def test_linked_folders_are_followed_once(sci0):
    save("elsewhere/a.scene", "(Assert FALSE)")
    save("tests/b.scene", "(Assert TRUE)")
    make_link("tests/linked", "../elsewhere")
    make_link("elsewhere/back", "../tests")
    assert sci0("test", "tests").out.endswith("1 passed, 1 failed\n")


def test_scenes_of_one_name_keep_their_own_failure_images(sci0):
    for colour, update in ((1, ["--update"]), (2, [])):
        sci0("test", *(save(name, BOX.format(colour)) for name in ("a/r.scene", "b/r.scene")), *update)
    assert sorted(Path("sci0-failures").rglob("*.png")) == [
        Path("sci0-failures", folder, "r.x.diff.png") for folder in "ab"
    ]


def test_folders_of_expected_results_among_the_arguments_are_passed_over(sci0):
    sci0("test", save("tests/a.scene", BOX.format(1)), "--update")
    assert sci0("test", *Path("tests").iterdir()).out.endswith("1 passed, 0 failed\n")
    assert sci0("test", "tests/a").refuses("no .scene files")


def test_many_scenes_are_reported_in_order(sci0, monkeypatch):
    monkeypatch.setattr(pool, "START_DELAY", 0)
    text = "(for ((= i 0)) (< i 20000) ((++ i)) 0) (Assert {})"
    names = [save(f"{number:02}.scene", text.format(number % 3)) for number in range(30)]
    verdicts = [line for line in sci0("test", ".", "--jobs", 2).out.splitlines() if line.endswith(".scene")]
    assert verdicts == [f"{'ok' if number % 3 else 'FAIL'} {name}" for number, name in enumerate(names)]


QUITS = "(StartGame) (EnterRoom 3) (Assert (== (CurrentRoom) 3)) (= gQuit {}) (Wait 60)"


@pytest.mark.parametrize("check", ["(Assert (HasControl))", "(WaitUntil (HasControl))", "(Log 1)", '(Snapshot "end")'])
@pytest.mark.parametrize("update", [[], ["--update"]])
def test_no_check_passes_after_the_game_has_quit_by_mistake(sci0, check, update):
    outcome = sci0("test", save("a.scene", f"{QUITS.format(1)} {check}"), "--game", DEMO, *update)
    assert outcome.code == 1 and "quit" in outcome.out and "(WaitForQuit)" in outcome.out
    assert not Path("a").exists()


def test_update_keeps_what_was_expected_when_the_game_quits_by_mistake(sci0):
    text = QUITS + '(Log gScore) (Snapshot "end")'
    sci0("test", save("a.scene", text.format(0)), "--game", DEMO, "--update")
    kept = Path("a/expected.json").read_text()
    assert sci0("test", save("a.scene", text.format(1)), "--game", DEMO, "--update").code == 1
    assert sci0("test", "a.scene", "--game", DEMO).code == 1
    assert Path("a/expected.json").read_text() == kept and "end" in kept


def test_a_recording_may_end_where_the_game_quits(sci0):
    text = f"(Log 1) {QUITS.format(1)}"
    sci0("test", save("a.scene", text), "--game", DEMO, "--update")
    assert sci0("test", save("a.scene", f"{text} (Log 2)"), "--game", DEMO).code == 0


def test_a_game_that_is_meant_to_quit_can_be_checked_afterwards(sci0):
    text = QUITS + "(WaitForQuit 60) (Assert (== gScore 0)) (Log (CurrentRoom))"
    assert sci0("test", save("a.scene", text.format(1)), "--game", DEMO, "--update").code == 0
    assert json.loads(Path("a/expected.json").read_text())["log"] == [[3]]
    assert "the game did not quit" in sci0("test", save("a.scene", text.format(0)), "--game", DEMO).out


@pytest.mark.parametrize("leave", ["(return)", "(while TRUE (if (== n 1) (return 5)))"])
def test_a_return_ends_only_the_included_scene(sci0, leave):
    save("lib.scene", f"(define ONE 1) (procedure (Two) (return 2)) (= n ONE) (Assert 1) {leave} (= n 9)")
    scene = save("uses.scene", '(include lib) (include lib) (Assert (!= (+ n (Two)) 3) "this line must be reached")')
    assert "this line must be reached" in sci0("test", scene).out
    copy = save("copy.scene", f'{flattened(Path("lib.scene"))} (Assert (!= n ONE) "so must this one")')
    assert "so must this one" in sci0("test", copy).out
