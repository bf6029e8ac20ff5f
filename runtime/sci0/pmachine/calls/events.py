"""These kernel calls read the keyboard, the mouse and the joystick."""

from sci0.formats.keys import DIRECTIONS
from sci0.kernel.events import DIRECTION, KEY_DOWN, PEEK
from sci0.pmachine.calls.registry import Unsigned, call
from sci0.pmachine.records import HeapEvent
from sci0.pmachine.state import GameState

_JOYSTICK_REPEAT = 12  # the only request that Joystick knows


@call("GetEvent", polls=True)
def get_event(state: GameState, mask: Unsigned, address: Unsigned) -> bool:
    events = state.kernel.events
    event = events.peek(mask) if mask & PEEK else events.take(mask)
    state.records.get(HeapEvent, address).write(event or events.null_event())
    return event is not None


@call("GlobalToLocal")
def global_to_local(state: GameState, address: Unsigned) -> None:
    event = state.records.get(HeapEvent, address)
    port = state.kernel.graph.port
    event.x -= port.left
    event.y -= port.top


@call("LocalToGlobal")
def local_to_global(state: GameState, address: Unsigned) -> None:
    event = state.records.get(HeapEvent, address)
    port = state.kernel.graph.port
    event.x += port.left
    event.y += port.top


@call("MapKeyToDir")
def map_key_to_dir(state: GameState, address: Unsigned) -> int:
    event = state.records.get(HeapEvent, address)
    if event.type == KEY_DOWN and event.message in DIRECTIONS:
        event.type = DIRECTION
        event.message = DIRECTIONS[event.message]
    return address


@call("HaveMouse")
def have_mouse(state: GameState) -> int:
    """This call says that there is a mouse, with -1 as the interpreter does [conformance events: HaveMouse]."""
    return -1


@call("SetCursor")
def set_cursor(state: GameState, number: int, shown: int, x: int, y: int) -> None:
    kernel = state.kernel
    port = kernel.graph.port
    kernel.set_cursor(number, bool(shown) if state.argc >= 2 else None)
    if state.argc == 4:
        kernel.events.move_pointer(x + port.left, y + port.top)


@call("Joystick")
def joystick(state: GameState, request: int) -> int | None:
    """This call would make a request of the joystick's driver.

    There is no joystick driver, so the request itself is the result [conformance quirks: Joystick].
    """
    return request if request == _JOYSTICK_REPEAT else None
