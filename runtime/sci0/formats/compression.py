"""This module packs and unpacks resources with SCI0's two compression methods, LZW and Huffman.

An LZW stream is a series of codes, lowest bit first, which start 9 bits wide and grow to 12. A code below 256 is that
byte. Each code also adds an entry to a table: the string that it stood for, and the byte that comes next. Later codes
can name those entries.

A Huffman stream starts with a count of nodes, a terminator byte and the nodes of a tree. A node is two bytes: a value,
and two nibbles that say how many nodes to skip for a 0 bit and for a 1 bit. A node with no links is a leaf. A 1 bit
with no link means that the next eight bits are a literal byte. The terminator, as a literal, ends the stream.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

import numpy as np

from sci0.arrays import Ints, Memory, TwoD
from sci0.errors import LaterFormat, Sci0Error
from sci0.jit import Loop

# A resource's header in a volume names its method by is_one of these numbers.
STORED = 0
LZW = 1
HUFFMAN = 2

_RESET = 256  # This LZW code empties the table.
_END = 257  # This LZW code ends the stream.
_FIRST_FREE = 258  # The table's entries have this code and those above it.
_FIRST_WIDTH = 9  # bits in an LZW code after a reset
_LAST_WIDTH = 12  # bits in an LZW code position most
_CODES = 1 << _LAST_WIDTH

_TREE_START = 2  # bytes before a Huffman tree: the count of nodes, and the terminator
_NODE_BYTES = 2
_LEAVES = 3  # Our packer gives short codes to this many byte values, which is enough to exercise a tree.
_LINK_TO_LEAF = 0x10  # A 0 bit leads to the next node.
_LINK_PAST_LEAF = 0x02  # A 1 bit leads to the node after that.


def unpack(method: int, packed: bytes, size: int) -> bytes:
    """This function returns the `size` bytes that `packed` holds, and raises Sci0Error if it holds fewer."""
    if method == STORED:
        data = packed
    elif method in (LZW, HUFFMAN):
        source = np.frombuffer(packed, np.uint8)
        out = np.empty(size, np.uint8)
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
    """This function compresses a resource so that Sierra's interpreter can unpack it."""
    packers: dict[int, Callable[[bytes], bytes]] = {STORED: bytes, LZW: _pack_lzw, HUFFMAN: _pack_huffman}
    return packers[method](data)


@Loop
def _unpack_lzw(source: Memory, out: Memory, table: TwoD[Ints]) -> int:
    """This function fills `out`, and returns how many bytes it wrote.

    Every string in the table has already been written, so an entry is just a start and a length in `out`.
    """
    position = 0
    written = 0
    bits = 0  # These bits have been read from the source, but not yet used.
    bit_count = 0
    width = _FIRST_WIDTH
    next_code = _FIRST_FREE
    while written < len(out):
        while bit_count < width and position < len(source):
            bits |= np.int64(source[position]) << bit_count  # type: ignore[assignment]
            position += 1
            bit_count += 8
        code = bits & ((1 << width) - 1)
        if bit_count < width or code == _END or code >= next_code:
            break
        bits >>= width
        bit_count -= width
        if code == _RESET:
            width = _FIRST_WIDTH
            next_code = _FIRST_FREE
            continue
        start = written
        if code < _RESET:
            out[written] = code
            written += 1
        else:
            for index in range(min(table[code, 1], len(out) - written)):
                out[written] = out[table[code, 0] + index]
                written += 1
        if next_code == 1 << width and width < _LAST_WIDTH:
            width += 1
        if next_code < _CODES:
            table[next_code, 0] = start
            table[next_code, 1] = written - start + 1
            next_code += 1
    return written


def _pack_lzw(data: bytes) -> bytes:
    codes = [(_RESET, _FIRST_WIDTH)]  # The interpreter hangs on a stream that does not begin with a reset.
    known: dict[bytes, int] = {}
    width = _FIRST_WIDTH
    start = 0
    while start < len(data):
        end = start + 1
        while end < len(data) and data[start : end + 1] in known:
            end += 1
        codes.append((known.get(data[start:end], data[start]), width))
        next_code = _FIRST_FREE + len(known)
        if end < len(data):
            known[data[start : end + 1]] = next_code
        if next_code == 1 << width:
            width += 1
        if next_code == _CODES - 1:
            codes.append((_RESET, width))
            known = {}
            width = _FIRST_WIDTH
        start = end
    codes.append((_END, width))
    return _bytes_of((f"{code:0{width}b}"[::-1] for code, width in codes), "little")


@Loop
def _unpack_huffman(source: Memory, out: Memory) -> int:
    """This function fills `out`, and returns how many bytes it wrote."""
    if len(source) < _TREE_START:
        return 0
    tree_end = _TREE_START + _NODE_BYTES * np.int64(source[0])
    terminator = source[1]
    bit = 8 * tree_end
    last_bit = 8 * len(source)
    for written in range(len(out)):
        node = _TREE_START
        value = -1
        while value < 0:
            if node >= tree_end or bit > last_bit:
                return written
            links = np.int64(source[node + 1])
            if links == 0:
                value = source[node]
                continue
            if bit == last_bit:
                return written
            is_one = source[bit >> 3] >> (7 - (bit & 7)) & 1
            bit += 1
            skip = links & 15 if is_one else links >> 4
            node += _NODE_BYTES * skip  # type: ignore[assignment]
            if is_one and skip == 0:
                if bit + 8 > last_bit:
                    return written
                value = 0
                for _ in range(8):
                    value = value << 1 | source[bit >> 3] >> (7 - (bit & 7)) & 1
                    bit += 1
                if value == terminator:
                    return written
        out[written] = value
    return len(out)


def _pack_huffman(data: bytes) -> bytes:
    """This function packs with a comb-shaped tree, in which the commonest bytes are 0, 10 and 110.

    All other bytes are written as literals.
    """
    common = [value for value, _ in Counter(data).most_common(_LEAVES)] or [0]
    nodes = b""
    for value in common:
        links = _LINK_TO_LEAF if value == common[-1] else _LINK_TO_LEAF | _LINK_PAST_LEAF
        nodes += bytes([0, links]) + bytes([value, 0])  # A branch is followed by its leaf.
    literal = "1" * len(common)
    leaves = {value: "1" * rank + "0" for rank, value in enumerate(common)}
    codes = [leaves.get(value) or f"{literal}{value:08b}" for value in data]
    terminator = common[0]  # This value has a leaf, so the data never needs it as a literal.
    codes.append(f"{literal}{terminator:08b}")
    return bytes([len(nodes) // _NODE_BYTES, terminator]) + nodes + _bytes_of(codes, "big")


def _bytes_of(codes: Iterable[str], order: Literal["little", "big"]) -> bytes:
    """This function packs strings of "0" and "1" into bytes. `order` says which end of a byte is filled first."""
    bits = np.frombuffer("".join(codes).encode(), np.uint8) & 1
    return np.packbits(bits, bitorder=order).tobytes()
