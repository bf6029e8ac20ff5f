"""This module finds where an actor can walk. It applies the rules of `motion` to the whole picture at once."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Mask, Pixels
from sci0.formats.view import NO_CEL, ViewResource
from sci0.graphics.planes import CONTROL, PICTURE_RECT, PICTURE_TOP
from sci0.graphics.regions import EIGHT_WAYS, Moves, any_in_window, regions
from sci0.kernel.kernel import Kernel
from sci0.kernel.motion import WALKING_LOOPS, blocks
from sci0.kernel.objects import Sprites, Walker
from sci0.kernel.sprite import FIXED_LOOP, IGNORE_ACTORS

DEFAULT_STEPS = (3, 2)  # the xStep and the yStep of Sierra's class Actor


@dataclass(frozen=True)
class Feet:
    """An actor's feet are its base rectangle, measured from its position, and the size of its steps."""

    left: int
    right: int
    x_step: int
    y_step: int

    @classmethod
    def of(cls, sprite: Walker | None, view: ViewResource) -> "Feet":
        """This method measures the widest cel of the narrowest walking loop.

        An actor can turn to fit through a door, but it cannot stop cycling.
        Without a sprite, the steps are the defaults.
        """
        loops = [view.loop(sprite.loop)] if sprite and sprite.signal & FIXED_LOOP else view.loops[:WALKING_LOOPS]
        width = attrgetter("width")
        cel = min((max(cels, key=width) for cels in loops if cels), key=width, default=NO_CEL)
        x_step, y_step = (sprite.x_step, sprite.y_step) if sprite else DEFAULT_STEPS
        return cls(cel.left, cel.left + cel.width, x_step, y_step)

    def touching(self, pixels: Mask) -> Mask:
        """This method returns the positions at which the base covers any of these pixels."""
        return any_in_window(pixels, 1 - self.y_step, self.left, 1, self.right)

    @property
    def moves(self) -> Moves:
        """An actor can move by one pixel in any direction, or by a whole step along an axis."""
        return [*EIGHT_WAYS, (self.x_step, 0), (-self.x_step, 0), (0, self.y_step), (0, -self.y_step)]

    def areas(self, free: Mask) -> Ints:
        """This method gives each free position a number, which is the same for all that steps connect."""
        return regions(free, self.moves)


def colour_bits(control: Pixels) -> NDArray[np.uint16]:
    """This function gives each pixel the bit that stands for its colour in scripts."""
    return np.left_shift(1, control, dtype=np.uint16, casting="unsafe")


def coloured(control: Pixels, bits: int) -> Mask:
    """This function returns the pixels whose colour has its bit set in `bits`."""
    mask: Mask = (colour_bits(control) & (bits & 0xFFFF)) != 0
    return mask


def obstacles(control: Pixels, sprite: Walker, cast: Sprites) -> Mask:
    """This function returns the pixels that a sprite's base must keep off, if the rest of the cast stands still."""
    walls = coloured(control, sprite.illegal_bits)
    if sprite.signal & IGNORE_ACTORS:
        return walls
    for other in cast:
        if other is not sprite and blocks(other):
            top, left, bottom, right = (max(edge, 0) for edge in other.base)
            walls[top:bottom, left:right] = True
    return walls


def connected(feet: Feet, free: Mask, x: int, y: int) -> Mask:
    """This function returns the free positions that steps connect with this one."""
    free = free.copy()
    inside = PICTURE_RECT.contains(x, y)
    x, y = PICTURE_RECT.clamp(x, y)
    free[y, x] |= inside
    areas = feet.areas(free)
    free &= areas == areas[y, x]
    return free


def reachable(kernel: Kernel, sprite: Walker, cast: Sprites, horizon: int) -> Mask:
    """This function returns the positions in the picture to which a sprite can walk."""
    feet = Feet.of(sprite, kernel.view(sprite.view))
    free = ~feet.touching(obstacles(kernel.graph.memory[CONTROL, PICTURE_TOP:], sprite, cast))
    free[: max(horizon, 0)] = False
    return connected(feet, free, sprite.x, sprite.y)
