"""The disk as a game sees it: one folder of DOS names, in which its own files lie over those of the game's folder."""

import io
import logging
from fnmatch import fnmatchcase
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import file_name, read_bytes, write_bytes
from sci0.formats.game import Game

MAX_FILE_BYTES, MAX_FILES = 1 << 20, 256
_HANDLES = range(6, 256)  # DOS has the first five, and the resource volume the next
APPEND, READ, CREATE = range(3)


def dos_name(path: str) -> str:
    """Drives and folders count for nothing, so no path leads anywhere else."""
    stem, dot, extension = path.lower().replace("\\", "/").replace(":", "/").rpartition("/")[2].partition(".")
    return stem[:8] + dot + extension[:3]


def read_line(file: io.BytesIO, size: int) -> bytes:
    """Up to a line feed, or until a buffer of this size is full. Carriage returns are dropped."""
    line = bytearray()
    while (letter := file.read(1)) not in (b"", b"\n"):
        line += letter.replace(b"\r", b"")
        if line and len(line) >= (size - 1 & 0xFFFF):
            break
    return bytes(line)


class Disk:
    """What the game writes stays in memory, or if there is a `folder` goes there. Its own folder is only read."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.folder: Path | None = None
        self.written: dict[str, bytes] = {}
        self.open_files: dict[int, tuple[str, int]] = {}  # by handle: the name and the position

    def place(self, path: str) -> Path:
        """Where a file is or would be kept, for messages."""
        name = dos_name(path)
        ours = (self.folder or Path()) / file_name(name)
        in_game = name not in self.written and not (self.folder and ours.exists()) and self.game.has_file(name)
        return self.game.file_path(name) if in_game else ours

    def read(self, path: str) -> bytes | None:
        name = dos_name(path)
        if name in self.written or not name:
            return self.written.get(name)
        place = self.place(path)
        on_disk = self.folder or self.game.has_file(name)
        return read_bytes(place) if on_disk and place.is_file() and not place.is_symlink() else None

    def write(self, path: str, data: bytes) -> bool:
        """Returns whether it could. A game takes a failure for a full disk."""
        name = dos_name(path)
        if not name or len(data) > MAX_FILE_BYTES or len(self.written.keys() | {name}) > MAX_FILES:
            return False
        if self.folder:
            place = self.folder / file_name(name)
            try:
                if place.is_symlink():
                    raise Sci0Error(f"{place}: cannot write: this is a link, which leads out of the folder")
                write_bytes(place, data)
            except Sci0Error as error:
                logging.getLogger("sci0").warning("%s", error)
                return False
        self.written[name] = data
        return True

    def matches(self, pattern: str) -> bool:
        names = (*self.written, *(path.name.lower() for path in self.game.path.iterdir()))
        return dos_name(pattern) in ("", ".") or any(fnmatchcase(name, dos_name(pattern)) for name in names)

    def open(self, path: str, mode: int) -> int:
        """A handle, or -1."""
        data = None if mode == CREATE else self.read(path)
        if data is None and mode in (APPEND, CREATE) and self.write(path, b""):
            data = b""
        handle = next((handle for handle in _HANDLES if handle not in self.open_files), None)
        if data is None or handle is None:
            return -1
        self.open_files[handle] = (path, len(data) if mode == APPEND else 0)
        return handle

    def put(self, handle: int, data: bytes) -> int:
        """How many bytes were written."""
        if handle not in self.open_files:
            return 0
        path, at = self.open_files[handle]
        old = self.read(path) or b""
        if not self.write(path, old[:at] + data + old[at + len(data) :]):
            return 0
        self.open_files[handle] = (path, at + len(data))
        return len(data)

    def get_line(self, handle: int, size: int) -> bytes | None:
        if handle not in self.open_files:
            return None
        path, at = self.open_files[handle]
        file = io.BytesIO(self.read(path) or b"")
        file.seek(at)
        line = read_line(file, size)
        self.open_files[handle] = (path, file.tell())
        return line

    def close(self, handle: int) -> None:
        self.open_files.pop(handle, None)
