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
