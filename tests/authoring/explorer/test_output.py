"""`sci0 explore` checks its output folder first, writes failures as they come, and reports when it is interrupted."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from sci0.authoring.explorer.campaign import Campaign
from sci0.authoring.explorer.output import shell_quoted
from tests.processes import command, needs_signals, output_of, wait_until
from tests.support import DEMO, recompile

FIRE = "(fire init: setCycle: Forward)"
SCENE = "room-002-crash.scene"


@pytest.fixture
def crashing_game(game):
    """Room 2 crashes as it is entered."""
    recompile(game, "Cottage.sc", FIRE, "(DrawPic 77)")
    return game


def make_file(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("my own work")


@pytest.mark.parametrize(
    ("path", "make", "out", "words"),
    [
        ("notes.txt", make_file, "notes.txt/found", "cannot write to this folder"),
        ("found/index.html", make_file, "found", "--force"),
        ("found/index.html", lambda path: path.mkdir(parents=True), "found", "is a folder"),
        (f"found/{SCENE}", make_file, "found", "--force"),
        ("found/room-003-low-heap-2.scene", lambda path: path.mkdir(parents=True), "found", "is a folder"),
    ],
)
def test_an_output_folder_that_would_refuse_is_refused_before_any_play(sci0, monkeypatch, path, make, out, words):
    make(Path(path))
    monkeypatch.setattr(Campaign, "advance", lambda _: pytest.fail("it began to play"))
    assert sci0("explore", DEMO, "--seconds", 3600, "--out", out).refuses(words)


def test_a_scene_that_is_edited_during_the_run_is_kept(sci0, crashing_game, monkeypatch):
    advance = Campaign.advance
    monkeypatch.setattr(Campaign, "advance", lambda self: (make_file(Path("found", SCENE)), advance(self)))
    outcome = sci0("explore", crashing_game, 2, "--turns", 1, "--out", "found", "--json", "--jobs", 1)
    assert [Path(finding["scene"]).name for finding in json.loads(outcome.out)] == ["room-002-crash-2.scene"]
    assert Path("found", SCENE).read_text() == "my own work"


@needs_signals
@pytest.mark.parametrize(("number", "send"), [(signal.SIGINT, "killpg"), (signal.SIGTERM, "kill")])
def test_scenes_are_written_as_they_come_and_an_interrupt_gives_the_report(crashing_game, tmp_path, number, send):
    with command("explore", crashing_game, "--seconds", 3600, "--jobs", 2, "--out", "found", cwd=tmp_path) as process:
        wait_until(lambda: (tmp_path / "found" / SCENE).exists() or process.poll() is not None)
        getattr(os, send)(process.pid, number)
        out, errors = output_of(process)
    assert process.returncode == 128 + number
    assert "pic.077 not found" in out and "1 failure in 4 rooms" in out
    assert len(errors.splitlines()) == 1 and "interrupted" in errors
    assert SCENE in (tmp_path / "found" / "index.html").read_text()


@needs_signals
def test_a_failure_that_was_not_yet_shrunk_survives_an_interrupt(sci0, crashing_game, monkeypatch):
    advance = Campaign.advance
    monkeypatch.setattr(Campaign, "advance", lambda self: (advance(self), signal.raise_signal(signal.SIGTERM)))
    outcome = sci0("explore", crashing_game, 2, "--seconds", 3600, "--out", "found", "--jobs", 1)
    assert outcome.code == 128 + signal.SIGTERM and "--turns 1 " in outcome.out
    assert "pic.077 not found" in sci0("play", Path("found", SCENE), "--game", crashing_game, "--headless").err


@pytest.mark.parametrize("name", ["Tom's game (2) & more", "$HOME `x` !"])
def test_the_replay_line_works_from_the_scenes_folder(sci0, crashing_game, monkeypatch, name):
    crashing_game.rename(name)
    sci0("explore", name, 2, "--turns", 1, "--out", "found/today", "--jobs", 1)
    monkeypatch.chdir("found/today")
    line = Path(SCENE).read_text().partition("To replay it: sci0 ")[2].splitlines()[0]
    arguments = shlex.split(line)
    if shutil.which("sh"):
        printed = subprocess.run(["sh", "-c", f"printf '%s\\n' {line}"], capture_output=True, text=True, check=True)
        assert printed.stdout.splitlines() == arguments
    assert "pic.077 not found" in sci0(*arguments, "--headless").err


@pytest.mark.parametrize(
    ("path", "quoted"),
    [
        (PurePosixPath("../games/quest-2"), "../games/quest-2"),
        (PurePosixPath("my game"), '"my game"'),
        (PurePosixPath("a$b"), "'a$b'"),
        (PureWindowsPath(r"C:\Games\Quest"), "C:/Games/Quest"),
        (PureWindowsPath(r"C:\My Games\Quest!"), '"C:/My Games/Quest!"'),
        (PureWindowsPath("one,two"), '"one,two"'),
    ],
)
def test_paths_are_quoted_for_every_shell(path, quoted):
    assert shell_quoted(path) == quoted


def test_a_failure_in_a_room_that_nothing_leads_to_is_a_note(sci0, game):
    (game / "src" / "Cellar.sc").write_text(
        """(script# 7) (include sci.sh) (include game.sh) (public cellar 0)
        (instance cellar of Room (properties picture 77))"""
    )
    recompile(game, "Cottage.sc", FIRE, FIRE)
    arguments = ("explore", game, 7, "--turns", 1, "--out", "found", "--jobs", 1)
    outcome = sci0(*arguments)
    assert outcome.code == 0 and "pic.077" not in outcome.out
    assert "0 failures in 1 room, and 1 note about rooms that nothing leads to (--notes lists them)" in outcome.out
    scene = Path("found", "room-007-crash.scene")
    assert f"src/Cellar.sc:2: note: crash ({scene}): pic.077" in sci0(*arguments, "--notes").out
    assert [finding["severity"] for finding in json.loads(sci0(*arguments, "--json").out)] == ["note"]
