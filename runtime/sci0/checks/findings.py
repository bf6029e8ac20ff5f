"""What a check reports."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.formats.pic import Picture
from sci0.formats.pic_steps import COMMAND, X, Y
from sci0.rooms.history import traced

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
RULES = (
    *("palette-overrun", "palette-bleed", "undefined-colour", "fill-stack", "off-picture", "malformed"),
    *("fill-leak", "wall-gap", "rules-differ", "dead-fill", "wide-cel"),
)


@dataclass(frozen=True)
class Finding:
    kind: str  # pic or view
    number: int
    rule: str
    severity: Severity
    message: str
    command: int | None = None  # counted from 0
    offset: int | None = None  # of the command, in the resource
    pixel: tuple[int, int] | None = None

    @property
    def place(self) -> str:
        parts = [f"command {self.command} at byte {self.offset}"] if self.command is not None else []
        return ", ".join(parts + ([f"pixel {self.pixel[0]},{self.pixel[1]}"] if self.pixel else []))

    def __str__(self) -> str:
        where = f" ({self.place})" if self.place else ""
        return f"{self.kind}.{self.number:03}: {self.severity}: {self.rule}{where}: {self.message}"

    def as_json(self) -> dict[str, Any]:
        fields = ("rule", "severity", "command", "offset", "pixel", "message")
        return {self.kind: self.number} | {name: getattr(self, name) for name in fields}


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

    def point(self, step: int) -> tuple[int, int]:
        return int(self.steps[step, X]), int(self.steps[step, Y])

    def finding(self, rule: str, severity: Severity, step: int, pixel: tuple[int, int] | None, message: str) -> Finding:
        """`step` is -1 where no command is to blame."""
        command = int(self.steps[step, COMMAND]) if step >= 0 else None
        offset = None if command is None else int(self.picture.offsets[command])
        return Finding("pic", self.number, rule, severity, message, command, offset, pixel)


def first_pixel(mask: Mask) -> tuple[int, int]:
    y, x = divmod(int(mask.argmax()), mask.shape[1])
    return x, y


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
