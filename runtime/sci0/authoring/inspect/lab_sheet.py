"""This module paints the palette lab's sheet at any size, in the same font as the window around it."""

from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sci0.arrays import Pixels
from sci0.authoring.canvas import (
    ACCENT,
    ALERT,
    FAINT,
    GOOD,
    INK,
    PAPER,
    PROPORTIONAL_FONT,
    Colour,
    font_path,
    marked,
)
from sci0.authoring.inspect.lab import GAP, HEADING_TOP, LINE_HEIGHT, SIZE, Lab, LabPicture, cell
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.graphics.palette_rules import EntryState
from sci0.graphics.planes import EGA, VISUAL, Rect
from sci0.phrasing import counted

# These lengths are in pixels, at a zoom of 1.
_FONT_SIZE = 13
_SWATCH_HEIGHT = 14
_BAR_HEIGHT = 4  # The bar below a swatch shows the entry's state.
_CELL_SPACING = 4
_DITHER_PIXEL = 2  # A swatch's dither is as coarse as a large picture's.
_LEGEND_ENTRY_WIDTH = 120
_LEGEND_BAR_WIDTH = 20

_STATE_COLOURS = {
    EntryState.DEFAULT: FAINT,
    EntryState.LOADED: GOOD,
    EntryState.LOCKED: ACCENT,
    EntryState.NEVER_LOADED: ALERT,
}


def sheet_of(lab: Lab, zoom: float = 1) -> Pixels:
    """This function returns the lab's sheet in red, green and blue, `zoom` times as large as `SIZE`."""
    sheet = _LabSheet(lab, zoom)
    for picture in lab.pictures:
        sheet.draw_picture(picture)
    if len(lab.pictures) == 1:
        top, _, bottom, right = lab.pictures[0].rect
        sheet.write(
            "Every palette draws this picture alike, under both rule sets.", right + 4 * GAP, (top + bottom) // 2
        )
    sheet.draw_heading()
    sheet.draw_tables()
    return np.asarray(sheet.image)


class _LabSheet:
    """This is a sheet that is being painted. Its methods take places at a zoom of 1."""

    def __init__(self, lab: Lab, zoom: float) -> None:
        self._lab = lab
        self._zoom = zoom
        self._font = ImageFont.truetype(font_path(PROPORTIONAL_FONT), _FONT_SIZE * zoom)
        self.image = Image.new("RGB", self._zoomed(*SIZE), PAPER)
        self._pen = ImageDraw.Draw(self.image)

    def _zoomed(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self._zoom), round(y * self._zoom)

    def write(self, text: str, x: float, top: float, colour: Colour = INK, align: str = "l") -> None:
        """This method writes a line of text. `align` is "l", "m" or "r", for what part of it stands at x."""
        self._pen.text(self._zoomed(x, top + LINE_HEIGHT / 2), text, colour, self._font, anchor=f"{align}m")

    def _fill(self, rect: Rect, colour: Colour) -> None:
        self.image.paste(colour, (*self._zoomed(rect.left, rect.top), *self._zoomed(rect.right, rect.bottom)))

    def _paste(self, pixels: Pixels, rect: Rect) -> None:
        """The pixels grow by a whole number and then shrink to fit, so that a dither stays even at any zoom."""
        size = self._zoomed(rect.width, rect.height)
        factor = ceil(size[0] / pixels.shape[1])
        enlarged = Image.fromarray(pixels.repeat(factor, 0).repeat(factor, 1))
        self.image.paste(enlarged.resize(size, Image.Resampling.HAMMING), self._zoomed(rect.left, rect.top))

    def draw_picture(self, picture: LabPicture) -> None:
        visual = self._lab.drawings[picture.choices[0]].planes[VISUAL]
        differing = self._lab.differences(picture)
        count = int(differing.sum())
        self._paste(marked(visual, differing) if self._lab.marking and count else EGA[visual], picture.rect)
        top, left, _, right = picture.rect
        for above, line in enumerate(reversed(picture.caption), 1):
            self.write(line, left, top - above * LINE_HEIGHT - 1, INK if count else ACCENT)
        if count:
            remark = f"{counted(count, 'pixel')} {'differs' if count == 1 else 'differ'}"
            self.write(remark, right, top - 2 * LINE_HEIGHT - 1, INK, "r")  # The upper line is never the longer.

    def draw_heading(self) -> None:
        heading = f"{self._lab.title}: the palette tables as this drawing left them ({self._lab.choice})"
        self.write(heading, GAP, HEADING_TOP, ACCENT)
        bar_top = HEADING_TOP + (LINE_HEIGHT - _BAR_HEIGHT) // 2
        for from_the_right, (state, colour) in enumerate(reversed(_STATE_COLOURS.items()), 1):
            x = SIZE[0] - from_the_right * _LEGEND_ENTRY_WIDTH
            self._fill(Rect(bar_top, x, bar_top + _BAR_HEIGHT, x + _LEGEND_BAR_WIDTH), colour)
            self.write(state, x + _LEGEND_BAR_WIDTH + GAP, HEADING_TOP)

    def draw_tables(self) -> None:
        rules = self._lab.chosen.rules
        for column in range(PALETTE_SIZE):
            top, left, _, right = cell(column)
            self.write(str(column), (left + right - _CELL_SPACING) / 2, top - LINE_HEIGHT, FAINT, "m")
        for row, name in enumerate(self._lab.table_names):
            self.write(name, GAP, cell(row * PALETTE_SIZE).top)
        for entry in self._lab.entries:
            top, left, _, right = cell(entry)
            swatch = Rect(top, left, top + _SWATCH_HEIGHT, right - _CELL_SPACING)
            self._paste(_dither(rules.pairs[entry], swatch), swatch)
            bar = Rect(swatch.bottom + 1, left, swatch.bottom + 1 + _BAR_HEIGHT, swatch.right)
            self._fill(bar, _STATE_COLOURS[rules.origins[entry].state])


def _dither(pair: int, rect: Rect) -> Pixels:
    """This function returns the pixels of a swatch of a palette entry, which has a colour in each nibble."""
    rows, columns = np.indices((rect.height // _DITHER_PIXEL, rect.width // _DITHER_PIXEL))
    odd_colour, even_colour = divmod(pair, len(EGA))
    pixels: Pixels = EGA[np.where((rows + columns) % 2, odd_colour, even_colour)]
    return pixels
