"""The palette lab shows every way in which one picture can come out.

A picture can be drawn with four palettes under two rule sets. The lab makes all eight drawings, and lays out each
different outcome once on a sheet, with the chosen one first. Below them it shows the palette tables as the chosen
drawing left them. `lab_sheet.py` paints that sheet, and `host/lab.py` puts it in a window.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sci0.arrays import Mask
from sci0.authoring.inspect.history import explain_colour, traced
from sci0.errors import blame
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import PALETTES, RULE_SETS, TABLES_END, DocumentedRules, SierraRules
from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH, Rect, pair_name
from sci0.phrasing import listed

RULE_SET_NAMES = {SierraRules.name: "Interpreter", DocumentedRules.name: "Provinciano's note"}

# The pictures stand in a grid, where a large one takes two rows and two columns. All lengths are in pixels.
GAP = 6
LINE_HEIGHT = 16  # of a caption, which has two lines
_COLUMNS = 4
_ROWS = 2
_LARGE = 2
_CAPTION_HEIGHT = 2 * LINE_HEIGHT + 2
_COLUMN_WIDTH = WIDTH + GAP
_ROW_HEIGHT = _CAPTION_HEIGHT + PICTURE_HEIGHT + 2

# Below them come a heading, the entries' numbers, and a row of cells for each palette table.
HEADING_TOP = _ROWS * _ROW_HEIGHT + 2
_TABLES_TOP = HEADING_TOP + 2 * LINE_HEIGHT + GAP
_TABLES_LEFT = 108
_CELL_WIDTH = 30
_CELL_HEIGHT = 22

SIZE = (_COLUMNS * _COLUMN_WIDTH + GAP, _TABLES_TOP + PALETTES * _CELL_HEIGHT)


class PaletteChoice(NamedTuple):
    """A choice is a rule set, and the palette that is given to DrawPic."""

    rules: str
    palette: int

    def __str__(self) -> str:
        return f"{RULE_SET_NAMES[self.rules]}, palette {self.palette}"


@dataclass(frozen=True)
class LabPicture:
    """This is one picture on the sheet, with all the choices that draw exactly that."""

    choices: list[PaletteChoice]
    rect: Rect

    @property
    def caption(self) -> list[str]:
        """The caption has a line for each rule set that draws this picture, as in "Interpreter, palettes 2 and 3"."""
        palettes: dict[str, list[int]] = {}
        for rules, palette in self.choices:
            palettes.setdefault(rules, []).append(palette)
        return [
            f"{RULE_SET_NAMES[rules]}, {'any palette' if len(numbers) == PALETTES else listed('palette', numbers)}"
            for rules, numbers in palettes.items()
        ]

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
    def chosen(self) -> Drawing:
        return self.drawings[self.choice]

    @property
    def table_names(self) -> list[str]:
        if isinstance(self.chosen.rules, SierraRules):
            return ["working palette", "default table", "solid colours"]
        return [f"palette {number}" for number in range(PALETTES)]

    @property
    def entries(self) -> range:
        return range(TABLES_END if isinstance(self.chosen.rules, SierraRules) else PALETTES * PALETTE_SIZE)

    def differences(self, picture: LabPicture) -> Mask:
        """This method returns the pixels in which a picture differs from the chosen one, on any plane."""
        differing: Mask = np.any(self.drawings[picture.choices[0]].planes != self.chosen.planes, axis=0)
        return differing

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
        return [self._explain_entry(entry) for entry in self.entries if cell(entry).contains(x, y)]

    def _explain_pixel(self, picture: LabPicture, x: int, y: int) -> list[str]:
        """This method returns sentences that say why a pixel has its colour, in the chosen drawing and in one other.

        The other is the picture that is pointed at or, if that is the chosen one, the next picture on the sheet.
        """
        others = self.pictures[1:2] if self.choice in picture.choices else [picture]
        return [
            f"{choice}, pixel {x},{y}: {explain_colour(self.drawings[choice], x, y)}"
            for choice in (self.choice, *(other.choices[0] for other in others))
        ]

    def _explain_entry(self, entry: int) -> str:
        rules = self.chosen.rules
        table, index = divmod(entry, PALETTE_SIZE)
        pair = rules.pairs[entry]
        state, command = rules.origins[entry]
        by_command = "" if command is None else f" by command {command}"
        name = f"Colour {entry} ({self.table_names[table]}, entry {index})"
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
        return rect.moved(GAP + column * _COLUMN_WIDTH, _CAPTION_HEIGHT + row * _ROW_HEIGHT)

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
