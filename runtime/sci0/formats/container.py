"""The resource map, the volumes that it points into, and patch files."""

from collections.abc import Mapping
from typing import NamedTuple

from construct import (
    Byte,
    Const,
    GreedyBytes,
    GreedyRange,
    Int16ul,
    Int32ul,
    Prefixed,
    Sequence,
    Struct,
    Tell,
)

from sci0.errors import Sci0Error
from sci0.formats.compression import STORED, pack
from sci0.formats.grammar import adapt, parse

KINDS = dict(enumerate(["view", "pic", "script", "text", "sound", "memory", "vocab", "font", "cursor", "patch"]))
KINDS[30] = "window"  # ours; no SCI version uses this type
TYPES = {kind: number for number, kind in KINDS.items()}


class Key(NamedTuple):
    kind: str
    number: int

    def __str__(self) -> str:
        return f"{self.kind}.{self.number:03}"


class Place(NamedTuple):
    volume: int
    offset: int


KEY = adapt(
    Int16ul,  # five bits of type, eleven of number
    lambda word: Key(KINDS.get(word >> 11, f"type-{word >> 11}"), word & 0x7FF),
    lambda key: TYPES[key.kind] << 11 | key.number,
)
PLACE = adapt(
    Int32ul,  # six bits of volume, twenty-six of offset
    lambda word: Place(word >> 26, word & 0x3FFFFFF),
    lambda place: place.volume << 26 | place.offset,
)
MAP_ENTRY = Sequence(KEY, PLACE)
MAP_END = Const(b"\xff" * MAP_ENTRY.sizeof())
VOLUME_HEADER = Struct(
    "key" / KEY,
    "stored" / adapt(Int16ul, lambda word: max(word - 4, 0), lambda size: size + 4),
    "size" / Int16ul,
    "method" / Int16ul,
).compile()  # the tester reads every header at every save
PATCH_HEADER = Struct(
    "type" / adapt(Byte, lambda byte: byte ^ 0x80, lambda number: number | 0x80),
    "header" / Prefixed(Byte, GreedyBytes),
    "end" / Tell,
)
_LONGEST_PATCH_HEADER = 2 + 0xFF
LATER_MAP_DIRECTORY = Sequence(Byte, Int16ul)  # SCI1 maps begin with a type and an offset for each type


def parse_map(data: bytes) -> dict[Key, Place]:
    """Where each resource lies. Editors leave old entries behind the new one, so the first wins."""
    if _is_later_map(data):
        raise Sci0Error("this is the map of a later SCI version (SCI1 or after); sci0 reads SCI0 games")
    size = MAP_ENTRY.sizeof()
    end = next((at for at in range(0, len(data), size) if data[at : at + 2] == b"\xff\xff"), None)
    if end is None:
        raise Sci0Error(f"no end marker in its {len(data)} bytes: the map is truncated, or is not an SCI0 map")
    return {key: place for key, place in reversed(GreedyRange(MAP_ENTRY).parse(data[:end])) if key.kind in TYPES}


def _is_later_map(data: bytes) -> bool:
    directory = GreedyRange(LATER_MAP_DIRECTORY).parse(data[:96])
    for count, (kind, offset) in enumerate(directory, 1):
        if kind == 0xFF:
            return bool(count > 1 and directory[0][1] in (3 * count, 3 * count + 4) and offset <= len(data))
        if not 0x80 <= kind < 0xA0:
            break
    return False


def build_volume(resources: Mapping[Key, bytes], method: int = STORED, volume: int = 1) -> tuple[bytes, bytes]:
    """The bytes of `resource.map` and of one volume that holds all the resources."""
    table, body = bytearray(), bytearray()
    for key, data in resources.items():
        packed = pack(method, data)
        used, stored = (method, packed) if len(packed) <= 0xFFFB else (STORED, data)
        table += MAP_ENTRY.build([key, Place(volume, len(body))])
        body += VOLUME_HEADER.build({"key": key, "stored": len(stored), "size": len(data), "method": used}) + stored
    return bytes(table) + MAP_END.build(None), bytes(body)


def parse_patch(data: bytes, kind: str) -> bytes:
    if data.startswith(b"MThd"):
        raise Sci0Error("this is a standard MIDI file, which Sierra's interpreter cannot play; import it as a sound")
    if data and patch_kind(data) != kind:
        raise Sci0Error(f"byte 0 is {data[0]:02X}, but a {kind} patch file begins with {TYPES[kind] | 0x80:02X}")
    # Only the header is parsed: Construct keeps what it reads in reference cycles, which linger until a collection.
    return data[parse(PATCH_HEADER, data[:_LONGEST_PATCH_HEADER], "patch file").end :]


def build_patch(data: bytes, kind: str) -> bytes:
    return PATCH_HEADER.build({"type": TYPES[kind], "header": b""}) + data


def patch_kind(data: bytes) -> str | None:
    """The kind of resource that a file's first byte announces, if it is a patch file."""
    return KINDS.get(data[0] ^ 0x80) if data else None
