"""The keyboard and the mouse."""

from sci0.formats.keys import DIRECTIONS
from sci0.kernel.events import DIRECTION, KEY_DOWN, PEEK
from sci0.pmachine.calls.registry import Unsigned, call
from sci0.pmachine.records import HeapEvent
from sci0.pmachine.state import GameState

_JOYSTICK_REPEAT = 12


@call("GetEvent", polls=True)
def get_event(state: GameState, mask: Unsigned, address: Unsigned) -> bool:
    events = state.kernel.events
    event = events.peek(mask) if mask & PEEK else events.take(mask)
    state.records.get(HeapEvent, address).write(event or events.nothing())
    return event is not None


@call("GlobalToLocal")
def global_to_local(state: GameState, address: Unsigned) -> None:
    event, port = state.records.get(HeapEvent, address), state.kernel.graph.port
    event.x, event.y = event.x - port.left, event.y - port.top


@call("LocalToGlobal")
def local_to_global(state: GameState, address: Unsigned) -> None:
    event, port = state.records.get(HeapEvent, address), state.kernel.graph.port
    event.x, event.y = event.x + port.left, event.y + port.top


@call("MapKeyToDir")
def map_key_to_dir(state: GameState, address: Unsigned) -> int:
    event = state.records.get(HeapEvent, address)
    if event.type == KEY_DOWN and event.message in DIRECTIONS:
        event.type, event.message = DIRECTION, DIRECTIONS[event.message]
    return address


@call("HaveMouse")
def have_mouse(state: GameState) -> int:
    return -1


@call("SetCursor")
def set_cursor(state: GameState, number: int, shown: int, x: int, y: int) -> None:
    kernel, port = state.kernel, state.kernel.graph.port
    kernel.set_cursor(number, bool(shown) if state.argc >= 2 else None)
    if state.argc == 4:
        kernel.events.move_pointer(x + port.left, y + port.top)


@call("Joystick")
def joystick(state: GameState, request: int) -> int | None:
    """With no driver, the request comes back as the answer."""
    return request if request == _JOYSTICK_REPEAT else None
