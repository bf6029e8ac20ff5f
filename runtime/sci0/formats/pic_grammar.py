"""The picture format: every operand record and every command, each stated once.

The framing loop, the bulk decoder's tables, the builder and the text form all derive from these declarations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, repeat
from typing import Any

from construct import Bitwise, Byte, Bytes, GreedyBytes, Int8sb, Int16ul, Nibble, Prefixed, Sequence

from sci0.formats.grammar import Grammar, adapt

FIRST_OPCODE, EXTENDED, END = 0xF0, 0xFE, 0xFF
PEN_SIZE, PEN_SQUARE, PEN_SPRAY = 0x07, 0x10, 0x20
PALETTE_SIZE = 40


class Op(IntEnum):
    """A command's opcode. `FE n` is 0x100 + n."""

    COLOUR = 0xF0
    COLOUR_OFF = 0xF1
    PRIORITY = 0xF2
    PRIORITY_OFF = 0xF3
    PLOT_SHORT = 0xF4
    LINE_MEDIUM = 0xF5
    LINE = 0xF6
    LINE_SHORT = 0xF7
    FILL = 0xF8
    PEN = 0xF9
    PLOT = 0xFA
    CONTROL = 0xFB
    CONTROL_OFF = 0xFC
    PLOT_MEDIUM = 0xFD
    ENTRIES = 0x100
    PALETTE = 0x101
    MONO_PALETTE = 0x102
    MONO_ENTRY = 0x103
    MONO_ENTRY_OFF = 0x104
    MONO_COLOUR = 0x105
    MONO_COLOUR_OFF = 0x106
    CEL = 0x107
    BANDS = 0x108

    @property
    def opcode(self) -> bytes:
        return bytes([EXTENDED, self & 0xFF] if self > 0xFF else [self])


class _MinusZero(int):
    """Sign and magnitude has two zeros. Real pictures use both, and a round trip must tell them apart."""


MINUS_ZERO = _MinusZero()


def _sign_and_magnitude(field: Grammar, bits: int) -> Grammar:
    sign = 1 << bits - 1

    def encode(value: int) -> int:
        if abs(value) >= sign:
            raise ValueError(value)
        return sign | -value if value < 0 or value is MINUS_ZERO else value

    return adapt(field, lambda raw: (sign - raw or MINUS_ZERO) if raw & sign else raw, encode)


@dataclass(frozen=True, eq=False)
class Record:
    """One operand. It parses to a tuple."""

    name: str
    grammar: Grammar
    relative: bool = False

    @cached_property
    def size(self) -> int:
        return self.grammar.sizeof()


def _record(name: str, *parts: Grammar) -> Record:
    return Record(name, adapt(Sequence(*parts), tuple, list))


VALUE = _record("value", Byte)
TEXTURE = _record("texture", Byte)
ENTRY = _record("entry", Byte, Byte)  # palette index, colour pair
ABSOLUTE = Record(
    "point",
    adapt(
        Bytes(3),  # the high nibbles of x and y, the low byte of x, the low byte of y
        lambda raw: (raw[0] >> 4 << 8 | raw[1], (raw[0] & 15) << 8 | raw[2]),
        lambda xy: bytes([xy[0] >> 8 << 4 | xy[1] >> 8 if xy[1] < 0x1000 else -1, xy[0] & 0xFF, xy[1] & 0xFF]),
    ),
)
MEDIUM = Record(
    "medium step",
    adapt(Sequence(_sign_and_magnitude(Byte, 8), Int8sb), lambda yx: (yx[1], yx[0]), lambda xy: [xy[1], xy[0]]),
    relative=True,
)
SHORT = Record(
    "short step",
    adapt(Bitwise(_sign_and_magnitude(Nibble, 4)[2]), tuple, list),
    relative=True,
)
PALETTE = _record("palette", Byte, Bytes(PALETTE_SIZE))  # palette number, colour pairs
BANDS = _record("band table", Bytes(14))  # the first row of each priority band
EMBEDDED_CEL = _record("cel", ABSOLUTE.grammar, Prefixed(Int16ul, GreedyBytes))  # top left corner, cel


@dataclass(frozen=True)
class Layout:
    """What follows an opcode: a block that may hold any bytes, or a run of records.

    A run is `first`, then any number of `rest`. It ends where a record would begin with an opcode byte.
    """

    first: Record | None = None
    rest: Record | None = None
    textured: bool = False  # under a spray pen, a texture precedes each record
    block: Record | None = None

    def records(self, pen: int) -> Iterator[Record]:
        """The records that may follow, in order."""
        head = self.block or self.first
        run = chain([head] if head else [], repeat(self.rest) if self.rest else [])
        if self.textured and pen & PEN_SPRAY and pen & PEN_SIZE:
            return chain.from_iterable((TEXTURE, record) for record in run)
        return run


LAYOUTS = {
    Op.COLOUR: Layout(VALUE),
    Op.PRIORITY: Layout(VALUE),
    Op.CONTROL: Layout(VALUE),
    Op.COLOUR_OFF: Layout(),
    Op.PRIORITY_OFF: Layout(),
    Op.CONTROL_OFF: Layout(),
    Op.LINE: Layout(ABSOLUTE, ABSOLUTE),
    Op.LINE_MEDIUM: Layout(ABSOLUTE, MEDIUM),
    Op.LINE_SHORT: Layout(ABSOLUTE, SHORT),
    Op.PEN: Layout(VALUE),
    Op.PLOT: Layout(ABSOLUTE, ABSOLUTE, textured=True),
    Op.PLOT_MEDIUM: Layout(ABSOLUTE, MEDIUM, textured=True),
    Op.PLOT_SHORT: Layout(ABSOLUTE, SHORT, textured=True),
    Op.FILL: Layout(ABSOLUTE, ABSOLUTE),
    Op.ENTRIES: Layout(ENTRY, ENTRY),
    Op.PALETTE: Layout(block=PALETTE),
    Op.MONO_PALETTE: Layout(block=PALETTE),
    Op.MONO_ENTRY: Layout(VALUE),
    Op.MONO_ENTRY_OFF: Layout(),
    Op.MONO_COLOUR: Layout(VALUE),
    Op.MONO_COLOUR_OFF: Layout(),
    Op.CEL: Layout(block=EMBEDDED_CEL),
    Op.BANDS: Layout(block=BANDS),
}

Operand = tuple[Any, ...]
