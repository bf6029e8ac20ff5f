"""Every file that a command writes goes through `Output`, so that no command destroys anybody's work.

The rule is that sci0 replaces its own earlier output freely, any other file only with --force, and one of the command's
inputs never. It knows its own output in one of two ways. An image, a film or a report begins with a mark, which an
editor drops when it saves the file. For a file that cannot carry such a mark, such as a source, a patch file or a .wav,
sci0 keeps a receipt: the file's digest, in the user's cache folder.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sci0.errors import Sci0Error
from sci0.files import replacing, write_bytes

PNG_MARK = b"scIO"  # This names a private chunk. The last capital tells an editor to drop the chunk.
GIF_MARK = b"!\xff\x0bsci0film1.0\0"  # This is an application extension, which editors drop too.

_PNG_START = rb"\x89PNG.{8}IHDR"
_MARKS = {
    "an image or an animated PNG": _PNG_START + rb".{21}" + PNG_MARK,
    "a GIF": rb"GIF89a.{26}" + re.escape(GIF_MARK),
    "a report": rb'<!doctype html><html lang="en"><meta charset="utf-8"><title>sci0 ',
    "JUnit XML": rb'<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="sci0"',
    "an LCOV file": rb"TN:sci0\n",
    "expected.json": rb'(\xef\xbb\xbf)?\s*\{\s*"(snapshots":\s*\{|log":\s*\[)',
    # The recorder writes these too, without our chunk. They are indexed, and 320 by 800 pixels.
    "an image beside expected.json": _PNG_START + rb"\0\0\x01\x40\0\0\x03\x20.\x03",
}
_MARKED = re.compile(b"|".join(_MARKS.values()), re.DOTALL)
_BYTES_SEARCHED_FOR_A_MARK = 256


class Output:
    """An output writes the files of one command. `inputs` are the files that the command reads."""

    def __init__(self, force: bool = False, inputs: Iterable[Path] = ()) -> None:
        self.force = force
        self._inputs: dict[str, Path] = {}  # The key is the file's identity.
        self.protect(inputs)

    def protect(self, inputs: Iterable[Path]) -> None:
        """This method adds to the inputs, which not even --force replaces."""
        self._inputs |= {_identity(path): path for path in inputs}

    def check(self, path: Path) -> None:
        """This method refuses a file that may not be replaced. A command calls it before long work, to refuse early."""
        if not path.is_file():
            return
        if self._is_input(path):
            raise Sci0Error(f"{path} is an input of this command, so nothing may replace it; choose another name")
        if not self.force and not _is_ours(path):
            raise Sci0Error(f"{path} exists, and is not as sci0 wrote it; --force replaces it")

    def write(self, path: Path, data: bytes) -> None:
        self.check(path)
        write_bytes(path, data)
        if not _MARKED.match(data):
            _keep_receipt(path, hashlib.sha256(data).digest())

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """This context gives a file to write a piece at a time. The file takes its name only if the block ends well."""
        self.check(path)
        with replacing(path) as file:
            yield file
        with suppress(OSError):
            if path.is_file() and not _is_marked(path):
                _keep_receipt(path, _digest(path))

    def _is_input(self, path: Path) -> bool:
        """This method says whether a path leads to one of the command's inputs.

        The input is looked at again, because saving it anew gives it a new identity, and another file may have the old
        one by now.
        """
        identity = _identity(path)
        return identity in self._inputs and _identity(self._inputs[identity]) == identity


def files_by_name(folder: Path) -> dict[str, Path]:
    """This function lists a folder by the names in lower case.

    A game does not tell letter case apart. So if PIC.020 exists, that is the file that pic.020 replaces.
    """
    return {file.name.lower(): file for file in sorted(folder.iterdir())} if folder.is_dir() else {}


def _identity(path: Path) -> str:
    """This function returns a string that identifies a file, or "" if the file cannot be found.

    The string is the same under all the file's names, whatever links and letter case lead to it.
    """
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else os.path.normcase(path.resolve())


def _is_ours(path: Path) -> bool:
    """This function says whether sci0 wrote a file, going by the mark in it or by its digest in the user's cache.

    An empty file, such as mktemp makes, counts as ours too, because it holds nobody's work.
    """
    try:
        return not path.stat().st_size or _is_marked(path) or _receipt_path(path).read_bytes() == _digest(path)
    except OSError:
        return False


def _is_marked(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_MARKED.match(file.read(_BYTES_SEARCHED_FOR_A_MARK)))


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _keep_receipt(path: Path, digest: bytes) -> None:
    with suppress(Sci0Error):  # Without a receipt, the next run merely asks for --force.
        write_bytes(_receipt_path(path), digest)


def _receipt_path(path: Path) -> Path:
    return _receipts() / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]


def _receipts() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sci0") / "written"
