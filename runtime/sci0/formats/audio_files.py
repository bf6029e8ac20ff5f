"""This module writes the two kinds of audio file, a piece at a time so that memory stays flat.

A .wav holds samples. A .vgm holds what was written to the sound chip's registers, and when. Each begins with a header
that states the file's length, so the header is written again at the end.
"""

from collections.abc import Iterable
from typing import BinaryIO

from construct import Const, Int16ul, Int32ul, Padded, Padding, Rebuild, Struct, this

from sci0.formats.movies import TICKS_PER_SECOND

YM3812_CLOCK = 3_579_545  # The AdLib's chip runs at this many hertz.
YM3812_SAMPLE_RATE = round(YM3812_CLOCK / 72)  # The chip makes a sample every 72 cycles.
MAX_AUDIO_HOURS = 11  # A .wav states its size in 32 bits, which twelve hours would nearly fill.

_SAMPLE_BYTES = 2
_WAV_HEADER_BYTES = 44
_LONGEST_WAV_DATA = MAX_AUDIO_HOURS * 3600 * YM3812_SAMPLE_RATE * _SAMPLE_BYTES
WAV_HEADER = Struct(
    Const(b"RIFF"),
    "bytes_that_follow" / Rebuild(Int32ul, this.data_bytes + _WAV_HEADER_BYTES - 8),
    Const(b"WAVEfmt "),
    "format_bytes" / Const(16, Int32ul),
    "encoding" / Const(1, Int16ul),  # This is plain PCM.
    "channels" / Const(1, Int16ul),
    "sample_rate" / Int32ul,
    "bytes_per_second" / Rebuild(Int32ul, this.sample_rate * _SAMPLE_BYTES),
    "bytes_per_sample" / Const(_SAMPLE_BYTES, Int16ul),
    "bits_per_sample" / Const(8 * _SAMPLE_BYTES, Int16ul),
    Const(b"data"),
    "data_bytes" / Int32ul,
)

VGM_SAMPLES_PER_TICK = 44_100 // TICKS_PER_SECOND  # A .vgm always counts 44,100 samples a second.
_VGM_HEADER_BYTES = 0x80
_VGM_DATA_OFFSET_AT = 0x34
VGM_HEADER = Padded(
    _VGM_HEADER_BYTES,
    Struct(
        Const(b"Vgm "),
        "end_offset" / Int32ul,  # An offset counts from the place where it stands.
        "version" / Const(0x151, Int32ul),  # Version 1.51 is the first that knows the YM3812.
        Padding(12),  # These are two other chips' clocks, and the offset of the tags.
        "total_samples" / Int32ul,
        Padding(8),  # These would describe a loop.
        "rate" / Const(TICKS_PER_SECOND, Int32ul),
        Padding(12),  # These belong to other chips.
        "data_offset" / Const(_VGM_HEADER_BYTES - _VGM_DATA_OFFSET_AT, Int32ul),
        Padding(24),  # So do these.
        "ym3812_clock" / Const(YM3812_CLOCK, Int32ul),
    ),
)
_VGM_END_OFFSET_AT = 4
_VGM_WRITE_YM3812 = 0x5A  # The register and its value follow.
_VGM_WAIT_A_TICK = b"\x62"
_VGM_END = b"\x66"


class WavWriter:
    """This writer takes 16-bit samples of one channel at the chip's own rate, so that nothing is resampled."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._write_header(_LONGEST_WAV_DATA)  # A pipe keeps this header, and its reader stops where the data ends.

    def add(self, samples: bytes) -> None:
        self._file.write(samples)

    def finish(self) -> None:
        if self._file.seekable():
            data_bytes = self._file.tell() - _WAV_HEADER_BYTES
            self._file.seek(0)
            self._write_header(data_bytes)

    def _write_header(self, data_bytes: int) -> None:
        self._file.write(WAV_HEADER.build({"sample_rate": YM3812_SAMPLE_RATE, "data_bytes": data_bytes}))


class VgmWriter:
    """This writer takes the register writes of a YM3812, and the ticks that pass between them."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._whole = (_VGM_HEADER_BYTES, 0)  # These are the size and the ticks when the last command was complete.
        file.write(VGM_HEADER.build({"end_offset": 0, "total_samples": 0}))

    def write(self, writes: Iterable[tuple[int, int]]) -> None:
        self._add(b"".join(bytes((_VGM_WRITE_YM3812, register, value)) for register, value in writes), 0)

    def wait(self, ticks: int) -> None:
        self._add(_VGM_WAIT_A_TICK * ticks, ticks)

    def finish(self) -> None:
        """This method ends the file. It first removes any commands that a signal has kept from being counted."""
        size, ticks = self._whole
        if self._file.seekable():
            self._file.truncate(size)
            self._file.seek(0)
            end_offset = size + len(_VGM_END) - _VGM_END_OFFSET_AT
            header = {"end_offset": end_offset, "total_samples": ticks * VGM_SAMPLES_PER_TICK}
            self._file.write(VGM_HEADER.build(header))
            self._file.seek(size)
        self._file.write(_VGM_END)

    def _add(self, commands: bytes, ticks: int) -> None:
        size_before, ticks_before = self._whole
        self._file.write(commands)
        self._whole = (size_before + len(commands), ticks_before + ticks)
