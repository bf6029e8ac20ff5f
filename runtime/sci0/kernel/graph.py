"""This module has ports, and the primitives that draw through the current one.

Everything is drawn on the planes in memory: visual, priority and control, and a fourth of sci0's own that marks the
pixels of windows. The player sees none of it until `show` copies a rectangle to the screen. Rectangles are given in the
current port's coordinates, and are clipped to that port.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sci0.arrays import Pixels
from sci0.formats.view import Cel
from sci0.graphics.cels import colours_in, stamp
from sci0.graphics.planes import (
    CONTROL,
    CONTROL_BIT,
    HEIGHT,
    PICTURE_RECT,
    PICTURE_TOP,
    PRIORITY,
    PRIORITY_BIT,
    VISUAL,
    VISUAL_BIT,
    WHITE,
    WIDTH,
    Box,
    Rect,
    new_memory,
)
from sci0.kernel.rewindable import Rewindable

ALL_PLANES = VISUAL_BIT | PRIORITY_BIT | CONTROL_BIT
_COLOUR_BITS = 15  # a pixel has four bits
_NEAREST_PRIORITY = 15
# The planes that each mask names. The fourth plane goes with the visual one.
_PLANES_OF_MASK = [
    [plane for plane, bit in enumerate((VISUAL_BIT, PRIORITY_BIT, CONTROL_BIT, VISUAL_BIT)) if mask & bit]
    for mask in range(8)
]


def plane_of(mask: int) -> int:
    """This function returns the one plane that a mask stands for. If it names several, the highest wins."""
    if mask & CONTROL_BIT:
        return CONTROL
    return PRIORITY if mask & PRIORITY_BIT else VISUAL


@dataclass(eq=False)
class Port(Rewindable):
    """A port is a coordinate system with a clipping rectangle, a pen and a font."""

    STATE = ("left", "top", "rect", "chrome", "x", "y", "font", "colour", "back", "dimmed", "address")

    left: int = 0  # the origin, on the screen
    top: int = PICTURE_TOP
    rect: Rect = PICTURE_RECT
    chrome: int = 1  # for the CHROME plane: 1 if what it draws belongs to a window, not to the room
    x: int = 0  # the pen
    y: int = 0
    font: int = 0
    colour: int = 0
    back: int = WHITE
    dimmed: bool = False  # whether text is drawn as disabled
    address: int = 0  # what a game's scripts know it by


@dataclass(eq=False, slots=True)
class Underbits:
    """Underbits are pixels that have been saved from the planes. They can be restored once."""

    box: Box  # on the screen
    mask: int  # the planes that are restored
    pixels: Pixels | None  # None once they have been restored or discarded
    handle: int = 0  # what a game's scripts know them by


class UnderbitsStore:
    """The store is told of underbits as they come and go. This base class keeps no account, which suits a scene."""

    def keep(self, bits: Underbits) -> None:
        pass

    def release(self, bits: Underbits) -> None:
        pass

    def find(self, value: object) -> Underbits | None:
        """This method returns the underbits that a script means by a value, unless they are gone."""
        return value if isinstance(value, Underbits) and value.pixels is not None else None


class Graph(Rewindable):
    """This class holds the planes in memory, and the screen, which changes only where `show` copies to it."""

    STATE = ("port",)
    BUFFERS = ("memory", "screen")
    NOT_STATE = ("store", "shows", "flat")

    def __init__(self, port: Port, store: UnderbitsStore) -> None:
        self.store = store
        self.memory = new_memory()
        self.screen = new_memory()  # the visual layer is what the player sees; lighting reads the others
        self.port = port
        self.shows = 0  # counts changes to the screen
        self.flat = self.memory.reshape(len(self.memory), -1)  # the same planes with one row each, for compiled code

    @contextmanager
    def using(self, port: Port) -> Iterator[None]:
        """Within this context, the given port is the current one."""
        before = self.port
        self.port = port
        try:
            yield
        finally:
            self.port = before

    def clip(self, rect: Box) -> Box | None:
        """This method returns the part of a rectangle that is in the port, in the screen's coordinates."""
        top, left, bottom, right = rect
        port = self.port
        x, y = port.left, port.top
        _, _, height, width = port.rect
        # This is among the kernel's hottest code, so it avoids calls of min and max.
        top = y + (top if top > 0 else 0)
        left = x + (left if left > 0 else 0)
        bottom = y + (bottom if bottom < height else height)
        right = x + (right if right < width else width)
        if bottom > HEIGHT:
            bottom = HEIGHT
        if right > WIDTH:
            right = WIDTH
        if top < 0:
            top = 0
        return (top, left, bottom, right) if top < bottom and left < right else None

    def show(self, rect: Box, mask: int = VISUAL_BIT) -> None:
        """This method copies a rectangle to the screen, where the player then sees the plane that `mask` names."""
        if box := self.clip(rect):
            top, left, bottom, right = box
            self.screen[:, top:bottom, left:right] = self.memory[:, top:bottom, left:right]
            if mask > VISUAL_BIT or mask < 0:
                self.screen[VISUAL, top:bottom, left:right] = self.memory[plane_of(mask), top:bottom, left:right]
            self.shows += 1

    def fill(self, rect: Box, mask: int, colour: int = 0, priority: int = 0, control: int = 0) -> None:
        """This method fills a rectangle on each plane that `mask` names."""
        if box := self.clip(rect):
            top, left, bottom, right = box
            values = (colour, priority, control, self.port.chrome)
            for plane in _PLANES_OF_MASK[mask & ALL_PLANES]:
                self.memory[plane, top:bottom, left:right] = values[plane] & _COLOUR_BITS

    def erase(self, rect: Box) -> None:
        """This method fills a rectangle with the port's background colour."""
        self.fill(rect, VISUAL_BIT, self.port.back)

    def frame(self, rect: Rect) -> None:
        """This method draws a rectangle's outline in the pen's colour."""
        for side in rect.sides():
            self.fill(side, VISUAL_BIT, self.port.colour)

    def invert(self, rect: Box) -> None:
        if box := self.clip(rect):
            top, left, bottom, right = box
            self.memory[VISUAL, top:bottom, left:right] ^= _COLOUR_BITS

    def highlight(self, rect: Box) -> None:
        """This method inverts a rectangle and shows it. Doing so again takes the highlight away."""
        self.invert(rect)
        self.show(rect)

    def save(self, rect: Box, mask: int) -> Underbits | None:
        """This method saves a rectangle's pixels. It returns None if the rectangle is outside the port."""
        if not (box := self.clip(rect)):
            return None
        top, left, bottom, right = box
        left, right = left & ~1, right + 1 & ~1  # the interpreter saves whole bytes of two pixels
        bits = Underbits((top, left, bottom, right), mask, self.memory[:, top:bottom, left:right].copy())
        self.store.keep(bits)
        return bits

    def restore(self, bits: Underbits | None) -> None:
        if bits is None or bits.pixels is None:
            return
        top, left, bottom, right = bits.box
        if bits.mask == ALL_PLANES:
            self.memory[:, top:bottom, left:right] = bits.pixels
        else:
            for plane in _PLANES_OF_MASK[bits.mask & ALL_PLANES]:
                self.memory[plane, top:bottom, left:right] = bits.pixels[plane]
        self.discard(bits)

    def discard(self, bits: Underbits | None) -> None:
        """This method frees underbits without restoring them."""
        if bits is not None and bits.pixels is not None:
            bits.pixels = None
            self.store.release(bits)

    def draw_cel(self, cel: Cel, top: int, left: int, priority: int) -> None:
        """This method draws a cel wherever the picture's priority is no higher than the cel's."""
        port = self.port
        x, y = port.left, port.top
        # The interpreter adds the origin to the right edge twice, so cels spill out of a window to the right.
        clip = (y, x, y + port.rect.bottom, 2 * x + port.rect.right)
        stamp.compiled(self.flat, cel.pixels, cel.transparent, top + y, left + x, priority & 0xFF, clip, port.chrome)

    def colours_in(self, rect: Box, mask: int) -> int:
        """This method returns a bit for each colour that a plane has within a rectangle."""
        box = self.clip(rect)
        return colours_in.compiled(self.flat, plane_of(mask), *box) if box else 0

    def blacken(self, rect: Box) -> None:
        """This method turns a part of the screen black, and leaves the planes in memory alone."""
        if box := self.clip(rect):
            top, left, bottom, right = box
            self.screen[:, top:bottom, left:right] = 0
            self.screen[PRIORITY, top:bottom, left:right] = _NEAREST_PRIORITY  # so that lighting adds no haze
            self.shows += 1
