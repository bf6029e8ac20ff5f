"""The time line plays one run of a game, and can go back to any tick of it.

A game is deterministic: the same start and the same actions on the same ticks always give the same game. So the time
line stores no frames. It keeps the author's actions in an input log, and takes a checkpoint every ten seconds. To go to
a tick, it rewinds to the last checkpoint before that tick and replays the log from there. When the checkpoints take too
much memory, it drops the one that leaves the smallest gap; every tick can still be reached, by a longer replay.

Going back forgets nothing. As the game runs on from an earlier tick, the rest of the log is replayed, and only a new
action cuts it off. There is one path into the game for both cases: a new action is added to the log, and is then played
from the log. Actions are only ever played between two ticks, never during a transition.

A replay uses the newest pictures, views and texts, and not those that the author first played with. That is on purpose:
the author can go back, move a wall, and watch the same walk again. Scripts are different, because a checkpoint holds
their compiled code. A recompile therefore starts a new time line, as Re-enter, Restart and choosing a room do.

A time line that starts with a scene includes the scene's ticks, so that the author can step back from where it failed.
A scene cannot be resumed half way, so those ticks have no checkpoints, and are reached by playing the scene again.

The debugger can pause the game in the middle of a tick, and go to any instruction of one. It also makes excursions into
the past to answer questions, which leave no trace.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from sci0.authoring.debugger.change_ticks import ChangeTicks, ChangeTicksCheckpoint
from sci0.authoring.debugger.execution_point import END_OF_TICK, ExecutionPoint
from sci0.authoring.tester.repaint import ScriptArt, can_repaint, repaint, show_change
from sci0.authoring.tester.start import Start, Startup
from sci0.driver.actions import InstantAction, MoveActor, MoveMouse, SendMessage, Wait
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.errors import ActionFailed, Sci0Error
from sci0.formats.game import Game
from sci0.graphics.planes import Point
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.pmachine.hooks import Writer

MOST_CHECKPOINT_BYTES = 32 << 20  # for all of them together; in a large game that is about an hour's worth
_CHECKPOINT_TICKS = 10 * TICKS_A_SECOND  # replaying so many ticks takes well under the 200 ms that a rewind may take
_LONGEST_MENU_TICKS = 60 * TICKS_A_SECOND  # an open menu allows no checkpoint, so the clock stops after this long

_tick_of = attrgetter("tick")


class WaitingFor(Enum):
    """These are the kinds of input that the game can be waiting for. They decide what a key or a click means."""

    NOTHING = auto()  # the game is running
    DISMISSAL = auto()  # a dialog is open that only wants to be closed
    CHOICE = auto()  # a menu is open, or a dialog with buttons or an edit field


class PlayerState(NamedTuple):
    """This is the player's situation at the end of a tick. "Keep as test" needs it to tell what the keys were for."""

    room: int
    position: Point | None  # the ego's, or None while the player cannot walk it
    is_walking: bool
    waiting_for: WaitingFor


class StateChange(NamedTuple):
    """This is the player's state from some tick on. The state is noted only on the ticks on which it changes."""

    tick: int
    state: PlayerState


class _LogPosition(NamedTuple):
    """A position says how many entries of the input log have been played, and the tick that their waits lead to."""

    entries: int
    tick: int


@dataclass(frozen=True)
class _TimelineCheckpoint:
    """This is a checkpoint of the game, with all else that the time line must put back."""

    tick: int
    game: GameCheckpoint
    script_art: bytes
    changes: ChangeTicksCheckpoint
    log_position: _LogPosition
    painted_art_version: int


def _bytes_held(checkpoints: list[_TimelineCheckpoint]) -> int:
    """This function adds up the memory of some checkpoints. What they share, such as the vocabulary, counts once."""
    sizes: dict[int, int] = {}
    for checkpoint in checkpoints:
        machine = checkpoint.game.checkpoint
        parts = (machine.state, *machine.buffers, *machine.shared, checkpoint.script_art, checkpoint.changes.ticks)
        sizes |= {id(part): len(part) for part in parts if isinstance(part, bytes)}
    return sum(sizes.values())


class Timeline:
    """A time line holds a running game and its past. Making one plays the start, and raises if that is bad input."""

    def __init__(self, start: Start, game: Game) -> None:
        self.start = start
        self.game = game
        self.state_changes: list[StateChange] = []
        self.scene_was_interrupted = False  # the author went back into the scene, and took over from it
        self.is_acting = False  # an action is being played, or new art is being painted
        self._log = InputLog()
        self._queued: list[InstantAction] = []  # these are not in the log yet
        self._checkpoints: list[_TimelineCheckpoint] = []
        self._step_checkpoint: _TimelineCheckpoint | None = None  # just before the tick in which the author steps
        self._first_step_of_tick = 0  # as `Hooks.steps` counts
        self._art_version = 0  # this counts the saves that changed how the room looks
        self._scene_ticks: list[int] = []  # those that can be gone to; EnterRoom passes others unseen

        self._start_game()
        while not self._startup.is_finished:
            self._scene_ticks.append(self.now)
            self._tick_scene()
        self.first_tick = self.now  # the author's play begins here
        self._last_tick = self.now
        self._played = _LogPosition(0, self.now)
        # A dialog that is open as the author's play begins belongs to that play.
        transcript = self.running.transcript
        self.entries_in_start = len(transcript.entries)
        self.first_transcript_entry = len(transcript.entries) - (1 if transcript.modal else 0)
        self._note_state()
        self._checkpoint_if_due()

    def _start_game(self) -> None:
        self._startup = Startup(self.start, self.game, self._prepare_game)
        self.running = self._startup.running
        self.crash: Sci0Error | None = self._startup.crash
        self._painted_art_version = self._art_version
        self.changes = ChangeTicks(self.running)

    def _prepare_game(self, running: RunningGame) -> None:
        running.sound.turn_on_output()
        self._script_art = ScriptArt(running)

    def _tick_scene(self) -> None:
        self._startup.tick()
        self.crash = self._startup.crash
        if self.scene_was_interrupted and self.now >= self.first_tick:
            self._startup.finish()
        if self._startup.is_finished:
            self.changes.forget()

    # Where the game is on the time line

    @property
    def now(self) -> int:
        """This is the game's own clock, which also counts the unseen ticks of its opening."""
        return self.running.now

    @property
    def point(self) -> ExecutionPoint:
        """This is the next instruction. It is known only if `Hooks.steps` has been counting since the tick began."""
        return ExecutionPoint(True, self.now, self.running.hooks.steps - self._first_step_of_tick)

    @property
    def can_pause(self) -> bool:
        """The game can pause except in a scene or an action, neither of which can be left half way."""
        return self._startup.is_finished and not self.is_acting

    @property
    def _earliest_tick(self) -> int:
        return self._scene_ticks[0] if self._scene_ticks else self.first_tick

    @property
    def position(self) -> int:
        """The position counts ticks from the beginning of the time line."""
        return self.position_of(self.now)

    def position_of(self, tick: int) -> int:
        return tick - self._earliest_tick

    @property
    def length(self) -> int:
        """The length is the last position that has been played."""
        return self._last_tick - self._earliest_tick

    @property
    def is_replaying(self) -> bool:
        return self.now < self._last_tick or (self.running.mid_tick and self._played.entries < len(self._log))

    @property
    def game_has_ended(self) -> bool:
        return self.crash is not None or self.running.has_quit

    @property
    def start_problem(self) -> Sci0Error | None:
        """This is the error, if any, that cut the game's start-up short, such as a failed Assert in the start scene."""
        return self._startup.problem

    @property
    def played_log(self) -> InputLog:
        """This is the input log from `first_tick` up to the tick on view."""
        return self._log[: self._played.entries]

    # Playing

    def perform(self, action: InstantAction) -> None:
        """This method plays a new action of the author's. Whatever was played after this tick before is forgotten."""
        if self.game_has_ended:
            return
        self._forget_future()
        self._queued.append(action)
        self._between_ticks()

    def move_mouse(self, move: MoveMouse) -> None:
        """This method queues a move of the mouse for the next tick, unless the log is being replayed.

        Only the last of several moves in a row is kept, since some mice report a thousand a second.
        """
        if self.is_replaying or self.game_has_ended:
            return
        if self._queued and isinstance(self._queued[-1], MoveMouse):
            self._queued.pop()
        self._queued.append(move)

    def tick(self) -> None:
        if self._queued:
            self._between_ticks()
        if not self.is_stopped:
            self._advance()

    @property
    def is_stopped(self) -> bool:
        """This property says whether the time line's clock has stopped.

        It stops when the game ends. It also stops in a menu that is left open, until the next action.
        """
        if self.game_has_ended:
            return True
        last_checkpoint = self._checkpoints[-1].tick if self._checkpoints else self.first_tick
        idle_ticks = self.now - max(last_checkpoint, self._played.tick)
        return idle_ticks > _LONGEST_MENU_TICKS and not self.is_replaying and self.running.busy

    def _advance(self) -> None:
        runs_scripts = self.running.idle_ticks == 0
        if not self.running.mid_tick:
            self._first_step_of_tick = self.running.hooks.steps
        try:
            if self._startup.is_finished:
                self.running.tick()
            else:
                self._tick_scene()
        except Sci0Error as crash:
            self.crash = crash
        if runs_scripts:
            self.changes.note()
        self._between_ticks()
        if self.now >= self._last_tick and self._startup.is_finished:
            self._last_tick = self.now
            if runs_scripts:
                self._note_state()
        self._checkpoint_if_due()

    def _between_ticks(self) -> None:
        """This method does all that comes from outside the game: it paints new art, and plays the actions now due."""
        if self.game_has_ended or self.running.mid_tick:
            return
        self.is_acting = True
        try:
            if self._painted_art_version != self._art_version and can_repaint(self.running):
                self._painted_art_version = self._art_version
                repaint(self.running, self._script_art)
                self._note_outside_changes()
            if self._queued:
                for action in (Wait(self.now - self._played.tick), *self._queued):
                    self._log.append(action)
                self._queued = []
            self._play_log()
        except Sci0Error as crash:
            self.crash = crash
        finally:
            self.is_acting = False

    def _note_outside_changes(self) -> None:
        self.changes.note()
        self.running.hooks.notice_changes(Writer.OUTSIDE)

    def _play_log(self) -> None:
        """This method plays the input log as far as the current tick."""
        while self._played.entries < len(self._log) and self._played.tick <= self.now:
            index, tick = self._played
            action = self._log[index]
            if isinstance(action, Wait):
                if tick + action.ticks > self.now:
                    return
                self._played = _LogPosition(index + 1, tick + action.ticks)
            else:
                assert isinstance(action, InstantAction)
                self._played = _LogPosition(index + 1, tick)
                self._apply(action)

    def _apply(self, action: InstantAction) -> None:
        with suppress(ActionFailed):  # the game has disposed of the object that the action is for
            action.apply(self.running)
            if isinstance(action, MoveActor | SendMessage):
                show_change(self.running, action.target.find(self.running))
        if not action.by_player:
            self._note_outside_changes()

    def _note_state(self) -> None:
        running = self.running
        if self.game_has_ended or running.mid_tick:
            return
        modal = running.transcript.modal
        if modal and not modal.asks:
            waiting_for = WaitingFor.DISMISSAL
        elif modal or running.in_menu:
            waiting_for = WaitingFor.CHOICE
        else:
            waiting_for = WaitingFor.NOTHING
        ego = running.ego
        if ego and running.has_control and ego in running.cast:
            state = PlayerState(running.room_number, (ego["x"], ego["y"]), bool(ego.get("mover")), waiting_for)
        else:
            state = PlayerState(running.room_number, None, False, waiting_for)
        if not self.state_changes or self.state_changes[-1].state != state:
            self.state_changes.append(StateChange(self.now, state))

    def _forget_future(self) -> None:
        self._step_checkpoint = None
        if not self.is_replaying:
            return
        if self.now < self.first_tick:
            self.scene_was_interrupted = True
            self._startup.finish()
            self.first_tick = self.now
            self.entries_in_start = len(self.running.transcript.entries)
            self.changes.forget()
            self._played = _LogPosition(0, self.now)
        self._last_tick = self.now
        self._log = self.played_log
        del self.state_changes[bisect_right(self.state_changes, self.now, key=_tick_of) :]
        last_whole_tick = self.now - 1 if self.running.mid_tick else self.now
        del self._checkpoints[bisect_right(self._checkpoints, last_whole_tick, key=_tick_of) :]

    # Checkpoints

    def _checkpoint_if_due(self) -> None:
        if not self._checkpoints or self.now - self._checkpoints[-1].tick >= _CHECKPOINT_TICKS:
            self._take_checkpoint()

    def _new_checkpoint(self) -> _TimelineCheckpoint | None:
        if self.game_has_ended or not self._startup.is_finished:
            return None
        game_checkpoint = self.running.checkpoint()
        if game_checkpoint is None:
            return None
        art = self._script_art.checkpoint()
        changes = self.changes.checkpoint()
        return _TimelineCheckpoint(self.now, game_checkpoint, art, changes, self._played, self._painted_art_version)

    def _take_checkpoint(self) -> None:
        new = self._new_checkpoint()
        if new is None:
            return
        checkpoints = self._checkpoints
        checkpoints.append(new)
        while _bytes_held(checkpoints) > MOST_CHECKPOINT_BYTES and len(checkpoints) > 2:
            inner = range(1, len(checkpoints) - 1)
            del checkpoints[min(inner, key=lambda index: checkpoints[index + 1].tick - checkpoints[index - 1].tick)]

    def _last_checkpoint(self, tick: int) -> _TimelineCheckpoint | None:
        """This method returns the last checkpoint that was taken on or before a tick."""
        count = bisect_right(self._checkpoints, tick, key=_tick_of)
        return self._checkpoints[count - 1] if count else None

    # Going back

    def go_to(self, position: int) -> None:
        """This method goes to a position of the time line, or to the last one before it that can be seen."""
        self.go_to_tick(self._earliest_tick + position)

    def go_to_tick(self, tick: int) -> None:
        tick = min(max(tick, self._earliest_tick), self._last_tick)
        if tick < self.first_tick:
            tick = self._scene_ticks[bisect_right(self._scene_ticks, tick) - 1]
        checkpoint = self._last_checkpoint(tick)
        replay_from = checkpoint.tick if checkpoint else self._earliest_tick
        can_run_on = replay_from <= self.now <= tick and not self.game_has_ended
        if not can_run_on:
            self._rewind(checkpoint)
        self._run_to(tick)

    def _rewind(self, checkpoint: _TimelineCheckpoint | None) -> None:
        self._put_back(checkpoint)
        self._between_ticks()

    def _put_back(self, checkpoint: _TimelineCheckpoint | None) -> None:
        """Without a checkpoint, this method starts the game again."""
        if checkpoint:
            self.running.rewind(checkpoint.game)
            self._script_art.rewind(checkpoint.script_art)
            self.changes.rewind(checkpoint.changes)
            self._played = checkpoint.log_position
            self._painted_art_version = checkpoint.painted_art_version
            self.crash = None
        else:
            self._start_game()
            self._played = _LogPosition(0, self.first_tick)
            self._checkpoints = []  # a checkpoint fits only the machine that it was taken of
            self._step_checkpoint = None
        self._queued = []

    def _run_to(self, tick: int) -> None:
        while not self.game_has_ended and (self.now < tick or self.running.mid_tick):
            self._advance()

    # Going to an instruction, for the debugger

    def tick_after_checkpoint(self, tick: int) -> int:
        """This method returns the earliest tick that a replay of some tick would pass through anyway."""
        checkpoint = self._last_checkpoint(tick - 1)
        return checkpoint.tick + 1 if checkpoint and checkpoint.tick > self.first_tick else self.first_tick

    def go_to_before(self, tick: int) -> None:
        """This method goes to where a tick is about to begin, or else to before the author's first action."""
        checkpoint = self._last_checkpoint(tick - 1)
        if tick <= self.first_tick and self._checkpoints and self._checkpoints[0].tick == self.first_tick:
            checkpoint = self._checkpoints[0]
        nearer = self._step_checkpoint
        self._put_back(nearer if nearer and checkpoint and checkpoint.tick < nearer.tick < tick else checkpoint)
        while not self._startup.is_finished:
            self._tick_scene()
        if self.now < tick - 1:
            self._between_ticks()
            self._run_to(tick - 1)

    def run_to_point(self, point: ExecutionPoint, is_done: Callable[[], bool] = lambda: False) -> bool:
        """This method runs on from before a point, and returns whether the game is now paused in the middle of a tick.

        It stops early, at the end of a tick, once `is_done` says so.
        """
        self._between_ticks()
        while self.now < point.tick - 1 and not self.game_has_ended:
            if is_done():
                return False
            self._run_to(self.now + 1)
        if point.step == END_OF_TICK or self.now >= point.tick:
            self._run_to(point.tick)
            return False
        if not self._step_checkpoint or self._step_checkpoint.tick != self.now:
            self._step_checkpoint = self._new_checkpoint()
        hooks = self.running.hooks
        has_arrived = False

        def arrive() -> None:
            nonlocal has_arrived
            if self.can_pause:
                has_arrived = True
                hooks.pause()

        with hooks.at_step(min(hooks.steps + point.step, END_OF_TICK), arrive):
            while not (has_arrived or self.game_has_ended) and (self.now < point.tick or self.running.mid_tick):
                self._advance()
        return has_arrived

    def go_to_point(self, point: ExecutionPoint) -> bool:
        """This method goes to a point, and returns whether the game is paused there or at the end of its tick."""
        if point.tick > self._last_tick:  # the author has gone back since, and played on in another way
            point = ExecutionPoint(True, self._last_tick)
        self.go_to_before(point.tick)
        return self.run_to_point(point)

    @contextmanager
    def excursion(self, here: ExecutionPoint) -> Iterator[None]:
        """The game may go anywhere within this context. Afterwards it is at `here` again, where it was before."""
        checkpoint = self._new_checkpoint()
        running, crash, queued = self.running, self.crash, self._queued
        try:
            yield
        finally:
            if checkpoint and self.running is running:
                self._put_back(checkpoint)
            else:
                self.go_to_point(here)
            self._queued = queued
            if crash and self.crash:
                self.crash = crash  # the replay has made an equal one, which must not be taken for news

    # Reloading

    def use_game(self, game: Game, *, art_changed: bool, text_changed: bool) -> None:
        """This method takes resources from a new reading of the folder, in which no script has changed.

        New art is painted into the room. To show a new text or font in an open dialog, the time line goes back and
        lets the game open that dialog again.
        """
        self.running.machine.use_game(game)
        self.game = game
        self._step_checkpoint = None
        if art_changed:
            self._art_version += 1
        dialogs = self.running.transcript.open_dialogs
        if text_changed and dialogs and not dialogs[0].has_field and self._startup.is_finished:
            opened_at = dialogs[0].tick
            self._rewind(self._last_checkpoint(opened_at - 1))
            self._run_to(max(opened_at, self.first_tick))
            self._forget_future()
        self._between_ticks()
        if not self.is_replaying:
            self._take_checkpoint()  # with the new resources, a replay of the past might not lead here any more
