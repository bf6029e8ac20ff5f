"""A mouse cursor is stored as two masks of 16 by 16 bits."""

from dataclasses import dataclass

import numpy as np
from construct import Bytes, Int16ul, Padding, Struct

from sci0.arrays import Mask
from sci0.formats.grammar import adapt, parse

SIZE = 16  # pixels, across and down


@dataclass(frozen=True, eq=False)
class Cursor:
    """A Cursor is a parsed cursor. A pixel that is in neither mask is black."""

    transparent: Mask  # the screen shows through, unless the pixel is also white
    white: Mask
    centred: bool = False  # the hot spot is the middle, not the top left corner


_MASK = adapt(
    Bytes(2 * SIZE),  # a little-endian word a row, leftmost pixel in the high bit
    lambda rows: np.unpackbits(np.frombuffer(rows, "<u2").astype(">u2").view(np.uint8)).reshape(SIZE, SIZE) > 0,
    lambda mask: np.packbits(mask).view(">u2").astype("<u2").tobytes(),
)
CURSOR = adapt(
    Struct(Padding(2), "centred" / Int16ul, "transparent" / _MASK, "white" / _MASK),
    lambda cursor: Cursor(cursor.transparent, cursor.white, bool(cursor.centred)),
    vars,
)


def parse_cursor(data: bytes) -> Cursor:
    cursor: Cursor = parse(CURSOR, data, "cursor")
    return cursor
