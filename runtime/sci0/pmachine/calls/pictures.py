"""These kernel calls draw and measure pictures, cels and the planes."""

from itertools import islice

from sci0.kernel.graph import Underbits
from sci0.kernel.objects import Waiting
from sci0.kernel.operations import OPERATIONS
from sci0.pmachine.calls.registry import DRAWS, HEAVY, call
from sci0.pmachine.calls.strings import stack_words
from sci0.pmachine.state import GameState


def handle_of(result: Underbits | int | None) -> int | None:
    """This function turns the result of a kernel function into a word. A script knows underbits by their handle."""
    return result.handle if isinstance(result, Underbits) else result


@call("DrawPic", cost=HEAVY)
def draw_pic(state: GameState, number: int, style: int | None = None, clear: int = 1, palette: int = 0) -> None:
    state.kernel.draw_pic(number, style, bool(clear & 1), palette)


@call("Show")
def show(state: GameState, plane: int) -> None:
    state.kernel.show_plane(plane)


@call("PicNotValid")
def pic_not_valid(state: GameState, value: int | None = None) -> int:
    before = state.kernel.picture_state
    if value is not None:
        state.kernel.picture_state = value
    return before


@call("DrawCel", cost=DRAWS)
def draw_cel(state: GameState, view: int, loop: int, cel: int, left: int, top: int, priority: int) -> None:
    state.kernel.draw_cel(state.kernel.view(view).cel(loop, cel), left, top, priority)


@call("CelWide")
def cel_wide(state: GameState, view: int, loop: int, cel: int) -> int:
    return state.kernel.view(view).cel(loop, cel).width


@call("CelHigh")
def cel_high(state: GameState, view: int, loop: int, cel: int) -> int:
    return state.kernel.view(view).cel(loop, cel).height


@call("OnControl")
def on_control(state: GameState, plane: int, x: int, y: int, right: int, bottom: int) -> int:
    """This call returns a bit for each colour that a plane has at a point, or within a rectangle."""
    return state.kernel.on_control(plane, (y, x, bottom, right) if state.argc == 5 else (y, x, y + 1, x + 1))


@call("CoordPri")
def coord_pri(state: GameState, y: int) -> int:
    return state.kernel.bands.priority(y)


@call("ShakeScreen", cost=DRAWS)
def shake_screen(state: GameState, times: int, direction: int) -> Waiting[None]:
    yield from state.kernel.shake_screen(times, direction if state.argc == 2 else 1)


@call("Graph", cost=DRAWS)
def graph(state: GameState, operation: int) -> int | None:
    """This call carries out one of Graph's operations, such as drawing a line or saving a box of pixels.

    Each operation reads as many words as its function has parameters, even if the script passed fewer.
    """
    if operation not in OPERATIONS:
        return None
    function = OPERATIONS[operation].function
    return handle_of(function(state.kernel, *islice(stack_words(state, 1), function.__code__.co_argcount - 1)))
