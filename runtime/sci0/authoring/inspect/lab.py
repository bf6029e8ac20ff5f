"""The palette lab: one picture under a palette and a rule set, beside each other way in which it can come out."""

from dataclasses import dataclass

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, Canvas, marked
from sci0.authoring.inspect.history import explain_colour, traced
from sci0.errors import blame
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import PALETTES, RULE_SETS, TABLES_END, SierraRules, State
from sci0.graphics.planes import EGA, PICTURE_HEIGHT, VISUAL, WIDTH, Rect, pair_name

_GAP, _CAPTION, _COLUMNS = 6, 24, 4
_ACROSS, _DOWN = WIDTH + _GAP, _CAPTION + PICTURE_HEIGHT + _GAP  # of a picture's place
_TABLES_TOP = 2 * _DOWN + 2 * _CAPTION + _GAP
_TABLES_LEFT, _CELL, _ROW = 108, 30, 34
SIZE = (_COLUMNS * _ACROSS + _GAP, _TABLES_TOP + PALETTES * _ROW + _GAP)
_STATE_COLOURS = {State.DEFAULT: FAINT, State.LOADED: GOOD, State.LOCKED: ACCENT, State.NEVER_LOADED: ALERT}

Choice = tuple[str, int]  # a rule set, and DrawPic's palette


@dataclass(frozen=True)
class Outcome:
    """A picture on the sheet, and all the choices that draw just that."""

    choices: list[Choice]
    rect: Rect

    @property
    def caption(self) -> str:
        palettes = {rules: [str(number) for name, number in self.choices if name == rules] for rules in RULE_SETS}
        return ", ".join(f"{rules} {' '.join(numbers)}" for rules, numbers in palettes.items() if numbers)

    @property
    def scale(self) -> int:
        return self.rect.width // WIDTH


class Lab:
    def __init__(self, picture: Picture, title: str, seed: int = 0) -> None:
        self.title, self.marking = title, False
        self.drawings = {
            (rules, palette): traced(picture, rules, palette, seed).run()
            for rules in RULE_SETS
            for palette in range(PALETTES)
        }
        self.choose(next(iter(self.drawings)))

    def choose(self, choice: Choice) -> None:
        alike: dict[bytes, list[Choice]] = {self.drawings[choice].planes.tobytes(): []}
        for each, drawing in self.drawings.items():
            alike.setdefault(drawing.planes.tobytes(), []).append(each)
        self.choice = choice
        self.outcomes = [Outcome(*pair) for pair in zip(alike.values(), _places(len(alike)), strict=False)]

    @property
    def _chosen(self) -> Drawing:
        return self.drawings[self.choice]

    @property
    def _tables(self) -> list[str]:
        sierra = isinstance(self._chosen.rules, SierraRules)
        return ["working", "default", "solid"] if sierra else [f"palette {number}" for number in range(PALETTES)]

    @property
    def _entries(self) -> range:
        return range(TABLES_END if isinstance(self._chosen.rules, SierraRules) else PALETTES * PALETTE_SIZE)

    def sheet(self) -> Pixels:
        canvas = Canvas(*SIZE)
        for outcome in self.outcomes:
            self._draw_outcome(canvas, outcome)
        if len(self.outcomes) == 1:
            text = "Every palette draws this picture alike, under both rule sets."
            canvas.text(text, 2 * _ACROSS + 4 * _GAP, _DOWN, FAINT, scale=2)
        self._draw_tables(canvas)
        return canvas.pixels

    def _draw_outcome(self, canvas: Canvas, outcome: Outcome) -> None:
        planes, (top, left, _, _) = self.drawings[outcome.choices[0]].planes, outcome.rect
        differing = np.any(planes != self._chosen.planes, axis=0)
        count = int(differing.sum())
        image = marked(planes[VISUAL], differing) if self.marking and count else EGA[planes[VISUAL]]
        canvas.paste(image.repeat(outcome.scale, 0).repeat(outcome.scale, 1), left, top)
        canvas.text(outcome.caption, left, top - _CAPTION + 4, INK if count else ACCENT, scale=2)
        if count:
            canvas.text(f"{count:,} differ", outcome.rect.right - 64, top - 11, FAINT)

    def _draw_tables(self, canvas: Canvas) -> None:
        rules, y = self._chosen.rules, _TABLES_TOP - 2 * _CAPTION
        canvas.text(f"{self.title}: the tables after {rules.name} {rules.selected}", _GAP, y, ACCENT, scale=2)
        for index, (state, colour) in enumerate(_STATE_COLOURS.items()):
            x = SIZE[0] - 560 + index * 130
            canvas.fill(Rect(y + 6, x, y + 12, x + 20), colour)
            canvas.text(state, x + 26, y, scale=2)
        for index in range(PALETTE_SIZE):
            canvas.text(str(index), cell(index).left + 2, _TABLES_TOP - 20, FAINT, scale=2)
        for row, name in enumerate(self._tables):
            canvas.text(name, _GAP, _TABLES_TOP + row * _ROW + 4, scale=2)
        for entry in self._entries:
            top, left, bottom, right = cell(entry)
            canvas.swatch(Rect(top, left, bottom - 10, right - 3), rules.pairs[entry], scale=2)
            canvas.fill(Rect(bottom - 8, left, bottom - 4, right - 3), _STATE_COLOURS[rules.origins[entry].state])

    def pixel_at(self, x: int, y: int) -> tuple[Outcome, int, int] | None:
        """The picture, and its pixel, under a place on the sheet."""
        for each in self.outcomes:
            if each.rect.contains(x, y):
                return each, (x - each.rect.left) // each.scale, (y - each.rect.top) // each.scale
        return None

    def explain(self, x: int, y: int) -> list[str]:
        """About whatever lies at a place on the sheet."""
        if found := self.pixel_at(x, y):
            outcome, x, y = found
            other = self.outcomes[1:2] if self.choice in outcome.choices else [outcome]
            choices = [self.choice, *(each.choices[0] for each in other)]
            return [f"{x},{y}, {it[0]} {it[1]}: {explain_colour(self.drawings[it], x, y)}" for it in choices]
        return [self._explain_entry(entry) for entry in self._entries if cell(entry).contains(x, y)]

    def _explain_entry(self, entry: int) -> str:
        rules, (table, index) = self._chosen.rules, divmod(entry, PALETTE_SIZE)
        pair, (state, command) = rules.pairs[entry], rules.origins[entry]
        by = "" if command is None else f" by command {command}"
        name = f"Colour {entry} ({self._tables[table]}, entry {index})"
        return f"{name} ends as {pair:02X}, {pair_name(pair)}: {state}{by}."


def cell(entry: int) -> Rect:
    row, column = divmod(entry, PALETTE_SIZE)
    return Rect(0, 0, _ROW, _CELL).moved(_TABLES_LEFT + column * _CELL, _TABLES_TOP + row * _ROW)


def _places(count: int) -> list[Rect]:
    """As many are large as the rest leave room for."""

    def place(column: int, row: int, scale: int) -> Rect:
        return Rect(0, 0, PICTURE_HEIGHT * scale, WIDTH * scale).moved(_GAP + column * _ACROSS, _CAPTION + row * _DOWN)

    large = 2 if count <= 2 else 1 if count <= 1 + _COLUMNS else 0
    small = [place(column, row, 1) for row in range(2) for column in range(2 * large, _COLUMNS)]
    return [*(place(2 * index, 0, 2) for index in range(large)), *small]


def open_lab(game: Game, number: int, seed: int = 0) -> Lab:
    picture = game.picture(number)
    with blame(game.resource("pic", number)):
        return Lab(picture, f"pic.{number:03} {game.name('pic', number)}".strip(), seed)
