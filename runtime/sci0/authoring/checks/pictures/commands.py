"""The rules `off-picture` and `malformed` report commands that the interpreter carries out wrongly, or not at all.

The interpreter does not clip lines. What a line outside the picture spoils follows from the layout of its memory: the
three planes lie one after another, two pixels to a byte, each with a few spare rows after it, and an offset into them
wraps at 64 KB. tools/comparisons/check_rules.py tries each effect on the interpreter itself.
"""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from sci0.arrays import Ints
from sci0.authoring.checks.findings import Finding, Severity
from sci0.authoring.checks.pictures.traced import TracedPicture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.planes import CONTROL, HEIGHT, PICTURE_HEIGHT, PICTURE_TOP, PRIORITY, WIDTH
from sci0.graphics.raster import line_pixels

# These offsets and sizes are in pixels, from the start of the visual plane.
_PIXELS_A_BYTE = 2
_PLANE_STARTS = _PIXELS_A_BYTE * np.array([0, 0x7FF0, 0xFFF0])
_PLANE_WITH_SPARE_ROWS = _PIXELS_A_BYTE * 0x7FF0
_SEGMENT = _PIXELS_A_BYTE * 0x10000
_SCREEN = WIDTH * HEIGHT
_STATUS_LINE = WIDTH * PICTURE_TOP

# For each of SCI01's commands, this is what it holds and what SCI Companion's list of commands calls it.
_SCI01_COMMANDS = {Op.CEL: ("an embedded cel", "Image"), Op.BANDS: ("a priority table", "Set priority bars")}


def sci01_commands(picture: TracedPicture) -> Iterator[Finding]:
    """This rule reports the first use of each command that only SCI01 has. It is not for SCI01 games."""
    for op, (content, name_in_editor) in _SCI01_COMMANDS.items():
        steps = (picture.steps[:, OP] == op).nonzero()[0]
        if len(steps):
            message = (
                f"This command, {content}, belongs to SCI01, and nothing shows this game to be SCI01. sci0 draws it, "
                f'but Sierra\'s SCI0 interpreter crashes. For SCI0, delete each "{name_in_editor}" from the list of '
                "commands."
            )
            yield picture.finding("malformed", "error", int(steps[0]), None, message)


class LineEffect(Enum):
    """A LineEffect is what comes of a line that leaves the picture. They are listed from the mildest up."""

    SPARE_ROWS = "note", "what lies outside falls on spare memory, and does no harm"
    STATUS_LINE = "warning", "it draws in the status line"
    WRAPS = "warning", "it comes back in at the left edge"
    OTHER_MEMORY = "warning", "it writes over other memory, which may crash the game"
    OTHER_PLANE = "error", "it leaves stray pixels on another plane, which can hide or block the ego"
    LEFT_OUT = "error", "the part that lies inside is not drawn"
    MISPLACED = "error", "it is drawn on the wrong rows"

    def __init__(self, severity: Severity, words: str) -> None:
        self.severity = severity
        self.words = words


def off_picture(picture: TracedPicture) -> Iterator[Finding]:
    """This rule gives one finding for each line command that leaves the picture, about its worst segment."""
    for effect, step in line_effects(picture):
        message = (
            f"A line leaves the picture, and the interpreter does not clip it: {effect.words}. "
            "Drag its points to within 0,0 to 319,189."
        )
        yield picture.finding("off-picture", effect.severity, step, picture.point(step), message)


def line_effects(picture: TracedPicture) -> list[tuple[LineEffect, int]]:
    """This function returns the worst effect of each line that leaves the picture, with a step that lies outside."""
    steps = picture.steps
    outside = (steps[:, X] < 0) | (steps[:, X] >= WIDTH) | (steps[:, Y] < 0) | (steps[:, Y] >= PICTURE_HEIGHT)
    drawn = picture.is_line & (picture.inks >= 0).any(axis=1)
    segments = drawn[1:] & (steps[1:, COMMAND] == steps[:-1, COMMAND]) & (outside[1:] | outside[:-1])
    worst: dict[int, tuple[LineEffect, int]] = {}
    gravity = list(LineEffect).index
    for step in (segments.nonzero()[0] + 1).tolist():
        effect = _effect_of_segment(picture, step)
        command = picture.command(step)
        if command not in worst or gravity(effect) > gravity(worst[command][0]):
            worst[command] = effect, step if outside[step] else step - 1
    return list(worst.values())


def _effect_of_segment(picture: TracedPicture, step: int) -> LineEffect:
    """This function works out what the interpreter does with the segment of a line that ends at this step."""
    from_x, from_y = picture.point(step - 1)
    to_x, to_y = picture.point(step)
    # The interpreter looks up the first row in a table of 200, and steps on from there.
    first_row = min(from_y, to_y) if from_x == to_x else from_y
    if not 0 <= PICTURE_TOP + first_row < HEIGHT:
        return LineEffect.MISPLACED
    # It fills a level line byte by byte, and from a negative column it counts no bytes.
    if from_y == to_y and min(from_x, to_x) < -1 and max(from_x, to_x) > 0:
        return LineEffect.LEFT_OUT
    xs, ys = line_pixels((from_x, from_y + PICTURE_TOP), (to_x, to_y + PICTURE_TOP))
    offsets = (ys * WIDTH + (xs & 0xFFFF)) % _SEGMENT
    astray = offsets >= _PLANE_WITH_SPARE_ROWS
    for plane, ink in enumerate(picture.inks[step].tolist()):
        colours = np.where((xs + ys) & 1, ink >> 4, ink & 15)
        if ink >= 0 and _changes_another_plane(picture, step, _PLANE_STARTS[plane] + offsets[astray], colours[astray]):
            return LineEffect.OTHER_PLANE
    if astray.any():
        return LineEffect.OTHER_MEMORY
    if ((xs >= WIDTH) & (offsets < _SCREEN)).any():
        return LineEffect.WRAPS
    return LineEffect.STATUS_LINE if (offsets < _STATUS_LINE).any() else LineEffect.SPARE_ROWS


def _changes_another_plane(picture: TracedPicture, step: int, offsets: Ints, colours: Ints) -> bool:
    """This function says whether stray pixels at these offsets would show in the finished priority or control."""
    for plane in (PRIORITY, CONTROL):
        ys, xs = np.divmod(offsets - _PLANE_STARTS[plane] - _STATUS_LINE, WIDTH)
        inside = (ys >= 0) & (ys < PICTURE_HEIGHT)
        pixels = plane, ys[inside], xs[inside]
        differ = picture.drawing.planes[pixels] != colours[inside]
        if (differ & (picture.drawing.painters[pixels] <= step)).any():
            return True
    return False
