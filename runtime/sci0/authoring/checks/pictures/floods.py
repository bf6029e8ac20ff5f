"""Large fills of the priority and control planes, where a leak is easily overlooked, as it does not show."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.authoring.checks.findings import Finding, Subject, first_pixel
from sci0.authoring.checks.pictures.gaps import Bridge, bridges, cut_off
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.notes import INKS
from sci0.graphics.planes import CONTROL, PICTURE_HEIGHT, PLANE_NAMES, PRIORITY, VISUAL, WHITE, WIDTH, Point
from sci0.graphics.raster import LINES
from sci0.phrasing import counted

FLOOD = 4500  # pixels that still show at the end
_HALF_THE_PICTURE = WIDTH * PICTURE_HEIGHT // 2
_MIN_DROWNED = 100  # pixels of outline
_MIN_FLOOR = 1000  # pixels
_MOST_TRIED = 60  # ways to close an outline


def could_flood(subject: Subject, step: int) -> bool:
    """Whether a fill is large enough, and matters: 0 painted on 0 does only if it robs a later fill."""
    large = subject.visible[step, PRIORITY:] >= FLOOD
    inks = subject.drawing.notes[step, INKS + PRIORITY : INKS + CONTROL + 1]
    return bool(large.any() and (inks[large].any() or len(subject.robbed_by(step))))


class LargeFill:
    """`painters` are those of the plane that bounds the fill, just after it."""

    def __init__(self, subject: Subject, step: int, painters: Ints) -> None:
        self.subject, self.step, self.painters = subject, step, painters
        self.bound, self.seed = subject.bounds[step], subject.point(step)
        inks, visible = subject.drawing.notes[step, INKS:], subject.visible[step]
        self.plane = max((PRIORITY, CONTROL), key=lambda plane: (visible[plane] >= FLOOD, inks[plane] > 0))
        self.inks = subject.drawing.notes[:, INKS + self.plane]
        self.filled: Mask = painters == step
        self.lasting: Mask = subject.drawing.painters[self.plane] == step
        self.robbed = subject.robbed_by(step)
        self.ends = self._line_ends()

    def _finding(self, pixel: Point, problem: str, remedy: str) -> Finding:
        fill = "The {} fill from {},{}".format(PLANE_NAMES[self.plane], *self.seed)
        ink = " in a visual colour without white" if self.bound == VISUAL else ""
        message = f"{fill} {problem}. Go to just before this fill, and draw{ink} {remedy}."
        return self.subject.finding("fill-leak", "warning", self.step, pixel, message)

    def _line_ends(self) -> Ints:
        """Of the earlier lines on the plane that bounds it."""
        steps, inks = self.subject.steps[: self.step], self.subject.drawing.notes[: self.step, INKS + self.bound]
        changes = np.diff(steps[:, COMMAND], prepend=-1, append=-1) != 0
        points = steps[np.isin(steps[:, OP], LINES) & (changes[:-1] != changes[1:]) & (inks >= 0)][:, [X, Y]]
        inside: Ints = points[((points >= 0) & (points < (WIDTH, PICTURE_HEIGHT))).all(axis=1)]
        return inside

    def through_a_gap(self) -> Finding | None:
        """Tries the remedy before offering it."""
        for closing in islice(_closings(bridges(self.filled, self.ends)), _MOST_TRIED):
            beyond = int((cut_off(self.filled, self.seed, closing) & self.lasting).sum())
            if beyond >= FLOOD:
                rows, columns = closing[0].pixels()
                gap = self.filled[rows, columns].argmax()
                return self._finding(
                    (int(columns[gap]), int(rows[gap])),
                    f"slips past the end of a line, and floods {counted(beyond, 'pixel')} beyond it",
                    " and ".join("a line from {},{} to {},{}".format(*each.start, *each.end) for each in closing),
                )
        return None

    def without_an_outline(self) -> Finding | None:
        """A gap too wide to see, or a missing line, shows only in what the fill then does."""
        size, control, pixel = int(self.lasting.sum()), self.subject.drawing.planes[CONTROL], self.seed
        if (drowned := self._drowned_outline()) is not None:
            sign, pixel = "on both sides of the lines that were drawn to hold it", self._loose_end(drowned)
        elif size > _HALF_THE_PICTURE and len(self.robbed):
            pixel = self.subject.point(self.robbed[0])
            sign = "and with them {},{}, where a later fill in another colour starts".format(*pixel)
        elif self.plane == CONTROL and self.inks[self.step] & 15 == WHITE and 0 < (control != WHITE).sum() < _MIN_FLOOR:
            sign = "and leaves no floor to stand on"
        else:
            return None
        return self._finding(pixel, f"covers {counted(size, 'pixel')}, {sign}", "what is missing of its outline")

    def _drowned_outline(self) -> Mask | None:
        """The lines in the fill's own ink that have it on both sides, and so add nothing, if most that touch it do."""
        alike = np.isin(self.subject.steps[:, OP], LINES) & (self.inks == self.inks[self.step])
        own, filled = np.append(alike, False).take(self.painters), np.pad(self.filled, 1)
        above, below, left, right = filled[:-2, 1:-1], filled[2:, 1:-1], filled[1:-1, :-2], filled[1:-1, 2:]
        drowned: Mask = own & ((above & below) | (left & right))
        touching = own & (above | below | left | right)
        return drowned if drowned.sum() >= max(_MIN_DROWNED, touching.sum() / 2) else None

    def _loose_end(self, drowned: Mask) -> Point:
        """Where such a line stops with the fill all round it, or else any pixel of one."""
        for x, y in self.ends[drowned[self.ends[:, 1], self.ends[:, 0]]].tolist():
            if self.filled[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].sum() == 7:  # all but two of nine
                return x, y
        return first_pixel(drowned)


def _closings(candidates: list[Bridge]) -> Iterator[tuple[Bridge, ...]]:
    """What divides an area: a bridge whose ends the outline already joins, or two between the same two pieces."""
    between: dict[frozenset[int], list[Bridge]] = {}
    for bridge in candidates:
        if bridge.joins[0] == bridge.joins[1]:
            yield (bridge,)
        else:
            between.setdefault(frozenset(bridge.joins), []).append(bridge)
    for group in between.values():
        yield from combinations(group, 2)
