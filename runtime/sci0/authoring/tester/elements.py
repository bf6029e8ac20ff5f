"""Buttons, sliders and pages are described here as plain values. The window in `sci0.host` lays them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sci0.authoring.canvas import FAINT, INK, Colour
from sci0.formats.images import Frame
from sci0.kernel.clock import TICKS_A_SECOND


@dataclass(frozen=True)
class Button:
    """A button has a key that does the same as a click, and a tip that is shown while the mouse points at it."""

    label: str
    key: str
    tip: str
    act: Callable[[], object]
    is_on: Callable[[], bool] = lambda: False  # a button that is on is highlighted
    changing_label: Callable[[], str] | None = None  # for a button that shows its setting, such as "Zoom 2x"

    @property
    def caption(self) -> str:
        return self.changing_label() if self.changing_label else self.label


class SliderPosition(NamedTuple):
    """A slider's value runs from 0 to `highest`, and its caption says the same in words."""

    value: int
    highest: int
    caption: str


@dataclass(frozen=True)
class Slider:
    """A slider asks for its position each time that it is drawn, and reports the value that it is dragged to."""

    position: Callable[[], SliderPosition]
    slide_to: Callable[[int], None]


GAP = None  # a space between two groups of buttons
Toolbar = Sequence[Button | Slider | None]


class Paragraph(NamedTuple):
    """A paragraph is a run of text in one colour."""

    text: str
    colour: Colour = INK


@dataclass(frozen=True)
class Row:
    """A row of a page's list has a label on the left and a value on the right."""

    label: str
    value: str = ""
    on_click: Callable[[], object] | None = field(default=None, compare=False)
    colour: Colour = INK
    swatch: int | None = None  # an EGA colour, which is shown in a small box before the label
    bar: float = 0  # the share of the row's width that is filled, as in a bar chart
    thumbnail: Callable[[], Frame | str] | None = field(default=None, compare=False)  # a string says why there is none
    remark: str = ""  # this follows the label, in a fainter colour
    on_label_click: Callable[[], object] | None = field(default=None, compare=False)  # `on_click` is then the value's
    is_heading: bool = False


def section(heading: str) -> Row:
    """This function returns a row that only heads the rows after it."""
    return Row(heading, colour=FAINT, is_heading=True)


def minutes_and_seconds(ticks: int) -> str:
    minutes, seconds = divmod(ticks // TICKS_A_SECOND, 60)
    return f"{minutes}:{seconds:02}"


@dataclass(frozen=True)
class Page:
    """A page of the side panel has a heading and a short note, followed either by rows or by paragraphs."""

    heading: str
    note: str = ""
    rows: Sequence[Row] = ()
    text: Sequence[Paragraph] = ()
    searchable: bool = False
    summary: Sequence[Paragraph] = ()  # a few short paragraphs, which come before the note

    def rows_matching(self, search: str) -> list[Row]:
        """This method returns the rows that contain every word of a search, with an exact match first.

        A search for "1" so puts room 1 before room 10, and pressing Enter opens the room that was meant.
        """
        words = search.casefold().split()
        exact, others = [], []
        for row in self.rows:
            if row.is_heading and words:
                continue
            if row.label.casefold().split()[:1] == words and words:
                exact.append(row)
            elif all(word in f"{row.label} {row.remark} {row.value}".casefold() for word in words):
                others.append(row)
        return exact + others
