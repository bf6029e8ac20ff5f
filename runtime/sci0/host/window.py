"""The pygame window: it feeds an App input, ticks it sixty times a second, and shows what it draws."""

import gc
import logging
import os
import sys
import tempfile
import time
from itertools import count

import pygame

from sci0.errors import Sci0Error
from sci0.formats.images import save_png
from sci0.host.app import LONGEST_DOZE, App
from sci0.host.keyboard import Keyboard, Keystroke

TICK = 1 / 60
OUT_OF_THE_WAY = "ctrl+shift+"  # with this, our keys work even while a game has the plain ones
_CATCH_UP = 30 * TICK  # a longer stall is skipped
_DEAF_AT_MOST = 3 * TICK  # while catching up
_LEFT_ALONE, _STILL = 1, 0.25  # seconds without input, and without a change on view


def run(app: App) -> None:
    """Until the window is closed."""
    try:
        _open_display(app)
        _Window(app).loop()
    finally:
        pygame.quit()


def our_key(app: App, key: Keystroke) -> str | None:
    """The key's name, if it is not a game's. The PC had no F11 or F12."""
    if key.chord.startswith(OUT_OF_THE_WAY):
        return "ctrl+q" if key.key == "q" else key.key
    return None if app.game_has_keys and key.key not in ("f11", "f12") else key.chord


def _open_display(app: App) -> None:
    os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())  # else Wayland complains, even where unused
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # else Windows stretches and blurs the dithers
    try:
        pygame.display.init()
        unseen = pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ
    except pygame.error:
        unseen = True
    if unseen:
        raise Sci0Error(f"there is no display to open a window on; {app.without_display}")
    if pygame.display.get_driver() == "x11":  # else SDL draws the whole window through OpenGL for each small change
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


class _Window:
    def __init__(self, app: App) -> None:
        self.app, self.options, self.keyboard = app, app.options, Keyboard()
        self.windowed = app.first_size(pygame.display.get_desktop_sizes()[0])
        self.title = app.title
        self._disturbed = self._drawn = 0.0  # when there last was input, and something new to show
        pygame.display.set_caption(self.title)
        self._set_mode()
        pygame.key.set_repeat(300, 40)

    def _set_mode(self) -> None:
        self.keyboard.held.clear()  # a new window may never hear of their release
        pygame.display.set_mode(
            *(((0, 0), pygame.FULLSCREEN) if self.options.fullscreen else (self.windowed, pygame.RESIZABLE))
        )
        self._resize()

    def _resize(self) -> None:
        self.app.resize(pygame.display.get_window_size())

    def loop(self) -> None:
        gc.freeze()  # else a search of all that was imported for garbage now and then takes several ticks
        gc.enable()
        due = self._disturbed = self._drawn = time.monotonic()
        while True:
            for event in pygame.event.get():
                self._handle(event)
                self._disturbed = time.monotonic()
            if self.app.closed:
                return
            began = time.monotonic()
            due = max(due, began - _CATCH_UP)
            while due <= time.monotonic() < began + _DEAF_AT_MOST:
                self.app.tick()
                due += TICK
            self._present()
            self._sleep(due)

    def _sleep(self, due: float) -> None:
        """Until the next tick is due. With nobody at the window, ticks that show nothing wait for one that does."""
        app, now = self.app, time.monotonic()
        idle = 0
        if now > self._disturbed + _LEFT_ALONE:
            idle = LONGEST_DOZE if now > self._drawn + _STILL else min(app.idle_ticks, LONGEST_DOZE)
        if not (idle and app.changed):
            time.sleep(max(due + idle * TICK - now, 0))
        elif app.changed.wait(due + idle * TICK - now):
            self._disturbed = now

    def _present(self) -> None:
        screen = pygame.display.get_surface()
        assert screen
        if changed := self.app.draw(screen):
            pygame.display.update(changed)
            self._drawn = time.monotonic()
        if self.title != (title := self.app.title):
            self.title = title
            pygame.display.set_caption(title)

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self.app.closed = True
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self._resize()
        for key in self.keyboard.strokes(event):
            self._press(key)
        self.app.handle(event)

    def _press(self, key: Keystroke) -> None:
        match our_key(self.app, key):
            case "ctrl+q":
                self.app.closed = True
            case "f10":
                self.options.aspect = not self.options.aspect
                self._resize()
            case "f11":
                self.options.fullscreen = not self.options.fullscreen
                self._set_mode()
            case "f12":
                self._screenshot()
            case _:
                self.app.press(key)

    def _screenshot(self) -> None:
        names = (self.options.screenshots / f"sci0-{number:03}.png" for number in count(1))
        path = next(name for name in names if not name.exists())
        try:
            save_png(path, self.app.screenshot())
            print(f"sci0: saved {path}", file=sys.stderr)
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
