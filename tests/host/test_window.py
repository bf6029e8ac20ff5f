"""These tests open the real window under Xvfb, and drive it with xdotool."""

import gc
import subprocess
from unittest.mock import Mock

import numpy as np
import pytest

from sci0.graphics.planes import EGA
from sci0.host.app import App, WindowOptions
from sci0.host.viewport import fit
from sci0.host.window import TICK, run
from tests.host.windows import Window
from tests.processes import WINDOW_PYTHON
from tests.support import DEMO, read_png, save_picture
from tools.xvfb import until


def test_scaling_is_whole_and_centred():
    assert tuple(fit((320, 200), (1000, 700), False)) == (20, 50, 960, 600)
    assert fit((320, 200), (1000, 700), True).size == (640, 480)
    assert fit((320, 200), (160, 700), False).size == (160, 100)


def test_ticks_are_evenly_spaced_though_windows_has_a_coarse_clock(monkeypatch):
    class WindowsClock:
        """Its time passes only in a sleep, which ends a little late."""

        now = 0.0

        def perf_counter(self):
            return self.now

        def monotonic(self):
            return self.now - self.now % (1 / 64)

        def sleep(self, seconds):
            self.now += seconds + 0.0005

    def tick():
        times.append(clock.now)
        app.closed = len(times) >= 30

    clock = WindowsClock()
    times = []
    app = Mock(App, options=WindowOptions(), closed=False, changed=None, answer_request=None, title="", tick=tick)
    app.configure_mock(audible=False, **{"first_size.return_value": (320, 200), "take_sound.return_value": []})
    app.draw.return_value = []
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("sci0.host.window.time", clock)
    for name in ("freeze", "set_threshold"):
        monkeypatch.setattr(gc, name, Mock())
    run(app)
    assert np.diff(times) == pytest.approx([TICK] * 29, abs=0.001)


def test_a_modal_dialog_takes_keys_typing_and_the_mouse(launch, screen, tmp_path):
    ask = '(Log (Print "Well?" #at 100 50 #button "Yes" 7 #button "No" 8))'
    scene = f'(DrawPic 1 100) {ask} {ask} {ask} (Log (Print "Name?" #edit name 20) name)'
    (tmp_path / "a.scene").write_text(scene)
    with launch("play", "a.scene", "--game", DEMO) as window:
        window.keys("Tab", "Return")
        assert window.line() == "8"
        window.keys("Escape")
        assert window.line() == "0"
        window.click(115, 83)
        assert window.line() == "7"
        screen.xdotool("type", "Gull Pointt")
        window.keys("BackSpace", "Return")
        assert window.line() == "1 Gull Point"
        assert until(lambda: "ended" in window.title())


def test_the_keypad_gives_arrows_or_with_num_lock_digits(launch, tmp_path):
    (tmp_path / "a.scene").write_text("(DrawPic 1 100) (Animate) (repeat (Log (WaitKey)))")
    with launch("play", "a.scene", "--game", DEMO) as window:
        for key, code in [("KP_Left", 0x4B00), ("KP_Prior", 0x4900), ("KP_4", ord("4")), ("a", ord("a"))]:
            window.keys(key)
            assert window.line() == str(code)


def test_planes_pause_step_screenshot_help_and_resizing(launch, screen, tmp_path):
    save_picture(tmp_path, 1, "colour 4", "priority 2", "fill 0,0")
    (tmp_path / "a.scene").write_text(
        "(DrawPic 1 100) (Animate) (WaitKey) (DrawPic 1 100) (Graph grFILL_BOX 0 0 190 320 1 9) (Animate)"
    )
    with launch("play", "a.scene") as window:
        window.shows(4, 50, 50)
        window.keys("F3")
        window.shows(2, 50, 50)
        window.keys("F3", "F5", "space")
        until(lambda: "paused" in window.title())
        window.keys("F12")
        until((tmp_path / "sci0-001.png").exists)
        assert read_png(tmp_path / "sci0-001.png")[50, 50] == 4
        window.keys("F6")
        window.shows(9, 50, 50)
        window.keys("F1")
        window.shows(0, 20, 20)
        window.keys("F1")
        screen.xdotool("windowsize", window.id, 1000, 620)
        assert until(lambda: (window.pixels() == EGA[9]).all(axis=2).sum() == 960 * 570)


def test_watch_replays_and_outlives_an_error(launch, tmp_path):
    save_picture(tmp_path, 1, "colour 4", "fill 0,0")
    (tmp_path / "a.scene").write_text("(DrawPic 1 100) (Animate)")
    with launch("play", "a.scene", "--watch") as window:
        window.shows(4, 50, 50)
        (tmp_path / "a.scene").write_text("(DrawPic 1 100")
        until(lambda: not (window.pixels()[100, 100] == EGA[4]).all())
        (tmp_path / "a.scene").write_text("(DrawPic 1 100) (Animate)")
        window.shows(4, 50, 50)
        save_picture(tmp_path, 1, "colour 2", "fill 0,0")
        assert window.shows(2, 50, 50)


def test_the_demo_menu_leads_to_a_tour_and_back(launch):
    with launch("demo") as window:
        window.shows(15, 75, 150)
        window.click(180, 121)
        window.shows(15, 300, 4)  # its status line
        window.keys("Escape")
        assert window.shows(8, 75, 42)


def test_the_demo_menu_leads_to_the_game_and_back(launch):
    with launch("demo", "--saves", "saves") as window:
        window.shows(15, 75, 150)
        window.keys("Return")
        window.shows(15, 300, 4)  # its status line
        window.keys("F10", "Return")
        assert window.shows(8, 75, 42)


def test_the_lab_explains_what_is_pointed_at(screen):
    command = [*WINDOW_PYTHON, "-m", "sci0", "palettes", DEMO, "1", "--scale", "1"]
    with subprocess.Popen(command, env=screen.environment) as child:
        try:
            window = Window(screen, child)
            before = window.pixels()[-80:]
            screen.xdotool("mousemove", "--window", window.id, 100, 100)
            assert until(lambda: not np.array_equal(window.pixels()[-80:], before))
        finally:
            child.kill()


def test_a_tune_reaches_the_device_until_it_is_muted(launch, screen, tmp_path, monkeypatch):
    speaker = tmp_path / "speaker.raw"
    monkeypatch.setitem(screen.environment, "SDL_AUDIODRIVER", "disk")
    monkeypatch.setitem(screen.environment, "SDL_DISKAUDIOFILE", str(speaker))
    (tmp_path / "a.scene").write_text("(DrawPic 1 100) (Animate) (PlaySound 4 -1) (repeat (Wait 60))")

    def is_sounding():
        return np.fromfile(speaker, np.int16)[-4096:].any()

    with launch("play", "a.scene", "--game", DEMO, "--mute") as window:
        assert ("muted" in window.title(), speaker.exists()) == (True, False)
        window.keys("ctrl+m")
        until(lambda: speaker.exists() and is_sounding())
        for key in ("ctrl+shift+m", "F5"):
            window.keys(key)
            until(lambda: not is_sounding())
            window.keys(key)
            until(is_sounding)


def test_without_an_audio_device_it_says_so_once_and_plays_on(screen, tmp_path):
    environment = screen.environment | {"SDL_AUDIODRIVER": "none-such"}
    command = [*WINDOW_PYTHON, "-m", "sci0", "run", DEMO, "--saves", tmp_path]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as child:
        try:
            Window(screen, child).keys("ctrl+shift+m", "ctrl+shift+m", "ctrl+shift+q")
            assert (
                child.communicate(timeout=60)[1] == "sci0: there is no audio device, so sci0 plays on without sound\n"
            )
        finally:
            child.kill()
    assert child.returncode == 0
