"""The palette lab: one picture under every palette and both rule sets."""

from dataclasses import dataclass

import numpy as np

from sci0.arrays import Pixels
from sci0.canvas import ACCENT, ALERT, FAINT, GOOD, INK, MARK, Canvas, marked
from sci0.errors import blame
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.pic_grammar import PALETTE_SIZE
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import RULE_SETS, TABLES_END, SierraRules, State
from sci0.graphics.planes import EGA, PICTURE_HEIGHT, PICTURE_RECT, VISUAL, WIDTH, Rect, pair_name
from sci0.rooms.history import explain_colour, traced

_PALETTES, _GAP, _TITLE, _CELL, _ROW = 4, 6, 13, 8, 13
_BLOCK = _TITLE + PICTURE_HEIGHT + 2 + 4 * _ROW + 2  # a title, a picture and up to four tables
_TOP = 26
_DIFFERENCES_TOP = _TOP + 2 * _BLOCK
_SENTENCE_TOP = _DIFFERENCES_TOP + _TITLE + PICTURE_HEIGHT + _GAP
SIZE = (_PALETTES * (WIDTH + _GAP) + _GAP, _SENTENCE_TOP + 82)
_STATE_COLOURS = {State.DEFAULT: FAINT, State.LOADED: GOOD, State.LOCKED: ACCENT, State.NEVER_LOADED: ALERT}


@dataclass(frozen=True)
class _Panel:
    drawing: Drawing
    rect: Rect

    @property
    def label(self) -> str:
        return f"{self.drawing.rules.name}, palette {self.drawing.rules.selected}"

    @property
    def entries(self) -> range:
        return range(TABLES_END if isinstance(self.drawing.rules, SierraRules) else _PALETTES * PALETTE_SIZE)

    def cell(self, entry: int) -> Rect:
        row, column = divmod(entry, PALETTE_SIZE)
        return Rect(0, 0, _ROW, _CELL).moved(self.rect.left + column * _CELL, self.rect.bottom + 2 + row * _ROW)

    def explain_entry(self, entry: int) -> str:
        rules, (table, index) = self.drawing.rules, divmod(entry, PALETTE_SIZE)
        name = (
            f"the {('working palette', 'default table', 'solid table')[table]}"
            if isinstance(rules, SierraRules)
            else f"palette {table}"
        )
        state, command = rules.origins[entry]
        by = "" if command is None else f" by command {command}"
        return (
            f"Entry {index} of {name} ends as {rules.pairs[entry]:02X}, {pair_name(rules.pairs[entry])}: {state}{by}."
        )


class Lab:
    def __init__(self, picture: Picture, title: str, seed: int = 0) -> None:
        self.panels = [
            _Panel(
                traced(picture, rules, palette, seed).run(),
                PICTURE_RECT.moved(_left(palette), _TOP + row * _BLOCK + _TITLE),
            )
            for row, rules in enumerate(RULE_SETS)
            for palette in range(_PALETTES)
        ]
        self._differences = [
            PICTURE_RECT.moved(_left(palette), _DIFFERENCES_TOP + _TITLE) for palette in range(_PALETTES)
        ]
        self.sheet = self._draw(title)

    def _draw(self, title: str) -> Pixels:
        canvas = Canvas(*SIZE)
        canvas.text(title, _GAP, _GAP, ACCENT, bold=True, scale=2, width=2 * WIDTH)
        for index, (label, colour) in enumerate([*_STATE_COLOURS.items(), ("differs", MARK)]):
            x = _left(2) + index * 130
            canvas.fill(Rect(10, x, 16, x + 10), colour)
            canvas.text(label, x + 14, 4, scale=2)
        for panel in self.panels:
            rules = panel.drawing.rules
            canvas.text(panel.label, panel.rect.left, panel.rect.top - 10, bold=True)
            canvas.paste(EGA[panel.drawing.planes[VISUAL]], panel.rect.left, panel.rect.top)
            for entry in panel.entries:
                top, left, bottom, right = panel.cell(entry)
                canvas.swatch(Rect(top, left, bottom - 5, right - 1), rules.pairs[entry])
                canvas.fill(Rect(bottom - 4, left, bottom - 2, right - 1), _STATE_COLOURS[rules.origins[entry].state])
            if isinstance(rules, SierraRules):
                canvas.text(
                    "rows: working, default, solid", panel.cell(TABLES_END).left + 6, panel.cell(TABLES_END).top, FAINT
                )
        for palette, rect in enumerate(self._differences):
            sierra, documented = (panel.drawing.planes for panel in self.panels[palette::_PALETTES])
            differing = np.any(sierra != documented, axis=0)
            canvas.text(f"palette {palette}: {differing.sum():,} pixels differ", rect.left, rect.top - 10, bold=True)
            canvas.paste(marked(sierra[VISUAL], differing), rect.left, rect.top)
        return canvas.pixels

    def _pixel_at(self, x: int, y: int) -> tuple[int, int, int] | None:
        """The palette, and the picture's pixel, under a place on the sheet."""
        for index, rect in enumerate(self._pictures):
            if rect.contains(x, y):
                return index % _PALETTES, x - rect.left, y - rect.top
        return None

    @property
    def _pictures(self) -> list[Rect]:
        return [*(panel.rect for panel in self.panels), *self._differences]

    def explain_pixel(self, palette: int, x: int, y: int) -> list[str]:
        """A sentence for each rule set."""
        return [
            f"{x},{y}, {each.label}: {explain_colour(each.drawing, x, y)}" for each in self.panels[palette::_PALETTES]
        ]

    def explain(self, x: int, y: int) -> list[str]:
        """About whatever lies at a place on the sheet."""
        if pixel := self._pixel_at(x, y):
            return self.explain_pixel(*pixel)
        return [
            f"{panel.label}: {panel.explain_entry(entry)}"
            for panel in self.panels
            for entry in panel.entries
            if panel.cell(entry).contains(x, y)
        ]

    def render(self, pointer: tuple[int, int] | None) -> Pixels:
        canvas = Canvas(*SIZE)
        canvas.paste(self.sheet, 0, 0)
        sentences = self.explain(*pointer) if pointer else []
        if pointer and (pixel := self._pixel_at(*pointer)):
            for rect in self._pictures:
                spot = Rect(0, 0, 1, 1).moved(rect.left + pixel[1], rect.top + pixel[2])
                canvas.ring(spot.inset(-3), INK)
        y = _SENTENCE_TOP
        for sentence in sentences or ["Point at a pixel or a swatch. PgUp and PgDn turn to other pictures."]:
            y = canvas.text(sentence, _GAP, y, INK if sentences else FAINT, scale=2, lines=2)
        return canvas.pixels

    @property
    def still(self) -> Pixels:
        """The sheet without the space for sentences."""
        return self.sheet[:_SENTENCE_TOP]


def open_lab(game: Game, number: int, seed: int = 0) -> Lab:
    picture = game.picture(number)
    with blame(game.resource("pic", number)):
        return Lab(picture, f"pic.{number:03} {game.name('pic', number)}", seed)


def _left(palette: int) -> int:
    return _GAP + palette * (WIDTH + _GAP)
