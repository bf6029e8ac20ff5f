"""The compiled loop that draws a picture's steps: lines, brushes and fills."""

import numpy as np
from numpy.typing import NDArray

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
# When tracing, also the rectangle of the screen that holds the fill.
INKS, PAINTED, DEPTH, TOP, LEFT, BOTTOM, RIGHT = 0, 3, 4, 5, 6, 7, 8
NOTES, TRACED_NOTES = 5, 9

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
_ONES, _EVEN_ONES, _BYTE_NUMBERS = 0x0101010101010101, 0x0001000100010001, 0x0001020304050607
_LEFT, _RIGHT, _ROW, _CAME = range(4)
SPAN_FIELDS = 4

LINES = (int(Op.LINE), int(Op.LINE_MEDIUM), int(Op.LINE_SHORT))
PLOTS = (int(Op.PLOT), int(Op.PLOT_MEDIUM), int(Op.PLOT_SHORT))
_FILL, _PEN, _ENTRIES, _PALETTE = int(Op.FILL), int(Op.PEN), int(Op.ENTRIES), int(Op.PALETTE)
_COLOUR, _PRIORITY, _CONTROL = int(Op.COLOUR), int(Op.PRIORITY), int(Op.CONTROL)
_COLOUR_OFF, _PRIORITY_OFF, _CONTROL_OFF = int(Op.COLOUR_OFF), int(Op.PRIORITY_OFF), int(Op.CONTROL_OFF)

Inks = tuple[int, int, int]
Words = NDArray[np.int64]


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
    stack: Ints,
    notes: Ints,
    painters: Ints,
) -> None:
    """Draw steps `start` to `stop` on flat planes. `words` is the same memory, eight pixels an element.

    `tables` has a row for each change of palette. `painters`, unless empty, gets the last step to paint each pixel.
    """
    for step in range(start, stop):
        op, x, y = steps[step, OP], steps[step, X] + 0, steps[step, Y] + PICTURE_TOP
        if op == _COLOUR:
            state[PAIR] = tables[state[TABLE], x]
            state[VISUAL_ON] = x < visual_off
        elif op == _COLOUR_OFF:
            state[VISUAL_ON] = 0
        elif op in (_PRIORITY, _PRIORITY_OFF):
            state[PRIORITY_VALUE] = x if op == _PRIORITY and x < PLANE_OFF else -1
        elif op in (_CONTROL, _CONTROL_OFF):
            state[CONTROL_VALUE] = x if op == _CONTROL and x < PLANE_OFF else -1
        elif op == _PEN:
            state[PEN] = x
        elif op in (_ENTRIES, _PALETTE):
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
                _fill(planes, words, painters, inks, step, x, y, state, stack, notes)
            elif op in PLOTS:
                _brush(planes, painters, inks, step, x, y, state[PEN], steps[step, TEXTURE])
            elif step > 0 and steps[step - 1, COMMAND] == steps[step, COMMAND]:
                _line(planes, painters, inks, step, steps[step - 1, X] + 0, steps[step - 1, Y] + PICTURE_TOP, x, y)


@helper
def _nibble(plane: int, pair: int, x: int, y: int) -> int:
    """Visual takes its low nibble where x + y is even; the other planes take their high nibble at even x."""
    return pair >> 4 if (x + y if plane == 0 else x + 1) & 1 else pair & 15


@helper
def _dot(planes: Pixels, painters: Ints, inks: Inks, step: int, x: int, y: int) -> None:
    """Nothing is clipped at the right edge: x past 319 lands on the next row."""
    at = np.uint64(y * WIDTH + x)
    if x >= 0 and y >= 0 and at < _AREA:
        for plane in range(3):
            if inks[plane] >= 0:
                planes[plane, at] = _nibble(plane, inks[plane], x, y)
                if painters.shape[1]:
                    painters[plane, at] = step


@helper
def _span(words: Words, painters: Ints, inks: Inks, step: int, left: int, right: int, y: int) -> None:
    """A fill's run of pixels, painted eight at a time."""
    first, last = y * WIDTH + left, y * WIDTH + right - 1
    for plane in range(3):
        if inks[plane] >= 0:
            pattern = (_nibble(plane, inks[plane], 0, y) | _nibble(plane, inks[plane], 1, y) << 8) * _EVEN_ONES
            mask = -1 << 8 * (first & 7)
            for at in range(first >> 3, (last >> 3) + 1):
                if at == last >> 3:
                    mask &= ~(-256 << 8 * (last & 7))
                words[plane, np.uint64(at)] ^= (words[plane, np.uint64(at)] ^ pattern) & mask
                mask = -1
            if painters.shape[1]:
                for at in range(first, last + 1):
                    painters[plane, at] = step


@helper
def _line(planes: Pixels, painters: Ints, inks: Inks, step: int, x: int, y: int, end_x: int, end_y: int) -> None:
    across, down = abs(end_x - x), abs(end_y - y)
    step_x, step_y = (1 if end_x > x else -1), (1 if end_y > y else -1)
    longer, shorter = max(across, down), min(across, down)
    error = longer >> 1
    for _ in range(longer + 1):
        _dot(planes, painters, inks, step, x, y)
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
        for column in range(first, first + width):
            noise = noise >> 1 ^ 0xB8 if noise & 1 else noise >> 1
            if noise & 3 == 2 or not pen & PEN_SPRAY:
                _dot(planes, painters, inks, step, column, top + row)


@helper
def _seek(words: Words, y: int, x: int, limit: int, blank: int, want_blank: bool) -> int:
    """The first column from x that is blank, or is not; else `limit`. Looks at eight pixels a time."""
    while x < limit:
        differences = words[np.uint64(y * (WIDTH // 8) + (x >> 3))] ^ blank * _ONES
        inked = (differences + 15 * _ONES) >> 4 & _ONES  # the low bit of each byte that is not blank
        hits = (inked ^ _ONES if want_blank else inked) >> 8 * (x & 7)
        if hits:
            return min(x + ((hits & -hits) * _BYTE_NUMBERS >> 56), limit)
        x = (x | 7) + 1
    return limit


@helper
def _fill(
    planes: Pixels,
    words: Words,
    painters: Ints,
    inks: Inks,
    step: int,
    x: int,
    y: int,
    state: Ints,
    stack: Ints,
    notes: Ints,
) -> None:
    """Span by span, depth first, in the interpreter's order, which shows once the stack runs out."""
    bound = 0 if inks[0] >= 0 else 1 if inks[1] >= 0 else 2
    blank = 15 if bound == 0 else 0
    if inks[bound] < 0 or inks[bound] == blank * 0x11 or x >= WIDTH or y >= HEIGHT:
        return
    plane, row_words = planes[bound], words[bound]
    if plane[y * WIDTH + x] != blank:
        return
    # The innermost open span is held in locals, and its ancestors on the stack. `look` is the side being searched.
    left = right = row = came = look = depth = deepest = painted = 0
    top, leftmost, bottom, rightmost, spans = y, x, y, x, state[SPANS] + 0
    found = True
    while spans < MAX_SPANS:
        if found:
            parent = np.uint64(depth)
            stack[parent, _LEFT], stack[parent, _RIGHT], stack[parent, _ROW] = left, right, row
            stack[parent, _CAME] = came
            left, right, row, came, look = x, _seek(row_words, y, x, WIDTH, blank, False), y, look, -1
            while left > 0 and plane[np.uint64(y * WIDTH + left - 1)] == blank:
                left -= 1
            _span(words, painters, inks, step, left, right, y)
            x, depth, spans, painted = left, depth + 1, spans + 1, painted + right - left
            top, leftmost, bottom, rightmost = min(top, y), min(leftmost, left), max(bottom, y), max(rightmost, right)
            deepest = max(deepest, depth)
        y, parent = row + look, np.uint64(depth - 1)
        x = _seek(row_words, y, x, right, blank, True) if PICTURE_TOP <= y < HEIGHT else right
        # Looking back, the span that this one came from is skipped, all but its leftmost pixel.
        if x < right and look == -came and stack[parent, _LEFT] < x < stack[parent, _RIGHT]:
            x = _seek(row_words, y, stack[parent, _RIGHT] + 0, right, blank, True)
        found = x < right and depth < len(stack)  # out of stack, the span is given up
        if x >= right and look < 0:
            x, look = left, 1
        elif not found:
            depth, x, look = depth - 1, right, came
            left, right, row = stack[parent, _LEFT] + 0, stack[parent, _RIGHT] + 0, stack[parent, _ROW] + 0
            came = stack[parent, _CAME] + 0
            if depth == 0:
                break
    state[SPANS], notes[step, PAINTED], notes[step, DEPTH] = spans, painted, deepest
    if painters.shape[1]:
        notes[step, TOP], notes[step, LEFT], notes[step, BOTTOM], notes[step, RIGHT] = (
            top,
            leftmost,
            bottom + 1,
            rightmost,
        )
