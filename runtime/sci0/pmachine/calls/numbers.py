"""Arithmetic, chance and time."""

from typing import TYPE_CHECKING

from sci0.kernel import arithmetic
from sci0.kernel.arithmetic import cosine, scale, sine, unscale
from sci0.kernel.objects import Waiting
from sci0.pmachine.calls.registry import call

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


@call("Random")
def random(machine: "Machine", low: int, high: int) -> int:
    return machine.kernel.dice.between(low, high) if machine.argc == 2 else machine.kernel.dice.roll()


@call("Abs")
def abs_(machine: "Machine", number: int) -> int:
    return abs(number)


@call("Sqrt")
def sqrt(machine: "Machine", number: int) -> int:
    return arithmetic.square_root(abs(number))


@call("GetAngle")
def get_angle(machine: "Machine", x: int, y: int, to_x: int, to_y: int) -> int:
    return arithmetic.get_angle(x, y, to_x, to_y)


@call("GetDistance")
def get_distance(machine: "Machine", x: int, y: int, to_x: int, to_y: int, perspective: int | None = None) -> int:
    return arithmetic.get_distance(x, y, to_x, to_y, perspective)


@call("SinMult")
def sin_mult(machine: "Machine", degrees: int, value: int) -> int:
    return scale(value, sine(degrees))


@call("CosMult")
def cos_mult(machine: "Machine", degrees: int, value: int) -> int:
    return scale(value, cosine(degrees))


@call("SinDiv")
def sin_div(machine: "Machine", degrees: int, value: int) -> int:
    return unscale(value, sine(degrees), "SinDiv")


@call("CosDiv")
def cos_div(machine: "Machine", degrees: int, value: int) -> int:
    return unscale(value, cosine(degrees), "CosDiv")


@call("Wait")
def wait(machine: "Machine", ticks: int) -> Waiting[int]:
    return (yield from machine.kernel.clock.wait(ticks))


@call("GetTime", polls=True)
def get_time(machine: "Machine", mode: int) -> int:
    return machine.kernel.clock.packed_time(mode) if machine.argc == 1 else machine.kernel.clock.ticks
