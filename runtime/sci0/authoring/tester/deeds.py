"""Everything that the author can do to a running game. Doing the same on the same ticks gives the same game again."""

from dataclasses import dataclass
from typing import assert_never

from sci0.authoring.tester.repaint import show_cast
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.graphics.planes import PICTURE_TOP
from sci0.kernel.events import FROM_THE_BIOS, KEY_DOWN, MOUSE_DOWN, MOUSE_UP


@dataclass(frozen=True, slots=True)
class Press:
    code: int
    modifiers: int = 0


@dataclass(frozen=True, slots=True)
class MouseButton:
    down: bool
    x: int
    y: int
    modifiers: int = 0


@dataclass(frozen=True, slots=True)
class Hover:
    """Where the mouse is, and which of the shift keys are held."""

    x: int
    y: int
    modifiers: int = 0


@dataclass(frozen=True, slots=True)
class SetGlobal:
    number: int
    value: int


@dataclass(frozen=True, slots=True)
class SetProperty:
    target: int
    name: str  # the object's, as a scene would write it
    selector: str
    value: int


@dataclass(frozen=True, slots=True)
class Move:
    target: int
    name: str
    x: int
    y: int


Deed = Press | MouseButton | Hover | SetGlobal | SetProperty | Move


def perform(deed: Deed, live: RunningGame) -> None:
    events = live.machine.kernel.events
    match deed:
        case Press(code, modifiers):
            events.post(KEY_DOWN, code, FROM_THE_BIOS | modifiers)
        case MouseButton(down, x, y, modifiers):
            events.move_pointer(x, y + PICTURE_TOP)
            events.post(MOUSE_DOWN if down else MOUSE_UP, 0, FROM_THE_BIOS | modifiers)
        case Hover(x, y, modifiers):
            events.move_pointer(x, y + PICTURE_TOP)
            events.modifiers = modifiers
        case SetGlobal(number, value):
            live.globals.put(number, value)
        case SetProperty(target, _, selector, value):
            if changed := live.object_at(target):
                changed[selector] = value
                _show(live, changed)
        case Move(target, _, x, y):
            if moved := live.object_at(target):
                moved.tell("setMotion", 0)
                moved["x"], moved["y"] = x, y
                moved.tell("posn", x, y)
                _show(live, moved)
        case _:
            assert_never(deed)


def _show(live: RunningGame, changed: GameObject) -> None:
    """At once, since the game may be paused."""
    if changed in live.cast:
        show_cast(live, changed)
