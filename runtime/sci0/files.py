"""Reading users' files within a limit, and writing ours whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sci0.errors import Sci0Error

MAX_FILE_BYTES = 16 << 20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        if size > limit:
            raise Sci0Error(f"{path}: {size:,} bytes is over the limit of {limit:,}")
        with path.open("rb") as file:
            return file.read(size or limit)  # pipes and devices have no size
    except OSError as error:
        raise Sci0Error(f"{path}: {error.strerror}") from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """UTF-8 text with every kind of line ending turned into LF."""
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Sci0Error(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends well."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve() if path.is_symlink() else path
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # the block wrote to a closed pipe, which says nothing about this file
    except OSError as error:
        raise Sci0Error(f"{path}: cannot write: {error.strerror}") from None


def file_name(label: str) -> str:
    """A user's label as one harmless file name. Whatever some system would interpret is written as %XX."""
    unsafe = r'[\x00-\x1f\x7f<>:"/\\|?*%]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).'
    return re.sub(unsafe, lambda match: f"%{ord(match[0]):02X}", label, flags=re.IGNORECASE)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
