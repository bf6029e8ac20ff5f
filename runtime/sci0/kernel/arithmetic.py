"""This module works out roots, angles, jumps and random numbers, with the roundings of Sierra's interpreter."""

from math import radians, sin

from sci0.formats.words import divide, long, word
from sci0.kernel.faults import Fault, FaultKind, kernel_call_fault

_UNIT = 1000  # sines and cosines are counted in thousandths
_SINE_STEP = 5  # degrees between the entries of the table
_SINES = [round(_UNIT * sin(radians(degrees))) for degrees in range(0, 100, _SINE_STEP)]
_SINES[80 // _SINE_STEP] = 987  # the interpreter's table has a mistake here; the sine is 0.985
# A first guess at a square root, by the number of bits in the square.
_FIRST_GUESSES = (
    *(0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 28, 39, 55, 78, 111, 157, 222, 313, 443, 627, 886, 1254, 1773, 2508),
    *(3547, 5016, 7094, 10033, 14188, 20066, 28377, 40132, 65535),
)
_NEWTON_ROUNDS = 2
_RANDOM_MULTIPLIER = 0x7C4D
_QUARTER_TURN = 100  # in grads, which GetAngle works in


class RandomGenerator:
    """This is the interpreter's generator of random numbers. Under DOS it takes its seed from the time of day."""

    def __init__(self, seed: int) -> None:
        self.state = 2 * seed + 1 & 0xFFFF

    def next_word(self) -> int:
        """This method returns the next number, from 0 to 65,535."""
        product = self.state * _RANDOM_MULTIPLIER
        self.state = product & 0xFFFF
        return product >> 8 & 0xFFFF

    def between(self, low: int, high: int) -> int:
        """This method returns a random number from `low` to `high`, as the kernel call Random does.

        Random reads both ends as unsigned, so a range across zero always gives its high end.
        """
        number = self.next_word()
        span = high - low + 1 & 0xFFFF
        if not span:
            return word(number)
        return word(min((low & 0xFFFF) + (number * span >> 16), high & 0xFFFF))


def square_root(square: int) -> int:
    """This function returns a whole square root, as the kernel call Sqrt does.

    Sqrt takes its argument as an unsigned 32-bit number, and improves a first guess by Newton's method.
    """
    square &= 0xFFFFFFFF
    if not square:
        return 0
    root = _FIRST_GUESSES[square.bit_length()]
    for _ in range(_NEWTON_ROUNDS):
        root = (square // root & 0xFFFF) + root >> 1
    return root


def sine(degrees: int) -> int:
    """This function returns a sine in thousandths, along straight lines between the entries of the table."""
    degrees %= 360
    if degrees > 180:
        return -sine(degrees - 180)
    entry, rest = divmod(min(degrees, 180 - degrees), _SINE_STEP)
    return _SINES[entry] + (_SINES[entry + 1] - _SINES[entry]) * rest // _SINE_STEP


def cosine(degrees: int) -> int:
    return sine(90 - degrees)


def scale(value: int, thousandths: int) -> int:
    """This function multiplies a value by a sine or a cosine."""
    return divide(value * thousandths, _UNIT)


def unscale(value: int, thousandths: int, call: str) -> int:
    """This function divides a value by a sine or a cosine, for the kernel call that `call` names."""
    if not thousandths:
        raise Fault(f"{call} divides by zero", FaultKind.DIVIDE_BY_ZERO)
    return divide(long(_UNIT * value), thousandths)


def get_angle(x: int, y: int, to_x: int, to_y: int) -> int:
    """GetAngle returns degrees clockwise from north. It takes a ratio of distances, and no true arctangent."""
    across = word(to_x - x)
    up = word(y - to_y)
    grads = divide(_QUARTER_TURN * across, abs(across) + abs(up)) if across or up else 0
    if up < 0:
        grads = 2 * _QUARTER_TURN - grads
    elif across < 0:
        grads += 4 * _QUARTER_TURN
    return grads * 90 // _QUARTER_TURN


def get_distance(x: int, y: int, to_x: int, to_y: int, perspective: int | None = None) -> int:
    """GetDistance returns the distance between two points.

    With a perspective, in degrees, a row counts for more than a column.
    """
    across = abs(word(to_x - x))
    down = abs(word(to_y - y))
    if perspective is not None:
        down = word(unscale(down, cosine(perspective), "GetDistance"))
    return square_root(across * across + down * down)


def jump_steps(across: int, down: int, gravity: int) -> tuple[int, int]:
    """SetJump returns the x and the y of the first step of a parabola that ends at this offset."""
    run = abs(across)
    slope = word(divide(2 * abs(down), run)) if run and run + down < 0 else 1  # how many times steeper than 45 degrees
    while abs(2 * (slope * run + down)) <= run:
        if not run:
            raise kernel_call_fault("SetJump", "SetJump never returns from a jump to where the actor already stands")
        slope += 1
    rise = slope * run + down
    x_step = word(square_root(divide(long(gravity * across * across), 2 * rise)))
    y_step = -abs(word(slope * x_step))
    if down < 0 and not y_step:
        y_step = -1 - square_root(-2 * gravity * down)
    return -x_step if across < 0 else x_step, y_step
