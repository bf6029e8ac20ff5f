"""What the explorer does to a game. Each step is a line of a scene, and is played as one, so a failure replays."""

from typing import NamedTuple

from sci0.driver.ground import Edge
from sci0.driver.running_game import RunningGame
from sci0.formats.source import quote
from sci0.graphics.planes import PICTURE_RECT, control_name

ENTER, SET, GET, PUT = "(EnterRoom {} {})", "(= {} {})", "(gEgo get: {})", "(gEgo put: {})"
SAY, WAIT, DISMISS = "(Say {})", "(Wait {})", "(Dismiss 1)"
WALK, WALK_TO_EDGE, WALK_TO_CONTROL = "(WalkTo {} {})", "(WalkToEdge EDGE_{})", "(WalkToControl {})"
CLICK, RIGHT_CLICK = "(Click {} {}) (Wait 24)", "(Click {} {} emRIGHT_BUTTON) (Wait 24)"
KEYS = "{}(Wait {})"

CHANGES = (SET, GET, PUT)  # which play may never produce
WALKS = (WALK, WALK_TO_EDGE, WALK_TO_CONTROL)
CLICKS = (CLICK, RIGHT_CLICK)


class Step(NamedTuple):
    form: str
    values: tuple[int | str, ...] = ()

    def __str__(self) -> str:
        return self.form.format(*self.values)


Steps = tuple[Step, ...]


def jumps(trail: Steps) -> list[int]:
    """The rooms that it goes straight to."""
    return [int(step.values[0]) for step in trail if step.form == ENTER]


def enter(room: int, previous: int) -> Step:
    return Step(ENTER, (room, previous))


def say(text: str) -> Step:
    return Step(SAY, (quote(text),))


def wait(ticks: int) -> Step:
    return Step(WAIT, (ticks,))


def press(*keys: str | int, then: int = 24) -> Step:
    written = (f'"{key}"' if isinstance(key, str) else f"${key & 0xFFFF:x}" for key in keys)
    return Step(KEYS, ("".join(f"(Press {key}) " for key in written), then))


def at(form: str, x: int, y: int) -> Step:
    """A walk or a click."""
    return Step(form, PICTURE_RECT.clamp(x, y))


def walk_to_edge(edge: Edge) -> Step:
    return Step(WALK_TO_EDGE, (edge.name,))


def walk_to_control(colour: int) -> Step:
    return Step(WALK_TO_CONTROL, (control_name(colour),))


def set_global(live: RunningGame, number: int, value: int) -> Step:
    return Step(SET, (live.globals.in_a_scene(number), value))
