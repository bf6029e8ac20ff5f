"""A shake is the video driver's work, so it is recorded on Sierra's EGA driver, run by itself."""

import struct

from sci0.graphics.planes import WIDTH
from tools.recorder.processor import Processor

_DRIVER, _CALLER, _STACK = 0x1000, 0x2000, 0x3000  # segments
_CLOCK = 0x100  # an offset in the caller's segment
_CLOCK_LOOP = 0x513  # where the driver waits for the next tick
_PAGES, _PAGE_SIZE = 0xA0000, 0x2000  # in each, a bit is a pixel
_SHAKE, _SHOW_PAGE = 16, 5


def shake_offsets(driver: bytes, times: int, direction: int) -> list[tuple[int, int]]:
    """How far the picture lies to the right and down, for each tick that the shake lasts."""
    cpu = Processor()
    offsets: list[tuple[int, int]] = []
    page = 0

    def bios(number: int) -> None:
        nonlocal page
        if cpu.ah == _SHOW_PAGE:
            page = cpu.al

    def tick() -> None:
        corner = cpu.read(_PAGES + page * _PAGE_SIZE, _PAGE_SIZE).index(0x80)
        down, right = divmod(8 * corner, WIDTH)
        offsets.append((right, down))
        cpu.write(16 * _CALLER + _CLOCK, struct.pack("<H", len(offsets)))

    cpu.write(16 * _DRIVER, driver)
    cpu.write(_PAGES, b"\x80")  # the top left pixel
    cpu.on_interrupt(bios)
    cpu.before(16 * _DRIVER + _CLOCK_LOOP, tick)
    cpu.before(16 * _CALLER, cpu.stop)
    cpu.ss, cpu.sp = _STACK, 0x1000
    cpu.push(_CALLER, 0)
    cpu.bp, cpu.ax, cpu.bx, cpu.cx, cpu.dx = _SHAKE, _CALLER, _CLOCK, times, direction
    cpu.run(_DRIVER, 0, patience=10)
    return offsets
