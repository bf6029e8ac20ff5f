"""A saved game: the heap, and what little the kernel keeps beside it."""

import zlib
from dataclasses import dataclass
from typing import Any

from construct import Bytes, Const, GreedyBytes, Int16sl, Int16ul, Int32ul, Prefixed, PrefixedArray, Struct

from sci0.errors import Sci0Error
from sci0.formats.grammar import STRING, fields, parse

VERSION = 1
_MAGIC = b"sci0 saved game\n"
_MAX_BYTES = 1 << 20


@dataclass
class SavedGame:
    game_version: str  # as the game's script gave it
    sources: list[Any]  # the resources that gave the heap its meaning, each with a digest
    variables: bytes  # the interpreter's own
    heap: bytes
    purposes: list[Any]
    last_cast: list[int]  # heap blocks
    windows: list[list[int]]
    events: list[list[int]]


_HEADER = Struct(Const(_MAGIC), "version" / Int16ul, "packed" / GreedyBytes)
_BODY = Struct(
    "game_version" / STRING,
    "sources" / PrefixedArray(Int16ul, Struct("name" / STRING, "digest" / Bytes(8))),
    "variables" / Prefixed(Int32ul, GreedyBytes),
    "heap" / Prefixed(Int32ul, GreedyBytes),
    "purposes" / PrefixedArray(Int16ul, Struct("address" / Int16ul, "purpose" / STRING)),
    "last_cast" / PrefixedArray(Int16ul, Int16ul),
    # Address, title's address, origin x and y, width, height, the frame's four edges, style, colour and background.
    "windows" / PrefixedArray(Int16ul, Int16sl[13]),
    "events" / PrefixedArray(Int16ul, Int16sl[5]),  # type, message, modifiers, x, y
)


def build_saved_game(saved: SavedGame) -> bytes:
    return _HEADER.build({"version": VERSION, "packed": zlib.compress(_BODY.build(vars(saved)), 1)})


def parse_saved_game(data: bytes) -> SavedGame:
    if not data.startswith(_MAGIC):
        raise Sci0Error("this game was not saved by sci0, which cannot restore those of other interpreters")
    header = parse(_HEADER, data, "saved game")
    if header.version != VERSION:
        raise Sci0Error(f"this saved game has format {header.version}, which needs a later sci0")
    unpacker = zlib.decompressobj()
    try:
        body = unpacker.decompress(header.packed, _MAX_BYTES)
    except zlib.error:
        body = b""
    if not unpacker.eof:
        raise Sci0Error("damaged saved game")
    return SavedGame(**fields(parse(_BODY, body, "saved game")))
