"""The screen and the sound card, which write down what they are given."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from sci0.arrays import Pixels
from sci0.graphics.planes import HEIGHT, WIDTH
from tools.recorder.processor import Processor

VIDEO_INTERRUPT = 0xF1
VIDEO_DRIVER = bytes([0xCD, VIDEO_INTERRUPT, 0xCB])  # int, retf: all the work is `Screen`'s


class _Request(IntEnum):
    """What the interpreter asks of a video driver, in bp."""

    COLOURS = 0
    OPEN = 2
    SHOW = 6
    SHOW_CURSOR = 8
    HIDE_CURSOR = 10
    SHAPE_CURSOR = 14
    SHAKE = 16
    SCROLL = 18


class Screen:
    """The cursor is counted, but never drawn."""

    def __init__(self, cpu: Processor) -> None:
        self.cpu = cpu
        self.pixels: Pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
        self.on_show: Callable[[list[int]], object] = lambda rectangle: None
        self.on_shake: Callable[[int, int], object] = lambda times, direction: None
        self._hidings = 1

    def plane(self, segment: int, rows: slice = slice(None)) -> Pixels:
        """A plane in memory has two pixels to a byte."""
        pairs = self.cpu.memory[16 * segment :][: HEIGHT * WIDTH // 2].reshape(HEIGHT, -1)[rows]
        return np.dstack([pairs >> 4, pairs & 15]).reshape(-1, WIDTH)

    def serve(self) -> None:
        cpu = self.cpu
        match cpu.bp:
            case _Request.COLOURS:
                cpu.ax = 16
            case _Request.OPEN:
                cpu.ax = 3  # the text mode to go back to
            case _Request.SHOW:
                self._show(cpu.si)
            case _Request.SCROLL:
                self._show(cpu.di)
            case _Request.SHOW_CURSOR:
                cpu.ax = self._hidings = max(self._hidings - 1, 0)
            case _Request.HIDE_CURSOR:
                cpu.ax = self._hidings = self._hidings + 1
            case _Request.SHAPE_CURSOR:
                cpu.ax = int(self._hidings == 0)
            case _Request.SHAKE:
                self.on_shake(cpu.cx, cpu.dx)

    def _show(self, segment: int) -> None:
        top, left, bottom, right = rectangle = [self.cpu.ax, self.cpu.bx, self.cpu.cx, self.cpu.dx]
        self.pixels[top:bottom, left:right] = self.plane(segment, slice(top, bottom))[:, left:right]
        self.on_show(rectangle)


class AdLib:
    """Enough of the card for its driver to find it: the first timer runs out as soon as it starts."""

    _ADDRESS_PORT, _DATA_PORT = 0x388, 0x389
    _TIMER_CONTROL, _TIMER_RAN_OUT = 4, 0xC0

    def __init__(self) -> None:
        self.on_write: Callable[[int, int], object] = lambda register, value: None
        self._register = self._status = 0

    def read(self, port: int) -> int:
        return self._status if port == self._ADDRESS_PORT else 0

    def write(self, port: int, value: int) -> None:
        if port == self._ADDRESS_PORT:
            self._register = value
        elif port == self._DATA_PORT:
            self.on_write(self._register, value)
            if self._register == self._TIMER_CONTROL:
                self._status = self._TIMER_RAN_OUT if value & 1 else 0
