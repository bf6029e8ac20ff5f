"""These tests cover `sci0 run`: where it saves, how it ends, and what it refuses."""

import numpy as np
import pytest

from sci0 import Game
from sci0.formats.container import build_patch
from tests.support import DEMO, ROOT, make_link
from tools.xvfb import until


@pytest.mark.parametrize("folder", ["mygame", "mygame/new/saves", "link/saves"])
def test_saves_never_go_in_the_games_folder(sci0, game, folder):
    if folder.startswith("link"):
        make_link("link", game)
    assert sci0("run", game, "--saves", folder).refuses("never writes in a game's folder")


def test_headless_ends_and_a_crash_exits_1(sci0, game, tmp_path):
    assert sci0("run", game, "--headless", "--seconds", 2, "--record", "a.gif").code == 0
    assert (tmp_path / "a.gif").stat().st_size > 5000
    (game / "script.004").write_bytes(build_patch(bytes(2), "script"))
    outcome = sci0("run", game, "--headless")
    assert (outcome.code, "(GullPoint" in outcome.err) == (1, True)


def test_what_cannot_be_run_is_refused(sci0):
    assert sci0("run", DEMO.parent / "quirks").refuses("has no script.000")
    assert sci0("run", DEMO, "--seconds", 5).refuses("--headless")


def test_saving_quitting_and_restoring_in_the_window(launch, screen, tmp_path):
    def status_line():
        return window.pixels()[:20]

    with launch("run", DEMO) as window:
        until(lambda: len(np.unique(window.pixels())) > 2)
        window.keys("Return")
        window.shows(15, 2, 2)
        unscored = status_line()

        def takes_the_can():
            window.keys("Return")
            window.click(250, 178)
            screen.xdotool("sleep", 3)
            window.keys(*"take", "space", *"can", "Return")
            screen.xdotool("sleep", 0.3)
            return not np.array_equal(status_line(), unscored)

        until(takes_the_can)
        scored = status_line()
        window.keys("Return", "Return", "F5", "a", "Return")
        until(lambda: list(tmp_path.glob("data/sci0/saves/game-*/*.dir")))
        window.keys("F10", "Return")
        assert window.child.wait(30) == 0
    with launch("run", DEMO) as window:
        window.keys("F7", "Return")
        assert until(lambda: np.array_equal(status_line(), scored))


EXPLORE = ["explore", "--out", "found", "--turns", 1, "--jobs", 1]


@pytest.mark.parametrize("command", [["run", "--headless"], EXPLORE])
def test_a_game_that_cannot_start_shows_no_scene(sci0, game, command):
    (game / "font.000").touch()
    assert sci0(*command, game).refuses(f"sci0: {game / 'font.000'}: truncated")


def test_a_damaged_vocabulary_is_named(sci0, game):
    (game / "vocab.000").write_bytes(build_patch(Game(game).read("vocab", 0)[:30], "vocab"))
    assert sci0(*EXPLORE, game).refuses("vocab.000: truncated")


def test_play_says_how_to_open_a_saved_game(sci0):
    save = ROOT / "tests" / "stored" / "gull-point-0.2.1" / "dos-saves" / "GULLPOIN.000"
    assert sci0("play", save, "--headless").refuses("is a saved game", "sci0 room")
