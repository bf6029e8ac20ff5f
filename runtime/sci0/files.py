"""These functions read users' files within a limit, and write files whole or not at all."""

import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sci0.errors import Sci0Error

MAX_FILE_BYTES = 16 << 20  # for any file whose kind has no smaller limit
_MAX_NAME_BYTES = 200  # of the 255 that file systems allow; the rest is for suffixes
_DIGEST_BYTES = 9  # a name that is cut short ends in "~" and eight hex digits, which keep it apart from others
# These are the characters that some system forbids, a leading dot, and the first character of a Windows device's name.
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*%]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.I)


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
    from bs4.dammit import UnicodeDammit

    # A byte-order mark is obeyed, or else these are tried in order. Latin-1 has the five codes that Windows-1252 lacks.
    text = UnicodeDammit(read_bytes(path, limit), user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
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
        draft.replace(target)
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
