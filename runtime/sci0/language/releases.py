"""The releases of SCI Companion make slightly different bytes of one source, and authors still use all of them.

A game's compiled scripts show which habits their release had. The compiler takes on those habits, so that an unchanged
source compiles to the very bytes that the game has, and a changed one differs only where it was changed.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.opcodes import FIRST_VARIABLE, OPCODES, encode, instruction_size
from sci0.formats.script import Code, Locals, Script, Strings, parse_script
from sci0.formats.text import PASTED_PUNCTUATION


class CompanionRelease(NamedTuple):
    """These are the habits of one release of SCI Companion. The defaults are those of the newest."""

    # Until 2017, the strings came before the variables, and had every object's name even if `name` was set to another.
    strings_come_first: bool = False
    # Until the middle of 2016, a switch's clauses without statements were left out, and (+ 1 2) was left to the game.
    drops_empty_clauses: bool = False
    folds_constants: bool = True
    # Those releases also dropped an empty clause where that changes what the switch does, and compiled
    # (if (not (or a b))) as (if (or a (not b))). The compiler does so only where the result is the game's own script.
    has_earliest_faults: bool = False
    # Some releases load the 2 of [array 2] as they would any other index.
    folds_indexes: bool = True
    # Most releases compile (+= [array index] value) to code that changes the wrong element.
    misplaces_element_updates: bool = False


def _first_bytes(names: str) -> bytes:
    """This function returns a pattern for the first byte of any of some instructions, in either form."""
    numbers = [opcode.number for opcode in OPCODES if opcode.name in names.split()]
    return b"[" + re.escape(bytes(2 * number + short for number in numbers for short in (0, 1))) + b"]"


def _any_instruction() -> bytes:
    by_size: dict[int, bytes] = {}
    for first in range(2 * len(OPCODES)):
        by_size[instruction_size(first)] = by_size.get(instruction_size(first), b"") + bytes([first])
    return b"(?:" + b"|".join(b"[%s].{%d}" % (re.escape(firsts), size - 1) for size, firsts in by_size.items()) + b")"


_INSTRUCTION = _any_instruction()


def _one_of(names: str) -> bytes:
    return b"(?=" + _first_bytes(names) + b")" + _INSTRUCTION


def _holding(*instructions: bytes) -> re.Pattern[bytes]:
    """This function returns a pattern that matches code which holds a row of instructions anywhere."""
    row = b"".join(instructions)
    return re.compile(b"(?:(?!" + row + b")" + _INSTRUCTION + b")*+" + row, re.DOTALL)


_INDEXED = " ".join(opcode.name for opcode in OPCODES[FIRST_VARIABLE:] if opcode.name.endswith("i"))
_SKIPS_ONLY_A_JUMP = b"|".join(
    [
        re.escape(encode("bnt", 0)),
        re.escape(encode("bnt", 2) + encode("jmp", 0)[:1]),
        re.escape(encode("bnt", 3) + encode("jmp", 0, wide=True)[:1]),
    ]
)
_EMPTY_CLAUSE = _holding(_one_of("dup"), _one_of("ldi"), _one_of("eq?"), b"(?:" + _SKIPS_ONLY_A_JUMP + b")")
_UNFOLDED_CONSTANTS = _holding(_one_of("pushi push0 push1 push2"), _one_of("ldi"), _one_of("add sub mul div or and"))
_UNFOLDED_INDEX = _holding(_one_of("ldi"), _one_of(_INDEXED))
_FAULTY_ELEMENT_UPDATE = _holding(*map(_one_of, ("eq?", "toss", "pprev", _INDEXED)))


def release_of(compiled: bytes, main_script: bytes) -> CompanionRelease:
    """This function judges by the game's copy of a script, which may be empty, and by its script 0."""
    script = _parsed(compiled)
    code = b"".join(block.code for block in script.all(Code))
    is_old = _strings_come_first(script)
    if is_old is None:
        is_old = bool(_strings_come_first(_parsed(main_script)))
    return CompanionRelease(
        strings_come_first=is_old,
        drops_empty_clauses=is_old and bool(code) and not _EMPTY_CLAUSE.match(code),
        folds_constants=not (is_old and _UNFOLDED_CONSTANTS.match(code)),
        folds_indexes=is_old or not _UNFOLDED_INDEX.match(code),
        misplaces_element_updates=bool(_FAULTY_ELEMENT_UPDATE.match(code)),
    )


def has_pasted_punctuation(compiled: bytes) -> bool:
    """This function tells whether a compiled script holds curly quotes or the like, as SCI Companion stores them."""
    strings = (block.data.decode("windows-1252", "ignore") for block in _parsed(compiled).all(Strings))
    return any(map(PASTED_PUNCTUATION.search, strings))


def _parsed(data: bytes) -> Script:
    with suppress(Sci0Error):
        return parse_script(data)
    return Script([])


def _strings_come_first(script: Script) -> bool | None:
    kinds = [type(block) for block in script.blocks]
    return kinds.index(Strings) < kinds.index(Locals) if Strings in kinds and Locals in kinds else None
