"""This module is the kernel's share of walking: base rectangles, collisions, headings, and steps along a line."""

from sci0.formats.words import divide, word
from sci0.graphics.planes import CONTROL_BIT
from sci0.kernel.faults import kernel_call_fault
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import KernelMessage, Mover, Sprite, Sprites, Waiting, Walker
from sci0.kernel.sprite import BLOCKED, FIXED_LOOP, HIDDEN, IGNORE_ACTORS, STOPPED

# The loops of a walking view.
LOOP_EAST = 0
LOOP_WEST = 1
LOOP_SOUTH = 2
LOOP_NORTH = 3
WALKING_LOOPS = 4


def set_base(kernel: Kernel, sprite: Sprite) -> None:
    """BaseSetter makes the base rectangle as wide as the cel, and as high as one step."""
    cel = kernel.view(sprite.view).cel(sprite.loop, sprite.cel)
    left = sprite.x + cel.left
    bottom = sprite.y + 1
    sprite.base = (bottom - sprite.y_step, left, bottom, left + cel.width)


def can_be_here(kernel: Kernel, sprite: Walker, cast: Sprites) -> int:
    """CanBeHere says whether an actor's base is clear of its illegal control colours and of the other actors.

    For an actor that ignores the others, its "yes" is not 1 but the signal bits that say so.
    """
    top, left, bottom, right = own_base = sprite.base
    if kernel.on_control(CONTROL_BIT, own_base) & sprite.illegal_bits:
        return False
    if ignoring := sprite.signal & (IGNORE_ACTORS | HIDDEN):
        return ignoring
    for other in cast:
        other_top, other_left, other_bottom, other_right = other.base
        overlaps = other_bottom > top and other_top < bottom and other_right > left and other_left < right
        if overlaps and other is not sprite and blocks(other):
            return False
    return True


def blocks(sprite: Sprite) -> bool:
    """This function says whether actors bump into a sprite's base. A stopped view blocks by its control colour."""
    return not sprite.signal & (IGNORE_ACTORS | HIDDEN | STOPPED)


def face(kernel: Kernel, sprite: Sprite, heading: int) -> None:
    """DirLoop chooses the loop for a heading. A view with fewer than four loops keeps its loop for north and south."""
    if sprite.signal & FIXED_LOOP:
        return
    if 45 <= heading <= 135 or 225 <= heading <= 315:
        sprite.loop = LOOP_EAST if heading < 180 else LOOP_WEST
    elif len(kernel.view(sprite.view).loops) >= WALKING_LOOPS:
        sprite.loop = LOOP_SOUTH if 135 < heading < 225 else LOOP_NORTH


def init_bresen(mover: Mover, scale: int = 1) -> None:
    """InitBresen plans a whole step, and an error term that sometimes adds a pixel to the step's shorter side.

    The major axis is the one along which the way is longer, and the minor axis is the other.
    """
    client = mover.client
    x_step = word(client.x_step * scale)
    y_step = word(client.y_step * scale)
    across = word(mover.x - client.x)
    down = word(mover.y - client.y)
    along_x = abs(across) >= abs(down)
    major, minor = (across, down) if along_x else (down, across)
    sign = -1 if major < 0 else 1
    extra = -1 if minor < 0 else 1
    pace = x_step if along_x else y_step
    tries = word(2 * max(x_step, y_step))
    while True:
        major_step = sign * pace
        minor_step = divide(word(major_step * minor), major) if major else 0
        # Along x, the pace is lowered until the step in y, with its extra pixel, fits in yStep.
        if not (along_x and pace and pace > y_step and abs(minor_step + extra) > y_step & 0xFFFF):
            break
        pace -= 1
        tries -= 1
        if not tries:
            message = f"InitBresen finds no step that fits xStep {x_step} and yStep {y_step}"
            raise kernel_call_fault("InitBresen", message)
    change = 2 * (major_step * minor - minor_step * major) * extra
    mover.dx, mover.dy = (major_step, minor_step) if along_x else (minor_step, major_step)
    mover.along_x = int(along_x)
    mover.extra = extra
    mover.error = word(sign * (change - major))
    mover.plain_change = word(sign * change)
    mover.extra_change = word(sign * (change - 2 * major))


def do_bresen(mover: Mover) -> Waiting[bool | None]:
    """DoBresen takes a step if one is due, and undoes it unless the actor can be there.

    The result is whether the actor could be there, or None if no step was due.
    """
    client = mover.client
    count = mover.move_count + 1
    if count & 0xFFFF <= client.move_speed & 0xFFFF:
        mover.move_count = count
        return None
    before = client.remember()
    client.x, client.y, error = _step(mover, client.x, client.y)
    allowed = (yield from client.send(KernelMessage.CAN_BE_HERE)) != 0
    if allowed:
        mover.error = error
    else:
        client.revert(before)
        client.signal |= BLOCKED  # nothing in the kernel clears it (probe/cast-walking)
    mover.move_count = 0
    return allowed


def _step(mover: Mover, x: int, y: int) -> tuple[int, int, int]:
    """This function returns the next x and y, and the error term to keep if that step is taken."""
    dx, dy = mover.dx, mover.dy
    error = mover.error
    arrives = abs(word(mover.x - x)) < abs(dx) if mover.along_x else abs(word(mover.y - y)) < abs(dy)
    if arrives:
        return mover.x, mover.y, error
    if error < 0:
        return word(x + dx), word(y + dy), word(error + mover.plain_change)
    if mover.along_x:
        dy += mover.extra
    else:
        dx += mover.extra
    return word(x + dx), word(y + dy), word(error + mover.extra_change)
