"""This module is as much of DOS as the interpreter uses. The disk is one folder, which is kept in memory."""

import io
import re
import struct
from collections.abc import Callable, Mapping
from enum import IntEnum
from fnmatch import filter as matching
from itertools import count

from tools.recorder.processor import CARRY, EndingKind, Halted, Processor, linear

_END_OF_MEMORY = 0xA000  # in paragraphs: 640 KB
_FIRST_HANDLE = 5  # the lower ones are the standard devices
_NOON = 12 * 60 * 60  # in seconds
_DRIVE_C = 2
_DRIVES = 26
_VECTOR_BYTES = 4


class DosError(IntEnum):
    """DOS puts one of these codes in ax when a function fails."""

    NO_FILE = 2
    NO_HANDLE = 6
    NO_MEMORY = 8


class _DosRefusal(Exception):
    """A function of DOS raises this with a `DosError` as its argument."""


class Dos:
    """This class serves interrupt 21h. `seconds` gives the time since noon on 1 January 1990."""

    def __init__(self, cpu: Processor, files: Mapping[str, bytes], seconds: Callable[[], int]) -> None:
        self.cpu = cpu
        self._seconds = seconds
        self.files = {name.upper(): io.BytesIO(data) for name, data in files.items()}
        self.console = ""
        self._open: dict[int, io.BytesIO] = {}
        self._positions: dict[int, int] = {}
        self._first_free = _END_OF_MEMORY
        self._services: dict[int, Callable[[], None]] = {
            0x0D: lambda: None,  # flush the disk
            0x0E: lambda: setattr(cpu, "al", _DRIVES),  # choose a drive
            0x19: lambda: setattr(cpu, "al", _DRIVE_C),  # get the current drive
            0x1A: lambda: None,  # set the buffer that describes a file that is found
            0x25: self._set_vector,
            0x2A: self._date,
            0x2C: self._time,
            0x35: self._get_vector,
            0x36: self._disk_space,
            0x3C: self._create,
            0x3D: self._open_file,
            0x3E: self._close,
            0x3F: self._read,
            0x40: self._write,
            0x41: self._delete,
            0x42: self._seek,
            0x47: lambda: cpu.write(linear(cpu.ds, cpu.si), b"GAME\0"),  # get the current folder
            0x48: self._allocate,
            0x4A: self._shrink,
            0x4C: self._exit,
            0x4E: self._find,
        }

    def serve(self) -> None:
        """This method performs the function that ah names."""
        if (service := self._services.get(self.cpu.ah)) is None:
            raise Halted(EndingKind.CRASH, f"DOS function {self.cpu.ah:02X}h")
        self.cpu.set_flag(CARRY, False)
        try:
            service()
        except _DosRefusal as refusal:
            self.cpu.ax = refusal.args[0]
            self.cpu.set_flag(CARRY, True)

    def _exit(self) -> None:
        raise Halted(EndingKind.ALERT, self.console) if self.cpu.al else Halted(EndingKind.QUIT)

    def _set_vector(self) -> None:
        self.cpu.write(_VECTOR_BYTES * self.cpu.al, struct.pack("<2H", self.cpu.dx, self.cpu.ds))

    def _get_vector(self) -> None:
        self.cpu.bx, self.cpu.es = struct.unpack("<2H", self.cpu.read(_VECTOR_BYTES * self.cpu.al, _VECTOR_BYTES))

    def _date(self) -> None:
        self.cpu.cx = 1990
        self.cpu.dx = 1 << 8 | 1  # the month and the day

    def _time(self) -> None:
        minutes, second = divmod(_NOON + self._seconds(), 60)
        hours, minute = divmod(minutes, 60)
        self.cpu.cx = hours % 24 << 8 | minute
        self.cpu.dx = second << 8 | 1  # and hundredths

    def _shrink(self) -> None:
        """The program gives back what it does not need. Each block follows a paragraph of DOS's own."""
        self._first_free = self.cpu.es + self.cpu.bx + 1

    def _allocate(self) -> None:
        left = _END_OF_MEMORY - self._first_free
        if self.cpu.bx > left:
            self.cpu.bx = left
            raise _DosRefusal(DosError.NO_MEMORY)
        self.cpu.ax = self._first_free
        self._first_free += self.cpu.bx + 1

    def _disk_space(self) -> None:
        self.cpu.ax = 8  # sectors in a cluster
        self.cpu.bx = 10_000  # free clusters
        self.cpu.cx = 512  # bytes in a sector
        self.cpu.dx = 20_000  # clusters in all

    @property
    def _operand(self) -> int:
        """This is the address of the name or the buffer that a function is given."""
        return linear(self.cpu.ds, self.cpu.dx)

    def _name(self) -> str:
        """This method returns the given file name without its drive and folders, and cut to 8.3 characters."""
        stem, dot, suffix = re.split(r"[:/\\]", self.cpu.string(self._operand).upper())[-1].partition(".")
        return stem[:8] + dot + suffix[:3]

    def _existing(self) -> str:
        if (name := self._name()) not in self.files:
            raise _DosRefusal(DosError.NO_FILE)
        return name

    def _find(self) -> None:
        if (pattern := self._name()) not in ("", ".") and not matching(self.files, pattern):
            raise _DosRefusal(DosError.NO_FILE)

    def _delete(self) -> None:
        del self.files[self._existing()]

    def _create(self) -> None:
        self.files[self._name()] = io.BytesIO()
        self._open_file()

    def _open_file(self) -> None:
        handle = next(number for number in count(_FIRST_HANDLE) if number not in self._open)
        self._open[handle] = self.files[self._existing()]
        self._positions[handle] = 0
        self.cpu.ax = handle

    def _file(self) -> io.BytesIO:
        """This method returns the file whose handle is in bx, at that handle's position."""
        if (file := self._open.get(self.cpu.bx)) is None:
            raise _DosRefusal(DosError.NO_HANDLE)
        file.seek(self._positions[self.cpu.bx])
        return file

    def _close(self) -> None:
        self._file()
        del self._open[self.cpu.bx]

    def _read(self) -> None:
        data = self._file().read(self.cpu.cx)
        self.cpu.write(self._operand, data)
        self._advance(len(data))

    def _write(self) -> None:
        self._advance(self._file().write(self.cpu.read(self._operand, self.cpu.cx)))

    def _advance(self, size: int) -> None:
        self.cpu.ax = size
        self._positions[self.cpu.bx] += size

    def _seek(self) -> None:
        cpu = self.cpu
        distance = int.from_bytes(struct.pack("<2H", cpu.dx, cpu.cx), "little", signed=True)
        self._positions[cpu.bx] = self._file().seek(distance, cpu.al)
        cpu.dx, cpu.ax = divmod(self._positions[cpu.bx], 0x10000)
