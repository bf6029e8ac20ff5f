"""This is the flood fill. It paints in exactly the interpreter's order, which shows when its stack runs out.

A fill spreads over the blank pixels of the first plane that it draws on. Blank is white on the visual plane, and 0 on
the others. It paints a span at a time, which is a run of blank pixels in one row. A span stays open, on a stack, until
the row above it and then the row below it have been searched for more blank pixels, and each one that is found opens a
new span at once. When the stack is full, the interpreter gives up on the innermost span, and so leaves a part of the
area unfilled.
"""

from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Ints, Pixels
from sci0.graphics.pixels import BOTTOM, DEPTH, LEFT, OFF, PAINTED, RIGHT, TOP, Paints, Words, find, paint_run, traced
from sci0.graphics.planes import BLACK, HEIGHT, PICTURE_TOP, VISUAL, WHITE, WIDTH
from sci0.jit import helper

FILL_STACK = 780  # the open spans that the interpreter has room for (probe/pic-fills, "out-of-stack")

# A span's `side` says which of its neighbouring rows is being searched, as the difference in y.
_SPAN = np.dtype([("left", np.int64), ("right", np.int64), ("y", np.int64), ("side", np.int64)])
_ABOVE = -1
_BELOW = 1

_SOLID = 0x11  # times a colour, this gives the pair with that colour in both halves

Span: TypeAlias = Any  # numba reads a record's fields as attributes
Stack: TypeAlias = Annotated[NDArray[np.void], _SPAN]


class _Area(NamedTuple):
    """An _Area is the plane that bounds a fill, and the colour that counts as blank there."""

    pixels: Pixels
    words: Words
    blank: int


def new_stack() -> Stack:
    """This function returns room for a fill's open spans, as compiled loops allocate nothing themselves."""
    return np.empty(FILL_STACK, _SPAN)


@helper
def fill(paints: Paints, x: int, y: int, stack: Stack, most_spans: int, note: Ints) -> int:
    """This function fills from a point on the screen, and returns how many spans that took.

    It stops after `most_spans`. `note` is this step's row of `Drawing.notes`, in which it records what it painted.
    """
    visual, priority, control = paints
    first = visual
    if first.ink == OFF:
        first = priority
    if first.ink == OFF:
        first = control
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
    """This function searches on from column x of the innermost span, and closes the spans that are finished.

    It returns how many spans stay open, and the x and y at which the next one starts.
    """
    while depth:
        span: Span = stack[np.uint64(depth - 1)]
        x = _next_blank(area, span, x)
        if x < span.right and depth > 1:
            x = _past_parent(area, span, stack[np.uint64(depth - 2)], x)
        if x < span.right and depth < FILL_STACK:
            return depth, x, span.y + span.side
        if x >= span.right and span.side == _ABOVE:
            x = span.left
            span.side = _BELOW
        else:  # The span is finished, or given up for want of stack. Its parent's search goes on from its end.
            x = span.right
            depth -= 1
    return 0, 0, 0


@helper
def _can_start(area: _Area, ink: int, x: int, y: int) -> bool:
    """This function says whether a fill can start at a point, which must be a blank pixel on the screen.

    The interpreter refuses a solid ink of the blank colour, but not a dither that holds it.
    """
    if ink == OFF or ink == area.blank * _SOLID or x >= WIDTH or y >= HEIGHT:
        return False
    return bool(area.pixels[y * WIDTH + x] == area.blank)


@helper
def _open_span(paints: Paints, area: _Area, x: int, y: int, stack: Stack, depth: int, note: Ints) -> int:
    """This function paints the blank run that a point lies in, puts it on the stack, and returns its left end."""
    right = find(area.words, area.blank, False, x, WIDTH, y)
    left = x
    while left > 0 and area.pixels[np.uint64(y * WIDTH + left - 1)] == area.blank:
        left -= 1
    for paint in paints:
        paint_run(paint, left, right, y)
    span: Span = stack[np.uint64(depth)]
    span.left, span.right = left, right
    span.y = y
    span.side = _ABOVE
    if traced(paints[VISUAL]):
        _note_extent(note, span)
    note[PAINTED] += right - left
    note[DEPTH] = max(note[DEPTH], depth + 1)
    return left


@helper
def _next_blank(area: _Area, span: Span, x: int) -> int:
    """This function returns the first blank column from x in the row being searched, or the span's right end."""
    y = span.y + span.side
    right: int = span.right
    return find(area.words, area.blank, True, x, right, y) if PICTURE_TOP <= y < HEIGHT else right


@helper
def _past_parent(area: _Area, span: Span, parent: Span, x: int) -> int:
    """This function skips the blanks that a dither has left in the span from which this one was found.

    As in the interpreter, that span's leftmost pixel is not skipped.
    """
    if span.y + span.side == parent.y and parent.left < x < parent.right:
        return _next_blank(area, span, parent.right)
    return x


@helper
def _note_extent(note: Ints, span: Span) -> None:
    """This function adds a span to the rectangle round all that a fill has painted, which is kept in `note`."""
    if not note[PAINTED]:
        note[TOP], note[LEFT] = span.y, span.left
    note[TOP], note[LEFT] = min(note[TOP], span.y), min(note[LEFT], span.left)
    note[BOTTOM], note[RIGHT] = max(note[BOTTOM], span.y + 1), max(note[RIGHT], span.right)
