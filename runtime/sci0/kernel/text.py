"""This module measures, wraps and draws text."""

import logging
from functools import lru_cache

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.formats.font import Font
from sci0.formats.grammar import to_cp437
from sci0.formats.words import divide
from sci0.graphics.cels import stamp
from sci0.graphics.planes import HEIGHT, WIDTH, Rect
from sci0.kernel.graph import Graph

# Alignments.
LEFT = 0
CENTRE = 1
RIGHT = -1

DEFAULT_WIDTH = 192  # pixels, at which text wraps when it is given a width of 0
NO_WRAP = -1  # in place of a width; any negative number does the same

_CR = ord("\r")
_LF = ord("\n")
_SPACE = ord(" ")
_TRANSPARENT = 0xFF  # the value of a pixel that has no ink
_IN_FRONT = -1  # the priority with which text is drawn over everything
_TEXTS_KEPT = 256  # A game draws the same menus, status line and answers again and again.


@lru_cache(maxsize=_TEXTS_KEPT)
def wrap(text: bytes, font: Font, limit: int) -> tuple[bytes, ...]:
    """This function returns the lines into which the interpreter breaks a text of this width (probe/text-size)."""
    lines = []
    start = 0
    while start < len(text):
        end, following = _break_line(text, start, font.widths, limit)
        lines.append(text[start:end])
        start = max(following, start + 1)
    return tuple(lines)


def _break_line(text: bytes, start: int, widths: bytes, limit: int) -> tuple[int, int]:
    """This function returns where the line that begins at `start` ends, and where the next line begins."""
    fits = start  # where the line ends, if it is broken at the last space so far
    resume = start  # where the next line then begins
    width = 0
    for index in range(start, len(text) + 1):
        code = text[index] if index < len(text) else 0
        if code in (_CR, _LF, 0):
            if fits > start and width > limit:
                break
            ending = text[index : index + 3]
            paired = ending[:2] == b"\r\n" or (ending[:2] == b"\n\r" and ending != b"\n\r\n")
            return index, index + (2 if paired else 1)
        if code == _SPACE:
            if width > limit:
                break
            fits = index
            resume = index + 1
        width += widths[code]
        if fits == start and width >= limit:
            # A word too long for a line is cut after the character that reaches the edge.
            # If a space led the line, the next character is lost.
            return index + 1, index + 1 + resume - start
    return fits, resume


def text_size(text: str, font: Font, width: int) -> tuple[int, int]:
    """TextSize returns a text's width and height. A width of 0 wraps at DEFAULT_WIDTH, and then shrinks to fit."""
    codes = to_cp437(text)
    if width < 0:
        return font.width(codes), font.height
    lines = wrap(codes, font, width or DEFAULT_WIDTH)
    if not width:
        width = min(DEFAULT_WIDTH, max(map(font.width, lines), default=0))
    return width, len(lines) * font.height


def line_mask(line: bytes, font: Font, dim_from: int | None = None) -> Mask:
    """This function returns the pixels of a line that have ink.

    With `dim_from`, the screen's column at which the line begins, it is dimmed: every other pixel is left out, counted
    from that column and from each glyph's foot.
    """
    heights = line.translate(font.heights)
    columns = np.frombuffer(b"".join([font.columns[code] for code in line]), np.bool_)
    mask: Mask = columns.reshape(font.width(line), font.tallest).T[: max(heights, default=0)].copy()
    if dim_from is not None and line:
        feet = np.repeat(list(heights), list(line.translate(font.widths)))
        mask &= np.indices(mask.shape).sum(axis=0) + feet + dim_from & 1 == 1
    return mask


@lru_cache(maxsize=_TEXTS_KEPT)
def _line_pixels(line: bytes, font: Font, dim_from: int | None, colour: int) -> Pixels:
    return np.where(line_mask(line, font, dim_from), np.uint8(colour), np.uint8(_TRANSPARENT))


def draw_string(graph: Graph, line: bytes, font: Font) -> None:
    """This function draws at the pen, and moves it. Text is not clipped to its port, and wraps round the screen."""
    port = graph.port
    x, y = port.left + port.x, port.top + port.y
    port.x += font.width(line)
    if not line.isascii() and (lacking := bytes(code for code in line if code > 127 and not font.widths[code])):
        logging.getLogger("sci0").warning("the font has no %r, so it is left out", lacking[:1].decode("cp437"))
    if 0 <= y < HEIGHT:
        pixels = _line_pixels(line, font, x if port.dimmed else None, port.colour & 15)
        rows_down, left = divmod(x, WIDTH)
        unclipped = (0, 0, HEIGHT, WIDTH * HEIGHT)
        stamp(graph.flat, pixels, _TRANSPARENT, y + rows_down, left, _IN_FRONT, unclipped, int(port.chrome))


def text_box(graph: Graph, text: str, rect: Rect, font: Font, align: int = LEFT, show: bool = False) -> None:
    """This function wraps a text to a rectangle's width and draws it there, even beyond the rectangle's bottom."""
    port = graph.port
    for row, line in enumerate(wrap(to_cp437(text), font, rect.width)):
        spare = rect.width - font.width(line)
        left = rect.left
        if align == CENTRE:
            left += divide(spare, 2)
        elif align == RIGHT:
            left += spare
        port.x = left
        port.y = rect.top + row * font.height
        draw_string(graph, line, font)
        if show:
            graph.show((port.y, left, port.y + font.height, port.x))
