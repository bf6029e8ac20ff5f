"""Playing a scene, or a game, in the window."""

import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import pygame

from sci0.authoring.canvas import ACCENT, ALERT
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.images import Frame
from sci0.graphics.planes import EGA, HEIGHT, PICTURE_TOP, PLANE_NAMES, SCREEN_RECT, WIDTH
from sci0.host.app import LONGEST_DOZE, App, Size, WindowOptions
from sci0.host.keyboard import BUTTON_MODIFIERS, Keystroke, modifiers_of
from sci0.host.playback import Playback
from sci0.host.viewport import Viewport, size_for
from sci0.host.watch import take
from sci0.host.window import WINDOW_KEY_PREFIX, our_key
from sci0.kernel.events import FROM_THE_BIOS

if TYPE_CHECKING:
    from sci0.host.notice import Notice

_PLANE_KEYS = {"f2": 0, "f3": 1, "f4": 2}
_KEYS = {
    "F1": "this list",
    "F2 F3 F4": "visual, priority, control; again for the screen",
    "F5": "pause",
    "F6": "step to the next change",
    "F10": "4:3 correction",
}
_FREE_KEYS = {"F11": "full screen", "F12": "save a screenshot"}


class PlayApp(App):
    """What ends a game stays on view, as `error`. With `changed`, so does any error, until a save starts afresh."""

    without_display = "add --headless to play without one"

    def __init__(
        self,
        name: str,
        playback: Playback,
        options: WindowOptions,
        restart: Callable[[], Engine],
        changed: threading.Event | None = None,
        linger: bool = True,
    ) -> None:
        super().__init__(options, changed)
        self.name, self.playback, self.restart, self.linger = name, playback, restart, linger
        self.paused = self.helping = False
        self.plane: int | None = None
        self.error: Sci0Error | None = None
        self._notice: Notice | None = None
        self._laid_out: object = None
        self._shown: object = None

    @property
    def title(self) -> str:
        states = {
            PLANE_NAMES[self.plane or 0]: self.plane is not None,
            "paused": self.paused,
            "stopped; Esc closes": self.error is not None,
            "ended; Esc closes": self.playback.finished,
        }
        hint = f"{self._prefix}F1 for keys"
        return " - ".join([f"sci0: {self.name}", *([state for state, on in states.items() if on] or [hint])])

    @property
    def game_has_keys(self) -> bool:
        return self.playback.engine.stage.machine is not None and not (self.playback.finished or self.error)

    @property
    def idle_ticks(self) -> int:
        still = self.paused or self.helping or self.error
        return LONGEST_DOZE if still else self.playback.engine.idle_ticks(LONGEST_DOZE)

    @property
    def _prefix(self) -> str:
        return WINDOW_KEY_PREFIX.title() if self.game_has_keys else ""

    @property
    def _version(self) -> object:
        engine = self.playback.engine
        return engine, engine.version, self.plane, None if self.plane is None else engine.ticks

    def first_size(self, desktop: Size) -> Size:
        return size_for((WIDTH, HEIGHT), desktop, self.options)

    def resize(self, size: Size) -> None:
        self._viewport = Viewport.within(pygame.Rect((0, 0), size), (WIDTH, HEIGHT), self.options.aspect)
        self._laid_out = None

    def screenshot(self) -> Frame:
        engine = self.playback.engine
        if self.plane is None:
            return engine.frame()
        return Frame(engine.stage.kernel.graph.memory[self.plane].copy(), EGA)

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        changed = []
        if self._laid_out != (self.error, self.helping):
            self.resize(screen.size)
            self._laid_out, self._shown = (self.error, self.helping), None
            self._notice = self._new_notice(screen.size) if self.error or self.helping else None
            pygame.mouse.set_visible(self._notice is not None)
            changed.append(screen.fill("black"))
        if self._notice:
            return changed + self._notice.draw(screen, self.screenshot())
        if self._shown != (version := self._version):
            self._shown = version
            changed += self._viewport.draw(screen, self.screenshot())
        return changed

    def _new_notice(self, size: Size) -> "Notice":
        from sci0.host.notice import Notice  # the widgets are slow to import, and most runs need none

        if self.error:
            footer = "Save to play again, or press Esc to close." if self.changed else "Esc closes."
            return Notice(size, str(self.error), ALERT, self.error.excerpt, footer)
        keys = {self._prefix + key: effect for key, effect in _KEYS.items()} | _FREE_KEYS
        keys[f"{self._prefix or 'Ctrl+'}Q"] = "quit"
        heading = "Every other key goes to the game" if self._prefix else "Keys"
        table = "\n".join(f"{key:{max(map(len, keys))}}  {effect}" for key, effect in keys.items())
        return Notice(size, heading, ACCENT, table, "Any key goes back.")

    def tick(self) -> None:
        if take(self.changed):
            self.error = None
            self._attempt(lambda: self.playback.replace(self.restart()))
        if not (self.paused or self.helping):
            self._attempt(self._advance)
        self.closed |= self.playback.finished and not self.linger

    def _advance(self) -> None:
        events = self.playback.engine.stage.kernel.events
        events.modifiers, pointer = modifiers_of(pygame.key.get_mods()), events.pointer
        self.playback.tick()
        if self.game_has_keys and events.pointer != pointer and pygame.mouse.get_focused():  # the game moved it
            pygame.mouse.set_pos(self._viewport.to_window(*events.pointer))

    def _attempt(self, action: Callable[[], None]) -> None:
        if self.error:
            return
        try:
            action()
        except Sci0Error as error:
            if self.changed is None and self.playback.engine.stage.machine is None:
                raise
            self.error = error
            if self.changed:
                print(error.report(), file=sys.stderr)

    def _step(self) -> None:
        self.paused, before = True, self._version
        for _ in range(60):
            self._attempt(self._advance)
            if self._version != before:
                break

    def press(self, key: Keystroke) -> None:
        ours = our_key(self, key)
        if self.helping or ours == "f1":
            self.helping = not self.helping
        elif ours in _PLANE_KEYS:
            self.plane = None if self.plane == _PLANE_KEYS[ours] else _PLANE_KEYS[ours]
        elif ours == "f5":
            self.paused = not self.paused
        elif ours == "f6":
            self._step()
        elif ours == "escape" and (self.playback.finished or self.error):
            self.closed = True
        elif key.code is not None:
            self.playback.engine.press(key.code, self._reported(key.modifiers))

    def _reported(self, modifiers: int) -> int:
        return FROM_THE_BIOS | modifiers if self.game_has_keys else 0

    def handle(self, event: pygame.Event) -> None:
        engine = self.playback.engine
        if self._notice:
            self._notice.handle(event)
        elif event.type == pygame.WINDOWLEAVE:
            engine.point(None)
        elif event.type == pygame.MOUSEMOTION:
            engine.point(self._in_picture(event.pos))
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            down = event.type == pygame.MOUSEBUTTONDOWN
            heard = event.button in BUTTON_MODIFIERS if self.game_has_keys else event.button == pygame.BUTTON_LEFT
            if heard and (not down or self._viewport.rect.collidepoint(event.pos)):
                modifiers = BUTTON_MODIFIERS[event.button] | modifiers_of(pygame.key.get_mods())
                engine.button(down, *self._in_picture(event.pos), self._reported(modifiers))

    def _in_picture(self, position: tuple[int, int]) -> tuple[int, int]:
        x, y = SCREEN_RECT.clamp(*self._viewport.to_picture(position))
        return x, y - PICTURE_TOP
