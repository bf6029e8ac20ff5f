"""`sci0 run`: keys, saves and crashes."""

import numpy as np
import pygame
import pytest

from sci0 import Engine, Game
from sci0.formats.container import build_patch
from sci0.formats.keys import ALT, CTRL, LEFT_SHIFT
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keyboard, Keystroke
from sci0.host.play import PlayApp
from sci0.host.playback import Playback
from sci0.host.saves import saves_folder
from tests.host.windows import unseen
from tests.support import DEMO, ROOT
from tools.xvfb import until

CONFORMANCE = ROOT / "tests" / "conformance" / "game"
DIVIDE_BY_ZERO, ENDLESS_LOOP = (f"(StartGame) (SetGlobal 1 {export}) (SetGlobal 0 14)" for export in (0, 21))


def key_down(key, mod=0, unicode="", scancode=0):
    return pygame.Event(pygame.KEYDOWN, key=key, mod=mod, unicode=unicode, scancode=scancode)


def text(letters):
    return pygame.Event(pygame.TEXTINPUT, text=letters)


@pytest.mark.parametrize(
    ("events", "code", "modifiers"),
    [
        ([key_down(pygame.K_F10)], 0x4400, 0),
        ([key_down(pygame.K_F1, pygame.KMOD_LSHIFT)], 0x5400, LEFT_SHIFT),
        ([key_down(pygame.K_q, pygame.KMOD_RCTRL)], 0x11, CTRL),
        ([key_down(pygame.K_x, pygame.KMOD_LALT, "x"), text("x")], 0x2D00, ALT),
        ([key_down(ord("&"), pygame.KMOD_LALT, scancode=pygame.KSCAN_1)], 0x7800, ALT),
        ([key_down(0x44B, pygame.KMOD_LCTRL, scancode=pygame.KSCAN_S)], 0x13, CTRL),
        ([key_down(pygame.K_q, pygame.KMOD_RALT, "@"), text("@")], ord("@"), 0),
        ([key_down(pygame.K_a, pygame.KMOD_LSHIFT, "A"), text("A")], ord("A"), LEFT_SHIFT),
        ([key_down(pygame.K_KP_5), text("5")], 0x4C00, 0),
        ([key_down(pygame.K_KP_5, pygame.KMOD_NUM), text("5")], ord("5"), 0),
        ([key_down(pygame.K_LEFT, pygame.KMOD_LCTRL)], 0x7300, CTRL),
        ([key_down(pygame.K_UP, pygame.KMOD_LSHIFT)] * 2, 0x4800, LEFT_SHIFT),
        ([text("€")], None, 0),
    ],
)
def test_keys_have_the_pcs_codes(events, code, modifiers):
    keyboard = Keyboard()
    assert [(key.code, key.modifiers) for event in events for key in keyboard.strokes(event)] == [(code, modifiers)]


def test_a_game_gets_our_plain_keys_all_buttons_and_what_is_held(monkeypatch):
    engine = Engine("(StartGame)", Game(CONFORMANCE), attended=True, paced=True)
    app = PlayApp("a", Playback(engine), WindowOptions(scale=1), lambda: engine)
    with unseen(app, monkeypatch) as advance:
        advance()
        app.press(Keystroke("f5"))
        for button in (pygame.BUTTON_RIGHT, pygame.BUTTON_MIDDLE):
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=(30, 40)))
        advance()
        pygame.key.set_mods(pygame.KMOD_LALT)
        advance()
        events = engine.stage.kernel.events
        assert [event[:3] for event in events.queue] == [(4, 0x3F00, 0x200), (1, 0, 0x203), (1, 0, 0x204)]
        assert (events.nothing().modifiers, events.pointer, app.paused) == (0x208, (30, 40), False)
        app.press(Keystroke("f5", CTRL | LEFT_SHIFT))
        assert app.paused


def test_games_of_one_name_share_no_saves(game, tmp_path):
    other = tmp_path / "elsewhere" / game.name
    other.mkdir(parents=True)
    assert saves_folder(game) == saves_folder(game / "src" / "..") != saves_folder(other)


@pytest.mark.parametrize("folder", ["mygame", "mygame/new/saves", "link/saves"])
def test_saves_never_go_in_the_games_folder(sci0, game, folder):
    (game.parent / "link").symlink_to(game)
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


def test_a_crash_stays_on_view_and_exits_1(launch, tmp_path):
    (tmp_path / "a.scene").write_text(DIVIDE_BY_ZERO)
    with launch("play", "a.scene", "--game", CONFORMANCE, code=1) as window:
        until(lambda: "stopped" in window.title())
        assert len(np.unique(window.pixels()[200:])) > 20  # smooth lettering


def test_an_endless_loop_gives_the_window_its_turns(monkeypatch):
    engine = Engine(ENDLESS_LOOP, Game(CONFORMANCE), attended=True, paced=True)
    app = PlayApp("a", Playback(engine), WindowOptions(), lambda: engine)
    with unseen(app, monkeypatch) as advance:
        advance(20)
        assert app.error is None
        advance(100)
        assert "loops for ever" in str(app.error)


EXPLORE = ["explore", "--out", "found", "--turns", 1, "--jobs", 1]


@pytest.mark.parametrize("command", [["run", "--headless"], EXPLORE])
def test_a_game_that_cannot_start_shows_no_scene(sci0, game, command):
    (game / "font.000").touch()
    assert sci0(*command, game).refuses(f"sci0: {game / 'font.000'}: truncated")


def test_a_damaged_vocabulary_is_named(sci0, game):
    (game / "vocab.000").write_bytes(build_patch(Game(game).read("vocab", 0)[:30], "vocab"))
    assert sci0(*EXPLORE, game).refuses("vocab.000: truncated")
