"""This module plays a scene or a game in the window, for `sci0 play`, `run` and `demo`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import pygame

from sci0.authoring.canvas import ACCENT, ALERT
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.images import Frame
from sci0.graphics.planes import CONTROL, EGA, HEIGHT, PICTURE_TOP, PLANE_NAMES, PRIORITY, SCREEN_RECT, VISUAL, WIDTH
from sci0.host.app import LONGEST_DOZE, App, Size, WindowOptions
from sci0.host.keyboard import BUTTON_MODIFIERS, Keystroke, modifiers_of
from sci0.host.playback import Playback
from sci0.host.run_ahead import RunAhead
from sci0.host.viewport import Viewport, size_for
from sci0.host.watch import SaveEvent
from sci0.host.window import WINDOW_KEY_PREFIX, our_key
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.events import FROM_THE_BIOS
from sci0.kernel.sound.adlib import RegisterWrite

if TYPE_CHECKING:
    from sci0.host.notice import Notice

_LONGEST_STEP = TICKS_A_SECOND  # F6 stops after so many ticks, even if nothing has changed.
_MOST_BLACK_FRAMES = 60  # A game that starts with more frames of black gets through this many in each tick.
_PLANE_KEYS = {"f2": VISUAL, "f3": PRIORITY, "f4": CONTROL}

# F1 lists these keys. While a game runs, the first two groups need Ctrl+Shift.
_FUNCTION_KEYS = {
    "F1": "show this list",
    "F2 F3 F4": "show the visual, priority or control plane",
    "F5": "pause",
    "F6": "step to the next change",
    "F10": "stretch as on a 4:3 monitor",
}
_CTRL_KEYS = {"M": "turn the sound off or on", "Q": "quit"}
_PLAIN_KEYS = {"F11": "full screen", "F12": "save a screenshot"}


class PlayApp(App):
    """This app shows a playback, and passes the player's input on to it.

    An error that stops a game stays on view, as `error`. If files are watched, so does an error in a scene, and each
    save starts again with the engine that `restart` gives. With `linger`, the last frame stays until Esc is pressed.
    """

    without_display = "add --headless to play without one"

    def __init__(
        self,
        name: str,
        playback: Playback,
        options: WindowOptions,
        restart: Callable[[], Engine],
        changed: SaveEvent | None = None,
        linger: bool = True,
    ) -> None:
        super().__init__(options, changed)
        self.name = name
        self.playback = playback
        self.restart = restart
        self.linger = linger
        self.paused = False
        self.showing_keys = False
        self.plane: int | None = None  # This plane is shown in place of the screen.
        self.error: Sci0Error | None = None
        self._notice: Notice | None = None
        self._layout: object = None  # The window was laid out for this error, and with or without the list of keys.
        self._drawn_version: object = None
        self._sound: list[RegisterWrite] = []
        self._has_sounds = False
        self._is_still_black = True  # The game has shown nothing yet.
        self._take_up_engine()
        playback.on_sound = self._sound.extend

    @property
    def _engine(self) -> Engine:
        return self.playback.engine

    @property
    def title(self) -> str:
        states = []
        if self.plane is not None:
            states.append(PLANE_NAMES[self.plane])
        if self.paused:
            states.append("paused")
        if self.error:
            states.append("stopped; Esc closes")
        if self.playback.finished:
            states.append("ended; Esc closes")
        return " - ".join([f"sci0: {self.name}", *(states or [f"{self._key_prefix}F1 for keys"])])

    @property
    def game_has_keys(self) -> bool:
        return self._engine.running is not None and not (self.playback.finished or self.error)

    @property
    def _key_prefix(self) -> str:
        return WINDOW_KEY_PREFIX.title() if self.game_has_keys else ""

    # Time and sound

    @property
    def _is_stopped(self) -> bool:
        return self.paused or self.showing_keys or self.error is not None

    @property
    def idle_ticks(self) -> int:
        if self._ahead.prepared:
            return self._ahead.idle_ticks(LONGEST_DOZE)
        return LONGEST_DOZE if self._is_stopped else self._engine.idle_ticks(LONGEST_DOZE)

    @property
    def audible(self) -> bool:
        return self._has_sounds and not self._is_stopped

    def take_sound(self) -> list[RegisterWrite]:
        writes = self._sound.copy()
        self._sound.clear()
        return writes

    def _take_up_engine(self) -> None:
        """This method readies a new engine for running ahead, and notes whether its game has any sounds."""
        self._ahead = RunAhead(self._engine)
        self._has_sounds |= bool(self._engine.game.numbers("sound"))  # A folder of art alone needs no audio device.

    def tick(self) -> None:
        if self.changed and self.changed.take():
            self.error = None
            self.stop_running_ahead()
            self._attempt(self._start_again)
        if self._ahead.prepared:
            self._sound += self._ahead.take_tick()
        elif not self._is_stopped:
            self._attempt(self._advance)
        if self.playback.finished and not self.linger:
            self.closed = True

    def run_ahead(self, deadline: float) -> None:
        """This method runs the game ahead, unless a film, a soundtrack or a plane on view needs each tick in turn."""
        is_recorded = self.playback.movie or self.playback.soundtrack
        if not (is_recorded or self._is_stopped or self._is_still_black or self.plane is not None):
            self._ahead.run(deadline)

    def stop_running_ahead(self) -> None:
        self._ahead.rewind()

    def _start_again(self) -> None:
        self.playback.replace(self.restart())
        self._take_up_engine()

    def _advance(self) -> None:
        engine = self._engine
        events = engine.events
        events.modifiers = modifiers_of(pygame.key.get_mods())
        pointer = events.pointer
        self.playback.tick()
        self._skip_black_transitions()
        if self._engine is not engine:
            self._take_up_engine()
        elif events.pointer != pointer and self.game_has_keys and pygame.mouse.get_focused():
            pygame.mouse.set_pos(self._viewport.to_window(*events.pointer))  # The game has moved the cursor.

    def _skip_black_transitions(self) -> None:
        """Most games begin with transitions from black to black, which would only keep the player waiting.

        The game's clock stands still during a transition, so the game cannot tell that the window did not wait.
        """
        engine = self._engine
        version = None
        for _ in range(_MOST_BLACK_FRAMES):
            self._is_still_black = self._is_still_black and not engine.screen.any()
            in_transition = engine.running and engine.running.mid_tick and engine.version != version
            if not (self._is_still_black and in_transition):
                return
            version = engine.version
            self.playback.tick()

    def _attempt(self, action: Callable[[], None]) -> None:
        """This method runs an action, and keeps its error on view. An unwatched scene's error ends the command."""
        try:
            action()
        except Sci0Error as error:
            if self.changed is None and self._engine.running is None:
                raise
            self.error = error
            if self.changed:
                self.changed.report(error)

    def _step(self) -> None:
        self.paused = True
        before = self._version
        for _ in range(_LONGEST_STEP):
            if self.error or self._version != before:
                break
            self._attempt(self._advance)

    # The screen

    @property
    def _version(self) -> object:
        """This value changes whenever what the window shows may have changed.

        While a single plane is shown, it changes on every tick, because nothing counts a plane's changes.
        """
        engine = self._engine
        version = self._ahead.on_view.version if self._ahead.prepared else engine.version
        return engine, version, self.plane, None if self.plane is None else engine.ticks

    def first_size(self, desktop: Size) -> Size:
        return size_for((WIDTH, HEIGHT), desktop, self.options)

    def resize(self, size: Size) -> None:
        self._viewport = Viewport.within(pygame.Rect((0, 0), size), (WIDTH, HEIGHT), self.options.aspect)
        self._layout = None

    def screenshot(self) -> Frame:
        if self._ahead.prepared:
            return self._ahead.on_view.frame
        return self._engine.frame() if self.plane is None else Frame(self._engine.plane(self.plane), EGA)

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        changed = []
        if self._layout != (self.error, self.showing_keys):
            self._lay_out(screen.size)
            changed.append(screen.fill("black"))
        if self._notice:
            return changed + self._notice.draw(screen, self.screenshot())
        if self._drawn_version != (version := self._version):
            self._drawn_version = version
            changed += self._viewport.draw(screen, self.screenshot())
        return changed

    def _lay_out(self, size: Size) -> None:
        self.resize(size)
        self._layout = (self.error, self.showing_keys)
        self._drawn_version = None
        self._notice = self._new_notice(size) if self.error or self.showing_keys else None
        pygame.mouse.set_visible(self._notice is not None)  # Otherwise the frame has the game's own cursor.

    def _new_notice(self, size: Size) -> "Notice":
        from sci0.host.notice import Notice  # The widgets are slow to import, and most runs need none.

        if self.error:
            footer = "Save to play again, or press Esc to close." if self.changed else "Press Esc to close."
            return Notice(size, self.options.display_scale, str(self.error), ALERT, self.error.excerpt, footer)
        keys = {self._key_prefix + key: effect for key, effect in _FUNCTION_KEYS.items()} | _PLAIN_KEYS
        keys |= {(self._key_prefix or "Ctrl+") + key: effect for key, effect in _CTRL_KEYS.items()}
        width = max(map(len, keys))
        table = "\n".join(f"{key:{width}}  {effect}" for key, effect in keys.items())
        heading = "Every other key goes to the game" if self.game_has_keys else "Keys"
        return Notice(size, self.options.display_scale, heading, ACCENT, table, "Press any key to go back.")

    # Input

    def press(self, key: Keystroke) -> None:
        name = our_key(self, key)
        if self.showing_keys or name == "f1":
            self.showing_keys = not self.showing_keys
        elif name in _PLANE_KEYS:
            self.plane = None if self.plane == _PLANE_KEYS[name] else _PLANE_KEYS[name]
        elif name == "f5":
            self.paused = not self.paused
        elif name == "f6":
            self._step()
        elif name == "escape" and (self.playback.finished or self.error):
            self.closed = True
        elif key.code is not None:
            self._engine.press(key.code, self._event_modifiers(key.modifiers))

    def handle(self, event: pygame.Event) -> None:
        if self._notice:
            self._notice.handle(event)
        elif event.type == pygame.WINDOWLEAVE:
            self._engine.point(None)
        elif event.type == pygame.MOUSEMOTION:
            self._engine.point(self._in_picture(event.pos))
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._handle_button(event)

    def _handle_button(self, event: pygame.Event) -> None:
        """This method passes a press or a release of a mouse button on to the engine.

        A scene gets only the left button. A press must be on the picture, but a release may be anywhere.
        """
        if event.button not in (BUTTON_MODIFIERS if self.game_has_keys else [pygame.BUTTON_LEFT]):
            return
        down = event.type == pygame.MOUSEBUTTONDOWN
        if not down or self._viewport.rect.collidepoint(event.pos):
            modifiers = BUTTON_MODIFIERS[event.button] | modifiers_of(pygame.key.get_mods())
            self._engine.button(down, *self._in_picture(event.pos), self._event_modifiers(modifiers))

    def _event_modifiers(self, modifiers: int) -> int:
        """This method returns the modifier bits to put in an event.

        A game's events say which modifier keys were held, as the BIOS did. A scene's events have none.
        """
        return FROM_THE_BIOS | modifiers if self.game_has_keys else 0

    def _in_picture(self, position: tuple[int, int]) -> tuple[int, int]:
        x, y = SCREEN_RECT.clamp(*self._viewport.to_picture(position))
        return x, y - PICTURE_TOP
