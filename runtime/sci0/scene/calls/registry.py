"""This module has the table of the calls that scenes can make."""

from collections.abc import Callable
from typing import Any, TypeVar

from sci0.scene.values import Builtin

F = TypeVar("F", bound=Callable[..., Any])

LIBRARY: dict[str, Builtin] = {}  # by name in lower case

# A call costs this many steps of the limit on a scene that never ends. A step is about a fifth of a microsecond.
LIGHT = 10  # for a call that only reads or sets something
DRAWS = 300  # for a call that draws a part of the screen
HEAVY = 2000  # for a call that works on a whole picture


def call(
    name: str, cost: int = LIGHT, wide: bool = False, in_game: bool = False, overridable: bool = False
) -> Callable[[F], F]:
    """This decorator offers a function to scenes. The function's first parameter is the stage.

    `Builtin` explains the options.
    """

    def register(function: F) -> F:
        LIBRARY[name.lower()] = Builtin(name, function, cost, wide, in_game, overridable)
        return function

    return register
