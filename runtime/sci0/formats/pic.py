"""Pictures as typed values, and the grammar that parses and builds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from construct import ConstructError

from sci0.arrays import Ints
from sci0.errors import Sci0Error
from sci0.formats.container import parse_patch, patch_kind
from sci0.formats.grammar import Grammar
from sci0.formats.pic_grammar import END, FIRST_OPCODE, LAYOUTS, Op, Operand, Record
from sci0.formats.pic_steps import COMMAND, OP, X, decode

MAX_PICTURE_BYTES = 1 << 18

_RANGES = {
    "value": "0 to 239",
    "texture": "0 to 239",
    "entry": "an index of 0 to 239 and a pair of 00 to FF",
    "point": "x 0 to 3839 and y 0 to 4095",
    "medium step": "dx -128 to 127 and dy -111 to 127",
    "short step": "dx -6 to 7 and dy -7 to 7",
    "palette": "a number of 0 to 255 and 40 pairs",
    "band table": "14 rows",
    "cel": "a point and up to 65,535 bytes",
}


class Command(NamedTuple):
    op: Op
    operands: tuple[tuple[Record, Operand], ...]


@dataclass(frozen=True, eq=False)
class Picture:
    data: bytes
    steps: Ints  # a row for each operand; pic_steps names the columns
    offsets: Ints  # where each command begins, then where the end marker is

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def trailer(self) -> bytes:
        """Bytes after the end marker, which the interpreter never reads."""
        return self.data[self.offsets[-1] + 1 :]

    def command(self, number: int) -> Command:
        return _parse_command(self.data[self.offsets[number] : self.offsets[number + 1]], self._pens[number])

    @property
    def commands(self) -> list[Command]:
        return [self.command(number) for number in range(len(self))]

    @cached_property
    def _pens(self) -> list[int]:
        """The pen that each command finds, on which its framing depends."""
        changes = self.steps[self.steps[:, OP] == Op.PEN]
        return np.append(0, changes[:, X])[changes[:, COMMAND].searchsorted(np.arange(len(self)))].tolist()  # type: ignore[no-any-return]


def pen_after(command: Command, pen: int) -> int:
    return command.operands[0][1][0] if command.op == Op.PEN and command.operands else pen


@lru_cache(maxsize=1 << 16)
def _parse_operand(record: Record, data: bytes) -> Operand:
    return tuple(record.grammar.parse(data))


def _parse_command(data: bytes, pen: int) -> Command:
    op = Op(data[0] if data[0] in LAYOUTS else 0x100 + data[1])
    layout, at, operands = LAYOUTS[op], len(op.opcode), []
    for record in layout.records(pen):
        if at == len(data):
            break
        end = len(data) if layout.block else at + record.size
        operands.append((record, _parse_operand(record, data[at:end])))
        at = end
    return Command(op, tuple(operands))


@lru_cache(maxsize=1 << 16, typed=True)  # typed, so that MINUS_ZERO is not taken for 0
def _build_operand(record: Record, *operand: Any) -> bytes:
    try:
        return record.grammar.build(operand)
    except (ConstructError, ValueError):
        return b""


def build_command(command: Command) -> bytes:
    data = bytearray(command.op.opcode)
    for record, operand in command.operands:
        built = _build_operand(record, *operand)
        if not built or (built[0] >= FIRST_OPCODE and not LAYOUTS[command.op].block):
            raise Sci0Error(f"out of range: a {record.name} holds {_RANGES[record.name]}")
        data += built
    return bytes(data)


class _Commands(Grammar):
    """Commands laid out as `LAYOUTS` says, up to the end marker. Parses to a Picture and builds from commands."""

    def _parse(self, stream: Any, context: Any, path: str) -> Picture:
        data = stream.read()
        return Picture(data, *decode(data, context.get("compiled", True)))

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        stream.write(b"".join(map(build_command, obj)) + bytes([END]))
        return obj


PICTURE = _Commands()


def check_size(data: bytes) -> None:
    if len(data) > MAX_PICTURE_BYTES:
        raise Sci0Error(f"a picture of {len(data):,} bytes is over the limit of {MAX_PICTURE_BYTES:,}")


def parse_picture(data: bytes, *, compiled: bool = True) -> Picture:
    """Parse a pic resource or patch file. `compiled=False` spares a caller who draws nothing the load of numba."""
    if patch_kind(data):
        data = parse_patch(data, "pic")
    check_size(data)
    picture: Picture = PICTURE.parse(data, compiled=compiled)
    return picture


def build_picture(commands: Iterable[Command], trailer: bytes = b"") -> bytes:
    return PICTURE.build(commands) + trailer
