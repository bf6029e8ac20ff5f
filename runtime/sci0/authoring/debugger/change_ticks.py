"""This module remembers the tick on which each word of a game's memory last changed.

That tick tells a replay where to look, so finding the line that made a change takes as long after an hour of play as
after a minute. The memory is only compared between ticks, which takes about ten microseconds and leaves the
interpreter's loop alone. A change that is undone within its own tick is therefore not seen here.
"""

import zlib
from typing import NamedTuple

import numpy as np

from sci0.driver.running_game import RunningGame
from sci0.pmachine.memory import SEGMENT

NOT_YET = -1  # the tick of whatever has not changed since the record began
_FASTEST = 1  # zlib's level of compression


class ChangeTicksCheckpoint(NamedTuple):
    """This is what a rewind must put back of the record."""

    ticks: bytes  # compressed
    load_ticks: dict[int, int]


class ChangeTicks:
    """This class records the tick of each word's last change since it was made. `note` brings it up to date."""

    def __init__(self, running: RunningGame) -> None:
        self._running = running
        self._words = running.heap.array[:SEGMENT].view(np.uint16)
        self._last_seen = self._words.copy()
        self._ticks = np.full(len(self._words), NOT_YET, np.int32)
        self._load_ticks: dict[int, int] = {}  # by script
        running.hooks.on_script_load(lambda load: self._load_ticks.update({load.script: running.now}))

    def note(self) -> None:
        """This method gives the present tick to all that has changed since it was last called."""
        changed = (self._words != self._last_seen).nonzero()
        self._ticks[changed] = self._running.now
        self._last_seen[changed] = self._words[changed]

    def forget(self) -> None:
        """This method begins the record again."""
        self._last_seen[:] = self._words
        self._ticks[:] = NOT_YET
        self._load_ticks = {}

    def of_word(self, address: int) -> int:
        return int(self._ticks[address // 2])

    def of_words(self, address: int, count: int) -> list[int]:
        ticks: list[int] = self._ticks[address // 2 :][:count].tolist()
        return ticks

    def of_load(self, script: int) -> int:
        """This method returns the tick on which a script was last loaded."""
        return self._load_ticks.get(script, NOT_YET)

    def checkpoint(self) -> ChangeTicksCheckpoint:
        self.note()
        return ChangeTicksCheckpoint(zlib.compress(self._ticks.data, _FASTEST), dict(self._load_ticks))

    def rewind(self, to: ChangeTicksCheckpoint) -> None:
        """This method puts the record back, after the game itself has been rewound."""
        self._ticks[:] = np.frombuffer(zlib.decompress(to.ticks), np.int32)
        self._last_seen[:] = self._words
        self._load_ticks = dict(to.load_ticks)
