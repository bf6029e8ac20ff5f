"""Roots, angles and chance, with the interpreter's roundings."""

from math import radians, sin

from sci0.formats.words import divide, long, word
from sci0.kernel.faults import Fault

_SINES = [round(1000 * sin(radians(degrees))) for degrees in range(0, 100, 5)]
_SINES[80 // 5] = 987  # the interpreter's table has a slip here
# A first guess at the root, by the number of bits in the square.
_ROOTS = (
    *(0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 28, 39, 55, 78, 111, 157, 222, 313, 443, 627, 886, 1254, 1773, 2508),
    *(3547, 5016, 7094, 10033, 14188, 20066, 28377, 40132, 65535),
)


class Dice:
    """The interpreter's generator. It would seed itself from the time of day."""

    def __init__(self, seed: int) -> None:
        self.state = 2 * seed + 1 & 0xFFFF

    def roll(self) -> int:
        product = self.state * 0x7C4D
        self.state = product & 0xFFFF
        return product >> 8 & 0xFFFF

    def between(self, low: int, high: int) -> int:
        """Both ends are read as unsigned, so a range across zero always gives its high end."""
        rolled, span = self.roll(), high - low + 1 & 0xFFFF
        return word(min((low & 0xFFFF) + (rolled * span >> 16), high & 0xFFFF) if span else rolled)


def _quotient(value: int, by: int, call: str) -> int:
    if not by:
        raise Fault(f"{call} divides by zero")
    return divide(long(value), by)


def square_root(square: int) -> int:
    """Two rounds of Newton's method, on an unsigned 32-bit number."""
    square &= 0xFFFFFFFF
    root = _ROOTS[square.bit_length()]
    for _ in range(2 if square else 0):
        root = (square // root & 0xFFFF) + root >> 1
    return root


def sine(degrees: int) -> int:
    """In thousandths, along straight lines between every fifth degree."""
    degrees %= 360
    if degrees > 180:
        return -sine(degrees - 180)
    step, rest = divmod(min(degrees, 180 - degrees), 5)
    return _SINES[step] + (_SINES[step + 1] - _SINES[step]) * rest // 5


def cosine(degrees: int) -> int:
    return sine(90 - degrees)


def scale(value: int, thousandths: int) -> int:
    return divide(value * thousandths, 1000)


def unscale(value: int, thousandths: int, call: str) -> int:
    return _quotient(1000 * value, thousandths, call)


def get_angle(x: int, y: int, to_x: int, to_y: int) -> int:
    """Degrees clockwise from north. The interpreter divides distances and takes no arctangent."""
    across, up = word(to_x - x), word(y - to_y)
    grads = divide(100 * across, abs(across) + abs(up)) if across or up else 0
    grads = 200 - grads if up < 0 else grads + 400 if across < 0 else grads
    return grads * 90 // 100


def get_distance(x: int, y: int, to_x: int, to_y: int, perspective: int | None = None) -> int:
    """With a perspective in degrees, rows count for more than columns."""
    across, down = abs(word(to_x - x)), abs(word(to_y - y))
    if perspective is not None:
        down = word(unscale(down, cosine(perspective), "GetDistance"))
    return square_root(across * across + down * down)


def jump_steps(across: int, down: int, gravity: int) -> tuple[int, int]:
    """SetJump: the first step of a parabola that ends at this offset."""
    run = abs(across)
    slope = divide(2 * abs(down), run) if run and run + down < 0 else 1  # how many times steeper than 45 degrees
    slope = word(slope)
    while abs(2 * (slope * run + down)) <= run:
        if not run:
            raise Fault("SetJump never returns from a jump to where the actor stands")
        slope += 1
    rise = slope * run + down
    x_step = word(square_root(divide(long(gravity * across * across), 2 * rise)))
    y_step = -abs(word(slope * x_step))
    if down < 0 and not y_step:
        y_step = -1 - square_root(-2 * gravity * down)
    return -x_step if across < 0 else x_step, y_step
