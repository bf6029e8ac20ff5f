"""A text beside the frame: why a game ended, or the list of keys."""

import pygame
from pygame_gui.elements import UITextBox

from sci0.authoring.canvas import FAINT, Colour
from sci0.formats.images import Frame
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.host.app import Size
from sci0.host.viewport import Viewport
from sci0.host.widgets import html, new_manager
from sci0.host.window import TICK

_LEAST_TEXT_WIDTH = 600


class Notice:
    def __init__(self, size: Size, heading: str, colour: Colour, text: str, footer: str) -> None:
        width, height = size
        left = max(min(width // 2, width - _LEAST_TEXT_WIDTH), 0) // WIDTH * WIDTH
        beside = left > 0
        frame = pygame.Rect(0, 0, left, height) if beside else pygame.Rect(0, 0, width, height // 2)
        self._viewport = Viewport.within(frame, (WIDTH, HEIGHT), aspect=False)
        self._manager = new_manager(size)
        parts = [html(heading, colour), *([html(text)] if text else []), html(footer, FAINT)]
        place = (left, 0, width - left, height) if beside else (0, frame.bottom, width, height - frame.bottom)
        self._box = UITextBox("\n\n".join(parts), pygame.Rect(place), self._manager, object_id="#report")
        self._stale = True

    def handle(self, event: pygame.Event) -> None:
        self._manager.process_events(event)
        self._stale = True

    def draw(self, screen: pygame.Surface, frame: Frame) -> list[pygame.Rect]:
        self._manager.update(TICK)
        changed = self._viewport.draw(screen, frame)
        if self._stale:
            self._manager.draw_ui(screen)
            changed.append(pygame.Rect(self._box.rect))
        self._stale = False
        return changed
