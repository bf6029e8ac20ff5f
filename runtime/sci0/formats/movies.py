"""Animated GIF and PNG, written frame by frame so that memory stays flat."""

import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.images import Frame, to_image
from sci0.formats.output import GIF_MARK, PNG_MARK, Output

TICKS_PER_SECOND = 60


class Movie(ABC):
    """Takes each frame with the tick at which it appears, and writes only the part that changed."""

    units: int  # of the format's delays, in a second
    shortest: int  # delay that viewers honour

    def __init__(self, file: BinaryIO, scale: int) -> None:
        self.file, self.scale = file, scale
        self.count = 0  # of the frames written
        self._whole = (0, 0)  # that count and the file's size, when the last frame was complete
        self._pending: Frame | None = None
        self._written: Pixels | None = None
        self._time = 0  # up to which the file reaches, in units

    @property
    def started(self) -> bool:
        return self._pending is not None

    def add(self, frame: Frame, tick: int) -> None:
        if self._pending and all(map(np.array_equal, frame, self._pending)):
            return
        delay = self._delay_until(tick)
        if delay >= self.shortest:
            self._flush(delay)
        self._pending = frame

    def finish(self, tick: int) -> None:
        self.count, size = self._whole
        if self.file.seekable() and self.file.tell() > size:  # a signal came half way through a frame
            self.file.truncate(self.file.seek(size))
            self._written = None
        self._flush(max(self._delay_until(tick), self.shortest))
        self._write_end()

    def _delay_until(self, tick: int) -> int:
        return round(tick * self.units / TICKS_PER_SECOND) - self._time

    def _flush(self, delay: int) -> None:
        if self._pending is None:
            return
        rgb = self._pending.rgb()
        if not self.count:
            self._write_start(rgb.shape[1] * self.scale, rgb.shape[0] * self.scale)
        changed = (rgb != (~rgb if self._written is None else self._written)).reshape(len(rgb), -1)
        rows, columns = changed.any(axis=1).nonzero()[0], changed.any(axis=0).nonzero()[0] // 3
        top, left, bottom, right = (rows[0], columns[0], rows[-1], columns[-1]) if len(rows) else (0, 0, 0, 0)
        pixels = self._pending.pixels[top : bottom + 1, left : right + 1].repeat(self.scale, 0).repeat(self.scale, 1)
        for start in range(0, delay, 0xFFFF):
            part = Frame(pixels, self._pending.palette)
            self._write_frame(part, int(left) * self.scale, int(top) * self.scale, min(delay - start, 0xFFFF))
            self.count += 1
        self._written = rgb
        self._time += delay
        self._whole = self.count, self.file.tell() if self.file.seekable() else 0

    @abstractmethod
    def _write_start(self, width: int, height: int) -> None: ...

    @abstractmethod
    def _write_frame(self, part: Frame, x: int, y: int, delay: int) -> None: ...

    @abstractmethod
    def _write_end(self) -> None: ...


class Gif(Movie):
    units, shortest = 100, 2

    def _write_start(self, width: int, height: int) -> None:
        self.file.write(b"GIF89a" + struct.pack("<HH3x", width, height) + b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")
        self.file.write(GIF_MARK)

    def _write_frame(self, part: Frame, x: int, y: int, delay: int) -> None:
        from PIL.GifImagePlugin import getdata

        # Half a unit more, because Pillow rounds milliseconds down.
        self.file.writelines(
            getdata(to_image(part), (x, y), duration=10 * delay + 5, disposal=1, include_color_table=True)
        )

    def _write_end(self) -> None:
        self.file.write(b";")


class Apng(Movie):
    units, shortest = TICKS_PER_SECOND, 1

    def _chunk(self, kind: bytes, body: bytes) -> None:
        self.file.write(struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body)))

    def _write_start(self, width: int, height: int) -> None:
        self.file.write(b"\x89PNG\r\n\x1a\n")
        self._chunk(b"IHDR", struct.pack(">IIBB3x", width, height, 8, 2))
        self._chunk(PNG_MARK, b"")
        self._count_at = self.file.tell()
        self._chunk(b"acTL", bytes(8))

    def _write_frame(self, part: Frame, x: int, y: int, delay: int) -> None:
        height, width = part.pixels.shape
        sequence = max(2 * self.count - 1, 0)
        self._chunk(b"fcTL", struct.pack(">5I2H2x", sequence, width, height, x, y, delay, self.units))
        rows = zlib.compress(np.pad(part.rgb().reshape(height, -1), ((0, 0), (1, 0))).tobytes(), 3)
        if self.count:
            self._chunk(b"fdAT", struct.pack(">I", sequence + 1) + rows)
        else:
            self._chunk(b"IDAT", rows)

    def _write_end(self) -> None:
        self._chunk(b"IEND", b"")
        self.file.seek(self._count_at)
        self._chunk(b"acTL", struct.pack(">II", self.count, 0))


@contextmanager
def open_movie(path: Path, output: Output, scale: int = 1) -> Iterator[Movie]:
    kinds: dict[str, type[Movie]] = {".gif": Gif, ".png": Apng, ".apng": Apng}
    if path.suffix.lower() not in kinds:
        raise Sci0Error(f"{path}: a recording's name ends in .gif, or in .png for an animated PNG")
    with output.open(path) as file:
        yield kinds[path.suffix.lower()](file, scale)
