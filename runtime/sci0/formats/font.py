"""A font has a glyph, which is a bitmap, for each character of code page 437 up to some last one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from construct import Byte, Bytes, Int16ul, Padding, Rebuild, Struct, len_, this

from sci0.arrays import Mask
from sci0.formats.grammar import OffsetTable, adapt, parse

_CODES = 256  # a character is one byte


@dataclass(frozen=True, eq=False)
class Font:
    """A Font is a parsed font, whose glyphs are in the order of their characters' codes."""

    height: int  # pixels from one line of text to the next
    glyphs: list[Mask]

    @cached_property
    def widths(self) -> bytes:
        """This table, for `bytes.translate`, has the width of each character. One that the font lacks has width 0."""
        return bytes(glyph.shape[1] for glyph in self.glyphs).ljust(_CODES, b"\0")

    @cached_property
    def heights(self) -> bytes:
        """This table is like `widths`, and has the height of each character."""
        return bytes(map(len, self.glyphs)).ljust(_CODES, b"\0")

    @cached_property
    def tallest(self) -> int:
        return max(self.heights)

    @cached_property
    def columns(self) -> list[bytes]:
        """These are each character's pixels, column after column, and as high as the tallest glyph."""
        columns = [b""] * _CODES
        for code, glyph in enumerate(self.glyphs[:_CODES]):
            padded = np.zeros((glyph.shape[1], self.tallest), np.bool_)
            padded[:, : len(glyph)] = glyph.T
            columns[code] = padded.tobytes()
        return columns

    def width(self, text: bytes) -> int:
        """This method returns the width of a text in pixels."""
        return sum(text.translate(self.widths))


def _unpack(width: int, height: int, rows: bytes) -> Mask:
    """This function unpacks a glyph, each row of which is padded to whole bytes."""
    packed = np.frombuffer(rows, np.uint8).reshape(height, (width + 7) // 8)
    return np.unpackbits(packed, axis=1, count=width).astype(np.bool_)


GLYPH = adapt(
    Struct("width" / Byte, "height" / Byte, "rows" / Bytes((this.width + 7) // 8 * this.height)),
    lambda glyph: _unpack(glyph.width, glyph.height, glyph.rows),
    lambda mask: {"width": mask.shape[1], "height": mask.shape[0], "rows": np.packbits(mask, axis=1).tobytes()},
)
FONT = adapt(
    Struct(
        Padding(2),
        "count" / Rebuild(Int16ul, len_(this.glyphs)),
        "height" / Int16ul,
        "glyphs" / OffsetTable(lambda font: min(font.count, _CODES), GLYPH),
    ),
    lambda font: Font(font.height, font.glyphs),
    lambda font: {"height": font.height, "glyphs": font.glyphs},
)


def parse_font(data: bytes) -> Font:
    font: Font = parse(FONT, data, "font")
    return font
