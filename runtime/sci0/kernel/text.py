"""Measuring, wrapping and drawing text."""

import logging
from collections.abc import Iterator

import numpy as np

from sci0.arrays import Mask
from sci0.formats.font import Font
from sci0.formats.grammar import to_cp437
from sci0.formats.words import divide
from sci0.graphics.cels import stamp
from sci0.graphics.planes import HEIGHT, WIDTH, Rect
from sci0.kernel.graph import Graph

LEFT, CENTRE, RIGHT = 0, 1, -1
DEFAULT_WIDTH = 192
_CR, _LF, _SPACE = b"\r\n "
_PAPER = 0xFF


def wrap(text: bytes, font: Font, limit: int) -> Iterator[bytes]:
    """The lines into which the interpreter breaks a text (probe/text-size)."""
    start = 0
    while start < len(text):
        end, following = _break_line(text, start, font.widths, limit)
        yield text[start:end]
        start = max(following, start + 1)


def _break_line(text: bytes, start: int, widths: bytes, limit: int) -> tuple[int, int]:
    """Where the line that begins at `start` ends, and where the next begins."""
    fits, resume, width = start, start, 0  # the last break at a space
    for at in range(start, len(text) + 1):
        code = text[at] if at < len(text) else 0
        if code in (_CR, _LF, 0):
            if fits > start and width > limit:
                break
            ending = text[at : at + 3]
            paired = ending[:2] == b"\r\n" or (ending[:2] == b"\n\r" and ending != b"\n\r\n")
            return at, at + 1 + paired
        if code == _SPACE:
            if width > limit:
                break
            fits, resume = at, at + 1
        width += widths[code]
        if fits == start and width >= limit:
            # A word too long for a line is cut after the letter that reaches the edge.
            # If a space led the line, the next letter is lost.
            return at + 1, at + 1 + resume - start
    return fits, resume


def text_size(text: str, font: Font, width: int) -> tuple[int, int]:
    """Width and height. A width of 0 wraps at 192 and then shrinks to fit; a negative one does not wrap."""
    codes = to_cp437(text)
    if width < 0:
        return font.width(codes), font.height
    lines = list(wrap(codes, font, width or DEFAULT_WIDTH))
    return width or min(DEFAULT_WIDTH, max(map(font.width, lines), default=0)), len(lines) * font.height


def line_mask(line: bytes, font: Font, dim_from: int | None = None) -> Mask:
    """A line's ink. Dimming keeps every other pixel, counted from the glyph's foot and screen column `dim_from`."""
    glyphs = [font.glyphs[code] for code in line if code < len(font.glyphs)]
    mask, x = np.zeros((max(map(len, glyphs), default=0), font.width(line)), np.bool_), 0
    for glyph in glyphs:
        height, width = glyph.shape
        if dim_from is not None:
            glyph = glyph & (np.indices(glyph.shape).sum(axis=0) + height + dim_from + x & 1 == 1)
        mask[:height, x : x + width] = glyph
        x += width
    return mask


def draw_string(graph: Graph, line: bytes, font: Font) -> None:
    """Draw at the pen, and move it. Text is never clipped to its port, and wraps round the screen's sides."""
    port = graph.port
    x, y = port.left + port.x, port.top + port.y
    port.x += font.width(line)
    if not line.isascii() and (lacking := bytes(code for code in line if code > 127 and not font.widths[code])):
        logging.getLogger("sci0").warning("the font has no %r, so it is left out", lacking[:1].decode("cp437"))
    if 0 <= y < HEIGHT:
        pixels = np.where(
            line_mask(line, font, x if port.dimmed else None), np.uint8(port.colour & 15), np.uint8(_PAPER)
        )
        top, left = y + x // WIDTH, x % WIDTH
        stamp(graph.flat, pixels, _PAPER, top, left, -1, (0, 0, HEIGHT, WIDTH * HEIGHT), +port.chrome)


def text_box(graph: Graph, text: str, rect: Rect, font: Font, align: int = LEFT, show: bool = False) -> None:
    port = graph.port
    for row, line in enumerate(wrap(to_cp437(text), font, rect.width)):
        spare = rect.width - font.width(line)
        left = port.x = rect.left + (divide(spare, 2) if align == CENTRE else spare if align == RIGHT else 0)
        port.y = rect.top + row * font.height
        draw_string(graph, line, font)
        if show:
            graph.show((port.y, left, port.y + font.height, port.x))
