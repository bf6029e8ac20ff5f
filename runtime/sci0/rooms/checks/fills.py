"""Checks of fills: those that run out of stack, paint nothing, or escape."""

from collections.abc import Iterator

import numpy as np

from sci0.arrays import Ints
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.drawing import Drawing
from sci0.graphics.planes import PICTURE_HEIGHT, PICTURE_RECT, PLANE_NAMES, VISUAL, WHITE, WIDTH
from sci0.graphics.raster import DEPTH, FILL_STACK, INKS, LINES, PAINTED, PLOTS
from sci0.rooms.checks.findings import Finding, Subject, counted
from sci0.rooms.checks.leaks import escapes
from sci0.rooms.history import traced

STACK_WARNING = 600
_SMALL_FLOOD, _LARGE_FLOOD = 100, 1000  # pixels beyond a hole that still show at the end


def check_fills(subject: Subject) -> Iterator[Finding]:
    """Draws the picture again, stopping at each fill that needs a closer look."""
    steps, notes, replay = subject.steps, subject.drawing.notes, traced(subject.picture)
    fills = (steps[:, OP] == Op.FILL).nonzero()[0]
    dead = fills[(notes[fills, PAINTED] == 0) & (steps[fills, X] < WIDTH) & (steps[fills, Y] < PICTURE_HEIGHT)]
    owners = subject.drawing.painters[:, steps[dead, Y], steps[dead, X]]
    suspects = [set(plane) for plane in owners.tolist()]
    visual = notes[:, INKS + VISUAL]
    dithers = ((visual & 15 == WHITE) != (visual >> 4 == WHITE)) & (visual >= 0) & np.isin(steps[:, OP], LINES + PLOTS)
    first_dither = dithers.argmax() if dithers.any() else len(steps)
    for step, (*inks, painted, depth) in zip(fills.tolist(), notes[fills].tolist(), strict=True):
        bound = next((plane for plane, ink in enumerate(inks) if ink >= 0), None)
        if depth >= STACK_WARNING:
            yield _stack(subject, step, _seed(subject, step), depth)
        if bound is None or not painted:
            seed = _seed(subject, step)
            reason = (
                "all three planes are off" if bound is None else _why_dead(replay.run(step), bound, inks[bound], seed)
            )
            yield subject.finding(
                "dead-fill", "note", step, seed, f"This fill paints nothing: {reason}. It can be removed."
            )
        elif subject.visible[step, bound] >= (
            _SMALL_FLOOD if step > first_dither or step in suspects[bound] else _LARGE_FLOOD
        ):
            other_ink = (notes[dead, INKS + bound] >= 0) & (notes[dead, INKS + bound] != inks[bound])
            yield from _leak(
                subject, replay.run(step), step, bound, dead[(owners[bound] == step) & (dead > step) & other_ink]
            )


def _seed(subject: Subject, step: int) -> tuple[int, int]:
    return int(subject.steps[step, X]), int(subject.steps[step, Y])


def _stack(subject: Subject, step: int, seed: tuple[int, int], depth: int) -> Finding:
    if depth >= FILL_STACK:
        problem = f"needs all of the interpreter's {FILL_STACK} open spans, so it gives up and leaves part of the area unfilled, though editors fill it"
    else:
        problem = f"needs {depth} of at most {FILL_STACK} open spans. A real game has fewer, so part of the area may stay unfilled"
    return subject.finding(
        "fill-stack", "error" if depth >= FILL_STACK else "warning", step, seed,
        f"This fill {problem}. Divide the area with a line and fill the parts, or fill before spraying.",
    )  # fmt: skip


def _why_dead(before: Drawing, bound: int, ink: int, seed: tuple[int, int]) -> str:
    name = PLANE_NAMES[bound]
    if ink == (0xFF if bound == VISUAL else 0):
        return f"its {name} ink is {'white' if bound == VISUAL else '0'}, which counts as blank"
    if not PICTURE_RECT.contains(*seed):
        return "it starts outside the picture"
    painter = before.painters[bound, seed[1], seed[0]]
    if painter < 0:
        return "earlier fills went round in circles, so sci0 stopped filling"
    return (
        f"command {before.picture.steps[painter, COMMAND]} had already painted its starting point on the {name} plane"
    )


def _leak(subject: Subject, replay: Drawing, step: int, bound: int, robbed: Ints) -> Iterator[Finding]:
    """`robbed` holds the later fills of another ink whose starting point this fill took.

    Artists leave gaps between areas that they mean to have one colour, such as paving stones. So a gap counts only
    if the flood beyond is large or takes another fill's area. Nobody means to fill through a dither.
    """
    seed, inks = _seed(subject, step), subject.drawing.notes[:, INKS + bound]
    earlier = replay.painters[bound].copy()
    dithered = np.append((inks != 0xFF) & (bound == VISUAL), False).take(earlier)  # the last is for "no painter"
    filled, lasting = replay.run(step + 1).painters[bound] == step, subject.drawing.painters[bound] == step
    for (x, y), beyond, home in escapes(filled, dithered, seed):
        escaped = int((beyond & lasting).sum())
        takes_another = beyond[subject.steps[robbed, Y], subject.steps[robbed, X]].any()
        if escaped < (_SMALL_FLOOD if dithered[y, x] or takes_another else max(_LARGE_FLOOD, home // 2)):
            continue
        if dithered[y, x]:
            way = f"a white pixel of the dither that command {subject.steps[earlier[y, x], COMMAND]} drew"
            mend = "Outline the area in a colour without white"
        else:
            way, mend = "a gap of one pixel in the outline", "Close the gap"
        yield subject.finding(
            "fill-leak", "warning", step, (x, y),
            f"The {PLANE_NAMES[bound]} fill from {seed[0]},{seed[1]} escapes through {way}, and floods "
            f"{counted(escaped, 'pixel')} beyond it. {mend}.",
        )  # fmt: skip
        return
