"""The bytes outside the heap. Only a script that asks for a line beyond the end of a text resource ever sees them."""

import struct

from sci0.arrays import Pixels
from sci0.graphics.planes import CONTROL, PRIORITY, VISUAL, Box
from sci0.kernel.graph import Underbits

PARAGRAPH = 16
_BITS_HEADER = struct.Struct("<5H")  # the rectangle, and which planes
_BLOCK_HEADER = struct.Struct("<3H")  # the next free block's segment, its own paragraphs, and flags
_FIRST_SEGMENT, _IN_USE = 9002, 2
_MOST_PUT_OFF = 256

Contents = bytes | tuple[Box, int, Pixels]  # or the box, mask and pixels of underbits


def underbits_size(bits: Underbits) -> int:
    top, left, bottom, right = bits.box
    return _BITS_HEADER.size + (bottom - top) * (right - left) // 2 * (bits.mask & 7).bit_count()


def block_header(following: int | None, paragraphs: int, in_use: bool) -> bytes:
    return _BLOCK_HEADER.pack(0 if following is None else _FIRST_SEGMENT + following, paragraphs, _IN_USE * in_use)


class Leftovers:
    """Nothing is cleared when it is freed. Places are counted in paragraphs.

    Writes are put off, since most are of underbits that the next cycle's replace before anything reads them.
    """

    def __init__(self, paragraphs: int) -> None:
        self._bytes = bytearray(PARAGRAPH * paragraphs)
        self._put_off: dict[tuple[int, int], Contents] = {}  # by place and size, the oldest first

    def read(self, place: int, size: int) -> bytes:
        while self._put_off:
            self._write_oldest()
        return bytes(self._bytes[PARAGRAPH * place : PARAGRAPH * place + size])

    def write(self, place: int, size: int, contents: Contents) -> None:
        self._put_off.pop((place, size), None)
        self._put_off[place, size] = contents
        if len(self._put_off) > _MOST_PUT_OFF:
            self._write_oldest()

    def _write_oldest(self) -> None:
        place, size = next(iter(self._put_off))
        contents = self._put_off.pop((place, size))
        data = contents if isinstance(contents, bytes) else _packed(*contents)
        self._bytes[PARAGRAPH * place : PARAGRAPH * place + size] = data


def _packed(box: Box, mask: int, pixels: Pixels) -> bytes:
    """Two pixels a byte, and the control plane first."""
    planes = pixels[[plane for plane in (CONTROL, PRIORITY, VISUAL) if mask >> plane & 1]].ravel()
    return _BITS_HEADER.pack(*box, mask & 0xFFFF) + (planes[::2] << 4 | planes[1::2]).tobytes()
