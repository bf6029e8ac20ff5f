"""Pictures, cels, the planes and Graph."""

from itertools import islice
from typing import TYPE_CHECKING

from sci0.kernel.graph import Underbits
from sci0.kernel.objects import Waiting
from sci0.kernel.operations import OPERATIONS
from sci0.pmachine.calls.registry import DRAWS, HEAVY, call
from sci0.pmachine.calls.strings import stack_words

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


def handle_of(result: Underbits | int | None) -> int | None:
    return result.handle if isinstance(result, Underbits) else result


@call("DrawPic", cost=HEAVY)
def draw_pic(machine: "Machine", number: int, style: int | None = None, clear: int = 1, palette: int = 0) -> None:
    machine.kernel.draw_pic(number, style, bool(clear & 1), palette)


@call("Show")
def show(machine: "Machine", plane: int) -> None:
    machine.kernel.show_plane(plane)


@call("PicNotValid")
def pic_not_valid(machine: "Machine", state: int | None = None) -> int:
    before = machine.kernel.picture_state
    if state is not None:
        machine.kernel.picture_state = state
    return before


@call("DrawCel", cost=DRAWS)
def draw_cel(machine: "Machine", view: int, loop: int, cel: int, left: int, top: int, priority: int) -> None:
    machine.kernel.draw_cel(machine.kernel.view(view).cel(loop, cel), left, top, priority)


@call("CelWide")
def cel_wide(machine: "Machine", view: int, loop: int, cel: int) -> int:
    return machine.kernel.view(view).cel(loop, cel).width


@call("CelHigh")
def cel_high(machine: "Machine", view: int, loop: int, cel: int) -> int:
    return machine.kernel.view(view).cel(loop, cel).height


@call("OnControl")
def on_control(machine: "Machine", plane: int, x: int, y: int, right: int, bottom: int) -> int:
    return machine.kernel.on_control(plane, (y, x, bottom, right) if machine.argc == 5 else (y, x, y + 1, x + 1))


@call("CoordPri")
def coord_pri(machine: "Machine", y: int) -> int:
    return machine.kernel.bands.priority(y)


@call("ShakeScreen", cost=DRAWS)
def shake_screen(machine: "Machine", times: int, direction: int) -> Waiting[None]:
    yield from machine.kernel.shake_screen(times, direction if machine.argc == 2 else 1)


@call("Graph", cost=DRAWS)
def graph(machine: "Machine", operation: int) -> int | None:
    if operation not in OPERATIONS:
        return None
    function = OPERATIONS[operation].function
    return handle_of(function(machine.kernel, *islice(stack_words(machine, 1), function.__code__.co_argcount - 1)))
