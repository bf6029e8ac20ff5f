"""The window gives an `App` its input, ticks it sixty times a second, shows what it draws and plays its sound.

Waking up is most of what an idle window costs. So when nobody has touched the window for a second, it dozes: it runs
the next few ticks ahead of time, and then sleeps through them. The game's clock gains and loses nothing, and the
speaker still plays each tick's notes when they are due. Before it sleeps, it also lets the app prepare later ticks, as
`run_ahead.py` does for a game.

The clock is `time.perf_counter`. On Windows before Python 3.13, `time.monotonic` moves in steps of almost a whole tick.

Python's garbage collector stops every thread, and so a long collection starves the speaker. The window therefore has
it run often and briefly. The long collection that a reload makes necessary is done while the sound is faded out.
"""

import gc
import logging
import sys
import time
from itertools import count

import pygame

from sci0.errors import Sci0Error
from sci0.formats.images import save_png
from sci0.host.app import LONGEST_DOZE, App
from sci0.host.audio import Speaker
from sci0.host.desktop import come_to_front, display_scale, open_display
from sci0.host.keyboard import Keyboard, Keystroke

TICK = 1 / 60  # All times here are in seconds.
WINDOW_KEY_PREFIX = "ctrl+shift+"  # With this, the window's keys work even while a game has the plain ones.
WINDOW_KEY = pygame.event.custom_type()  # An app's menu posts this event, to have its `keystroke` pressed.

_LONGEST_CATCH_UP = 30 * TICK  # The ticks of a longer stall are skipped.
_LONGEST_WITHOUT_INPUT = 3 * TICK  # While the window catches up, it still reads its input this often.
_UNTOUCHED_BEFORE_DOZING = 1.0
_UNCHANGED_BEFORE_STILL = 0.25  # A screen that has not changed for so long is expected to stay as it is.
_SCRIPTS_AHEAD_WITH_SOUND = 1  # A script that runs so many ticks early must wait as much longer for its sound.
_COLLECTOR_THRESHOLDS = (4000, 2, 100)  # With these, a usual collection goes through at most 16,000 objects.
_KEY_REPEAT_MILLISECONDS = (300, 40)  # These are the wait before the first repeat, and between the later ones.


def run(app: App) -> None:
    """This function shows an app until its window is closed."""
    speaker = Speaker()
    try:
        if not open_display():
            raise Sci0Error(f"there is no display to open a window on; {app.without_display}")
        _EventLoop(app, speaker).run()
    finally:
        speaker.close()
        pygame.quit()


def our_key(app: App, key: Keystroke) -> str | None:
    """This function names a key that is meant for sci0, or returns None for one that belongs to a running game.

    Ctrl+Shift with a letter stands for Ctrl with that letter, and with any other key for that key alone. F11 and F12
    are always ours, because no game of the time knew them.
    """
    if key.chord.startswith(WINDOW_KEY_PREFIX):
        return f"ctrl+{key.key}" if len(key.key) == 1 else key.key
    if app.game_has_keys and key.key not in ("f11", "f12"):
        return None
    return key.chord


class _EventLoop:
    """The event loop owns the window, and handles the keys that all apps share."""

    def __init__(self, app: App, speaker: Speaker) -> None:
        self.app = app
        self.options = app.options
        self.speaker = speaker
        self.keyboard = Keyboard()
        self.options.display_scale = display_scale()
        self._windowed_size = app.first_size(pygame.display.get_desktop_sizes()[0])
        self._title = ""
        self._update_title()
        self._set_mode()
        pygame.key.set_repeat(*_KEY_REPEAT_MILLISECONDS)
        self._update_speaker()
        self._next_tick_due = self._last_input = self._last_change = time.perf_counter()

    def run(self) -> None:
        gc.freeze()  # Otherwise the collector goes through all that was imported, which takes several ticks.
        gc.set_threshold(*_COLLECTOR_THRESHOLDS)
        gc.enable()
        while True:
            for event in pygame.event.get():
                self._handle(event)
                self._last_input = time.perf_counter()
            if self.app.closed:
                return
            if self.app.changed and self.app.changed.is_set():
                self._show_reload()
            if self.app.answer_request and self.app.answer_request():
                come_to_front()
                self._show_reload()
            self._update_speaker()
            self._run_due_ticks()
            self._doze()
            self._present()
            if self._may_doze(time.perf_counter()):
                self.app.run_ahead(self._next_tick_due)
            self._sleep()

    # Time and sound

    def _show_reload(self) -> None:
        """This method runs the first tick after a save or a request, shows it at once, and frees the old game."""
        self.speaker.set_audible(False)
        gc.disable()
        self._tick()
        self._present()
        self.speaker.wait_until_faded_out()
        gc.collect()
        gc.enable()
        self._next_tick_due = self._last_input = time.perf_counter()

    def _run_due_ticks(self) -> None:
        began = time.perf_counter()
        self._next_tick_due = max(self._next_tick_due, began - _LONGEST_CATCH_UP)
        while self._next_tick_due <= time.perf_counter() < began + _LONGEST_WITHOUT_INPUT:
            self._tick()

    def _may_doze(self, now: float) -> bool:
        """The window may doze if nobody is at it, and no tick is due."""
        return self._last_input + _UNTOUCHED_BEFORE_DOZING <= now < self._next_tick_due

    def _doze(self) -> None:
        """If nobody is at the window, this method runs ahead through ticks that are expected to show nothing new."""
        now = time.perf_counter()
        if not self._may_doze(now):
            return
        ticks = min(self.app.idle_ticks, LONGEST_DOZE)
        if now > self._last_change + _UNCHANGED_BEFORE_STILL:
            ticks = max(ticks, _SCRIPTS_AHEAD_WITH_SOUND if self.speaker.audible else LONGEST_DOZE)
        while self._next_tick_due <= now + ticks * TICK:
            self._tick()

    def _tick(self) -> None:
        self.app.tick()
        self.speaker.play(self.app.take_sound(), self._next_tick_due)
        self._next_tick_due += TICK

    def _update_speaker(self) -> None:
        self.speaker.set_audible(self.app.audible and not self.options.muted)

    def _sleep(self) -> None:
        """This method sleeps until the next tick is due.

        If that is more than a tick away, a saved file wakes it at once.
        """
        seconds = max(self._next_tick_due - time.perf_counter(), 0)
        if self.app.changed and seconds > TICK:
            self.app.changed.wait(seconds)
        else:
            time.sleep(seconds)

    # The screen

    def _set_mode(self) -> None:
        self.keyboard.held.clear()  # A new window may never be told that these keys were released.
        if self.options.fullscreen:
            pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
        else:
            pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)
        self._resize()

    def _resize(self) -> None:
        self.options.display_scale = display_scale()
        self.app.resize(pygame.display.get_window_size())

    def _present(self) -> None:
        screen = pygame.display.get_surface()
        assert screen
        if changed := self.app.draw(screen):
            pygame.display.update(changed)
            self._last_change = time.perf_counter()
        self._update_title()

    def _update_title(self) -> None:
        title = f"{self.app.title} - muted" if self.options.muted else self.app.title
        if title != self._title:
            self._title = title
            pygame.display.set_caption(title)

    # Input

    def _handle(self, event: pygame.Event) -> None:
        self.app.stop_running_ahead()
        if event.type == pygame.QUIT:
            self.app.closed = True
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED):
            self._resize()
        elif event.type == WINDOW_KEY:
            self._press(event.keystroke)
        for key in self.keyboard.strokes(event):
            self._press(key)
        self.app.handle(event)

    def _press(self, key: Keystroke) -> None:
        match our_key(self.app, key):
            case "ctrl+q":
                self.app.closed = True
            case "ctrl+m":
                self.options.muted = not self.options.muted
            case "f10":
                self.options.aspect = not self.options.aspect
                self._resize()
            case "f11":
                self.options.fullscreen = not self.options.fullscreen
                self._set_mode()
            case "f12":
                self._save_screenshot()
            case _:
                self.app.press(key)

    def _save_screenshot(self) -> None:
        paths = (self.options.screenshots / f"sci0-{number:03}.png" for number in count(1))
        path = next(path for path in paths if not path.exists())
        try:
            save_png(path, self.app.screenshot())
            print(f"sci0: saved {path}", file=sys.stderr)
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
