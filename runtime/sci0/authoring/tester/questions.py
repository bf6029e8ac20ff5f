"""This module answers "why?" about the past of a time line, each time by a short replay.

The time line knows the tick on which each word last changed, and the transcript knows the tick of each dialog and
sentence. So an answer replays only from the checkpoint before that tick, however long the author has played. The game
is put back afterwards just as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

from sci0.authoring.debugger.execution_point import ExecutionPoint
from sci0.authoring.debugger.listings import CodeBrowser
from sci0.authoring.debugger.messages import MessageListener, MessageOrigin
from sci0.authoring.debugger.sentences import SentenceListener, SpecOutcome
from sci0.authoring.debugger.stack import StackCopy
from sci0.authoring.tester.replays import Replay, replay_start, replay_timeline
from sci0.authoring.tester.timeline import Timeline
from sci0.driver.running_game import RunningGame
from sci0.formats.script import OBJECT_MARK
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.pmachine.hooks import WordChange, Writer
from sci0.pmachine.objects import MARK
from sci0.pmachine.scripts import ScriptLoad

T = TypeVar("T")

# This much of the latest play is replayed, which also finds a change that was undone within its own tick.
_RECENT_TICKS = 5 * TICKS_A_SECOND


class ChangeCause(Enum):
    """A variable gets its value in one of these ways."""

    SCRIPT = auto()  # an instruction, or a kernel call that it made
    SOUND = auto()
    AUTHOR = auto()  # by typing a value, or by moving something with the mouse
    START = auto()  # by the tester as it set the game up, or by the scene that it played
    LOADED = auto()  # its script was loaded
    CLONED = auto()  # its object was made
    RESTORED = auto()  # it came with a saved game


@dataclass(frozen=True)
class LastChange:
    """This says how a word came by its value. The values are unsigned."""

    point: ExecutionPoint  # just after the change
    cause: ChangeCause
    old: int | None  # None if this is its first value
    new: int
    stack: StackCopy | None  # at the instruction that is responsible, if one is


@dataclass(frozen=True)
class WatchedWord:
    """This is a word on the heap, with the script and the object that it belongs to. A clone counts as script 0's."""

    script: int
    address: int | None  # None asks only when the script was loaded
    object_address: int | None = None

    @classmethod
    def at(cls, running: RunningGame, address: int, object_address: int | None = None) -> "WatchedWord":
        script, _ = running.names.script_at(address) or (0, 0)
        return cls(script, address, object_address)


class _ChangeListener:
    """This class keeps the last change that it hears of. A word's earlier life, in another object, does not count."""

    def __init__(self, replay: Replay, word: WatchedWord) -> None:
        self._replay = replay
        self._word = word
        self.points: list[ExecutionPoint] = []  # of all the changes that have not been rewound
        self.last: LastChange | None = None  # None too if the last one that was heard has been rewound
        hooks = replay.running.hooks
        replay.hooks.enter_context(hooks.count_steps())
        replay.hooks.enter_context(hooks.on_script_load(self._after_load))
        replay.hooks.enter_context(hooks.on_rewind(self._after_rewind))
        if word.address is not None:
            replay.hooks.enter_context(hooks.on_change(word.address, self._after_change))
        if word.object_address is not None:
            replay.hooks.enter_context(hooks.on_change(word.object_address + MARK, self._after_mark_change))

    def _after_change(self, change: WordChange) -> None:
        if self._replay.is_acting or change.writer is Writer.OUTSIDE:
            self._note(ChangeCause.AUTHOR if self._replay.point.on_timeline else ChangeCause.START, change.old)
        else:
            self._note(ChangeCause.SOUND if change.writer is Writer.SOUND else ChangeCause.SCRIPT, change.old)

    def _after_mark_change(self, change: WordChange) -> None:
        if change.new == OBJECT_MARK:
            self._note(ChangeCause.CLONED, None)

    def _after_load(self, load: ScriptLoad) -> None:
        if load.script == self._word.script:
            self._replay.running.hooks.notice_changes(Writer.SCRIPT)  # so that the load is the last thing heard
            self._note(ChangeCause.RESTORED if load.restored else ChangeCause.LOADED, None)

    def _note(self, cause: ChangeCause, old: int | None) -> None:
        running = self._replay.running
        point = self._replay.point
        if cause is ChangeCause.AUTHOR or self._replay.is_acting:
            point = ExecutionPoint(True, point.tick)
        if point.on_timeline and point > self._replay.until:
            return
        has_a_line = cause in (ChangeCause.SCRIPT, ChangeCause.LOADED, ChangeCause.CLONED)
        stack = StackCopy(running.machine, running.hooks.last_instruction) if has_a_line else None
        new = 0 if self._word.address is None else running.heap.word(self._word.address)
        self.points.append(point)
        self.last = LastChange(point, cause, old, new, stack)

    def _after_rewind(self) -> None:
        while self.points and self.points[-1].tick > self._replay.running.now:
            self.points.pop()
            self.last = None


class Questions:
    """This class asks questions of one time line, as it is at the point `now`."""

    def __init__(self, timeline: Timeline, now: ExecutionPoint) -> None:
        self._timeline = timeline
        self._now = now

    def last_change(self, word: WatchedWord, value: int, until: ExecutionPoint | None = None) -> LastChange | None:
        """This method finds the change that gave a word the `value` that it has now, or had at an earlier point.

        It returns None if the replay goes another way than the play did, as it may after a picture has been saved.
        """
        until = until or self._now
        change = self._on_timeline(word, until) if until.on_timeline else self._in_start(word, until)
        return change if change and change.new == value else None

    def load_of(self, script: int) -> LastChange | None:
        """This method finds out when a script was last loaded, and by which line."""
        return self.last_change(WatchedWord(script, None), 0)

    def _on_timeline(self, word: WatchedWord, until: ExecutionPoint) -> LastChange | None:
        timeline = self._timeline
        earlier_ticks = []

        def listen(replay: Replay) -> _ChangeListener:
            changes = timeline.changes
            changes.note()
            addresses = (word.address, word.object_address and word.object_address + MARK)
            earlier_ticks.append(max([changes.of_load(word.script), *map(changes.of_word, filter(None, addresses))]))
            return _ChangeListener(replay, word)

        with timeline.excursion(self._now):
            first_tick = max(until.tick - _RECENT_TICKS, timeline.first_tick)
            change = replay_timeline(timeline, first_tick, until, listen).last
            tick = earlier_ticks[0]
            if change is None and tick >= timeline.first_tick:
                until = min(until, ExecutionPoint(True, tick))
                return replay_timeline(timeline, timeline.tick_after_checkpoint(tick), until, listen).last
        return change or self._in_start(word, None)

    def _in_start(self, word: WatchedWord, until: ExecutionPoint | None) -> LastChange | None:
        listener, _ = replay_start(self._timeline, until, lambda replay: _ChangeListener(replay, word))
        if listener.last is None and listener.points:
            listener, _ = replay_start(
                self._timeline, listener.points[-1], lambda replay: _ChangeListener(replay, word)
            )
        return listener.last

    def message_origin(self, index: int, tick: int, code: CodeBrowser) -> MessageOrigin | None:
        """This method finds the line that printed a dialog, given its index in the transcript and its tick."""

        def listen(replay: Replay) -> MessageListener:
            replay.is_done = lambda: replay.running.now > tick
            return MessageListener(replay.running, index, replay.hooks)

        return self._hear(index, tick, listen).origin(code)

    def specs_tried(self, index: int, tick: int) -> SentenceListener:
        """This method listens to the game's response to a sentence, which may go on after a dialog has been closed."""

        def listen(replay: Replay) -> SentenceListener:
            listener = SentenceListener(replay.running, index, replay.hooks)

            def is_done() -> bool:
                is_claimed = any(spec.outcome is SpecOutcome.CLAIMED for spec in listener.tried)
                return replay.running.now > tick and (is_claimed or not replay.running.busy)

            replay.is_done = is_done
            return listener

        return self._hear(index, tick, listen)

    def _hear(self, index: int, tick: int, listen: Callable[[Replay], T]) -> T:
        """This method replays the part of the past in which an entry of the transcript was made."""
        timeline = self._timeline
        if not self._now.on_timeline or index < timeline.entries_in_start:
            return replay_start(timeline, None if self._now.on_timeline else self._now, listen)[0]
        with timeline.excursion(self._now):
            return replay_timeline(timeline, tick - 1, self._now, listen)
