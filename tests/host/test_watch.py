"""No save goes unseen."""

import os
import shutil
import time

import pytest
import watchfiles

from sci0.host.watch import take, watching
from tests.support import DEMO, save_picture


def noticed(changed):
    """Waits for a save, and then until its echoes have died."""
    seen = changed.wait(20)
    while take(changed):
        time.sleep(0.3)
    return seen


def test_saves_are_seen_after_the_folder_is_replaced(game):
    with watching(game) as changed:
        shutil.rmtree(game)
        assert noticed(changed)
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
    scene, first, second = tmp_path / "a.scene", tmp_path / "first.scene", tmp_path / "parts" / "second.scene"
    for file, text in ((scene, "(include first)"), (first, ""), (second, "")):
        file.write_text(text)
    with watching(game, scene) as changed:
        first.write_text('(include "parts/second")')
        assert noticed(changed)
        second.write_text("(Log 1)")
        assert noticed(changed)
