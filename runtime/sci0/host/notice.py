"""A notice is a text that is shown with the last frame: the error that stopped a game, or the list of keys."""

import pygame
from pygame_gui.elements import UITextBox

from sci0.authoring.canvas import FAINT, Colour
from sci0.formats.images import Frame
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.host.app import Size
from sci0.host.viewport import Viewport
from sci0.host.widgets import html, new_manager
from sci0.host.window import TICK

_LEAST_TEXT_WIDTH = 600  # In pixels, this is enough for a line of a crash report.


class Notice:
    """A notice shows a text, such as an error, together with the game's last frame.

    The text stands to the right of the frame if the window is wide enough, and otherwise below it.
    """

    def __init__(self, size: Size, heading: str, colour: Colour, text: str, footer: str) -> None:
        frame_area, text_area = _areas(*size)
        self._viewport = Viewport.within(frame_area, (WIDTH, HEIGHT), aspect=False)
        self._manager = new_manager(size)
        paragraphs = [html(heading, colour)]
        if text:
            paragraphs.append(html(text))
        paragraphs.append(html(footer, FAINT))
        self._text_box = UITextBox("\n\n".join(paragraphs), text_area, self._manager, object_id="#report")
        self._needs_drawing = True

    def handle(self, event: pygame.Event) -> None:
        self._manager.process_events(event)
        self._needs_drawing = True

    def draw(self, screen: pygame.Surface, frame: Frame) -> list[pygame.Rect]:
        """This method brings the screen up to date, and returns the parts that changed."""
        self._manager.update(TICK)
        changed = self._viewport.draw(screen, frame)
        if self._needs_drawing:
            self._manager.draw_ui(screen)
            changed.append(pygame.Rect(self._text_box.rect))
        self._needs_drawing = False
        return changed


def _areas(width: int, height: int) -> tuple[pygame.Rect, pygame.Rect]:
    """This function divides a window into the frame's area and the text's."""
    scale = min(width // 2, width - _LEAST_TEXT_WIDTH) // WIDTH
    if scale >= 1:
        middle = scale * WIDTH
        return pygame.Rect(0, 0, middle, height), pygame.Rect(middle, 0, width - middle, height)
    middle = height // 2
    return pygame.Rect(0, 0, width, middle), pygame.Rect(0, middle, width, height - middle)
