"""While nobody touches the window, a game runs some seconds ahead, and its frames and its sound wait for their time.

A game cycle that follows a sleep takes two or three times as long as one that follows another cycle, because the
processor has lost its caches meanwhile. So the cycles of a few seconds cost far less when they are run in one go.

This changes nothing in the game. A run is deterministic, so without input those ticks are the ones that would have
come anyway. When there is input, the game is rewound to the checkpoint from which it ran ahead, and is replayed up to
the tick that is on view. The input therefore reaches the game at the same tick as it would have otherwise.

A rewind cannot take back what has happened outside the game. So the game never runs ahead through a tick that uses the
disk, logs a message, moves the mouse, crashes or quits. Such a tick is left to run when it is due.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.images import Frame
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.adlib import RegisterWrite

if TYPE_CHECKING:
    from sci0.driver.running_game import GameCheckpoint, RunningGame

_MOST_TICKS = 5 * TICKS_A_SECOND  # The game runs so far from one checkpoint. The frames then take at most 20 MB.
_MOST_SECONDS_OF_WORK = 0.03  # It stops sooner after this much work, since input may have to wait for a replay of it.
_SECONDS_BETWEEN_CHECKPOINTS = 1  # Otherwise a game that keeps being stopped would waste much more than it saves.

_DISK_CALLS = ("FOpen", "FPuts", "FGets", "ValidPath", "GetSaveFiles", "SaveGame", "CheckSaveGame", "RestoreGame")


class PreparedTick(NamedTuple):
    """This is what the player sees and hears in a tick that has been run ahead of its time."""

    frame: Frame  # While no pixel changes, the ticks share one frame.
    version: int  # This is the engine's `version` when the frame's pixels last changed.
    writes: list[RegisterWrite]


class _CannotRunAhead(Exception):
    """The game was about to do something that a rewind could not take back."""


class RunAhead:
    """A RunAhead runs an engine's game ahead of the tick that is on view.

    The game is always as many ticks ahead as there are in `prepared`. While there are any, the caller takes its ticks
    from `take_tick` and its frame from `on_view`, and must call `rewind` before it gives the engine any input.
    """

    on_view: PreparedTick  # It means nothing while no ticks are prepared.

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.prepared: deque[PreparedTick] = deque()
        self._checkpoint: GameCheckpoint | None = None
        self._next_checkpoint_time = 0.0  # No checkpoint is taken before this time.
        self._ticks_run = 0  # These have been run since the checkpoint.
        self._seconds_left = 0.0  # So much more work may be done from the checkpoint.

    def run(self, deadline: float) -> None:
        """This method runs the game further ahead, if it may, until a time of `time.perf_counter`."""
        if not self.prepared:
            self._start()
        if self._seconds_left <= 0:
            return
        running = self._engine.stage.require_game()
        began = time.perf_counter()
        deadline = min(deadline, began + self._seconds_left)
        try:
            with _isolated(running):
                while self._ticks_run < _MOST_TICKS and time.perf_counter() < deadline:
                    self._prepare_tick(running)
        except (_CannotRunAhead, Sci0Error):
            self._replay(self._ticks_run)
        self._seconds_left -= time.perf_counter() - began
        if self._ticks_run == _MOST_TICKS:
            self._seconds_left = 0

    def _start(self) -> None:
        """This method takes a checkpoint at the tick that is on view, if the game may run ahead from there."""
        engine = self._engine
        self._checkpoint = None
        self._ticks_run = 0
        self._seconds_left = 0
        if engine.running and engine.game_plays_alone and time.perf_counter() >= self._next_checkpoint_time:
            self._checkpoint = engine.running.checkpoint(with_hunk_contents=True)
        if self._checkpoint:
            self._seconds_left = _MOST_SECONDS_OF_WORK
            self._next_checkpoint_time = time.perf_counter() + _SECONDS_BETWEEN_CHECKPOINTS
            self.on_view = PreparedTick(engine.frame(), engine.version, [])

    def _prepare_tick(self, running: "RunningGame") -> None:
        """This method runs one tick, and keeps its sound. It keeps a new frame only if a pixel has changed."""
        frame, version, _ = self.prepared[-1] if self.prepared else self.on_view
        pointer = running.events.pointer
        runs_scripts = not running.idle_ticks
        running.tick()
        if running.has_quit or running.events.pointer != pointer:
            raise _CannotRunAhead
        if runs_scripts and self._engine.version != version:
            new_frame = self._engine.frame()
            if (new_frame.pixels != frame.pixels).any():
                frame, version = new_frame, self._engine.version
        self.prepared.append(PreparedTick(frame, version, list(chain.from_iterable(running.sound.take_writes()))))
        self._ticks_run += 1

    def take_tick(self) -> list[RegisterWrite]:
        """This method puts the next of the prepared ticks on view, and returns its writes to the AdLib."""
        self.on_view = self.prepared.popleft()
        return self.on_view.writes

    def idle_ticks(self, most: int) -> int:
        """This method returns how many of the next ticks, up to `most`, are known to show nothing new."""
        idle = 0
        for tick in islice(self.prepared, most):
            if tick.frame is not self.on_view.frame:
                break
            idle += 1
        return idle

    def rewind(self) -> None:
        """This method takes the game back to the tick that is on view, and drops the later ones."""
        if self.prepared:
            self._replay(self._ticks_run - len(self.prepared))
            self.prepared.clear()

    def _replay(self, ticks: int) -> None:
        """This method takes the game to so many ticks after the checkpoint, from where it then runs no further."""
        assert self._checkpoint
        running = self._engine.stage.require_game()
        running.rewind(self._checkpoint)
        for _ in range(ticks):
            running.tick()
        running.sound.take_writes()  # These were taken when the ticks were first run.
        self._seconds_left = 0


@contextmanager
def _isolated(running: "RunningGame") -> Iterator[None]:
    """Within this context, the game raises `_CannotRunAhead` just before it would use the disk or log anything."""

    def refuse(_: object) -> NoReturn:
        raise _CannotRunAhead

    def pass_only_other_threads(record: logging.LogRecord) -> bool:
        if record.thread == our_thread:
            refuse(record)
        return True

    our_thread = threading.get_ident()
    logger = logging.getLogger("sci0")
    with ExitStack() as stack:
        for name in _DISK_CALLS:
            stack.enter_context(running.hooks.before_call(name, refuse))
        logger.addFilter(pass_only_other_threads)
        stack.callback(logger.removeFilter, pass_only_other_threads)
        yield
