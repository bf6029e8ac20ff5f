"""These kernel calls do arithmetic, give random numbers and tell the time."""

from sci0.kernel import arithmetic
from sci0.kernel.arithmetic import cosine, scale, sine, unscale
from sci0.kernel.objects import Waiting
from sci0.pmachine.calls.registry import call
from sci0.pmachine.state import GameState


@call("Random")
def random(state: GameState, low: int, high: int) -> int:
    generator = state.kernel.random
    return generator.between(low, high) if state.argc == 2 else generator.next_word()


@call("Abs")
def abs_(state: GameState, number: int) -> int:
    return abs(number)


@call("Sqrt")
def sqrt(state: GameState, number: int) -> int:
    return arithmetic.square_root(abs(number))


@call("GetAngle")
def get_angle(state: GameState, x: int, y: int, to_x: int, to_y: int) -> int:
    return arithmetic.get_angle(x, y, to_x, to_y)


@call("GetDistance")
def get_distance(state: GameState, x: int, y: int, to_x: int, to_y: int, perspective: int | None = None) -> int:
    return arithmetic.get_distance(x, y, to_x, to_y, perspective)


@call("SinMult")
def sin_mult(state: GameState, degrees: int, value: int) -> int:
    return scale(value, sine(degrees))


@call("CosMult")
def cos_mult(state: GameState, degrees: int, value: int) -> int:
    return scale(value, cosine(degrees))


@call("SinDiv")
def sin_div(state: GameState, degrees: int, value: int) -> int:
    return unscale(value, sine(degrees), "SinDiv")


@call("CosDiv")
def cos_div(state: GameState, degrees: int, value: int) -> int:
    return unscale(value, cosine(degrees), "CosDiv")


@call("Wait", repeatable=True)
def wait(state: GameState, ticks: int) -> Waiting[int]:
    return state.kernel.clock.wait(ticks)


@call("GetTime", polls=True)
def get_time(state: GameState, mode: int) -> int:
    return state.kernel.clock.packed_time(mode) if state.argc == 1 else state.kernel.clock.ticks
