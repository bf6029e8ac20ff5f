"""Palette rules turn the colour numbers in a picture into colour pairs.

There are two sets of rules, because the published description of the format is not what Sierra's interpreter does.
`SierraRules` is the interpreter as recorded, and `DocumentedRules` is the description. docs/quirks.md shows where they
differ.
"""

import random
from abc import ABC, abstractmethod
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sci0.errors import Sci0Error, suggest
from sci0.formats.pic_operands import PALETTE_SIZE as SIZE

DEFAULT_TABLE = bytes.fromhex(
    "00 11 22 33 44 55 66 77 88 99 AA BB CC DD EE 88 88 01 02 03 04 05 06 88 88 F9 FA FB FC FD FE FF"
    "08 19 2A 3B 4C 5D 6E 88"
)
SOLID_TABLE = bytes(range(0, 0x100, 0x11))

# Sierra's interpreter keeps its working palette at index 0, and its two tables straight after it.
DEFAULTS_AT = SIZE
SOLIDS_AT = DEFAULTS_AT + len(DEFAULT_TABLE)
TABLES_END = SOLIDS_AT + len(SOLID_TABLE)

_INDICES = 256  # a colour number is a byte
PALETTES = 4  # that DrawPic chooses among
PLANE_OFF = 128  # a priority or control value from here up turns its plane off

# Only Graph's lines can see this, before the first picture is drawn.
_STARTUP_PALETTE = SOLID_TABLE + bytes.fromhex(
    "00 01 02 03 04 05 06 07 F8 F9 FA FB FC FD FE FF 08 19 2A 3B 4C 5D 6E 7F"
)


class EntryState(StrEnum):
    """An EntryState says how a palette entry came by its pair."""

    DEFAULT = "default"
    LOADED = "loaded"
    LOCKED = "locked"
    NEVER_LOADED = "never loaded"


class Origin(NamedTuple):
    """An Origin is a palette entry's state, and the command that last set the entry, if any did."""

    state: EntryState
    command: int | None = None


@lru_cache(maxsize=16)
def _noise(seed: int) -> bytes:
    return random.Random(seed).randbytes(_INDICES)


class PaletteRules(ABC):
    """A PaletteRules object is the palette state of one interpreter, which lasts from picture to picture."""

    name: str
    visual_off: int  # a colour from here up turns the visual plane off

    def __init__(self, seed: int = 0) -> None:
        self.noise = _noise(seed)  # stands for memory that nothing has set
        self.pairs = bytearray(self.noise)
        self.origins = [Origin(EntryState.NEVER_LOADED)] * _INDICES
        self.selected = 0  # DrawPic's palette argument
        self.carried = 0  # the last pair asked for, which the next picture starts with

    @abstractmethod
    def begin(self, palette: int) -> None:
        """This method is called as DrawPic starts, with its palette argument."""

    @abstractmethod
    def load(self, number: int, pairs: bytes, command: int) -> None:
        """This method carries out the command FE 01, which sets a whole palette."""

    @abstractmethod
    def set_entry(self, index: int, pair: int, command: int) -> None:
        """This method carries out one entry of the command FE 00, which sets single entries."""

    @abstractmethod
    def table(self) -> bytes:
        """This method returns the present pairs of the 256 colours, and then of the 128 priority and control values."""

    @abstractmethod
    def explain(self, colour: int) -> str:
        """This method says why a colour has its present pair, as a clause for a sentence."""


class SierraRules(PaletteRules):
    """These are the palette rules of Sierra's interpreter 0.000.685.

    It has one working palette, with two tables after it, and checks no index.
    """

    name = "sierra"
    visual_off = 128

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.pairs[:TABLES_END] = _STARTUP_PALETTE + DEFAULT_TABLE + SOLID_TABLE
        self.origins[:TABLES_END] = [Origin(EntryState.DEFAULT)] * TABLES_END

    def begin(self, palette: int) -> None:
        self.selected = palette
        self.pairs[:SIZE] = self.pairs[DEFAULTS_AT:SOLIDS_AT]
        self.origins[:TABLES_END] = [Origin(EntryState.DEFAULT)] * TABLES_END

    def load(self, number: int, pairs: bytes, command: int) -> None:
        if (number ^ 0x80) - 0x80 == self.selected:  # the interpreter compares the byte as signed
            self.pairs[:SIZE] = pairs
            self.origins[:SIZE] = [Origin(EntryState.LOADED, command)] * SIZE

    def set_entry(self, index: int, pair: int, command: int) -> None:
        if index < TABLES_END:  # further on lie the interpreter's own variables
            self.pairs[index] = pair
            self.origins[index] = Origin(EntryState.LOADED, command)

    def table(self) -> bytes:
        return bytes(self.pairs + self.pairs[SOLIDS_AT : SOLIDS_AT + PLANE_OFF])

    def explain(self, colour: int) -> str:
        if colour >= TABLES_END:
            return "that lies past the tables, so it reads unrelated memory"
        command = self.origins[colour].command
        if colour < DEFAULTS_AT:
            if command is None:
                return f"nothing had loaded palette {self.selected}, so entry {colour} is the default table's"
            return f"entry {colour} of the working palette was set by command {command}"
        table, start = ("default", DEFAULTS_AT) if colour < SOLIDS_AT else ("solid", SOLIDS_AT)
        rewritten = "" if command is None else f", which command {command} rewrote"
        return f"that lies past the working palette, at entry {colour - start} of the {table} table{rewritten}"


class DocumentedRules(PaletteRules):
    """These are the palette rules of Brian Provinciano's published description of the picture format.

    It has four palettes, which are random until loaded, and entries that lock.
    """

    name = "documented"
    visual_off = 3 * SIZE  # palette 3 can be selected, but not drawn with

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.pairs[:SIZE] = DEFAULT_TABLE  # for Graph's lines before any picture

    def begin(self, palette: int) -> None:
        if not 0 <= palette < PALETTES:
            raise Sci0Error(f"under the documented rules DrawPic's palette is 0 to 3, not {palette}")
        self.selected = palette
        self.pairs[:] = self.noise
        self.origins[:] = [Origin(EntryState.NEVER_LOADED)] * _INDICES

    def load(self, number: int, pairs: bytes, command: int) -> None:
        if number < PALETTES:
            loaded = Origin(EntryState.LOADED, command)
            for index, pair in enumerate(pairs, number * SIZE):
                if self.origins[index].state is not EntryState.LOCKED:
                    self.pairs[index] = pair
                    self.origins[index] = loaded

    def set_entry(self, index: int, pair: int, command: int) -> None:
        if self.origins[index].state is not EntryState.NEVER_LOADED:
            self.pairs[index] = pair
            self.origins[index] = Origin(EntryState.LOCKED, command)

    def _entry(self, colour: int) -> int:
        """This method returns the index of the palette entry that a colour number stands for.

        Palette 0 is the master: its colours come from DrawPic's palette unless they are locked.
        """
        follows = colour < SIZE and self.origins[colour].state is not EntryState.LOCKED
        return colour + SIZE * self.selected if follows else colour

    def table(self) -> bytes:
        if self.selected:
            master = bytes(self.pairs[self._entry(colour)] for colour in range(SIZE))
        else:
            master = bytes(self.pairs[:SIZE])
        return master + self.pairs[SIZE:] + SOLID_TABLE * (PLANE_OFF // len(SOLID_TABLE))

    def explain(self, colour: int) -> str:
        palette, entry = divmod(self._entry(colour), SIZE)
        state, command = self.origins[self._entry(colour)]
        if state is EntryState.NEVER_LOADED:
            return f"palette {palette} was never loaded, so entry {entry} is random"
        if state is EntryState.LOCKED and palette == 0 and self.selected:
            return f"entry {entry} was locked by command {command}, so palette {self.selected} is ignored"
        return f"entry {entry} of palette {palette} was {state} by command {command}"


RULE_SETS: dict[str, type[PaletteRules]] = {rules.name: rules for rules in (SierraRules, DocumentedRules)}


def palette_rules(name: str, seed: int = 0) -> PaletteRules:
    """This function returns new rules by name. `seed` chooses the colours of entries that nothing has set."""
    if name not in RULE_SETS:
        raise Sci0Error(f"the rule sets are sierra and documented, not {name!r}{suggest(name, RULE_SETS)}")
    return RULE_SETS[name](seed)
