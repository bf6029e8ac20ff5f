"""Checks of commands that the interpreter cannot carry out safely."""

from collections.abc import Iterator

import numpy as np

from sci0.checks.findings import Finding, Subject
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.planes import PICTURE_HEIGHT, PICTURE_TOP, WIDTH
from sci0.graphics.raster import INKS, LINES


def off_picture(subject: Subject) -> Iterator[Finding]:
    steps = subject.steps
    x, y, commands = steps[:, X], steps[:, Y], steps[:, COMMAND]
    joined = commands[1:] == commands[:-1]
    drawn = np.isin(steps[:, OP], LINES) & (subject.drawing.notes[:, INKS : INKS + 3] >= 0).any(axis=1)
    drawn[1:] &= joined | np.append(joined[1:], False)  # a polyline of one point draws nothing
    drawn[:1] &= joined[:1].any()
    damaging = (x < 0) | (y < -PICTURE_TOP) | (y + x // WIDTH >= PICTURE_HEIGHT)
    worst: dict[int, int] = {}
    for step in (drawn & (damaging | (x >= WIDTH) | (y < 0))).nonzero()[0].tolist():
        if damaging[step] > damaging[worst.setdefault(commands[step], step)]:
            worst[commands[step]] = step
    for step in worst.values():
        if damaging[step]:
            effect = "it writes over other memory, which can spoil another plane or crash the game"
        else:
            effect = "it comes back in at the left edge" if x[step] >= WIDTH else "it draws in the status line"
        yield subject.finding(
            "off-picture", "error" if damaging[step] else "warning", step, subject.point(step),
            f"A line leaves the picture, and lines are not clipped: {effect}. Keep its points within 0,0 to 319,189.",
        )  # fmt: skip


def later_opcodes(subject: Subject) -> Iterator[Finding]:
    for op, what in ((Op.CEL, "an embedded cel"), (Op.BANDS, "a priority table")):
        for step in (subject.steps[:, OP] == op).nonzero()[0][:1].tolist():
            yield subject.finding(
                "malformed", "error", step, None,
                f"{op.opcode.hex(' ').upper()} ({what}) is an SCI01 command. sci0 draws it, but Sierra's SCI0 "
                "interpreter dies on it. Remove it.",
            )  # fmt: skip
