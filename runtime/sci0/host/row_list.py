"""This module draws the rows of a page as a list that scrolls, and runs the row that is clicked."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import pygame

from sci0.authoring.canvas import FAINT, INK, PANEL, PAPER, Colour
from sci0.authoring.tester.elements import Row, RowKind
from sci0.formats.images import Frame
from sci0.graphics.planes import EGA
from sci0.host.style import BAR, CAPTION_SIZE, LABEL_SIZE, RAISED, SUNKEN, TEXT_SIZE, render_text, scaled, shortened
from sci0.host.viewport import surface_of
from sci0.host.widgets import CORNER_RADIUS, SCROLL_BAR_WIDTH, Attempt, ScrollBar, Widget, is_left_press, place_image

# These sizes are in pixels at a scale of 100%.
PADDING = 10  # at each end of a row, and between its parts
SWATCH_SIZE = 14
_ROW_HEIGHT = 22
_PARAGRAPH_PADDING = 3  # above and below a paragraph
_QUOTATION_PADDING = 7  # between a quotation and the edge of its box
_LEAST_VALUE_WIDTH = 90  # so much of a row's right end counts as its value for a click
_THUMBNAIL_ROW_HEIGHT = 64
_THUMBNAIL_WIDTH = 96
_THUMBNAIL_HEIGHT = 57

_WHEEL_ROWS = 3
_HEIGHTS_KEPT = 512  # of wrapped texts; this is more than a page has
_WHITE = (255, 255, 255)  # nothing but a quotation is as bright as this


class RowList(Widget):
    """A row list draws only the rows that are in view, so a page may have thousands."""

    background = SUNKEN

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self._attempt = attempt
        self._rows: Sequence[Row] = ()
        self._tops = [0]  # of each row within the list, and then the bottom of the last
        self._scroll_bar = ScrollBar()

    def show(self, rows: Sequence[Row], rect: pygame.Rect, is_new: bool, grows_at_end: bool) -> None:
        """A list stays scrolled as it was, unless it `is_new`."""
        bar = self._scroll_bar
        shows_end = grows_at_end and (is_new or bar.offset == bar.last_offset)
        self._rows = rows
        self.rect = rect
        self._tops = [0, *accumulate(map(self._height_of, rows))]
        bar.fit(rect, self._tops[-1])
        if shows_end or is_new:
            bar.scroll_to(bar.last_offset if shows_end else 0)

    def _height_of(self, row: Row) -> int:
        if row.kind in (RowKind.LINE, RowKind.HEADING):
            return scaled(_THUMBNAIL_ROW_HEIGHT if row.thumbnail else _ROW_HEIGHT)
        size, inset = _size_and_inset(row)
        height = _wrapped_height(row.label, size, self._text_width(inset), scaled(size))
        return height + 2 * (scaled(_PARAGRAPH_PADDING) + inset)

    def _text_width(self, inset: int) -> int:
        return max(self.rect.width - 2 * (scaled(PADDING) + inset) - scaled(SCROLL_BAR_WIDTH), 1)

    def places(self) -> list[tuple[Row, pygame.Rect]]:
        """This method returns the rows that are in view, each with its place in the window."""
        tops, offset = self._tops, self._scroll_bar.offset
        width = self.rect.width - self._scroll_bar.rect.width
        in_view = range(
            bisect_right(tops, offset) - 1, min(bisect_right(tops, offset + self.rect.height), len(tops) - 1)
        )
        origin = self.rect.top - offset
        return [
            (self._rows[index], pygame.Rect(self.rect.left, origin + tops[index], width, tops[index + 1] - tops[index]))
            for index in in_view
        ]

    def _pointed(self) -> tuple[Row, pygame.Rect] | None:
        """This method returns the row under the mouse, if a click on it would do something."""
        places = self.places() if self.rect.collidepoint(self.pointer) else []
        return next(((row, place) for row, place in places if row.on_click and place.collidepoint(self.pointer)), None)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        self._scroll_bar.handle(event, self.pointer, scaled(_WHEEL_ROWS * _ROW_HEIGHT))
        if is_left_press(event) and (pointed := self._pointed()):
            row, place = pointed
            value_width = max(render_text(row.value).width + 2 * scaled(PADDING), scaled(_LEAST_VALUE_WIDTH))
            is_on_label = self.pointer[0] < place.right - value_width
            if on_click := row.on_label_click if row.on_label_click and is_on_label else row.on_click:
                self._attempt(on_click)

    @property
    def appearance(self) -> object:
        thumbnails = [row.thumbnail() for row, _ in self.places() if row.thumbnail]
        return self.places(), self._pointed(), self._tops[-1], list(map(id, thumbnails))

    def draw(self, screen: pygame.Surface) -> None:
        pointed = self._pointed()
        for row, place in self.places():
            is_pointed = pointed is not None and place == pointed[1]
            if is_pointed and row.kind is not RowKind.QUOTATION:
                screen.fill(BAR, place)
            if row.kind is RowKind.HEADING:
                screen.fill(PAPER, place)
                heading = render_text(row.label, FAINT, CAPTION_SIZE, bold=True)
                place_image(screen, heading, midleft=(place.left + scaled(PADDING), place.centery))
            elif row.kind is RowKind.LINE:
                _draw_line(screen, place, row)
            else:
                self._draw_wrapped(screen, place, row, is_pointed)
        self._scroll_bar.draw(screen)

    def _draw_wrapped(self, screen: pygame.Surface, place: pygame.Rect, row: Row, is_pointed: bool) -> None:
        size, inset = _size_and_inset(row)
        box = place.inflate(-2 * scaled(PADDING), -2 * scaled(_PARAGRAPH_PADDING))
        colour = row.colour
        if row.kind is RowKind.QUOTATION:
            pygame.draw.rect(screen, RAISED if is_pointed else PANEL, box, border_radius=scaled(CORNER_RADIUS))
            colour = _WHITE
        screen.blit(render_text(row.label, colour, size, self._text_width(inset)), box.move(inset, inset))


def _size_and_inset(row: Row) -> tuple[int, int]:
    """This function returns the size of a wrapped row's font, and the pixels between its text and its box."""
    return (TEXT_SIZE, scaled(_QUOTATION_PADDING)) if row.kind is RowKind.QUOTATION else (LABEL_SIZE, 0)


@lru_cache(maxsize=_HEIGHTS_KEPT)
def _wrapped_height(text: str, size: int, width: int, scaled_size: int) -> int:
    """The `scaled_size` only keeps apart the heights that were measured at different scales."""
    return render_text(text, INK, size, width).height


def draw_swatch(screen: pygame.Surface, left: int, middle: int, ega_colour: int) -> pygame.Rect:
    """This function draws a small box of an EGA colour, and returns where it is."""
    size = scaled(SWATCH_SIZE)
    box = pygame.Rect(left, middle - size // 2, size, size)
    screen.fill(EGA[ega_colour].tolist(), box)
    pygame.draw.rect(screen, FAINT, box, width=scaled(1))
    return box


def _draw_line(screen: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
    """A value is at the right. If the label and the value do not both fit, the longer of them is cut off."""
    padding = scaled(PADDING)
    left = rect.left + padding
    if row.bar:
        screen.fill(PANEL, pygame.Rect(rect.topleft, (rect.width * row.bar, rect.height)).inflate(0, -scaled(2)))
    if row.swatch is not None:
        left = draw_swatch(screen, left, rect.centery, row.swatch).right + padding
    if row.thumbnail:
        left = _draw_thumbnail(screen, left, rect.centery, row.thumbnail()).right + padding
    label_colour, value_colour = _colours_of(row)
    right = rect.right - padding
    remark = render_text(row.remark, FAINT, CAPTION_SIZE)
    room = max(right - left - padding - (remark.width + padding if row.remark else 0), 0)
    value_room = max(room - render_text(row.label, label_colour).width, room // 2)
    value = render_text(shortened(row.value, value_room), value_colour)
    label = render_text(shortened(row.label, room - value.width), label_colour)
    place_image(screen, label, midleft=(left, rect.centery))
    place_image(screen, remark, midleft=(left + label.width + padding, rect.centery))
    place_image(screen, value, midright=(right, rect.centery))


def _colours_of(row: Row) -> tuple[Colour, Colour]:
    """This function returns the colours of a row's label and of its value.

    The row's own colour goes to the value, or to the label if the row has a thumbnail or no value.
    """
    if row.thumbnail or not row.value:
        return row.colour, FAINT
    return INK if row.on_click or row.bar else FAINT, row.colour


def _draw_thumbnail(screen: pygame.Surface, left: int, middle: int, thumbnail: Frame | str) -> pygame.Rect:
    box = pygame.Rect(
        left, middle - scaled(_THUMBNAIL_HEIGHT) // 2, scaled(_THUMBNAIL_WIDTH), scaled(_THUMBNAIL_HEIGHT)
    )
    if isinstance(thumbnail, str):
        screen.fill(PANEL, box)
        place_image(screen, render_text(thumbnail, FAINT, CAPTION_SIZE, box.width - scaled(PADDING)), center=box.center)
    else:
        screen.blit(pygame.transform.smoothscale(surface_of(thumbnail), box.size), box)
    return box
