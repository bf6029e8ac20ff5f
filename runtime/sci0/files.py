"""These functions read users' files within a limit, write files whole or not at all, and wait for writers."""

import os
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sci0.errors import Sci0Error

MAX_FILE_BYTES = 16 << 20  # for any file whose kind has no smaller limit
_MAX_NAME_BYTES = 200  # of the 255 that file systems allow; the rest is for suffixes
_DIGEST_BYTES = 9  # a name that is cut short ends in "~" and eight hex digits, which keep it apart from others
# Windows takes such a name for a device, whatever spaces and suffixes follow it.
_DEVICE = r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³])"
# These are the characters that some system forbids, a leading dot, and the first character of a Windows device's name.
_UNSAFE_IN_A_NAME = re.compile(rf'[\x00-\x1f\x7f<>:"/\\|?*%]|^\.|^(?={_DEVICE} *(\.|$)).', re.I)
_RECENT_SECONDS = 1  # an editor may still be saving to a folder that changed as lately as this
_PAUSE_SECONDS = 0.05  # an editor needs far less to get from replacing a volume to replacing the map
_LOCK_SECONDS = 3  # a lock is held for milliseconds, so one that stays this long was left by a process that was killed
_POLL_SECONDS = 0.01
_BUSY_SECONDS = 0.5  # a virus scanner or another window needs no longer to read a file that has just been written


class FileStamp(NamedTuple):
    """A stamp is a file's identity, size and date. Two stamps differ if it was written or replaced in between."""

    inode: int
    size: int
    modified: float  # in seconds since the epoch


def file_stamp(path: Path) -> FileStamp | None:
    """This function returns a file's or a folder's stamp, or None if there is none to be seen at the path."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileStamp(status.st_ino, status.st_size, status.st_mtime)


def changed_recently(stamps: Iterable[FileStamp | None]) -> bool:
    """This function tells whether any of some files is so new that its writer may not have finished."""
    now = time.time()
    return any(stamp and abs(now - stamp.modified) < _RECENT_SECONDS for stamp in stamps)


def wait_for_writer() -> None:
    """This function gives a program that is replacing several files the time to finish."""
    time.sleep(_PAUSE_SECONDS)


def _when_free(change_file: Callable[[], object]) -> None:
    """This function changes a file. Windows forbids that while another program is reading it, so it waits briefly."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            change_file()
            return
        time.sleep(_POLL_SECONDS)
    change_file()


@contextmanager
def holding_lock(lock: Path) -> Iterator[None]:
    """This context holds a lock, so that only one process at a time is inside it.

    The lock is a file at the path `lock`, which exists for that long.
    """
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        _take_lock(lock)
    except OSError as error:
        raise Sci0Error(f"{lock.parent}: cannot write: {error.strerror}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            _when_free(lock.unlink)


def _take_lock(lock: Path) -> None:
    """This function creates the lock file. It waits while there is one already, and removes one that was abandoned."""
    holder = None
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        with suppress(FileExistsError):
            _when_free(lambda: lock.open("xb").close())
            return
        if (stamp := file_stamp(lock)) != holder:
            holder = stamp
            deadline = time.monotonic() + _LOCK_SECONDS
        elif time.monotonic() > deadline:
            lock.unlink(missing_ok=True)
        time.sleep(_POLL_SECONDS)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """This function reads a whole file. It raises Sci0Error if the file cannot be read or is over the limit."""
    try:
        size = path.stat().st_size
        if size > limit:
            raise Sci0Error(f"{path}: {size:,} bytes is over the limit of {limit:,}")
        with path.open("rb") as file:
            return file.read(size or limit)  # pipes and devices have no size
    except OSError as error:
        raise Sci0Error(f"{path}: {error.strerror}") from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """This function reads text in UTF-8, UTF-16 or Windows-1252, and turns every kind of line ending into LF."""
    data = read_bytes(path, limit)
    try:
        text: str | None = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from bs4.dammit import UnicodeDammit  # Importing it takes an eighth of a start, and few files need it.

        # A byte-order mark is obeyed, or else these are tried. Latin-1 has the five codes that Windows-1252 lacks.
        text = UnicodeDammit(data, user_encodings=["windows-1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise Sci0Error(f"{path}: this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """This context gives a draft to write to, which takes the place of `path` only if the block raises nothing.

    Commands do not call this directly. They write through `Output`, which also refuses to overwrite a user's files.
    """
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve() if path.is_symlink() else path
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_stem(f"{target.stem}.new-{os.urandom(3).hex()}")
        file = draft.open("xb")
        try:
            with file:
                yield file
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    except BrokenPipeError:
        raise  # the block wrote to a closed pipe, which says nothing about this file
    except OSError as error:
        raise Sci0Error(f"{path}: cannot write: {error.strerror}") from None
    try:
        _when_free(lambda: draft.replace(target))
    except OSError as error:  # as on Windows, while a viewer holds the old file
        raise Sci0Error(f"{path}: cannot replace it: {error.strerror}; the new file is kept as {draft}") from None


def write_bytes(path: Path, data: bytes) -> None:
    """This function writes a whole file, and makes its folder if need be. A failure leaves an old file as it was."""
    with replacing(path) as file:
        file.write(data)


def file_name(label: str) -> str:
    """This function makes one harmless file name of a user's label.

    A character that some system would interpret, or that this one cannot spell, becomes %XX.
    """
    name = _UNSAFE_IN_A_NAME.sub(lambda match: _escaped(match[0]), label)
    encoding = sys.getfilesystemencoding()
    name = "".join(character if character.encode(encoding, "ignore") else _escaped(character) for character in name)
    if len(whole := name.encode()) > _MAX_NAME_BYTES:
        return f"{whole[: _MAX_NAME_BYTES - _DIGEST_BYTES].decode(errors='ignore')}~{zlib.crc32(whole):08x}"
    return name


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogatepass"))
