"""This module draws the source view, which takes the room's place in the tester's window."""

from functools import lru_cache
from itertools import accumulate, pairwise

import pygame

from sci0.analysis.source_outline import texts_and_comments
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, PAPER, Colour
from sci0.authoring.debugger.listings import Listing
from sci0.authoring.tester.inspector import SourceView
from sci0.authoring.tester.state import Tester
from sci0.host.style import (
    BAR,
    DIM,
    RAISED,
    SELECTED,
    SUNKEN,
    TEXT_SIZE,
    code_character_width,
    render_code,
    render_text,
    scaled,
)
from sci0.host.widgets import ScrollBar, Widget, is_left_press, place_image

# These sizes are in pixels at a scale of 100%.
HEADING_HEIGHT = 30
ROW_HEIGHT = 18
_DOT_MARGIN = 20  # at the left, for the dot of a breakpoint
_DOT_RADIUS = 5
_SPACING = 10

_WHEEL_ROWS = 3
_SIDEWAYS_COLUMNS = 16
_CONTEXT_ROWS = 3  # a marked row that is nearer to the edge than this is scrolled to the middle


@lru_cache(maxsize=1)
def syntax_colours(listing: Listing) -> list[tuple[Colour, ...]]:
    """This function returns a colour for each character of each line. Comments, strings and specs have their own."""
    text = "\n".join(listing.texts)
    colours: list[Colour] = [INK] * len(text)
    for match in texts_and_comments(text):
        colour = FAINT if match["comment"] else ACCENT if match[0].startswith("'") else GOOD
        colours[match.start() : match.end()] = [colour] * len(match[0])
    starts = accumulate((len(line) + 1 for line in listing.texts), initial=0)
    return [tuple(colours[start : next_start - 1]) for start, next_start in pairwise(starts)]


class SourcePane(Widget):
    """The pane draws and scrolls a listing. A click on a line sets or removes a breakpoint."""

    background = SUNKEN

    def __init__(self, tester: Tester, area: pygame.Rect) -> None:
        super().__init__(area)
        self._tester = tester
        self._heading = pygame.Rect(area.topleft, (area.width, scaled(HEADING_HEIGHT)))
        self._body = pygame.Rect(self._heading.bottomleft, (area.width, max(area.height - self._heading.height, 1)))
        self._row_height = scaled(ROW_HEIGHT)
        self._scroll_bar = ScrollBar()
        self._view: SourceView | None = None
        self._left_column = 0

    def show(self, view: SourceView) -> None:
        """This method scrolls a new view's marked row into sight. A step to a line nearby scrolls nothing."""
        if view is self._view:
            return
        is_same_listing = self._view is not None and self._view.listing.title == view.listing.title
        self._view = view
        self._left_column = 0
        bar = self._scroll_bar
        bar.fit(self._body, len(view.listing.texts) * self._row_height)
        if view.marked_row is None:
            bar.scroll_to(bar.offset if is_same_listing else 0)
        elif not is_same_listing or view.marked_row not in self._rows_in_view[_CONTEXT_ROWS:-_CONTEXT_ROWS]:
            bar.scroll_to((view.marked_row - self._rows_a_page // 2) * self._row_height)

    @property
    def _rows_a_page(self) -> int:
        return self._body.height // self._row_height

    @property
    def _rows_in_view(self) -> range:
        top = self._scroll_bar.offset
        rows = range(len(self._view.listing.texts) if self._view else 0)
        return rows[top // self._row_height : (top + self._body.height) // self._row_height + 1]

    def scroll_by_key(self, key: str) -> bool:
        """This method scrolls by a key, and returns whether the key is one that scrolls."""
        bar, row = self._scroll_bar, self._row_height
        page = (self._rows_a_page - 1) * row
        down = {"up": -row, "down": row, "pageup": -page, "pagedown": page, "home": -bar.offset, "end": bar.last_offset}
        columns = {"left": -_SIDEWAYS_COLUMNS, "right": _SIDEWAYS_COLUMNS}
        bar.scroll_to(bar.offset + down.get(key, 0))
        self._left_column = max(self._left_column + columns.get(key, 0), 0)
        return key in down or key in columns

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        self._scroll_bar.handle(event, self.pointer, _WHEEL_ROWS * self._row_height)
        if is_left_press(event) and (row := self._pointed_row) is not None:
            self._tester.attempt(lambda: self._tester.toggle_breakpoint(row))

    @property
    def _pointed_row(self) -> int | None:
        if not self._body.collidepoint(self.pointer) or self._scroll_bar.rect.collidepoint(self.pointer):
            return None
        row = (self.pointer[1] - self._body.top + self._scroll_bar.offset) // self._row_height
        return row if row in self._rows_in_view else None

    @property
    def appearance(self) -> object:
        return self._view, self._tester.revision, self._scroll_bar.offset, self._left_column, self._pointed_row

    def draw(self, screen: pygame.Surface) -> None:
        view = self._view
        if view is None:
            return
        breakpoint_rows = {line.row for line in self._tester.debugger.breakpoints if line.listing is view.listing}
        for row in self._rows_in_view:
            self._draw_row(screen, view, row, row in breakpoint_rows)
        self._scroll_bar.draw(screen)
        heading = screen.fill(PAPER, self._heading)
        title = render_text(view.listing.title, INK, TEXT_SIZE, bold=True)
        right = place_image(screen, title, midleft=(heading.left + scaled(_SPACING), heading.centery)).right
        place_image(screen, render_text(view.note, FAINT), midleft=(right + scaled(_SPACING), heading.centery))

    def _draw_row(self, screen: pygame.Surface, view: SourceView, row: int, is_breakpoint: bool) -> None:
        listing, body = view.listing, self._body
        top = body.top + row * self._row_height - self._scroll_bar.offset
        rect = pygame.Rect(body.left, top, body.width, self._row_height)
        has_code = row in listing.starts
        if row == view.marked_row:
            screen.fill(SELECTED if self._is_paused_at(view) else RAISED, rect)
        elif has_code and row == self._pointed_row:
            screen.fill(BAR, rect)
        margin = scaled(_DOT_MARGIN)
        if is_breakpoint:
            pygame.draw.aacircle(screen, ALERT, (rect.left + margin // 2, rect.centery), scaled(_DOT_RADIUS))
        label_right = rect.left + margin + len(listing.labels[-1]) * code_character_width()
        label = render_code(listing.labels[row], (INK if has_code else DIM,) * len(listing.labels[row]))
        place_image(screen, label, midright=(label_right, rect.centery))
        columns = slice(self._left_column, self._left_column + rect.width // code_character_width())
        image = render_code(listing.texts[row][columns], syntax_colours(listing)[row][columns])
        place_image(screen, image, midleft=(label_right + scaled(_SPACING), rect.centery))

    def _is_paused_at(self, view: SourceView) -> bool:
        """This method says whether the game is at the marked line, or the author is only looking at it."""
        frame = self._tester.inspector.frame
        return frame is not None and frame.place == view.place
