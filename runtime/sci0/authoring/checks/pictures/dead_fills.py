"""The check for fills that paint nothing."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from sci0.arrays import Ints
from sci0.authoring.checks.findings import Finding, Subject
from sci0.authoring.inspect.history import traced
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP
from sci0.graphics.notes import INKS, PAINTED
from sci0.graphics.planes import PICTURE_RECT, PLANE_NAMES, VISUAL
from sci0.phrasing import listed


def dead_fill(subject: Subject, flooders: set[int | None]) -> Iterator[Finding]:
    """One finding a command. What a leak robbed is needed again once the leak, by one of `flooders`, is mended."""
    fills = subject.steps[:, OP] == Op.FILL
    dead = fills & (subject.drawing.notes[:, PAINTED] == 0)
    for other in subject.other_palettes.values():
        dead &= other.notes[:, PAINTED] == 0
    points = np.bincount(subject.steps[fills, COMMAND])
    replay = traced(subject.picture)
    for command, group in groupby(dead.nonzero()[0].tolist(), lambda step: subject.steps[step, COMMAND]):
        steps = list(group)
        causes = [_cause(subject, step, replay.run(step).painters) for step in steps]
        reason = causes[0][0] if len(set(causes)) == 1 else f"at the first, {causes[0][0]}"
        if len(steps) == points[command]:
            problem, remedy = f"This fill paints nothing: {reason}", "It can be removed"
        else:
            seeds = listed("point", ["{},{}".format(*subject.point(step)) for step in steps], len(steps))
            problem = f"Nothing is painted from {len(steps)} of this fill's {points[command]} points: {reason}"
            remedy = f"Only {seeds} can be deleted"
        if any(painter in flooders for _, painter in causes):
            remedy = "Keep it, and mend the leak that takes its area"
        yield subject.finding("dead-fill", "note", steps[0], subject.point(steps[0]), f"{problem}. {remedy}.")


def _cause(subject: Subject, step: int, painters: Ints) -> tuple[str, int | None]:
    """In words, and the command that came first. `painters` are as the fill found them."""
    bound, (x, y) = subject.bounds[step], subject.point(step)
    if bound < 0:
        return "all three planes are off", None
    name = PLANE_NAMES[bound]
    if subject.drawing.notes[step, INKS + bound] == (0xFF if bound == VISUAL else 0):
        return f"its {name} ink is {'white' if bound == VISUAL else '0'}, which counts as blank", None
    if not PICTURE_RECT.contains(x, y):
        return "it starts outside the picture", None
    if painters[bound, y, x] < 0:
        return "earlier fills went round in circles, so sci0 stopped filling", None
    command = int(subject.steps[painters[bound, y, x], COMMAND])
    return f"command {command} had already painted its starting point on the {name} plane", command
