"""The menu bar and the status line."""

from functools import partial

from sci0.kernel.menus.choosing import Chooser
from sci0.kernel.menus.drawing import draw_bar, draw_status
from sci0.kernel.menus.notation import SEPARATOR, cut_items
from sci0.kernel.menus.records import MAX_MENUS
from sci0.kernel.objects import Waiting
from sci0.pmachine.calls.parser import said
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.memory import MENU_BAR
from sci0.pmachine.menus import HeapBar
from sci0.pmachine.records import HeapEvent
from sci0.pmachine.state import GameState

_FIELDS = {109: "said", 110: "text_address", 111: "key", 112: "state", 113: "value"}  # of SetMenu and GetMenu


@call("AddMenu")
def add_menu(state: GameState, title: Unsigned, items: Unsigned) -> None:
    heap = state.heap
    if not heap.word(MENU_BAR):
        HeapBar.make(heap, state.kernel.graph.port.rect.right)  # too narrow, if a window is open
    bar = HeapBar.of(heap)
    if bar.next_number > MAX_MENUS:
        return
    menu = bar.add_menu(room=heap.string(items).count(SEPARATOR) + 1)
    menu.title_address, menu.next_number = title, 1
    for spelt in cut_items(memoryview(heap.bytes)[items:]):
        item = menu.add_item()
        item.text_address, item.value, item.state, item.key = items + spelt.start, spelt.value, spelt.state, spelt.key


@call("SetMenu")
def set_menu(state: GameState, choice: int) -> None:
    heap, item = state.heap, HeapBar.of(state.heap).item(choice)
    for at in range(state.frame + 4, state.frame + 2 * state.argc, 4):
        if field := _FIELDS.get(heap.word(at)):
            setattr(item, field, heap.word(at + 2))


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
    chooser = Chooser(state.kernel, HeapBar.of(state.heap), partial(said, state), state.sound.pause)
    return (yield from chooser.select(state.records.get(HeapEvent, event), state.argc != 2 or bool(pausing)))
