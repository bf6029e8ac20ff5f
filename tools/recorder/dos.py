"""As much of DOS as the interpreter uses. The disk is one folder, and what is written to it stays in memory."""

import io
import re
import struct
from collections.abc import Callable, Mapping
from enum import IntEnum
from fnmatch import filter as matching
from itertools import count

from tools.recorder.processor import CARRY, Halted, Processor

_END_OF_MEMORY = 0xA000  # in paragraphs: 640 KB
_FIRST_HANDLE = 5
_NOON = 12 * 60 * 60
_DRIVE_C, _DRIVES = 2, 26


class Failure(IntEnum):
    NO_FILE = 2
    NO_HANDLE = 6
    NO_MEMORY = 8


class _Refused(Exception):
    """Its argument is a `Failure`."""


class Dos:
    def __init__(self, cpu: Processor, files: Mapping[str, bytes], seconds: Callable[[], int]) -> None:
        """`seconds` gives the time since noon."""
        self.cpu, self._seconds = cpu, seconds
        self.files = {name.upper(): io.BytesIO(data) for name, data in files.items()}
        self.console = ""
        self._open: dict[int, io.BytesIO] = {}
        self._positions: dict[int, int] = {}
        self._first_free = _END_OF_MEMORY
        self._services: dict[int, Callable[[], None]] = {
            0x0D: lambda: None,  # flush the disk
            0x0E: lambda: setattr(cpu, "al", _DRIVES),  # choose a drive
            0x19: lambda: setattr(cpu, "al", _DRIVE_C),  # tell the drive
            0x1A: lambda: None,  # where to describe the files that are found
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
            0x47: lambda: cpu.write(16 * cpu.ds + cpu.si, b"GAME\0"),  # tell the folder
            0x48: self._allocate,
            0x4A: self._shrink,
            0x4C: self._exit,
            0x4E: self._find,
        }

    def serve(self) -> None:
        """Interrupt 21h."""
        if (service := self._services.get(self.cpu.ah)) is None:
            raise Halted(f"crash: DOS function {self.cpu.ah:02X}h")
        self.cpu.set_flag(CARRY, False)
        try:
            service()
        except _Refused as refusal:
            self.cpu.ax = refusal.args[0]
            self.cpu.set_flag(CARRY, True)

    def _exit(self) -> None:
        raise Halted(f"alert: {self.console}" if self.cpu.al else "quit")

    def _set_vector(self) -> None:
        self.cpu.write(4 * self.cpu.al, struct.pack("<2H", self.cpu.dx, self.cpu.ds))

    def _get_vector(self) -> None:
        self.cpu.bx, self.cpu.es = struct.unpack("<2H", self.cpu.read(4 * self.cpu.al, 4))

    def _date(self) -> None:
        self.cpu.cx, self.cpu.dx = 1990, 1 << 8 | 1

    def _time(self) -> None:
        minutes, second = divmod(_NOON + self._seconds(), 60)
        hours, minute = divmod(minutes, 60)
        self.cpu.cx, self.cpu.dx = hours % 24 << 8 | minute, second << 8 | 1

    def _shrink(self) -> None:
        """The program gives back what it does not need. Each block follows a paragraph of DOS's own."""
        self._first_free = self.cpu.es + self.cpu.bx + 1

    def _allocate(self) -> None:
        left = _END_OF_MEMORY - self._first_free
        if self.cpu.bx > left:
            self.cpu.bx = left
            raise _Refused(Failure.NO_MEMORY)
        self.cpu.ax = self._first_free
        self._first_free += self.cpu.bx + 1

    def _disk_space(self) -> None:
        """Sectors to a cluster, free clusters, bytes to a sector, and clusters."""
        self.cpu.ax, self.cpu.bx, self.cpu.cx, self.cpu.dx = 8, 10_000, 512, 20_000

    @property
    def _operand(self) -> int:
        return 16 * self.cpu.ds + self.cpu.dx

    def _name(self) -> str:
        """Without its drive and folders, and cut to eight letters and three."""
        stem, dot, suffix = re.split(r"[:/\\]", self.cpu.string(self._operand).upper())[-1].partition(".")
        return stem[:8] + dot + suffix[:3]

    def _existing(self) -> str:
        if (name := self._name()) not in self.files:
            raise _Refused(Failure.NO_FILE)
        return name

    def _find(self) -> None:
        if (pattern := self._name()) not in ("", ".") and not matching(self.files, pattern):
            raise _Refused(Failure.NO_FILE)

    def _delete(self) -> None:
        del self.files[self._existing()]

    def _create(self) -> None:
        self.files[self._name()] = io.BytesIO()
        self._open_file()

    def _open_file(self) -> None:
        handle = next(number for number in count(_FIRST_HANDLE) if number not in self._open)
        self._open[handle], self._positions[handle] = self.files[self._existing()], 0
        self.cpu.ax = handle

    def _file(self) -> io.BytesIO:
        """The file of the handle in bx, at that handle's position."""
        if (file := self._open.get(self.cpu.bx)) is None:
            raise _Refused(Failure.NO_HANDLE)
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
