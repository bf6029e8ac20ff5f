"""Fonts: one bitmap for each code of code page 437."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from construct import Byte, Bytes, Int16ul, Padding, Rebuild, Struct, len_, this

from sci0.arrays import Mask
from sci0.formats.grammar import OffsetTable, adapt, parse


@dataclass(frozen=True, eq=False)
class Font:
    height: int  # from one line to the next
    glyphs: list[Mask]

    @cached_property
    def widths(self) -> bytes:
        """The advance of each code, as a table for `bytes.translate`. A code that the font lacks has none."""
        return bytes(glyph.shape[1] for glyph in self.glyphs).ljust(256, b"\0")

    def width(self, text: bytes) -> int:
        return sum(text.translate(self.widths))


def _unpack(width: int, height: int, rows: bytes) -> Mask:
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
        "glyphs" / OffsetTable(lambda font: min(font.count, 256), GLYPH),
    ),
    lambda font: Font(font.height, font.glyphs),
    lambda font: {"height": font.height, "glyphs": font.glyphs},
)


def parse_font(data: bytes) -> Font:
    font: Font = parse(FONT, data, "font")
    return font
