"""pygame_gui in sci0's colours, and lettering for what changes too often to be a widget."""

from functools import cache, lru_cache
from html import escape
from importlib.resources import files

import pygame
import pygame_gui

from sci0.authoring.canvas import ACCENT, FAINT, INK, PANEL, PAPER, Colour
from sci0.host.app import Size

_FONTS = files("pygame_gui.data")
_PLAIN, _FIXED = str(_FONTS / "NotoSans-Regular.ttf"), str(_FONTS / "FiraCode-Regular.ttf")
TEXT, SMALL = 14, 11  # sizes of letters
ROW, PICTURE_ROW = 21, 64  # heights in lists
RAISED, CHOSEN, WELL = (62, 68, 86), (52, 96, 160), (17, 18, 24)


def _colours(**colours: Colour) -> dict[str, str]:
    return {name: "#{:02x}{:02x}{:02x}".format(*colour) for name, colour in colours.items()}


_FLAT = {"shadow_width": "0", "border_width": "0"}
_ROUNDED = _FLAT | {"shape": "rounded_rectangle", "shape_corner_radius": "4"}
_THEME = {
    "defaults": {
        "colours": _colours(normal_bg=PANEL, hovered_bg=RAISED, selected_bg=CHOSEN, active_bg=CHOSEN, dark_bg=WELL)
        | _colours(normal_text=INK, selected_text=INK, normal_border=RAISED, disabled_bg=PAPER, link_text=ACCENT)
    },
    "button": {"misc": _ROUNDED},
    "#tab": {"colours": _colours(normal_bg=WELL, hovered_bg=PANEL, selected_bg=RAISED), "misc": {"shape": "rectangle"}},
    "text_box": {"misc": _FLAT | {"padding": "8,6"}},
    "#report": {"font": {"name": "fixed", "size": "13", "regular_path": _FIXED}},
    "text_entry_line": {"misc": _ROUNDED | {"border_width": "1", "padding": "8,2"}},
    "horizontal_slider": {"misc": _ROUNDED | {"enable_arrow_buttons": "0", "sliding_button_width": "14"}},
    "horizontal_slider.#sliding_button": {"colours": _colours(normal_bg=FAINT, hovered_bg=INK, active_bg=ACCENT)},
    "vertical_scroll_bar": {"misc": _FLAT | {"enable_arrow_buttons": "0"}},
    "selection_list": {"misc": _FLAT | {"list_item_height": str(ROW)}},
    "#pictures": {"misc": {"list_item_height": str(PICTURE_ROW)}},
    "@selection_list_item": {"colours": _colours(normal_bg=WELL, hovered_bg=PANEL), "misc": {"shape": "rectangle"}},
}


def new_manager(size: Size) -> pygame_gui.UIManager:
    if not pygame.font.get_init():  # fonts do not outlive a window
        pygame.font.init()
        font.cache_clear()
    return pygame_gui.UIManager(size, _THEME, enable_live_theme_updates=False)


def html(text: str, colour: Colour = INK) -> str:
    """Anyone's text, for a text box."""
    return f"<font color={_colours(ink=colour)['ink']}>{escape(text)}</font>"


@cache
def font(size: int = TEXT, fixed: bool = False) -> pygame.Font:
    return pygame.Font(_FIXED if fixed else _PLAIN, size)


@lru_cache(maxsize=1024)
def lettering(text: str, colour: Colour = INK, size: int = TEXT, width: int = 0, fixed: bool = False) -> pygame.Surface:
    """Wrapped, if there is a `width`."""
    return font(size, fixed).render(text.replace("\0", " "), True, colour, wraplength=width)
