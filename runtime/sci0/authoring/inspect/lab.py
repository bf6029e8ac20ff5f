"""The palette lab shows every way in which one picture can come out.

A picture can be drawn with four palettes under two rule sets. The lab makes all eight drawings, and lays out each
different outcome once on a sheet, with the chosen one first. Below them it shows the palette tables as the chosen
drawing left them. `host/lab.py` puts the sheet in a window.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, Canvas, marked
from sci0.authoring.inspect.history import explain_colour, traced
from sci0.errors import blame
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import PALETTES, RULE_SETS, TABLES_END, EntryState, SierraRules
from sci0.graphics.planes import EGA, PICTURE_HEIGHT, VISUAL, WIDTH, Rect, pair_name

# The pictures stand in a grid, where a large one takes two rows and two columns. All lengths are in pixels.
_COLUMNS = 4
_ROWS = 2
_LARGE = 2
_GAP = 6
_CAPTION_HEIGHT = 24
_COLUMN_WIDTH = WIDTH + _GAP
_ROW_HEIGHT = _CAPTION_HEIGHT + PICTURE_HEIGHT + _GAP
_COUNT_WIDTH = 64  # This is the room for "12,345 differ", at the right end of a caption.

# Each palette table is a row of cells, and a cell is a swatch with a coloured bar below it.
_TABLES_TOP = _ROWS * _ROW_HEIGHT + 2 * _CAPTION_HEIGHT + _GAP
_TABLES_LEFT = 108
_CELL_WIDTH = 30
_CELL_HEIGHT = 34
_LEGEND_WIDTH = 560
_LEGEND_ENTRY_WIDTH = 130
_STATE_COLOURS = {
    EntryState.DEFAULT: FAINT,
    EntryState.LOADED: GOOD,
    EntryState.LOCKED: ACCENT,
    EntryState.NEVER_LOADED: ALERT,
}

SIZE = (_COLUMNS * _COLUMN_WIDTH + _GAP, _TABLES_TOP + PALETTES * _CELL_HEIGHT + _GAP)


class PaletteChoice(NamedTuple):
    """A choice is a rule set, and the palette that is given to DrawPic."""

    rules: str
    palette: int


@dataclass(frozen=True)
class LabPicture:
    """This is one picture on the sheet, with all the choices that draw exactly that."""

    choices: list[PaletteChoice]
    rect: Rect

    @property
    def caption(self) -> str:
        """The caption lists the rule sets and palettes that draw this picture, as in "sierra 0 2 3, documented 0"."""
        palettes: dict[str, list[str]] = {}
        for rules, palette in self.choices:
            palettes.setdefault(rules, []).append(str(palette))
        return ", ".join(f"{rules} {' '.join(numbers)}" for rules, numbers in palettes.items())

    @property
    def scale(self) -> int:
        return self.rect.width // WIDTH


class Lab:
    """The lab holds a picture's eight drawings. While `marking` is on, it marks what differs from the chosen one."""

    def __init__(self, picture: Picture, title: str, seed: int = 0) -> None:
        self.title = title
        self.marking = False
        self.drawings = {
            PaletteChoice(rules, palette): traced(picture, rules, palette, seed).run()
            for rules in RULE_SETS
            for palette in range(PALETTES)
        }
        self.choose(next(iter(self.drawings)))

    def choose(self, choice: PaletteChoice) -> None:
        """This method lays the sheet out again, with the picture of this choice first."""
        choices_by_pixels: dict[bytes, list[PaletteChoice]] = {self.drawings[choice].planes.tobytes(): []}
        for other, drawing in self.drawings.items():
            choices_by_pixels.setdefault(drawing.planes.tobytes(), []).append(other)
        places = _places(len(choices_by_pixels))
        self.choice = choice
        self.pictures = [LabPicture(*pair) for pair in zip(choices_by_pixels.values(), places, strict=False)]

    @property
    def _chosen(self) -> Drawing:
        return self.drawings[self.choice]

    @property
    def _table_names(self) -> list[str]:
        if isinstance(self._chosen.rules, SierraRules):
            return ["working", "default", "solid"]
        return [f"palette {number}" for number in range(PALETTES)]

    @property
    def _entries(self) -> range:
        return range(TABLES_END if isinstance(self._chosen.rules, SierraRules) else PALETTES * PALETTE_SIZE)

    def sheet(self) -> Pixels:
        """This method draws the whole sheet, in red, green and blue."""
        canvas = Canvas(*SIZE)
        for picture in self.pictures:
            self._draw_picture(canvas, picture)
        if len(self.pictures) == 1:
            text = "Every palette draws this picture alike, under both rule sets."
            canvas.text(text, _LARGE * _COLUMN_WIDTH + 4 * _GAP, _ROW_HEIGHT, FAINT, scale=2)
        self._draw_tables_heading(canvas)
        self._draw_tables(canvas)
        return canvas.pixels

    def _draw_picture(self, canvas: Canvas, picture: LabPicture) -> None:
        planes = self.drawings[picture.choices[0]].planes
        top, left, _, right = picture.rect
        differing = np.any(planes != self._chosen.planes, axis=0)
        count = int(differing.sum())
        image = marked(planes[VISUAL], differing) if self.marking and count else EGA[planes[VISUAL]]
        canvas.paste(image.repeat(picture.scale, 0).repeat(picture.scale, 1), left, top)
        canvas.text(picture.caption, left, top - _CAPTION_HEIGHT + 4, INK if count else ACCENT, scale=2)
        if count:
            canvas.text(f"{count:,} differ", right - _COUNT_WIDTH, top - 11, FAINT)

    def _draw_tables_heading(self, canvas: Canvas) -> None:
        rules = self._chosen.rules
        y = _TABLES_TOP - 2 * _CAPTION_HEIGHT
        canvas.text(f"{self.title}: the tables after {rules.name} {rules.selected}", _GAP, y, ACCENT, scale=2)
        for index, (state, colour) in enumerate(_STATE_COLOURS.items()):
            x = SIZE[0] - _LEGEND_WIDTH + index * _LEGEND_ENTRY_WIDTH
            canvas.fill(Rect(y + 6, x, y + 12, x + 20), colour)
            canvas.text(state, x + 26, y, scale=2)

    def _draw_tables(self, canvas: Canvas) -> None:
        rules = self._chosen.rules
        for column in range(PALETTE_SIZE):
            canvas.text(str(column), cell(column).left + 2, _TABLES_TOP - 20, FAINT, scale=2)
        for row, name in enumerate(self._table_names):
            canvas.text(name, _GAP, _TABLES_TOP + row * _CELL_HEIGHT + 4, scale=2)
        for entry in self._entries:
            top, left, bottom, right = cell(entry)
            swatch = Rect(top, left, bottom - 10, right - 3)
            bar = Rect(bottom - 8, left, bottom - 4, right - 3)
            canvas.swatch(swatch, rules.pairs[entry], scale=2)
            canvas.fill(bar, _STATE_COLOURS[rules.origins[entry].state])

    def pixel_at(self, x: int, y: int) -> tuple[LabPicture, int, int] | None:
        """This method returns the picture under a place on the sheet, and the x and y within that picture."""
        for picture in self.pictures:
            if picture.rect.contains(x, y):
                return picture, (x - picture.rect.left) // picture.scale, (y - picture.rect.top) // picture.scale
        return None

    def explain(self, x: int, y: int) -> list[str]:
        """This method returns sentences about the pixel or the swatch at a place on the sheet."""
        if found := self.pixel_at(x, y):
            return self._explain_pixel(*found)
        return [self._explain_entry(entry) for entry in self._entries if cell(entry).contains(x, y)]

    def _explain_pixel(self, picture: LabPicture, x: int, y: int) -> list[str]:
        """This method returns sentences that say why a pixel has its colour, in the chosen drawing and in one other.

        The other is the picture that is pointed at or, if that is the chosen one, the next picture on the sheet.
        """
        others = self.pictures[1:2] if self.choice in picture.choices else [picture]
        return [
            f"{x},{y}, {choice.rules} {choice.palette}: {explain_colour(self.drawings[choice], x, y)}"
            for choice in (self.choice, *(other.choices[0] for other in others))
        ]

    def _explain_entry(self, entry: int) -> str:
        rules = self._chosen.rules
        table, index = divmod(entry, PALETTE_SIZE)
        pair = rules.pairs[entry]
        state, command = rules.origins[entry]
        by_command = "" if command is None else f" by command {command}"
        name = f"Colour {entry} ({self._table_names[table]}, entry {index})"
        return f"{name} ends as {pair:02X}, {pair_name(pair)}: {state}{by_command}."


def cell(entry: int) -> Rect:
    """This function returns where on the sheet an entry of the palette tables is shown."""
    row, column = divmod(entry, PALETTE_SIZE)
    left = _TABLES_LEFT + column * _CELL_WIDTH
    return Rect(0, 0, _CELL_HEIGHT, _CELL_WIDTH).moved(left, _TABLES_TOP + row * _CELL_HEIGHT)


def _places(count: int) -> list[Rect]:
    """This function returns at least `count` places in the grid, of which as many as possible are large."""

    def place(column: int, row: int, scale: int) -> Rect:
        rect = Rect(0, 0, PICTURE_HEIGHT * scale, WIDTH * scale)
        return rect.moved(_GAP + column * _COLUMN_WIDTH, _CAPTION_HEIGHT + row * _ROW_HEIGHT)

    spare_places = _ROWS * _COLUMNS - count
    large_count = min(spare_places // (_LARGE**2 - 1), _COLUMNS // _LARGE)
    large = [place(_LARGE * index, 0, _LARGE) for index in range(large_count)]
    small = [place(column, row, 1) for row in range(_ROWS) for column in range(_LARGE * large_count, _COLUMNS)]
    return large + small


def open_lab(game: Game, number: int, seed: int = 0) -> Lab:
    """This function returns the lab for one of a game's pictures."""
    picture = game.picture(number)
    with blame(game.resource("pic", number)):
        return Lab(picture, f"pic.{number:03} {game.name('pic', number)}".strip(), seed)
