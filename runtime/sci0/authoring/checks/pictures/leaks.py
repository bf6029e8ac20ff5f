"""Telling a fill that slipped through a hole in an outline from one that merely has a narrow waist."""

from collections.abc import Iterator

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.authoring.checks.findings import Finding, Subject
from sci0.authoring.checks.pictures import floods
from sci0.authoring.inspect.history import traced
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.drawing import Drawing
from sci0.graphics.notes import INKS, PAINTED, RIGHT, TOP
from sci0.graphics.planes import PICTURE_TOP, PLANE_NAMES, VISUAL, WHITE, Rect
from sci0.graphics.regions import regions
from sci0.jit import Loop
from sci0.phrasing import counted

_SMALL_FLOOD, _LARGE_FLOOD = 100, 1000  # pixels beyond a hole that still show at the end
_MIN_HOME = 30  # pixels that the fill was meant for
_MAX_HOLES = 2000
_REACH = 3  # of the square looked at around a hole
_MIN_OPEN = 12  # pixels of that square on each side of the outline; a straight one leaves 21
_HOLE, _OPEN_HOLE = 1, 2
_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def fill_leak(subject: Subject) -> Iterator[Finding]:
    """Draws the picture again, stopping at each fill that needs a closer look."""
    replay, finder = traced(subject.picture), LeakFinder(subject)
    for step in subject.drawing.notes[:, PAINTED].nonzero()[0].tolist():
        bound = subject.bounds[step]
        leak = finder.examine(replay.run(step), bound) if finder.suspects(step, bound) else None
        if floods.could_flood(subject, step):
            large = floods.LargeFill(subject, step, replay.run(step + 1).painters[bound])
            leak = large.through_a_gap() or leak or large.without_an_outline()
        if leak:
            yield leak


class LeakFinder:
    """Artists leave gaps between areas that they mean to have one colour, such as paving stones. So a gap counts only
    if the flood beyond is large, or takes the area of a later fill. Nobody means to fill through a dither."""

    def __init__(self, subject: Subject) -> None:
        self.subject, steps, notes = subject, subject.steps, subject.drawing.notes
        self.inks = notes[:, INKS : INKS + 3]
        dead = steps[subject.dead_seeds]
        self.robbing = set(subject.drawing.painters[:, dead[:, Y], dead[:, X]].ravel().tolist())
        visual = self.inks[:, VISUAL]
        self.dithers = np.append(visual != 0xFF, False)  # by step; the last is for "no painter"
        outlines = ((visual & 15 == WHITE) != (visual >> 4 == WHITE)) & (visual >= 0) & (steps[:, OP] != Op.FILL)
        self.first_dither = int(outlines.argmax()) if outlines.any() else len(steps)

    def suspects(self, step: int, bound: int) -> bool:
        """Whether a fill is worth `examine`. A small one is if it robs a later fill or follows a dithered outline."""
        doubtful = step > self.first_dither or step in self.robbing
        return bool(self.subject.visible[step, bound] >= (_SMALL_FLOOD if doubtful else _LARGE_FLOOD))

    def examine(self, replay: Drawing, bound: int) -> Finding | None:
        """`replay` has been drawn up to the fill, which plane `bound` bounds."""
        subject, step = self.subject, replay.done
        box = Rect(*subject.drawing.notes[step, TOP : RIGHT + 1].tolist()).moved(0, -PICTURE_TOP)
        within = np.s_[bound, box.top : box.bottom, box.left : box.right]
        earlier = replay.painters[within].copy()
        filled = replay.run(step + 1).painters[within] == step
        dithered = filled & self.dithers.take(earlier) & (bound == VISUAL)
        robbed = subject.robbed_by(step)
        if subject.visible[step, bound] < _LARGE_FLOOD and not len(robbed) and not dithered.any():
            return None
        seed_x, seed_y = subject.point(step)
        for (x, y), beyond, home in _escapes(filled, dithered, (seed_x - box.left, seed_y - box.top)):
            escaped = int((beyond & (subject.drawing.painters[within] == step)).sum())
            robs = beyond[subject.steps[robbed, Y] - box.top, subject.steps[robbed, X] - box.left].any()
            if escaped < (_SMALL_FLOOD if dithered[y, x] or robs else max(_LARGE_FLOOD, home // 2)):
                continue
            way, mend = (
                "a gap of one pixel in the outline",
                "Go to just before this fill, and cover that pixel, and any other gap, with the smallest pen",
            )
            if dithered[y, x]:
                way = f"a white pixel of the dither that command {subject.steps[earlier[y, x], COMMAND]} drew"
                mend = "Outline the area in a colour without white"
            return subject.finding(
                "fill-leak", "warning", step, (x + box.left, y + box.top),
                f"The {PLANE_NAMES[bound]} fill from {seed_x},{seed_y} escapes through {way}, and floods "
                f"{counted(escaped, 'pixel')} beyond it. {mend}.",
            )  # fmt: skip
        return None


def _escapes(filled: Mask, dithered: Mask, seed: tuple[int, int]) -> Iterator[tuple[tuple[int, int], Mask, int]]:
    """Each hole by which a fill left the area around its seed, the area beyond, and the size of the first area."""
    padded = np.zeros((filled.shape[0] + 2 * _REACH, filled.shape[1] + 2 * _REACH), np.bool_)
    padded[_REACH:-_REACH, _REACH:-_REACH] = filled
    holes = np.zeros(filled.shape, np.uint8)
    if not _find_holes(padded, dithered, holes):
        return
    parts = regions(filled & (holes == 0))
    home = parts[seed[1], seed[0]]
    size, seen = int((parts == home).sum()), {0, home}
    for y, x in np.argwhere(holes == _OPEN_HOLE)[:_MAX_HOLES].tolist() if home and size >= _MIN_HOME else ():
        near = np.bincount(parts[max(y - _REACH, 0) : y + _REACH + 1, max(x - _REACH, 0) : x + _REACH + 1].ravel())
        sides = set((near >= _MIN_OPEN).nonzero()[0].tolist())
        for part in sides - seen if home in sides else ():
            seen.add(part)
            yield (x, y), parts == part, size


@Loop
def _find_holes(filled: Mask, dithered: Mask, holes: Pixels) -> bool:
    """Mark filled pixels that a dither left white or that join two sides. True if one has open space around it."""
    found = False
    for y in range(holes.shape[0]):
        for x in range(holes.shape[1]):
            if not filled[y + _REACH, x + _REACH]:
                continue
            sides = 0  # that are not joined round a corner
            for turn in range(0, 8, 2):
                side, corner, following = _RING[turn], _RING[turn + 1], _RING[(turn + 2) % 8]
                sides += filled[y + _REACH + side[1], x + _REACH + side[0]] and not (
                    filled[y + _REACH + corner[1], x + _REACH + corner[0]]
                    and filled[y + _REACH + following[1], x + _REACH + following[0]]
                )
            if sides > 1 or dithered[y, x]:
                room = 0
                for row in range(y, y + 2 * _REACH + 1):
                    for column in range(x, x + 2 * _REACH + 1):
                        room += filled[row, column]
                holes[y, x] = _OPEN_HOLE if room > 2 * _MIN_OPEN else _HOLE
                found |= room > 2 * _MIN_OPEN
    return found
