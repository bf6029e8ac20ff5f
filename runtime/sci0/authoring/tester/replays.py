"""This module plays a part of the past again, with listeners on, so that nothing need be logged in advance.

The past has two parts. The time line is replayed on the author's own game, from a checkpoint. The start before it has
no checkpoints, so it is replayed from its beginning on a game of its own. Such a game cannot be paused, because the
start runs it to the end in one go. To stop it at an instruction, the replay abandons it there, and the game can then be
looked at but never run on.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NoReturn, TypeVar

from sci0.authoring.debugger.execution_point import END_OF_TICK, ExecutionPoint
from sci0.authoring.debugger.stack import StackCopy, next_instruction
from sci0.authoring.tester.start import Startup
from sci0.authoring.tester.timeline import Timeline
from sci0.driver.running_game import RunningGame
from sci0.pmachine.hooks import Writer

T = TypeVar("T")


class _ReplayAbandoned(Exception):
    """This exception carries a replay of the start out of the interpreter."""


class Replay:
    """A replay is one playing of the past. Hooks that a listener adds to `hooks` are taken off at its end."""

    def __init__(self, running: RunningGame, timeline: Timeline | None, until: ExecutionPoint) -> None:
        self.running = running
        self.hooks = ExitStack()
        self.until = until
        self.is_done: Callable[[], bool] = lambda: False  # a listener that has heard enough may say so here
        self.abandoned_at: tuple[ExecutionPoint, StackCopy] | None = None
        self._timeline = timeline

    @property
    def point(self) -> ExecutionPoint:
        """This is where the replay is now."""
        if self._timeline:
            return self._timeline.point
        return ExecutionPoint(False, self.running.now, self.running.hooks.steps)

    @property
    def is_acting(self) -> bool:
        """A replay is acting while it plays one of the author's own actions."""
        return self._timeline is not None and self._timeline.is_acting

    def abandon(self) -> NoReturn:
        """This method leaves a replay of the start just where it is. A listener of instructions calls it."""
        machine = self.running.machine
        self.abandoned_at = self.point, StackCopy(machine, next_instruction(machine))
        raise _ReplayAbandoned


def replay_timeline(timeline: Timeline, first_tick: int, until: ExecutionPoint, listen: Callable[[Replay], T]) -> T:
    """This function has a listener hear the time line from the beginning of a tick, and leaves the game at `until`."""
    timeline.go_to_before(first_tick)
    replay = Replay(timeline.running, timeline, until)
    with replay.hooks:
        listener = listen(replay)
        timeline.run_to_point(until, lambda: replay.is_done())
        replay.running.hooks.notice_changes(Writer.OUTSIDE)
    return listener


def replay_start(timeline: Timeline, until: ExecutionPoint | None, listen: Callable[[Replay], T]) -> tuple[T, Replay]:
    """This function has a listener hear the start, as far as `until` or else to its end."""
    until = until or ExecutionPoint(False, timeline.first_tick)
    heard: list[tuple[T, Replay]] = []

    def prepare(running: RunningGame) -> None:
        replay = Replay(running, None, until)
        running.hooks.count_steps()
        if until.step != END_OF_TICK:
            running.hooks.at_step(until.step, replay.abandon)
        heard.append((listen(replay), replay))

    with suppress(_ReplayAbandoned):
        startup = Startup(timeline.start, timeline.game, prepare)
        last_tick = until.tick if until.step == END_OF_TICK and until.tick < timeline.first_tick else None
        if last_tick is None and timeline.scene_was_interrupted:
            last_tick = timeline.first_tick
        while not startup.is_finished and (last_tick is None or startup.running.now < last_tick):
            startup.tick()
        startup.running.hooks.notice_changes(Writer.OUTSIDE)
    return heard[0]
