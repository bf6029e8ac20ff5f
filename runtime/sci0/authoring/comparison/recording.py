"""A recording is all that one build showed during one move.

A move is one thing that the player does, such as a sentence, with the changes of state that prepare it and the waits
and answers that follow it. A long wait is a move too.
"""

import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeGuard

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.authoring.checks.findings import point_text
from sci0.authoring.explorer.failures import is_state_change
from sci0.authoring.explorer.harness import Harness, is_trigger
from sci0.driver.actions import Action, Dismiss, EnterRoom, Wait
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog
from sci0.driver.observation import Answer, Observation, control_in_words, cursor_name, cursor_number, is_in_motion
from sci0.driver.transcript import Dialog, Sentence
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.graphics.planes import CHROME, HEIGHT, PICTURE_TOP, VISUAL, WIDTH, Box, Point
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sprite import HIDE
from sci0.pmachine.calls.sound import SoundRequest
from sci0.pmachine.crash import Crash
from sci0.pmachine.sounds import HeapSound

Move = list[Action]
Log = tuple[Action, ...]

PAUSE = Wait(30)  # after an input, for the game to react
LONG_WAIT = Wait(20 * TICKS_A_SECOND)  # What one build shows this much later than the other is a matter of timing.
_SHORTEST_LONG_WAIT = 10 * TICKS_A_SECOND
_MOST_DIALOGS = 12  # that are closed in a row. A death dialog, for one, comes back for ever.


class Pose(NamedTuple):
    """A pose is how one member of the cast is drawn in one game cycle."""

    view: int
    loop: int
    cel: int
    rect: Box
    position: tuple[int, int]
    is_in_motion: bool

    def __str__(self) -> str:
        return f"view {self.view}, loop {self.loop}, cel {self.cel} at {point_text(self.position)}"

    @property
    def pixels(self) -> tuple[slice, slice]:
        """These are the rows and columns of the screen that it covers."""
        top, left, bottom, right = (max(side, 0) for side in self.rect)
        return slice(top + PICTURE_TOP, bottom + PICTURE_TOP), slice(left, right)


class GameCycle(NamedTuple):
    """This is what the player sees, and may do, at the end of one game cycle."""

    room: int
    control: str
    cursor: str
    ego: Point | None  # where it is
    cast: tuple[Pose, ...]
    screen: bytes  # Bytes are quicker to compare than an array.

    @property
    def pixels(self) -> Pixels:
        return np.frombuffer(self.screen, np.uint8).reshape(HEIGHT, WIDTH)


class DialogScreen(NamedTuple):
    """This is the screen as it was when a dialog had just been drawn."""

    pixels: Pixels
    windows: Mask


@dataclass
class MoveRecording:
    """A recording holds what happened in the course of a move, and an observation of its end."""

    played: InputLog = field(default_factory=InputLog)
    cycles: list[GameCycle] = field(default_factory=list)
    first_poses: set[str] = field(default_factory=set)  # of the cast before a first cycle, which may never be drawn
    dialogs: dict[Answer, DialogScreen] = field(default_factory=dict)
    played_until: dict[Answer, InputLog] = field(default_factory=dict)  # the part of `played` that brings each up
    sounds: dict[int, int] = field(default_factory=dict)  # a checksum of each sound that began, by its number
    memory_figures: set[int] = field(default_factory=set)  # what MemoryInfo has told the game
    words: set[str] = field(default_factory=set)  # that were typed
    shown: set[Key] = field(default_factory=set)  # the pictures and sounds, and the views that are not in the cast
    loaded: set[Key] = field(default_factory=set)
    coverage: Coverage = field(default_factory=Coverage)
    error: Sci0Error | None = None  # a crash, or the reason why the game would not go along with the move
    is_void: bool = False  # whether the move's changes of state could not be made, so that it proves nothing
    has_quit: bool = False
    dialog_count: int = 0  # since the jump into the room
    observation: Observation = field(init=False)

    @property
    def ending(self) -> str:
        """This property says in words whether the game could go on after the move."""
        if isinstance(self.error, Crash):
            return "crashes"
        if self.has_quit:
            return "quits"
        return "cannot do that" if self.error else "goes on"


Recordings = tuple[MoveRecording, MoveRecording]  # of one move, in the old build and in the new one


class MoveRecorder:
    """A recorder plays moves on one build from the end of its opening. Its hooks are on within a `with` statement.

    `translate` puts each action into the numbers of this build, or gives None for one that does not apply to it.
    """

    def __init__(self, harness: Harness, translate: Callable[[Action], Action | None]) -> None:
        self.recordings: list[MoveRecording] = []
        self._harness = harness
        self._running = harness.running
        self._translate = translate
        self._hooks = ExitStack()
        self._recording = MoveRecording()
        self._first_entry = 0  # of the transcript, in this move
        self._last_drawn: Dialog | Sentence | None = None
        self._cursor_names: dict[tuple[object, bool], str] = {}
        self._cycle_ticks: list[int] = []  # for each of this move's cycles

    def __enter__(self) -> Self:
        self._harness.rewind(self._harness.start)
        self._last_observation = Observation.of(self._running, len(self._running.transcript.entries), with_floor=False)
        listeners = {
            "Animate": self._after_animate,
            "DrawControl": self._after_draw_control,
            "DoSound": self._after_do_sound,
            "MemoryInfo": lambda _, result: self._recording.memory_figures.add(result),
        }
        for name, listener in listeners.items():
            self._hooks.enter_context(self._running.hooks.after_call(name, listener))
        self._hooks.enter_context(self._running.hooks.before_call("Animate", self._before_animate))
        self._begin_move()
        return self

    def __exit__(self, *_: object) -> None:
        self._hooks.close()

    def play_log(self, log: Iterable[Action]) -> list[Move]:
        """This method plays a log and cuts it into moves, since only play shows which keys answer a question."""
        moves: list[Move] = [[]]
        for action in log:
            if self._begins_move(action) and not all(map(is_state_change, moves[-1])):
                if not self._end_move():
                    return moves
                moves.append([])
            moves[-1].append(action)
            self._play(action)
        self._end_move()
        return moves

    def play_moves(self, moves: Iterable[Move]) -> None:
        for move in moves:
            for action in move:
                self._play(action)
            if not self._end_move():
                return

    def _begins_move(self, action: Action) -> bool:
        return _is_long_wait(action) or is_trigger(action, self._running)

    @property
    def _is_asking(self) -> bool:
        dialog = self._running.transcript.modal
        return dialog is not None and dialog.asks

    # Playing

    def _play(self, written: Action) -> None:
        action = self._translate(written)
        if action is None or self._recording.error or self._running.has_quit:
            return
        try:
            if _is_long_wait(action):
                self._wait_and_read(action.ticks)
            else:
                self._perform(action)
        except Sci0Error as error:
            self._recording.error = error
            self._recording.is_void = is_state_change(action) and not isinstance(error, Crash)
        if isinstance(action, EnterRoom):  # A jump passes through the last room, and may look ahead and come back.
            timed = zip(self._cycle_ticks, self._recording.cycles, strict=True)
            kept = [(tick, cycle) for tick, cycle in timed if tick <= self._running.now and cycle.room == action.room]
            self._cycle_ticks = [tick for tick, _ in kept]
            self._recording.cycles = [cycle for _, cycle in kept]

    def _perform(self, action: Action) -> None:
        self._recording.played.append(action)
        action.perform(self._running)
        self._note_open_dialog()

    def _wait_and_read(self, ticks: int) -> None:
        """This method lets time pass, and closes the messages that would stop it. A question ends the wait."""
        running = self._running
        end = running.now + ticks
        for _ in range(_MOST_DIALOGS):
            start = running.now
            try:
                running.finish(running.until(lambda: running.busy, end - start))
            finally:
                self._recording.played.append(Wait(running.now - start))
            self._note_open_dialog()
            if running.now >= end or running.has_quit or self._is_asking:
                return
            self._perform(Dismiss(1))

    def _note_open_dialog(self) -> None:
        if dialog := self._running.transcript.last_dialog:
            self._recording.played_until.setdefault(Answer.of(dialog, self._running.game), self._recording.played[:])

    def _begin_move(self) -> None:
        self._recording = MoveRecording()
        self._cycle_ticks = []
        self._first_entry = len(self._running.transcript.entries)

    def _end_move(self) -> bool:
        """This method closes what is still open, completes the recording, and says whether play can go on."""
        running = self._running
        recording = self._recording
        for _ in range(_MOST_DIALOGS):
            if running.busy:
                self._play(Dismiss(1))
        recording.has_quit = running.has_quit
        recording.dialog_count = running.transcript.dialog_count
        recording.coverage = self._harness.take_coverage()
        recording.observation = self._last_observation
        with suppress(Sci0Error):  # A crash may have damaged the heap.
            recording.observation = self._last_observation = Observation.of(running, self._first_entry)
        sentences = (entry for entry in running.transcript.entries[self._first_entry :] if isinstance(entry, Sentence))
        recording.words = {word for sentence in sentences for word in sentence.text.lower().split()}
        recording.shown |= {Key("pic", number) for number, _ in running.kernel.pictures}
        recording.shown |= {Key("view", added.view) for added in running.kernel.added_views}
        recording.shown |= {Key("view", view) for answer in recording.dialogs for view, _, _ in answer.icons}
        recording.loaded = {Key(*key) for key in running.machine.hunk.loaded}
        self.recordings.append(recording)
        self._begin_move()
        return not (recording.error or recording.has_quit)

    def _poses(self) -> tuple[Pose, ...]:
        members = ((member, member.sprite) for member in self._running.cast)
        return tuple(
            Pose(sprite.view, sprite.loop, sprite.cel, sprite.now_seen, (sprite.x, sprite.y), is_in_motion(member))
            for member, sprite in members
            if not sprite.signal & HIDE
        )

    # These listeners are given a kernel call's arguments and, after the call, its result.

    def _before_animate(self, _: list[int]) -> None:
        cycles = self._recording.cycles
        if not cycles or cycles[-1].room != self._running.room_number:
            self._recording.first_poses.update(map(str, self._poses()))

    def _after_animate(self, arguments: list[int], _: int) -> None:
        if len(arguments) != 2 or not arguments[1]:  # It only redraws, and is no game cycle.
            return
        running = self._running
        kernel = running.kernel
        cursor = kernel.cursor, kernel.cursor_shown
        if cursor not in self._cursor_names:
            self._cursor_names[cursor] = cursor_name(cursor_number(running))
        control = control_in_words(running.has_control, running.has_input)
        screen = kernel.graph.screen[VISUAL].tobytes()
        ego = running.ego
        place = (ego.get("x"), ego.get("y")) if ego else None
        self._recording.cycles.append(
            GameCycle(running.room_number, control, self._cursor_names[cursor], place, self._poses(), screen)
        )
        self._cycle_ticks.append(running.now)

    def _after_draw_control(self, _arguments: list[int], _: int) -> None:
        entries = self._running.transcript.entries
        if entries and isinstance(dialog := entries[-1], Dialog) and dialog is not self._last_drawn:
            self._last_drawn = dialog  # An animated icon is drawn again and again, but its entry stays the same.
            screen = self._running.kernel.graph.screen
            self._recording.dialogs.setdefault(
                Answer.of(dialog, self._running.game), DialogScreen(screen[VISUAL].copy(), screen[CHROME] > 0)
            )

    def _after_do_sound(self, arguments: list[int], _: int) -> None:
        if len(arguments) >= 2 and arguments[0] == SoundRequest.PLAY:
            game = self._running.game
            number = self._running.machine.records.get(HeapSound, arguments[1]).number
            if game.has("sound", number):
                self._recording.sounds[number] = zlib.crc32(game.read("sound", number))
                self._recording.shown.add(Key("sound", number))


def _is_long_wait(action: Action) -> TypeGuard[Wait]:
    return isinstance(action, Wait) and action.ticks >= _SHORTEST_LONG_WAIT
