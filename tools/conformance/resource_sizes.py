"""These small games show how much memory a resource takes, by its kind, its size and where it is stored.

The interpreter rounds each block of the hunk up to 16 bytes, and copies the class table and scripts to the heap with
that rounded size. So each game has one resource, or its map, at a size close to a multiple of 16.
"""

import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sci0.files import write_bytes
from sci0.formats.compression import HUFFMAN, LZW, STORED
from sci0.formats.container import MAP_ENTRY, PATCH_HEADER, TYPES, Key, build_volume
from sci0.formats.game import Game
from tools.compiler import compile_folders
from tools.conformance.game import FOLDER

RECORDING = FOLDER / "resource_sizes.json"

_SOURCE = """
(script# 0) (public game 0) (local freeHunk roomLeft)
(class Object)
(instance game of Object
    (method (play)
        (Wait 1)
        (Load rsTEXT 4) (Load rsPIC 1)
        (while (> (MemoryInfo 3) roomLeft) (Load rsMEMORY (if (> (MemoryInfo 3) (+ roomLeft 2000)) 30000 else 1600)))
        (Load rsVIEW 0) (Load rsSOUND 1) (Load rsCURSOR 999)
        (= freeHunk (MemoryInfo 3))
        (repeat (Wait 1))
    )
)
"""
_PARAGRAPH = 16
_WHOLE_HUNK = 32_000
_RESIZED = (
    *(Key("vocab", 996), Key("vocab", 994), Key("script", 0), Key("view", 0), Key("pic", 1)),
    *(Key("text", 4), Key("sound", 1), Key("font", 0), Key("cursor", 999), Key("patch", 3)),
)
_METHODS = {"stored": STORED, "lzw": LZW, "huffman": HUFFMAN}


class SizeCase(NamedTuple):
    """A case is one of the games, given as the files of its folder."""

    name: str
    files: dict[str, bytes]
    room_left: int = _WHOLE_HUNK  # in paragraphs; the game fills the hunk this far before it loads the last resources

    @property
    def scene(self) -> str:
        """The scene logs the free heap in bytes, and the free hunk in paragraphs."""
        return f"(StartGame) (SetGlobal 1 {self.room_left}) (Wait 1) (Log (FreeHeap) (Global 0))"

    def write(self, folder: Path) -> Game:
        for name, data in self.files.items():
            write_bytes(folder / name, data)
        return Game(folder)


@cache
def _resources() -> dict[Key, bytes]:
    """The games share the conformance game's art and words, and have a script and a class table of their own."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Main.sc").write_text(_SOURCE)
        compiled = compile_folders(Path(folder)).resources
    game = Game(FOLDER / "game")
    shared = {key: game.read(*key) for key in game.resources if key.kind != "script"}
    return shared | {key: compiled[key] for key in (Key("script", 0), Key("vocab", 996))}


def _padded(key: Key, remainder: int) -> bytes:
    """This function pads a resource with zeros, until its size is `remainder` more than a multiple of 16."""
    data = _resources()[key]
    return data + bytes((remainder - len(data)) % _PARAGRAPH)


def _volume_files(resources: dict[Key, bytes], method: int = STORED) -> dict[str, bytes]:
    return dict(zip(("resource.map", "resource.001"), build_volume(resources, method), strict=True))


def size_cases() -> Iterator[SizeCase]:
    plain = _volume_files(_resources())
    for key in _RESIZED:
        for remainder, header_bytes in ((14, 0), (15, 0), (0, 0), (2, 0), (14, 4), (0, 20)):
            header = PATCH_HEADER.build({"type": TYPES[key.kind], "header": bytes(header_bytes)})
            name = f"{key}, 16n+{remainder} bytes, in a patch file with {header_bytes} more of header"
            yield SizeCase(name, plain | {str(key): header + _padded(key, remainder)})
        for remainder in (15, 0, 1):
            resources = _resources() | {key: _padded(key, remainder)}
            yield SizeCase(f"{key}, 16n+{remainder} bytes, in a volume", _volume_files(resources))
    for name, method in _METHODS.items():
        resources = _resources() | {key: _padded(key, 0) for key in _RESIZED}
        resources[Key("text", 4)] = bytes(
            20_000
        )  # the first to be dropped, when unpacking needs more room than is left
        files = _volume_files(resources, method)
        for room_left in (_WHOLE_HUNK, 1100, 1000, 900, 300, 200, 150):
            yield SizeCase(f"a volume, {name}, with {room_left} paragraphs of the hunk left", files, room_left)
    for more in range(8):  # eight more entries bring the map's size back to the same remainder
        files = _volume_files(_resources() | {Key("text", 100 + number): b"\0" for number in range(more)})
        yield SizeCase(f"a map of {len(files['resource.map']) // MAP_ENTRY.sizeof()} entries", files)
