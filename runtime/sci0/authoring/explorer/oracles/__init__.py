"""An oracle decides whether an execution shows a failure. Each rule of `sci0 explore` is one oracle.

An oracle works in two steps. `suspect` runs after every test case, so it must be quick, and may only look at the game.
`confirm` runs once for each new suspicion, and may play on and rewind as much as it likes. If the oracle `is_costly`,
that waits until the room's fuzzer has no goals left. Shrinking uses the same two steps to see whether a shorter input
log still fails, so an oracle keeps no state of its own.

To add a rule, write an `Oracle` in this package and put it in `ORACLES`. Its name also goes in `PLAY_RULES`, in
`checks/findings.py`, so that it can be silenced, and in the table of docs/explore.md.
"""

from contextlib import suppress

from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.oracles.answers import NoAnswerOracle, TwoAnswersOracle
from sci0.authoring.explorer.oracles.base import Oracle
from sci0.authoring.explorer.oracles.control import NoControlOracle
from sci0.authoring.explorer.oracles.crashes import CrashOracle, EndlessLoopOracle
from sci0.authoring.explorer.oracles.entrances import InAWallOracle
from sci0.authoring.explorer.oracles.heap import HeapLeakOracle, LowHeapOracle
from sci0.authoring.explorer.oracles.interruptions import InputInCutsceneOracle, TypingLeftOnOracle
from sci0.authoring.explorer.oracles.leftovers import LeftBehindOracle
from sci0.authoring.explorer.oracles.restoring import BadRestoreOracle
from sci0.authoring.explorer.oracles.rewards import GainedTwiceOracle, NotHeldOracle, ScoreTooHighOracle
from sci0.authoring.explorer.oracles.temporaries import UnsetTemporaryOracle
from sci0.errors import Sci0Error

ORACLES: dict[str, Oracle] = {
    oracle.rule: oracle
    for oracle in (
        CrashOracle(),
        EndlessLoopOracle(),
        NoControlOracle(),
        InAWallOracle(),
        HeapLeakOracle(),
        UnsetTemporaryOracle(),
        LowHeapOracle(),
        BadRestoreOracle(),
        GainedTwiceOracle(),
        ScoreTooHighOracle(),
        NotHeldOracle(),
        LeftBehindOracle(),
        InputInCutsceneOracle(),
        TypingLeftOnOracle(),
        NoAnswerOracle(),
        TwoAnswersOracle(),
    )
}


def suspicions_of(execution: Execution) -> list[Suspicion]:
    """This function returns what the oracles suspect of an execution that has just ended.

    Each oracle is asked only about the kind of ending that it deals with, such as a crash.
    """
    suspicions: list[Suspicion] = []
    for oracle in ORACLES.values():
        if oracle.ending is execution.ending:
            with suppress(Sci0Error):  # A script may have damaged what the oracle looks at.
                suspicions += oracle.suspect(execution)
    return suspicions


def confirm(execution: Execution, suspicion: Suspicion) -> Failure | None:
    """This function asks a suspicion's oracle to confirm it, and returns the failure or None.

    If the game crashes or an action fails while the oracle plays on, the suspicion counts as groundless.
    """
    try:
        return ORACLES[suspicion.rule].confirm(execution, suspicion)
    except Sci0Error:
        return None
