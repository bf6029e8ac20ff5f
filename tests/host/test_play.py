"""These tests cover the app that plays a scene or a game in the window."""

import numpy as np
import pygame

from sci0 import Engine, Game
from sci0.formats.keys import CTRL, LEFT_SHIFT
from sci0.graphics.planes import VISUAL
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.play import PlayApp
from sci0.host.playback import Playback
from sci0.host.watch import watching
from tests.host.test_watch import held
from tests.host.windows import unseen
from tests.little_games import little_game
from tests.support import DEMO, ROOT, save_picture
from tools.xvfb import until

CONFORMANCE = ROOT / "tests" / "conformance" / "game"
DIVIDE_BY_ZERO, ENDLESS_LOOP = (f"(StartGame) (SetGlobal 1 {export}) (SetGlobal 0 14)" for export in (0, 21))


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
        events = engine.events
        assert [event[:3] for event in events.queue] == [(4, 0x3F00, 0x200), (1, 0, 0x203), (1, 0, 0x204)]
        assert (events.null_event().modifiers, events.pointer, app.paused) == (0x208, (30, 40), False)
        app.press(Keystroke("f5", CTRL | LEFT_SHIFT))
        assert app.paused


def test_only_the_black_transitions_before_a_games_first_picture_are_skipped(tmp_path, monkeypatch):
    blackout = "(DrawPic 1 9 1 0) (Animate) (Wait 1)"
    game = little_game(tmp_path, blackout * 2)
    engine = Engine(None, game, attended=True, paced=True)
    app = PlayApp("a", Playback(engine), WindowOptions(), lambda: engine)
    with unseen(app, monkeypatch):
        frames = []
        while engine.now < 2:
            app.tick()
            frames.append(engine.screen.any())
    assert frames[0]
    assert False in frames  # The second blackout is seen.
    assert engine.ticks - (len(frames) - 1) == 20


def test_a_crash_stays_on_view_and_exits_1(launch, tmp_path):
    (tmp_path / "a.scene").write_text(DIVIDE_BY_ZERO)
    with launch("play", "a.scene", "--game", CONFORMANCE, code=1) as window:
        until(lambda: "stopped" in window.title())
        assert len(np.unique(window.pixels()[200:])) > 20  # The report's text has smooth edges.


def test_an_endless_loop_gives_the_window_its_turns(monkeypatch):
    engine = Engine(ENDLESS_LOOP, Game(CONFORMANCE), attended=True, paced=True)
    app = PlayApp("a", Playback(engine), WindowOptions(), lambda: engine)
    with unseen(app, monkeypatch) as advance:
        advance(20)
        assert app.error is None
        advance(100)
        assert "loops for ever" in str(app.error)


def test_a_watched_scene_is_played_again_once_a_held_file_is_free(game, monkeypatch, capsys):
    def start():
        return Engine("(DrawPic 1 100) (Animate)", Game(game), attended=True)

    with watching(game) as changed:
        app = PlayApp("a", Playback(start()), WindowOptions(), start, changed)
        with unseen(app, monkeypatch) as advance:
            with held("pic.001") as refusals:
                save_picture(game, 1, "colour 4", "fill 0,0")
                until(lambda: advance() or len(refusals) > 3)
                assert "Permission denied" in str(app.error)
            until(lambda: advance() or app.error is None)
    assert app.playback.engine.plane(VISUAL)[50, 50] == 4
    assert "Permission denied" in capsys.readouterr().err


def test_pause_and_the_list_of_keys_silence_the_speaker(monkeypatch):
    engine = Engine("(PlaySound 4) (Wait 600)", Game(DEMO), attended=True, audible=True)
    app = PlayApp("a", Playback(engine), WindowOptions(), lambda: engine)
    heard = []
    with unseen(app, monkeypatch):
        for key in ("a", "f5", "f5", "f1", "a"):
            app.press(Keystroke(key))
            app.tick()
            heard.append(app.audible)
    assert heard == [True, False, True, False, True]
    assert (bool(app.take_sound()), app.take_sound()) == (True, [])
