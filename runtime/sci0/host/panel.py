"""The side panel of the room tester shows a `Page`: its heading and notes, a field to type in, and its rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pygame

from sci0.authoring.canvas import ACCENT, FAINT, INK
from sci0.authoring.tester.elements import Page, Paragraph, paragraph_row
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.state import Tester
from sci0.host.row_list import PADDING, RowList
from sci0.host.style import RAISED, SUNKEN, TEXT_SIZE, render_text, scaled, shortened
from sci0.host.widgets import Widget, is_left_press, place_image

if TYPE_CHECKING:
    from sci0.host.text_widgets import LineEditor

# These sizes are in pixels at a scale of 100%.
_SPACING = 6  # between two paragraphs, and above the first
_FIELD_HEIGHT = 28
_LEAST_LIST_HEIGHT = 66


class Notes(Widget):
    """Notes are wrapped paragraphs, with a heading or without. They are as high as they need to be."""

    def __init__(self) -> None:
        super().__init__()
        self._images: list[pygame.Surface] = []

    def show(self, paragraphs: Sequence[Paragraph], width: int, heading: str = "") -> None:
        text_width = max(width - 2 * scaled(PADDING), 1)
        self._images = [render_text(heading, INK, TEXT_SIZE, text_width, bold=True)] if heading else []
        self._images += [render_text(text, colour, width=text_width) for text, colour in paragraphs if text]
        spacing = scaled(_SPACING)
        self.rect.size = width, sum(image.height + spacing for image in self._images) + spacing if self._images else 0

    @property
    def appearance(self) -> object:
        return self._images  # the same text gives the same image

    def draw(self, screen: pygame.Surface) -> None:
        top = self.rect.top
        for image in self._images:
            top = place_image(screen, image, topleft=(self.rect.left + scaled(PADDING), top + scaled(_SPACING))).bottom


class TextField(Widget):
    """A text field shows its text, or a hint while it has none. It has an editor only while it is typed in."""

    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self._hint = hint
        self._text = ""
        self._editor: LineEditor | None = None
        self._events = 0  # that the editor has taken; each may have moved its cursor

    @property
    def text(self) -> str:
        return self._editor.text if self._editor else self._text

    @property
    def is_typed_in(self) -> bool:
        return self._editor is not None

    @property
    def box(self) -> pygame.Rect:
        size = max(self.rect.width - 2 * scaled(PADDING), scaled(_FIELD_HEIGHT)), scaled(_FIELD_HEIGHT)
        return pygame.Rect((self.rect.left + scaled(PADDING), self.rect.top), size)

    def place(self, left: int, top: int, width: int) -> None:
        self.rect = pygame.Rect(left, top, width, scaled(_FIELD_HEIGHT + _SPACING))
        if self._editor and self._editor.rect != self.box:
            self.start_typing()

    def start_typing(self) -> None:
        from sci0.host.text_widgets import LineEditor

        self._editor = LineEditor(self.box, self.text)
        self._events += 1

    def stop_typing(self, text: str | None = None) -> None:
        """The field keeps what was typed, unless it is given another `text`."""
        self._text = self.text if text is None else text
        if self._editor:
            self._editor.close()
            self._editor = None

    def handle(self, event: pygame.Event) -> None:
        if self._editor:
            self._editor.handle(event)
            self._events += 1

    @property
    def appearance(self) -> object:
        return self.text, self.is_typed_in, self._events

    def draw(self, screen: pygame.Surface) -> None:
        if self._editor:
            self._editor.draw(screen)
            return
        box = screen.fill(SUNKEN, self.box)
        pygame.draw.rect(screen, RAISED, box, width=scaled(1))
        text = shortened(self._text or self._hint, box.width - 2 * scaled(PADDING))
        image = render_text(text, INK if self._text else FAINT)
        place_image(screen, image, midleft=(box.left + scaled(PADDING), box.centery))


class SidePanel:
    """The side panel places the widgets of one page, and looks after what is typed into them."""

    def __init__(self, tester: Tester, search_key: str) -> None:
        self.page = Page("")
        self.rows = RowList(tester.attempt)
        self._tester = tester
        self._introduction = Notes()
        self._search_field = TextField(f"Search ({search_key})")
        self._edit_prompt = Notes()
        self._edit_field = TextField()
        self._shown_subject: object = None
        self._shown_edit: object = None

    def show(self, page: Page, area: pygame.Rect) -> list[Widget]:
        """From the top, a page has its heading, summary and note, a search field, its body, and a field for a value."""
        tester = self._tester
        self.page = page
        answer = tester.inspector.answer if tester.running_room else None
        subject = tester.tab, tester.chosen_address, tester.pages_opened, answer
        is_new = subject != self._shown_subject  # a page that has just been opened starts unscrolled and unsearched
        self._shown_subject = subject
        if is_new or not page.searchable:
            self._search_field.stop_typing(tester.search)

        widgets: list[Widget] = [self._introduction]
        self._introduction.show([*page.summary, Paragraph(page.note, FAINT)], area.width, page.heading)
        self._introduction.rect.topleft = area.topleft
        self._introduction.rect.height = min(self._introduction.rect.height, area.height - scaled(_LEAST_LIST_HEIGHT))
        if page.searchable:
            self._search_field.place(area.left, self._introduction.rect.bottom, area.width)
            widgets.append(self._search_field)
        top = widgets[-1].rect.bottom
        editing = self._show_edit(area)
        bottom = editing[0].rect.top if editing else area.bottom
        rows = [*(paragraph_row(text.rstrip(), colour) for text, colour in page.text), *page.rows]
        self.rows.show(rows, pygame.Rect(area.left, top, area.width, max(bottom - top, 1)), is_new, page.grows_at_end)
        return [*widgets, self.rows, *editing]

    def _show_edit(self, area: pygame.Rect) -> list[Widget]:
        edit, field, prompt = self._tester.edit, self._edit_field, self._edit_prompt
        is_new = edit is not self._shown_edit
        self._shown_edit = edit
        if is_new:
            field.stop_typing(edit.old_text if edit else "")
        if edit is None:
            return []
        field.place(area.left, area.bottom - scaled(_FIELD_HEIGHT + _SPACING), area.width)
        if is_new:
            self._search_field.stop_typing()
            field.start_typing()
        prompt.show([Paragraph(f"Type a new {edit.label}. Enter sets it, and Esc cancels.", ACCENT)], area.width)
        prompt.rect.bottomleft = field.rect.topleft
        return [prompt, field]

    # Typing

    @property
    def is_typing(self) -> bool:
        return self._search_field.is_typed_in or self._edit_field.is_typed_in

    def start_search(self) -> None:
        self.stop_typing()
        self._search_field.start_typing()

    def stop_typing(self) -> None:
        self._search_field.stop_typing()
        self._edit_field.stop_typing()
        self._tester.edit = None

    def finish_typing(self) -> None:
        """This method does what Enter asks: it sets the value, or opens the first row that matches the search."""
        tester = self._tester
        if self._edit_field.is_typed_in:
            tester.attempt(lambda: tester.finish_edit(self._edit_field.text))
            return
        self.stop_typing()
        # The last characters may have been typed since the page was laid out, so the page is made again.
        if on_click := next((row.on_click for row in page_of(tester).rows if row.on_click), None):
            tester.attempt(on_click)

    def move_focus(self, event: pygame.Event) -> None:
        """A click in the search field starts typing there, and one outside the fields gives the game its keys back."""
        if not is_left_press(event):
            return
        if self.page.searchable and self._search_field.box.collidepoint(event.pos):
            if not self._search_field.is_typed_in:
                self.start_search()
        elif not (self._edit_field.is_typed_in and self._edit_field.box.collidepoint(event.pos)):
            self.stop_typing()

    def follow_search(self) -> None:
        if self._search_field.is_typed_in:
            self._tester.search = self._search_field.text
