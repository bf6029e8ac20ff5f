"""These kernel calls serve the menu bar and the status line."""

from functools import partial

from sci0.kernel.menus.choosing import MenuChooser
from sci0.kernel.menus.drawing import draw_bar, draw_status
from sci0.kernel.menus.records import MAX_MENUS, SEPARATOR, cut_items
from sci0.kernel.objects import Waiting
from sci0.pmachine.calls.parser import said
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.memory import MENU_BAR
from sci0.pmachine.menus import HeapBar
from sci0.pmachine.records import HeapEvent
from sci0.pmachine.state import GameState

# The field of an item that each code of SetMenu and GetMenu stands for.
_FIELDS = {109: "said", 110: "text_address", 111: "key", 112: "state", 113: "value"}


@call("AddMenu")
def add_menu(state: GameState, title: Unsigned, items: Unsigned) -> None:
    heap = state.heap
    if not heap.word(MENU_BAR):
        # The bar is as wide as the current port, which may be a window [conformance quirks: a narrow menu bar].
        HeapBar.make(heap, state.kernel.graph.port.rect.right)
    bar = HeapBar.of(heap)
    if bar.next_number > MAX_MENUS:
        return
    menu = bar.add_menu(item_count=heap.string(items).count(SEPARATOR) + 1)
    menu.title_address = title
    menu.next_number = 1
    for parsed in cut_items(memoryview(heap.bytes)[items:]):
        item = menu.add_item()
        item.text_address = items + parsed.start
        item.value = parsed.value
        item.state = parsed.state
        item.key = parsed.key


@call("SetMenu")
def set_menu(state: GameState, choice: int) -> None:
    """This call changes the menu item `choice`. Any number of pairs follow, each of a property's code and a value."""
    heap = state.heap
    item = HeapBar.of(heap).item(choice)
    for pair in range(state.frame + 4, state.frame + 2 * state.argc, 4):
        if field := _FIELDS.get(heap.word(pair)):
            setattr(item, field, heap.word(pair + 2))


@call("GetMenu")
def get_menu(state: GameState, choice: int, code: int) -> int | None:
    return getattr(HeapBar.of(state.heap).item(choice), _FIELDS[code]) if code in _FIELDS else None


@call("DrawMenuBar", cost=DRAWS)
def draw_menu_bar(state: GameState, shown: int) -> None:
    draw_bar(state.kernel, HeapBar.of(state.heap), bool(shown))


@call("DrawStatus", cost=DRAWS)
def draw_status_(state: GameState, text: Unsigned) -> None:
    draw_status(state.kernel, HeapBar.of(state.heap).rect, state.heap.text(text) if text else None)


@call("MenuSelect", cost=DRAWS)
def menu_select(state: GameState, event: Unsigned, pausing: int) -> Waiting[int]:
    if not state.heap.word(MENU_BAR):
        return 0
    chooser = MenuChooser(state.kernel, HeapBar.of(state.heap), partial(said, state), state.sound.pause)
    return (yield from chooser.select(state.records.get(HeapEvent, event), state.argc != 2 or bool(pausing)))
