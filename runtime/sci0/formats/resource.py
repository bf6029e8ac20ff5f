"""A resource is one picture, view, script or other part of a game, as it was when the game's folder was read."""

import logging
import os
import stat
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sci0.errors import Sci0Error, blame
from sci0.formats.compression import unpack
from sci0.formats.container import VOLUME_HEADER, Key, parse_patch

MAX_RESOURCE_BYTES = 1 << 20  # for a patch file or a map
_HEADER_BYTES = VOLUME_HEADER.sizeof()
LONGEST_VOLUME_ENTRY = _HEADER_BYTES + 0xFFFF  # bytes: a header states its resource's size in one word
_SAME_SAVE_SECONDS = 1  # copying or checking out a folder dates its files in no useful order


@dataclass(frozen=True)
class FileCopy:
    """A FileCopy holds a volume or a patch file in memory, so that the editor is free to replace the file."""

    data: bytes = b""
    modified: float = 0  # in seconds since the epoch
    problem: str = ""  # why the file could not be read; this is reported only if one of its resources is needed
    cause: OSError | None = None  # the system's refusal, if that is the problem; a later reading may succeed

    @classmethod
    def of_patch(cls, path: Path) -> "FileCopy":
        """This method copies a whole patch file, unless the file is over the limit."""
        copy = cls._read(path, MAX_RESOURCE_BYTES + 1, "No such file or directory")
        if len(copy.data) > MAX_RESOURCE_BYTES:
            return cls(problem=f"the file is over the limit of {MAX_RESOURCE_BYTES:,} bytes")
        return copy

    @classmethod
    def of_volume(cls, path: Path, last_offset: int) -> "FileCopy":
        """This method copies a volume as far as the end of the last resource that the map points at."""
        return cls._read(path, last_offset + LONGEST_VOLUME_ENTRY, "the map names this volume, but it is missing")

    @classmethod
    def _read(cls, path: Path, most_bytes: int, if_missing: str) -> "FileCopy":
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):  # reading a pipe could take for ever
                return cls(problem="this is a folder or a device, not a file")
            with path.open("rb") as file:
                return cls(file.read(min(status.st_size, most_bytes)), status.st_mtime)
        except FileNotFoundError:
            return cls(problem=if_missing)
        except OSError as error:
            return cls(problem=str(error.strerror), cause=error)


@dataclass(frozen=True)
class Resource:
    """This is one resource of a game, which lies in a volume at `offset`, or in a patch file if that is None.

    Reading it opens no file.
    """

    key: Key
    path: Path
    offset: int | None = None
    file: FileCopy = field(default=FileCopy(), compare=False, repr=False)
    hidden: "tuple[Resource, ...]" = ()  # the game's other copies of the resource, over which this one is preferred

    def __str__(self) -> str:
        return str(self.path) if self.offset is None else f"{self.path}: {self.key}"

    def size(self) -> int:
        """This method finds the unpacked size without unpacking."""
        if self.offset is None:
            return len(self.read())
        with blame(self):
            return int(self._volume_header(self.offset).size)

    def read(self) -> bytes:
        """This method returns the unpacked bytes, without any header, and logs the `caution` if there is one."""
        if self.caution:
            logging.getLogger("sci0").warning("%s: %s", self.path.parent, self.caution)
        return self._unpack()

    def checksum(self) -> int:
        """This method sums the resource as it is stored, without unpacking. A repacked resource gets another sum."""
        with blame(self):
            if self.offset is None:
                return zlib.crc32(parse_patch(self._file_data(), self.key.kind))
            return zlib.crc32(self._packed(self.offset)[1])

    @property
    def is_whole(self) -> bool:
        """A resource is whole when its file could be read, and a volume holds all of it where the map says."""
        if self.offset is None:
            return bool(self.file.data)
        try:
            self._volume_header(self.offset)
        except Sci0Error:
            return False
        return True

    @property
    def misnamed(self) -> bool:
        """A patch file is misnamed if the interpreter would not find it, as when pic.001 is named pic.1."""
        return self.offset is None and self.path.name.lower() != str(self.key)

    @cached_property
    def caution(self) -> str:
        """This is a warning that the resource may not be the copy that the author expects. It is usually empty."""
        if self.misnamed:
            return f"Sierra's interpreter will not find {self.path.name}; name it {self.key}"
        for other in self.hidden:
            with suppress(Sci0Error):  # a copy that cannot be read is no better than this one
                if other.file.modified > self.file.modified + _SAME_SAVE_SECONDS and other._unpack() != self._unpack():
                    name = os.path.relpath(other.path, self.path.parent)
                    return f"{self.path.name} hides a different {self.key} in {name}, which was saved later"
        return ""

    def _file_data(self) -> bytes:
        if self.file.problem:
            raise Sci0Error(self.file.problem) from self.file.cause
        return self.file.data

    def _unpack(self) -> bytes:
        with blame(self):
            if self.offset is None:
                return parse_patch(self._file_data(), self.key.kind)
            header, packed = self._packed(self.offset)
            return unpack(header.method, packed, header.size)

    def _packed(self, offset: int) -> tuple[Any, bytes]:
        """This method returns the resource's header in the volume, and the bytes that follow the header."""
        header = self._volume_header(offset)
        start = offset + _HEADER_BYTES
        return header, self._file_data()[start : start + header.stored]

    def _volume_header(self, offset: int) -> Any:
        """This method parses the resource's header, and checks that the volume holds what the map promises."""
        volume = self._file_data()
        start = offset + _HEADER_BYTES
        if len(volume) < start:
            raise Sci0Error(f"the map points at byte {offset}, but the volume is truncated before it")
        header = VOLUME_HEADER.parse(volume[offset:start])
        if header.key != self.key:
            raise Sci0Error(
                f"the map points at byte {offset}, which holds another resource ({header.key}); "
                "map and volume are out of step"
            )
        if len(volume) < start + header.stored:
            raise Sci0Error(f"truncated: the volume holds {len(volume) - start} of its {header.stored} bytes")
        return header
