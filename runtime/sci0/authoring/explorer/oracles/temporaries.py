"""This oracle reports a temporary variable whose leftover value matters."""

from collections.abc import Iterator

from sci0.analysis.sources import RoutineSource, sources_of
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution, UnsetRead
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.driver.actions import ForbidUnset
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog
from sci0.errors import Sci0Error
from sci0.graphics.planes import VISUAL
from sci0.kernel.faults import FaultKind
from sci0.pmachine.crash import Crash

_OTHER_LEFTOVERS = (0, 1)  # These stand in for whatever an unset temporary happens to hold.


class UnsetTemporaryOracle(Oracle):
    """This oracle reports a temporary that is read before it is set, but only if its value makes a difference."""

    rule = "unset-temporary"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        for read in execution.harness.unset_reads:
            yield Suspicion(self.rule, read, read.script)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        read = suspicion.subject
        assert isinstance(read, UnsetRead)
        room = harness.running.room_number
        usual = _observe(harness.running, crashed=False)
        others = [_observe_with(execution, read, value) for value in _OTHER_LEFTOVERS]
        changed = next((aspect for other in others for aspect in usual if other[aspect] != usual[aspect]), None)
        if changed is None:
            return None
        routines = harness.survey.program.routines(read.script).values()
        routine = next((str(routine) for routine in routines if read.offset in routine.code), "A routine")
        source = sources_of(harness.game).routine_at(read.script, read.offset)
        message = (
            f"{source or routine} in {harness.running.names.script(read.script)} reads its &tmp variable "
            f"{_temporary_name(source, read.temporary)} before setting it, and the leftover value changes {changed}"
        )
        return failure_of(
            execution,
            suspicion,
            room,
            message,
            identity=(read.script, routine, read.temporary),
            scene_log=_log_that_forbids(execution, read),
            crash_kind=FaultKind.FORBIDDEN_UNSET_READ,
            location=source.locate(read.offset) if source else None,
        )


def _temporary_name(source: RoutineSource | None, number: int) -> str:
    """This function returns a temporary's name, or else its number, counted from 1 as `ForbidUnset` counts."""
    for declared in source.temporaries if source else ():
        if declared.number <= number < declared.number + declared.size:
            return declared.name if declared.size == 1 else f"[{declared.name} {number - declared.number}]"
    return f"number {number + 1}"


def _observe_with(execution: Execution, read: UnsetRead, value: int) -> dict[str, object]:
    """This function plays an execution again with another value in the temporary, and observes how it ends."""
    harness = execution.harness
    harness.rewind(execution.start)
    harness.unset_values[read] = value
    try:
        execution.played.perform(harness.running)
    except Sci0Error as error:
        return _observe(harness.running, crashed=isinstance(error, Crash))
    return _observe(harness.running, crashed=False)


def _observe(running: RunningGame, crashed: bool) -> dict[str, object]:
    """This function returns what a player could notice of the game's state, the gravest first.

    Each key is a phrase, such as "which room comes next", with which a failure's message can end.
    """
    return {
        "whether the game crashes": crashed,
        "which room comes next": running.room_number,
        "what the game says": [entry.texts for entry in running.transcript.entries if isinstance(entry, Dialog)],
        "what is on the screen": running.kernel.graph.screen[VISUAL].tobytes(),
        "the game's globals": running.globals.values(),
    }


def _log_that_forbids(execution: Execution, read: UnsetRead) -> InputLog:
    """This function returns the execution's input log with a `ForbidUnset` added, so that `read` fails the scene.

    That action covers all of a script's routines, so it goes as late as it can: just before the action that reads.
    """
    harness = execution.harness
    harness.rewind(execution.start)
    before = InputLog()
    for action in execution.played:
        action.perform(harness.running)
        if read in harness.unset_reads:
            break
        before.append(action)
    ban = ForbidUnset(read.script, read.temporary + 1)
    return execution.earlier + before + [ban] + execution.played[len(before) :]
