"""Deeds and answers, as lines of a scene."""

import re

from sci0.authoring.tester.deeds import Deed, MouseButton, Move, Press, SetGlobal, SetProperty
from sci0.driver.running_game import RunningGame
from sci0.formats.keys import Key, key_name
from sci0.formats.source import quote
from sci0.graphics.planes import PICTURE_RECT, Point

_ENDS_TYPING = re.compile(r"(\(Wait \d+\) )?\(Type ")
_NEAR_AN_EDGE = 10
_GIST = 48  # letters of an answer that a test looks for


def is_typed(deed: Deed) -> bool:
    return isinstance(deed, Press) and Key.SPACE <= deed.code < 0x7F


def setting(live: RunningGame, number: int, value: int) -> str:
    return f"(= {live.globals.in_a_scene(number)} {value})"


def line_of(live: RunningGame, deed: Deed) -> str:
    """Nothing, for what a scene cannot say."""
    match deed:
        case Press(code) if is_typed(deed):
            return f"(Type {quote(chr(code))})"
        case Press(code):
            name = key_name(code)
            return f"(Press {quote(name) if name else code})"
        case MouseButton(True, x, y, modifiers):
            return f"(Click {x} {y} {modifiers})" if modifiers else f"(Click {x} {y})"
        case SetGlobal(number, value):
            return setting(live, number, value)
        case SetProperty(_, name, selector, value):
            return f"({name} {selector}: {value})"
        case Move(_, name, x, y):
            return f"({name} posn: {x} {y})"
    return ""


def walking_to(x: int, y: int) -> str:
    return f"(WalkTo {x} {y})"


def walking_on(before: Point, last: Point) -> str:
    """The step that sets something off is never seen, as the game acts on it in the same cycle."""
    (x, y), (dx, dy), inner = last, (last[0] - before[0], last[1] - before[1]), PICTURE_RECT.inset(_NEAR_AN_EDGE)
    edges = {
        "LEFT": dx < 0 and x < inner.left,
        "RIGHT": dx > 0 and x > inner.right,
        "BOTTOM": dy > 0 and y > inner.bottom,
    }
    return next((f"(WalkToEdge EDGE_{name})" for name, left in edges.items() if left), walking_to(x + dx, y + dy))


def printed(text: str) -> str:
    """A condition: that the last dialog has the first words of this text."""
    whole = " ".join(text.split())
    gist = whole if len(whole) <= _GIST else whole[: _GIST + 1].rpartition(" ")[0] or whole[:_GIST]
    return f"(StrContains (LastPrint) {quote(gist)})"


def in_room(number: int) -> str:
    return f"(== (CurrentRoom) {number})"


def tidied(lines: list[str]) -> list[str]:
    """Letters typed in a row become one Type, and of a drag only the end is kept."""
    tidy: list[str] = []
    for line in filter(None, lines):
        last = tidy[-1] if tidy else ""
        if line.startswith("(Type ") and _ENDS_TYPING.match(last):
            tidy[-1] = last.removesuffix('")') + line.removeprefix('(Type "')
        elif " posn: " in line and last.partition(" posn: ")[:2] == line.partition(" posn: ")[:2]:
            tidy[-1] = line
        else:
            tidy.append(line)
    return tidy
