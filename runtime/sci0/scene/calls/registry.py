"""The table of library calls."""

from collections.abc import Callable
from typing import Any, TypeVar

from sci0.scene.values import Native

F = TypeVar("F", bound=Callable[..., Any])

LIBRARY: dict[str, Native] = {}  # by name in lower case

# Charges against a scene that never ends, in steps of about a fifth of a microsecond.
LIGHT, DRAWS, HEAVY = 10, 300, 2000


def call(
    name: str, cost: int = LIGHT, wide: bool = False, in_game: bool = False, overridable: bool = False
) -> Callable[[F], F]:
    """Offer a function to scenes. Its first parameter is the stage. Only those `in_game` may follow StartGame."""

    def register(function: F) -> F:
        LIBRARY[name.lower()] = Native(name, function, cost, wide, in_game, overridable)
        return function

    return register
