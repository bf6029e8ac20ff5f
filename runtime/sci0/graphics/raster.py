"""The compiled loop that draws a picture's steps, and its lines and brushes."""

import numpy as np

from sci0.arrays import Ints, Pixels
from sci0.formats.pic_grammar import PEN_SIZE, PEN_SPRAY, PEN_SQUARE, Op
from sci0.formats.pic_steps import COMMAND, OP, TEXTURE, X, Y
from sci0.graphics.fill import Stack, fill
from sci0.graphics.notes import INKS
from sci0.graphics.palette_rules import PLANE_OFF
from sci0.graphics.pixels import OFF, Paint, Words, paint_dot
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH
from sci0.jit import Loop, helper

MAX_SPANS = 4_000_000  # for a whole picture: an ink that leaves its span blank can send a fill round for ever

LINES = (Op.LINE, Op.LINE_MEDIUM, Op.LINE_SHORT)
PLOTS = (Op.PLOT, Op.PLOT_MEDIUM, Op.PLOT_SHORT)

# The state between steps. PAIR is the visual plane's ink, which outlasts its being turned off.
PAIR, _VISUAL_ON, _PRIORITY, _CONTROL, _PEN, _TABLE, _SPANS_LEFT = range(7)

_VALUES_AT = 256  # in a table, the pairs of priority and control values follow those of colours
_NOISE_TAPS = 0xB8  # of the shift register that sprays
# For each size of round brush, the width of each row.
_ROUND_ROWS = (
    (1,),
    (1, 3, 1),
    (3, 5, 5, 5, 3),
    (3, 5, 7, 7, 7, 5, 3),
    (3, 7, 9, 9, 9, 9, 9, 7, 3),
    (3, 7, 9, 9, 11, 11, 11, 9, 9, 7, 5),
    (5, 9, 11, 11, 13, 13, 13, 13, 13, 11, 11, 9, 5),
    (5, 9, 11, 13, 13, 15, 15, 15, 15, 15, 13, 13, 11, 9, 5),
)
_ROUND = np.array([rows + (0,) * (15 - len(rows)) for rows in _ROUND_ROWS], np.int32)


def new_state(carried: int) -> Ints:
    """Visual is on, in whatever pair the last picture ended with (probe/pic-lines, "before-any-colour")."""
    return np.array([carried, True, PLANE_OFF, PLANE_OFF, 0, 0, MAX_SPANS], np.int32)


@Loop
def draw_steps(
    planes: Pixels,
    words: Words,
    steps: Ints,
    start: int,
    stop: int,
    tables: Pixels,
    visual_off: int,
    state: Ints,
    stack: Stack,
    notes: Ints,
    painters: Ints,
) -> None:
    """Draw steps `start` to `stop`. `tables` has a row for each change of palette; `Paint` describes the planes."""
    for step in range(start, stop):
        op, x, y = steps[step, OP], steps[step, X], steps[step, Y] + PICTURE_TOP
        if not (op in LINES or op in PLOTS or op == Op.FILL):
            _change_state(state, tables, visual_off, op, x)
            continue
        paint = Paint(planes, words, _inks(state, tables), painters, step)
        for plane in range(3):
            notes[step, INKS + plane] = paint.inks[plane]
        if op == Op.FILL:
            state[_SPANS_LEFT] -= fill(paint, x, y, stack, state[_SPANS_LEFT], notes[step])
        elif op in PLOTS:
            _brush(paint, x, y, state[_PEN], steps[step, TEXTURE])
        elif step > 0 and steps[step - 1, COMMAND] == steps[step, COMMAND]:
            _line(paint, steps[step - 1, X], steps[step - 1, Y] + PICTURE_TOP, x, y)


@helper
def _change_state(state: Ints, tables: Pixels, visual_off: int, op: int, value: int) -> None:
    if op == Op.COLOUR:
        state[PAIR], state[_VISUAL_ON] = tables[state[_TABLE], value], value < visual_off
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
    table, priority, control = state[_TABLE], state[_PRIORITY], state[_CONTROL]
    return (
        state[PAIR] if state[_VISUAL_ON] else OFF,
        tables[table, _VALUES_AT + priority] if priority < PLANE_OFF else OFF,
        tables[table, _VALUES_AT + control] if control < PLANE_OFF else OFF,
    )


@helper
def _line(paint: Paint, x: int, y: int, end_x: int, end_y: int) -> None:
    """Bresenham's."""
    across, down = abs(end_x - x), abs(end_y - y)
    step_x, step_y = (1 if end_x > x else -1), (1 if end_y > y else -1)
    longer, shorter = max(across, down), min(across, down)
    error = longer >> 1
    for _ in range(longer + 1):
        paint_dot(paint, x, y)
        error += shorter
        both = error >= longer
        if both:
            error -= longer
        if both or across > down:
            x += step_x
        if both or across <= down:
            y += step_y


@helper
def _brush(paint: Paint, x: int, y: int, pen: int, texture: int) -> None:
    size = pen & PEN_SIZE
    side = 2 * size + 1
    left, top = min(max(x - size, 0), WIDTH - side), min(max(y - size, PICTURE_TOP), HEIGHT - side)
    noise = texture | 1
    for row in range(side):
        width = side + 1 if pen & PEN_SQUARE else _ROUND[size, row]  # a square brush is one pixel too wide
        first = left + max(side - width, 0) // 2
        for column in range(first, first + width):
            noise = noise >> 1 ^ _NOISE_TAPS if noise & 1 else noise >> 1
            if noise & 3 == 2 or not pen & PEN_SPRAY:
                paint_dot(paint, column, top + row)
