"""This module draws the source view, which takes the room's place in the tester's window."""

import pygame

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, INK, PANEL
from sci0.authoring.tester.inspector import SourceView
from sci0.authoring.tester.state import Tester
from sci0.host.style import HEADING_SIZE, RAISED, SELECTED, SUNKEN, code_character_width, render_code, render_text

# These sizes are in pixels of the window.
_HEADING_HEIGHT = 28
_ROW_HEIGHT = 16
_DOT_MARGIN = 16  # at the left, for the dot of a breakpoint
_DOT_RADIUS = 5
_SPACING = 10
_BAR_WIDTH = 12
_SHORTEST_THUMB = 24

_WHEEL_ROWS = 3
_SIDEWAYS_COLUMNS = 16
_CONTEXT_ROWS = 3  # a marked row that is nearer to the edge than this is scrolled to the middle
_LABEL_WITHOUT_CODE = (84, 89, 104)  # this is dimmer than FAINT


class SourcePane:
    """The pane draws and scrolls a listing. A click on a line sets or removes a breakpoint."""

    def __init__(self, tester: Tester, area: pygame.Rect) -> None:
        self._tester = tester
        self.area = area
        self._body = pygame.Rect(area.left, area.top + _HEADING_HEIGHT, area.width, area.height - _HEADING_HEIGHT)
        self._bar = pygame.Rect(self._body.right - _BAR_WIDTH, self._body.top, _BAR_WIDTH, self._body.height)
        self._visible_rows = max(self._body.height // _ROW_HEIGHT, 1)
        self._view: SourceView | None = None
        self._top_row = 0
        self._left_column = 0
        self._is_dragging_bar = False

    def show(self, view: SourceView) -> None:
        """This method scrolls a new view's marked row into sight. A step to a line nearby scrolls nothing."""
        if view is self._view:
            return
        is_same_listing = self._view is not None and self._view.listing.title == view.listing.title
        self._view = view
        self._left_column = 0
        in_sight = range(self._top_row + _CONTEXT_ROWS, self._top_row + self._visible_rows - _CONTEXT_ROWS)
        if view.marked_row is None:
            self._scroll_to(self._top_row if is_same_listing else 0)
        elif not is_same_listing or view.marked_row not in in_sight:
            self._scroll_to(view.marked_row - self._visible_rows // 2)

    @property
    def _row_count(self) -> int:
        return len(self._view.listing.texts) if self._view else 0

    def _scroll_to(self, top_row: int) -> None:
        self._top_row = max(min(top_row, self._row_count - self._visible_rows), 0)

    def scroll_by_key(self, key: str) -> bool:
        """This method scrolls by a key, and returns whether the key is one that scrolls."""
        page = self._visible_rows - 1
        rows = {
            "up": -1,
            "down": 1,
            "pageup": -page,
            "pagedown": page,
            "home": -self._row_count,
            "end": self._row_count,
        }
        columns = {"left": -_SIDEWAYS_COLUMNS, "right": _SIDEWAYS_COLUMNS}
        self._scroll_to(self._top_row + rows.get(key, 0))
        self._left_column = max(self._left_column + columns.get(key, 0), 0)
        return key in rows or key in columns

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.area.collidepoint(pygame.mouse.get_pos()):
            self._scroll_to(self._top_row - _WHEEL_ROWS * event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_dragging_bar = self._bar.collidepoint(event.pos)
            if (row := self._row_at(event.pos)) is not None:
                self._tester.attempt(lambda: self._tester.toggle_breakpoint(row))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_dragging_bar = False
        if self._is_dragging_bar and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            middle_row = (event.pos[1] - self._bar.top) * self._row_count // self._bar.height
            self._scroll_to(middle_row - self._visible_rows // 2)

    def _row_at(self, position: tuple[int, int]) -> int | None:
        if not self._body.collidepoint(position) or self._bar.collidepoint(position):
            return None
        row = self._top_row + (position[1] - self._body.top) // _ROW_HEIGHT
        return row if row < min(self._row_count, self._top_row + self._visible_rows) else None

    def draw(self, screen: pygame.Surface) -> None:
        view = self._view
        if view is None:
            return
        screen.set_clip(self.area)
        title = render_text(view.listing.title, ACCENT, HEADING_SIZE)
        title_place = screen.blit(title, self.area)
        note = render_text(view.note, FAINT)
        screen.blit(note, note.get_rect(midleft=(title_place.right + _SPACING, title_place.centery + 1)))
        screen.fill(SUNKEN, self._body)
        screen.set_clip(self._body)
        breakpoint_rows = {line.row for line in self._tester.debugger.breakpoints if line.listing is view.listing}
        for row in range(self._top_row, min(self._top_row + self._visible_rows, self._row_count)):
            self._draw_row(screen, view, row, row in breakpoint_rows)
        self._draw_bar(screen)
        screen.set_clip(None)

    def _draw_row(self, screen: pygame.Surface, view: SourceView, row: int, is_breakpoint: bool) -> None:
        listing, body = view.listing, self._body
        rect = pygame.Rect(body.left, body.top + (row - self._top_row) * _ROW_HEIGHT, body.width, _ROW_HEIGHT)
        has_code = row in listing.starts
        if row == view.marked_row:
            screen.fill(SELECTED if self._is_paused_at(view) else RAISED, rect)
        elif has_code and row == self._row_at(pygame.mouse.get_pos()):
            screen.fill(PANEL, rect)
        if is_breakpoint:
            pygame.draw.aacircle(screen, ALERT, (rect.left + _DOT_MARGIN // 2, rect.centery), _DOT_RADIUS)
        label_right = rect.left + _DOT_MARGIN + len(listing.labels[-1]) * code_character_width()
        label = render_code(listing.labels[row], FAINT if has_code else _LABEL_WITHOUT_CODE)
        screen.blit(label, label.get_rect(midright=(label_right, rect.centery)))
        text = listing.texts[row]
        visible_text = text[self._left_column :][: rect.width // code_character_width()]
        image = render_code(visible_text, FAINT if text.lstrip().startswith(";") else INK)
        screen.blit(image, image.get_rect(midleft=(label_right + _SPACING, rect.centery)))

    def _is_paused_at(self, view: SourceView) -> bool:
        """This method says whether the game is at the marked line, or the author is only looking at it."""
        frame = self._tester.inspector.frame
        return frame is not None and frame.place == view.place

    def _draw_bar(self, screen: pygame.Surface) -> None:
        bar = screen.fill(SUNKEN, self._bar)
        if self._row_count > self._visible_rows:
            height = max(bar.height * self._visible_rows // self._row_count, _SHORTEST_THUMB)
            top = bar.top + (bar.height - height) * self._top_row // (self._row_count - self._visible_rows)
            screen.fill(RAISED, (bar.left, top, bar.width, height))
