"""An app that is made of widgets. It draws only while something is going on."""

import threading
from abc import abstractmethod
from collections.abc import Sequence

import pygame

from sci0.arrays import Pixels
from sci0.authoring.canvas import PAPER
from sci0.authoring.tester.buttons import Button, Slider
from sci0.host.app import LONGEST_DOZE, App, Size, WindowOptions
from sci0.host.strips import HEIGHT, Attempt, Strip
from sci0.host.viewport import pixels_of
from sci0.host.widgets import new_manager
from sci0.host.window import TICK

MARGIN = 6
_FRAMES_TO_SETTLE = 12  # the library answers an event over the next frames, and glides when it scrolls


class WidgetApp(App):
    def __init__(self, options: WindowOptions, changed: threading.Event, attempt: Attempt, prefix: str = "") -> None:
        super().__init__(options, changed)
        self.attempt, self.prefix = attempt, prefix  # what runs a control, and what its key is held with
        self.strips: list[Strip] = []
        self._laid_out: object = None
        self._awake = 0

    @abstractmethod
    def lay_out(self, window: pygame.Rect) -> None: ...

    def refresh(self) -> None:
        """Bring the widgets up to date, before they are drawn."""

    @abstractmethod
    def paint(self, screen: pygame.Surface) -> None:
        """Whatever goes over and between the widgets."""

    def resize(self, size: Size) -> None:
        if self._laid_out != (size, self.options.aspect):
            self._laid_out, self.manager, self.strips = (size, self.options.aspect), new_manager(size), []
            self.lay_out(pygame.Rect((0, 0), size))
        self.wake()

    def add_strip(
        self, items: Sequence[Button | Slider | None], left: int, top: int, width: int, style: str | None = None
    ) -> None:
        area = pygame.Rect(left, top, width, HEIGHT)
        self.strips.append(Strip(self.manager, area, items, self.prefix, self.attempt, style))

    @property
    def tip(self) -> str:
        """Of the button under the pointer."""
        return next(filter(None, (strip.tip for strip in self.strips)), "")

    @property
    def idle_ticks(self) -> int:
        return 0 if self._awake else LONGEST_DOZE

    def wake(self, frames: int = _FRAMES_TO_SETTLE) -> None:
        self._awake = max(self._awake, frames)

    def handle(self, event: pygame.Event) -> None:
        self.wake()
        if event.type == pygame.MOUSEBUTTONDOWN:  # a quick click comes before the library has seen the pointer move
            self.manager.update(0)
        self.manager.process_events(event)
        for strip in self.strips:
            strip.handle(event)

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        if not self._awake:
            return []
        self._awake -= 1
        self.refresh()
        for strip in self.strips:
            strip.update()
        self.manager.update(TICK)
        whole = screen.fill(PAPER)
        self.manager.draw_ui(screen)
        for strip in self.strips:
            strip.draw(screen)
        self.paint(screen)
        return [whole]

    def screenshot(self) -> Pixels:
        screen = pygame.display.get_surface()
        assert screen
        return pixels_of(screen)
