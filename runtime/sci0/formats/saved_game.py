"""A saved game is the interpreter's variables and its heap, packed as Sierra's interpreter 0.000.685 packs them.

Sierra's interpreter stops reading at the end of the heap, so sci0 puts a trailer there. The trailer says which build of
the game the save was made with, and ends with a checksum of the whole file. A save that was made under DOS has none.
Releases 0.2.0 and 0.2.1 wrote format 1, which is all their own. It is still read, and no longer written.

The catalogue, a file such as `questsg.dir`, lists a game's saves for its Restore dialog.
"""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from construct import (
    Byte,
    Bytes,
    Const,
    ConstructError,
    GreedyBytes,
    Int16sl,
    Int16ul,
    Int32ul,
    NullTerminated,
    Prefixed,
    PrefixedArray,
    Sequence,
    Struct,
    Tell,
    stream_read,
)

from sci0.errors import Sci0Error, blame
from sci0.files import read_bytes
from sci0.formats.grammar import STRING, Grammar, adapt, parse, to_cp437

VERSION = 2  # of sci0's part of the format
VARIABLES_BYTES = 0x4E
HEAP_BYTES = 0xD360
DESCRIPTION_BYTES = 36  # a script's buffer for one description, with the final zero
MAX_SAVE_BYTES = 1 << 20  # a real save has at most about 70 KB
_SCI0_MARK = b"sci0 saved game\n"  # this begins the trailer, and the whole of a save in format 1
_DIGEST_BYTES = 8
_CATALOGUE_SUFFIX = ".dir"
_SAVE_NAME = re.compile(r".*(sg\.[0-9]{3}|\.sav|\.dir)", re.IGNORECASE)  # a catalogue is easily mistaken for a save


@dataclass(frozen=True)
class GameBuild:
    """A GameBuild records which scripts, selectors and globals a game had when a save was made.

    All of this is unknown for a save that DOS made.
    """

    script_digests: dict[int, bytes] = field(default_factory=dict)  # by script number
    selector_table: bytes = b""  # the whole of vocab.997
    global_names: list[str] = field(default_factory=list)  # from script 0's .sco file


@dataclass(frozen=True)
class Format1Records:
    """These are the windows, events and other records that a save of release 0.2 keeps beside its heap.

    Sierra's format keeps them in the heap.
    """

    last_cast_blocks: list[int]  # the addresses of the list and then of its nodes
    # A window is its address, its title's address, its origin's x and y, its width and height, the four edges of its
    # frame, its style, its colour and its background.
    windows: list[list[int]]
    events: list[list[int]]  # each is a type, a message, modifiers, x and y


@dataclass(frozen=True)
class SavedGame:
    """A saved game holds what a restore puts back, and what is needed to decide whether the restore is safe."""

    game_version: str  # as the game's script gave it to SaveGame
    variables: bytes  # the interpreter's own, such as the start of the list of scripts
    heap: bytes
    build: GameBuild | None = None  # None if the save was made under DOS
    format_1: Format1Records | None = None


# Packed memory is a row of chunks. A chunk begins with one of these bytes. Any other first byte is itself the value of
# a run, and is followed by the run's length in a byte.
_LONG_RUN = 0xFB  # a value and a 16-bit length follow
_SHORT_RUN = 0xFC  # a value and an 8-bit length follow; this form is for values that would be taken for a mark
_LONG_LITERAL = 0xFD  # a 16-bit length and that many bytes follow
_SHORT_LITERAL = 0xFE  # an 8-bit length and that many bytes follow
_END = 0xFF
_SHORTEST_RUN = 4  # The interpreter packs this many equal bytes or more.
_MISCOUNTED_RUN = re.compile(rb"\0{32768,}")
_LONGEST_LEAD = 1024  # bytes without a run that are searched for the start of the chunk that holds a miscounted run


class _PackedMemory(Grammar):
    """This field is `size` bytes of memory, stored with run-length encoding.

    It is parsed and built by plain loops and not by a grammar, because a heap has 2,000 chunks.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def _parse(self, stream: Any, context: Any, path: str) -> bytes:
        def number(size: int) -> int:
            return int.from_bytes(stream_read(stream, size, path), "little")

        memory = bytearray()
        while len(memory) <= self.size and (mark := number(1)) != _END:
            if mark in (_SHORT_LITERAL, _LONG_LITERAL):
                memory += stream_read(stream, number(2 if mark == _LONG_LITERAL else 1), path)
            else:
                value = number(1) if mark in (_SHORT_RUN, _LONG_RUN) else mark
                memory += bytes([value]) * number(2 if mark == _LONG_RUN else 1)
        if len(memory) != self.size:
            raise ConstructError("the memory has the wrong size", path)
        return bytes(memory)

    def _build(self, obj: bytes, stream: Any, context: Any, path: str) -> Any:
        chunks = []
        literal_start = 0
        for start, end in _runs(obj):
            chunks.append(_literal_chunk(obj[literal_start:start]))
            chunks.append(_run_chunk(obj[start], end - start))
            literal_start = end
        stream.write(b"".join([*chunks, _literal_chunk(obj[literal_start:]), bytes([_END])]))
        return obj


def _runs(memory: bytes) -> Iterator[tuple[int, int]]:
    """This function gives the start and the end of each run of equal bytes that is long enough to be packed."""
    edges = np.flatnonzero(np.diff(np.frombuffer(memory, np.uint8).astype(np.int16), prepend=-1, append=-1))
    packed = np.flatnonzero(np.diff(edges) >= _SHORTEST_RUN)
    return zip(edges[packed].tolist(), edges[packed + 1].tolist(), strict=True)


def _literal_chunk(data: bytes) -> bytes:
    if len(data) > 0xFF:
        return bytes([_LONG_LITERAL]) + len(data).to_bytes(2, "little") + data
    return bytes([_SHORT_LITERAL, len(data)]) + data if data else b""


def _run_chunk(value: int, length: int) -> bytes:
    if length > 0xFF:
        return bytes([_LONG_RUN, value]) + length.to_bytes(2, "little")
    return bytes([_SHORT_RUN, value, length] if value >= _LONG_RUN else [value, length])


_LINE = adapt(NullTerminated(GreedyBytes, term=b"\n"), lambda raw: raw.decode("cp437"), to_cp437)
_SIZES = Int16ul.build(VARIABLES_BYTES) + Int16ul.build(HEAP_BYTES)
SIERRA_SAVE = Struct(
    Const(_SIZES),  # other versions of the interpreter have other sizes, and refuse one another's saves
    "game_version" / _LINE,
    "variables" / _PackedMemory(VARIABLES_BYTES),
    "heap" / _PackedMemory(HEAP_BYTES),
    "end" / Tell,
)
_HEADER = Struct(Const(_SCI0_MARK), "version" / Int16ul)
TRAILER = Struct(
    "header" / _HEADER,
    "script_digests" / PrefixedArray(Int16ul, Sequence(Int16ul, Bytes(_DIGEST_BYTES))),
    "selector_table" / Prefixed(Int32ul, GreedyBytes),
    "global_names" / Prefixed(Int32ul, GreedyBytes),  # in UTF-8, a line each
    "end" / Tell,
)
_CHECKSUM = Int32ul  # the CRC-32 of all that comes before it in the file
_FORMAT_1_BODY = Struct(  # this is a zlib stream after the header
    "game_version" / STRING,
    "digests" / PrefixedArray(Int16ul, Sequence(STRING, Bytes(_DIGEST_BYTES))),  # by a name such as script.012
    "variables" / Prefixed(Int32ul, Bytes(VARIABLES_BYTES)),
    "heap" / Prefixed(Int32ul, Bytes(HEAP_BYTES)),
    PrefixedArray(Int16ul, Sequence(Int16ul, STRING)),  # the purposes of heap blocks, which a restore works out again
    "last_cast" / PrefixedArray(Int16ul, Int16ul),
    "windows" / PrefixedArray(Int16ul, Int16sl[13]),
    "events" / PrefixedArray(Int16ul, Int16sl[5]),
)


def build_saved_game(saved: SavedGame) -> bytes:
    """This function returns a file that both Sierra's interpreter and sci0 can restore."""
    data: bytes = SIERRA_SAVE.build(vars(saved))
    if saved.build is None:
        return data
    trailer = {
        "header": {"version": VERSION},
        "script_digests": [list(entry) for entry in saved.build.script_digests.items()],
        "selector_table": saved.build.selector_table,
        "global_names": "\n".join(saved.build.global_names).encode(),
    }
    data += TRAILER.build(trailer)
    return data + _CHECKSUM.build(zlib.crc32(data))


def parse_saved_game(data: bytes) -> SavedGame:
    """This function parses a save that DOS or any release of sci0 made."""
    if data.startswith(_SCI0_MARK):
        return _parse_format_1(data)
    if not _SIZES.startswith(data[: len(_SIZES)]):
        raise Sci0Error("this is not a saved game of sci0 or of Sierra's interpreter 0.000.685")
    body = parse(SIERRA_SAVE, _with_miscounted_run_repaired(data), "saved game")
    return SavedGame(body.game_version, body.variables, body.heap, _parse_trailer(data, body.end))


def _parse_trailer(data: bytes, start: int) -> GameBuild | None:
    """This function returns the build that is recorded in the trailer, which sci0 puts after a save's heap, or None.

    Bytes that are no trailer are ignored, as they are under DOS. So is a trailer from a later release.
    """
    rest = data[start:]
    if not rest or not _SCI0_MARK.startswith(rest[: len(_SCI0_MARK)]):
        return None
    try:
        if _HEADER.parse(rest).version > VERSION:
            return None
        trailer = TRAILER.parse(rest)
        checksum = _CHECKSUM.parse(rest[trailer.end :])
    except ConstructError:
        raise Sci0Error(f"truncated saved game: it needs more than its {len(data)} bytes") from None
    if checksum != zlib.crc32(data[: start + trailer.end]):
        raise Sci0Error("damaged saved game: its checksum is wrong")
    names = trailer.global_names.decode(errors="replace")
    return GameBuild(dict(trailer.script_digests), trailer.selector_table, names.split("\n") if names else [])


def _with_miscounted_run_repaired(data: bytes) -> bytes:
    """This function repairs a wrong length that Sierra's interpreter writes into some saves.

    Sierra's interpreter counts in signed words, so it spoils a save whose heap has a free block of 32 KB or more. The
    interpreter takes that run of zeros for part of a short literal chunk, and writes all of the chunk but only the low
    byte of its length. This function gives the chunk its true length.
    """
    run = _MISCOUNTED_RUN.search(data) if bytes(0x8000) in data else None
    if run is None:
        return data
    for start in reversed(range(max(run.start() - _LONGEST_LEAD, 0), run.start())):
        if data[start] == _SHORT_LITERAL:
            least = run.end() - start - 2
            length = least + (data[start + 1] - least) % 0x100
            repaired = (
                data[:start] + Sequence(Byte, Int16ul).build([_LONG_LITERAL, length & 0xFFFF]) + data[start + 2 :]
            )
            try:
                return repaired[: SIERRA_SAVE.parse(repaired).end]
            except ConstructError:
                continue
    return data


def _parse_format_1(data: bytes) -> SavedGame:
    version = parse(_HEADER, data, "saved game").version
    if version != 1:
        raise Sci0Error(f"this saved game has format {version}, which needs a later sci0")
    unpacker = zlib.decompressobj()
    try:
        unpacked = unpacker.decompress(data[_HEADER.sizeof() :], MAX_SAVE_BYTES)
    except zlib.error:
        unpacked = b""
    if not unpacker.eof:
        raise Sci0Error("damaged saved game")
    body = parse(_FORMAT_1_BODY, unpacked, "saved game")
    scripts = ((re.fullmatch(r"script\.([0-9]{3,4})", name), digest) for name, digest in body.digests)
    build = GameBuild({int(name[1]): digest for name, digest in scripts if name})
    records = Format1Records(list(body.last_cast), list(map(list, body.windows)), list(map(list, body.events)))
    return SavedGame(body.game_version, body.variables, body.heap, build, records)


def read_saved_game(path: Path) -> SavedGame:
    data = read_bytes(path, MAX_SAVE_BYTES)
    if path.suffix.lower() == _CATALOGUE_SUFFIX:
        raise Sci0Error(f"{path}: this is only the list of a game's saves; name one of them, such as {path.stem}.000")
    with blame(path):
        return parse_saved_game(data)


def is_saved_game(path: Path) -> bool:
    """A file counts as a saved game if it begins as one does, or is named as one is. It may still be damaged."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(len(_SCI0_MARK))
    except OSError:
        start = b""
    return start.startswith((_SCI0_MARK, _SIZES[:2])) or bool(_SAVE_NAME.fullmatch(path.name))


# The catalogue


class CatalogueEntry(NamedTuple):
    """An entry names one save. The number is the extension of the save's file."""

    number: int
    description: bytes


_CATALOGUE_ENTRY = Sequence(Int16ul, NullTerminated(GreedyBytes, term=b"\n"))
_CATALOGUE_END = b"\xff\xff"


def parse_catalogue(data: bytes) -> list[CatalogueEntry]:
    """This function lists the saves, the newest first. It takes what it can from a damaged catalogue.

    Sierra's interpreter stops reading a description after 35 characters, even if the line feed is yet to come, and so
    garbles the rest of the list. Its dialogs let a player type exactly that many, so here each line is read to its end.
    """
    file = io.BytesIO(data)
    entries = []
    while len(number := file.read(2)) == 2 and number != _CATALOGUE_END:
        description = file.readline().rstrip(b"\n").replace(b"\r", b"")
        entries.append(CatalogueEntry(Int16ul.parse(number), description[: DESCRIPTION_BYTES - 1]))
    return entries


def build_catalogue(entries: list[CatalogueEntry]) -> bytes:
    return b"".join(_CATALOGUE_ENTRY.build(list(entry)) for entry in entries) + _CATALOGUE_END
