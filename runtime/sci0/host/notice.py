"""A notice is a text that is shown with the last frame: the error that stopped a game, or the list of keys."""

import pygame

from sci0.authoring.canvas import FAINT, Colour
from sci0.authoring.tester.elements import Paragraph
from sci0.formats.images import Frame
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.host.app import Size
from sci0.host.style import scaled, use_scale
from sci0.host.text_widgets import LongText
from sci0.host.viewport import Viewport

# These sizes are in pixels at a scale of 100%.
_LEAST_TEXT_WIDTH = 620  # This is enough for a line of a crash report.
_LEAST_SIZE = (640, 400)  # A smaller window gets a smaller scale.


class Notice:
    """A notice shows a text, such as an error, together with the game's last frame.

    The text stands to the right of the frame if the window is wide enough, and otherwise below it.
    """

    def __init__(self, size: Size, display_scale: float, heading: str, colour: Colour, text: str, footer: str) -> None:
        use_scale(display_scale, size, _LEAST_SIZE)
        frame_area, text_area = _areas(*size)
        self._viewport = Viewport.within(frame_area, (WIDTH, HEIGHT), aspect=False)
        paragraphs = [Paragraph(heading, colour), Paragraph(text), Paragraph(footer, FAINT)]
        self._text = LongText(text_area, [paragraph for paragraph in paragraphs if paragraph.text])
        self._needs_drawing = True

    def handle(self, event: pygame.Event) -> None:
        self._text.handle(event)
        self._needs_drawing = True

    def draw(self, screen: pygame.Surface, frame: Frame) -> list[pygame.Rect]:
        """This method brings the screen up to date, and returns the parts that changed."""
        self._text.update()
        changed = self._viewport.draw(screen, frame)
        if self._needs_drawing:
            self._text.draw(screen)
            changed.append(self._text.rect)
        self._needs_drawing = False
        return changed


def _areas(width: int, height: int) -> tuple[pygame.Rect, pygame.Rect]:
    """This function divides a window into the frame's area and the text's."""
    scale = min(width // 2, width - scaled(_LEAST_TEXT_WIDTH)) // WIDTH
    if scale >= 1:
        middle = scale * WIDTH
        return pygame.Rect(0, 0, middle, height), pygame.Rect(middle, 0, width - middle, height)
    middle = height // 2
    return pygame.Rect(0, 0, width, middle), pygame.Rect(0, middle, width, height - middle)
