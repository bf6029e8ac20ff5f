"""The kernel's share of walking: the base rectangle, collisions, headings and stepping along a line."""

from sci0.formats.words import divide, word
from sci0.graphics.planes import CONTROL_BIT
from sci0.kernel.faults import Fault
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import Message, Mover, Sprite, Sprites, Waiting, Walker
from sci0.kernel.sprite import BLOCKED, FIXED_LOOP, HIDDEN, IGNORE_ACTORS, STOPPED

LOOP_EAST, LOOP_WEST, LOOP_SOUTH, LOOP_NORTH = range(4)  # of a walking view


def set_base(kernel: Kernel, sprite: Sprite) -> None:
    """As wide as the cel, and as high as one step."""
    cel = kernel.view(sprite.view).cel(sprite.loop, sprite.cel)
    left, bottom = sprite.x + cel.left, sprite.y + 1
    sprite.base = (bottom - sprite.y_step, left, bottom, left + cel.width)


def can_be_here(kernel: Kernel, sprite: Walker, cast: Sprites) -> int:
    """For one that ignores actors, the answer is the signal bits that say so."""
    top, left, bottom, right = feet = sprite.base
    if kernel.on_control(CONTROL_BIT, feet) & sprite.illegal_bits:
        return False
    if ignoring := sprite.signal & (IGNORE_ACTORS | HIDDEN):
        return ignoring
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


def face(kernel: Kernel, sprite: Sprite, heading: int) -> None:
    """DirLoop. A view with fewer than four loops keeps its loop when it heads north or south."""
    if sprite.signal & FIXED_LOOP:
        return
    if 45 <= heading <= 135 or 225 <= heading <= 315:
        sprite.loop = LOOP_EAST if heading < 180 else LOOP_WEST
    elif len(kernel.view(sprite.view).loops) >= 4:
        sprite.loop = LOOP_SOUTH if 135 < heading < 225 else LOOP_NORTH


def init_bresen(mover: Mover, scale: int = 1) -> None:
    """Plan a whole step, and an error term that sometimes adds a pixel to its shorter side."""
    client = mover.client
    x_step, y_step = word(client.x_step * scale), word(client.y_step * scale)
    across, down = word(mover.x - client.x), word(mover.y - client.y)
    along_x = abs(across) >= abs(down)
    major, minor = (across, down) if along_x else (down, across)
    pace, tries = x_step if along_x else y_step, word(2 * max(x_step, y_step))
    sign, extra = (-1 if major < 0 else 1), (-1 if minor < 0 else 1)
    while True:
        long = sign * pace
        short = divide(word(long * minor), major) if major else 0
        # Along x the pace slackens until the sideways step, with its extra pixel, fits in yStep.
        if not (along_x and pace and pace > y_step and abs(short + extra) > y_step & 0xFFFF):
            break
        pace, tries = pace - 1, tries - 1
        if not tries:
            raise Fault(f"InitBresen finds no step that fits xStep {x_step} and yStep {y_step}")
    change = 2 * (long * minor - short * major) * extra
    mover.dx, mover.dy = (long, short) if along_x else (short, long)
    mover.along_x, mover.extra = int(along_x), extra
    mover.error, mover.plain_change = word(sign * (change - major)), word(sign * change)
    mover.extra_change = word(sign * (change - 2 * major))


def do_bresen(mover: Mover) -> Waiting[bool | None]:
    """Take a step if one is due, and undo it unless the client can be there. Returns whether it could."""
    client, count = mover.client, mover.move_count + 1
    if count & 0xFFFF <= client.move_speed & 0xFFFF:
        mover.move_count = count
        return None
    before = client.remember()
    client.x, client.y, error = _step(mover, client.x, client.y)
    allowed = (yield from client.send(Message.CAN_BE_HERE)) != 0
    if allowed:
        mover.error = error
    else:
        client.revert(before)
        client.signal |= BLOCKED  # nothing in the kernel clears it (probe/cast-walking)
    mover.move_count = 0
    return allowed


def _step(mover: Mover, x: int, y: int) -> tuple[int, int, int]:
    """The next position, and the error term to keep if that step is taken."""
    dx, dy, error = mover.dx, mover.dy, mover.error
    if abs(word(mover.x - x)) < abs(dx) if mover.along_x else abs(word(mover.y - y)) < abs(dy):
        return mover.x, mover.y, error
    if error < 0:
        return word(x + dx), word(y + dy), word(error + mover.plain_change)
    dx, dy = (dx, dy + mover.extra) if mover.along_x else (dx + mover.extra, dy)
    return word(x + dx), word(y + dy), word(error + mover.extra_change)
