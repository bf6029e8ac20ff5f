"""These types describe what the compiler made of one source file, and which line each part of it came from.

An offset counts from the start of the script resource, as in `formats.script`. The offsets apply to a game's own
script only as far as its bytes are the same as `ScriptOutput.data`.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sci0.formats.container import Key
from sci0.formats.sco import ScriptNames
from sci0.language.reader import SourceError


class SourceLine(NamedTuple):
    """A source line is a file and a line number, which counts from 1."""

    file: Path
    line: int


class DeclaredVariable(NamedTuple):
    """A variable takes `size` words, from the one that instructions know as `number`. An array takes several."""

    name: str
    number: int
    size: int
    line: SourceLine


class DeclaredObject(NamedTuple):
    """This is a class or an instance. `name` is its name in the source, and `address` is that of its first property."""

    name: str
    address: int
    is_class: bool
    line: SourceLine


class LineEntry(NamedTuple):
    """The instructions from `offset` up to the next entry came from one line."""

    offset: int
    line: SourceLine


@dataclass(frozen=True)
class RoutineOutput:
    """This is the code of one procedure or method, which takes the bytes from `start` up to `end`."""

    name: str
    owner: str  # the object that a method belongs to; a procedure has ""
    line: SourceLine  # of the word `procedure` or `method`
    start: int
    end: int
    find_lines: Callable[[], Sequence[LineEntry]] = field(compare=False, repr=False)
    parameters: Sequence[DeclaredVariable]  # The first has the number 1, because parameter 0 is argc.
    temporaries: Sequence[DeclaredVariable]

    @cached_property
    def lines(self) -> Sequence[LineEntry]:
        """These are the routine's lines, in the order of their offsets. Few routines are ever asked for them."""
        return self.find_lines()

    def line_at(self, offset: int) -> SourceLine:
        """This method returns the line of the instruction that holds the byte at an offset in the routine."""
        return self.lines[bisect_right(self.lines, offset, key=lambda entry: entry.offset) - 1].line


@dataclass(frozen=True)
class ScriptOutput:
    """This is one compiled source file."""

    number: int
    file: Path
    resources: dict[Key, bytes]  # the script, its text resource if it has one, and any tables that it added to
    names: ScriptNames  # what its .sco file holds
    routines: Sequence[RoutineOutput]  # in the order of their offsets
    variables: Sequence[DeclaredVariable]  # the locals, which in script 0 are the globals
    objects: Sequence[DeclaredObject]
    # Equal specs and equal strings are stored once, so these give the first line that has each, by its offset.
    # For the line of one use, ask for the line of the `lofsa` or `lofss` instruction that refers to it.
    said_specs: dict[int, SourceLine]
    strings: dict[int, SourceLine]
    texts: Sequence[SourceLine]  # of each entry that `(text# n)` moved to a text resource
    warnings: Sequence[SourceError] = ()  # if it was compiled alone

    @property
    def data(self) -> bytes:
        """These are the bytes of the script resource."""
        return self.resources[Key("script", self.number)]

    def routine_at(self, offset: int) -> RoutineOutput | None:
        """This method returns the routine that holds the byte at an offset, or None if that byte is not code."""
        return next((routine for routine in self.routines if routine.start <= offset < routine.end), None)
