"""This module has the interpreter's two kinds of memory, the heap and the hunk, as the kernel sees them.

The classes here never run out of room, and scenes use them as they are. A game gets the subclasses in `pmachine`,
which count every byte.
"""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import ClassVar, NamedTuple

from sci0.formats.cursor import Cursor
from sci0.formats.font import Font
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.view import ViewResource
from sci0.kernel.graph import UnderbitsStore
from sci0.kernel.rewindable import Rewindable

_CACHED_VIEWS = 64  # more than any room uses at once


class BlockUse(Enum):
    """These purposes of heap blocks need no further detail. Each value is what reports call that purpose."""

    INTERPRETER = "the interpreter"
    STACK = "the stack"
    CLASS_TABLE = "the class table"
    WINDOWS = "windows"
    MENUS = "the menus"
    LAST_CAST = "the cast as last drawn"
    SOUND = "a sound"
    UNKNOWN_WORD = "a word that the parser does not know"
    LISTS = "lists"
    FREE = "free"
    DAMAGED = "unknown, as a block's size has been overwritten"

    def __str__(self) -> str:
        return self.value


class ScriptBlock(NamedTuple):
    """A heap block with this purpose holds a loaded script, or its node in the list of scripts."""

    number: int

    def __str__(self) -> str:
        return f"script {self.number}"


class CloneBlock(NamedTuple):
    """A heap block with this purpose holds a clone of the object with this name."""

    name: str

    def __str__(self) -> str:
        return f"copies of {self.name}"


Purpose = BlockUse | ScriptBlock | CloneBlock  # what a heap block is for; str() gives the words for a report


class Allocator:
    """The allocator gives the kernel blocks of the heap, for its windows, menus and lists."""

    def allocate(self, size: int, purpose: Purpose) -> int:
        """This method returns the address of a new block of `size` bytes."""
        return 0

    def free(self, address: int) -> None:
        pass


class Hunk(UnderbitsStore, Rewindable):
    """The hunk is the memory outside the heap, which holds resources and underbits."""

    NOT_STATE: ClassVar[tuple[str, ...]] = ("game", "_view")

    def __init__(self, game: Game) -> None:
        self.use_game(game)

    def use_game(self, game: Game) -> None:
        """From now on, the hunk takes resources from this reading of the game's folder."""
        self.game = game
        self._view: Callable[[int], ViewResource] = lru_cache(maxsize=_CACHED_VIEWS)(game.view)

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
