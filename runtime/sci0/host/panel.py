"""The side panel of the room tester lays a `Page` out in widgets."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

import pygame
import pygame_gui
from pygame_gui.core import UIElement
from pygame_gui.elements import UIButton, UISelectionList, UITextBox, UITextEntryLine

from sci0.authoring.canvas import ACCENT, FAINT, INK, PANEL, Colour
from sci0.authoring.tester.elements import Page, Paragraph, Row
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.state import Tester
from sci0.formats.images import Frame
from sci0.graphics.planes import EGA
from sci0.host.style import CAPTION_SIZE, HEADING_SIZE, LABEL_SIZE, RAISED, font, render_text
from sci0.host.viewport import surface_of
from sci0.host.widgets import THUMBNAILS_STYLE, html

WidgetT = TypeVar("WidgetT", bound=UIElement)

# These sizes are in pixels of the window.
_HEADING_HEIGHT = 28
_FIELD_HEIGHT = 30
_SPACING = 6  # between the note, the search field and the list
_ROW_PADDING = 8  # between the parts of a row
_LEAST_VALUE_WIDTH = 90  # so much of a row's right end counts as its value for a click
_SWATCH_SIZE = 14
_THUMBNAIL_WIDTH = 96
_THUMBNAIL_HEIGHT = 57

_LABELS_KEPT = 256  # this is several screens' worth


class _WidgetSlot(Generic[WidgetT]):
    """A slot holds one widget, and keeps it from frame to frame so that it keeps its focus and its scrolling."""

    def __init__(self) -> None:
        self.widget: WidgetT | None = None
        self._made_for: object = None

    def fill(self, made_for: object, make: Callable[[], WidgetT]) -> WidgetT:
        """This method returns the widget, which it makes anew unless it was made for an equal value."""
        if self.widget is None or made_for != self._made_for:
            self.empty()
            self.widget = make()
            self._made_for = made_for
        return self.widget

    def empty(self) -> None:
        if self.widget is not None:
            self.widget.kill()  # type: ignore[no-untyped-call]
            self.widget = None


class SidePanel:
    """The side panel shows one `Page` of the room tester.

    The rows of a page are blank items of a pygame_gui list, and the panel draws their text itself. A value can
    therefore change in every frame without the list being rebuilt.
    """

    def __init__(self, manager: pygame_gui.UIManager, tester: Tester, search_key: str) -> None:
        self.page = Page("")
        self.area = pygame.Rect()
        self._manager = manager
        self._tester = tester
        self._search_key = search_key
        self._clicked_x = 0
        self._search_field = _WidgetSlot[UITextEntryLine]()
        self._edit_field = _WidgetSlot[UITextEntryLine]()
        self._text_box = _WidgetSlot[UITextBox]()
        self._list = _WidgetSlot[UISelectionList]()

    # Laying out

    def show(self, page: Page, area: pygame.Rect) -> None:
        """From the top, a page has its heading, summary and note, a search field, its body, and a field for a value."""
        self.page = page
        self.area = area
        top = area.top + _HEADING_HEIGHT
        bottom = area.bottom
        top += sum(image.height + _SPACING for image in self._introduction)
        self._show_search_field(pygame.Rect(area.left, top, area.width, _FIELD_HEIGHT))
        if page.searchable:
            top += _FIELD_HEIGHT + _SPACING
        self._show_edit_field(pygame.Rect(area.left, bottom - _FIELD_HEIGHT, area.width, _FIELD_HEIGHT))
        if self._tester.edit:
            bottom -= _FIELD_HEIGHT + _HEADING_HEIGHT
        body = pygame.Rect(area.left, top, area.width, max(bottom - top, _FIELD_HEIGHT))
        self._show_text(body)
        self._show_rows(body)

    @property
    def _introduction(self) -> list[pygame.Surface]:
        paragraphs = (*self.page.summary, Paragraph(self.page.note, FAINT))
        return [render_text(text, colour, width=self.area.width) for text, colour in paragraphs if text]

    @property
    def _subject(self) -> object:
        """This value identifies what the panel shows.

        It changes when the author opens a page, which must then start unscrolled and unsearched.
        """
        tester = self._tester
        answer = tester.inspector.answer if tester.running_room else None
        return tester.tab, tester.chosen_address, tester.pages_opened, answer

    def _show_search_field(self, place: pygame.Rect) -> None:
        def make() -> UITextEntryLine:
            hint = f"Search  ({self._search_key})"
            return UITextEntryLine(place, self._manager, initial_text=self._tester.search, placeholder_text=hint)

        if self.page.searchable:
            self._search_field.fill((self._subject, place), make)
        else:
            self._search_field.empty()

    def _show_edit_field(self, place: pygame.Rect) -> None:
        def make(text: str) -> UITextEntryLine:
            field = UITextEntryLine(place, self._manager, initial_text=text)
            self._focus(field)
            return field

        if edit := self._tester.edit:
            self._edit_field.fill((edit, place), lambda: make(edit.old_text))
        else:
            self._edit_field.empty()

    def _show_text(self, body: pygame.Rect) -> None:
        def make() -> UITextBox:
            return UITextBox("\n".join(html(*paragraph) for paragraph in self.page.text), body, self._manager)

        if self.page.text:
            self._text_box.fill((list(self.page.text), body), make)
        else:
            self._text_box.empty()

    def _show_rows(self, body: pygame.Rect) -> None:
        rows = self.page.rows

        def make() -> UISelectionList:
            style = THUMBNAILS_STYLE if rows[0].thumbnail else None
            return UISelectionList(body, [""] * len(rows), self._manager, allow_double_clicks=False, object_id=style)

        if not rows:
            self._list.empty()
            return
        widget = self._list.fill((self._subject, len(rows), body.topleft, body.width), make)
        if widget.rect.height != body.height:  # the list is only resized, so that it stays scrolled to the edited row
            widget.set_dimensions(body.size)

    # Typing

    @property
    def is_typing(self) -> bool:
        fields = (self._search_field.widget, self._edit_field.widget)
        return any(field is not None and field.is_focused for field in fields)

    def _focus(self, field: UITextEntryLine) -> None:
        """This method gives a field the keyboard, and selects all its text so that typing replaces it."""
        self._manager.set_focus_set(field)
        field.select_range = [0, len(field.get_text())]

    def start_search(self) -> None:
        if self._search_field.widget is not None:
            self._focus(self._search_field.widget)

    def stop_typing(self) -> None:
        self._manager.set_focus_set(None)
        self._tester.edit = None

    # Events

    def _visible_rows(self) -> dict[UIButton, Row]:
        """This method maps the list's buttons to their rows. pygame_gui has a button only for a row that is in view."""
        items = [] if self._list.widget is None else self._list.widget.item_list
        pairs = zip(items, self.page.rows, strict=False)
        return {item["button_element"]: row for item, row in pairs if item["button_element"]}

    def handle(self, event: pygame.Event) -> None:
        tester = self._tester
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._clicked_x = event.pos[0]
        elif event.type == pygame_gui.UI_BUTTON_PRESSED and event.ui_element in self._visible_rows():
            self._click_row(event.ui_element)
        elif event.type == pygame_gui.UI_TEXT_ENTRY_CHANGED and event.ui_element is self._search_field.widget:
            tester.search = event.text
        elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and event.ui_element is self._search_field.widget:
            self._open_first_match(event.text)
        elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and event.ui_element is self._edit_field.widget:
            tester.attempt(lambda: tester.finish_edit(event.text))

    def _click_row(self, button: UIButton) -> None:
        """This method runs the action of a row that was clicked.

        A row acts like a button, so the selection that pygame_gui has just made is taken back.
        """
        assert self._list.widget is not None
        for item in self._list.widget.item_list:
            item["selected"] = False
        button.unselect()
        row = self._visible_rows()[button]
        is_on_label = self._clicked_x < _value_left(pygame.Rect(button.rect), row)
        if on_click := row.on_label_click if row.on_label_click and is_on_label else row.on_click:
            self._tester.attempt(on_click)

    def _open_first_match(self, search: str) -> None:
        """This method opens the first row that matches a search.

        The last characters may have been typed since the page was laid out, so the page is made again.
        """
        self.stop_typing()
        self._tester.search = search
        if on_click := next((row.on_click for row in page_of(self._tester).rows if row.on_click), None):
            self._tester.attempt(on_click)

    # Drawing

    def draw(self, screen: pygame.Surface) -> None:
        area = self.area
        screen.set_clip(area)
        screen.blit(render_text(self.page.heading, ACCENT, HEADING_SIZE), area.topleft)
        top = area.top + _HEADING_HEIGHT
        for image in self._introduction:
            screen.blit(image, (area.left, top))
            top += image.height + _SPACING
        if edit := self._tester.edit:
            prompt = render_text(f"Type a new {edit.label}. Enter sets it, and Esc cancels.", ACCENT)
            screen.blit(prompt, prompt.get_rect(bottomleft=(area.left, area.bottom - _FIELD_HEIGHT - _SPACING // 2)))
        if self._list.widget is not None:
            screen.set_clip(self._list.widget.rect)
            for button, row in self._visible_rows().items():
                _draw_row(screen, pygame.Rect(button.rect), row)
        screen.set_clip(None)


def draw_swatch(screen: pygame.Surface, left: int, middle: int, ega_colour: int, border: Colour = FAINT) -> pygame.Rect:
    """This function draws a small box of an EGA colour, and returns where it is."""
    box = pygame.Rect(left, middle - _SWATCH_SIZE // 2, _SWATCH_SIZE, _SWATCH_SIZE)
    screen.fill(EGA[ega_colour].tolist(), box)
    pygame.draw.rect(screen, border, box, width=1)
    return box


def _value_left(rect: pygame.Rect, row: Row) -> int:
    return rect.right - max(font(LABEL_SIZE).size(row.value)[0] + 2 * _ROW_PADDING, _LEAST_VALUE_WIDTH)


@lru_cache(maxsize=_LABELS_KEPT)
def _fitted(text: str, width: int) -> str:
    """This function cuts a text off with an ellipsis if it is wider than `width`."""
    measure = font(LABEL_SIZE).size
    text = text[:width].replace("\0", " ")  # no character is narrower than a pixel
    if measure(text)[0] <= width:
        return text
    length = bisect_right(range(len(text)), width, key=lambda length: measure(f"{text[:length]}...")[0])
    return f"{text[: max(length - 1, 0)]}..."


def _draw_row(screen: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
    """A value is at the right. If the label and the value do not both fit, the longer of them is cut off."""
    left = rect.left + _ROW_PADDING
    if row.is_heading:
        screen.fill(PANEL, rect)
    if row.bar:
        screen.fill(RAISED, pygame.Rect(rect.left, rect.top + 1, rect.width * row.bar, rect.height - 2))
    if row.swatch is not None:
        left = draw_swatch(screen, left, rect.centery, row.swatch).right + _ROW_PADDING
    if row.thumbnail:
        left = _draw_thumbnail(screen, left, rect.centery, row.thumbnail()).right + _ROW_PADDING
    label_colour, value_colour = _colours_of(row)
    right = rect.right - _ROW_PADDING
    remark = render_text(row.remark, FAINT, CAPTION_SIZE)
    room = max(right - left - remark.width - 2 * _ROW_PADDING, 0)
    value_room = max(room - render_text(row.label, label_colour).width, room // 2)
    value = render_text(_fitted(row.value, value_room), value_colour)
    label = render_text(_fitted(row.label, room - value.width), label_colour)
    screen.blit(label, label.get_rect(midleft=(left, rect.centery)))
    screen.blit(remark, remark.get_rect(midleft=(left + label.width + _ROW_PADDING, rect.centery)))
    screen.blit(value, value.get_rect(midright=(right, rect.centery)))


def _colours_of(row: Row) -> tuple[Colour, Colour]:
    """This function returns the colours of a row's label and of its value.

    The row's own colour goes to the value, or to the label if the row has a thumbnail or no value.
    """
    if row.thumbnail or not row.value:
        return row.colour, FAINT
    return INK if row.on_click or row.bar else FAINT, row.colour


def _draw_thumbnail(screen: pygame.Surface, left: int, middle: int, thumbnail: Frame | str) -> pygame.Rect:
    box = pygame.Rect(left, middle - _THUMBNAIL_HEIGHT // 2, _THUMBNAIL_WIDTH, _THUMBNAIL_HEIGHT)
    if isinstance(thumbnail, str):
        screen.fill(PANEL, box)
        pygame.draw.rect(screen, RAISED, box, width=1)
        reason = render_text(thumbnail, FAINT, CAPTION_SIZE, box.width - _ROW_PADDING)
        screen.blit(reason, reason.get_rect(center=box.center))
    else:
        screen.blit(pygame.transform.smoothscale(surface_of(thumbnail), box.size), box)
    return box
