"""This is the picture format, as one grammar that both parses and builds.

A picture is a list of commands and an end marker. A command is an opcode and its operands. Most commands have no count
of operands: they run on until a byte from F0 up, which is the next opcode.
"""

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
)

FIRST_OPCODE = 0xF0  # a lower byte is an operand
EXTENDED = 0xFE  # the next byte is the rest of the opcode
END = 0xFF
FIRST_EXTENDED_OP = 0x100  # in Op, the opcode FE n is this plus n

# These are the parts of a pen's byte.
PEN_SIZE = 0x07
PEN_SQUARE = 0x10
PEN_SPRAY = 0x20


class Op(IntEnum):
    """An Op is a command's opcode, as one number even if it takes two bytes."""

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
        """These are the bytes that stand for the command in a picture."""
        return bytes([EXTENDED, self - FIRST_EXTENDED_OP] if self >= FIRST_EXTENDED_OP else [self])


class Command(NamedTuple):
    """A Command is an opcode and its operands, each with the record that says how it is stored."""

    op: Op
    operands: tuple[tuple[Record, Operand], ...]


def pen_after(command: Command, pen: int) -> int:
    """This function returns the pen in force after a command, given the pen before it."""
    return command.operands[0][1][0] if command.op == Op.PEN and command.operands else pen


def takes_textures(pen: int) -> bool:
    """A pen takes a texture before each point if it is a spray, unless its size is 0."""
    return bool(pen & PEN_SPRAY and pen & PEN_SIZE)


class Run(NamedTuple):
    """A run describes a command's row of operands: one record `first`, and then any number of `rest`.

    It ends wherever a record would begin with an opcode, even before `first`.
    """

    first: Record | None = None
    rest: Record | None = None
    textured: bool = False  # a texture precedes each record, if the pen takes them

    def records(self, pen: int) -> Iterator[Record]:
        """This method returns the records that may follow under a pen. There is no end to them if there is a `rest`."""
        run = chain([self.first] if self.first else [], repeat(self.rest) if self.rest else [])
        if self.textured and takes_textures(pen):
            return chain.from_iterable((TEXTURE, record) for record in run)
        return run


# Each opcode is followed by a run, or by one record that may hold any bytes.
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


class _CommandGrammar(Grammar):
    """This grammar reads one command. It takes the parameter `pen`, and updates it for the next command."""

    def _parse(self, stream: Any, context: Any, path: str) -> Command:
        [opcode] = stream_read(stream, 1, path)
        op = Op(FIRST_EXTENDED_OP + stream_read(stream, 1, path)[0] if opcode == EXTENDED else opcode)
        layout = LAYOUTS[op]
        parameters = context["_params"]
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


COMMAND = _CommandGrammar()
PICTURE = Struct(
    "commands" / GreedyRange(COMMAND),
    "end" / Tell,
    "marker" / Optional(Const(bytes([END]))),  # None if a command is unknown or cut short
    "trailer" / GreedyBytes,  # which the interpreter never reads
)


def build_command(command: Command) -> bytes:
    """This function returns a command's bytes, or refuses an operand that its record cannot hold."""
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
    """This function returns an operand's bytes, or no bytes if it is out of range."""
    try:
        return record.grammar.build(operand)
    except (ConstructError, ValueError):
        return b""
