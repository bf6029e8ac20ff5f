"""This module writes films as animated GIF or PNG, a frame at a time so that memory stays flat.

Both formats give each frame the time for which it stays on view. That time is known only when the next frame comes, so
the newest frame is held back as `_pending`. Of each frame, only the rectangle that changed is written.
"""

import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.images import Frame, to_image
from sci0.formats.output import GIF_MARK, PNG_MARK, Output

TICKS_PER_SECOND = 60
_LONGEST_DELAY = 0xFFFF  # Both formats keep a delay in 16 bits, so a frame that stays longer is repeated.
_GIF_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_BITS_PER_SAMPLE = 8
_PNG_TRUE_COLOUR = 2
_ZLIB_LEVEL = 3  # Higher levels take much longer, and gain little on EGA art.


class _WholeFrames(NamedTuple):
    """This is how far a film's file had got when its last frame was complete."""

    frames: int
    size: int


class Movie(ABC):
    """This is the base class of the film writers. It takes each frame with the tick at which the frame appears."""

    units_per_second: int  # The format counts its delays in these units.
    shortest_delay: int  # Viewers do not honour a shorter one, so such a frame is dropped.

    def __init__(self, file: BinaryIO, scale: int) -> None:
        self.file = file
        self.scale = scale
        self.frames_written = 0
        self._whole = _WholeFrames(0, 0)
        self._pending: Frame | None = None
        self._last_written: Pixels | None = None  # This is the whole picture so far, in red, green and blue.
        self._units_written = 0

    @property
    def started(self) -> bool:
        return self._pending is not None

    def add(self, frame: Frame, tick: int) -> None:
        if self._pending and all(map(np.array_equal, frame, self._pending)):
            return
        delay = self._delay_until(tick)
        if delay >= self.shortest_delay:
            self._write_pending(delay)
        self._pending = frame

    def finish(self, tick: int) -> None:
        """This method ends the film at a tick. It first removes any half frame that a signal has left."""
        self.frames_written = self._whole.frames
        if self.file.seekable() and self.file.tell() > self._whole.size:
            self.file.truncate(self.file.seek(self._whole.size))
            self._last_written = None
        self._write_pending(max(self._delay_until(tick), self.shortest_delay))
        self._write_end()

    def _delay_until(self, tick: int) -> int:
        return round(tick * self.units_per_second / TICKS_PER_SECOND) - self._units_written

    def _write_pending(self, delay: int) -> None:
        if self._pending is None:
            return
        rgb = self._pending.rgb()
        if not self.frames_written:
            self._write_start(rgb.shape[1] * self.scale, rgb.shape[0] * self.scale)
        rows, columns = _changed_part(self._last_written, rgb)
        pixels = self._pending.pixels[rows, columns].repeat(self.scale, 0).repeat(self.scale, 1)
        part = Frame(pixels, self._pending.palette)
        for delay_left in range(delay, 0, -_LONGEST_DELAY):
            self._write_frame(
                part, columns.start * self.scale, rows.start * self.scale, min(delay_left, _LONGEST_DELAY)
            )
            self.frames_written += 1
        self._last_written = rgb
        self._units_written += delay
        self._whole = _WholeFrames(self.frames_written, self.file.tell() if self.file.seekable() else 0)

    @abstractmethod
    def _write_start(self, width: int, height: int) -> None: ...

    @abstractmethod
    def _write_frame(self, part: Frame, x: int, y: int, delay: int) -> None: ...

    @abstractmethod
    def _write_end(self) -> None: ...


def _changed_part(before: Pixels | None, after: Pixels) -> tuple[slice, slice]:
    """This function returns the rows and the columns in which two frames differ.

    If they are alike, it returns those of one pixel, because a frame cannot be empty.
    """
    height, width, colour_parts = after.shape
    if before is None:
        return slice(0, height), slice(0, width)
    changed = (before != after).reshape(height, -1)
    rows = changed.any(axis=1).nonzero()[0]
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    columns = changed.any(axis=0).nonzero()[0] // colour_parts
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


class Gif(Movie):
    """This class writes a film as an animated GIF.

    A GIF counts hundredths of a second, so it cannot keep every frame that lasts a single tick.
    """

    units_per_second = 100
    shortest_delay = 2

    def _write_start(self, width: int, height: int) -> None:
        self.file.write(b"GIF89a" + struct.pack("<HH3x", width, height) + _GIF_LOOP_FOR_EVER + GIF_MARK)

    def _write_frame(self, part: Frame, x: int, y: int, delay: int) -> None:
        from PIL.GifImagePlugin import getdata

        milliseconds = 10 * delay + 5  # Pillow rounds down to hundredths, so this adds half of one.
        self.file.writelines(
            getdata(to_image(part), (x, y), duration=milliseconds, disposal=1, include_color_table=True)
        )

    def _write_end(self) -> None:
        self.file.write(b";")


class Apng(Movie):
    """This class writes a film as an animated PNG, which counts ticks and so keeps every frame."""

    units_per_second = TICKS_PER_SECOND
    shortest_delay = 1

    def _write_chunk(self, kind: bytes, body: bytes) -> None:
        self.file.write(struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body)))

    def _write_frame_count(self) -> None:
        self._write_chunk(b"acTL", struct.pack(">I4x", self.frames_written))

    def _write_start(self, width: int, height: int) -> None:
        self.file.write(_PNG_SIGNATURE)
        self._write_chunk(b"IHDR", struct.pack(">IIBB3x", width, height, _PNG_BITS_PER_SAMPLE, _PNG_TRUE_COLOUR))
        self._write_chunk(PNG_MARK, b"")
        self._frame_count_offset = self.file.tell()
        self._write_frame_count()

    def _write_frame(self, part: Frame, x: int, y: int, delay: int) -> None:
        height, width = part.pixels.shape
        sequence = max(2 * self.frames_written - 1, 0)  # Each frame but the first has two numbered chunks.
        self._write_chunk(b"fcTL", struct.pack(">5I2H2x", sequence, width, height, x, y, delay, self.units_per_second))
        rows = np.pad(part.rgb().reshape(height, -1), ((0, 0), (1, 0)))  # A row begins with its filter, which is 0.
        data = zlib.compress(rows.tobytes(), _ZLIB_LEVEL)
        if self.frames_written:
            self._write_chunk(b"fdAT", struct.pack(">I", sequence + 1) + data)
        else:
            self._write_chunk(b"IDAT", data)

    def _write_end(self) -> None:
        self._write_chunk(b"IEND", b"")
        self.file.seek(self._frame_count_offset)
        self._write_frame_count()


@contextmanager
def open_movie(path: Path, output: Output, scale: int = 1) -> Iterator[Movie]:
    """This context gives a movie in the format that the file's name asks for. The caller must `finish` it."""
    formats: dict[str, type[Movie]] = {".gif": Gif, ".png": Apng, ".apng": Apng}
    if path.suffix.lower() not in formats:
        raise Sci0Error(f"{path}: a film's name must end in .gif, or in .png for an animated PNG")
    with output.open(path) as file:
        yield formats[path.suffix.lower()](file, scale)
