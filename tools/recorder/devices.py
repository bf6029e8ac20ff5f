"""This module has the computer's video card and sound card, which note what they are given."""

import struct
from collections.abc import Callable
from enum import IntEnum

import numpy as np

from sci0.arrays import Pixels
from sci0.graphics.planes import HEIGHT, WIDTH
from tools.recorder.processor import Processor, linear

VIDEO_INTERRUPT = 0xF1
VIDEO_DRIVER = bytes([0xCD, VIDEO_INTERRUPT, 0xCB])  # int, retf: it leaves all the work to `VideoCard`
_COLOURS = 16
_TEXT_MODE = 3  # the BIOS's mode to go back to

# Sierra's EGA driver is run with this layout of memory, to record a shake.
_DRIVER_SEGMENT = 0x1000
_CALLER_SEGMENT = 0x2000
_STACK_SEGMENT = 0x3000
_STACK_BYTES = 0x1000
_CLOCK = 0x100  # the offset in the caller's segment of the count of ticks
_CLOCK_LOOP = 0x513  # the offset in the driver where it waits for the next tick
_EGA_MEMORY = 0xA0000
_EGA_PAGE_BYTES = 0x2000  # in a page, each bit is a pixel
_LEFTMOST_PIXEL = b"\x80"
_BIOS_SHOW_PAGE = 5


class _VideoRequest(IntEnum):
    """The interpreter puts one of these in bp, and calls its video driver."""

    COLOURS = 0
    OPEN = 2
    SHOW = 6
    SHOW_CURSOR = 8
    HIDE_CURSOR = 10
    SHAPE_CURSOR = 14
    SHAKE = 16
    SCROLL = 18


class VideoCard:
    """The card keeps the screen's pixels. It counts how often the cursor is hidden, but never draws it."""

    def __init__(self, cpu: Processor) -> None:
        self.cpu = cpu
        self.pixels: Pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
        self.on_show: Callable[[list[int]], object] = lambda rectangle: None
        self.on_shake: Callable[[int, int], object] = lambda times, direction: None
        self._times_hidden = 1

    def plane(self, segment: int, rows: slice = slice(None)) -> Pixels:
        """This method unpacks rows of a plane in memory, which has two pixels to a byte."""
        pairs = self.cpu.memory[linear(segment) :][: HEIGHT * WIDTH // 2].reshape(HEIGHT, -1)[rows]
        return np.dstack([pairs >> 4, pairs & 15]).reshape(-1, WIDTH)

    def serve(self) -> None:
        cpu = self.cpu
        match cpu.bp:
            case _VideoRequest.COLOURS:
                cpu.ax = _COLOURS
            case _VideoRequest.OPEN:
                cpu.ax = _TEXT_MODE
            case _VideoRequest.SHOW:
                self._show(cpu.si)
            case _VideoRequest.SCROLL:
                self._show(cpu.di)
            case _VideoRequest.SHOW_CURSOR:
                cpu.ax = self._times_hidden = max(self._times_hidden - 1, 0)
            case _VideoRequest.HIDE_CURSOR:
                cpu.ax = self._times_hidden = self._times_hidden + 1
            case _VideoRequest.SHAPE_CURSOR:
                cpu.ax = int(self._times_hidden == 0)
            case _VideoRequest.SHAKE:
                self.on_shake(cpu.cx, cpu.dx)

    def _show(self, segment: int) -> None:
        top, left, bottom, right = rectangle = [self.cpu.ax, self.cpu.bx, self.cpu.cx, self.cpu.dx]
        self.pixels[top:bottom, left:right] = self.plane(segment, slice(top, bottom))[:, left:right]
        self.on_show(rectangle)


class AdLibCard:
    """The card only notes what is written to its registers. ADL.DRV never asks whether it is there."""

    _ADDRESS_PORT = 0x388
    _DATA_PORT = 0x389

    def __init__(self, clock: Callable[[], int]) -> None:
        self.writes: list[tuple[int, int, int]] = []  # the tick, the register and the value
        self._clock = clock
        self._register = 0

    def write(self, port: int, value: int) -> None:
        if port == self._ADDRESS_PORT:
            self._register = value
        elif port == self._DATA_PORT:
            self.writes.append((self._clock(), self._register, value))


def shake_offsets(driver: bytes, times: int, direction: int) -> list[tuple[int, int]]:
    """This function returns how far the picture lies to the right and down, on each tick of a shake.

    A shake is the video driver's work, so Sierra's EGA driver is run for it, on a processor of its own. Only the top
    left pixel is lit, and the function looks for that pixel in whichever page is being displayed.
    """
    cpu = Processor()
    offsets: list[tuple[int, int]] = []
    page = 0

    def bios(number: int) -> None:
        nonlocal page
        if cpu.ah == _BIOS_SHOW_PAGE:
            page = cpu.al

    def tick() -> None:
        corner = cpu.read(_EGA_MEMORY + page * _EGA_PAGE_BYTES, _EGA_PAGE_BYTES).index(_LEFTMOST_PIXEL)
        down, right = divmod(8 * corner, WIDTH)
        offsets.append((right, down))
        cpu.write(linear(_CALLER_SEGMENT, _CLOCK), struct.pack("<H", len(offsets)))

    cpu.write(linear(_DRIVER_SEGMENT), driver)
    cpu.write(_EGA_MEMORY, _LEFTMOST_PIXEL)
    cpu.on_interrupt(bios)
    cpu.before(linear(_DRIVER_SEGMENT, _CLOCK_LOOP), tick)
    cpu.before(linear(_CALLER_SEGMENT), cpu.stop)
    cpu.ss = _STACK_SEGMENT
    cpu.sp = _STACK_BYTES
    cpu.push(_CALLER_SEGMENT, 0)
    cpu.bp = _VideoRequest.SHAKE
    cpu.ax = _CALLER_SEGMENT
    cpu.bx = _CLOCK
    cpu.cx = times
    cpu.dx = direction
    cpu.run(_DRIVER_SEGMENT, 0, time_limit=10)
    return offsets
