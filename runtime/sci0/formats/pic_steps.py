"""This is the fast decoder, which turns a picture's bytes into one table of steps.

A step is one operand of one command, such as one point of a line. A command without a run of operands is one step.
Drawing, the checks and pixel history all read this table.

The grammar is too slow for drawing, but the format should be stated only once. So the decoder's compiled loop knows no
operand's layout. It reads tables, which are made on first use by asking the grammar what each byte means.
"""

from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Mask, Pixels, TwoD
from sci0.formats.pic_grammar import EXTENDED, FIRST_EXTENDED_OP, FIRST_OPCODE, LAYOUTS, Op, Run, takes_textures
from sci0.formats.pic_operands import ABSOLUTE, EMBEDDED_CEL, ENTRY, MEDIUM, SHORT, VALUE, Record
from sci0.jit import Loop, helper

# These are the columns of the table of steps. What X and Y hold depends on the operand:
#   a point                      its x and y, even if it was stored as a change from the point before
#   a value                      the value, in X
#   a palette entry              its index and its colour pair
#   a record that stands alone   its offset in the picture, in X
_COLUMNS = 5
OP, COMMAND, X, Y, TEXTURE = range(_COLUMNS)

_BYTE_VALUES = 256

_RECORDS = (VALUE, ENTRY, ABSOLUTE, MEDIUM, SHORT)  # those of runs, which the tables know by their place here
_NO_RECORD = -1

# An opcode is followed by a run, or else by `size` bytes, of which the last two may count yet more.
_LAYOUT = np.dtype(
    [("known", "?"), ("first", "i1"), ("rest", "i1"), ("textured", "?"), ("size", "i1"), ("counted", "?")]
)
_SHAPE = np.dtype([("size", "i1"), ("relative", "?")])

_Row: TypeAlias = Any  # numba reads a row's fields as attributes


class _Tables(NamedTuple):
    """These tables are the grammar, turned into numbers that a compiled loop can read."""

    layouts: Annotated[NDArray[np.void], _LAYOUT]  # by Op
    shapes: Annotated[NDArray[np.void], _SHAPE]  # by record
    contributions: Annotated[Ints, 4]  # by record, position and byte: what that byte adds to X and to Y
    takes_textures: Mask  # by pen


def decode(data: bytes) -> tuple[Ints, Ints]:
    """This function returns the steps of all the commands that can be read, and the offset of each command.

    One more offset follows, where decoding stopped. In an undamaged picture, the end marker is there.
    """
    steps = np.empty((len(data), _COLUMNS), np.int32)
    offsets = np.empty(len(data) + 1, np.int32)
    commands, count = _decode_commands(np.frombuffer(data, np.uint8), _tables(), steps, offsets)
    return steps[:count], offsets[: commands + 1]


@cache
def _tables() -> _Tables:
    layouts = np.zeros(FIRST_EXTENDED_OP + _BYTE_VALUES, _LAYOUT)
    for op, layout in LAYOUTS.items():
        if isinstance(layout, Run):
            first, rest = (_RECORDS.index(record) if record else _NO_RECORD for record in (layout.first, layout.rest))
            layouts[op] = True, first, rest, layout.textured, 0, False
        else:
            counted = layout is EMBEDDED_CEL
            size = len(layout.grammar.build(((0, 0), b""))) if counted else layout.size
            layouts[op] = True, _NO_RECORD, _NO_RECORD, False, size, counted
    shapes = np.array([(record.size, record.relative) for record in _RECORDS], _SHAPE)
    contributions = np.zeros((len(_RECORDS), shapes["size"].max(), _BYTE_VALUES, 2), np.int32)
    for index, record in enumerate(_RECORDS):
        for position in range(record.size):
            contributions[index, position] = _contributions(record, position)
    return _Tables(layouts, shapes, contributions, np.array([takes_textures(pen) for pen in range(_BYTE_VALUES)]))


def _contributions(record: Record, position: int) -> Ints:
    """This function returns what each byte adds to X and to Y when it stands at one position of a record.

    To find that out, it parses a record that is all zeros except for that byte. Doing so for all 256 values would slow
    the start, so a byte's high half and low half are parsed apart, and their results are added. Both halves keep the
    byte's top bit, because that may be a sign.
    """
    byte = np.arange(_BYTE_VALUES)
    high = byte & 0xF0
    low = byte & 0x8F  # with the top bit
    sign = byte & 0x80
    asked = byte[(byte == high) | (byte == low)]
    probes = np.zeros((len(asked), record.size), np.uint8)
    probes[:, position] = asked
    answers = np.array(record.grammar[len(asked)].parse(probes.tobytes()))
    parsed = np.zeros((_BYTE_VALUES, 2), np.int32)
    parsed[asked, : answers.shape[1]] = answers
    contributions: Ints = parsed[high] + parsed[low] - parsed[sign]
    return contributions


@Loop
def _decode_commands(data: Pixels, tables: _Tables, steps: TwoD[Ints], offsets: Ints) -> tuple[int, int]:
    """This loop fills in `steps` and `offsets`, and returns the numbers of whole commands and of steps."""
    at = command = count = pen = offsets[0] = 0
    while at < len(data):
        op = data[at]
        at += 1
        if op == EXTENDED and at < len(data):
            op = FIRST_EXTENDED_OP + data[at]
            at += 1
        layout: _Row = tables.layouts[op]
        if not layout.known:  # the end marker, or an unknown opcode
            break
        if layout.first == _NO_RECORD:  # a command without a run still makes one step
            _put_step(steps, count, op, command, at, 0, 0)
            at += layout.size
            count += 1
            if layout.counted and at <= len(data):
                at += data[at - 2] + _BYTE_VALUES * data[at - 1]
        else:
            first_step = count
            at, count = _decode_run(data, at, tables, op, pen, command, steps, count)
            if op == Op.PEN and count > first_step:
                pen = steps[first_step, X]
        if at > len(data):
            break
        command += 1
        offsets[command] = at
    return command, count


@helper
def _decode_run(
    data: Pixels, at: int, tables: _Tables, op: int, pen: int, command: int, steps: Ints, count: int
) -> tuple[int, int]:
    """This function adds a step for each operand of a run, and returns where the run ends and the count of steps.

    The end lies past the end of the data if the run is cut short.
    """
    layout: _Row = tables.layouts[op]
    record = layout.first
    textured = layout.textured and tables.takes_textures[pen]
    x = y = texture = 0
    while record != _NO_RECORD and _is_operand(data, at):
        if textured:
            texture = data[at]
            at += 1
            if not _is_operand(data, at):
                break
        shape: _Row = tables.shapes[np.uint64(record)]
        if at + shape.size > len(data):
            return at + shape.size, count
        if not shape.relative:
            x = y = 0
        for position in range(shape.size):
            contribution = tables.contributions[np.uint64(record), position, data[np.uint64(at)]]
            x += contribution[0]
            y += contribution[1]
            at += 1
        _put_step(steps, count, op, command, x, y, texture)
        record = layout.rest
        count += 1
    return at, count


@helper
def _is_operand(data: Pixels, at: int) -> bool:
    return at < len(data) and data[np.uint64(at)] < FIRST_OPCODE


@helper
def _put_step(steps: Ints, step: int, op: int, command: int, x: int, y: int, texture: int) -> None:
    row = steps[np.uint64(step)]
    row[OP], row[COMMAND], row[X], row[Y], row[TEXTURE] = op, command, x, y, texture
