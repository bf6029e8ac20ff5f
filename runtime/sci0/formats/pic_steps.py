"""The bulk decoder: a picture's bytes to one table of steps, by tables derived from the grammar."""

from functools import cache
from typing import Any

import numpy as np

from sci0.arrays import Ints, Pixels
from sci0.errors import Sci0Error
from sci0.formats import pic_grammar as grammar
from sci0.formats.pic_grammar import END, EXTENDED, FIRST_OPCODE, LAYOUTS, PEN_SIZE, PEN_SPRAY, Op
from sci0.jit import Loop

# A step is one operand of one command. X and Y hold a point (relative ones resolved), a value in X,
# a palette index and its colour pair, or in X the offset of a block.
OP, COMMAND, X, Y, TEXTURE = range(5)

_RECORDS = (grammar.VALUE, grammar.ENTRY, grammar.ABSOLUTE, grammar.MEDIUM, grammar.SHORT)
_KNOWN, _FIRST, _REST, _TEXTURED, _BLOCK, _PREFIXED = range(6)
_SIZE, _RELATIVE = range(2)
_DONE, _TRUNCATED, _UNKNOWN = range(3)
_PEN = int(Op.PEN)


class MalformedPicture(Sci0Error):
    def __init__(self, problem: str, command: int, offset: int) -> None:
        super().__init__(f"command {command} at byte {offset}: {problem}")
        self.problem, self.command, self.offset = problem, command, offset


def decode(data: bytes, compiled: bool) -> tuple[Ints, Ints]:
    """The steps, and the offset of each command followed by that of the end marker."""
    steps, offsets = np.empty((len(data), 5), np.int32), np.empty(len(data) + 1, np.int32)
    if compiled:
        status, commands, count = _frame(np.frombuffer(data, np.uint8), *_tables(), steps, offsets)
    else:
        views: Any = [array.data for array in (*_tables(), steps, offsets)]  # quicker than numpy, item by item
        status, commands, count = _frame.plain(data, *views)
    if status != _DONE:
        offset = int(offsets[commands])
        raise MalformedPicture(_problem(data, status, offset), commands, offset)
    return steps[:count], offsets[: commands + 1]


def _problem(data: bytes, status: int, offset: int) -> str:
    if data.startswith((b"\x26\x00", b"\x0e\x00")) or Op.MONO_PALETTE.opcode + bytes(range(48)) in data:
        return "this is a VGA picture; sci0 draws SCI0's 16-colour pictures"
    if status == _TRUNCATED:
        return f"truncated picture: the data ends after {len(data)} bytes, before the end marker FF"
    return f"unknown opcode {data[offset : offset + 1 + (data[offset] == EXTENDED)].hex(' ').upper()}"


@cache
def _tables() -> tuple[Ints, Ints, Ints]:
    """The layouts and records as numbers. A record's fields are sums of what each of its bytes parses to alone."""
    layouts = np.zeros((0x200, 6), np.int32)
    for op, layout in LAYOUTS.items():
        first, rest = (_RECORDS.index(record) if record else -1 for record in (layout.first, layout.rest))
        prefixed = layout.block is grammar.EMBEDDED_CEL
        block = (
            len(grammar.EMBEDDED_CEL.grammar.build(((0, 0), b""))) if prefixed else layout.block and layout.block.size
        )
        layouts[op] = True, first, rest, layout.textured, block or 0, prefixed
    shapes = np.array([(record.size, record.relative) for record in _RECORDS], np.int32)
    parts = np.zeros((len(_RECORDS), 3, 256, 2), np.int32)
    for index, record in enumerate(_RECORDS):
        for position in range(record.size):
            probes = np.zeros((256, record.size), np.uint8)
            probes[:, position] = range(256)
            values = np.array(record.grammar[256].parse(probes.tobytes()))
            parts[index, position, :, : values.shape[1]] = values
    return layouts, shapes, parts


@Loop
def _frame(
    data: bytes | Pixels, layouts: Ints, shapes: Ints, parts: Ints, steps: Ints, offsets: Ints
) -> tuple[int, int, int]:
    """Returns a status, and the numbers of whole commands and steps."""
    size = len(data)
    at = commands = count = pen = 0
    while True:
        offsets[commands] = at
        if at >= size or (data[at] == EXTENDED and at + 1 == size):
            return _TRUNCATED, commands, count
        op = data[at] + 0
        at += 1
        if op == END:
            return _DONE, commands, count
        if op == EXTENDED:
            op = 0x100 + data[at]
            at += 1
        if not layouts[op, _KNOWN]:
            return _UNKNOWN, commands, count
        record = layouts[op, _FIRST]
        textured = layouts[op, _TEXTURED] != 0 and pen & PEN_SPRAY != 0 and pen & PEN_SIZE != 0
        x, y, texture = at, 0, 0
        lone = record < 0  # a command without a run still makes one step
        if lone:
            at += layouts[op, _BLOCK]
            if layouts[op, _PREFIXED] and at <= size:
                at += data[at - 2] + 256 * data[at - 1]
        while lone or (record >= 0 and at < size and data[at] < FIRST_OPCODE):
            if textured:
                texture = data[at] + 0
                at += 1
                if at < size and data[at] >= FIRST_OPCODE:
                    break
            if at + (0 if lone else shapes[record, _SIZE]) > size:
                return _TRUNCATED, commands, count
            if not lone:
                if not shapes[record, _RELATIVE]:
                    x = y = 0
                for position in range(shapes[record, _SIZE]):
                    x += parts[record, position, data[at], 0]
                    y += parts[record, position, data[at], 1]
                    at += 1
            if op == _PEN:
                pen = x
            steps[count, OP] = op
            steps[count, COMMAND] = commands
            steps[count, X] = x
            steps[count, Y] = y
            steps[count, TEXTURE] = texture
            count += 1
            record, lone = layouts[op, _REST], False
        commands += 1
