"""These tests drive the room tester's window: a real one under Xvfb, or one that nobody sees."""

import errno
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest

from sci0.formats.keys import ALT, KeyCode
from sci0.host import tester as tester_window
from sci0.host.app import WindowOptions
from sci0.host.keyboard import Keystroke
from sci0.host.menu_bar import MENU_BAR_HEIGHT
from sci0.host.room_view import RoomView
from sci0.host.source_view import HEADING_HEIGHT, ROW_HEIGHT
from sci0.host.viewport import pixels_of
from sci0.host.watch import SaveEvent, watching
from sci0.kernel.sound.adlib import KEY_AND_OCTAVE, KEY_ON, REGISTERS, VOICES
from tests.authoring.tester.author import Author
from tests.host.windows import unseen
from tests.support import DEMO, picture, save_picture
from tools.benchmark.inputs import write_volume
from tools.xvfb import until

# These are places in the window.
ROOM_ORIGIN = (0, MENU_BAR_HEIGHT + 20)  # where the picture begins
FIRST_SOURCE_LINE_Y = MENU_BAR_HEIGHT + HEADING_HEIGHT + ROW_HEIGHT // 2
KEEP_AS_TEST = (590, 443)
START_OF_TIME_LINE = (175, 443)


def walled_picture(colour):
    return picture(f"colour {colour}", "fill 0,0", "control 15", "line 200,0 200,189")


def test_a_picture_is_walked_in_and_reloaded_and_a_half_written_save_is_waited_out(launch, tmp_path):
    game = write_volume(tmp_path / "game", [walled_picture(4)])
    saved = write_volume(tmp_path / "saved", [walled_picture(2), walled_picture(4)])
    with launch("room", "game", 0, "--at", "160,150") as window:
        window.origin = ROOM_ORIGIN
        window.keys("Right")
        until(lambda: "at 190,150" in window.title())
        window.click(100, 120, button=3)
        until(lambda: "at 100,120" in window.title())

        (game / "resource.map").unlink()
        (game / "resource.001").write_bytes((saved / "resource.001").read_bytes()[:9])
        until(lambda: "waiting for a whole save" in window.title())
        window.shows(4, 20, 20)
        for name in ("resource.001", "resource.map"):
            shutil.copy(saved / name, game / name)
        window.shows(2, 20, 20)
        assert until(lambda: window.title().endswith("at 100,120"))
    assert sorted(path.name for path in game.iterdir()) == ["resource.001", "resource.map"]


def test_a_room_is_played_by_key_and_mouse_and_kept_as_a_test(launch, screen, game, tmp_path, sci0):
    def click_in_window(x, y):
        screen.xdotool("mousemove", "--window", window.id, x, y, "click", 1)

    def status_line():
        return window.pixels()[MENU_BAR_HEIGHT : ROOM_ORIGIN[1], :640]

    with launch("room", game, 1) as window:
        window.origin = ROOM_ORIGIN
        window.click(262, 168)
        until(lambda: "room 1 at 262,168" in window.title())
        without_points = status_line()
        window.keys(*"take", "space", *"can", "Return")
        until(lambda: not np.array_equal(status_line(), without_points))
        window.keys("Return")
        click_in_window(*KEEP_AS_TEST)
        until((tmp_path / "tests" / "room-001.scene").exists)

        save_picture(game, 1, "colour 5", "fill 0,0")
        window.shows(5, 5, 5)
        window.keys("alt+3")
        window.shows(0, 5, 5)
        click_in_window(*START_OF_TIME_LINE)
        until(lambda: window.title().endswith("- paused") and "262,168" not in window.title())
        window.keys("alt+l")
        window.keys(*"cott", "Return")
        until(lambda: "room 2" in window.title())
        window.keys("alt+l", "alt+f", "1", "Return")
        until(lambda: "room 1" in window.title())
    assert '(Say "take can")' in (tmp_path / "tests" / "room-001.scene").read_text()
    assert sci0("test", "tests", "--game", DEMO).code == 0


def test_a_saved_source_is_run_and_a_click_on_its_line_pauses_the_game_there(launch, screen, game):
    source = game / "src" / "Outside.sc"
    with launch("room", game, 1) as window:
        header, body = source.read_text().split("(public outside 0)")
        probe = "(procedure (Probe)\n(= gScore 1)\n(= gScore 2))"
        source.write_text(f"{header}{probe}(public outside 0){body.replace('(super doit:)', '(super doit:) (Probe)')}")
        line = header.count("\n") + 2
        until(lambda: "unbuilt source" in window.title())
        window.keys("alt+q")
        until(lambda: window.title().endswith("- paused"))
        y = FIRST_SOURCE_LINE_Y + ROW_HEIGHT * (line - 1)
        screen.xdotool("mousemove", "--window", window.id, 300, y, "click", 1)
        window.keys("alt+End")
        until(lambda: window.title().endswith(f"paused at Outside.sc:{line}"))
        window.keys("Down", "alt+Down")  # the first only scrolls
        until(lambda: window.title().endswith(f"paused at Outside.sc:{line + 1}"))
        window.keys("alt+Up")
        until(lambda: window.title().endswith(f"paused at Outside.sc:{line}"))


@pytest.mark.parametrize("zoom", [1, 4])
def test_a_room_that_is_drawn_change_by_change_is_the_room_drawn_whole(zoom, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    try:
        screen = pygame.display.set_mode((700, 440))
        tester = Author(DEMO, 1).tester
        tester.zoom = zoom
        room = RoomView(tester, screen.get_rect(), aspect=False)
        areas = []
        tester.press(KeyCode.RIGHT)
        for _ in range(90):
            tester.tick()
            areas += [rect.width * rect.height for rect in room.update(screen, afresh=False)]
        in_parts = pixels_of(screen)
        room.update(screen, afresh=True)
        assert np.array_equal(in_parts, pixels_of(screen))
        assert zoom > 1 or min(areas) < max(areas) / 4
    finally:
        pygame.quit()


@pytest.mark.parametrize("picture_alone", [False, True])
@pytest.mark.parametrize("locked", ["pic.001", "resource.001", "resource.map"])
def test_a_file_that_a_virus_scanner_holds_is_read_again_by_itself(game, monkeypatch, capsys, locked, picture_alone):
    author = Author(game, 1, picture=picture_alone)
    locks = {game / locked}
    refusals = []

    def open_unless_locked(path, *arguments, open_file=Path.open, **options):
        if path in locks:
            refusals.append(path)
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return open_file(path, *arguments, **options)

    def tick_until(condition):
        until(lambda: app.tick() or condition())

    save_picture(game, 1, "colour 5", "fill 0,0")
    if picture_alone and locked == "resource.001":
        author.tester.room.ego_view = 0  # the ego's view is all that a picture alone needs from the volume
    monkeypatch.setattr(Path, "open", open_unless_locked)
    with watching(game) as changed:
        app = tester_window.TesterApp(author.tester, changed, WindowOptions())
        changed.set()
        tick_until(lambda: len(refusals) >= 3)
        assert author.tester.reload_error
        locks.clear()
        tick_until(lambda: author.screen()[20, 5] == 5)
    assert author.tester.reload_error is None
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_the_chip_follows_whatever_is_heard_so_that_no_note_is_stuck(author_in_window):
    author, app = author_in_window
    chip = bytearray(REGISTERS)
    keys = slice(KEY_AND_OCTAVE, KEY_AND_OCTAVE + VOICES)
    ticks_with_notes = 0

    def listen(ticks):
        nonlocal ticks_with_notes
        for _ in range(ticks):
            app.tick()
            for register, value in app.take_sound():
                chip[register] = value
            assert chip[keys] == author.tester.sound.scheduler.registers[keys]
            ticks_with_notes += any(key & KEY_ON for key in chip[keys])

    listen(100)
    for key, is_audible in [("p", False), ("p", True), ("right", False), ("right", True), ("left", False), ("p", True)]:
        app.press(Keystroke(key, ALT))
        listen(10)
        assert app.audible == is_audible
    for change in (author.tester.room.enter_again, lambda: author.tester.sound.toggle_preview(5), author.reload):
        change()
        listen(30)
    author.tester.sound.stop_preview()
    listen(30)
    assert ticks_with_notes > 100


@pytest.fixture
def author_in_window(game, monkeypatch):
    author = Author(game, 1)
    app = tester_window.TesterApp(author.tester, SaveEvent(), WindowOptions())
    with unseen(app, monkeypatch):
        yield author, app
