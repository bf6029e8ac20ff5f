"""This module has the sizes, colours and fonts of sci0's windows.

Every size in the windows' code is given for a display at 100%. `scaled` turns one into pixels of the window, and the
fonts do the same by themselves. A process has one window, and so it has one scale.
"""

from bisect import bisect_right
from functools import cache, lru_cache

import pygame

from sci0.authoring.canvas import INK, PROPORTIONAL_FONT, Colour, font_path

# Font sizes, in points.
HEADING_SIZE = 16
TEXT_SIZE = 14
LABEL_SIZE = 13  # for buttons, menus, lists and notes
CODE_SIZE = 13  # for the source view
CAPTION_SIZE = 12  # for legends, remarks and the marks over a room

# Colours of widgets, beside those that `canvas` shares with the images that commands write.
BAR = (34, 37, 48)  # the background of a menu or of a bar at the window's edge
RAISED = (62, 68, 86)  # a button under the mouse, a border, or a bar in a list
SELECTED = (52, 96, 160)  # a button that is on
SUNKEN = (17, 18, 24)  # the background of a list or a field
DIM = (100, 105, 120)  # the text of what is unavailable

BOLD_FONT = "NotoSans-Bold.ttf"
FIXED_FONT = "FiraCode-Regular.ttf"

_TEXTS_KEPT = 256  # rendered texts; this is two screens' worth
_ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"

_scale = 1.0


def use_scale(display_scale: float, window: tuple[int, int], least: tuple[int, int]) -> None:
    """This function sets the scale for a window whose layout needs the `least` size at 100%.

    That is the display's scale, or less if the layout would not fit then, but never less than 100%.
    """
    global _scale
    scale = max(min(display_scale, window[0] / least[0], window[1] / least[1]), 1)
    if scale != _scale or not pygame.font.get_init():  # closing an earlier window has closed its fonts too
        _scale = scale
        pygame.font.init()
        for remembering in (font, render_text, shortened, render_code, _render_character):
            remembering.cache_clear()


def scaled(size: float) -> int:
    """This function returns the pixels of the window for a size that is given at 100%."""
    return round(size * _scale)


@cache
def font(size: int, name: str = PROPORTIONAL_FONT) -> pygame.Font:
    return pygame.Font(font_path(name), scaled(size))


@lru_cache(maxsize=_TEXTS_KEPT)
def render_text(
    text: str, colour: Colour = INK, size: int = LABEL_SIZE, width: int = 0, bold: bool = False
) -> pygame.Surface:
    """This function returns an image of a text. It is wrapped if a `width` is given, in pixels of the window."""
    chosen = font(size, BOLD_FONT) if bold else font(size)
    return chosen.render(text.replace("\0", " "), True, colour, wraplength=width)


@lru_cache(maxsize=_TEXTS_KEPT)
def shortened(text: str, width: int, size: int = LABEL_SIZE) -> str:
    """This function cuts a text off with an ellipsis if it is wider than `width`, in pixels of the window."""
    measure = font(size).size
    text = text[: max(width, 0)].replace("\0", " ")  # no character is narrower than a pixel
    if measure(text)[0] <= width:
        return text
    length = bisect_right(range(len(text)), width, key=lambda length: measure(text[:length] + _ELLIPSIS)[0])
    return text[: max(length - 1, 0)] + _ELLIPSIS


def code_character_width() -> int:
    return font(CODE_SIZE, FIXED_FONT).size(" ")[0]


@lru_cache(maxsize=_TEXTS_KEPT)
def render_code(text: str, colours: tuple[Colour, ...]) -> pygame.Surface:
    """This function returns an image of a line of source, given a colour for each character.

    Each is drawn by itself. The font would otherwise join signs, so that `!=` looked unlike what the author typed.
    """
    width = code_character_width()
    image = pygame.Surface((width * len(text), font(CODE_SIZE, FIXED_FONT).get_height()), pygame.SRCALPHA)
    characters = map(_render_character, text, colours)
    image.blits([(character, (width * column, 0)) for column, character in enumerate(characters)])
    return image


@lru_cache(maxsize=_TEXTS_KEPT)
def _render_character(character: str, colour: Colour) -> pygame.Surface:
    return font(CODE_SIZE, FIXED_FONT).render(character if character.isprintable() else " ", True, colour)
