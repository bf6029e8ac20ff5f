"""The compiled loop that draws a picture's steps: lines, brushes and fills."""

import numpy as np

from sci0.arrays import Ints, Pixels
from sci0.formats.pic_grammar import PEN_SIZE, PEN_SPRAY, PEN_SQUARE, Op
from sci0.formats.pic_steps import COMMAND, OP, TEXTURE, X, Y
from sci0.graphics.palette_rules import PLANE_OFF
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH
from sci0.jit import Loop, helper

FILL_STACK = 780  # the open spans that the interpreter has room for (probe/pic-fills, "out-of-stack")
MAX_SPANS = 4_000_000  # for a whole picture: an ink that leaves its span blank can send a fill round for ever

# The state between steps. A value of -1 means that its plane is off.
PAIR, VISUAL_ON, PRIORITY_VALUE, CONTROL_VALUE, PEN, TABLE, SPANS = range(7)
# What the loop notes about each step that draws: each plane's pair or -1, and of a fill its pixels and open spans.
INKS, PAINTED, DEPTH = 0, 3, 4
NOTES = 5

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
_AREA = WIDTH * HEIGHT
_LEFT, _RIGHT, _ROW, _CAME, _LOOK, _NEXT = range(6)
SPAN_FIELDS = 6

LINES = (int(Op.LINE), int(Op.LINE_MEDIUM), int(Op.LINE_SHORT))
PLOTS = (int(Op.PLOT), int(Op.PLOT_MEDIUM), int(Op.PLOT_SHORT))
_FILL, _PEN, _ENTRIES, _PALETTE = int(Op.FILL), int(Op.PEN), int(Op.ENTRIES), int(Op.PALETTE)
_COLOUR, _PRIORITY, _CONTROL = int(Op.COLOUR), int(Op.PRIORITY), int(Op.CONTROL)
_COLOUR_OFF, _PRIORITY_OFF, _CONTROL_OFF = int(Op.COLOUR_OFF), int(Op.PRIORITY_OFF), int(Op.CONTROL_OFF)

Inks = tuple[int, int, int]


@Loop
def draw_steps(
    planes: Pixels,
    steps: Ints,
    start: int,
    stop: int,
    tables: Pixels,
    visual_off: int,
    state: Ints,
    stack: Ints,
    notes: Ints,
    painters: Ints,
) -> None:
    """Draw steps `start` to `stop` on flat planes.

    `tables` has a row for each change of palette. `painters`, unless empty, gets the last step to paint each pixel.
    """
    for step in range(start, stop):
        op, x, y = steps[step, OP], steps[step, X] + 0, steps[step, Y] + PICTURE_TOP
        if op == _COLOUR:
            state[PAIR] = tables[state[TABLE], x]
            state[VISUAL_ON] = x < visual_off
        elif op == _COLOUR_OFF:
            state[VISUAL_ON] = 0
        elif op == _PRIORITY or op == _PRIORITY_OFF:
            state[PRIORITY_VALUE] = x if op == _PRIORITY and x < PLANE_OFF else -1
        elif op == _CONTROL or op == _CONTROL_OFF:
            state[CONTROL_VALUE] = x if op == _CONTROL and x < PLANE_OFF else -1
        elif op == _PEN:
            state[PEN] = x
        elif op == _ENTRIES or op == _PALETTE:
            state[TABLE] += 1
        elif op < _ENTRIES:
            priority, control = state[PRIORITY_VALUE], state[CONTROL_VALUE]
            inks = (
                state[PAIR] + 0 if state[VISUAL_ON] else -1,
                tables[state[TABLE], 256 + priority] + 0 if priority >= 0 else -1,
                tables[state[TABLE], 256 + control] + 0 if control >= 0 else -1,
            )
            for plane in range(3):
                notes[step, INKS + plane] = inks[plane]
            if op == _FILL:
                _fill(planes, painters, inks, step, x, y, state, stack, notes)
            elif op == PLOTS[0] or op == PLOTS[1] or op == PLOTS[2]:
                _brush(planes, painters, inks, step, x, y, state[PEN], steps[step, TEXTURE])
            elif step > 0 and steps[step - 1, COMMAND] == steps[step, COMMAND]:
                _line(planes, painters, inks, step, steps[step - 1, X] + 0, steps[step - 1, Y] + PICTURE_TOP, x, y)


@helper
def _paint(planes: Pixels, painters: Ints, inks: Inks, step: int, left: int, right: int, y: int) -> None:
    """One run of a row. Nothing is clipped at the right edge: the run goes on into the next row."""
    first, last = y * WIDTH + max(left, 0), min(y * WIDTH + right, _AREA)
    if y < 0:
        return
    for plane in range(3):
        pair = inks[plane]
        if pair >= 0:
            # Visual has its low nibble where x + y is even; the other planes have their high nibble at even x.
            even, odd = (pair & 15, pair >> 4) if plane == 0 and y & 1 == 0 else (pair >> 4, pair & 15)
            for at in range(first, last):
                planes[plane, np.uint64(at)] = odd if at & 1 else even
            if painters.shape[1]:
                for at in range(first, last):
                    painters[plane, at] = step


@helper
def _line(planes: Pixels, painters: Ints, inks: Inks, step: int, x: int, y: int, end_x: int, end_y: int) -> None:
    across, down = abs(end_x - x), abs(end_y - y)
    if down == 0:
        _paint(planes, painters, inks, step, min(x, end_x), max(x, end_x) + 1, y)
        return
    step_x, step_y = (1 if end_x > x else -1), (1 if end_y > y else -1)
    longer, shorter = max(across, down), min(across, down)
    error = longer >> 1
    for _ in range(longer + 1):
        _paint(planes, painters, inks, step, x, x + 1, y)
        error += shorter
        both = error >= longer
        if both:
            error -= longer
        if both or across > down:
            x += step_x
        if both or across <= down:
            y += step_y


@helper
def _brush(planes: Pixels, painters: Ints, inks: Inks, step: int, x: int, y: int, pen: int, texture: int) -> None:
    size = pen & PEN_SIZE
    side = 2 * size + 1
    left, top = min(max(x - size, 0), WIDTH - side), min(max(y - size, PICTURE_TOP), HEIGHT - side)
    noise = texture | 1
    for row in range(side):
        width = side + 1 if pen & PEN_SQUARE else _ROUND[size, row]  # a square brush is one pixel too wide
        first = left + max(side - width, 0) // 2
        if pen & PEN_SPRAY:
            for column in range(first, first + width):
                noise = noise >> 1 ^ 0xB8 if noise & 1 else noise >> 1
                if noise & 3 == 2:
                    _paint(planes, painters, inks, step, column, column + 1, top + row)
        else:
            _paint(planes, painters, inks, step, first, first + width, top + row)


@helper
def _fill(
    planes: Pixels, painters: Ints, inks: Inks, step: int, x: int, y: int, state: Ints, stack: Ints, notes: Ints
) -> None:
    """Span by span, depth first, in the interpreter's order, which shows once the stack runs out."""
    bound = 0 if inks[0] >= 0 else 1 if inks[1] >= 0 else 2
    blank = 15 if bound == 0 else 0
    if inks[bound] < 0 or inks[bound] == blank * 0x11 or x >= WIDTH or y >= HEIGHT:
        return
    plane = planes[bound]
    found, depth, came = plane[y * WIDTH + x] == blank, 0, 0
    while (found or depth > 0) and state[SPANS] < MAX_SPANS:
        if found:
            row, left, right = y * WIDTH, x, x + 1
            while right < WIDTH and plane[np.uint64(row + right)] == blank:
                right += 1
            while left > 0 and plane[np.uint64(row + left - 1)] == blank:
                left -= 1
            _paint(planes, painters, inks, step, left, right, y)
            if depth > 0:
                stack[depth - 1, _NEXT] = right
            stack[depth, _LEFT] = stack[depth, _NEXT] = left
            stack[depth, _RIGHT] = right
            stack[depth, _ROW] = y
            stack[depth, _CAME] = came
            stack[depth, _LOOK] = -1
            depth += 1
            state[SPANS] += 1
            notes[step, PAINTED] += right - left
            notes[step, DEPTH] = max(notes[step, DEPTH], depth)
        top = depth - 1
        came, x, right = stack[top, _LOOK], stack[top, _NEXT] + 0, stack[top, _RIGHT] + 0
        y = stack[top, _ROW] + came
        found = False
        if PICTURE_TOP <= y < HEIGHT:
            # Looking back, the span that this one came from is skipped, all but its leftmost pixel.
            back = came == -stack[top, _CAME]
            skip_from, skip_to = (stack[top - 1, _LEFT] + 1, stack[top - 1, _RIGHT] + 0) if back else (right, right)
            for limit in (min(skip_from, right), right):
                while x < limit and plane[np.uint64(y * WIDTH + x)] != blank:
                    x += 1
                if x < limit:
                    found = True
                    break
                x = max(x, skip_to)
        if found and depth == len(stack):
            found = False  # out of stack: the span is given up
            notes[step, DEPTH] = depth + 1
            depth -= 1
        elif not found and came < 0:
            stack[top, _LOOK] = 1
            stack[top, _NEXT] = stack[top, _LEFT]
        elif not found:
            depth -= 1
