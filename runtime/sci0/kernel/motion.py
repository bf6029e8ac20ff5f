"""The kernel's share of walking: the base rectangle, collisions, headings and stepping along a line."""

from collections.abc import Iterable
from dataclasses import dataclass

from sci0.errors import Sci0Error
from sci0.graphics.planes import CONTROL_BIT
from sci0.kernel.kernel import Kernel
from sci0.kernel.sprite import FIXED_LOOP, HIDDEN, IGNORE_ACTORS, STOPPED, Sprite
from sci0.kernel.words import divide, word

EAST, WEST, SOUTH, NORTH = range(4)  # the loops of a walking view


def set_base(kernel: Kernel, sprite: Sprite) -> None:
    """As wide as the cel, and as high as one step."""
    cel = kernel.view(sprite.view).cel(sprite.loop, sprite.cel)
    left, bottom = sprite.x + cel.left, sprite.y + 1
    sprite.base = (bottom - sprite.y_step, left, bottom, left + cel.width)


def can_be_here(kernel: Kernel, sprite: Sprite, cast: Iterable[Sprite]) -> bool:
    if kernel.on_control(CONTROL_BIT, sprite.base) & sprite.illegal_bits:
        return False
    if sprite.signal & (IGNORE_ACTORS | HIDDEN):
        return True
    top, left, bottom, right = sprite.base
    for other in cast:
        base = other.base
        if (
            base[2] > top
            and base[0] < bottom
            and base[3] > left
            and base[1] < right
            and other is not sprite
            and blocks(other)
        ):
            return False
    return True


def blocks(sprite: Sprite) -> bool:
    """Whether actors bump into its base. A stopped view blocks through the control plane instead."""
    return not sprite.signal & (IGNORE_ACTORS | HIDDEN | STOPPED)


def get_angle(x: int, y: int, to_x: int, to_y: int) -> int:
    """Degrees clockwise from north. The interpreter divides distances and takes no arctangent."""
    across, up = word(to_x - x), word(y - to_y)
    grads = divide(100 * across, abs(across) + abs(up)) if across or up else 0
    grads = 200 - grads if up < 0 else grads + 400 if across < 0 else grads
    return grads * 90 // 100


def face(kernel: Kernel, sprite: Sprite, heading: int) -> None:
    """DirLoop. A view with fewer than four loops keeps its loop when it heads north or south."""
    if sprite.signal & FIXED_LOOP:
        return
    if 45 <= heading <= 135 or 225 <= heading <= 315:
        sprite.loop = EAST if heading < 180 else WEST
    elif len(kernel.view(sprite.view).loops) >= 4:
        sprite.loop = SOUTH if 135 < heading < 225 else NORTH


@dataclass(slots=True)
class Stride:
    """InitBresen's result: a whole step, and an error term that adds a pixel to its shorter side."""

    dx: int
    dy: int
    along_x: bool
    extra: int
    error: int
    plain_change: int
    extra_change: int

    def step(self, x: int, y: int, to_x: int, to_y: int) -> tuple[int, int, int]:
        """DoBresen's next position, and the error term to keep if that step is taken."""
        if abs(to_x - x) < abs(self.dx) if self.along_x else abs(to_y - y) < abs(self.dy):
            return to_x, to_y, self.error
        x, y = x + self.dx, y + self.dy
        if self.error < 0:
            return x, y, word(self.error + self.plain_change)
        x, y = (x, y + self.extra) if self.along_x else (x + self.extra, y)
        return x, y, word(self.error + self.extra_change)


def plan_stride(sprite: Sprite, to_x: int, to_y: int) -> Stride:
    across, down = word(to_x - sprite.x), word(to_y - sprite.y)
    along_x = abs(across) >= abs(down)
    major, minor = (across, down) if along_x else (down, across)
    if min(sprite.x_step, sprite.y_step) < 0:
        raise Sci0Error("xStep and yStep cannot be negative")
    pace = sprite.x_step if along_x else sprite.y_step
    sign, extra = (-1 if major < 0 else 1), (-1 if minor < 0 else 1)
    while True:
        long = sign * pace
        short = divide(word(long * minor), major) if major else 0
        # Along x the pace slackens until the sideways step, with its extra pixel, fits in yStep.
        if not (along_x and pace > sprite.y_step and abs(short + extra) > sprite.y_step):
            break
        pace -= 1
    change = 2 * (long * minor - short * major) * extra
    terms = (word(sign * term) for term in (change - major, change, change - 2 * major))
    return Stride(*((long, short) if along_x else (short, long)), along_x, extra, *terms)
