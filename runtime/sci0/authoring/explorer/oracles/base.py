"""This module has the base class of the oracles, and the function with which they make a failure."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from typing import ClassVar

from sci0.analysis.locations import Location
from sci0.authoring.checks import blame
from sci0.authoring.checks.findings import Severity
from sci0.authoring.explorer.failures import Failure, Suspicion, is_state_change
from sci0.authoring.explorer.harness import Ending, Execution
from sci0.driver.input_log import InputLog
from sci0.graphics.planes import Point
from sci0.kernel.faults import FaultKind

SURVIVES = '(Assert TRUE "the game gets this far")'  # This ends a crash's scene, which is a test once that is fixed.


class Oracle(ABC):
    """An oracle finds one kind of failure. Both of its methods are called with the game as the execution left it."""

    rule: ClassVar[str]
    ending: ClassVar[Ending] = Ending.COMPLETED  # The oracle is shown only the executions that ended in this way.
    is_costly: ClassVar[bool] = False  # If so, its suspicions are many and mostly groundless, and wait in a queue.

    @abstractmethod
    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        """This method yields whatever looks wrong, without changing the game."""

    @abstractmethod
    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        """This method returns the failure, or None if the suspicion turns out to be groundless."""


def failure_of(
    execution: Execution,
    suspicion: Suspicion,
    room: int,
    message: str,
    last_lines: Iterable[str] = (SURVIVES,),
    *,
    identity: Hashable = None,
    scene_log: InputLog | None = None,
    crash_kind: FaultKind | None = None,
    position: Point | None = None,
    location: Location | None = None,
    severity: Severity = "error",
) -> Failure:
    """This function makes a failure whose scene plays the execution's log, or `scene_log`, and then `last_lines`.

    A failure that has no `location` of its own points at its room.
    """
    running = execution.harness.running
    log = execution.log
    return Failure(
        suspicion=suspicion,
        identity=suspicion.subject if identity is None else identity,
        room=room,
        message=message,
        log=log,
        scene_lines=(*(scene_log or log).scene_lines(running), *last_lines),
        state_changes=tuple(action.scene_line(running) for action in log if is_state_change(action)),
        crash_kind=crash_kind,
        position=position,
        location=location or blame.line_of_room(running.conventions, room),
        severity=severity,
    )
