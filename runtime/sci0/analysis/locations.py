"""A location is a line of the author's source. These types are kept apart so that holding one imports no compiler."""

from enum import Enum
from typing import NamedTuple


class Doubt(Enum):
    """A doubt is the reason why a location is only the first line of a routine or an object."""

    DIFFERS = "the source does not compile to the game's code"
    STUDIO_SYNTAX = "the source is in SCI Studio's syntax"
    NOT_COMPILED = "sci0 cannot compile the source"


class Location(NamedTuple):
    """A location is a file and a line, which counts from 1. As text it is `SRC/rm066.sc:303`."""

    file: str  # the path from the game's folder, spelt as on disk, with / between its parts
    line: int
    doubt: Doubt | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def caveat(self) -> str:
        """The caveat tells the reader that the line is not the exact one. An exact line has an empty caveat."""
        return f"first line only, as {self.doubt.value}" if self.doubt else ""

    @property
    def with_caveat(self) -> str:
        return f"{self} ({self.caveat})" if self.doubt else str(self)
