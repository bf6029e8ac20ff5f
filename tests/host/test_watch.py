"""These tests check that no save goes unseen, and that watching never gets in an editor's way."""

import os
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import watchfiles

from sci0.errors import Sci0Error
from sci0.host.app import WindowOptions
from sci0.host.lab import LabApp
from sci0.host.watch import SaveEvent, watching
from tests.processes import wait_until
from tests.support import DEMO, save_picture
from tools.xvfb import until


def noticed(changed):
    """This function waits for a save, and then until no more notifications of it come."""
    seen = changed.wait(20)
    while changed.take():
        time.sleep(0.3)
    return seen


@contextmanager
def held(name):
    """This context refuses to open any file of this name, as while a virus scanner holds it. It lists the refusals."""
    refusals = []
    really_open = Path.open

    def refuse(path, *arguments, **options):
        if path.name == name:
            refusals.append(path)
            raise PermissionError(13, "Permission denied")
        return really_open(path, *arguments, **options)

    def write_bytes(path, data):
        with really_open(path, "wb") as file:
            file.write(data)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", refuse)
        patch.setattr(Path, "write_bytes", write_bytes)
        yield refusals


def test_saves_are_seen_after_the_folder_is_replaced(game):
    with watching(game) as changed:
        shutil.rmtree(game)
        assert noticed(changed)
        wait_until(lambda: game not in game.parent.iterdir())  # Windows keeps the name until the watcher has let go.
        shutil.copytree(DEMO, game)
        assert noticed(changed)
        save_picture(game, 1, "colour 1")
        assert noticed(changed)


def test_polling_sees_a_save_of_the_same_size_in_the_same_second(game, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")

    def save(colour):
        save_picture(game, 1, f"colour {colour}")
        os.utime(game / "pic.001", (1000, 1000 + colour / 10))

    with watching(game) as changed:
        for colour in (1, 2):
            save(colour)
            assert noticed(changed)


@pytest.mark.parametrize("error", [OSError(28, "OS file watch limit reached"), RuntimeError("unsupported")])
def test_a_watcher_that_fails_says_so_once_and_goes_on_by_looking(game, monkeypatch, caplog, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(watchfiles, "watch", fail)
    with watching(game) as changed:
        assert not changed.wait(0.4)
        save_picture(game, 1, "colour 1")
        assert noticed(changed)
    assert [str(error) in message for message in caplog.messages] == [True]


def test_a_save_of_an_included_scene_is_seen(game, tmp_path):
    (tmp_path / "parts").mkdir()
    scene = tmp_path / "a.scene"
    first = tmp_path / "first.scene"
    second = tmp_path / "parts" / "second.scene"
    for file, text in ((scene, "(include first)"), (first, ""), (second, "")):
        file.write_text(text)
    with watching(game, scene) as changed:
        first.write_text('(include "parts/second")')
        assert noticed(changed)
        second.write_text("(Log 1)")
        assert noticed(changed)


def test_the_watcher_never_opens_a_volume(game):
    with held("resource.001") as attempts, watching(game) as changed:
        (game / "resource.001").write_bytes(b"saved")
        assert noticed(changed)
    assert attempts == []


@pytest.mark.parametrize("name", ["resource.map", "resource.001", "pic.002"])
def test_the_lab_tries_again_after_a_read_that_was_refused(game, name):
    number = 2 if name == "pic.002" else 1
    with watching(game) as changed:
        app = LabApp(game, number, 0, changed, WindowOptions())
        with held(name) as refusals:
            save_picture(game, 2, "colour 4", "fill 0,0")
            until(lambda: app.tick() or len(refusals) > 2)
            assert "Permission denied" in app.problem
        assert until(lambda: app.tick() or not app.problem)


@pytest.mark.parametrize(("cause", "retried"), [(PermissionError(), True), (FileNotFoundError(), False), (None, False)])
def test_only_a_refused_read_is_retried_and_it_is_reported_once(cause, retried, monkeypatch, capsys):
    error = Sci0Error("it went wrong")
    error.__cause__ = cause
    changed = SaveEvent()
    for _ in range(2):
        changed.report(error)
    later = time.monotonic() + 60
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert (changed.retry_is_due, capsys.readouterr().err) == (retried, "sci0: it went wrong\n")
