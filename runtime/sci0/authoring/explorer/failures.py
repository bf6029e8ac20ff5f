"""A failure is one way in which a game goes wrong, together with the input log that leads there."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from sci0.analysis.locations import Location
from sci0.authoring.checks.findings import Severity, SideBySide
from sci0.driver.actions import Action, EnterRoom, MoveActor
from sci0.driver.input_log import InputLog
from sci0.graphics.planes import Point
from sci0.kernel.faults import FaultKind

FailureKey = tuple[str, Hashable]


class Shortcut(IntEnum):
    """A shortcut is something in an input log that no player could do. The higher it is, the less a failure counts."""

    NONE = 0
    JUMP = 1  # straight into a room
    STATE_CHANGE = 2  # of a global or of the inventory
    JUMP_TO_UNREACHABLE_ROOM = 3


def is_state_change(action: Action) -> bool:
    """A fuzzer moves the ego only to save a walk, and walks before it reports a failure, so that does not count."""
    return not action.by_player and not isinstance(action, EnterRoom | MoveActor)


def first_jump(log: Iterable[Action]) -> int | None:
    """This function returns the room that a log jumps to, or None if it has no jump."""
    return next((action.room for action in log if isinstance(action, EnterRoom)), None)


def shortcut_in(log: InputLog, unreachable_rooms: Collection[int] = ()) -> Shortcut:
    """This function returns the shortcut in a log that is furthest from real play, or Shortcut.NONE."""
    room = first_jump(log)
    if room in unreachable_rooms:
        return Shortcut.JUMP_TO_UNREACHABLE_ROOM
    if any(map(is_state_change, log)):
        return Shortcut.STATE_CHANGE
    return Shortcut.NONE if room is None else Shortcut.JUMP


@dataclass(frozen=True)
class Suspicion:
    """A suspicion is an oracle's first sign of a failure. Equal suspicions are looked into only once."""

    rule: str
    subject: Hashable  # whatever the oracle needs to tell this suspicion from its others
    script: int | None = None  # the script to blame, where many rooms may run it and raise the same suspicion


@dataclass(frozen=True)
class Failure:
    """A failure holds only plain values, so it can be sent from one process to another."""

    suspicion: Suspicion
    identity: Hashable  # Failures of one rule that have the same identity are one bug, which is reported once.
    room: int
    message: str
    log: InputLog  # from the end of the opening
    scene_lines: tuple[str, ...]  # After the opening, these lines fail until the bug is fixed.
    state_changes: tuple[str, ...]  # those of the lines that change a global or the inventory
    crash_kind: FaultKind | None = None  # how the lines end the game, or None if they fail an assertion
    position: Point | None = None  # where in the room it happens
    location: Location | None = None  # the line of the author's source that is nearest to the cause
    sides: SideBySide | None = None  # what the old and the new build do, if it is a difference between two
    severity: Severity = "error"  # if real play leads to it. A shortcut may make it count for less.

    @property
    def rule(self) -> str:
        return self.suspicion.rule

    @property
    def key(self) -> FailureKey:
        return self.rule, self.identity
