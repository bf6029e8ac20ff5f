"""This is the compiled loop that draws a picture's steps, with the interpreter's way of drawing a line."""

import numpy as np

from sci0.arrays import Ints, Pixels, TwoD
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, TEXTURE, X, Y
from sci0.graphics.brushes import brush
from sci0.graphics.fill import Stack, fill
from sci0.graphics.palette_rules import PLANE_OFF
from sci0.graphics.pixels import INKS, OFF, Paint, Words, paint_dot
from sci0.graphics.planes import CONTROL, PICTURE_TOP, PRIORITY, VISUAL, Point
from sci0.jit import Loop, helper

MAX_SPANS = 4_000_000  # for a whole picture, since an ink that leaves its span blank can send a fill round for ever

LINES = (Op.LINE, Op.LINE_MEDIUM, Op.LINE_SHORT)
PLOTS = (Op.PLOT, Op.PLOT_MEDIUM, Op.PLOT_SHORT)

# These index the array that carries the state from one step to the next. PAIR is the visual plane's colour pair, which
# is kept while that plane is off. _TABLE counts the changes of palette so far.
PAIR, _VISUAL_ON, _PRIORITY, _CONTROL, _PEN, _TABLE, _SPANS_LEFT = range(7)

_VALUES_AT = 256  # in a table, the pairs of priority and control values follow those of colours


def new_state(carried: int) -> Ints:
    """This function returns the state at the start of a picture.

    The visual plane is on, in the pair that the last picture ended with (probe/pic-lines, "before-any-colour").
    """
    return np.array([carried, True, PLANE_OFF, PLANE_OFF, 0, 0, MAX_SPANS], np.int32)


@Loop
def draw_steps(
    planes: TwoD[Pixels],
    words: TwoD[Words],
    steps: TwoD[Ints],
    start: int,
    stop: int,
    tables: TwoD[Pixels],
    visual_off: int,
    state: Ints,
    stack: Stack,
    notes: TwoD[Ints],
    painters: TwoD[Ints],
) -> None:
    """This loop draws the steps from `start` up to just before `stop`.

    `planes` and `words` are the same memory. `tables` has a row from `PaletteRules.table` for each change of palette,
    and `visual_off` is from the same rules. The loop writes to `notes` and, unless it is empty, to `painters`.
    """
    inks = _inks(state, tables)
    for step in range(start, stop):
        row = steps[np.uint64(step)]
        note = notes[np.uint64(step)]
        op = row[OP]
        x, y = row[X], row[Y] + PICTURE_TOP
        if not (op in LINES or op in PLOTS or op == Op.FILL):
            _change_state(state, tables, visual_off, op, x)
            inks = _inks(state, tables)
            continue
        note[INKS + VISUAL], note[INKS + PRIORITY], note[INKS + CONTROL] = inks
        paints = (
            Paint(VISUAL, planes[VISUAL], words[VISUAL], inks[VISUAL], painters[VISUAL], step),
            Paint(PRIORITY, planes[PRIORITY], words[PRIORITY], inks[PRIORITY], painters[PRIORITY], step),
            Paint(CONTROL, planes[CONTROL], words[CONTROL], inks[CONTROL], painters[CONTROL], step),
        )
        if op == Op.FILL:
            state[_SPANS_LEFT] -= fill(paints, x, y, stack, state[_SPANS_LEFT], note)
        elif op in PLOTS:
            brush(paints, x, y, state[_PEN], row[TEXTURE])
        elif step > 0 and steps[np.uint64(step - 1), COMMAND] == row[COMMAND]:
            before = steps[np.uint64(step - 1)]
            for paint in paints:
                if paint.ink != OFF:
                    _line(paint, before[X], before[Y] + PICTURE_TOP, x, y)


@helper
def _change_state(state: Ints, tables: Pixels, visual_off: int, op: int, value: int) -> None:
    """This function carries out a step that draws nothing, such as the choice of a colour or a pen."""
    if op == Op.COLOUR:
        state[PAIR] = tables[state[_TABLE], value]
        state[_VISUAL_ON] = value < visual_off
    elif op == Op.COLOUR_OFF:
        state[_VISUAL_ON] = False
    elif op in (Op.PRIORITY, Op.PRIORITY_OFF):
        state[_PRIORITY] = value if op == Op.PRIORITY else PLANE_OFF
    elif op in (Op.CONTROL, Op.CONTROL_OFF):
        state[_CONTROL] = value if op == Op.CONTROL else PLANE_OFF
    elif op == Op.PEN:
        state[_PEN] = value
    elif op in (Op.ENTRIES, Op.PALETTE):
        state[_TABLE] += 1


@helper
def _inks(state: Ints, tables: Pixels) -> tuple[int, int, int]:
    """This function returns the inks of the visual, priority and control planes."""
    table = state[_TABLE]
    priority = state[_PRIORITY]
    control = state[_CONTROL]
    return (
        state[PAIR] if state[_VISUAL_ON] else OFF,
        tables[table, _VALUES_AT + priority] if priority < PLANE_OFF else OFF,
        tables[table, _VALUES_AT + control] if control < PLANE_OFF else OFF,
    )


@helper
def _line(paint: Paint, x: int, y: int, end_x: int, end_y: int) -> None:
    """This function draws a line, with both its ends, by Bresenham's algorithm."""
    across, down = abs(end_x - x), abs(end_y - y)
    step_x, step_y = (1 if end_x > x else -1), (1 if end_y > y else -1)
    longer, shorter = max(across, down), min(across, down)
    straight_x, straight_y = (step_x, 0) if across > down else (0, step_y)
    error = longer >> 1
    for _ in range(longer + 1):
        paint_dot(paint, x, y)
        error += shorter
        diagonal = error >= longer
        x += step_x if diagonal else straight_x
        y += step_y if diagonal else straight_y
        error -= longer if diagonal else 0


def line_pixels(start: Point, end: Point) -> tuple[Ints, Ints]:
    """This function returns the x and the y of each pixel of a line, on the screen or not, without drawing it."""
    longer = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
    xs, ys = (
        first + np.sign(last - first) * ((np.arange(longer + 1) * abs(last - first) + longer // 2) // longer)
        for first, last in zip(start, end, strict=True)
    )
    return xs, ys
