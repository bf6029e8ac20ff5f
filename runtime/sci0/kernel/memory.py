"""The interpreter's two kinds of memory, as a scene has them: without end. A game's machine counts every byte."""

from collections.abc import Callable
from functools import lru_cache

from sci0.formats.cursor import Cursor
from sci0.formats.font import Font
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.view import ViewResource
from sci0.kernel.graph import Keeper


class Allocator:
    """The heap, where the kernel keeps its windows, menus and lists among the scripts' objects."""

    def allocate(self, size: int, purpose: str) -> int:
        return 0

    def free(self, address: int) -> None:
        pass


class Hunk(Keeper):
    """The memory outside the heap, which holds resources and underbits."""

    def __init__(self, game: Game) -> None:
        self.use_game(game)

    def use_game(self, game: Game) -> None:
        self.game = game
        self._view: Callable[[int], ViewResource] = lru_cache(maxsize=64)(game.view)

    def view(self, number: int) -> ViewResource:
        return self._view(number)

    def font(self, number: int) -> Font:
        return self.game.font(number)

    def picture(self, number: int) -> Picture:
        return self.game.picture(number)

    def cursor(self, number: int) -> Cursor:
        return self.game.cursor(number)

    def text(self, number: int) -> list[str]:
        return self.game.text(number)
