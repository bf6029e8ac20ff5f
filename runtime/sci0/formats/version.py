"""This module works out which of Sierra's interpreters a game is for, as far as its resources show."""

from contextlib import suppress
from enum import Enum

from sci0.errors import LaterFormat, Sci0Error
from sci0.formats.game import Game
from sci0.formats.script import is_early
from sci0.formats.vocab import Vocab

_SCI01_SUFFIXES = 902  # SCI01 keeps its word suffixes in this vocab resource.
_VIEWS_TRIED = 5  # Several views are read, so that one stray VGA view does not decide the version.


class Version(Enum):
    """A Version is a family of Sierra's interpreters. Its value is the name that messages use."""

    EARLY_SCI0 = "early SCI0"
    SCI0 = "SCI0"  # sci0 follows interpreter 0.000.685, which is of this family.
    SCI01 = "SCI01"
    LATER = "SCI1 or later"


def version_of(game: Game) -> Version:
    """This function returns a game's version.

    A game that shows no sign of another version, as when it has only art or is damaged, counts as SCI0.
    """
    if _has_early_scripts(game):
        return Version.EARLY_SCI0
    if game.has("vocab", Vocab.WORDS) and not _names_kernel_call(game, "StrSplit"):
        return Version.SCI0
    views = game.numbers("view")[:_VIEWS_TRIED]
    if views and all(_is_later_view(game, number) for number in views):
        return Version.LATER
    return Version.SCI01 if game.has("vocab", _SCI01_SUFFIXES) else Version.SCI0


def _has_early_scripts(game: Game) -> bool:
    with suppress(Sci0Error):
        return is_early(game.read("script", 0))
    return False


def _names_kernel_call(game: Game, name: str) -> bool:
    """This function says whether the game's table of kernel calls has a name.

    A game that was moved to SCI01 may have kept its SCI0 vocabulary, but its table names the newer calls.
    """
    with suppress(Sci0Error):
        return name.encode() in game.read("vocab", Vocab.KERNEL_NAMES)
    return False


def _is_later_view(game: Game, number: int) -> bool:
    try:
        game.view(number)
    except Sci0Error as error:
        return isinstance(error, LaterFormat)
    return False
