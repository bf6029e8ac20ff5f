"""The keyboard and the mouse."""

from typing import TYPE_CHECKING

from sci0.formats.keys import DIRECTIONS
from sci0.kernel.events import DIRECTION, KEY_DOWN, PEEK
from sci0.pmachine.calls.registry import Unsigned, call
from sci0.pmachine.records import HeapEvent

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine

_JOYSTICK_REPEAT = 12


@call("GetEvent", polls=True)
def get_event(machine: "Machine", mask: Unsigned, address: Unsigned) -> bool:
    events = machine.kernel.events
    event = events.peek(mask) if mask & PEEK else events.take(mask)
    machine.records.get(HeapEvent, address).write(event or events.nothing())
    return event is not None


@call("GlobalToLocal")
def global_to_local(machine: "Machine", address: Unsigned) -> None:
    event, port = machine.records.get(HeapEvent, address), machine.kernel.graph.port
    event.x, event.y = event.x - port.left, event.y - port.top


@call("LocalToGlobal")
def local_to_global(machine: "Machine", address: Unsigned) -> None:
    event, port = machine.records.get(HeapEvent, address), machine.kernel.graph.port
    event.x, event.y = event.x + port.left, event.y + port.top


@call("MapKeyToDir")
def map_key_to_dir(machine: "Machine", address: Unsigned) -> int:
    event = machine.records.get(HeapEvent, address)
    if event.type == KEY_DOWN and event.message in DIRECTIONS:
        event.type, event.message = DIRECTION, DIRECTIONS[event.message]
    return address


@call("HaveMouse")
def have_mouse(machine: "Machine") -> int:
    return -1


@call("SetCursor")
def set_cursor(machine: "Machine", number: int, shown: int, x: int, y: int) -> None:
    kernel, port = machine.kernel, machine.kernel.graph.port
    kernel.set_cursor(number, bool(shown) if machine.argc >= 2 else None)
    if machine.argc == 4:
        kernel.events.move_pointer(x + port.left, y + port.top)


@call("Joystick")
def joystick(machine: "Machine", request: int) -> int | None:
    """With no driver, the request comes back as the answer."""
    return request if request == _JOYSTICK_REPEAT else None
