"""The pygame window: it scales an App's picture, feeds it input, and ticks it sixty times a second."""

import logging
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.images import Frame, save_png
from sci0.graphics.planes import Rect
from sci0.host.app import App
from sci0.rooms.canvas import ACCENT, FAINT, LINE, Canvas

TICK = 1 / 60
_CATCH_UP = 6  # ticks; a longer stall is skipped
_TALL_PIXELS = 1.2  # 320 by 200 on a 4:3 monitor
_KEYS = [
    ("F1", "this list"),
    ("F10 F11", "4:3 correction, full screen"),
    ("F12", "save a screenshot"),
    ("Ctrl+Q", "quit"),
]
_KEY_NAMES = {
    pygame.K_RETURN: "enter",
    pygame.K_KP_ENTER: "enter",
    pygame.K_ESCAPE: "escape",
    pygame.K_TAB: "tab",
    pygame.K_BACKSPACE: "backspace",
    pygame.K_DELETE: "delete",
    pygame.K_HOME: "home",
    pygame.K_END: "end",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_PAGEUP: "pageup",
    pygame.K_PAGEDOWN: "pagedown",
    **{pygame.K_F1 + index: f"f{index + 1}" for index in range(12)},
}
# With Num Lock on, these type digits.
_KEYPAD_NAMES = {
    pygame.K_KP_1: "end",
    pygame.K_KP_2: "down",
    pygame.K_KP_3: "pagedown",
    pygame.K_KP_4: "left",
    pygame.K_KP_6: "right",
    pygame.K_KP_7: "home",
    pygame.K_KP_8: "up",
    pygame.K_KP_9: "pageup",
    pygame.K_KP_PERIOD: "delete",
}
_REPEATING = {"backspace", "delete", "f6"}  # a held arrow must not, since a second press stops the walk


@dataclass
class WindowOptions:
    scale: int | None = None
    aspect: bool = False
    fullscreen: bool = False
    screenshots: Path = Path()


def fit(picture: tuple[int, int], window: tuple[int, int], aspect: bool) -> pygame.Rect:
    """The largest whole multiple of the picture that fits, centred; smaller only if none does."""
    width, height = picture[0], picture[1] * (_TALL_PIXELS if aspect else 1)
    scale = min(window[0] / width, window[1] / height)
    scale = int(scale) or scale
    rect = pygame.Rect(0, 0, max(round(width * scale), 1), max(round(height * scale), 1))
    rect.center = (window[0] // 2, window[1] // 2)
    return rect


def run(app: App, options: WindowOptions) -> None:
    """Until the window is closed."""
    try:
        _open_display(app)
        _Window(app, options).loop()
    finally:
        pygame.quit()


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


class _Window:
    def __init__(self, app: App, options: WindowOptions) -> None:
        self.app, self.options = app, options
        self.helping = False
        self.shown: object = None  # the version on the screen
        self.held: set[int] = set()
        self.steering = False  # the last key was one of the keypad's arrows
        desktop = pygame.display.get_desktop_sizes()[0]
        room = (
            [side * options.scale for side in app.size]
            if options.scale
            else [max(0.9 * side, min(side, own)) for side, own in zip(desktop, app.size, strict=True)]
        )
        tall = _TALL_PIXELS if options.aspect and options.scale else 1
        self.windowed = fit(app.size, (int(room[0]), round(room[1] * tall)), options.aspect).size
        pygame.display.set_caption(app.title)
        self._set_mode()
        pygame.key.set_repeat(300, 40)
        pygame.mouse.set_visible(not app.draws_cursor)

    def _set_mode(self) -> None:
        self.held.clear()  # a new window may never hear of their release
        pygame.display.set_mode(
            *(((0, 0), pygame.FULLSCREEN) if self.options.fullscreen else (self.windowed, pygame.RESIZABLE))
        )

    @property
    def target(self) -> pygame.Rect:
        return fit(self.app.size, pygame.display.get_window_size(), self.options.aspect)

    def loop(self) -> None:
        due = time.monotonic()
        while True:
            for event in pygame.event.get():
                self._handle(event)
            if self.app.closed:
                return
            due = max(due, time.monotonic() - _CATCH_UP * TICK)
            for _ in range(1 + int((time.monotonic() - due) / TICK)):
                if not self.helping:
                    self.app.tick()
                due += TICK
            if self.shown != (version := (self.app.version, self.app.title)):
                self.shown = version
                self._present()
            time.sleep(max(due - time.monotonic(), 0))

    def _present(self) -> None:
        picture = self._help() if self.helping else self.app.picture()
        if isinstance(picture, Frame):
            surface = pygame.image.frombuffer(picture.pixels.tobytes(), self.app.size, "P")
            surface.set_palette(picture.palette.tolist())
        else:
            surface = pygame.image.frombuffer(picture.tobytes(), self.app.size, "RGB")
        screen, target = pygame.display.get_surface(), self.target
        assert screen
        scale = pygame.transform.scale if target.width >= self.app.size[0] else pygame.transform.smoothscale
        if target.size != screen.get_size():
            screen.fill("black")
        screen.blit(scale(surface.convert(), target.size), target)
        pygame.display.flip()
        if pygame.display.get_caption()[0] != self.app.title:
            pygame.display.set_caption(self.app.title)

    def _help(self) -> Pixels:
        canvas, rows = Canvas(*self.app.size), [*self.app.keys, *_KEYS]
        scale = max(self.app.size[0] // 480, 1)
        box = Rect(0, 0, (len(rows) + 3) * LINE * scale, 290 * scale)
        box = box.moved((self.app.size[0] - box.width) // 2, (self.app.size[1] - box.height) // 2)
        y = canvas.text("Keys", box.left, box.top, ACCENT, bold=True, scale=scale) + 4
        for keys, effect in rows:
            canvas.text(keys, box.left, y, ACCENT, scale=scale)
            y = canvas.text(effect, box.left + 70 * scale, y, scale=scale)
        canvas.text("Any key goes back.", box.left, y + 4, FAINT, scale=scale)
        return canvas.pixels

    def _place(self, position: tuple[int, int]) -> tuple[int, int]:
        target, (width, height) = self.target, self.app.size
        return (position[0] - target.left) * width // target.width, (position[1] - target.top) * height // target.height

    def _handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self.app.closed = True
            case pygame.KEYDOWN:
                self._key_down(event)
            case pygame.KEYUP:
                self.held.discard(event.key)
            case pygame.TEXTINPUT if not self.steering:  # a Mac, having no Num Lock, sends the digit as well
                for letter in event.text:
                    self._press(letter)
            case pygame.MOUSEMOTION:
                self.app.point(self._place(event.pos))
            case pygame.WINDOWLEAVE:
                self.app.point(None)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button <= 3 and not self.helping:
                self.app.button(event.button, event.type == pygame.MOUSEBUTTONDOWN, *self._place(event.pos))
            case pygame.MOUSEWHEEL:
                self.app.wheel(event.y)
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self.shown = None

    def _key_down(self, event: pygame.event.Event) -> None:
        self.steering = event.key in _KEYPAD_NAMES and not event.mod & pygame.KMOD_NUM
        name, repeated = (_KEYPAD_NAMES if self.steering else _KEY_NAMES).get(event.key), event.key in self.held
        self.held.add(event.key)
        if event.key == pygame.K_q and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self.app.closed = True
        elif name and (name in _REPEATING or not repeated):
            self._press("shift+tab" if name == "tab" and event.mod & pygame.KMOD_SHIFT else name)

    def _press(self, key: str) -> None:
        if self.helping or key == "f1":
            self.helping = not self.helping
        elif key == "f10":
            self.options.aspect = not self.options.aspect
        elif key == "f11":
            self.options.fullscreen = not self.options.fullscreen
            self._set_mode()
        elif key == "f12":
            self._screenshot()
        else:
            self.app.press(key)
            return
        self.shown = None

    def _screenshot(self) -> None:
        names = (self.options.screenshots / f"sci0-{number:03}.png" for number in count(1))
        path = next(name for name in names if not name.exists())
        try:
            save_png(path, self.app.picture())
            print(f"sci0: saved {path}", file=sys.stderr)
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
