"""The flood fill: span by span, depth first, in the interpreter's order, which shows once its stack runs out."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Pixels
from sci0.graphics.notes import BOTTOM, DEPTH, LEFT, PAINTED, RIGHT, TOP
from sci0.graphics.pixels import OFF, Paints, Words, find, paint_run, traced
from sci0.graphics.planes import BLACK, HEIGHT, PICTURE_TOP, VISUAL, WHITE, WIDTH
from sci0.jit import helper

FILL_STACK = 780  # the open spans that the interpreter has room for (probe/pic-fills, "out-of-stack")

# A span is a painted run of one row. It is open until the rows above and below have been searched for blank pixels,
# and `side` says which of them is being searched.
_SPAN = np.dtype([("left", np.int64), ("right", np.int64), ("y", np.int64), ("side", np.int64)])
_ABOVE, _BELOW = -1, 1

Span: TypeAlias = Any  # numba reads a record's fields as attributes
Stack: TypeAlias = NDArray[np.void]


class _Area(NamedTuple):
    """A fill spreads over the blank pixels of one plane: the first that it draws on."""

    pixels: Pixels
    words: Words
    blank: int


def new_stack() -> Stack:
    return np.empty(FILL_STACK, _SPAN)


@helper
def fill(paints: Paints, x: int, y: int, stack: Stack, most_spans: int, note: Ints) -> int:
    """Fill from a point on the screen, and return how many spans that took. `note` is the step's row of notes."""
    visual, priority, control = paints
    first = visual if visual.ink != OFF else priority if priority.ink != OFF else control
    area = _Area(first.pixels, first.words, WHITE if first.plane == VISUAL else BLACK)
    if not (most_spans and _can_start(area, first.ink, x, y)):
        return 0
    depth = spans = 0
    while spans < most_spans:
        x = _open_span(paints, area, x, y, stack, depth, note)
        depth, x, y = _next_seed(area, stack, depth + 1, x)
        spans += 1
        if not depth:
            break
    return spans


@helper
def _next_seed(area: _Area, stack: Stack, depth: int, x: int) -> tuple[int, int, int]:
    """Search on from column x of the innermost span. Returns how many stay open, and where the next one starts."""
    while depth:
        span: Span = stack[np.uint64(depth - 1)]
        x = _next_blank(area, span, x)
        if x < span.right and depth > 1:
            x = _past_parent(area, span, stack[np.uint64(depth - 2)], x)
        if x < span.right and depth < FILL_STACK:
            return depth, x, span.y + span.side
        if x >= span.right and span.side == _ABOVE:
            x, span.side = span.left, _BELOW
        else:  # The span is finished, or given up for want of stack. Its parent's search goes on from its end.
            x, depth = span.right, depth - 1
    return 0, 0, 0


@helper
def _can_start(area: _Area, ink: int, x: int, y: int) -> bool:
    """The interpreter refuses a solid ink of the blank colour, but not a dither that holds it."""
    if ink == OFF or ink == area.blank * 0x11 or x >= WIDTH or y >= HEIGHT:
        return False
    return bool(area.pixels[y * WIDTH + x] == area.blank)


@helper
def _open_span(paints: Paints, area: _Area, x: int, y: int, stack: Stack, depth: int, note: Ints) -> int:
    """Paint the blank run that a point lies in, and put it on the stack. Returns its left end."""
    left, right = x, find(area.words, area.blank, False, x, WIDTH, y)
    while left > 0 and area.pixels[np.uint64(y * WIDTH + left - 1)] == area.blank:
        left -= 1
    for paint in paints:
        paint_run(paint, left, right, y)
    span: Span = stack[np.uint64(depth)]
    span.left, span.right, span.y, span.side = left, right, y, _ABOVE
    if traced(paints[VISUAL]):
        _note_extent(note, span)
    note[PAINTED] += right - left
    note[DEPTH] = max(note[DEPTH], depth + 1)
    return left


@helper
def _next_blank(area: _Area, span: Span, x: int) -> int:
    """The first blank column from x in the row that is being searched; else the span's right end."""
    y = span.y + span.side
    right: int = span.right
    return find(area.words, area.blank, True, x, right, y) if PICTURE_TOP <= y < HEIGHT else right


@helper
def _past_parent(area: _Area, span: Span, parent: Span, x: int) -> int:
    """A dither may leave blanks in the span that this one came from. They are skipped, all but its leftmost pixel."""
    if span.y + span.side == parent.y and parent.left < x < parent.right:
        return _next_blank(area, span, parent.right)
    return x


@helper
def _note_extent(note: Ints, span: Span) -> None:
    if not note[PAINTED]:
        note[TOP], note[LEFT] = span.y, span.left
    note[TOP], note[LEFT] = min(note[TOP], span.y), min(note[LEFT], span.left)
    note[BOTTOM], note[RIGHT] = max(note[BOTTOM], span.y + 1), max(note[RIGHT], span.right)
