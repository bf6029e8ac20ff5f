"""This module lists the settings of the player and the ego that last from room to room, such as the cursor."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sci0.analysis.conventions import ACTOR_MARK, MENU_BAR_NAME
from sci0.driver.observation import cursor_number
from sci0.driver.running_game import RunningGame
from sci0.kernel.sprite import FIXED_LOOP, FIXED_PRIORITY, HIDE

_ALL_COLOURS = 0xFFFF  # a bit for each control colour


class PlayerSetting(NamedTuple):
    """A setting is something about the player or the ego that lasts from one room to the next."""

    name: str
    expression: str  # that gives its value in a scene
    read: Callable[[RunningGame], int]
    when_left: str = ""  # what a player notices if it is not put back; `{}` stands for the value
    may_last: bool = False  # whether a game may mean it to stay changed, as when the ego runs or wears a disguise


def _ego_property(name: str, may_last: bool = True) -> PlayerSetting:
    def read(running: RunningGame) -> int:
        return running.require_ego().get(name)

    return PlayerSetting(f"the ego's {name}", f"(gEgo {name}?)", read, f"the ego's {name} is still {{}}", may_last)


def _ego_bit(name: str, bit: int, when_left: str, may_last: bool = False) -> PlayerSetting:
    def read(running: RunningGame) -> int:
        return int(bool(running.require_ego().get(name) & bit))

    return PlayerSetting(f"the ego's {name}", f"(!= (& (gEgo {name}?) ${bit:04x}) 0)", read, when_left, may_last)


def _cursor(running: RunningGame) -> int:
    number = cursor_number(running)
    return -1 if number is None else number


def _global(number: int, running: RunningGame) -> int:
    return running.globals[number]


CURSOR = PlayerSetting("the cursor", "(CurrentCursor)", _cursor, "the cursor is still {}")
CAN_WALK = PlayerSetting("whether the player can walk", "(HasControl)", lambda running: int(running.has_control))
CAN_TYPE = PlayerSetting(
    "whether the player can type",
    "(HasInput)",
    lambda running: int(running.has_input),
    "the player can walk but not type",
)
EGO_HIDDEN = _ego_bit("signal", HIDE, "the ego is still hidden")
_SETTINGS = (
    CURSOR,
    CAN_TYPE,
    EGO_HIDDEN,
    # A room may make another colour its walls, in place of white. So this counts only when no colour is left.
    _ego_bit(ACTOR_MARK, _ALL_COLOURS, "the ego can still walk through white walls"),
    _ego_bit("signal", FIXED_PRIORITY, "the ego's priority is still fixed", may_last=True),
    _ego_bit("signal", FIXED_LOOP, "the ego's loop is still fixed"),
    *map(_ego_property, ("view", "xStep", "yStep", "moveSpeed", "cycleSpeed")),
)


def settings_now(running: RunningGame) -> dict[PlayerSetting, int]:
    """This function returns each of a game's settings with its value, or none unless the player is in control."""
    if not (running.has_control and running.ego_is_shown):
        return {}
    settings = list(_SETTINGS)
    for gate in running.conventions.input_gates:
        name = running.globals.scene_name(gate)
        settings.append(PlayerSetting(name, name, partial(_global, gate), f"{name} still turns some input off"))
    if (menu_bar := running.named(MENU_BAR_NAME)) and menu_bar.get("state"):
        expression = f"({MENU_BAR_NAME} state?)"
        settings.append(
            PlayerSetting("the menu bar", expression, lambda _: menu_bar["state"], "the menu bar is still off")
        )
    return {setting: setting.read(running) for setting in settings}
