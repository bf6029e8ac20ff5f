"""Text on the picture and in the status line."""

import logging

from sci0.errors import Sci0Error
from sci0.kernel.display import DisplayOptions, display, draw_status, restore_display
from sci0.kernel.graph import Underbits
from sci0.kernel.text import text_size
from sci0.scene.calls.flow import take_text
from sci0.scene.calls.registry import DRAWS, call
from sci0.scene.constants import CONSTANTS
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Null, Value, as_value, describe, expect

_NUMERIC_OPTIONS = {
    "dsALIGN": "align",
    "dsCOLOR": "colour",
    "dsBACKGROUND": "back",
    "dsFONT": "font",
    "dsWIDTH": "width",
}
_OPTION_NAMES: dict[Value, str] = {
    CONSTANTS[name]: name
    for name in (*_NUMERIC_OPTIONS, "dsCOORD", "dsDISABLED", "dsSAVEPIXELS", "dsRESTOREPIXELS", "p_noshow")
}


@call("Display", cost=DRAWS)
def display_(stage: Stage, text: Value, *options: Value) -> Underbits | None:
    string, rest = take_text(stage, (text, *options), "Display")
    chosen, remaining = DisplayOptions(), iter(rest)
    for option in remaining:
        name = _OPTION_NAMES.get(option)

        def number(role: str = f"the value of {name}") -> int:
            if (value := next(remaining, None)) is None:
                raise Sci0Error(f"{role} is missing")
            return expect(value, int, role)

        match name:
            case None:
                raise Sci0Error(
                    f"{describe(option)} is no option of Display, which has {', '.join(_OPTION_NAMES.values())}"
                )
            case "dsCOORD":
                chosen.at = (number(), number())
            case "dsDISABLED":
                chosen.dimmed = bool(number() & 1)
            case "dsSAVEPIXELS":
                chosen.save = True
            case "p_noshow":
                chosen.show = False
            case "dsRESTOREPIXELS":
                saved = next(remaining, 0)
                restore_display(
                    stage.kernel, None if saved == 0 else expect(saved, Underbits, f"the value of {name}"), chosen
                )
                return None
            case _:
                setattr(chosen, _NUMERIC_OPTIONS[name], number())
    return display(stage.kernel, string, chosen)


@call("TextWidth", cost=50)
def text_width(stage: Stage, text: str, font: int = -1, width: int = 0) -> int:
    return text_size(text, stage.kernel.font(font), width)[0]


@call("TextHeight", cost=50)
def text_height(stage: Stage, text: str, font: int = -1, width: int = 0) -> int:
    return text_size(text, stage.kernel.font(font), width)[1]


@call("TextSize", cost=50)
def text_size_(stage: Stage, right: Address, bottom: Address, text: str, font: int = -1, width: int = 0) -> None:
    """Scenes have no arrays, so two variables stand in for the rectangle."""
    for variable, extent in zip((right, bottom), text_size(text, stage.kernel.font(font), width), strict=True):
        variable.set(as_value(extent))


@call("AddMenu")
def add_menu(stage: Stage, title: str = "", items: str = "") -> None:
    """Makes room for the status line. Menus themselves are never drawn."""
    stage.kernel.has_menu_bar = True


@call("DrawStatus", cost=DRAWS)
def draw_status_(stage: Stage, text: str | Null) -> None:
    """NULL leaves the line as it is (probe/text-display, "status-off")."""
    if text != 0:
        if not stage.kernel.has_menu_bar:
            logging.getLogger("sci0").warning(
                "DrawStatus shows nothing until (AddMenu) has run, as in Sierra's interpreter"
            )
        draw_status(stage.kernel, text)
