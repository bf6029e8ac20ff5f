"""What the kernel knows of a cast member, and its signal bits."""

from dataclasses import dataclass

from sci0.formats.view import Cel
from sci0.graphics.planes import Box
from sci0.kernel.graph import Underbits

STOP_UPDATE, START_UPDATE, STOPPED, HIDE = 0x0001, 0x0002, 0x0004, 0x0008
FIXED_PRIORITY, ADD_TO_PIC, FORCE_UPDATE, HIDDEN = 0x0010, 0x0020, 0x0040, 0x0080
STATIC, BLOCKED, FIXED_LOOP = 0x0100, 0x0400, 0x0800
FIXED_CEL, IGNORE_HORIZON, IGNORE_ACTORS, DELETE = 0x1000, 0x2000, 0x4000, -0x8000


@dataclass(eq=False)
class Sprite:
    view: int = 0
    loop: int = 0
    cel: int = 0
    x: int = 0
    y: int = 0
    z: int = 0
    priority: int = 0
    signal: int = 0
    x_step: int = 3
    y_step: int = 2
    illegal_bits: int = -0x8000  # control colour 15
    now_seen: Box = (0, 0, 0, 0)
    last_seen: Box = (0, 0, 0, 0)
    base: Box = (0, 0, 0, 0)  # the feet, for collisions
    underbits: Underbits | None = None


def cel_rect(sprite: Sprite, cel: Cel) -> Box:
    """A cel stands on the middle of its bottom row."""
    height, width = cel.pixels.shape
    left, bottom = sprite.x + cel.left, sprite.y - sprite.z + 1 + cel.dy
    return bottom - height, left, bottom, left + width
