"""Which of Sierra's interpreters a game is for, as far as its resources show."""

from contextlib import suppress
from enum import Enum

from sci0.errors import LaterFormat, Sci0Error
from sci0.formats.game import Game
from sci0.formats.script import is_early
from sci0.formats.vocab import Vocab

_SCI01_SUFFIXES = 902  # a vocabulary
_VIEWS_TRIED = 5  # so that one stray VGA view settles nothing


class Version(Enum):
    """The value is its name in a sentence."""

    EARLY_SCI0 = "early SCI0"
    SCI0 = "SCI0"  # ours: 0.000.685
    SCI01 = "SCI01"
    LATER = "SCI1 or later"


def version_of(game: Game) -> Version:
    """A game that shows no sign of another version, as when it is art alone or damaged, is taken for ours."""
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
    """A game that was moved to SCI01 may have kept its old words, but needs the newer calls."""
    with suppress(Sci0Error):
        return name.encode() in game.read("vocab", Vocab.KERNEL_NAMES)
    return False


def _is_later_view(game: Game, number: int) -> bool:
    try:
        game.view(number)
    except Sci0Error as error:
        return isinstance(error, LaterFormat)
    return False
