"""Where an actor can walk: the collision rules of `motion`, for every place in the picture at once."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from sci0.arrays import Ints, Mask, Pixels
from sci0.formats.view import NO_CEL, ViewResource
from sci0.graphics.planes import CONTROL, PICTURE_RECT, PICTURE_TOP
from sci0.graphics.regions import EIGHT_WAYS, Moves, regions, window_counts
from sci0.kernel.kernel import Kernel
from sci0.kernel.motion import blocks
from sci0.kernel.objects import Sprites, Walker
from sci0.kernel.sprite import FIXED_LOOP, IGNORE_ACTORS

DEFAULT_STEPS = (3, 2)


@dataclass(frozen=True)
class Feet:
    """An actor's base rectangle relative to its position, and its steps."""

    left: int
    right: int
    x_step: int
    y_step: int

    @classmethod
    def of(cls, sprite: Walker | None, view: ViewResource) -> "Feet":
        """The widest cel of the narrowest walking loop: one can turn to fit a door, but not stop cycling.

        Without a sprite, the steps are those of Sierra's Actor.
        """
        loops = [view.loop(sprite.loop)] if sprite and sprite.signal & FIXED_LOOP else view.loops[:4]
        width = attrgetter("width")
        cel = min((max(cels, key=width) for cels in loops if cels), key=width, default=NO_CEL)
        return cls(cel.left, cel.left + cel.width, *((sprite.x_step, sprite.y_step) if sprite else DEFAULT_STEPS))

    def touching(self, pixels: Mask) -> Mask:
        """The positions at which the base covers any of these pixels."""
        return window_counts(pixels, 1 - self.y_step, self.left, 1, self.right) > 0

    @property
    def moves(self) -> Moves:
        return [*EIGHT_WAYS, (self.x_step, 0), (-self.x_step, 0), (0, self.y_step), (0, -self.y_step)]

    def areas(self, free: Mask) -> Ints:
        """Number the sets of free positions that steps connect."""
        return regions(free, self.moves)


def coloured(control: Pixels, bits: int) -> Mask:
    """The pixels whose colour's bit is set."""
    return (bits >> np.arange(16) & 1).astype(np.bool_).take(control)


def obstacles(control: Pixels, sprite: Walker, cast: Sprites) -> Mask:
    """The pixels that the sprite's base must keep off, with the rest of the cast standing still."""
    walls = coloured(control, sprite.illegal_bits)
    for other in () if sprite.signal & IGNORE_ACTORS else cast:
        if other is not sprite and blocks(other):
            top, left, bottom, right = (max(edge, 0) for edge in other.base)
            walls[top:bottom, left:right] = True
    return walls


def connected(feet: Feet, free: Mask, x: int, y: int) -> Mask:
    """The free positions that steps connect with this one."""
    free, inside = free.copy(), PICTURE_RECT.contains(x, y)
    x, y = PICTURE_RECT.clamp(x, y)
    free[y, x] |= inside
    areas = feet.areas(free)
    free &= areas == areas[y, x]
    return free


def reachable(kernel: Kernel, sprite: Walker, cast: Sprites, horizon: int) -> Mask:
    """The positions in the picture to which the sprite can walk."""
    feet = Feet.of(sprite, kernel.view(sprite.view))
    free = ~feet.touching(obstacles(kernel.graph.memory[CONTROL, PICTURE_TOP:], sprite, cast))
    free[: max(horizon, 0)] = False
    return connected(feet, free, sprite.x, sprite.y)
