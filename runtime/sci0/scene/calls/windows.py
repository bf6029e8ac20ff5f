"""These calls open windows, choose the port, and draw text in it or in the status line."""

import logging
from itertools import islice

from sci0.errors import Sci0Error
from sci0.graphics.planes import BLACK, WHITE, Rect
from sci0.kernel.display import Option, display
from sci0.kernel.graph import Port, Underbits
from sci0.kernel.menus.drawing import FULL_BAR, NO_BAR, draw_status
from sci0.kernel.text import text_size
from sci0.kernel.windows import Window
from sci0.scene.calls.flow import take_text
from sci0.scene.calls.registry import DRAWS, call
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Null, TypeCheck, Value, as_value, describe, expect


@call("NewWindow", cost=DRAWS)
def new_window(
    stage: Stage,
    top: int,
    left: int,
    bottom: int,
    right: int,
    title: str | Null = 0,
    style: int = 0,
    priority: int = -1,
    colour: int = BLACK,
    back: int = WHITE,
) -> Window:
    return stage.kernel.windows.new_window(Rect(top, left, bottom, right), title or None, style, priority, colour, back)


@call("DisposeWindow", cost=DRAWS)
def dispose_window(stage: Stage, window: Window) -> None:
    stage.kernel.windows.dispose(window)


@call("GetPort")
def get_port(stage: Stage) -> Port:
    return stage.kernel.graph.port


@call("SetPort")
def set_port(stage: Stage, port: Port | Null) -> None:
    if isinstance(port, Window) and port not in stage.kernel.windows.open:
        raise Sci0Error("this window is closed, so it cannot be the port")
    stage.kernel.windows.set_port(port or None)


@call("TitleBar")
def title_bar(stage: Stage, back: int, fore: int) -> None:
    windows = stage.kernel.windows
    windows.title_back = back
    windows.title_colour = fore


@call("Display", cost=DRAWS)
def display_(stage: Stage, text: Value, *options: Value) -> Underbits | int | None:
    """This call checks Display's options, to give a scene clear errors, and then leaves them to the kernel."""
    string, rest = take_text(stage, (text, *options), "Display")
    remaining = iter(rest)
    for code in remaining:
        option = next((known for known in Option if known == code), None)
        if option is None:
            names = ", ".join(known.name for known in Option)
            raise Sci0Error(f"{describe(code)} is not an option of Display, which has {names}")
        role = f"the value of {option.name}"
        values = list(islice(remaining, option.values))
        if option is Option.dsRESTOREPIXELS:
            TypeCheck((Underbits,), null=True).check(next(iter(values), 0), role)
            break
        if len(values) < option.values:
            raise Sci0Error(f"{role} is missing")
        for value in values:
            expect(value, int, role)
    return display(stage.kernel, string, [*rest, 0], len(rest))


@call("TextWidth", cost=50, in_game=True)
def text_width(stage: Stage, text: str, font: int = -1, width: int = 0) -> int:
    return text_size(text, stage.kernel.font(font), width)[0]


@call("TextHeight", cost=50, in_game=True)
def text_height(stage: Stage, text: str, font: int = -1, width: int = 0) -> int:
    return text_size(text, stage.kernel.font(font), width)[1]


@call("TextSize", cost=50, in_game=True)
def text_size_(stage: Stage, right: Address, bottom: Address, text: str, font: int = -1, width: int = 0) -> None:
    """This call measures a text, and puts its width in the variable `right` and its height in `bottom`.

    Scenes have no arrays, so two variables stand in for the rectangle that the kernel call fills.
    """
    for variable, extent in zip((right, bottom), text_size(text, stage.kernel.font(font), width), strict=True):
        variable.set(as_value(extent))


@call("AddMenu")
def add_menu(stage: Stage, title: str = "", items: str = "") -> None:
    """This call makes room for the status line. A scene's menus are never drawn."""
    stage.kernel.has_menu_bar = True


@call("DrawStatus", cost=DRAWS)
def draw_status_(stage: Stage, text: str | Null) -> None:
    """This call draws the status line. NULL leaves it as it is (the recording probe/text-display, "status-off")."""
    if text != 0:
        if not stage.kernel.has_menu_bar:
            logging.getLogger("sci0").warning(
                "DrawStatus shows nothing until (AddMenu) has run, as in Sierra's interpreter"
            )
        draw_status(stage.kernel, FULL_BAR if stage.kernel.has_menu_bar else NO_BAR, text)
