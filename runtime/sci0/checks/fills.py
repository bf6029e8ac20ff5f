"""Checks of fills: those that run out of stack, paint nothing, or escape."""

from collections.abc import Iterator

from sci0.checks.findings import Finding, Subject
from sci0.checks.leaks import LeakFinder
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP
from sci0.graphics.drawing import Drawing
from sci0.graphics.planes import PICTURE_RECT, PLANE_NAMES, VISUAL
from sci0.graphics.raster import DEPTH, FILL_STACK, INKS, PAINTED
from sci0.rooms.history import traced

STACK_WARNING = 600


def check_fills(subject: Subject) -> Iterator[Finding]:
    """Draws the picture again, stopping at each fill that needs a closer look."""
    replay, leaks = traced(subject.picture), LeakFinder(subject)
    fills = (subject.steps[:, OP] == Op.FILL).nonzero()[0]
    for step, notes in zip(fills.tolist(), subject.drawing.notes[fills].tolist(), strict=True):
        bound = next((plane for plane in range(3) if notes[INKS + plane] >= 0), None)
        if notes[DEPTH] >= STACK_WARNING:
            yield _stack(subject, step, subject.point(step), notes[DEPTH])
        if bound is None or not notes[PAINTED]:
            seed = subject.point(step)
            reason = (
                "all three planes are off"
                if bound is None
                else _why_dead(replay.run(step), bound, notes[INKS + bound], seed)
            )
            yield subject.finding(
                "dead-fill", "note", step, seed, f"This fill paints nothing: {reason}. It can be removed."
            )
        elif leaks.suspects(step, bound):
            yield from leaks.examine(replay.run(step), bound)


def _stack(subject: Subject, step: int, seed: tuple[int, int], depth: int) -> Finding:
    if depth >= FILL_STACK:
        problem = f"needs {FILL_STACK} open spans or more, where the interpreter gives up and leaves a part unfilled"
    else:
        problem = f"needs {depth} of {FILL_STACK} open spans. A real game has fewer, so a part may stay unfilled"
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
