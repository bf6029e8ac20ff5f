"""This module gives pygame_gui sci0's colours, and renders text that changes too often to be a widget."""

from functools import cache, lru_cache
from html import escape
from importlib.resources import files

import pygame
import pygame_gui

from sci0.authoring.canvas import ACCENT, FAINT, INK, PANEL, PAPER, Colour
from sci0.host.app import Size

# Font sizes, in points.
HEADING_SIZE = 16
TEXT_SIZE = 14
LABEL_SIZE = 13  # for buttons, lists and notes
CAPTION_SIZE = 12  # for sliders, legends and the marks over a room
CODE_SIZE = 12  # for the source view
KEY_SIZE = 11  # for the key under a button's label

# Colours of widgets, beside those that `canvas` shares with the images that commands write.
RAISED = (62, 68, 86)  # a button under the mouse, a border, or a bar in a list
SELECTED = (52, 96, 160)  # a button that is on
SUNKEN = (17, 18, 24)  # the background of a list or a field

# Widgets with one of these object ids get the theme's entry of that name.
TAB_STYLE = "#tab"
THUMBNAILS_STYLE = "#pictures"

_ROW_HEIGHT = 21  # pixels
_THUMBNAIL_ROW_HEIGHT = 64  # pixels
_FONTS = files("pygame_gui.data")
_PROPORTIONAL_FONT = str(_FONTS / "NotoSans-Regular.ttf")
_FIXED_FONT = str(_FONTS / "FiraCode-Regular.ttf")
_TEXTS_KEPT = 1024  # rendered texts; this is several screens' worth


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
    "#report": {"font": {"name": "fixed", "size": "13", "regular_path": _FIXED_FONT}},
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
    if not pygame.font.get_init():  # closing an earlier window has closed its fonts too
        pygame.font.init()
        font.cache_clear()
        _code_font.cache_clear()
    return pygame_gui.UIManager(size, _THEME, enable_live_theme_updates=False)


def html(text: str, colour: Colour = INK) -> str:
    """This function returns the markup with which a text box shows any text as it is, in one colour."""
    return f"<font color={_hexadecimal(colour)}>{escape(text)}</font>"


@cache
def font(size: int) -> pygame.Font:
    return pygame.Font(_PROPORTIONAL_FONT, size)


@lru_cache(maxsize=_TEXTS_KEPT)
def render_text(text: str, colour: Colour = INK, size: int = LABEL_SIZE, width: int = 0) -> pygame.Surface:
    """This function returns an image of a text, which is wrapped if a `width` is given."""
    return font(size).render(text.replace("\0", " "), True, colour, wraplength=width)


@cache
def _code_font() -> pygame.Font:
    return pygame.Font(_FIXED_FONT, CODE_SIZE)


def code_character_width() -> int:
    return _code_font().size(" ")[0]


@lru_cache(maxsize=_TEXTS_KEPT)
def render_code(text: str, colour: Colour = INK) -> pygame.Surface:
    """This function returns an image of a line of source. It draws each character by itself.

    The font would otherwise join signs, so that `!=` and `>=` looked unlike what the author typed.
    """
    width = code_character_width()
    image = pygame.Surface((width * len(text), _code_font().get_height()), pygame.SRCALPHA)
    image.blits([(_render_character(character, colour), (width * column, 0)) for column, character in enumerate(text)])
    return image


@lru_cache(maxsize=_TEXTS_KEPT)
def _render_character(character: str, colour: Colour) -> pygame.Surface:
    return _code_font().render(character if character.isprintable() else " ", True, colour)
