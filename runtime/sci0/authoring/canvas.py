"""An RGB image to lay panels and sheets out on, lettered with the bundled fonts."""

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.formats.game import DIALOG_FONT, SYSTEM_FONT, bundled_game
from sci0.graphics.planes import EGA, Rect
from sci0.kernel.text import line_mask, wrap

Colour = tuple[int, int, int]

PAPER, PANEL, INK, FAINT = (24, 26, 34), (44, 48, 62), (228, 230, 236), (150, 156, 172)
ACCENT, ALERT, GOOD, MARK = (255, 210, 90), (255, 120, 110), (120, 220, 140), (255, 0, 255)
LINE = 10  # the dialog font's height


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.pixels: Pixels = np.tile(np.array([PAPER] * width, np.uint8), (height, 1, 1))

    def _region(self, rect: Rect) -> Pixels:
        return self.pixels[max(rect.top, 0) : max(rect.bottom, 0), max(rect.left, 0) : max(rect.right, 0)]

    def fill(self, rect: Rect, colour: Colour) -> None:
        self._region(rect)[:] = colour

    def paste(self, image: Pixels, x: int, y: int) -> None:
        self.pixels[y : y + image.shape[0], x : x + image.shape[1]] = image

    def swatch(self, rect: Rect, pair: int, scale: int = 1) -> None:
        region = self._region(rect)
        region[:] = EGA[np.where((np.indices(region.shape[:2]) // scale).sum(axis=0) & 1, pair >> 4, pair & 15)]

    def text(
        self,
        text: str,
        x: int,
        y: int,
        colour: Colour = INK,
        *,
        width: int = 0,
        lines: int = 1,
        bold: bool = False,
        scale: int = 1,
    ) -> int:
        """Write up to `lines` lines, wrapped at `width` or at the canvas's edge. Returns the y below them."""
        font = bundled_game().font(SYSTEM_FONT if bold else DIALOG_FONT)
        limit = (width or self.pixels.shape[1] - x - 4) // scale
        wrapped = list(wrap(text[:2000].encode("cp437", "replace"), font, limit))
        for row, line in enumerate(wrapped[:lines]):
            cut = row == lines - 1 and len(wrapped) > lines
            while cut and line and font.width(line + b"...") > limit:
                line = line[:-1]
            mask = line_mask(line + b"..." * cut, font).repeat(scale, 0).repeat(scale, 1)
            region = self._region(Rect(y, x, y + mask.shape[0], x + mask.shape[1]))
            region[mask[: region.shape[0], : region.shape[1]]] = colour
            y += LINE * scale
        return y


def marked(plane: Pixels, where: Mask) -> Pixels:
    """A plane in dim grey, with some pixels in the marking colour."""
    greys = (EGA.mean(axis=1, keepdims=True) * 0.45).astype(np.uint8).repeat(3, axis=1)
    palette = np.concatenate([greys, np.array([MARK], np.uint8)])
    image: Pixels = palette.take(np.where(where, 16, plane), axis=0)
    return image


def comparison(rows: list[tuple[str, Pixels | None, Pixels]], old: str, new: str) -> Pixels:
    """For each named plane: as it was, as it is, and the pixels that differ. None is a plane that is not to be had."""
    height, width = rows[0][2].shape
    canvas = Canvas(3 * (width + 4) + 4, len(rows) * (height + 18) + 2)
    for row, (name, before, after) in enumerate(rows):
        cells = [(f"{name}: {new}", EGA[after])]
        if before is not None:
            changed = before != after
            cells = [
                (f"{name}: {old}", EGA[before]),
                *cells,
                (f"{changed.sum():,} pixels differ", marked(after, changed)),
            ]
        for column, (title, image) in enumerate(cells):
            x, y = 4 + column * (width + 4), 4 + row * (height + 18)
            canvas.text(title, x, y, width=width, bold=True)
            canvas.paste(image, x, y + 11)
    return canvas.pixels
