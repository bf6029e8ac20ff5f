"""What a check reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.authoring.inspect.history import traced
from sci0.formats.images import Frame
from sci0.formats.pic import Picture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.drawing import Drawing
from sci0.graphics.notes import INKS, PAINTED
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import PICTURE_HEIGHT, WHITE, WIDTH

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
ART_RULES = (
    *("palette-overrun", "palette-bleed", "undefined-colour", "fill-stack", "off-picture", "malformed"),
    *("fill-leak", "wall-gap", "rules-differ", "dead-fill", "wide-cel"),
)
# In these two, those that harm a player most come first.
SCRIPT_RULES = (
    *("stale-script", "unknown-selector", "absent-control", "missing-resource", "dialog-size", "missing-letter"),
    *("bad-said", "unused-room"),
)
PLAY_RULES = ("crash", "endless-loop", "no-control", "in-a-wall", "heap-leak", "unset-temporary", "low-heap")
RULES = ART_RULES + SCRIPT_RULES + PLAY_RULES


@dataclass(frozen=True)
class Finding:
    kind: str  # of resource
    number: int
    rule: str
    severity: Severity
    message: str
    command: int | None = None  # counted from 0
    offset: int | None = None  # of the command or the instruction, in the resource
    pixel: tuple[int, int] | None = None
    within: str = ""  # a script's method, procedure or object
    frame: Frame | None = field(default=None, compare=False)  # what the screen showed, if it was found by playing
    scene: str = ""  # the file that replays it, as a path from the report's folder

    @property
    def place(self) -> str:
        parts = [f"command {self.command} at byte {self.offset}"] if self.command is not None else []
        parts += [self.within] if self.within else []
        return ", ".join(parts + ([f"pixel {self.pixel[0]},{self.pixel[1]}"] if self.pixel else []))

    def __str__(self) -> str:
        where = f" ({self.place})" if self.place else ""
        return f"{self.kind}.{self.number:03}: {self.severity}: {self.rule}{where}: {self.message}"

    def as_json(self) -> dict[str, Any]:
        fields = ("rule", "severity", "command", "offset", "pixel", "message")
        return {self.kind: self.number} | {name: getattr(self, name) for name in fields}


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


class Subject:
    """A picture under examination, drawn as Sierra's interpreter would with palette 0."""

    def __init__(self, number: int, picture: Picture) -> None:
        self.number, self.picture, self.steps = number, picture, picture.steps
        self.drawing = traced(picture).run()

    @cached_property
    def visible(self) -> Ints:
        """For each step and plane, how many of its pixels last to the end."""
        counts = [np.bincount(plane.ravel() + 1, minlength=len(self.steps) + 1)[1:] for plane in self.drawing.painters]
        return np.stack(counts, axis=1).astype(np.int32)

    @cached_property
    def bounds(self) -> Ints:
        """For each step, the first plane that is on, which bounds a fill; or -1."""
        on = self.drawing.notes[:, INKS : INKS + 3] >= 0
        return np.where(on.any(axis=1), on.argmax(axis=1), -1)

    @cached_property
    def other_palettes(self) -> dict[int, Drawing]:
        """Drawn with each further palette that it loads and that has white elsewhere, so that fills may differ."""
        loaded = {self.picture.data[offset] for offset in self.steps[self.steps[:, OP] == Op.PALETTE, X].tolist()}
        others = {palette: Drawing(self.picture, SierraRules(), palette) for palette in sorted(loaded & {1, 2, 3})}
        whites = _whites(self.drawing)
        return {palette: other.run() for palette, other in others.items() if not np.array_equal(_whites(other), whites)}

    @cached_property
    def dead_seeds(self) -> Ints:
        """The steps of the fills that start inside the picture and paint nothing."""
        inside = (self.steps[:, X] < WIDTH) & (self.steps[:, Y] < PICTURE_HEIGHT)
        dead = (self.steps[:, OP] == Op.FILL) & (self.drawing.notes[:, PAINTED] == 0)
        steps: Ints = (dead & inside).nonzero()[0].astype(np.int32)
        return steps

    def robbed_by(self, fill: int) -> Ints:
        """The later fills in another ink that paint nothing because this one covers their starting point."""
        bound, dead = self.bounds[fill], self.dead_seeds
        inks = self.drawing.notes[:, INKS + bound]
        covered = self.drawing.painters[bound, self.steps[dead, Y], self.steps[dead, X]] == fill
        robbed: Ints = dead[covered & (dead > fill) & (inks[dead] >= 0) & (inks[dead] != inks[fill])]
        return robbed

    def point(self, step: int) -> tuple[int, int]:
        return int(self.steps[step, X]), int(self.steps[step, Y])

    def finding(self, rule: str, severity: Severity, step: int, pixel: tuple[int, int] | None, message: str) -> Finding:
        """`step` is -1 where no command is to blame."""
        command = int(self.steps[step, COMMAND]) if step >= 0 else None
        offset = None if command is None else int(self.picture.offsets[command])
        return Finding("pic", self.number, rule, severity, message, command, offset, pixel)


def _whites(drawing: Drawing) -> Mask:
    """Which halves of which pairs are white, in the palette in force at each change of colour."""
    steps = drawing.picture.steps
    changes = np.isin(steps[:, OP], (Op.ENTRIES, Op.PALETTE)).cumsum()
    chosen = steps[:, OP] == Op.COLOUR
    pairs = drawing.tables[changes[chosen], steps[chosen, X]]
    return np.stack([pairs & 15 == WHITE, pairs >> 4 == WHITE])


def first_pixel(mask: Mask) -> tuple[int, int]:
    y, x = divmod(int(mask.argmax()), mask.shape[1])
    return x, y
