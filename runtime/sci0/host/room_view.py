"""This module draws the room in the tester's window, with its marks, the legend of a plane and the heap meter."""

import pygame

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, PAPER
from sci0.authoring.tester import view
from sci0.authoring.tester.game_pages import HEAP_BYTES
from sci0.authoring.tester.state import Tester
from sci0.formats.images import Frame
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH, Point
from sci0.host.panel import draw_swatch
from sci0.host.style import CAPTION_SIZE, RAISED, SUNKEN, render_text
from sci0.host.viewport import Viewport
from sci0.pmachine.usage import LITTLE_FREE

# These sizes are in pixels of the window.
METER_HEIGHT = 34
LEGEND_HEIGHT = 76
_METER_BAR_TOP = 21  # below the meter's text
_METER_BAR_HEIGHT = 10
_LINE_WIDTH = 2  # of a mark, and of the meter's line for the lowest heap
_SMALL_MARK = 8  # a mark no larger than this gets a thinner line, which hides less
_LABEL_PADDING = 3

_LEGEND_COLUMNS = 4  # with as many rows, for the sixteen colours
_UNUSED_COLOUR_TEXT = (100, 105, 120)  # this is dimmer than FAINT


class RoomView:
    """The room view shows the zoomed part of the game's screen, and turns window positions into picture positions."""

    def __init__(self, tester: Tester, area: pygame.Rect, aspect: bool) -> None:
        self._tester = tester
        self._viewport = Viewport.within(area, (WIDTH, HEIGHT), aspect)
        self.rect = self._viewport.rect
        self._visible = view.visible_part(tester)
        self._has_marks = False

    def to_picture(self, position: Point) -> Point:
        x, y = self._viewport.to_picture(position)
        return self._visible.left + x, self._visible.top + y

    def _to_window(self, x: int, y: int) -> Point:
        return self._viewport.to_window(x - self._visible.left, y - self._visible.top)

    def draw(self, screen: pygame.Surface, afresh: bool) -> list[pygame.Rect]:
        """This method draws what has changed since the last call, or else everything, and returns those parts.

        A viewport remembers what it has drawn, but it knows nothing of the marks over that. So while there are marks,
        each frame gets a new viewport.
        """
        is_dragging = pygame.mouse.get_pressed()[0]
        if not is_dragging:  # a zoomed room would otherwise slide away under the mouse
            self._visible = view.visible_part(self._tester)
        visible = self._visible
        marks = view.marks(self._tester)
        size = (visible.width, visible.height)
        if afresh or marks or self._has_marks or self._viewport.size != size:
            self._viewport = Viewport(size, self.rect)
        self._has_marks = bool(marks)

        image = view.image(self._tester)
        part = slice(visible.top + PICTURE_TOP, visible.bottom + PICTURE_TOP), slice(visible.left, visible.right)
        shown = Frame(image.pixels[part], image.palette) if isinstance(image, Frame) else image[part]
        screen.set_clip(self.rect)
        changed = self._viewport.draw(screen, shown)
        for mark in marks:
            self._draw_mark(screen, mark)
        screen.set_clip(None)
        return changed

    def _draw_mark(self, screen: pygame.Surface, mark: view.Mark) -> None:
        """This method draws a mark's rectangle and its label. A black outline keeps the mark visible on any colour."""
        left, top = self._to_window(mark.rect.left, mark.rect.top)
        right, bottom = self._to_window(mark.rect.right, mark.rect.bottom)
        rect = pygame.Rect(left, top, right - left, max(bottom - top, _LINE_WIDTH))
        pygame.draw.rect(screen, "black", rect.inflate(2, 2), width=1)
        pygame.draw.rect(screen, mark.colour, rect, width=_LINE_WIDTH if min(rect.size) > _SMALL_MARK else 1)
        if mark.label and rect.colliderect(self.rect):
            label = render_text(mark.label, INK, CAPTION_SIZE)
            place = label.get_rect(topleft=(rect.left + _LINE_WIDTH, rect.bottom + 1))
            background = place.inflate(2 * _LABEL_PADDING, 0).clamp(self.rect)
            screen.fill(PAPER, background)
            screen.blit(label, background.move(_LABEL_PADDING, 0))


def draw_legend(screen: pygame.Surface, area: pygame.Rect, legend: list[view.LegendEntry]) -> None:
    """This function draws a swatch and a name for each colour of a plane.

    Those that the room does not use are dimmer.
    """
    width = area.width // _LEGEND_COLUMNS
    height = area.height // _LEGEND_COLUMNS
    for colour, (name, is_used) in enumerate(legend):
        column, row = divmod(colour, _LEGEND_COLUMNS)
        middle = area.top + row * height + height // 2
        swatch = draw_swatch(screen, area.left + column * width, middle, colour, FAINT if is_used else RAISED)
        label = render_text(name, INK if is_used else _UNUSED_COLOUR_TEXT, CAPTION_SIZE)
        screen.blit(label, label.get_rect(midleft=(swatch.right + 2 * _LABEL_PADDING, middle)))


def draw_heap_meter(screen: pygame.Surface, area: pygame.Rect, free: int, lowest: int) -> None:
    """This function draws a bar that shows how much of the heap is in use, with a line at the most that has been."""
    is_low = lowest < LITTLE_FREE
    screen.blit(render_text(f"Heap: {free:,} bytes free"), area)
    lowest_label = render_text(f"lowest in this room: {lowest:,}", ALERT if is_low else ACCENT)
    screen.blit(lowest_label, lowest_label.get_rect(topright=area.topright))

    bar = screen.fill(SUNKEN, (area.left, area.top + _METER_BAR_TOP, area.width, _METER_BAR_HEIGHT))
    used_width = bar.width * (HEAP_BYTES - free) // HEAP_BYTES
    screen.fill(ALERT if is_low else GOOD, (bar.left, bar.top, used_width, bar.height))
    line_left = bar.left + (bar.width - _LINE_WIDTH) * (HEAP_BYTES - lowest) // HEAP_BYTES
    screen.fill(ACCENT, pygame.Rect(line_left, bar.top, _LINE_WIDTH, bar.height).inflate(0, 2 * _LINE_WIDTH))
