"""This module describes how a scene went, on Sierra's interpreter or on ours, in a form that can be compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from sci0 import Engine
from sci0.authoring.runner.scene_test import digests_of
from sci0.formats.expected import Expected
from sci0.pmachine.crash import Crash
from tools.recorder.processor import EndingKind
from tools.recorder.recording import Recorder

# For these messages of Sierra's, sci0 uses other words.
_REWORDED = {"Kernal entry # too large": "Kernel entry # too large", "Can't open window": "Out of heap space"}


@dataclass
class SceneOutcome:
    """An outcome is what a scene showed and logged, and the crash that ended it, if there was one."""

    shown: Expected
    crash: str = ""  # the message
    tick: int = 0  # of the crash

    def __str__(self) -> str:
        return f"crashes at tick {self.tick}: {self.crash}" if self.crash else "does not crash"

    def differences(self, ours: "SceneOutcome") -> Iterator[str]:
        """This outcome is Sierra's. The method yields the first difference in the snapshots, the log and the ending."""
        for label, digests in self.shown.snapshots.items():
            if wrong := [name for name in digests if digests[name] != ours.shown.snapshots.get(label, {}).get(name)]:
                yield f"Snapshot {label!r} differs on {', '.join(wrong)}."
                break
        for number, (expected, actual) in enumerate(zip_longest(self.shown.log, ours.shown.log), 1):
            if expected != actual:
                yield f"Log line {number} is {expected} on Sierra's, and {actual} on sci0."
                break
        if (self.tick, bool(self.crash)) != (ours.tick, bool(ours.crash)) or not same_cause(self.crash, ours.crash):
            yield f"Sierra's {self}; sci0 {ours}"


def same_cause(sierras: str, ours: str) -> bool:
    """This function compares an `Interpreter.ending` with the reason that sci0 gives for a crash.

    That reason must hold the interpreter's own words, since users search for them. A hang or a wild jump has none.
    """
    kind, _, message = sierras.partition(": ")
    gist = re.split(r": | hit return|[.!]$", message)[0]
    return kind in (EndingKind.CRASH, EndingKind.HANG) or _REWORDED.get(gist, gist).lower() in ours.lower()


def play_sierras(recorder: Recorder) -> SceneOutcome:
    shown = recorder.play().expected
    sierra = recorder.interpreter
    return SceneOutcome(shown, sierra.ending, sierra.ticks) if sierra.crashed else SceneOutcome(shown)


def play_ours(engine: Engine) -> SceneOutcome:
    reason = ""
    tick = 0
    try:
        engine.run()
    except Crash as crash:
        reason = crash.reason
        tick = crash.tick
    digests = {label: digests_of(snapshot) for label, snapshot in engine.snapshots.items()}
    return SceneOutcome(Expected(digests, engine.log), reason, tick)
