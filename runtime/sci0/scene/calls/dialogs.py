"""These calls show dialogs: Print, single controls and window resources."""

from sci0.errors import Sci0Error
from sci0.formats.window import SELECTED
from sci0.graphics.planes import Rect
from sci0.kernel.controls import hilite_control
from sci0.kernel.windows import Window
from sci0.scene.calls.flow import format_, take_text
from sci0.scene.calls.registry import DRAWS, HEAVY, call
from sci0.scene.classes.cast import redraw
from sci0.scene.classes.dialog import close_modeless, print_dialog
from sci0.scene.classes.items import ITEM_CLASSES, DEdit, DItem
from sci0.scene.classes.modal import ModalLoop
from sci0.scene.stage import Stage
from sci0.scene.values import Value, Waiting


@call("Print", cost=HEAVY)
def print_(stage: Stage, text: Value, *options: Value) -> Waiting[Value]:
    return (yield from print_dialog(stage, *take_text(stage, (text, *options), "Print")))


@call("Printf", cost=HEAVY)
def printf(stage: Stage, pattern: Value, *values: Value) -> Waiting[Value]:
    return (yield from print_dialog(stage, format_(stage, pattern, *values), ()))


@call("cls")
def cls(stage: Stage) -> Waiting[None]:
    yield from close_modeless(stage)


@call("DrawControl", cost=DRAWS)
def draw_control(stage: Stage, control: DItem) -> None:
    control.draw()


@call("HiliteControl", cost=50)
def hilite_control_(stage: Stage, control: DItem) -> None:
    hilite_control(stage.kernel, control)


@call("OpenWindow", cost=HEAVY)
def open_window(stage: Stage, number: int) -> Waiting[Window]:
    spec = stage.game.window(number)
    if stage.kernel.picture_state:
        yield from redraw(stage)
    window = stage.kernel.windows.new_window(
        Rect(*spec.rect), spec.title, spec.style, spec.priority, spec.colour, spec.back
    )
    stage.controls[window] = []
    for control in spec.controls:
        settings = {name: value for name, value in vars(control).items() if name != "rect"}
        item = ITEM_CLASSES[control.type](
            stage=stage, now_seen=Rect(*control.rect), cursor=len(control.text), **settings
        )
        item.draw()
        stage.controls[window].append(item)
    return window


def _items(stage: Stage, window: Window) -> list[DItem]:
    """This function returns the controls of a window that OpenWindow opened."""
    if window not in stage.controls:
        raise Sci0Error("this window did not come from OpenWindow, so it has no controls")
    return [item for item in stage.controls[window] if isinstance(item, DItem)]


@call("RunWindow", cost=HEAVY)
def run_window(stage: Stage, window: Window, seconds: int = 0) -> Waiting[Value]:
    if window not in stage.kernel.windows.open:
        raise Sci0Error("this window is closed")
    items = _items(stage, window)
    with stage.kernel.graph.using(window):
        for item in items:
            if item.state & SELECTED:
                item.select(0)
        return (yield from ModalLoop(stage, items).run(seconds))


@call("EditText")
def edit_text(stage: Stage, window: Window, index: int = 0) -> str:
    fields = [item for item in _items(stage, window) if isinstance(item, DEdit)]
    if not 0 <= index < len(fields):
        raise Sci0Error(f"this window has {len(fields)} edit fields, so none is number {index}")
    return fields[index].text
