"""What the tester's side panel holds. The window lays it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sci0.authoring.canvas import INK, Colour
from sci0.formats.images import Frame

Paragraphs = Sequence[tuple[str, Colour]]


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    act: Callable[[], object] | None = field(default=None, compare=False)  # on a click
    colour: Colour = INK
    swatch: int | None = None  # an EGA colour
    share: float = 0  # of the row, to be filled as a bar
    thumbnail: Callable[[], Frame | str] | None = field(default=None, compare=False)  # or words in its place


@dataclass(frozen=True)
class Page:
    """A heading, a short note, and then rows or else a longer text."""

    heading: str
    note: str = ""
    rows: Sequence[Row] = ()
    text: Paragraphs = ()
    searchable: bool = False


def matching(rows: Sequence[Row], search: str) -> list[Row]:
    """One that is called just that comes first."""
    words = search.casefold().split()
    found = [row for row in rows if all(word in f"{row.label} {row.value}".casefold() for word in words)]
    return sorted(found, key=lambda row: bool(words) and row.label.casefold().split()[:1] != words)
