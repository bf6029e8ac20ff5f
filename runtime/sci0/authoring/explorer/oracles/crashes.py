"""These oracles report a game that crashes or hangs."""

from collections.abc import Iterator

from sci0.analysis.locations import Location
from sci0.analysis.survey import Survey
from sci0.authoring.checks import blame
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Ending, Execution
from sci0.authoring.explorer.oracles.base import SURVIVES, Oracle, failure_of
from sci0.driver.input_log import InputLog
from sci0.kernel.faults import FaultKind
from sci0.pmachine.crash import Crash


def _crash_suspicion(crash: Crash) -> Suspicion:
    """This function returns the suspicion for a crash. Crashes that are the same bug get equal suspicions.

    One cause in one method is one bug, in whichever room it happens. Some causes have no method to blame.
    """
    if crash.kind is FaultKind.ENDLESS_LOOP:  # The loop is stopped at any place inside it.
        return Suspicion(EndlessLoopOracle.rule, crash.room)
    if crash.kind in (FaultKind.OUT_OF_HEAP, FaultKind.OUT_OF_HUNK):
        return Suspicion(CrashOracle.rule, (crash.kind, crash.room))
    if crash.kind is FaultKind.RESOURCE_NOT_FOUND:
        return Suspicion(CrashOracle.rule, (crash.kind, crash.subject))
    return Suspicion(CrashOracle.rule, (crash.kind, crash.subject, crash.innermost))


def _crash_message(crash: Crash, location: Location | None) -> str:
    """This function words a crash. It adds the line of the crash itself, if the finding points at another."""
    no_method_to_blame = (
        FaultKind.ENDLESS_LOOP,
        FaultKind.OUT_OF_HEAP,
        FaultKind.OUT_OF_HUNK,
        FaultKind.RESOURCE_NOT_FOUND,
    )
    reason = crash.reason.removesuffix(".")
    if crash.innermost is None or crash.kind in no_method_to_blame:
        return reason
    deepest = crash.innermost.location
    where = f", at {deepest.with_caveat}" if deepest and deepest != location else ""
    return f"{reason}. This happens in {crash.innermost.text}{where}"


def failure_of_opening(survey: Survey, crash: Crash) -> Failure:
    """This function returns the failure of a game that crashes before there is anything to explore."""
    suspicion = _crash_suspicion(crash)
    location = blame.line_of_crash(survey, crash)
    message = _crash_message(crash, location)
    return Failure(
        suspicion,
        suspicion.subject,
        crash.room or 0,
        message,
        InputLog(),
        (SURVIVES,),
        (),
        crash.kind,
        location=location,
    )


class CrashOracle(Oracle):
    """This oracle reports anything that ends Sierra's interpreter."""

    rule = "crash"
    ending = Ending.CRASHED

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        assert execution.crash
        suspicion = _crash_suspicion(execution.crash)
        if suspicion.rule == self.rule:
            yield suspicion

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        crash = execution.crash
        assert crash
        location = blame.line_of_crash(execution.harness.survey, crash)
        message = _crash_message(crash, location)
        return failure_of(execution, suspicion, crash.room or 0, message, crash_kind=crash.kind, location=location)


class EndlessLoopOracle(CrashOracle):
    """This oracle reports a script that never waits. Sierra's interpreter hangs there, and ours calls it a crash."""

    rule = "endless-loop"
