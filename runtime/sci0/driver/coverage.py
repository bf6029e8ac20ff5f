"""This module notes which of a game's instructions have run, which Said specs have matched and how low the heap was."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Sentence
from sci0.pmachine.objects import CODE


@dataclass
class Coverage:
    """Coverage records what some play has reached.

    It names code by script and offset, and not by address, so it is right wherever a script is loaded.
    """

    code: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # by script, a bit for each offset
    specs: set[tuple[int, int]] = field(default_factory=set)  # the script and offset of each Said spec that matched
    lowest_heap: dict[int, int] = field(default_factory=dict)  # by room, the fewest bytes that were free

    def has_run(self, script: int, offset: int) -> bool:
        return offset >= 0 and bool(self.code.get(script, 0) >> offset & 1)

    def add(self, other: "Coverage") -> "Coverage":
        """This method adds other coverage to this one, and returns the part of it that was new."""
        new = Coverage(specs=other.specs - self.specs)
        self.specs |= other.specs
        for script, offsets in other.code.items():
            if new_offsets := offsets & ~self.code[script]:
                new.code[script] = new_offsets
                self.code[script] |= new_offsets
        for room, free in other.lowest_heap.items():
            if room not in self.lowest_heap or free < self.lowest_heap[room]:
                self.lowest_heap[room] = new.lowest_heap[room] = free
        return new


class CoverageRecorder:
    """A recorder collects a running game's coverage. The game runs more slowly for it, but does just the same."""

    def __init__(self, running: RunningGame) -> None:
        self.running = running
        self._coverage = Coverage()
        self._first_entry = len(running.transcript.entries)  # `take` reads the transcript from here on.
        running.hooks.record_coverage()
        for call_that_unloads_scripts in ("DisposeScript", "RestartGame", "RestoreGame"):
            running.hooks.before_call(call_that_unloads_scripts, lambda _: self._collect())

    def take(self) -> Coverage:
        """This method returns what has been reached since the last call."""
        self._collect()
        coverage = self._coverage
        for entry in self.running.transcript.entries[self._first_entry :]:
            if isinstance(entry, Sentence):
                coverage.specs |= {(match.script, match.offset) for match in entry.matches if match.script is not None}
        self.forget()
        return coverage

    def peek(self) -> Coverage:
        """This method returns the code that has run since the last `take`, without taking it."""
        self._collect()
        return Coverage(dict(self._coverage.code))

    def forget(self) -> None:
        """This method drops the coverage that has not been taken. A caller must do so after a rewind."""
        self._coverage = Coverage()
        self._first_entry = len(self.running.transcript.entries)

    def _collect(self) -> None:
        """This method turns the addresses that have run into offsets, while their scripts are still loaded."""
        running = self.running
        executed = running.hooks.take_executed()
        for number, node in running.machine.scripts.loaded():
            if start := running.heap.word(node + CODE):
                bits = np.packbits(executed[start : start + running.heap.size_of(start)], bitorder="little")
                self._coverage.code[number] |= int.from_bytes(bits.tobytes(), "little")
        if running.visit and running.visit.cycles:
            self._coverage.add(Coverage(lowest_heap={running.visit.room: running.visit.lowest_heap}))
