"""This module gives pygame_gui sci0's colours, and renders text that changes too often to be a widget."""

from html import escape

import pygame_gui

from sci0.authoring.canvas import ACCENT, FAINT, INK, PANEL, PAPER, Colour
from sci0.host.app import Size
from sci0.host.style import FIXED_FONT, RAISED, SELECTED, SUNKEN, font_path

# Widgets with one of these object ids get the theme's entry of that name.
TAB_STYLE = "#tab"
THUMBNAILS_STYLE = "#pictures"

_ROW_HEIGHT = 21  # pixels
_THUMBNAIL_ROW_HEIGHT = 64  # pixels


def _hexadecimal(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def _colours(**colours: Colour) -> dict[str, str]:
    return {name: _hexadecimal(colour) for name, colour in colours.items()}


_FLAT = {"shadow_width": "0", "border_width": "0"}
_ROUNDED = _FLAT | {"shape": "rounded_rectangle", "shape_corner_radius": "4"}
_THEME = {
    "defaults": {
        "colours": _colours(
            normal_bg=PANEL,
            hovered_bg=RAISED,
            selected_bg=SELECTED,
            active_bg=SELECTED,
            dark_bg=SUNKEN,
            disabled_bg=PAPER,
            normal_text=INK,
            selected_text=INK,
            link_text=ACCENT,
            normal_border=RAISED,
        )
    },
    "button": {"misc": _ROUNDED},
    TAB_STYLE: {
        "colours": _colours(normal_bg=SUNKEN, hovered_bg=PANEL, selected_bg=RAISED),
        "misc": {"shape": "rectangle"},
    },
    "text_box": {"misc": _FLAT | {"padding": "8,6"}},
    "#report": {"font": {"name": "fixed", "size": "13", "regular_path": str(font_path(FIXED_FONT))}},
    "text_entry_line": {"misc": _ROUNDED | {"border_width": "1", "padding": "8,2"}},
    "horizontal_slider": {"misc": _ROUNDED | {"enable_arrow_buttons": "0", "sliding_button_width": "14"}},
    "horizontal_slider.#sliding_button": {"colours": _colours(normal_bg=FAINT, hovered_bg=INK, active_bg=ACCENT)},
    "vertical_scroll_bar": {"misc": _FLAT | {"enable_arrow_buttons": "0"}},
    "selection_list": {"misc": _FLAT | {"list_item_height": str(_ROW_HEIGHT)}},
    THUMBNAILS_STYLE: {"misc": {"list_item_height": str(_THUMBNAIL_ROW_HEIGHT)}},
    "@selection_list_item": {"colours": _colours(normal_bg=SUNKEN, hovered_bg=PANEL), "misc": {"shape": "rectangle"}},
}


def new_manager(size: Size) -> pygame_gui.UIManager:
    """This function returns a manager of widgets for a window of this size, with sci0's theme."""
    return pygame_gui.UIManager(size, _THEME, enable_live_theme_updates=False)


def html(text: str, colour: Colour = INK) -> str:
    """This function returns the markup with which a text box shows any text as it is, in one colour."""
    return f"<font color={_hexadecimal(colour)}>{escape(text)}</font>"
