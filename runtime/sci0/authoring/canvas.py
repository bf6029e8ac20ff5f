"""A canvas is an RGB image on which sheets and comparisons are laid out, with text in sci0's own fonts.

The colours here are shared by those images and by the windows of the room tester and the palette lab. The lab's sheet
also shares the windows' font.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.formats.game import DIALOG_FONT, SYSTEM_FONT, bundled_game
from sci0.graphics.planes import EGA, Rect
from sci0.kernel.text import line_mask, wrap

Colour = tuple[int, int, int]

PAPER = (24, 26, 34)  # the background
PANEL = (44, 48, 62)  # a box on the background
INK = (228, 230, 236)  # ordinary text
FAINT = (150, 156, 172)  # notes and captions
ACCENT = (255, 210, 90)  # headings and warnings
ALERT = (255, 120, 110)  # errors
GOOD = (120, 220, 140)  # success
MARK = (255, 0, 255)  # marked pixels; the EGA has no such colour

PROPORTIONAL_FONT = "NotoSans-Regular.ttf"

LINE = 10  # pixels, the height of a line of text
_MARGIN = 4  # pixels
_TITLE_HEIGHT = LINE + 1  # pixels, above each image of a comparison
_ROW_SPACING = 7  # pixels, between two rows of a comparison
_MOST_CHARACTERS = 2000  # no canvas has room for more, and wrapping a longer text would only waste time
_ELLIPSIS = b"..."
_GREY_BRIGHTNESS = 0.45  # the unmarked pixels of a plane are this dim, so that the marked ones stand out


def font_path(name: str) -> Path:
    """The windows' fonts are those that come with pygame_gui. They are found without importing it, which is slow."""
    package = find_spec("pygame_gui")
    assert package and package.origin
    return Path(package.origin).parent / "data" / name


class Canvas:
    """A canvas starts filled with the background colour. Fills and text are cut off at its edges."""

    def __init__(self, width: int, height: int) -> None:
        self.pixels: Pixels = np.tile(np.array([PAPER] * width, np.uint8), (height, 1, 1))

    def _region(self, rect: Rect) -> Pixels:
        return self.pixels[max(rect.top, 0) : max(rect.bottom, 0), max(rect.left, 0) : max(rect.right, 0)]

    def fill(self, rect: Rect, colour: Colour) -> None:
        self._region(rect)[:] = colour

    def paste(self, image: Pixels, x: int, y: int) -> None:
        self.pixels[y : y + image.shape[0], x : x + image.shape[1]] = image

    def text(self, text: str, x: int, y: int, colour: Colour = INK, *, width: int = 0, bold: bool = False) -> None:
        """This method writes one line. A text that is wider than `width`, or than the canvas, ends in an ellipsis."""
        font = bundled_game().font(SYSTEM_FONT if bold else DIALOG_FONT)
        limit = width or self.pixels.shape[1] - x - _MARGIN
        line, *more_lines = list(wrap(text[:_MOST_CHARACTERS].encode("cp437", "replace"), font, limit)) or [b""]
        if more_lines:
            while line and font.width(line + _ELLIPSIS) > limit:
                line = line[:-1]
            line += _ELLIPSIS
        mask = line_mask(line, font)
        region = self._region(Rect(y, x, y + mask.shape[0], x + mask.shape[1]))
        region[mask[: region.shape[0], : region.shape[1]]] = colour


def marked(plane: Pixels, where: Mask) -> Pixels:
    """This function returns an RGB image of a plane in dim grey, with some pixels in the marking colour."""
    greys = (EGA.mean(axis=1, keepdims=True) * _GREY_BRIGHTNESS).astype(np.uint8).repeat(3, axis=1)
    palette = np.concatenate([greys, np.array([MARK], np.uint8)])
    image: Pixels = palette.take(np.where(where, len(greys), plane), axis=0)
    return image


def comparison(planes: Sequence[tuple[str, Pixels | None, Pixels]], old_title: str, new_title: str) -> Pixels:
    """This function returns an RGB image with a row for each plane: as it was, as it is, and the pixels that differ.

    Each plane is given as its name, its old pixels and its new pixels. If the old are None, only the new are shown.
    """
    height, width = planes[0][2].shape
    column_width = width + _MARGIN
    row_height = _TITLE_HEIGHT + height + _ROW_SPACING
    canvas = Canvas(3 * column_width + _MARGIN, len(planes) * row_height + _MARGIN // 2)
    for row, (name, old, new) in enumerate(planes):
        cells = [(f"{name}: {new_title}", EGA[new])]
        if old is not None:
            changed = old != new
            cells.insert(0, (f"{name}: {old_title}", EGA[old]))
            cells.append((f"{changed.sum():,} pixels differ", marked(new, changed)))
        for column, (title, image) in enumerate(cells):
            x = _MARGIN + column * column_width
            y = _MARGIN + row * row_height
            canvas.text(title, x, y, width=width, bold=True)
            canvas.paste(image, x, y + _TITLE_HEIGHT)
    return canvas.pixels
