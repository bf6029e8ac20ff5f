"""Commands, menus, sliders and pages are described here as plain values. The window in `sci0.host` lays them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from sci0.authoring.canvas import FAINT, INK, Colour
from sci0.errors import Sci0Error
from sci0.formats.images import Frame
from sci0.kernel.clock import TICKS_A_SECOND

_KEY_NAMES = {"pageup": "PgUp", "pagedown": "PgDn", "escape": "Esc"}  # as they are printed on the keys


@dataclass(frozen=True)
class Button:
    """A button has a key that does the same as a click, and a tip that is shown while the mouse points at it."""

    label: str
    key: str  # a chord, such as "m" or "alt+left"
    tip: str
    act: Callable[[], object]
    is_on: Callable[[], bool] = lambda: False  # a button that is on is highlighted
    is_available: Callable[[], bool] = lambda: True  # one that is not is dimmed, and does nothing
    why_unavailable: str = ""

    @property
    def hint(self) -> str:
        """The hint is the tip, or else the reason why the button does nothing now."""
        return self.tip if self.is_available() else self.why_unavailable

    def run(self) -> None:
        if not self.is_available():
            raise Sci0Error(self.why_unavailable)
        self.act()


@dataclass(frozen=True)
class MenuCommand(Button):
    """A command is an item of a menu, which ticks it while it is on. A toolbar can show it as a button too."""

    other_keys: tuple[str, ...] = ()  # these work too, but only the Help page lists them
    setting: Callable[[], str] | None = None  # for a command that goes through several, such as the "2x" of Zoom

    @property
    def keys(self) -> tuple[str, ...]:
        return self.key, *self.other_keys

    @property
    def caption(self) -> str:
        return f"{self.label}: {self.setting()}" if self.setting else self.label


class CommandMenu(NamedTuple):
    """A menu has a title in the menu bar. A `GAP` among its items is drawn as a line."""

    title: str
    items: Sequence[MenuCommand | None]

    @property
    def commands(self) -> list[MenuCommand]:
        return [item for item in self.items if item]


def key_name(chord: str) -> str:
    """This function writes a chord as people do, so that "alt+pageup" becomes "Alt+PgUp"."""
    return "+".join(_KEY_NAMES.get(part, part.capitalize()) for part in chord.split("+"))


class SliderPosition(NamedTuple):
    """A slider's value runs from 0 to `highest`, and its caption says the same in words."""

    value: int
    highest: int
    caption: str

    @property
    def share(self) -> float:
        """The share says how far along its track the knob is, from 0 to 1."""
        return self.value / self.highest if self.highest else 1


@dataclass(frozen=True)
class Slider:
    """A slider asks for its position each time that it is drawn, and reports the value that it is dragged to."""

    position: Callable[[], SliderPosition]
    slide_to: Callable[[int], None]


GAP = None  # a space between two groups of buttons, or of a menu's items
ToolbarItem = Button | Slider | str  # a string is the caption of the buttons after it
Toolbar = Sequence[ToolbarItem | None]


class Paragraph(NamedTuple):
    """A paragraph is a run of text in one colour."""

    text: str
    colour: Colour = INK


class RowKind(Enum):
    """The kind of a row decides how it is laid out."""

    LINE = auto()  # a label and a value, which are cut off if they do not fit on one line
    HEADING = auto()  # this heads the rows after it
    PARAGRAPH = auto()  # a label alone, which is wrapped
    QUOTATION = auto()  # a paragraph of the game's own words, which stands out from all around it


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
    kind: RowKind = RowKind.LINE


def section(heading: str) -> Row:
    """This function returns a row that only heads the rows after it."""
    return Row(heading, colour=FAINT, kind=RowKind.HEADING)


def paragraph_row(text: str, colour: Colour = INK, on_click: Callable[[], object] | None = None) -> Row:
    return Row(text, on_click=on_click, colour=colour, kind=RowKind.PARAGRAPH)


def minutes_and_seconds(ticks: int) -> str:
    minutes, seconds = divmod(ticks // TICKS_A_SECOND, 60)
    return f"{minutes}:{seconds:02}"


@dataclass(frozen=True)
class Page:
    """A page of the side panel has a heading and a short note, followed by paragraphs or rows that scroll."""

    heading: str
    note: str = ""
    rows: Sequence[Row] = ()
    text: Sequence[Paragraph] = ()
    searchable: bool = False
    summary: Sequence[Paragraph] = ()  # a few short paragraphs, which come before the note
    grows_at_end: bool = False  # such a page opens at its end, and stays there as rows are added

    def rows_matching(self, search: str) -> list[Row]:
        """This method returns the rows that contain every word of a search, with an exact match first.

        A search for "1" so puts room 1 before room 10, and pressing Enter opens the room that was meant.
        """
        words = search.casefold().split()
        exact, others = [], []
        for row in self.rows:
            if row.kind is RowKind.HEADING and words:
                continue
            if row.label.casefold().split()[:1] == words and words:
                exact.append(row)
            elif all(word in f"{row.label} {row.remark} {row.value}".casefold() for word in words):
                others.append(row)
        return exact + others
