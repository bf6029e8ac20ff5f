"""This module reads a picture, as steps to draw or as commands to edit, and writes one.

pic_operands.py  the operands of commands
pic_grammar.py   the commands, and so the whole format
pic_steps.py     a fast decoder that is derived from the grammar
pic_source.py    a picture as text
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sci0.arrays import Ints
from sci0.errors import Sci0Error
from sci0.formats import pic_grammar as grammar
from sci0.formats.container import parse_patch, patch_kind
from sci0.formats.pic_grammar import END, EXTENDED, Command, Op
from sci0.formats.pic_steps import COMMAND, OP, X, decode

MAX_PICTURE_BYTES = 1 << 18  # four times what a volume can hold, so that only a wrong file is refused

_VGA_STARTS = (b"\x26\x00", b"\x0e\x00")  # SCI1.1's header sizes
_VGA_PALETTE = Op.MONO_PALETTE.opcode + bytes(range(48))  # SCI1's begins with a map of each colour to itself


class MalformedPicture(Sci0Error):
    """This error gives the number and the offset of the first command in a picture that cannot be read."""

    def __init__(self, data: bytes, command: int, offset: int) -> None:
        self.problem = _problem(data, offset)
        self.command = command
        self.offset = offset
        super().__init__(f"command {command} at byte {offset}: {self.problem}")


def _problem(data: bytes, offset: int) -> str:
    """This function says why the command at an offset cannot be read."""
    if data.startswith(_VGA_STARTS) or _VGA_PALETTE in data:
        return "this is a VGA picture; sci0 draws SCI0's 16-colour pictures"
    length = 2 if data.startswith(bytes([EXTENDED]), offset) else 1
    opcode = data[offset : offset + length]
    if len(opcode) == length and all(opcode != op.opcode for op in Op):
        return f"unknown opcode {opcode.hex(' ').upper()}"
    return f"truncated picture: the data ends after {len(data)} bytes, before the end marker FF"


@dataclass(frozen=True, eq=False)
class Picture:
    """A Picture is a pic resource that is ready to draw. Its length is its number of commands."""

    data: bytes
    steps: Ints  # a row for each operand; pic_steps names the columns
    offsets: Ints  # where each command begins, then where the end marker is

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def command(self, number: int) -> Command:
        """This method parses one command, counted from 0."""
        data = self.data[self.offsets[number] : self.offsets[number + 1]]
        command: Command = grammar.COMMAND.parse(data, pen=self._pens[number])
        return command

    @cached_property
    def _pens(self) -> list[int]:
        """This list has the pen in force at each command, which decides whether a plot has textures."""
        changes = self.steps[self.steps[:, OP] == Op.PEN]
        changes_before = changes[:, COMMAND].searchsorted(np.arange(len(self)))
        pens: list[int] = np.append(0, changes[:, X])[changes_before].tolist()
        return pens


def check_size(data: bytes) -> None:
    if len(data) > MAX_PICTURE_BYTES:
        raise Sci0Error(f"a picture of {len(data):,} bytes is over the limit of {MAX_PICTURE_BYTES:,}")


def _resource(data: bytes) -> bytes:
    """This function strips a patch file's header, if there is one, and refuses a picture that is too large."""
    data = parse_patch(data, "pic") if patch_kind(data) else data
    check_size(data)
    return data


def parse_picture(data: bytes) -> Picture:
    """This function decodes a pic resource or patch file for drawing."""
    data = _resource(data)
    picture = Picture(data, *decode(data))
    end = int(picture.offsets[-1])
    if not data.startswith(bytes([END]), end):
        raise MalformedPicture(data, len(picture), end)
    return picture


def parse_commands(data: bytes) -> tuple[list[Command], bytes]:
    """This function returns the commands of a pic resource or patch file, and the bytes after its end marker.

    Unlike `parse_picture`, it does not load numba.
    """
    data = _resource(data)
    parsed = grammar.PICTURE.parse(data, pen=0)
    if not parsed.marker:
        raise MalformedPicture(data, len(parsed.commands), parsed.end)
    return list(parsed.commands), parsed.trailer


def build_picture(commands: Iterable[Command], trailer: bytes = b"") -> bytes:
    """This function returns a pic resource with these commands, and with `trailer` after its end marker."""
    return grammar.PICTURE.build({"commands": commands, "trailer": trailer})
