"""This module puts together the PC that the interpreter finds: 640 KB, sixteen colours, a mouse and an AdLib card."""

import struct
from collections.abc import Mapping

from tools.recorder.addresses import CODE_SEGMENT, PREFIX_SEGMENT
from tools.recorder.devices import VIDEO_DRIVER, VIDEO_INTERRUPT, AdLibCard, VideoCard
from tools.recorder.dos import Dos
from tools.recorder.processor import ZERO, EndingKind, Halted, Processor, linear

_SETUP_FILES = {
    "RESOURCE.CFG": b"videoDrv=VIDEO.DRV\r\nsoundDrv=ADL.DRV\r\nkbdDrv=IBMKBD.DRV\r\nmouseDrv=STDMOUSE.DRV\r\n",
    "VIDEO.DRV": VIDEO_DRIVER,
}
_TICKS_IN_A_SECOND = 60
_IDLE_HANDLER = 0x500  # every interrupt vector points here at first
_IRET = b"\xcf"
_INTERRUPT_VECTORS = 256
_COMMAND_LINE = 0x81  # as an offset in the program segment prefix

# Interrupts
_BIOS_VIDEO = 0x10
_BIOS_KEYBOARD = 0x16
_DOS = 0x21
_MOUSE = 0x33

# Functions of those interrupts
_TELETYPE = 0x0E
_RESET_MOUSE = 0
_LOCATE_MOUSE = 3


class Computer:
    """The computer has loaded a program, and has `files` in its current folder. Its owner advances `ticks`."""

    def __init__(self, program: bytes, files: Mapping[str, bytes]) -> None:
        self.ticks = 0
        self.cpu = cpu = Processor()
        self.dos = Dos(cpu, {**files, **_SETUP_FILES}, lambda: self.ticks // _TICKS_IN_A_SECOND)
        self.screen = VideoCard(cpu)
        self.adlib = AdLibCard(lambda: self.ticks)
        cpu.write(_IDLE_HANDLER, _IRET)
        cpu.write(0, struct.pack("<2H", _IDLE_HANDLER, 0) * _INTERRUPT_VECTORS)
        cpu.write(linear(PREFIX_SEGMENT, _COMMAND_LINE), b"\r")
        cpu.load(program, CODE_SEGMENT)
        cpu.ds = cpu.es = PREFIX_SEGMENT
        self._handlers = {
            _BIOS_VIDEO: self._console,
            _BIOS_KEYBOARD: self._keyboard,
            _DOS: self.dos.serve,
            _MOUSE: self._mouse,
            VIDEO_INTERRUPT: self.screen.serve,
        }
        cpu.on_interrupt(self._interrupt)
        cpu.on_port_write(self.adlib.write)

    def _interrupt(self, number: int) -> None:
        if number not in self._handlers:
            raise Halted(EndingKind.CRASH, f"interrupt {number:02X}h")
        self._handlers[number]()

    def _console(self) -> None:
        if self.cpu.ah == _TELETYPE:
            self.dos.console += chr(self.cpu.al)

    def _keyboard(self) -> None:
        """No key is ever down: events go straight into the interpreter's queue."""
        self.cpu.al = 0
        self.cpu.set_flag(ZERO, True)

    def _mouse(self) -> None:
        """The mouse has no button down, and is in the middle of a screen that its driver takes to be 640 by 200."""
        cpu = self.cpu
        if cpu.ax in (_RESET_MOUSE, _LOCATE_MOUSE):
            cpu.ax = 0xFFFF  # there is a mouse
            cpu.bx = 0
            cpu.cx = 320
            cpu.dx = 100
