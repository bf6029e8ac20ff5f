"""Drawing a parsed picture, at once or a few steps at a time."""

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
from sci0.graphics.notes import COLUMNS, TRACED_COLUMNS
from sci0.graphics.palette_rules import TABLES_END, PaletteRules, SierraRules, palette_rules
from sci0.graphics.pixels import Words
from sci0.graphics.planes import CONTROL, HEIGHT, PICTURE_TOP, PRIORITY, VISUAL, WHITE, WIDTH, new_memory

_UNTRACED = np.empty((3, 0), np.int32)
_ENTRIES, _PALETTE, _CEL, _BANDS = int(Op.ENTRIES), int(Op.PALETTE), int(Op.CEL), int(Op.BANDS)


def clear_picture(memory: Pixels) -> None:
    memory[VISUAL, PICTURE_TOP:] = WHITE
    memory[PRIORITY:, PICTURE_TOP:] = 0


def apply_palettes(picture: Picture, rules: PaletteRules, rows: list[list[int]]) -> Iterator[None]:
    """Run the palette commands among these steps, pausing after each."""
    for op, command, x, y, _ in rows:
        if op == _ENTRIES:
            rules.set_entry(x, y, command)
        elif op == _PALETTE:
            rules.load(picture.data[x], picture.data[x + 1 : x + 1 + PALETTE_SIZE], command)
        else:
            continue
        yield


class Drawing:
    """One DrawPic in progress. It leaves `rules` as the whole picture would.

    With `trace`, `painters` holds for each plane the last step to paint each pixel of the picture, or -1.
    """

    def __init__(
        self, picture: Picture, rules: PaletteRules, palette: int = 0, memory: Pixels | None = None, trace: bool = False
    ) -> None:
        if memory is None:
            memory = new_memory()
            memory[VISUAL, PICTURE_TOP:] = WHITE
        self.picture, self.rules, self.memory = picture, rules, memory
        self.done = 0  # steps drawn so far
        self.notes = np.zeros((len(picture.steps), TRACED_COLUMNS if trace else COLUMNS), np.int32)
        self.bands: Bands | None = None
        self._painters = np.full((3, HEIGHT * WIDTH), -1, np.int32) if trace else _UNTRACED
        self._state = raster.new_state(rules.carried)
        self._stack = new_stack()

        extended = (picture.steps[:, OP] >= _ENTRIES).nonzero()[0]
        rows = picture.steps[extended].tolist()
        rules.begin(palette)
        tables = [rules.table()]
        tables += [rules.table() for _ in apply_palettes(picture, rules, rows)]
        self.tables = np.frombuffer(b"".join(tables), np.uint8).reshape(len(tables), -1)
        self._sci01 = [step for step, row in zip(extended.tolist(), rows, strict=True) if row[OP] >= _CEL][::-1]
        self.overruns = [row[COMMAND] for row in rows if row[OP] == _ENTRIES and row[X] >= TABLES_END]

    @property
    def planes(self) -> Pixels:
        """Visual, priority and control, without the status line."""
        return self.memory[: CONTROL + 1, PICTURE_TOP:]

    @property
    def painters(self) -> Ints:
        return self._painters.reshape(3, HEIGHT, WIDTH)[:, PICTURE_TOP:]

    def run(self, stop: int | None = None) -> "Drawing":
        """Draw on up to step `stop`, or to the end."""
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
        op, command, offset, _, _ = self.picture.steps[step].tolist()
        block = self.picture.data[offset : self.picture.offsets[command + 1]]
        if op == _BANDS:
            self.bands = Bands.starting_at(block)
            return
        (x, y), data = EMBEDDED_CEL.grammar.parse(block)
        with blame(f"command {command} at byte {self.picture.offsets[command]}"):
            cel = parse_cel(data)
        stamp(self.memory.reshape(4, -1), cel.pixels, cel.transparent, y + PICTURE_TOP, x, -1, (0, 0, HEIGHT, WIDTH), 0)
        if self._painters.size:
            covered = self.painters[VISUAL, y : y + cel.height, x : x + cel.width]
            covered[cel.pixels[: covered.shape[0], : covered.shape[1]] != cel.transparent] = step

    def warn_of_overruns(self, name: object) -> None:
        if self.overruns and isinstance(self.rules, SierraRules):
            logging.getLogger("sci0").warning(
                "%s: command %d sets palette entries from 96 up, which damages Sierra's interpreter; skipped",
                name,
                self.overruns[0],
            )


def _flat(memory: Pixels) -> tuple[Pixels, Words]:
    planes = memory.reshape(4, -1)
    return planes, planes.view("<i8")


def draw_line(
    memory: Pixels, rules: PaletteRules, start: tuple[int, int], end: tuple[int, int], inks: tuple[int, int, int]
) -> None:
    """Graph's line, in picture coordinates. It shares the picture's palette and its carried colour."""
    settings = [(op, 0, ink & 0xFF, 0, 0) for op, ink in zip((Op.COLOUR, Op.PRIORITY, Op.CONTROL), inks, strict=True)]
    steps = np.array([*settings, (Op.LINE, 1, *start, 0), (Op.LINE, 1, *end, 0)], np.int32)
    state, notes = raster.new_state(rules.carried), np.zeros((len(steps), COLUMNS), np.int32)
    table = np.frombuffer(rules.table(), np.uint8).reshape(1, -1)
    raster.draw_steps(
        *_flat(memory), steps, 0, len(steps), table, rules.visual_off, state, new_stack(), notes, _UNTRACED
    )
    rules.carried = 0 if inks[0] == -1 else int(state[raster.PAIR])


@dataclass(frozen=True, eq=False)
class DrawnPicture:
    """Three arrays of 190 rows by 320 columns, each pixel a colour from 0 to 15."""

    visual: Pixels
    priority: Pixels
    control: Pixels


def draw_pic(data: bytes, palette: int = 0, rules: str = "sierra", *, seed: int = 0) -> DrawnPicture:
    """Draw a pic resource or patch file on a fresh interpreter."""
    drawing = Drawing(parse_picture(bytes(data)), palette_rules(rules, seed), palette).run()
    drawing.warn_of_overruns("picture")
    return DrawnPicture(*drawing.planes)
