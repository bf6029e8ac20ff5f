"""The check for lines that leave the picture. The interpreter clips none."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from sci0.arrays import Ints
from sci0.authoring.checks.findings import Finding, Severity, Subject
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.notes import INKS
from sci0.graphics.planes import HEIGHT, PICTURE_HEIGHT, PICTURE_TOP, PRIORITY, WIDTH
from sci0.graphics.raster import LINES

# The planes lie in a row, two pixels a byte, each with a few spare rows after it. An offset wraps at 64 KB.
_PLANE_STARTS = 2 * np.array([0, 0x7FF0, 0xFFF0])
_PLANE_ROOM, _SEGMENT = 2 * 0x7FF0, 2 * 0x10000
_AREA, _STATUS_AREA = WIDTH * HEIGHT, WIDTH * PICTURE_TOP


class _Effect(Enum):
    """From the mildest up. tools/confirm_claims.py tries each on the interpreter."""

    SPARE = "note", "what lies outside falls on spare memory, and does no harm"
    STATUS_LINE = "warning", "it draws in the status line"
    WRAPS = "warning", "it comes back in at the left edge"
    OTHER_MEMORY = "warning", "it writes over other memory, which may crash the game"
    OTHER_PLANE = "error", "it leaves stray pixels on another plane, which can hide or block the hero"
    LEFT_OUT = "error", "the part that lies inside is not drawn"
    MISPLACED = "error", "it is drawn on the wrong rows"

    def __init__(self, severity: Severity, words: str) -> None:
        self.severity, self.words = severity, words


def off_picture(subject: Subject) -> Iterator[Finding]:
    """One finding a command, for its worst stretch."""
    steps = subject.steps
    outside = (steps[:, X] < 0) | (steps[:, X] >= WIDTH) | (steps[:, Y] < 0) | (steps[:, Y] >= PICTURE_HEIGHT)
    drawn = np.isin(steps[:, OP], LINES) & (subject.drawing.notes[:, INKS : INKS + 3] >= 0).any(axis=1)
    stretches = drawn[1:] & (steps[1:, COMMAND] == steps[:-1, COMMAND]) & (outside[1:] | outside[:-1])
    worst: dict[int, tuple[_Effect, int]] = {}
    order = list(_Effect)
    for step in (stretches.nonzero()[0] + 1).tolist():
        effect, command = _effect(subject, step), steps[step, COMMAND]
        if command not in worst or order.index(effect) > order.index(worst[command][0]):
            worst[command] = effect, step if outside[step] else step - 1
    for effect, step in worst.values():
        yield subject.finding(
            "off-picture", effect.severity, step, subject.point(step),
            f"A line leaves the picture, and lines are not clipped: {effect.words}. "
            "Drag its points to within 0,0 to 319,189.",
        )  # fmt: skip


def _effect(subject: Subject, step: int) -> _Effect:
    """Of the stretch that ends at this step."""
    (from_x, from_y), (to_x, to_y) = subject.point(step - 1), subject.point(step)
    # The interpreter looks up one row in a table of 200, and steps on from there.
    if not 0 <= PICTURE_TOP + (min(from_y, to_y) if from_x == to_x else from_y) < HEIGHT:
        return _Effect.MISPLACED
    # It fills a level line byte by byte, and from a negative column counts no bytes.
    if from_y == to_y and min(from_x, to_x) < -1 and max(from_x, to_x) > 0:
        return _Effect.LEFT_OUT
    xs, ys = line_pixels(from_x, from_y + PICTURE_TOP, to_x, to_y + PICTURE_TOP)
    offsets = (ys * WIDTH + (xs & 0xFFFF)) % _SEGMENT
    astray = offsets >= _PLANE_ROOM
    for plane, ink in enumerate(subject.drawing.notes[step, INKS : INKS + 3].tolist()):
        colours = np.where((xs + ys) & 1, ink >> 4, ink & 15)
        if ink >= 0 and _spoils(subject, step, _PLANE_STARTS[plane] + offsets[astray], colours[astray]):
            return _Effect.OTHER_PLANE
    if astray.any():
        return _Effect.OTHER_MEMORY
    if ((xs >= WIDTH) & (offsets < _AREA)).any():
        return _Effect.WRAPS
    return _Effect.STATUS_LINE if (offsets < _STATUS_AREA).any() else _Effect.SPARE


def line_pixels(x: int, y: int, end_x: int, end_y: int) -> tuple[Ints, Ints]:
    """The pixels of a line, wherever they fall."""
    longer = max(abs(end_x - x), abs(end_y - y), 1)
    xs, ys = (
        start + np.sign(end - start) * ((np.arange(longer + 1) * abs(end - start) + longer // 2) // longer)
        for start, end in ((x, end_x), (y, end_y))
    )
    return xs, ys


def _spoils(subject: Subject, step: int, addresses: Ints, colours: Ints) -> bool:
    """Whether these pixels, counted from the start of the visual plane, change the finished picture."""
    for plane, start in enumerate(_PLANE_STARTS[PRIORITY:], PRIORITY):
        ys, xs = np.divmod(addresses - start - _STATUS_AREA, WIDTH)
        on = (ys >= 0) & (ys < PICTURE_HEIGHT)
        at = plane, ys[on], xs[on]
        if ((subject.drawing.planes[at] != colours[on]) & (subject.drawing.painters[at] <= step)).any():
            return True
    return False
