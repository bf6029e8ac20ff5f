"""`sci0 test` passes nothing by accident."""

import logging
import os
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sci0 import Engine
from sci0.authoring import workers
from sci0.kernel.faults import Fault

BOX = '(Graph grFILL_BOX 0 0 5 5 CONTROL 0 0 {}) (Snapshot "x")'


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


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
def test_a_scene_that_is_no_sound_test_is_an_error(sci0, text, words, update):
    outcome = sci0("test", save("a.scene", text), *update)
    assert (outcome.code, words in outcome.err, Path("a").exists()) == (2, True, False)
    assert sci0("play", "a.scene", "--headless").code == 0


def test_assertions_alone_need_nothing_kept(sci0):
    assert sci0("test", save("a.scene", '(Assert TRUE "it holds")')).code == 0


def test_a_games_fault_is_a_failure_with_all_its_lines(sci0, monkeypatch):
    def die(engine):
        fault = Fault("out of heap")
        fault.excerpt = "in rm001::init\nin Game::doit"
        raise fault

    monkeypatch.setattr(Engine, "run", die)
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
    save("elsewhere/a.scene", "(Assert FALSE)"), save("tests/b.scene", "(Assert TRUE)")
    Path("tests/linked").symlink_to("../elsewhere", target_is_directory=True)
    Path("elsewhere/back").symlink_to("../tests", target_is_directory=True)
    assert sci0("test", "tests").out.endswith("1 passed, 1 failed\n")


def test_scenes_of_one_name_keep_their_own_failure_images(sci0):
    for colour, update in ((1, ["--update"]), (2, [])):
        sci0("test", *(save(name, BOX.format(colour)) for name in ("a/r.scene", "b/r.scene")), *update)
    assert sorted(Path("sci0-failures").rglob("*.png")) == [Path("sci0-failures", at, "r.x.diff.png") for at in "ab"]


def test_a_wildcard_may_bring_the_folders_that_update_made(sci0):
    sci0("test", save("tests/a.scene", BOX.format(1)), "--update")
    assert sci0("test", *Path("tests").iterdir()).out.endswith("1 passed, 0 failed\n")
    assert sci0("test", "tests/a").refuses("no .scene files")


def test_many_scenes_are_reported_in_order(sci0, monkeypatch):
    monkeypatch.setattr(workers, "_START_SECONDS", 0)
    text = "(for ((= i 0)) (< i 20000) ((++ i)) 0) (Assert {})"
    names = [save(f"{number:02}.scene", text.format(number % 3)) for number in range(30)]
    verdicts = [line for line in sci0("test", ".", "--jobs", 2).out.splitlines() if line.endswith(".scene")]
    assert verdicts == [f"{'ok' if number % 3 else 'FAIL'} {name}" for number, name in enumerate(names)]


def share(item):
    """The first process holds its item until another has taken one, which warns or dies."""
    number, first, flag, dies = item
    if os.getpid() != first:
        flag.touch()
        logging.getLogger("sci0").warning("item %d", number)
        if dies:
            os._exit(1)
    deadline = time.monotonic() + 60
    while not flag.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    return number


@pytest.mark.parametrize("dies", [False, True])
def test_another_process_takes_a_share_and_its_death_loses_nothing(tmp_path, caplog, dies):
    items = [(number, os.getpid(), tmp_path / "flag", dies) for number in range(20)]
    assert list(workers.in_order(share, items, 2)) == list(range(20))
    assert ((tmp_path / "flag").exists(), "item 1" in caplog.messages) == (True, not dies)
