"""Which view to take for the hero, where the author has not said."""

from contextlib import suppress
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.game import Game, bundled_game
from sci0.formats.view import ViewResource

_HEIGHTS, _WIDTHS = range(8, 150), range(3, 100)  # of anything that could walk about a room
_WALKING_LOOPS = _WALKING_CELS = 4


class Hero(NamedTuple):
    view: ViewResource
    number: int | None  # None if it is ours

    def __str__(self) -> str:
        return "sci0's own" if self.number is None else f"view {self.number}"


def hero_of(game: Game, number: int | None = None) -> Hero:
    """The view asked for; or view 0, unless it is a placeholder; or the first that walks four ways; or else ours."""
    if number is not None:
        return Hero(game.view(number), number)
    if game.has("view", 0) and _has_a_heros_size(game.view(0)):
        return Hero(game.view(0), 0)
    for other in game.numbers("view"):
        with suppress(Sci0Error):
            if _walks(game.view(other)) and _has_a_heros_size(game.view(other)):
                return Hero(game.view(other), other)
    return our_hero()


def our_hero() -> Hero:
    return Hero(bundled_game().view(0), None)


def _has_a_heros_size(view: ViewResource) -> bool:
    cels = (cel for cels in view.loops[:_WALKING_LOOPS] for cel in cels)
    return any(
        cel.height in _HEIGHTS and cel.width in _WIDTHS and (cel.pixels != cel.transparent).any() for cel in cels
    )


def _walks(view: ViewResource) -> bool:
    return sum(len(cels) >= _WALKING_CELS for cels in view.loops[:_WALKING_LOOPS]) == _WALKING_LOOPS
