"""The check for fills that run out of stack."""

from collections.abc import Iterator

from sci0.authoring.checks.findings import Finding, Subject
from sci0.authoring.inspect.history import traced
from sci0.graphics.drawing import Drawing
from sci0.graphics.fill import FILL_STACK
from sci0.graphics.notes import DEPTH
from sci0.graphics.planes import VISUAL, WHITE
from sci0.graphics.regions import regions
from sci0.phrasing import counted

STACK_WARNING = 600


def fill_stack(subject: Subject) -> Iterator[Finding]:
    depths = subject.drawing.notes[:, DEPTH]
    replay = None
    for step in (depths >= STACK_WARNING).nonzero()[0].tolist():
        replay = replay or traced(subject.picture)
        missed = _missed(subject, replay.run(step)) if depths[step] >= FILL_STACK else 0
        if missed:
            problem = f"over {FILL_STACK} open spans, so the interpreter leaves {counted(missed, 'pixel')} unfilled"
        else:
            problem = f"{depths[step]} of {FILL_STACK} open spans. A real game has fewer, so a part may stay unfilled"
        yield subject.finding(
            "fill-stack", "error" if missed else "warning", step, subject.point(step),
            f"This fill needs {problem}. Divide the area with a line and fill the parts, or fill before spraying.",
        )  # fmt: skip


def _missed(subject: Subject, before: Drawing) -> int:
    """The pixels of a fill's area that neither it nor any later command paints."""
    step = before.done
    bound, (x, y) = subject.bounds[step], subject.point(step)
    areas = regions(before.planes[bound] == (WHITE if bound == VISUAL else 0))
    return int(((areas == areas[y, x]) & (subject.drawing.painters[bound] < step)).sum())
