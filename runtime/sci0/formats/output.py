"""The one rule for every file that a command writes.

sci0 replaces its own earlier output freely, anything else only with --force, and one of its inputs never.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO

from sci0.errors import Sci0Error
from sci0.files import replacing, write_bytes

# A private chunk whose last capital tells an editor to drop it, so that a retouched image is the user's.
PNG_MARK = b"scIO"
GIF_MARK = b"!\xff\x0bsci0film1.0\0"  # an application extension, which editors drop too

_PNG = rb"\x89PNG.{8}IHDR"
_MARKS = (
    _PNG + rb".{21}" + PNG_MARK,
    rb"GIF89a.{26}" + re.escape(GIF_MARK),
    rb'<!doctype html><html lang="en"><meta charset="utf-8"><title>sci0 ',
    rb'<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="sci0"',
    rb'(\xef\xbb\xbf)?\s*\{\s*"(snapshots":\s*\{|log":\s*\[)',  # expected.json
    _PNG + rb"\0\0\x01\x40\0\0\x03\x20.\x03",  # the four images beside it, whoever recorded them: 320 by 800, indexed
    # Version 0.1.0 marked no image. It wrote no optional chunk, and chose a rare level of zlib ("x^").
    _PNG + rb".{17}\0\0\0\x30PLTE\0\0\0\0\0\xaa.{50}IDATx\^",  # a plane, in the EGA's colours
    _PNG + rb"\0\0\x03\xd0.{17}IDATx\^",  # a comparison, which is 976 wide
)
_MARKED = re.compile(b"|".join(_MARKS), re.DOTALL)
_MARK_WITHIN = 256  # bytes


class Output:
    """Where one command writes. `inputs` are the files that it reads."""

    def __init__(self, force: bool = False, inputs: Iterable[Path] = ()) -> None:
        self.force = force
        self._inputs: dict[str, Path] = {}
        self.protect(inputs)

    def protect(self, inputs: Iterable[Path]) -> None:
        self._inputs |= {_identity(path): path for path in inputs}

    def check(self, path: Path) -> None:
        """Refuse a file that may not be replaced. Call it before long work, to refuse early."""
        if not path.is_file():
            return
        identity = _identity(path)
        if identity in self._inputs and _identity(self._inputs[identity]) == identity:  # a save frees the old one
            raise Sci0Error(f"{path} is an input of this command, so nothing may replace it; choose another name")
        if not self.force and not _is_ours(path):
            raise Sci0Error(f"{path} exists, and is not as sci0 wrote it; --force replaces it")

    def write(self, path: Path, data: bytes) -> None:
        self.check(path)
        write_bytes(path, data)
        if not _MARKED.match(data):
            with suppress(Sci0Error):  # without a receipt, the next run merely asks for --force
                write_bytes(_receipt(path), hashlib.sha256(data).digest())

    def open(self, path: Path) -> AbstractContextManager[BinaryIO]:
        """For a film or a report, which is written a piece at a time and begins with its mark."""
        self.check(path)
        return replacing(path)


def _identity(path: Path) -> str:
    """The same for every name of a file, whatever links and letter case lead to it."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else os.path.normcase(path.resolve())


def _is_ours(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(_MARK_WITHIN)
            if not start or _MARKED.match(start):  # an empty file, such as mktemp's, holds no one's work
                return True
            file.seek(0)
            return _receipt(path).read_bytes() == hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return False


def _receipt(path: Path) -> Path:
    """Where a file's digest is noted. Sources, scenes and patch files are there to be edited, so no mark would do."""
    return _receipts() / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]


def _receipts() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sci0") / "written"
