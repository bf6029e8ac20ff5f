"""What the window asks of whatever it shows."""

import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

import pygame

from sci0.arrays import Pixels
from sci0.formats.images import Frame
from sci0.host.keyboard import Keystroke

Size = tuple[int, int]
LONGEST_DOZE = 3  # ticks. The input that ends a doze may wait so long


@dataclass
class WindowOptions:
    scale: int | None = None
    aspect: bool = False
    fullscreen: bool = False
    screenshots: Path = Path()


class App(ABC):
    without_display = ""  # what to do instead
    closed = False

    def __init__(self, options: WindowOptions, changed: threading.Event | None) -> None:
        """`changed` is set by each save of a file that is watched."""
        self.options, self.changed = options, changed

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def game_has_keys(self) -> bool:
        """Whether a game is running, which may have a use for any key that a PC had."""
        return False

    @property
    @abstractmethod
    def idle_ticks(self) -> int:
        """How many of the next ticks will show nothing new, unless there is input."""

    @abstractmethod
    def first_size(self, desktop: Size) -> Size: ...

    @abstractmethod
    def resize(self, size: Size) -> None:
        """The window is new, or has lost what was drawn in it."""

    @abstractmethod
    def tick(self) -> None: ...

    @abstractmethod
    def press(self, key: Keystroke) -> None: ...

    @abstractmethod
    def handle(self, event: pygame.Event) -> None:
        """Every event as pygame gives it, keys too."""

    @abstractmethod
    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        """Returns the parts that changed."""

    @abstractmethod
    def screenshot(self) -> Frame | Pixels: ...
