"""These kernel calls serve ports, windows, controls and text."""

import struct

from sci0.graphics.planes import Rect
from sci0.kernel import controls
from sci0.kernel.display import display
from sci0.kernel.faults import kernel_call_fault
from sci0.kernel.text import text_size
from sci0.kernel.windows import Window
from sci0.pmachine.calls.pictures import handle_of
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.calls.strings import stack_words, take_text
from sci0.pmachine.records import HeapControl, HeapEvent
from sci0.pmachine.state import GameState


@call("NewWindow", cost=DRAWS)
def new_window(
    state: GameState,
    top: int,
    left: int,
    bottom: int,
    right: int,
    title: Unsigned,
    style: int,
    priority: int,
    colour: int,
    back: int,
) -> int:
    rect = Rect(top, left, bottom, right)
    text = state.heap.text(title) if title else None
    window = state.kernel.windows.new_window(rect, text, style, priority, colour, back)
    state.ports[window.address] = window
    return window.address


@call("DisposeWindow", cost=DRAWS)
def dispose_window(state: GameState, address: Unsigned) -> None:
    window = state.ports.get(address)
    if not isinstance(window, Window) or window not in state.kernel.windows.open:
        raise kernel_call_fault(
            "DisposeWindow", f"DisposeWindow is given ${address:x}, which is not an open window; that damages the heap"
        )
    state.kernel.windows.dispose(window)


@call("GetPort")
def get_port(state: GameState) -> int:
    return state.kernel.graph.port.address


@call("SetPort")
def set_port(state: GameState, address: Unsigned) -> None:
    """This call makes the port or the window at an address the current port.

    A closed window still works, as its record stays on the heap [conformance quirks: SetPort to a closed window].
    """
    if address and address not in state.ports:
        raise kernel_call_fault("SetPort", f"SetPort is given ${address:x}, which is not a port or a window")
    state.kernel.windows.set_port(state.ports[address] if address else None)


@call("DrawControl", cost=DRAWS)
def draw_control(state: GameState, control: Unsigned) -> None:
    controls.draw_control(state.kernel, state.records.get(HeapControl, control))


@call("HiliteControl")
def hilite_control(state: GameState, control: Unsigned) -> None:
    controls.hilite_control(state.kernel, state.records.get(HeapControl, control))


@call("EditControl")
def edit_control(state: GameState, control: Unsigned, event: Unsigned) -> int:
    if control:
        input_event = state.records.get(HeapEvent, event).read() if event else None
        controls.edit_control(state.kernel, state.records.get(HeapControl, control), input_event)
    return 0


@call("TextSize", cost=DRAWS)
def text_size_(state: GameState, rect: Unsigned, text: Unsigned, font: int, width: int) -> None:
    """This call measures a text, and writes its size to the four words at `rect`, as a rectangle from 0, 0."""
    right, bottom = text_size(state.heap.text(text), state.kernel.font(font), width if state.argc == 4 else 0)
    state.heap.write(rect, struct.pack("<4H", 0, 0, bottom & 0xFFFF, right & 0xFFFF))


@call("Display", cost=DRAWS)
def display_(state: GameState) -> int | None:
    """This call draws a text in the current port. It takes any number of arguments, so it reads the stack itself."""
    words = stack_words(state)
    text, used = take_text(state, words)
    return handle_of(display(state.kernel, text, words, state.argc - used))
