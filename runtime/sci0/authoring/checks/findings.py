"""A finding is one thing that a rule has to say about one resource. This module also lists the rules' names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from sci0.analysis.locations import Location
from sci0.arrays import Mask, Pixels
from sci0.formats.container import Key
from sci0.formats.images import Frame
from sci0.graphics.planes import Point
from sci0.kernel.faults import FaultKind
from sci0.phrasing import counted

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

# A report lists the findings of one severity in the order of these names, so those that matter most come first.
GAME_RULES = ("cannot-start",)
RESOURCE_RULES = (
    "palette-overrun",
    "palette-bleed",
    "undefined-colour",
    "fill-stack",
    "off-picture",
    "malformed",
    "fill-leak",
    "wall-gap",
    "rules-differ",
    "dead-fill",
    "wide-cel",
    "silent-sound",
)
SCRIPT_RULES = (
    "stale-script",
    "unbuilt-source",
    "unknown-selector",
    "absent-control",
    "missing-resource",
    "dialog-size",
    "missing-letter",
    "bad-said",
    "bad-icon",
    "missing-tmp",
    "unset-variable",
    "constant-condition",
    "repeatable-points",
    "missing-hands-off",
    "scummvm",
    "debug-keys",
    "unused-room",
)
# These are the rules of `sci0 explore`, which finds them by playing.
PLAY_RULES = (
    "crash",
    "endless-loop",
    "no-control",
    "in-a-wall",
    "heap-leak",
    "unset-temporary",
    "low-heap",
    "bad-restore",
    "gained-twice",
    "score-too-high",
    "not-held",
    "left-behind",
    "input-in-cutscene",
    "typing-left-on",
    "no-answer",
    "two-answers",
)
DEAD_END = "dead-end"  # the rule of its search for points
CHANGED = "changed"  # the rule of `sci0 explore --against`
RULES = (*GAME_RULES, *RESOURCE_RULES, *SCRIPT_RULES, *PLAY_RULES, DEAD_END, CHANGED)


@dataclass(frozen=True, eq=False)
class Preview:
    """A preview is an image that goes with a finding, and marks the area that the finding is about.

    Rules that have to guess give one, so that the author can judge the guess.
    """

    caption: str
    pixels: Pixels  # the finding's plane, with the suggested line drawn if there is one
    area: Mask  # the pixels that the caption is about


@dataclass(frozen=True, eq=False)
class SideBySide:
    """This class holds how the old and the new build of a game behave after the same actions."""

    aspects: tuple[tuple[str, str, str], ...]  # Each is a name such as "the score", how that was, and how it is now.
    screens: tuple[Pixels, Pixels]  # the old one and the new one
    area: Mask | None = None  # the pixels to look at, if words cannot say what differs

    def as_json(self) -> dict[str, Any]:
        aspects = [dict(zip(("what", "before", "after"), aspect, strict=True)) for aspect in self.aspects]
        return aspects[0] | {"differences": aspects}


@dataclass(frozen=True)
class Finding:
    """A finding names a resource, the rule that it breaks and, as far as the rule knows, the place."""

    kind: str  # the kind of resource, such as "pic"
    number: int
    rule: str
    severity: Severity
    message: str
    command: int | None = None  # a picture's command, counted from 0
    offset: int | None = None  # where that command, or a script's instruction, begins in the resource
    pixel: Point | None = None
    within: str = ""  # a script's method, procedure or object
    frame: Frame | None = field(default=None, compare=False)  # what the screen showed, if it was found by playing
    scene: str = ""  # the file that replays it, as a path from the report's folder
    plane: int | None = None  # the plane on which it can be seen, if that is known
    preview: Preview | None = field(default=None, compare=False)
    missing: Key | None = None  # the resource that the game lacks, if that is the cause
    spoils: tuple[Key, ...] = ()  # the other resources in which the fault shows
    crash: FaultKind | None = None  # the kind of crash, if starting the game has shown one
    location: Location | None = None  # the line of the author's source, if the game has its sources
    sides: SideBySide | None = field(default=None, compare=False)  # if it was found by comparing two builds

    @property
    def resource(self) -> Key:
        return Key(self.kind, self.number)

    @property
    def place(self) -> str:
        """The place within the resource is given in words, or is empty if the finding is about all of it."""
        parts = []
        if self.command is not None:
            parts.append(f"command {self.command} at byte {self.offset}")
        if self.within:
            parts.append(self.within)
        if self.pixel:
            parts.append(f"pixel {point_text(self.pixel)}")
        return ", ".join(parts)

    @property
    def full_place(self) -> str:
        """This is the resource and the place within it, and the caveat of a line that is not the exact one."""
        place = ", ".join(filter(None, (f"{self.kind}.{self.number:03}", self.place)))
        return f"{place}; {self.location.caveat}" if self.location and self.location.doubt else place

    def __str__(self) -> str:
        if self.location:
            return f"{self.location}: {self.severity}: {self.rule} ({self.full_place}): {self.message}"
        where = f" ({self.place})" if self.place else ""
        return f"{self.kind}.{self.number:03}: {self.severity}: {self.rule}{where}: {self.message}"

    def as_json(self) -> dict[str, Any]:
        fields = ("rule", "severity", "command", "offset", "pixel", "message")
        source: dict[str, object] = dict.fromkeys(("file", "line", "exact"))
        if self.location:
            source = {"file": self.location.file, "line": self.location.line, "exact": not self.location.doubt}
        sides = self.sides.as_json() if self.sides else {}
        return {self.kind: self.number} | {name: getattr(self, name) for name in fields} | source | sides


def point_text(point: Point) -> str:
    """This function writes a point as a picture's source does, such as 160,95."""
    x, y = point
    return f"{x},{y}"


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """This function puts errors before warnings and warnings before notes, and otherwise keeps the order."""
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def summary(findings: Iterable[Finding]) -> str:
    """This function counts findings in words, such as "1 error, 0 warnings, 3 notes"."""
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in SEVERITIES)
