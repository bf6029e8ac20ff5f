"""This module remembers which input led on from a room of a game's opening, so that the others need not be tried again.

A try that fails is rewound, so leaving it out changes nothing, provided that it would fail again. A run is
deterministic, so that is certain if the search starts from the same state, and every resource and file that it went on
to read is the same. An answer is therefore kept under a digest of the state, with a digest of what was read. An author
who edits any other room still gets the quick start.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypedDict

from sci0.cache_files import digest_of, read_cache, version_of_our_code, write_cache
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.errors import Sci0Error
from sci0.formats.vocab import Vocab
from sci0.pmachine.hunk import memory_needs

_CACHE = "openings"
_MOST_KEPT = 200  # rooms of openings; the oldest go first
_SAVED_GAME = re.compile(r"\.[0-9]{3}$")  # the end of such a file's name
_DECIDING_PACKAGES = ("formats", "graphics", "analysis", "kernel", "pmachine", "driver")


class _RememberedRoom(TypedDict):
    """This is the cache's entry for one room of an opening."""

    failures: int  # how many inputs failed before one led on, or all of them if none did
    room_named: int | None  # what a try typed when the game asked for a room's number
    files: list[str]  # those that the game has looked for in its folder
    resources: list[tuple[str, int]]  # those that it has asked for, by kind and number
    digest: str  # of those files and resources


class OpeningMemory:
    """This is the memory of one search, which begins at `start`. `context` is whatever else the search goes by."""

    def __init__(self, running: RunningGame, start: GameCheckpoint, context: object) -> None:
        self._running = running
        state = start.checkpoint
        files = (value for value in state.shared if isinstance(value, bytes))
        code = version_of_our_code(_DECIDING_PACKAGES)
        self._key = digest_of(code, repr(context).encode(), state.state, *state.buffers, *files).hex()

    def failures(self, room_to_name: Callable[[], int]) -> int:
        """This method returns how many of the first inputs are known to fail.

        `room_to_name` returns what a try would now answer if the game asked for a room's number.
        """
        known: _RememberedRoom | None = read_cache(_CACHE).get(self._key)
        with suppress(Sci0Error):
            if (
                known
                and known["digest"] == self._digest(known["files"], known["resources"])
                and (known["room_named"] is None or known["room_named"] == room_to_name())
            ):
                return known["failures"]
        return 0

    def remember(self, failures: int, room_named: int | None) -> None:
        """This method notes how many inputs failed.

        It notes nothing if the game has read a saved game, since restoring one depends on scripts that are not loaded.
        """
        game = self._running.game
        files = game.data_files_asked_for
        if any(_SAVED_GAME.search(name) and game.data_file(name) for name in files):
            return
        resources = sorted({*self._running.machine.hunk.asked_for, ("vocab", int(Vocab.SELECTORS))})
        with suppress(Sci0Error):
            room: _RememberedRoom = {
                "failures": failures,
                "room_named": room_named,
                "files": files,
                "resources": resources,
                "digest": self._digest(files, resources),
            }
            write_cache(_CACHE, read_cache(_CACHE) | {self._key: room}, _MOST_KEPT)

    def _digest(self, files: list[str], resources: list[tuple[str, int]]) -> str:
        contents = repr([self._running.game.data_file(name) for name in files]).encode()
        return digest_of(contents, *(self._as_loaded(kind, number) for kind, number in resources)).hex()

    def _as_loaded(self, kind: str, number: int) -> bytes:
        """A resource matters by its bytes, and by the memory that it takes, which differs for a patch file."""
        game = self._running.game
        if not game.has(kind, number):
            return b""
        data = game.read(kind, number)
        return repr(memory_needs(game.resource(kind, number), data)).encode() + data
