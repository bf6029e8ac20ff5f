"""These are the operands of a picture's commands. Each kind is a record, which parses to a tuple."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from construct import Bitwise, Byte, Bytes, GreedyBytes, Int8sb, Int16ul, Nibble, Prefixed, Sequence

from sci0.formats.grammar import Grammar, adapt

PALETTE_SIZE = 40  # colour pairs
_COORDINATES = 1 << 12  # a point has twelve bits each for x and y

Operand = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Record:
    """A Record is one kind of operand: how it is stored, and what messages say about it."""

    name: str
    holds: str  # its range, for messages
    grammar: Grammar
    relative: bool = False  # to the point before it

    @cached_property
    def size(self) -> int:
        return self.grammar.sizeof()


class _MinusZero(int):
    """This is the number -0, which a field with a sign bit can hold as well as 0.

    Real pictures use both zeros, and a picture must build back to the same bytes.
    """


MINUS_ZERO = _MinusZero()


def _sign_and_magnitude(field: Grammar, bits: int) -> Grammar:
    """This function makes a signed number of a field whose top bit is the sign and whose other bits are the size."""
    sign = 1 << bits - 1

    def decode(raw: int) -> int:
        if raw == sign:
            return MINUS_ZERO
        return sign - raw if raw & sign else raw

    def encode(value: int) -> int:
        if abs(value) >= sign:
            raise ValueError(value)
        return sign | -value if value < 0 or value is MINUS_ZERO else value

    return adapt(field, decode, encode)


def _tuple(*parts: Grammar) -> Grammar:
    return adapt(Sequence(*parts), tuple, list)


def _decode_point(raw: bytes) -> tuple[int, int]:
    """This function returns the x and the y of a stored point.

    A point is three bytes: the high four bits of x and of y, the low byte of x, and the low byte of y.
    """
    return raw[0] >> 4 << 8 | raw[1], (raw[0] & 15) << 8 | raw[2]


def _encode_point(point: tuple[int, int]) -> bytes:
    x, y = point
    if not (0 <= x < _COORDINATES and 0 <= y < _COORDINATES):
        raise ValueError(point)
    return bytes([x >> 8 << 4 | y >> 8, x & 0xFF, y & 0xFF])


_POINT = adapt(Bytes(3), _decode_point, _encode_point)
_DY_THEN_DX = adapt(Sequence(_sign_and_magnitude(Byte, 8), Int8sb), lambda yx: (yx[1], yx[0]), lambda xy: xy[::-1])
_DX_THEN_DY = adapt(Bitwise(_sign_and_magnitude(Nibble, 4)[2]), tuple, list)

# These come in runs, where a first byte from F0 up would be the next opcode. That is what narrows their ranges.
VALUE = Record("value", "0 to 239", _tuple(Byte))
TEXTURE = Record("texture", "0 to 239", _tuple(Byte))
ENTRY = Record("entry", "an index of 0 to 239 and a pair of 00 to FF", _tuple(Byte, Byte))
ABSOLUTE = Record("point", "x 0 to 3839 and y 0 to 4095", _POINT)
MEDIUM = Record("medium step", "dx -128 to 127 and dy -111 to 127", _DY_THEN_DX, relative=True)
SHORT = Record("short step", "dx -6 to 7 and dy -7 to 7", _DX_THEN_DY, relative=True)

# These stand alone, and may hold any bytes.
PALETTE = Record("palette", "a number of 0 to 255 and 40 pairs", _tuple(Byte, Bytes(PALETTE_SIZE)))
BANDS = Record("band table", "14 rows", _tuple(Bytes(14)))  # the first row of each priority band
EMBEDDED_CEL = Record("cel", "a point and up to 65,535 bytes", _tuple(_POINT, Prefixed(Int16ul, GreedyBytes)))
