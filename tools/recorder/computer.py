"""The PC that the interpreter finds: 640 KB, sixteen colours, a mouse and an AdLib card."""

import struct
from collections.abc import Mapping

from tools.recorder.addresses import CODE_SEGMENT, PREFIX_SEGMENT
from tools.recorder.devices import VIDEO_DRIVER, VIDEO_INTERRUPT, AdLibCard, Screen
from tools.recorder.dos import Dos
from tools.recorder.processor import ZERO, Halted, Processor

_SETUP = {
    "RESOURCE.CFG": b"videoDrv=VIDEO.DRV\r\nsoundDrv=ADL.DRV\r\nkbdDrv=IBMKBD.DRV\r\nmouseDrv=STDMOUSE.DRV\r\n",
    "VIDEO.DRV": VIDEO_DRIVER,
}
_IDLE_HANDLER, _IRET = 0x500, b"\xcf"  # where every interrupt vector points at first
_COMMAND_LINE = 0x81  # in the program's prefix
_BIOS_VIDEO, _BIOS_KEYBOARD, _DOS, _MOUSE = 0x10, 0x16, 0x21, 0x33
_TELETYPE = 0x0E
_RESET_MOUSE, _LOCATE_MOUSE = 0, 3


class Computer:
    def __init__(self, program: bytes, files: Mapping[str, bytes]) -> None:
        self.ticks = 0
        self.cpu = cpu = Processor()
        self.dos = Dos(cpu, {**files, **_SETUP}, lambda: self.ticks // 60)
        self.screen = Screen(cpu)
        self.adlib = AdLibCard(lambda: self.ticks)
        cpu.write(_IDLE_HANDLER, _IRET)
        cpu.write(0, struct.pack("<2H", _IDLE_HANDLER, 0) * 256)
        cpu.write(16 * PREFIX_SEGMENT + _COMMAND_LINE, b"\r")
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
            raise Halted(f"crash: interrupt {number:02X}h")
        self._handlers[number]()

    def _console(self) -> None:
        if self.cpu.ah == _TELETYPE:
            self.dos.console += chr(self.cpu.al)

    def _keyboard(self) -> None:
        """No key is ever down: events go straight into the interpreter's queue."""
        self.cpu.al = 0
        self.cpu.set_flag(ZERO, True)

    def _mouse(self) -> None:
        """There is one, in the middle of a screen that its driver takes to be 640 wide."""
        cpu = self.cpu
        if cpu.ax in (_RESET_MOUSE, _LOCATE_MOUSE):
            cpu.ax, cpu.bx, cpu.cx, cpu.dx = 0xFFFF, 0, 320, 100
