"""A wait for the compiler shows a progress bar, and ending it leaves nothing behind."""

import os
import signal

import pygame
import pytest

from sci0.authoring.canvas import ACCENT
from sci0.host.progress import showing_progress
from tests.host.windows import unseen_display
from tests.processes import command, needs_signals, output_of, wait_until
from tests.support import DEMO


@pytest.fixture
def window(monkeypatch):
    with unseen_display((640, 400), monkeypatch) as surface:
        yield surface


def bar_pixels(window):
    return (pygame.surfarray.array3d(window) == ACCENT).all(axis=2).sum()


def test_the_bar_grows_over_an_open_window_and_then_goes(window):
    with showing_progress() as show:
        show(0.25)
        quarter = bar_pixels(window)
        show(1)
        assert bar_pixels(window) == 4 * quarter > 0
    assert not pygame.surfarray.array3d(window).any()


def test_closing_the_window_ends_the_program(window):
    pygame.event.post(pygame.Event(pygame.QUIT))
    with pytest.raises(SystemExit), showing_progress() as show:
        show(0)


@needs_signals
def test_a_first_run_shows_the_bar_and_an_interruption_leaves_no_process(screen, tmp_path, monkeypatch):
    for name, value in (screen.environment | {"NUMBA_CACHE_DIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    with command("run", DEMO, "--saves", tmp_path, cwd=tmp_path) as process:
        wait_until(lambda: (screen.pixels == ACCENT).all(axis=2).any())
        process.send_signal(signal.SIGINT)
        assert ("Traceback" in output_of(process)[1], process.returncode) == (False, 130)
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)
