"""This module has the grammar of a window resource, which is sci0's own format for a window and its controls."""

from dataclasses import dataclass
from enum import IntEnum

from construct import Byte, Const, Int16sl, OneOf, PrefixedArray, Struct, Terminated

from sci0.errors import Sci0Error
from sci0.formats.grammar import STRING, adapt, fields, parse

VERSION = 1

# These are the bits of a control's state.
ACTIVE = 1  # The player can select the control.
EXIT = 2  # Choosing the control closes its dialog.
SELECTED = 8  # The control has the focus.


class ControlType(IntEnum):
    """These are the kinds of control, with the numbers that the DrawControl kernel call takes."""

    BUTTON = 1
    TEXT = 2
    EDIT = 3
    ICON = 4


@dataclass(frozen=True)
class ControlSpec:
    """A ControlSpec describes one control. Its fields are the properties of Sierra's dialog item classes."""

    type: ControlType
    rect: tuple[int, ...] = (0, 0, 0, 0)  # top, left, bottom, right, inside the window
    state: int = 0
    text: str = ""
    font: int = 0
    mode: int = 0
    value: int = 0
    max: int = 0
    view: int = 0
    loop: int = 0
    cel: int = 0


# These are the defaults of each kind of control, both in a window's source and in a scene's classes.
PLAIN_BUTTON = ControlSpec(ControlType.BUTTON, state=ACTIVE | EXIT)
PLAIN_TEXT = ControlSpec(ControlType.TEXT, font=1)
PLAIN_EDIT = ControlSpec(ControlType.EDIT, state=ACTIVE, max=20)
PLAIN_ICON = ControlSpec(ControlType.ICON)
PLAIN_CONTROLS = {control.type: control for control in (PLAIN_BUTTON, PLAIN_TEXT, PLAIN_EDIT, PLAIN_ICON)}


@dataclass(frozen=True)
class WindowSpec:
    """A WindowSpec describes a window as the NewWindow kernel call takes it, and the controls in it."""

    rect: tuple[int, ...]  # top, left, bottom, right, in the picture
    style: int = 0
    priority: int = -1
    colour: int = 0
    back: int = 15
    title: str = ""
    controls: tuple[ControlSpec, ...] = ()


_RECT = adapt(Int16sl[4], tuple, list)
CONTROL = adapt(
    Struct(
        "type" / adapt(OneOf(Byte, list(ControlType)), ControlType, int),
        "rect" / _RECT,
        *(name / Int16sl for name in ("state", "font", "mode", "value", "max", "view", "loop", "cel")),
        "text" / STRING,
    ),
    lambda control: ControlSpec(**fields(control)),
    vars,
)
WINDOW = adapt(
    Struct(
        Const(VERSION, Byte),
        "rect" / _RECT,
        *(name / Int16sl for name in ("style", "priority", "colour", "back")),
        "title" / STRING,
        "controls" / adapt(PrefixedArray(Byte, CONTROL), tuple, list),
        Terminated,
    ),
    lambda window: WindowSpec(**fields(window)),
    vars,
)


def parse_window(data: bytes) -> WindowSpec:
    if data and data[0] != VERSION:
        raise Sci0Error(f"this sci0 reads version {VERSION} of the window format, not {data[0]}")
    window: WindowSpec = parse(WINDOW, data, "window")
    return window
