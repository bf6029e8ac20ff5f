"""One resource of a game: where it lies, and its bytes."""

import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sci0.errors import Sci0Error, blame
from sci0.files import read_bytes
from sci0.formats.compression import unpack
from sci0.formats.container import VOLUME_HEADER, Key, parse_patch

MAX_RESOURCE_BYTES = 1 << 20
_HEADER_BYTES = VOLUME_HEADER.sizeof()
_LONGEST_ENTRY = _HEADER_BYTES + 0xFFFF
_SAME_SAVE = 1  # seconds. Copying or checking out a folder dates its files in no useful order.


@dataclass(frozen=True)
class Resource:
    """Where a resource lies: in a volume at `offset`, or in a patch file if that is None."""

    key: Key
    path: Path
    offset: int | None = None
    hidden: "tuple[Resource, ...]" = ()  # the game's other copies, which this one beats

    def __str__(self) -> str:
        return str(self.path) if self.offset is None else f"{self.path}: {self.key}"

    def size(self) -> int:
        """The unpacked size, found without unpacking."""
        return len(self.read()) if self.offset is None else int(self._stored(self.offset)[0].size)

    def read(self) -> bytes:
        if self.caution:
            logging.getLogger("sci0").warning("%s: %s", self.path.parent, self.caution)
        return self._read()

    @property
    def misnamed(self) -> bool:
        """The interpreter asks DOS for pic.001, and so never finds pic.1."""
        return self.offset is None and self.path.name.lower() != str(self.key)

    @cached_property
    def caution(self) -> str:
        """Why this may not be the copy that its author expects to see, or nothing."""
        if self.misnamed:
            return f"Sierra's interpreter will not find {self.path.name}; name it {self.key}"
        for other in self.hidden:
            with suppress(Sci0Error, OSError):  # a copy that cannot be read is no better
                if (
                    other.path.stat().st_mtime > self.path.stat().st_mtime + _SAME_SAVE
                    and other._read() != self._read()
                ):
                    name = os.path.relpath(other.path, self.path.parent)
                    return f"{self.path.name} hides a different {self.key} in {name}, which was saved later"
        return ""

    def _read(self) -> bytes:
        if self.offset is None:
            data = read_bytes(self.path, MAX_RESOURCE_BYTES)
            with blame(self):
                return parse_patch(data, self.key.kind)
        header, packed = self._stored(self.offset)
        with blame(self):
            return unpack(header.method, packed, header.size)

    def _stored(self, offset: int) -> tuple[Any, bytes]:
        try:
            # One read and nothing else: Companion saves by deleting the volume, which Windows refuses while it is open.
            with self.path.open("rb") as volume:
                volume.seek(offset)
                entry = volume.read(_LONGEST_ENTRY)
        except FileNotFoundError:
            raise Sci0Error(f"{self}: the map names this volume, but it is missing") from None
        except OSError as error:
            raise Sci0Error(f"{self}: {error.strerror}") from None
        start = _HEADER_BYTES
        if len(entry) < start:
            raise Sci0Error(f"{self}: the map points at byte {offset}, but the volume is truncated before it")
        header = VOLUME_HEADER.parse(entry[:start])
        packed = entry[start : start + header.stored]
        if header.key != self.key:
            raise Sci0Error(
                f"{self}: the map points at byte {offset}, which holds another resource ({header.key}); "
                "map and volume are out of step"
            )
        if len(packed) < header.stored:
            raise Sci0Error(f"{self}: truncated: the volume holds {len(packed)} of its {header.stored} bytes")
        return header, packed
