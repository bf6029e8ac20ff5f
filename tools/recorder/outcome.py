"""How a scene went, on Sierra's interpreter or on ours, in a form that can be compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from sci0 import Engine
from sci0.authoring.runner.regression import digests_of
from sci0.formats.expected import Expected
from sci0.pmachine.crash import Crash
from tools.recorder.recording import Recorder

_REWORDED = {"Kernal entry # too large": "Kernel entry # too large", "Can't open window": "Out of heap space"}


@dataclass
class Outcome:
    shown: Expected
    death: str = ""
    tick: int = 0  # of the death

    def __str__(self) -> str:
        return f"dies at tick {self.tick}: {self.death}" if self.death else "lives"

    def differences(self, ours: "Outcome") -> Iterator[str]:
        """The first of each kind, where this is Sierra's."""
        for label, digests in self.shown.snapshots.items():
            if wrong := [name for name in digests if digests[name] != ours.shown.snapshots.get(label, {}).get(name)]:
                yield f"Snapshot {label!r} differs on {', '.join(wrong)}."
                break
        for number, (wanted, got) in enumerate(zip_longest(self.shown.log, ours.shown.log), 1):
            if wanted != got:
                yield f"Log line {number} is {wanted} on Sierra's, and {got} on sci0."
                break
        if (self.tick, bool(self.death)) != (ours.tick, bool(ours.death)) or not same_cause(self.death, ours.death):
            yield f"Sierra's {self}; sci0 {ours}"


def same_cause(sierras: str, ours: str) -> bool:
    """sci0's explanation begins with the interpreter's own words, where it has any, and has its own details."""
    kind, _, words = sierras.partition(": ")
    gist = re.split(r": | hit return|[.!]$", words)[0]
    return kind in ("crash", "hang") or _REWORDED.get(gist, gist).lower() in ours.lower()


def play_sierras(recorder: Recorder) -> Outcome:
    shown, sierra = recorder.play().expected, recorder.interpreter
    return Outcome(shown) if sierra.ending in ("", "quit") else Outcome(shown, sierra.ending, sierra.ticks)


def play_ours(engine: Engine) -> Outcome:
    death = ("", 0)
    try:
        engine.run()
    except Crash as crash:
        death = crash.cause, crash.tick
    return Outcome(Expected({label: digests_of(each) for label, each in engine.snapshots.items()}, engine.log), *death)
