"""These grammars describe the files that hold a game's resources.

`resource.map` says in which volume, and where in it, each resource lies. A volume, such as `resource.001`, is a row of
resources that each have a header. A patch file, such as `pic.020`, holds one resource by itself.
"""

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
KINDS[30] = "window"  # this kind is sci0's own; no version of SCI uses its type number
TYPES = {kind: number for number, kind in KINDS.items()}

_NUMBER_BITS = 11  # of a key's word; the five bits above them are the type
_OFFSET_BITS = 26  # of a place's long word; the six bits above them are the volume
_PATCH_BIT = 0x80  # a patch file's first byte is its type with this bit set
_COUNTED_HEADER_BYTES = 4  # a volume's stored size includes the two header words that follow it
_MOST_STORED_BYTES = 0xFFFF - _COUNTED_HEADER_BYTES
_MIDI_FILE_MARK = b"MThd"


class Key(NamedTuple):
    """A key names a resource, as in pic.020."""

    kind: str
    number: int

    def __str__(self) -> str:
        return f"{self.kind}.{self.number:03}"


class Place(NamedTuple):
    """A place is where a resource's header lies: in which volume, and at which byte."""

    volume: int
    offset: int


KEY = adapt(
    Int16ul,
    lambda word: Key(KINDS.get(word >> _NUMBER_BITS, f"type-{word >> _NUMBER_BITS}"), word % (1 << _NUMBER_BITS)),
    lambda key: TYPES[key.kind] << _NUMBER_BITS | key.number,
)
PLACE = adapt(
    Int32ul,
    lambda word: Place(*divmod(word, 1 << _OFFSET_BITS)),
    lambda place: place.volume << _OFFSET_BITS | place.offset,
)
MAP_ENTRY = Sequence(KEY, PLACE)
MAP_END = Const(b"\xff" * MAP_ENTRY.sizeof())
VOLUME_HEADER = Struct(
    "key" / KEY,
    "stored"
    / adapt(Int16ul, lambda word: max(word - _COUNTED_HEADER_BYTES, 0), lambda size: size + _COUNTED_HEADER_BYTES),
    "size" / Int16ul,  # after unpacking
    "method" / Int16ul,  # of compression
).compile()  # this one is compiled for speed, as the tester reads every header whenever the editor saves
PATCH_HEADER = Struct(
    "type" / adapt(Byte, lambda byte: byte ^ _PATCH_BIT, lambda number: number | _PATCH_BIT),
    "header" / Prefixed(Byte, GreedyBytes),
    "end" / Tell,
)
_LONGEST_PATCH_HEADER = 2 + 0xFF  # bytes

# A map of SCI1 or later begins with a directory, which has a type and an offset for each kind of resource.
_LATER_DIRECTORY_ENTRY = Sequence(Byte, Int16ul)
_LATER_TYPES = range(0x80, 0xA0)
_LATER_DIRECTORY_END = 0xFF  # as a type
_LATER_DIRECTORY_GAPS = (0, 4)  # bytes that may lie between the directory and the first list that it points at


def parse_map(data: bytes) -> dict[Key, Place]:
    """This function returns each resource's place. Editors leave old entries after a new one, so the first counts."""
    if _is_later_map(data):
        raise Sci0Error("this is the map of a later SCI version (SCI1 or after); sci0 reads SCI0 games")
    size = MAP_ENTRY.sizeof()
    end = next((at for at in range(0, len(data), size) if data[at : at + 2] == b"\xff\xff"), None)
    if end is None:
        raise Sci0Error(f"no end marker in its {len(data)} bytes: the map is truncated, or is not an SCI0 map")
    return {key: place for key, place in reversed(GreedyRange(MAP_ENTRY).parse(data[:end])) if key.kind in TYPES}


def _is_later_map(data: bytes) -> bool:
    entry_bytes = _LATER_DIRECTORY_ENTRY.sizeof()
    directory = GreedyRange(_LATER_DIRECTORY_ENTRY).parse(data[: entry_bytes * len(_LATER_TYPES)])
    for count, (kind, offset) in enumerate(directory, 1):
        if kind == _LATER_DIRECTORY_END:
            _, first_offset = directory[0]
            gap = first_offset - entry_bytes * count
            return bool(count > 1 and gap in _LATER_DIRECTORY_GAPS and offset <= len(data))
        if kind not in _LATER_TYPES:
            break
    return False


def build_volume(resources: Mapping[Key, bytes], method: int = STORED, volume: int = 1) -> tuple[bytes, bytes]:
    """This function returns the bytes of `resource.map`, and of one volume that holds all the resources."""
    table = bytearray()
    body = bytearray()
    for key, data in resources.items():
        used = method
        stored = pack(method, data)
        if len(stored) > _MOST_STORED_BYTES:
            used = STORED
            stored = data
        table += MAP_ENTRY.build([key, Place(volume, len(body))])
        body += VOLUME_HEADER.build({"key": key, "stored": len(stored), "size": len(data), "method": used}) + stored
    return bytes(table) + MAP_END.build(None), bytes(body)


def parse_patch(data: bytes, kind: str) -> bytes:
    """This function returns the resource in a patch file, which must be of the given kind."""
    if data.startswith(_MIDI_FILE_MARK):
        raise Sci0Error("this is a standard MIDI file, which Sierra's interpreter cannot play; import it as a sound")
    if data and patch_kind(data) != kind:
        raise Sci0Error(f"byte 0 is {data[0]:02X}, but a {kind} patch file begins with {TYPES[kind] | _PATCH_BIT:02X}")
    # Only the header is parsed: Construct keeps what it reads in reference cycles, which linger until a collection.
    return data[parse(PATCH_HEADER, data[:_LONGEST_PATCH_HEADER], "patch file").end :]


def build_patch(data: bytes, kind: str) -> bytes:
    return PATCH_HEADER.build({"type": TYPES[kind], "header": b""}) + data


def patch_kind(data: bytes) -> str | None:
    """This function returns the kind of resource that a file's first byte announces, or None for no patch file."""
    return KINDS.get(data[0] ^ _PATCH_BIT) if data else None
