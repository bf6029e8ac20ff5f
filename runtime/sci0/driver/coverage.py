"""Which of a game's instructions have run, which of its Said specs have matched, and how low its heap has been."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Sentence
from sci0.formats.words import word
from sci0.pmachine import registers as r
from sci0.pmachine.memory import SEGMENT
from sci0.pmachine.objects import CODE
from sci0.pmachine.watching import EXCUSED, RAN, READS_UNSET, UNSET, run_watched


@dataclass
class Coverage:
    code: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # by script, a bit for each offset
    specs: set[tuple[int, int]] = field(default_factory=set)  # script and offset
    lowest_heap: dict[int, int] = field(default_factory=dict)  # by room

    def has_run(self, script: int, offset: int) -> bool:
        return offset >= 0 and bool(self.code.get(script, 0) >> offset & 1)

    def add(self, other: "Coverage") -> "Coverage":
        """Returns what was new."""
        news = Coverage(specs=other.specs - self.specs)
        self.specs |= other.specs
        for script, offsets in other.code.items():
            if fresh := offsets & ~self.code[script]:
                news.code[script] = fresh
                self.code[script] |= fresh
        for room, free in other.lowest_heap.items():
            if free < self.lowest_heap.get(room, SEGMENT):
                self.lowest_heap[room] = news.lowest_heap[room] = free
        return news


class UnsetRead(NamedTuple):
    script: int
    offset: int  # of the instruction
    temporary: int  # counted from 0


class Watcher:
    """Has a game run by the watched loop, which is slower and changes nothing."""

    def __init__(self, live: RunningGame) -> None:
        self.live, self.machine = live, live.machine
        self.marks: Pixels = np.zeros((3, SEGMENT), np.uint8)
        self.found = Coverage()
        # Told of each read of an unset temporary. It may give a value to be read in place of what lies there.
        self.on_unset: Callable[[UnsetRead], int | None] = lambda read: None
        self._loop, self._entries = run_watched.compiled, len(live.transcript.entries)
        self.machine.run = self._run
        for name in ("DisposeScript", "RestartGame", "RestoreGame"):
            self.machine.watch(name, lambda *_: self._collect(), early=True)

    @classmethod
    def of(cls, live: RunningGame) -> "Watcher":
        """The one that it has, or else a new one."""
        known = getattr(live.machine.run, "__self__", None)
        return known if isinstance(known, cls) else cls(live)

    def _run(self, memory: Pixels, cpu: r.Registers) -> int:
        while (stop := self._loop(self.marks, memory, cpu)) == READS_UNSET:
            pc, address, first = (self.machine.registers[it] for it in (r.PC, r.CULPRIT, r.TEMPORARIES))
            place = self.live.names.script_at(pc)
            value = self.on_unset(UnsetRead(*place, word(address - first) // 2)) if place else None
            if value is None:
                self.marks[EXCUSED, pc] = 1
            else:
                self.machine.heap.set_word(address, value)
        return stop

    def _collect(self) -> None:
        """Before a script leaves the heap. A mark counts only if its instruction still lies there."""
        heap, visit = self.machine.heap, self.live.visit
        ran = (self.marks[RAN] != 0) & (self.marks[RAN] ^ 0xFF == heap.array[:SEGMENT])
        for number, node in self.machine.scripts.loaded():
            if base := heap.word(node + CODE):
                bits = np.packbits(ran[base : base + heap.size_of(base)], bitorder="little")
                self.found.code[number] |= int.from_bytes(bits.tobytes(), "little")
        self.marks[RAN] = self.marks[EXCUSED] = 0
        self.found.add(Coverage(lowest_heap={visit.room: visit.lowest_heap} if visit and visit.cycles else {}))

    def take(self) -> Coverage:
        """What has been reached since the last time."""
        self._collect()
        entries = self.live.transcript.entries
        matches = (match for each in entries[self._entries :] if isinstance(each, Sentence) for match in each.matches)
        found, self.found = self.found, Coverage()
        found.specs = {(match.script, match.offset) for match in matches if match.script is not None}
        self._entries = len(entries)
        return found

    def excuse_none(self) -> None:
        """Have `on_unset` told again of the reads that it has let pass."""
        self.marks[EXCUSED] = 0

    def forget(self) -> None:
        """After the game has gone back in time."""
        self.marks[RAN] = self.marks[UNSET] = self.marks[EXCUSED] = 0
        self.found, self._entries = Coverage(), len(self.live.transcript.entries)
