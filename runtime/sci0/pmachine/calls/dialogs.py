"""Ports, windows, controls and text."""

import struct
from typing import TYPE_CHECKING

from sci0.graphics.planes import Rect
from sci0.kernel import controls
from sci0.kernel.display import display
from sci0.kernel.faults import Fault
from sci0.kernel.text import text_size
from sci0.kernel.windows import Window
from sci0.pmachine.calls.pictures import handle_of
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.calls.strings import stack_words, take_text
from sci0.pmachine.records import HeapControl, HeapEvent

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


@call("NewWindow", cost=DRAWS)
def new_window(
    machine: "Machine",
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
    rect, text = Rect(top, left, bottom, right), machine.heap.text(title) if title else None
    window = machine.kernel.windows.new_window(rect, text, style, priority, colour, back)
    machine.ports[window.address] = window
    return window.address


@call("DisposeWindow", cost=DRAWS)
def dispose_window(machine: "Machine", address: Unsigned) -> None:
    window = machine.ports.get(address)
    if not isinstance(window, Window) or window not in machine.kernel.windows.open:
        raise Fault(f"DisposeWindow is given ${address:x}, which is no open window; that damages the heap")
    machine.kernel.windows.dispose(window)


@call("GetPort")
def get_port(machine: "Machine") -> int:
    return machine.kernel.graph.port.address


@call("SetPort")
def set_port(machine: "Machine", address: Unsigned) -> None:
    """A closed window still serves, as its record stays on the heap for a while."""
    if address and address not in machine.ports:
        raise Fault(f"SetPort is given ${address:x}, which is no port")
    machine.kernel.windows.set_port(machine.ports[address] if address else None)


@call("DrawControl", cost=DRAWS)
def draw_control(machine: "Machine", control: Unsigned) -> None:
    controls.draw_control(machine.kernel, machine.records.get(HeapControl, control))


@call("HiliteControl")
def hilite_control(machine: "Machine", control: Unsigned) -> None:
    controls.hilite_control(machine.kernel, machine.records.get(HeapControl, control))


@call("EditControl")
def edit_control(machine: "Machine", control: Unsigned, event: Unsigned) -> int:
    if control:
        happened = machine.records.get(HeapEvent, event).read() if event else None
        controls.edit_control(machine.kernel, machine.records.get(HeapControl, control), happened)
    return 0


@call("TextSize", cost=DRAWS)
def text_size_(machine: "Machine", rect: Unsigned, text: Unsigned, font: int, width: int) -> None:
    right, bottom = text_size(machine.heap.text(text), machine.kernel.font(font), width if machine.argc == 4 else 0)
    machine.heap.write(rect, struct.pack("<4H", 0, 0, bottom & 0xFFFF, right & 0xFFFF))


@call("Display", cost=DRAWS)
def display_(machine: "Machine") -> int | None:
    words = stack_words(machine)
    text, used = take_text(machine, words)
    return handle_of(display(machine.kernel, text, words, machine.argc - used))
