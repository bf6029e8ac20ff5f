"""The bytes outside the heap. Only a script that asks for a line beyond the end of a text resource ever sees them."""

import struct

import numpy as np

from sci0.arrays import Pixels
from sci0.graphics.planes import CONTROL
from sci0.jit import Loop
from sci0.kernel.graph import Underbits

PARAGRAPH = 16
_BITS_HEADER = struct.Struct("<5H")  # the rectangle, and which planes
_BLOCK_HEADER = struct.Struct("<3H")  # the next free block's segment, its own paragraphs, and flags
_FIRST_SEGMENT, _IN_USE = 9002, 2


def underbits_size(bits: Underbits) -> int:
    top, left, bottom, right = bits.box
    return _BITS_HEADER.size + (bottom - top) * (right - left) // 2 * (bits.mask & 7).bit_count()


class Leftovers:
    """Nothing is cleared when it is freed. Places are counted in paragraphs."""

    def __init__(self, paragraphs: int) -> None:
        self.bytes = bytearray(PARAGRAPH * paragraphs)
        self._array, self._pack = np.frombuffer(self.bytes, np.uint8), _pack.compiled

    def read(self, place: int, size: int) -> bytes:
        return bytes(self.bytes[PARAGRAPH * place : PARAGRAPH * place + size])

    def write(self, place: int, data: bytes) -> None:
        self.bytes[PARAGRAPH * place : PARAGRAPH * place + len(data)] = data

    def write_header(self, place: int, following: int | None, paragraphs: int, in_use: bool) -> None:
        segment = 0 if following is None else _FIRST_SEGMENT + following
        _BLOCK_HEADER.pack_into(self.bytes, PARAGRAPH * place, segment, paragraphs, _IN_USE * in_use)

    def write_underbits(self, place: int, bits: Underbits) -> None:
        assert bits.pixels is not None
        _BITS_HEADER.pack_into(self.bytes, PARAGRAPH * place, *bits.box, bits.mask & 0xFFFF)
        pairs = bits.pixels.reshape(len(bits.pixels), -1, 2)
        self._pack(self._array, PARAGRAPH * place + _BITS_HEADER.size, pairs, bits.mask)


@Loop
def _pack(memory: Pixels, at: int, pairs: Pixels, mask: int) -> None:
    """Two pixels a byte, and the control plane first."""
    for plane in range(CONTROL, -1, -1):
        if mask >> plane & 1:
            packed = memory[at:]
            for index in range(pairs.shape[1]):
                packed[index] = pairs[plane, index, 0] << 4 | pairs[plane, index, 1]
            at += pairs.shape[1]
