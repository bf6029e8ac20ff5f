"""The disk, as a game's scripts see it, is one folder of files with DOS names.

The game's own folder is only ever read. What the game writes goes to a `SavesFolder`, or stays in memory if there is
none. A file that is in both places is taken from where the game wrote it.

Memory is part of a checkpoint, so a run without a saves folder rewinds exactly. A saves folder may be shared with other
windows, so nothing that is read from it or written to it is remembered.
"""

import io
import logging
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from enum import IntEnum
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.files import FileStamp, file_name, file_stamp, holding_lock, read_bytes, replacing
from sci0.formats.game import Game
from sci0.kernel.rewindable import Rewindable

MAX_FILE_BYTES = 1 << 20  # a larger write fails, as on a full disk
MAX_FILES = 256  # that one run may write
_HANDLES = range(6, 256)  # DOS has the first five, and the resource volume the next
_NO_HANDLE = -1
_LOCK_NAME = "sci0.lock"  # no DOS name has so long an extension, so no script can reach this file


class OpenMode(IntEnum):
    """These are the modes of the kernel's FOpen."""

    APPEND = 0
    READ = 1
    CREATE = 2


class _OpenFile(NamedTuple):
    """An open file is only a name and a position, so no file of the host is ever held open."""

    path: str
    position: int


def dos_name(path: str) -> str:
    """This function cuts a path down to a name of 8.3 characters, so no path leads out of the folder."""
    last_part = path.lower().replace("\\", "/").replace(":", "/").rpartition("/")[2]
    stem, dot, extension = last_part.partition(".")
    return stem[:8] + dot + extension[:3]


class SavesFolder:
    """A saves folder holds what a game writes. Its methods take DOS names, and raise Sci0Error if the system fails."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known_stamps: dict[str, FileStamp | None] = {}
        self.note_all_files()

    def _files(self) -> dict[str, Path]:
        """This method lists the folder by names in lower case, since a file that DOS wrote is named in capitals."""
        try:
            return {path.name.lower(): path for path in sorted(self.path.iterdir())}
        except OSError:
            return {}

    @property
    def names(self) -> list[str]:
        return list(self._files())

    def place(self, name: str) -> Path:
        """This method returns the path at which a file is, or would be."""
        safe_name = file_name(name)
        return self._files().get(safe_name.lower(), self.path / safe_name)

    def read(self, name: str) -> bytes | None:
        """This method returns a file's bytes, or None. A link counts as absent, because it leads out of the folder."""
        place = self.place(name)
        try:
            return read_bytes(place) if place.is_file() and not place.is_symlink() else None
        except OSError as error:
            raise Sci0Error(f"{place}: {error.strerror}") from None

    def write(self, files: Mapping[str, bytes]) -> None:
        """This method writes some files, which are given by their names.

        It writes a draft of every file before it replaces any, so a full disk changes none of them.
        """
        with ExitStack() as drafts:
            for name, data in reversed(list(files.items())):  # the stack puts the last draft in its place first
                place = self.place(name)
                with suppress(OSError):  # making the draft will say what is wrong
                    if place.is_symlink():
                        raise Sci0Error(f"{place}: cannot write: this is a link, which leads out of the folder")
                draft = drafts.enter_context(replacing(place))
                draft.write(data)
                draft.flush()
        for name in files:
            self._known_stamps[file_name(name).lower()] = file_stamp(self.place(name))

    def note_all_files(self) -> None:
        """This method notes the present state of every file, with which `changed_elsewhere` compares it from now on."""
        self._known_stamps = {name: file_stamp(path) for name, path in self._files().items()}

    def forget_all_files(self) -> None:
        """This method forgets what it knew of the files, so `changed_elsewhere` is true of each that is there now."""
        self._known_stamps = {}

    def changed_elsewhere(self, name: str) -> bool:
        """This method tells whether another process has written a file since this one last noted or wrote it."""
        stamp = file_stamp(self.place(name))
        return stamp is not None and stamp != self._known_stamps.get(file_name(name).lower())

    def locked(self) -> AbstractContextManager[None]:
        """This method returns a context that locks the folder, so that only one process at a time is inside it."""
        return holding_lock(self.path / _LOCK_NAME)


class Disk(Rewindable):
    """The disk serves the kernel's file calls. When the system fails, it logs why, and the game sees a DOS error."""

    STATE = ("written", "open_files")
    NOT_STATE = ("game", "saves_folder", "_names_in_folder")

    def __init__(self, game: Game) -> None:
        self.game = game
        self.saves_folder: SavesFolder | None = None
        self.written: dict[str, bytes] = {}  # the files in memory, by DOS name
        self.open_files: dict[int, _OpenFile] = {}  # by handle
        self._names_in_folder: set[str] = set()  # of the files that this run has written to the saves folder

    @property
    def folder(self) -> Path | None:
        """This is the path of the saves folder. Setting it to None keeps what the game writes in memory."""
        return self.saves_folder.path if self.saves_folder else None

    @folder.setter
    def folder(self, path: Path | None) -> None:
        self.saves_folder = SavesFolder(path) if path else None

    def place(self, path: str) -> Path:
        """This method returns where a file is or would be kept, for messages."""
        name = dos_name(path)
        in_folder = self.saves_folder and file_name(name).lower() in self.saves_folder.names
        if not in_folder and name not in self.written and self.game.has_file(name):
            return self.game.file_path(name)
        return self.saves_folder.place(name) if self.saves_folder else Path(file_name(name))

    def read(self, path: str) -> bytes | None:
        """This method returns a whole file, or None if there is no such file or it cannot be read."""
        try:
            return self._read(dos_name(path))
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
            return None

    def _read(self, name: str) -> bytes | None:
        if not name:
            return None
        if self.saves_folder and (data := self.saves_folder.read(name)) is not None:
            return data
        return self.written[name] if name in self.written else self.game.data_file(name)

    def write(self, files: Mapping[str, bytes]) -> bool:
        """This method writes all of the files or none, and returns True if it wrote them.

        A game takes a failure for a full disk.
        """
        by_name = {dos_name(path): data for path, data in files.items()}
        too_many = len({*self.written, *self._names_in_folder, *by_name}) > MAX_FILES
        if "" in by_name or too_many or any(len(data) > MAX_FILE_BYTES for data in by_name.values()):
            return False
        if not self.saves_folder:
            self.written.update(by_name)
            return True
        try:
            self.saves_folder.write(by_name)
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
            return False
        self._names_in_folder.update(by_name)
        return True

    def matches(self, pattern: str) -> bool:
        """This method tells whether a path with wildcards names any file, or names the folder itself."""
        pattern = dos_name(pattern)
        names = [*self.written, *self.game.file_names, *(self.saves_folder.names if self.saves_folder else ())]
        return pattern in ("", ".") or any(fnmatchcase(name, pattern) for name in names)

    def open(self, path: str, mode: int) -> int:
        """This method opens a file and returns its handle, or -1 if the file cannot be opened."""
        try:
            data = None if mode == OpenMode.CREATE else self._read(dos_name(path))
        except Sci0Error as error:  # appending must not replace a file that is there but unreadable
            logging.getLogger("sci0").warning("%s", error)
            return _NO_HANDLE
        if data is None and mode in (OpenMode.APPEND, OpenMode.CREATE) and self.write({path: b""}):
            data = b""
        handle = next((handle for handle in _HANDLES if handle not in self.open_files), None)
        if data is None or handle is None:
            return _NO_HANDLE
        self.open_files[handle] = _OpenFile(path, len(data) if mode == OpenMode.APPEND else 0)
        return handle

    def put(self, handle: int, data: bytes) -> int:
        """This method writes at an open file's position, and returns how many bytes were written."""
        if handle not in self.open_files:
            return 0
        path, position = self.open_files[handle]
        old = self.read(path)
        end = position + len(data)
        if old is None or not self.write({path: old[:position] + data + old[end:]}):
            return 0
        self.open_files[handle] = _OpenFile(path, end)
        return len(data)

    def get_line(self, handle: int, size: int) -> bytes | None:
        """This method reads up to a line feed, or until a buffer of `size` bytes is full. It drops carriage returns."""
        if handle not in self.open_files:
            return None
        path, position = self.open_files[handle]
        file = io.BytesIO(self.read(path) or b"")
        file.seek(position)
        longest = size - 1 & 0xFFFF
        line = bytearray()
        while (character := file.read(1)) not in (b"", b"\n"):
            line += character.replace(b"\r", b"")
            if line and len(line) >= longest:
                break
        self.open_files[handle] = _OpenFile(path, file.tell())
        return bytes(line)

    def close(self, handle: int) -> None:
        self.open_files.pop(handle, None)
