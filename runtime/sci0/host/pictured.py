"""An app that is one picture."""

from abc import abstractmethod

import pygame

from sci0.arrays import Pixels
from sci0.host.app import App, Size
from sci0.host.viewport import Viewport, size_for


class Pictured(App):
    size: Size

    @property
    @abstractmethod
    def version(self) -> object: ...

    @abstractmethod
    def screenshot(self) -> Pixels: ...

    @abstractmethod
    def point(self, position: tuple[int, int] | None) -> None: ...

    def button(self, button: int, down: bool, x: int, y: int) -> None:
        pass

    def wheel(self, by: int) -> None:
        pass

    def first_size(self, desktop: Size) -> Size:
        return size_for(self.size, desktop, self.options)

    def resize(self, size: Size) -> None:
        self._viewport = Viewport(self.size, pygame.Rect((0, 0), size), self.options.aspect)
        self._shown: object = None

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEMOTION:
            self.point(self._viewport.to_picture(event.pos))
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button <= 3:
            self.button(event.button, event.type == pygame.MOUSEBUTTONDOWN, *self._viewport.to_picture(event.pos))
        elif event.type == pygame.MOUSEWHEEL:
            self.wheel(event.y)

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        if self._shown == self.version:
            return []
        self._shown = self.version
        return [screen.fill("black"), *self._viewport.draw(screen, self.screenshot())]
