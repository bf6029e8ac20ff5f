"""The menu bar and the status line."""

from functools import partial
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine

_FIELDS = {109: "said", 110: "text_address", 111: "key", 112: "state", 113: "value"}  # of SetMenu and GetMenu


@call("AddMenu")
def add_menu(machine: "Machine", title: Unsigned, items: Unsigned) -> None:
    heap = machine.heap
    if not heap.word(MENU_BAR):
        HeapBar.make(heap, machine.kernel.graph.port.rect.right)  # too narrow, if a window is open
    bar = HeapBar.of(heap)
    if bar.next_number > MAX_MENUS:
        return
    menu = bar.add_menu(room=heap.string(items).count(SEPARATOR) + 1)
    menu.title_address, menu.next_number = title, 1
    for spelt in cut_items(memoryview(heap.bytes)[items:]):
        item = menu.add_item()
        item.text_address, item.value, item.state, item.key = items + spelt.start, spelt.value, spelt.state, spelt.key


@call("SetMenu")
def set_menu(machine: "Machine", choice: int) -> None:
    heap, item = machine.heap, HeapBar.of(machine.heap).item(choice)
    for at in range(machine.frame + 4, machine.frame + 2 * machine.argc, 4):
        if field := _FIELDS.get(heap.word(at)):
            setattr(item, field, heap.word(at + 2))


@call("GetMenu")
def get_menu(machine: "Machine", choice: int, code: int) -> int | None:
    return getattr(HeapBar.of(machine.heap).item(choice), _FIELDS[code]) if code in _FIELDS else None


@call("DrawMenuBar", cost=DRAWS)
def draw_menu_bar(machine: "Machine", shown: int) -> None:
    draw_bar(machine.kernel, HeapBar.of(machine.heap), bool(shown))


@call("DrawStatus", cost=DRAWS)
def draw_status_(machine: "Machine", text: Unsigned) -> None:
    draw_status(machine.kernel, HeapBar.of(machine.heap).rect, machine.heap.text(text) if text else None)


@call("MenuSelect", cost=DRAWS)
def menu_select(machine: "Machine", event: Unsigned, pausing: int) -> Waiting[int]:
    if not machine.heap.word(MENU_BAR):
        return 0
    chooser = Chooser(machine.kernel, HeapBar.of(machine.heap), partial(said, machine), machine.sound.pause)
    return (yield from chooser.select(machine.records.get(HeapEvent, event), machine.argc != 2 or bool(pausing)))
