"""The rules `fill-stack` and `dead-fill` report fills that paint less than the author asked for."""

from collections.abc import Container, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sci0.arrays import Ints
from sci0.authoring.checks.findings import Finding, point_text
from sci0.authoring.checks.pictures.traced import TracedPicture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP
from sci0.graphics.drawing import Drawing
from sci0.graphics.fill import FILL_STACK
from sci0.graphics.pixels import DEPTH, PAINTED
from sci0.graphics.planes import BLACK, PICTURE_RECT, PLANE_NAMES, SOLID_WHITE, VISUAL, WHITE
from sci0.graphics.regions import regions
from sci0.phrasing import counted, listed

_NEARLY_FULL_STACK = 600  # open spans; a game's own calls use some of the stack, so it has fewer than FILL_STACK
_STACK_FIX = "Divide the area with a line and fill the parts, or fill before spraying."


def fill_stack(picture: TracedPicture) -> Iterator[Finding]:
    """This rule reports a fill whose area is so ragged that the interpreter runs out of stack, or nearly."""
    depths = picture.drawing.notes[:, DEPTH]
    deep_fills = (depths >= _NEARLY_FULL_STACK).nonzero()[0].tolist()
    if not deep_fills:
        return
    replay = picture.replay()
    for step in deep_fills:
        unfilled = _pixels_left_unfilled(picture, replay.run(step)) if depths[step] >= FILL_STACK else 0
        if unfilled:
            message = (
                f"This fill's area is too ragged for the interpreter, which can keep track of {FILL_STACK} unfinished "
                f"rows, so it leaves {counted(unfilled, 'pixel')} unfilled. {_STACK_FIX}"
            )
            yield picture.finding("fill-stack", "error", step, picture.point(step), message)
        else:
            message = (
                f"This fill's area is so ragged that the interpreter must keep track of {depths[step]} unfinished "
                f"rows. It has room for {FILL_STACK} at best, so a part may stay unfilled in the game. {_STACK_FIX}"
            )
            yield picture.finding("fill-stack", "warning", step, picture.point(step), message)


def _pixels_left_unfilled(picture: TracedPicture, before: Drawing) -> int:
    """This function counts the pixels of a fill's area that neither the fill nor any later command paints."""
    step = before.done
    plane = picture.bounding_planes[step]
    x, y = picture.point(step)
    areas = regions(before.planes[plane] == (WHITE if plane == VISUAL else BLACK))
    return int(((areas == areas[y, x]) & (picture.drawing.painters[plane] < step)).sum())


class _DeadFillCause(NamedTuple):
    """A _DeadFillCause says why a fill paints nothing, and which command painted its starting point, if any did."""

    words: str
    command: int | None = None


def dead_fill(picture: TracedPicture, leaking: Container[int | None]) -> Iterator[Finding]:
    """This rule gives one note for each fill command that has points from which nothing is painted.

    `leaking` holds the commands that seem to leak. A fill whose area one of them took is needed once that is fixed.
    """
    fills = picture.steps[:, OP] == Op.FILL
    dead = fills & (picture.drawing.notes[:, PAINTED] == 0)
    for other in picture.other_palettes.values():
        dead &= other.notes[:, PAINTED] == 0
    point_counts = np.bincount(picture.steps[fills, COMMAND])
    replay = picture.replay()
    for command, group in groupby(dead.nonzero()[0].tolist(), picture.command):
        steps = list(group)
        causes = [_why_dead(picture, step, replay.run(step).painters) for step in steps]
        reason = causes[0].words if len(set(causes)) == 1 else f"at the first, {causes[0].words}"
        if len(steps) == point_counts[command]:
            problem = f"This fill paints nothing: {reason}"
            fix = "It can be removed"
        else:
            points = listed("point", [point_text(picture.point(step)) for step in steps], len(steps))
            problem = f"Nothing is painted from {len(steps)} of this fill's {point_counts[command]} points: {reason}"
            fix = f"Only {points} can be deleted"
        if any(cause.command is not None and cause.command in leaking for cause in causes):
            fix = "Keep it, because the fill that took its area may be leaking"
        yield picture.finding("dead-fill", "note", steps[0], picture.point(steps[0]), f"{problem}. {fix}.")


def _why_dead(picture: TracedPicture, step: int, painters: Ints) -> _DeadFillCause:
    """This function explains a fill that paints nothing. `painters` are as they were when the fill began."""
    plane = picture.bounding_planes[step]
    x, y = picture.point(step)
    if plane < 0:
        return _DeadFillCause("all three planes are off")
    name = PLANE_NAMES[plane]
    if plane == VISUAL and picture.inks[step, plane] == SOLID_WHITE:
        return _DeadFillCause("its visual colour is white, which counts as blank")
    if plane != VISUAL and picture.inks[step, plane] == BLACK:
        return _DeadFillCause(f"its {name} colour is 0, which counts as blank")
    if not PICTURE_RECT.contains(x, y):
        return _DeadFillCause("it starts outside the picture")
    if painters[plane, y, x] < 0:
        return _DeadFillCause("earlier fills went round in circles, so sci0 stopped filling")
    command = picture.command(painters[plane, y, x])
    return _DeadFillCause(f"command {command} had already painted its starting point on the {name} plane", command)
