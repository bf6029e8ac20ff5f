"""The picture format, as one grammar. It parses and builds commands; the bulk decoder is derived from it."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from io import SEEK_CUR
from itertools import chain, repeat
from typing import Any, NamedTuple

from construct import Const, ConstructError, GreedyBytes, GreedyRange, Optional, Struct, Tell, stream_read

from sci0.errors import Sci0Error
from sci0.formats.grammar import Grammar
from sci0.formats.pic_operands import (
    ABSOLUTE,
    BANDS,
    EMBEDDED_CEL,
    ENTRY,
    MEDIUM,
    PALETTE,
    SHORT,
    TEXTURE,
    VALUE,
    Operand,
    Record,
)  # fmt: skip

FIRST_OPCODE, EXTENDED, END = 0xF0, 0xFE, 0xFF
PEN_SIZE, PEN_SQUARE, PEN_SPRAY = 0x07, 0x10, 0x20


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


class Command(NamedTuple):
    op: Op
    operands: tuple[tuple[Record, Operand], ...]


def pen_after(command: Command, pen: int) -> int:
    return command.operands[0][1][0] if command.op == Op.PEN and command.operands else pen


def takes_textures(pen: int) -> bool:
    """A spray of size 0 takes none."""
    return bool(pen & PEN_SPRAY and pen & PEN_SIZE)


class Run(NamedTuple):
    """`first`, then any number of `rest`. It ends, early too, where a record would begin with an opcode."""

    first: Record | None = None
    rest: Record | None = None
    textured: bool = False  # a texture precedes each record, if the pen takes them

    def records(self, pen: int) -> Iterator[Record]:
        run = chain([self.first] if self.first else [], repeat(self.rest) if self.rest else [])
        if self.textured and takes_textures(pen):
            return chain.from_iterable((TEXTURE, record) for record in run)
        return run


# What follows each opcode: a run, or one record that may hold any bytes.
LAYOUTS: dict[Op, Run | Record] = {
    Op.COLOUR: Run(VALUE),
    Op.PRIORITY: Run(VALUE),
    Op.CONTROL: Run(VALUE),
    Op.COLOUR_OFF: Run(),
    Op.PRIORITY_OFF: Run(),
    Op.CONTROL_OFF: Run(),
    Op.LINE: Run(ABSOLUTE, ABSOLUTE),
    Op.LINE_MEDIUM: Run(ABSOLUTE, MEDIUM),
    Op.LINE_SHORT: Run(ABSOLUTE, SHORT),
    Op.PEN: Run(VALUE),
    Op.PLOT: Run(ABSOLUTE, ABSOLUTE, textured=True),
    Op.PLOT_MEDIUM: Run(ABSOLUTE, MEDIUM, textured=True),
    Op.PLOT_SHORT: Run(ABSOLUTE, SHORT, textured=True),
    Op.FILL: Run(ABSOLUTE, ABSOLUTE),
    Op.ENTRIES: Run(ENTRY, ENTRY),
    Op.PALETTE: PALETTE,
    Op.MONO_PALETTE: PALETTE,
    Op.MONO_ENTRY: Run(VALUE),
    Op.MONO_ENTRY_OFF: Run(),
    Op.MONO_COLOUR: Run(VALUE),
    Op.MONO_COLOUR_OFF: Run(),
    Op.CEL: EMBEDDED_CEL,
    Op.BANDS: BANDS,
}


class _Command(Grammar):
    """An opcode, then its layout. It reads the parameter `pen`, and leaves it as the next command finds it."""

    def _parse(self, stream: Any, context: Any, path: str) -> Command:
        [opcode] = stream_read(stream, 1, path)
        op = Op(0x100 + stream_read(stream, 1, path)[0] if opcode == EXTENDED else opcode)
        layout, parameters = LAYOUTS[op], context["_params"]
        if isinstance(layout, Record):
            return Command(op, ((layout, layout.grammar.parse_stream(stream)),))
        operands = []
        for record in layout.records(parameters["pen"]):
            data = stream.read(record.size)
            if not data or data[0] >= FIRST_OPCODE:
                stream.seek(-len(data), SEEK_CUR)
                break
            operands.append((record, _parse_operand(record, data)))
        command = Command(op, tuple(operands))
        parameters["pen"] = pen_after(command, parameters["pen"])
        return command

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        stream.write(build_command(obj))
        return obj


COMMAND = _Command()
PICTURE = Struct(
    "commands" / GreedyRange(COMMAND),
    "end" / Tell,
    "marker" / Optional(Const(bytes([END]))),  # None if a command is unknown or cut short
    "trailer" / GreedyBytes,  # which the interpreter never reads
)


def build_command(command: Command) -> bytes:
    data = bytearray(command.op.opcode)
    for record, operand in command.operands:
        built = _build_operand(record, *operand)
        if not built or (built[0] >= FIRST_OPCODE and isinstance(LAYOUTS[command.op], Run)):
            raise Sci0Error(f"out of range: a {record.name} holds {record.holds}")
        data += built
    return bytes(data)


@lru_cache(maxsize=1 << 16)
def _parse_operand(record: Record, data: bytes) -> Operand:
    return tuple(record.grammar.parse(data))


@lru_cache(maxsize=1 << 16, typed=True)  # typed, so that MINUS_ZERO is not taken for 0
def _build_operand(record: Record, *operand: Any) -> bytes:
    try:
        return record.grammar.build(operand)
    except (ConstructError, ValueError):
        return b""
