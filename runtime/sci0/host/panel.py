"""A page of the tester, laid out in widgets."""

import pygame
import pygame_gui
from pygame_gui.core import UIElement
from pygame_gui.elements import UIButton, UISelectionList, UITextBox, UITextEntryLine

from sci0.authoring.canvas import ACCENT, FAINT, INK, PANEL
from sci0.authoring.tester.page import Page, Row
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.state import Tester
from sci0.graphics.planes import EGA
from sci0.host.viewport import surface_of
from sci0.host.widgets import RAISED, TEXT, html, lettering

_HEADING, _FIELD, _SPACE, _MARGIN = 28, 30, 6, 8
_THUMBNAIL = (96, 57)


class Panel:
    """Rows are blank items of the library's list, lettered here, so that a value can change without a rebuild."""

    def __init__(self, manager: pygame_gui.UIManager, tester: Tester, search_key: str) -> None:
        self.manager, self.tester, self.search_key = manager, tester, search_key
        self.page, self.area = Page(""), pygame.Rect()
        self._widgets: dict[str, tuple[object, UIElement]] = {}  # by role, each with what it was made for

    def show(self, page: Page, area: pygame.Rect) -> None:
        self.page, self.area, tester = page, area, self.tester
        body = area.copy()
        body.top += _HEADING + (self._note.height + _SPACE if page.note else 0)
        body.height = area.bottom - body.top
        subject, before, self._widgets = (tester.tab, tester.chosen, tester.openings), self._widgets, {}

        def kept(role: str, *made_for: object) -> bool:
            if role in before and before[role][0] == made_for:
                self._widgets[role] = before.pop(role)
            return role in self._widgets

        if page.searchable:
            place = pygame.Rect(body.topleft, (body.width, _FIELD))
            body.top, body.height = place.bottom + _SPACE, body.height - _FIELD - _SPACE
            if not kept("search", subject, place):
                hint = f"Search  ({self.search_key})"
                field = UITextEntryLine(place, self.manager, initial_text=tester.search, placeholder_text=hint)
                self._widgets["search"] = (subject, place), field
        if tester.edit:
            body.height -= _FIELD + _HEADING
            place = pygame.Rect(body.left, area.bottom - _FIELD, body.width, _FIELD)
            if not kept("edit", tester.edit, place):
                field = UITextEntryLine(place, self.manager, initial_text=tester.edit.text)
                self._widgets["edit"] = (tester.edit, place), field
                self._focus(field)
        body.height = max(body.height, _FIELD)
        if page.text and not kept("text", list(page.text), body):
            text = "\n".join(html(*paragraph) for paragraph in page.text)
            self._widgets["text"] = (list(page.text), body), UITextBox(text, body, self.manager)
        shape = subject, len(page.rows), body.topleft, body.width
        if page.rows and not kept("rows", *shape):
            style = "#pictures" if page.rows[0].thumbnail else None
            rows = UISelectionList(
                body, [""] * len(page.rows), self.manager, allow_double_clicks=False, object_id=style
            )
            self._widgets["rows"] = shape, rows
        if (shown := self._rows) and shown.rect.height != body.height:
            shown.set_dimensions(body.size)
        for _, widget in before.values():
            widget.kill()

    @property
    def _note(self) -> pygame.Surface:
        return lettering(self.page.note, FAINT, TEXT - 1, self.area.width)

    @property
    def _rows(self) -> UISelectionList | None:
        _, widget = self._widgets.get("rows", (None, None))
        return widget if isinstance(widget, UISelectionList) else None

    @property
    def _fields(self) -> dict[str, UITextEntryLine]:
        return {role: widget for role, (_, widget) in self._widgets.items() if isinstance(widget, UITextEntryLine)}

    @property
    def typing(self) -> bool:
        return any(field.is_focused for field in self._fields.values())

    def _focus(self, field: UITextEntryLine) -> None:
        self.manager.set_focus_set(field)
        field.select_range = [0, len(field.get_text())]

    def start_search(self) -> None:
        if "search" in self._fields:
            self._focus(self._fields["search"])

    def stop_typing(self) -> None:
        self.manager.set_focus_set(None)
        self.tester.edit = None

    def _buttons(self) -> dict[UIButton, Row]:
        items = self._rows.item_list if self._rows else []
        pairs = zip(items, self.page.rows, strict=False)
        return {item["button_element"]: row for item, row in pairs if item["button_element"]}

    def handle(self, event: pygame.Event) -> None:
        tester, fields, source = self.tester, self._fields, getattr(event, "ui_element", None)
        if event.type == pygame_gui.UI_BUTTON_PRESSED and (row := self._buttons().get(event.ui_element)):
            for item in self._rows.item_list if self._rows else ():
                item["selected"] = False
            event.ui_element.unselect()
            tester.attempt(row.act or (lambda: None))
        elif event.type == pygame_gui.UI_TEXT_ENTRY_CHANGED and source is fields.get("search"):
            tester.search = event.text
        elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and source is fields.get("search"):
            self.stop_typing()
            tester.search = event.text  # the last letters may have come since the page was laid out
            first = next((row.act for row in page_of(tester).rows if row.act), None)
            tester.attempt(first or (lambda: None))
        elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and source is fields.get("edit"):
            tester.attempt(lambda: tester.accept(event.text))

    def draw(self, screen: pygame.Surface) -> None:
        area, edit = self.area, self.tester.edit
        screen.set_clip(area)
        screen.blit(lettering(self.page.heading, ACCENT, TEXT + 2), area.topleft)
        screen.blit(self._note, area.move(0, _HEADING))
        if edit:
            label = lettering(f"{edit.label}: Enter sets it, Esc leaves it", ACCENT, TEXT - 1)
            screen.blit(label, label.get_rect(bottomleft=(area.left, area.bottom - _FIELD - 3)))
        if self._rows:
            screen.set_clip(self._rows.rect)
            for button, row in self._buttons().items():
                _draw_row(screen, pygame.Rect(button.rect), row)
        screen.set_clip(None)


def _draw_row(screen: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
    left = rect.left + _MARGIN
    if row.share:
        screen.fill(RAISED, pygame.Rect(rect.left, rect.top + 1, rect.width * row.share, rect.height - 2))
    if row.swatch is not None:
        box = pygame.Rect(left, rect.centery - 7, 14, 14)
        screen.fill(EGA[row.swatch].tolist(), box)
        left = pygame.draw.rect(screen, FAINT, box, 1).union(box).right + _MARGIN
    if row.thumbnail:
        box = pygame.Rect((left, rect.centery - _THUMBNAIL[1] // 2), _THUMBNAIL)
        screen.fill(PANEL, box)
        if isinstance(frame := row.thumbnail(), str):
            words = lettering(frame, FAINT, TEXT - 2, box.width - _MARGIN)
            screen.blit(words, words.get_rect(center=pygame.draw.rect(screen, RAISED, box, 1).center))
        else:
            screen.blit(pygame.transform.smoothscale(surface_of(frame), _THUMBNAIL), box)
        left = box.right + _MARGIN
    is_caption = row.value and not (row.act or row.share)
    label = lettering(
        row.label, FAINT if is_caption else INK if row.value and not row.thumbnail else row.colour, TEXT - 1
    )
    value = lettering(row.value, FAINT if row.thumbnail else row.colour, TEXT - 1)
    screen.blit(label, label.get_rect(midleft=(left, rect.centery)))
    place = value.get_rect(midright=(rect.right - _MARGIN, rect.centery))
    place.left = max(place.left, left + label.width + _MARGIN)
    screen.blit(value, place, (0, 0, max(rect.right - place.left, 0), place.height))
