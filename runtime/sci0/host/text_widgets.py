"""This module has the two widgets that come from pygame_gui: a line that is being typed, and a long text.

The library is slow to import, so nothing imports this module before it has such a widget to show.
"""

from html import escape

import pygame
from pygame_gui import UIManager
from pygame_gui.elements import UITextBox, UITextEntryLine

from sci0.authoring.canvas import ACCENT, INK, PAPER, PROPORTIONAL_FONT, Colour, font_path
from sci0.authoring.tester.elements import Paragraph
from sci0.host.style import (
    CODE_SIZE,
    FIXED_FONT,
    LABEL_SIZE,
    RAISED,
    SELECTED,
    SUNKEN,
    scaled,
)
from sci0.host.window import TICK

_LINE_PADDING = 8  # pixels at 100%, at each end of a typed line
_TEXT_PADDING = 16  # pixels at 100%, all round a long text


def _hexadecimal(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def _colours(**colours: Colour) -> dict[str, str]:
    return {name: _hexadecimal(colour) for name, colour in colours.items()}


def _font(name: str, size: int) -> dict[str, str]:
    return {"name": name, "size": str(scaled(size)), "regular_path": str(font_path(name))}


def _new_manager(rect: pygame.Rect) -> UIManager:
    """This function returns a manager for one widget, with sci0's colours and fonts at the present scale."""
    flat = {"shadow_width": "0", "border_width": "0"}
    theme = {
        "defaults": {"colours": _colours(normal_bg=RAISED, dark_bg=PAPER, normal_text=INK, selected_bg=SELECTED)},
        "button": {"misc": flat},
        "vertical_scroll_bar": {"misc": flat | {"enable_arrow_buttons": "0"}},
        "text_box": {
            "font": _font(FIXED_FONT, CODE_SIZE),
            "misc": flat | {"padding": f"{scaled(_TEXT_PADDING)},{scaled(_TEXT_PADDING)}"},
        },
        "text_entry_line": {
            "font": _font(PROPORTIONAL_FONT, LABEL_SIZE),
            "colours": _colours(dark_bg=SUNKEN, normal_border=ACCENT, text_cursor=INK),
            "misc": flat | {"border_width": str(scaled(1)), "padding": f"{scaled(_LINE_PADDING)},0"},
        },
    }
    return UIManager(rect.bottomright, theme, enable_live_theme_updates=False)


class LineEditor:
    """A line editor has the keyboard for as long as it exists. Its first text is selected, so typing replaces it."""

    def __init__(self, rect: pygame.Rect, text: str) -> None:
        self.rect = rect
        self._manager = _new_manager(rect)
        self._field = UITextEntryLine(rect, self._manager, initial_text=text)
        self._manager.set_focus_set(self._field)
        self._field.select_range = [0, len(text)]

    @property
    def text(self) -> str:
        return self._field.get_text()

    def handle(self, event: pygame.Event) -> None:
        self._manager.process_events(event)

    def draw(self, screen: pygame.Surface) -> None:
        self._field.cursor_has_moved_recently = True  # the cursor stays on, since an idle window could not blink it
        self._manager.update(TICK)
        self._manager.draw_ui(screen)

    def close(self) -> None:
        self._field.kill()
        self._manager.update(TICK)  # this gives the mouse its arrow back


class LongText:
    """A long text shows paragraphs in a font of fixed width, and scrolls if they do not fit."""

    def __init__(self, rect: pygame.Rect, paragraphs: list[Paragraph]) -> None:
        self.rect = rect
        self._manager = _new_manager(rect)
        markup = (f"<font color={_hexadecimal(colour)}>{escape(text)}</font>" for text, colour in paragraphs)
        self._box = UITextBox("\n\n".join(markup), rect, self._manager)

    def handle(self, event: pygame.Event) -> None:
        self._manager.process_events(event)

    def update(self) -> None:
        self._manager.update(TICK)

    def draw(self, screen: pygame.Surface) -> None:
        self._manager.draw_ui(screen)
