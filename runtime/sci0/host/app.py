"""An app is whatever the window shows: a scene or game being played, the room tester, or the palette lab."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pygame

from sci0.arrays import Pixels
from sci0.formats.images import Frame
from sci0.host.keyboard import Keystroke
from sci0.host.watch import SaveEvent
from sci0.kernel.sound.adlib import RegisterWrite

Size = tuple[int, int]

LONGEST_DOZE = 3  # An untouched window sleeps through up to so many ticks, so the next key may wait as long.


@dataclass
class WindowOptions:
    """These settings come from the command line, and the window's own keys change some of them."""

    scale: int | None = None  # None stands for the largest scale that fits the desktop.
    aspect: bool = False  # The picture is stretched as on a 4:3 monitor.
    fullscreen: bool = False
    screenshots: Path = Path()
    muted: bool = False
    display_scale: float = 1  # Text and widgets are so many times their usual size. The window keeps this up to date.


class App(ABC):
    """The window gives an app its input, ticks it sixty times a second, and asks it to draw."""

    without_display = ""  # This advice ends the error message on a computer that has no display.
    closed = False  # The app sets this to close the window.
    # The window calls this whenever it wakes. It returns whether another process had asked the app to show something.
    answer_request: Callable[[], bool] | None = None

    def __init__(self, options: WindowOptions, changed: SaveEvent | None) -> None:
        """An app that watches files is given `changed`, an event that is set at each save and wakes an idle window."""
        self.options = options
        self.changed = changed

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def game_has_keys(self) -> bool:
        """This property says whether the keys go to a running game.

        A running game gets every key that a PC had, so the window's own keys then need Ctrl+Shift.
        """
        return False

    @property
    @abstractmethod
    def idle_ticks(self) -> int:
        """This is how many of the next ticks will show nothing new, unless there is input."""

    def run_ahead(self, deadline: float) -> None:
        """An app may prepare later ticks here. An untouched window calls this method before it sleeps.

        The app should return by `deadline`, which is a time of `time.perf_counter`.
        """
        return

    def stop_running_ahead(self) -> None:
        """The window calls this method before it passes any input on."""
        return

    @property
    def audible(self) -> bool:
        """The speaker is on while this is true. An app makes it false while it is paused or runs at another speed."""
        return False

    def take_sound(self) -> list[RegisterWrite]:
        """This method returns the writes to the AdLib since the last call. The window calls it after every tick."""
        return []

    @abstractmethod
    def first_size(self, desktop: Size) -> Size:
        """This method returns the size at which the window opens."""

    @abstractmethod
    def resize(self, size: Size) -> None:
        """The window calls this method when it is new, has another size, or has lost what was drawn in it."""

    @abstractmethod
    def tick(self) -> None: ...

    @abstractmethod
    def press(self, key: Keystroke) -> None:
        """This method takes each key that is not one of the window's own."""

    @abstractmethod
    def handle(self, event: pygame.Event) -> None:
        """This method takes every event as pygame gives it, including those of keys."""

    @abstractmethod
    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        """This method brings the screen up to date, and returns the parts that changed."""

    @abstractmethod
    def screenshot(self) -> Frame | Pixels: ...
