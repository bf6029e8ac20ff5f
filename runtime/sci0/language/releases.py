"""The releases of SCI Companion make slightly different bytes of one source, and games are still built with all of them.

A game's compiled scripts show which release made them. The compiler follows that release, so that an unchanged source
compiles to the very bytes that the game has.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.opcodes import encode
from sci0.formats.script import Code, Locals, Script, Strings, parse_script

# These are dup, ldi, eq? and a bnt that skips only a jmp, or nothing.
_EMPTY_CLAUSE = re.compile(rb"\x3c(?:\x35.|\x34..)\x1a\x31(?:\x02\x33|\x03\x32|\x00)", re.DOTALL)
FAULTY_ELEMENT_UPDATE = ("eq?", "toss", "pprev")
_FAULTY_ELEMENT_UPDATE_BYTES = re.compile(
    re.escape(b"".join(map(encode, FAULTY_ELEMENT_UPDATE))) + rb"[\xb8-\xbf]"  # The last is ssgi, or one like it.
)


class CompanionRelease(NamedTuple):
    """These are the habits of one release of SCI Companion. The defaults are those of the newest."""

    # Until 2017, the strings came before the variables, and had every object's name even if `name` was set to another.
    strings_come_first: bool = False
    # Until June 2016, a clause of a switch that had no statements was left out.
    drops_empty_clauses: bool = False
    # Most releases compile (+= [array index] value) to code that changes the wrong element.
    misplaces_element_updates: bool = False


def release_of(game: Game, number: int) -> CompanionRelease:
    """This function judges by the game's own copy of a script. Where that does not tell the layout, script 0 does."""
    own = _compiled(game, number)
    strings_come_first = _strings_come_first(own)
    if strings_come_first is None:
        strings_come_first = bool(_strings_come_first(_compiled(game, 0)))
    code = b"".join(block.code for block in own.all(Code))
    return CompanionRelease(
        strings_come_first,
        drops_empty_clauses=strings_come_first and bool(code) and not _EMPTY_CLAUSE.search(code),
        misplaces_element_updates=bool(_FAULTY_ELEMENT_UPDATE_BYTES.search(code)),
    )


def _compiled(game: Game, number: int) -> Script:
    with suppress(Sci0Error):
        return parse_script(game.read("script", number))
    return Script([])


def _strings_come_first(script: Script) -> bool | None:
    kinds = [type(block) for block in script.blocks]
    return kinds.index(Strings) < kinds.index(Locals) if Strings in kinds and Locals in kinds else None
