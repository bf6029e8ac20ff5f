"""The bulk decoder: a picture's bytes to one table of steps, by the grammar turned into numbers."""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Mask, Pixels
from sci0.formats.pic_grammar import EXTENDED, FIRST_OPCODE, LAYOUTS, Op, Run, takes_textures
from sci0.formats.pic_operands import ABSOLUTE, EMBEDDED_CEL, ENTRY, MEDIUM, SHORT, VALUE, Record
from sci0.jit import Loop, helper

# A step is one operand of one command. X and Y hold a point (relative ones resolved), a value in X,
# a palette index and its colour pair, or in X the offset of a record that stands alone.
OP, COMMAND, X, Y, TEXTURE = range(5)

_RECORDS = (VALUE, ENTRY, ABSOLUTE, MEDIUM, SHORT)  # those of runs, which the tables know by their place here
_NO_RECORD = -1

# What follows an opcode: a run, or else `size` bytes, of which the last two may count yet more.
_LAYOUT = np.dtype(
    [("known", "?"), ("first", "i1"), ("rest", "i1"), ("textured", "?"), ("size", "i1"), ("counted", "?")]
)
_SHAPE = np.dtype([("size", "i1"), ("relative", "?")])

_Row: TypeAlias = Any  # numba reads a row's fields as attributes


class _Tables(NamedTuple):
    layouts: NDArray[np.void]  # by Op
    shapes: NDArray[np.void]  # by record
    shares: Ints  # by record, position and byte: what that byte adds to X and to Y
    takes_textures: Mask  # by pen


def decode(data: bytes) -> tuple[Ints, Ints]:
    """The steps of all the commands that can be read, and the offset of each followed by that of whatever is next."""
    steps, offsets = np.empty((len(data), 5), np.int32), np.empty(len(data) + 1, np.int32)
    commands, count = _frame(np.frombuffer(data, np.uint8), _tables(), steps, offsets)
    return steps[:count], offsets[: commands + 1]


@cache
def _tables() -> _Tables:
    layouts = np.zeros(0x200, _LAYOUT)
    for op, layout in LAYOUTS.items():
        if isinstance(layout, Run):
            first, rest = (_RECORDS.index(each) if each else _NO_RECORD for each in (layout.first, layout.rest))
            layouts[op] = True, first, rest, layout.textured, 0, False
        else:
            counted = layout is EMBEDDED_CEL
            size = len(layout.grammar.build(((0, 0), b""))) if counted else layout.size
            layouts[op] = True, _NO_RECORD, _NO_RECORD, False, size, counted
    shapes = np.array([(record.size, record.relative) for record in _RECORDS], _SHAPE)
    shares = np.zeros((len(_RECORDS), shapes["size"].max(), 256, 2), np.int32)
    for index, record in enumerate(_RECORDS):
        for position in range(record.size):
            shares[index, position] = _shares(record, position)
    return _Tables(layouts, shapes, shares, np.array([takes_textures(pen) for pen in range(256)]))


def _shares(record: Record, position: int) -> Ints:
    """What each byte parses to at this position, among zeros.

    Parsing all 256 would slow the start. Under the same top bit, which may be a sign, a byte's nibbles just add up.
    """
    byte = np.arange(256)
    high, low, sign = byte & 0xF0, byte & 0x8F, byte & 0x80
    asked = byte[(byte == high) | (byte == low)]
    probes = np.zeros((len(asked), record.size), np.uint8)
    probes[:, position] = asked
    answers = np.array(record.grammar[len(asked)].parse(probes.tobytes()))
    parsed = np.zeros((256, 2), np.int32)
    parsed[asked, : answers.shape[1]] = answers
    shares: Ints = parsed[high] + parsed[low] - parsed[sign]
    return shares


@Loop
def _frame(data: Pixels, tables: _Tables, steps: Ints, offsets: Ints) -> tuple[int, int]:
    """Returns the numbers of whole commands and of steps."""
    at = command = count = pen = offsets[0] = 0
    while at < len(data):
        op, at = data[at], at + 1
        if op == EXTENDED and at < len(data):
            op, at = 0x100 + data[at], at + 1
        layout: _Row = tables.layouts[op]
        if not layout.known:  # the end marker, or a fault
            break
        if layout.first == _NO_RECORD:  # a command without a run still makes one step
            _put(steps, count, op, command, at, 0, 0)
            at, count = at + layout.size, count + 1
            if layout.counted and at <= len(data):
                at += data[at - 2] + 256 * data[at - 1]
        else:
            first_step = count
            at, count = _run(data, at, tables, op, pen, command, steps, count)
            if op == Op.PEN and count > first_step:
                pen = steps[first_step, X]
        if at > len(data):
            break
        command += 1
        offsets[command] = at
    return command, count


@helper
def _run(
    data: Pixels, at: int, tables: _Tables, op: int, pen: int, command: int, steps: Ints, count: int
) -> tuple[int, int]:
    """Add a step for each operand. Returns the run's end, past the data's if it is cut short, and the count."""
    layout: _Row = tables.layouts[op]
    record, textured = layout.first, layout.textured and tables.takes_textures[pen]
    x = y = texture = 0
    while record != _NO_RECORD and _goes_on(data, at):
        if textured:
            texture, at = data[at], at + 1
            if not _goes_on(data, at):
                break
        shape: _Row = tables.shapes[np.uint64(record)]
        if at + shape.size > len(data):
            return at + shape.size, count
        if not shape.relative:
            x = y = 0
        for position in range(shape.size):
            share = tables.shares[np.uint64(record), position, data[np.uint64(at)]]
            x, y, at = x + share[0], y + share[1], at + 1
        _put(steps, count, op, command, x, y, texture)
        record, count = layout.rest, count + 1
    return at, count


@helper
def _goes_on(data: Pixels, at: int) -> bool:
    return at < len(data) and data[np.uint64(at)] < FIRST_OPCODE


@helper
def _put(steps: Ints, step: int, op: int, command: int, x: int, y: int, texture: int) -> None:
    row = steps[np.uint64(step)]
    row[OP], row[COMMAND], row[X], row[Y], row[TEXTURE] = op, command, x, y, texture
