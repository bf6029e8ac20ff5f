"""A picture does not say who walks in it, so this module chooses a view to stand for the ego."""

from contextlib import suppress
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.game import Game, bundled_game
from sci0.formats.view import ViewResource

# A cel of anything that could walk about a room has such a size, in pixels.
_HEIGHTS = range(8, 150)
_WIDTHS = range(3, 100)

_WALKING_LOOPS = 4  # right, left, down and up
_WALKING_CELS = 4  # the fewest in a loop that look like walking


class EgoView(NamedTuple):
    """An EgoView is the view that stands for the ego. Its number is None if it is sci0's own and not the game's."""

    view: ViewResource
    number: int | None

    def __str__(self) -> str:
        return "sci0's own" if self.number is None else f"view {self.number}"


def choose_ego_view(game: Game, number: int | None = None) -> EgoView:
    """This function returns the view of this number or, without a number, the likeliest view for the ego.

    The likeliest is view 0, unless that is missing or a placeholder. Next comes the first view that walks four ways,
    and last sci0's own.
    """
    if number is not None:
        return EgoView(game.view(number), number)
    if game.has("view", 0) and _has_an_egos_size(game.view(0)):
        return EgoView(game.view(0), 0)
    for other in game.numbers("view"):
        with suppress(Sci0Error):
            if _walks_four_ways(game.view(other)) and _has_an_egos_size(game.view(other)):
                return EgoView(game.view(other), other)
    return bundled_ego_view()


def bundled_ego_view() -> EgoView:
    """This function returns the ego of Gull Point, the game that comes with sci0."""
    return EgoView(bundled_game().view(0), None)


def _has_an_egos_size(view: ViewResource) -> bool:
    cels = (cel for cels in view.loops[:_WALKING_LOOPS] for cel in cels)
    return any(
        cel.height in _HEIGHTS and cel.width in _WIDTHS and (cel.pixels != cel.transparent).any() for cel in cels
    )


def _walks_four_ways(view: ViewResource) -> bool:
    loops = view.loops[:_WALKING_LOOPS]
    return len(loops) == _WALKING_LOOPS and all(len(cels) >= _WALKING_CELS for cels in loops)
