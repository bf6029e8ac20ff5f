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
"""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from sci0.authoring.tester.repaint import ScriptArt, can_repaint, repaint, show_change
from sci0.authoring.tester.start import Start, Startup
from sci0.driver.actions import InstantAction, MoveActor, MoveMouse, SendMessage, Wait
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.errors import ActionFailed, Sci0Error
from sci0.formats.game import Game
from sci0.graphics.planes import Point
from sci0.kernel.clock import TICKS_A_SECOND

MOST_CHECKPOINT_BYTES = 16 << 20  # for all of them together
_CHECKPOINT_TICKS = 10 * TICKS_A_SECOND  # replaying so many ticks takes well under the 200 ms that a rewind may take
_LONGEST_MENU_TICKS = 60 * TICKS_A_SECOND  # an open menu allows no checkpoint, so the clock stops after this long

_tick_of = attrgetter("tick")


class WaitingFor(Enum):
    """What the game is waiting for decides what a key or a click means."""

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
    """The player's state is noted only on the ticks on which it changes."""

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
    log_position: _LogPosition
    painted_art_version: int

    @property
    def size(self) -> int:
        return self.game.size + len(self.script_art)


class Timeline:
    """A time line holds a running game and its past. Making one plays the start, and raises if that is bad input."""

    def __init__(self, start: Start, game: Game) -> None:
        self.start = start
        self.game = game
        self.state_changes: list[StateChange] = []
        self.scene_was_interrupted = False  # the author went back into the scene, and took over from it
        self._log = InputLog()
        self._queued: list[InstantAction] = []  # these are not in the log yet
        self._checkpoints: list[_TimelineCheckpoint] = []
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
        self.first_transcript_entry = len(transcript.entries) - (1 if transcript.modal else 0)
        self._note_state()
        self._checkpoint_if_due()

    def _start_game(self) -> None:
        self._startup = Startup(self.start, self.game, self._prepare_game)
        self.running = self._startup.running
        self.crash: Sci0Error | None = self._startup.crash
        self._painted_art_version = self._art_version

    def _prepare_game(self, running: RunningGame) -> None:
        running.sound.turn_on_output()
        self._script_art = ScriptArt(running)

    def _tick_scene(self) -> None:
        self._startup.tick()
        self.crash = self._startup.crash
        if self.scene_was_interrupted and self.now >= self.first_tick:
            self._startup.finish()

    # Where the game is on the time line

    @property
    def now(self) -> int:
        """This is the game's own clock, which also counts the unseen ticks of its opening."""
        return self.running.now

    @property
    def _earliest_tick(self) -> int:
        return self._scene_ticks[0] if self._scene_ticks else self.first_tick

    @property
    def position(self) -> int:
        """The position counts ticks from the beginning of the time line."""
        return self.now - self._earliest_tick

    @property
    def length(self) -> int:
        """The length is the last position that has been played."""
        return self._last_tick - self._earliest_tick

    @property
    def is_replaying(self) -> bool:
        return self.now < self._last_tick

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
        """A move waits for the next tick, since some mice report a thousand a second. It never interrupts a replay."""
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
        """The clock stops when the game ends. It also stops in a menu that is left open, until the next action."""
        if self.game_has_ended:
            return True
        last_checkpoint = self._checkpoints[-1].tick if self._checkpoints else self.first_tick
        idle_ticks = self.now - max(last_checkpoint, self._played.tick)
        return idle_ticks > _LONGEST_MENU_TICKS and not self.is_replaying and self.running.busy

    def _advance(self) -> None:
        runs_scripts = self.running.idle_ticks == 0
        try:
            if self._startup.is_finished:
                self.running.tick()
            else:
                self._tick_scene()
        except Sci0Error as crash:
            self.crash = crash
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
        try:
            if self._painted_art_version != self._art_version and can_repaint(self.running):
                self._painted_art_version = self._art_version
                repaint(self.running, self._script_art)
            if self._queued:
                for action in (Wait(self.now - self._played.tick), *self._queued):
                    self._log.append(action)
                self._queued = []
            self._play_log()
        except Sci0Error as crash:
            self.crash = crash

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
        if not self.is_replaying:
            return
        if self.now < self.first_tick:
            self.scene_was_interrupted = True
            self._startup.finish()
            self.first_tick = self.now
            self._played = _LogPosition(0, self.now)
        self._last_tick = self.now
        self._log = self.played_log
        del self.state_changes[bisect_right(self.state_changes, self.now, key=_tick_of) :]
        del self._checkpoints[bisect_right(self._checkpoints, self.now, key=_tick_of) :]

    # Checkpoints

    def _checkpoint_if_due(self) -> None:
        if not self._checkpoints or self.now - self._checkpoints[-1].tick >= _CHECKPOINT_TICKS:
            self._take_checkpoint()

    def _take_checkpoint(self) -> None:
        if self.game_has_ended or not self._startup.is_finished:
            return
        game_checkpoint = self.running.checkpoint()
        if game_checkpoint is None:
            return
        checkpoints = self._checkpoints
        art = self._script_art.checkpoint()
        checkpoints.append(_TimelineCheckpoint(self.now, game_checkpoint, art, self._played, self._painted_art_version))
        if sum(checkpoint.size for checkpoint in checkpoints) > MOST_CHECKPOINT_BYTES and len(checkpoints) > 2:
            inner = range(1, len(checkpoints) - 1)
            del checkpoints[min(inner, key=lambda index: checkpoints[index + 1].tick - checkpoints[index - 1].tick)]

    def _last_checkpoint(self, tick: int) -> _TimelineCheckpoint | None:
        """This method returns the last checkpoint that was taken on or before a tick."""
        count = bisect_right(self._checkpoints, tick, key=_tick_of)
        return self._checkpoints[count - 1] if count else None

    # Going back

    def go_to(self, position: int) -> None:
        """This method goes to a position of the time line, or to the last one before it that can be seen."""
        tick = self._earliest_tick + min(max(position, 0), self.length)
        if tick < self.first_tick:
            tick = self._scene_ticks[bisect_right(self._scene_ticks, tick) - 1]
        checkpoint = self._last_checkpoint(tick)
        replay_from = checkpoint.tick if checkpoint else self._earliest_tick
        can_run_on = replay_from <= self.now <= tick and not self.game_has_ended
        if not can_run_on:
            self._rewind(checkpoint)
        self._run_to(tick)

    def _rewind(self, checkpoint: _TimelineCheckpoint | None) -> None:
        """Without a checkpoint, this method starts the game again."""
        if checkpoint:
            self.running.rewind(checkpoint.game)
            self._script_art.rewind(checkpoint.script_art)
            self._played = checkpoint.log_position
            self._painted_art_version = checkpoint.painted_art_version
            self.crash = None
        else:
            self._start_game()
            self._played = _LogPosition(0, self.first_tick)
            self._checkpoints = []  # a checkpoint fits only the machine that it was taken of
        self._queued = []
        self._between_ticks()

    def _run_to(self, tick: int) -> None:
        while not self.game_has_ended and (self.now < tick or self.running.mid_tick):
            self._advance()

    # Reloading

    def use_game(self, game: Game, *, art_changed: bool, text_changed: bool) -> None:
        """This method takes resources from a new reading of the folder, in which no script has changed.

        New art is painted into the room. To show a new text or font in an open dialog, the time line goes back and
        lets the game open that dialog again.
        """
        self.running.machine.use_game(game)
        self.game = game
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
