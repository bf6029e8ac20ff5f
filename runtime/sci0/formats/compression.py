"""The two ways in which SCI0 volumes pack a resource."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from sci0.arrays import Ints, Pixels
from sci0.errors import LaterFormat, Sci0Error
from sci0.jit import Loop

STORED, LZW, HUFFMAN = 0, 1, 2
_RESET, _END, _FIRST_FREE, _CODES = 256, 257, 258, 4096


def unpack(method: int, packed: bytes, size: int) -> bytes:
    if method == STORED:
        data = packed
    elif method in (LZW, HUFFMAN):
        source, out = np.frombuffer(packed, np.uint8), np.empty(size, np.uint8)
        if method == LZW:
            written = _unpack_lzw(source, out, np.empty((_CODES, 2), np.int32))
        else:
            written = _unpack_huffman(source, out)
        data = out[:written].tobytes()
    else:
        raise LaterFormat(f"compression method {method} belongs to a later SCI version; sci0 reads SCI0 games")
    if len(data) < size:
        raise Sci0Error(f"truncated or damaged: it unpacks to {len(data)} of {size} bytes")
    return data[:size]


def pack(method: int, data: bytes) -> bytes:
    packers: dict[int, Callable[[bytes], bytes]] = {STORED: bytes, LZW: _pack_lzw, HUFFMAN: _pack_huffman}
    return packers[method](data)


@Loop
def _unpack_lzw(source: Pixels, out: Pixels, table: Ints) -> int:
    """Returns the bytes written. A code's string is held as a start and a length in `out`."""
    at = bits = held = written = 0
    width, free = 9, _FIRST_FREE
    while written < len(out):
        while held < width and at < len(source):
            bits |= np.int64(source[at]) << held  # type: ignore[assignment]
            at += 1
            held += 8
        code = bits & ((1 << width) - 1)
        if held < width or code == _END or code >= free:
            break
        bits >>= width
        held -= width
        if code == _RESET:
            width, free = 9, _FIRST_FREE
            continue
        start = written
        if code < _RESET:
            out[written] = code
            written += 1
        else:
            for index in range(min(table[code, 1], len(out) - written)):
                out[written] = out[table[code, 0] + index]
                written += 1
        if free == 1 << width and width < 12:
            width += 1
        if free < _CODES:
            table[free, 0] = start
            table[free, 1] = written - start + 1
            free += 1
    return written


def _pack_lzw(data: bytes) -> bytes:
    codes = [(_RESET, 9)]  # the interpreter hangs on a stream that does not begin with a reset
    known: dict[bytes, int] = {}
    width, start = 9, 0
    while start < len(data):
        end = start + 1
        while end < len(data) and data[start : end + 1] in known:
            end += 1
        codes.append((known.get(data[start:end], data[start]), width))
        free = _FIRST_FREE + len(known)
        known[data[start : end + 1] if end < len(data) else b""] = free
        width += free == 1 << width
        if free == _CODES - 1:
            codes.append((_RESET, width))
            known, width = {}, 9
        start = end
    codes.append((_END, width))
    return _bytes_of((f"{code:0{width}b}"[::-1] for code, width in codes), "little")


@Loop
def _unpack_huffman(source: Pixels, out: Pixels) -> int:
    """Returns the bytes written."""
    if len(source) < 2:
        return 0
    tree_end = 2 + 2 * np.int64(source[0])
    bit, last_bit = 8 * tree_end, 8 * len(source)
    for written in range(len(out)):
        node, value = 2, -1
        while value < 0:
            if node >= tree_end or bit > last_bit:
                return written
            links = np.int64(source[node + 1])
            if links == 0:
                value = source[node]
                continue
            if bit == last_bit:
                return written
            one = source[bit >> 3] >> (7 - (bit & 7)) & 1
            bit += 1
            skip = links & 15 if one else links >> 4
            node += 2 * skip  # type: ignore[assignment]
            if one and skip == 0:
                if bit + 8 > last_bit:
                    return written
                value = 0
                for _ in range(8):
                    value = value << 1 | source[bit >> 3] >> (7 - (bit & 7)) & 1
                    bit += 1
                if value == source[1]:
                    return written
        out[written] = value
    return len(out)


def _pack_huffman(data: bytes) -> bytes:
    """A comb-shaped tree: the nth commonest byte is n ones and a zero, and all others are literals."""
    common = [value for value, _ in Counter(data).most_common(3)] or [0]
    nodes = b"".join(bytes([0, 0x10 if value == common[-1] else 0x12, value, 0]) for value in common)
    literal = "1" * len(common)
    leaves = {value: "1" * rank + "0" for rank, value in enumerate(common)}
    codes = [leaves.get(value) or f"{literal}{value:08b}" for value in data]
    terminator = common[0]  # a leaf, so the data never needs it as a literal
    return bytes([len(nodes) // 2, terminator]) + nodes + _bytes_of([*codes, f"{literal}{terminator:08b}"], "big")


def _bytes_of(codes: Iterable[str], order: str) -> bytes:
    bits = np.frombuffer("".join(codes).encode(), np.uint8) & 1
    return np.packbits(bits, bitorder="little" if order == "little" else "big").tobytes()
