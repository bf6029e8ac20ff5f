"""This module draws a parsed picture, either all at once or a few steps at a time."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sci0.arrays import Ints, Pixels
from sci0.errors import blame
from sci0.formats.pic import Picture, parse_picture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_operands import EMBEDDED_CEL, PALETTE_SIZE
from sci0.formats.pic_steps import COMMAND, OP, X
from sci0.formats.view import parse_cel
from sci0.graphics import raster
from sci0.graphics.bands import Bands
from sci0.graphics.cels import stamp
from sci0.graphics.fill import new_stack
from sci0.graphics.palette_rules import TABLES_END, PaletteRules, SierraRules, palette_rules
from sci0.graphics.pixels import COLUMNS, OFF, TRACED_COLUMNS, Words
from sci0.graphics.planes import (
    CONTROL,
    HEIGHT,
    MEMORY_PLANES,
    PICTURE_TOP,
    PLANE_NAMES,
    PRIORITY,
    VISUAL,
    WHITE,
    WIDTH,
    Point,
    new_memory,
)

_PICTURE_PLANES = len(PLANE_NAMES)
_UNTRACED = np.empty((_PICTURE_PLANES, 0), np.int32)
_NO_PRIORITY = -1

# Plain numbers are quicker to compare than members of Op.
_ENTRIES = int(Op.ENTRIES)
_PALETTE = int(Op.PALETTE)
_CEL = int(Op.CEL)
_BANDS = int(Op.BANDS)


def clear_picture(memory: Pixels) -> None:
    """This function blanks the planes below the status line: white on the visual plane, and 0 on the others."""
    memory[VISUAL, PICTURE_TOP:] = WHITE
    memory[PRIORITY:, PICTURE_TOP:] = 0


def apply_palettes(picture: Picture, rules: PaletteRules, rows: list[list[int]]) -> Iterator[None]:
    """This function runs the palette commands among some steps of a picture, and yields after each."""
    for op, command, x, y, _ in rows:
        if op == _ENTRIES:
            rules.set_entry(x, y, command)
        elif op == _PALETTE:
            rules.load(picture.data[x], picture.data[x + 1 : x + 1 + PALETTE_SIZE], command)
        else:
            continue
        yield


class Drawing:
    """A Drawing is one DrawPic in progress. It draws on `memory`, or else on a blank screen.

    Making one changes the palette in `rules` as the whole picture would. `notes` gets a row for each step that is
    drawn, whose columns pixels.py names. With `trace`, the drawing also records each pixel's painter.
    """

    def __init__(
        self, picture: Picture, rules: PaletteRules, palette: int = 0, memory: Pixels | None = None, trace: bool = False
    ) -> None:
        if memory is None:
            memory = new_memory()
            memory[VISUAL, PICTURE_TOP:] = WHITE
        self.picture = picture
        self.rules = rules
        self.memory = memory
        self.done = 0  # steps drawn so far
        self.notes = np.zeros((len(picture.steps), TRACED_COLUMNS if trace else COLUMNS), np.int32)
        self.bands: Bands | None = None  # from an SCI01 picture's own table
        self._painters = np.full((_PICTURE_PLANES, HEIGHT * WIDTH), -1, np.int32) if trace else _UNTRACED
        self._state = raster.new_state(rules.carried)
        self._stack = new_stack()

        # The palette commands run first, so that the compiled loop has a table of colour pairs for each change.
        extended = (picture.steps[:, OP] >= _ENTRIES).nonzero()[0]
        rows = picture.steps[extended].tolist()
        rules.begin(palette)
        tables = [rules.table()]
        tables += [rules.table() for _ in apply_palettes(picture, rules, rows)]
        self.tables = np.frombuffer(b"".join(tables), np.uint8).reshape(len(tables), -1)
        # SCI01's steps are drawn outside the compiled loop. The next one is last in this list.
        self._sci01 = [step for step, row in zip(extended.tolist(), rows, strict=True) if row[OP] >= _CEL][::-1]
        # These commands set palette entries past the end of the interpreter's tables.
        self.overruns = [row[COMMAND] for row in rows if row[OP] == _ENTRIES and row[X] >= TABLES_END]

    @property
    def planes(self) -> Pixels:
        """These are the visual, priority and control planes, without the status line."""
        return self.memory[: CONTROL + 1, PICTURE_TOP:]

    @property
    def painters(self) -> Ints:
        """These planes hold the last step that painted each pixel, or -1. Only a traced drawing has them."""
        return self._painters.reshape(_PICTURE_PLANES, HEIGHT, WIDTH)[:, PICTURE_TOP:]

    def run(self, stop: int | None = None) -> "Drawing":
        """This method draws on until just before step `stop`, or to the end, and returns the drawing."""
        stop = len(self.picture.steps) if stop is None else stop
        while self._sci01 and self._sci01[-1] < stop:
            step = self._sci01.pop()
            self._draw_to(step)
            self._draw_sci01(step)
        self._draw_to(stop)
        self.rules.carried = int(self._state[raster.PAIR])
        return self

    def _draw_to(self, stop: int) -> None:
        raster.draw_steps(
            *_flat(self.memory), self.picture.steps, self.done, stop, self.tables, self.rules.visual_off,
            self._state, self._stack, self.notes, self._painters,
        )  # fmt: skip
        self.done = max(self.done, stop)

    def _draw_sci01(self, step: int) -> None:
        """This method carries out a step that holds an embedded cel or a table of priority bands."""
        op, command, offset, _, _ = self.picture.steps[step].tolist()
        block = self.picture.data[offset : self.picture.offsets[command + 1]]
        if op == _BANDS:
            self.bands = Bands.starting_at(block)
            return
        (x, y), data = EMBEDDED_CEL.grammar.parse(block)
        with blame(f"command {command} at byte {self.picture.offsets[command]}"):
            cel = parse_cel(data)
        planes, _ = _flat(self.memory)
        stamp(planes, cel.pixels, cel.transparent, y + PICTURE_TOP, x, _NO_PRIORITY, (0, 0, HEIGHT, WIDTH), 0)
        if self._painters.size:
            covered = self.painters[VISUAL, y : y + cel.height, x : x + cel.width]
            covered[cel.pixels[: covered.shape[0], : covered.shape[1]] != cel.transparent] = step

    def warn_of_overruns(self, name: object) -> None:
        """This method logs a warning if the picture would overwrite the memory of Sierra's interpreter."""
        if self.overruns and isinstance(self.rules, SierraRules):
            logging.getLogger("sci0").warning(
                "%s: command %d sets palette entries from 96 up, which damages Sierra's interpreter; skipped",
                name,
                self.overruns[0],
            )


def _flat(memory: Pixels) -> tuple[Pixels, Words]:
    """This function returns each plane as one long row, once in pixels and once in words."""
    planes = memory.reshape(MEMORY_PLANES, -1)
    return planes, planes.view("<i8")


def draw_line(memory: Pixels, rules: PaletteRules, start: Point, end: Point, inks: tuple[int, int, int]) -> None:
    """This function draws a line for the kernel call Graph, in the picture's coordinates.

    `inks` has a colour number, a priority and a control, each of which may be -1. The line uses the last picture's
    palette, and the next picture starts with the line's colour.
    """
    settings = [(op, 0, ink & 0xFF, 0, 0) for op, ink in zip((Op.COLOUR, Op.PRIORITY, Op.CONTROL), inks, strict=True)]
    steps = np.array([*settings, (Op.LINE, 1, *start, 0), (Op.LINE, 1, *end, 0)], np.int32)
    state = raster.new_state(rules.carried)
    notes = np.zeros((len(steps), COLUMNS), np.int32)
    table = np.frombuffer(rules.table(), np.uint8).reshape(1, -1)
    raster.draw_steps(
        *_flat(memory), steps, 0, len(steps), table, rules.visual_off, state, new_stack(), notes, _UNTRACED
    )
    rules.carried = 0 if inks[VISUAL] == OFF else int(state[raster.PAIR])


@dataclass(frozen=True, eq=False)
class DrawnPicture:
    """A DrawnPicture has three arrays of 190 rows by 320 columns, in which each pixel is a colour from 0 to 15."""

    visual: Pixels
    priority: Pixels
    control: Pixels


def draw_pic(data: bytes, palette: int = 0, rules: str = "sierra", *, seed: int = 0) -> DrawnPicture:
    """This function draws the bytes of a pic resource or patch file, as a newly started interpreter would."""
    drawing = Drawing(parse_picture(bytes(data)), palette_rules(rules, seed), palette).run()
    drawing.warn_of_overruns("picture")
    return DrawnPicture(*drawing.planes)
