"""A game that runs ahead while the window is untouched is the same game, tick for tick, as one that does not."""

import math
import random
from contextlib import contextmanager

import pygame
import pytest

from sci0 import Engine, Game
from sci0.formats.keys import CTRL, LEFT_SHIFT
from sci0.formats.movies import open_movie
from sci0.formats.output import Output
from sci0.host import run_ahead
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.play import PlayApp
from sci0.host.playback import Playback
from tests.host.windows import unseen
from tests.little_games import little_game
from tests.support import DEMO, ticks
from tools.xvfb import until

REDRAW = "(DrawPic 1 100 0 0) (Animate)"  # This changes no pixel the second time.
PICTURE = f"{REDRAW} (Wait 1)"
MAGENTA_BOX = "(Graph 11 0 0 50 50 1 13) (Graph 12 0 0 50 50 1)"
KEYS = ("Enter", "Enter", "Enter", "Escape", "Up", "Down", "Left", "Right", "a", "Tab", "F5", "F7", "F9")


@pytest.fixture(autouse=True)
def without_limits_of_time(monkeypatch):
    """With this fixture, how far a game runs ahead does not depend on the computer's speed."""
    monkeypatch.setattr(run_ahead, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(run_ahead, "_MOST_SECONDS_OF_WORK", math.inf)


def app_for(game, saves=None, scene=None):
    engine = Engine(scene, game, attended=True, paced=True, audible=True, saves=saves)
    return PlayApp("a", Playback(engine), WindowOptions(scale=1), lambda: engine)


def memory_of(app):
    machine = app.playback.engine.running.machine
    hunk = machine.hunk.contents.read(0, 1 << 20)
    return machine.kernel.clock.ticks, bytes(machine.heap.bytes), hunk, machine.kernel.graph.memory.tobytes()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def give_input(app, choices):
    """This function gives an app a key or a click, in the way that the window does."""
    app.stop_running_ahead()
    if choices.random() < 0.8:
        app.playback.engine.press(choices.choice(KEYS))
        return
    position = (choices.randrange(320), choices.randrange(200))
    for kind in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        app.handle(pygame.Event(kind, button=1, pos=position))


def play_both_ways(game, folder, monkeypatch, seed, inputs, opening=()):
    """This function gives the same random input to two runs, and returns the share of ticks that one had prepared."""
    plain, ahead = app_for(game, folder / "plain"), app_for(game, folder / "ahead")
    for app in (plain, ahead):
        for key in opening:
            ticks(app.playback.engine, 90)
            app.playback.engine.press(key)
    waits = random.Random(seed).choices([1, 7, 30, 100, 450], k=inputs)
    ticks_prepared = 0
    with unseen(plain, monkeypatch):
        screen = pygame.display.get_surface()
        ahead.resize(screen.size)
        screens = screen.copy(), screen.copy()
        for number, wait in enumerate(waits):
            for _ in range(wait):
                ticks_prepared += bool(ahead._ahead.prepared)
                for app, own_screen in zip((plain, ahead), screens, strict=True):
                    app.tick()
                    app.draw(own_screen)
                assert ahead.take_sound() == plain.take_sound()
                assert screens[0].get_buffer().raw == screens[1].get_buffer().raw
                assert (ahead.title, str(ahead.error)) == (plain.title, str(plain.error))
                ahead.run_ahead(math.inf)
            assert files_in(folder / "ahead") == files_in(folder / "plain")
            for app in (plain, ahead):
                give_input(app, random.Random(f"{seed} {number}"))
            assert memory_of(ahead) == memory_of(plain)
    return ticks_prepared / sum(waits)


@pytest.mark.parametrize("seed", range(3))
def test_gull_point_is_the_same_with_random_input(tmp_path, monkeypatch, seed):
    assert play_both_ways(Game(DEMO), tmp_path, monkeypatch, seed, 40) > 0.5


def test_a_fan_game_is_the_same_with_random_input(whole_game, tmp_path, monkeypatch):
    opening = ("Enter", "Escape", "a", *["Enter"] * 6)
    assert play_both_ways(Game(whole_game), tmp_path, monkeypatch, 0, 40, opening) > 0.5


@contextmanager
def untouched(game, monkeypatch, saves=None):
    """This context gives an app, and a function that ticks it up to a time of the game as an untouched window does."""
    app = app_for(game, saves)

    def advance_to(tick):
        while app.playback.engine.now - len(app._ahead.prepared) < tick and not app.error:
            advance()
            if app.playback.finished:
                return
            app.run_ahead(math.inf)

    with unseen(app, monkeypatch) as advance:
        yield app, advance_to


EFFECTS = {
    "a file": ('(FClose (FOpen "note.txt" 2))', lambda app, saves, log: (saves / "note.txt").exists()),
    "a saved game": ('(SaveGame "game" 0 "here" "1")', lambda app, saves, log: files_in(saves)),
    "a message": ("(Profiler)", lambda app, saves, log: "no profiler" in log.text),
    "the mouse": ("(SetCursor 999 1 5 5)", lambda app, saves, log: app.playback.engine.events.pointer[0] == 5),
    "a crash": ("(/ 1 g0)", lambda app, saves, log: app.error),
    "quitting": ("(return)", lambda app, saves, log: app.playback.engine.running.has_quit),
}


@pytest.mark.parametrize(("code", "has_happened"), EFFECTS.values(), ids=EFFECTS)
def test_what_a_rewind_cannot_undo_waits_for_its_tick(tmp_path, monkeypatch, caplog, code, has_happened):
    game = little_game(tmp_path / "game", f"{PICTURE} (Wait 99) {code}")
    saves = tmp_path / "saves"
    with untouched(game, monkeypatch, saves) as (app, advance_to):
        advance_to(10)
        assert len(app._ahead.prepared) == 89
        advance_to(99)
        assert not has_happened(app, saves, caplog)
        advance_to(100)
        assert has_happened(app, saves, caplog)


def test_a_file_is_read_when_its_tick_is_due(tmp_path, monkeypatch):
    game = little_game(tmp_path / "game", f'{PICTURE} (Wait 99) (= g1 (FOpen "note.txt" 1))')
    with untouched(game, monkeypatch, tmp_path) as (app, advance_to):
        advance_to(50)
        (tmp_path / "note.txt").write_text("late")
        advance_to(101)
        assert app.playback.engine.running.globals[1] > 0


def test_idle_ticks_are_those_before_the_next_new_frame(tmp_path, monkeypatch):
    game = little_game(tmp_path, f"{PICTURE} (Wait 9) {REDRAW} (Wait 2) {MAGENTA_BOX}")
    with untouched(game, monkeypatch) as (app, advance_to):
        assert [advance_to(tick) or app.idle_ticks for tick in range(7, 13)] == [3, 3, 2, 1, 0, 3]
        assert app.error is None


def test_a_game_does_not_run_ahead_of_a_scene_a_pause_a_plane_or_a_film(tmp_path, monkeypatch):
    def runs_ahead(app, key=None):
        with unseen(app, monkeypatch) as advance:
            advance(60)
            if key:
                app.press(Keystroke(key, CTRL | LEFT_SHIFT))
            now = app.playback.engine.now
            app.run_ahead(math.inf)
        return app.playback.engine.now > now

    game = little_game(tmp_path, PICTURE)
    assert runs_ahead(app_for(game))
    assert runs_ahead(app_for(game, scene="(StartGame) (Wait 30)"))
    assert not runs_ahead(app_for(game, scene="(StartGame) (Wait 90)"))
    assert not runs_ahead(app_for(game), "f5")
    assert not runs_ahead(app_for(game), "f3")
    filmed = app_for(game)
    with open_movie(tmp_path / "a.gif", Output(), 1) as filmed.playback.movie:
        assert not runs_ahead(filmed)


def test_in_the_real_window_a_key_reaches_the_game_at_the_tick_that_is_on_view(launch, tmp_path):
    """After one second the game is at its sixth. It draws a box at its second, and times the next key."""
    game = little_game(
        tmp_path / "game",
        f"""{PICTURE} (Wait 120) {MAGENTA_BOX}
        (while (not (GetEvent 4 event)) (Wait 1) (++ g1))
        (= t0 (FOpen "ticks.txt" 2)) (FPuts t0 (Format @buffer "%d" g1))""",
        "(class Event of Object (properties a 0 b 0 c 0 d 0 e 0 f 0 g 0 h 0)) (instance event of Event)",
    )
    with launch("run", game.path, "--saves", tmp_path / "saves") as window:
        window.shows(13, 30, 30)
        window.keys("a")
        waited = until(lambda: files_in(tmp_path / "saves").get("ticks.txt"))
    assert int(waited) < 150
