"""The harness holds the game that is being explored. An execution is the record of one run of actions on that game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sci0.analysis.values import ScriptObject
from sci0.authoring.checks.scripts.floorplan import FloorSurvey
from sci0.authoring.explorer.player_settings import settings_now
from sci0.authoring.explorer.proofreading.exchanges import DialogCallers
from sci0.authoring.explorer.sentences import SentenceMaker
from sci0.authoring.explorer.timeline import Reaction, ReactionRecorder
from sci0.driver.actions import Action, ChooseButton, Click, Dismiss, FinishCutscene, Press, Wait
from sci0.driver.coverage import Coverage, CoverageRecorder
from sci0.driver.input_log import InputLog
from sci0.driver.objects import GameObject
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.engine import Engine
from sci0.errors import ActionFailed, Sci0Error
from sci0.formats.game import Game
from sci0.formats.settings import settings_of
from sci0.language.reader import UNSEEN, Form, Group, Literal, Name, Source, read
from sci0.pmachine.crash import Crash
from sci0.pmachine.hooks import UnsetTemporary
from sci0.pmachine.objects import CODE, VARIABLES
from sci0.scene.language.includes import find_file, flattened

# After this much work in one tick, a script is suspected of looping for ever. The machine's usual limit is far higher,
# and would make each such test case take seconds. The failure's scene is then played with the usual limit.
_WORK_LIMIT = 6_000_000
_STEPS_IN_A_UNIT = 128  # The unit of work is this many instructions, which is about what an idle tick costs.
_REWIND_WORK = 20  # units, for a rewind and the other things that a test case needs besides play


class Opening(NamedTuple):
    """An opening is the lines of a scene that start a game and get past its title. Each failure's scene has a copy."""

    text: str = "(StartGame)\n(SkipOpening)"
    file: Path | None = None  # the start scene of `sci0.toml`, if the text comes from there
    saves: tuple[Path, ...] = ()  # the saved games that it starts from, as paths from that scene's folder

    @classmethod
    def of(cls, game: Game) -> "Opening":
        file = settings_of(game).start
        if file is None:
            return cls()
        # The file is played once as it stands, so that an error in it is reported at its own line.
        if not Engine.from_file(file, game).run().running:
            raise Sci0Error(f"{file}: this scene has no (StartGame), so there is no game to explore")
        text = flattened(file).strip()
        folder = file.parent.resolve()
        saves = (find_file(name, folder, folder) for name in _saves_named(read(Source(str(file), text))))
        return cls(f"{text}\n(SkipOpening)", file, tuple(save.resolve().relative_to(folder) for save in saves))

    def engine(
        self, game: Game, further_lines: str = "", on_start: Callable[[RunningGame], None] | None = None
    ) -> Engine:
        """This method returns an engine that will play the opening and then the further lines."""
        return Engine(
            f"{self.text}\n{further_lines}",
            game,
            name=str(self.file or UNSEEN),
            file=self.file,
            limited=False,
            on_start=on_start,
        )


def _saves_named(forms: list[Form]) -> Iterator[str]:
    for form in forms:
        match form:
            case Group([Name("StartGame"), Literal(str(name))]):
                yield name
            case Group(items):
                yield from _saves_named(items)


class UnsetRead(NamedTuple):
    """An unset read is an instruction that has read a temporary variable before anything was stored there."""

    script: int
    offset: int
    temporary: int  # The first of a routine's temporaries is 0.


class Harness:
    """A harness plays a game's opening once, and can then rewind the game to `start` or to any later checkpoint."""

    def __init__(self, game: Game, opening: Opening) -> None:
        self.game = game
        self.opening = opening
        self.unset_reads: dict[UnsetRead, None] = {}  # since the last rewind, in order
        self.unset_values: dict[UnsetRead, int] = {}  # what these reads are to find, until the next rewind
        opening.engine(game, on_start=self._attach).run()
        self.running.machine.work_limit = _WORK_LIMIT
        self.running.hooks.on_unset_read(self._note_unset_read)
        self.timeline = ReactionRecorder(self.running)
        self.dialog_callers = DialogCallers(self.running)
        self.usual_settings = settings_now(self.running)  # as the opening leaves them
        self.opening_coverage = self.take_coverage()
        start = self.running.checkpoint()
        if start is None:
            raise Sci0Error(
                f"{opening.file or game.path}: the opening ends with a menu or a dialog open, so exploring cannot "
                "begin there; end the start scene with (Dismiss)"
            )
        self.start: GameCheckpoint = start
        self.items = self.running.items  # Script 0 holds them, so they stay where they are.
        self.item_names = [item.name for item in self.items]
        self._steps_at_rewind = self.running.hooks.steps
        self._looked_at: GameCheckpoint | None = None
        self._earlier_work = 0  # before the last rewind

    def _attach(self, running: RunningGame) -> None:
        self.running = running
        self._recorder = CoverageRecorder(running)

    def _note_unset_read(self, temporary: UnsetTemporary) -> int | None:
        place = self.running.names.script_at(temporary.instruction)
        if place is None:
            return None
        unset_read = UnsetRead(*place, temporary.number)
        self.unset_reads[unset_read] = None
        return self.unset_values.get(unset_read)

    @cached_property
    def survey(self) -> FloorSurvey:
        return FloorSurvey(self.game)

    @cached_property
    def sentence_maker(self) -> SentenceMaker:
        return SentenceMaker(self.game)

    @property
    def work(self) -> int:
        """This is a measure of all the play so far, which grows as processor time does but is the same in every run."""
        return self._earlier_work + (self.running.hooks.steps - self._steps_at_rewind) // _STEPS_IN_A_UNIT

    def look_at(self, checkpoint: GameCheckpoint) -> None:
        """This method rewinds the game for a caller that will only read it, so that a rewind there can be skipped."""
        self.rewind(checkpoint)
        self._looked_at = checkpoint

    def rewind(self, checkpoint: GameCheckpoint) -> None:
        is_there, self._looked_at = checkpoint is self._looked_at, None
        if is_there:
            return
        self._earlier_work = self.work + _REWIND_WORK
        self._steps_at_rewind = self.running.hooks.steps
        self.running.rewind(checkpoint)
        self._recorder.forget()
        self.unset_reads = {}
        self.unset_values = {}

    def take_coverage(self) -> Coverage:
        """This method returns what has been reached since the last rewind."""
        try:
            return self._recorder.take()
        except Sci0Error:  # A crash has damaged the heap.
            return Coverage()

    def peek_at_coverage(self) -> Coverage:
        """This method returns the code that has run since the last rewind, and leaves it for `take_coverage`."""
        return self._recorder.peek()

    def room_scripts(self) -> list[int]:
        """This method returns the room's script and then those of its regions: the loaded scripts without classes."""
        room = self.running.room_number
        loaded = sorted(number for number, _ in self.running.machine.scripts.loaded() if number != 0)
        objects = self.survey.program.objects
        others = [number for number in loaded if number != room and not any(obj.is_class for obj in objects(number))]
        return [room, *others] if room in loaded else others

    def loaded(self, compiled: ScriptObject) -> GameObject | None:
        """This method returns one of a script's objects as the game has it now, or None if the script is not loaded."""
        running = self.running
        node = running.machine.scripts.find(compiled.script)
        return running.objects.at(running.heap.word(node + CODE) + compiled.offset) if node else None

    def room_state(self) -> tuple[bytes, int | None]:
        """This method returns what the room remembers: its script's variables, and the state of its Script."""
        running = self.running
        script = self.survey.program.script(running.room_number)
        start = running.heap.word(running.machine.scripts.find(running.room_number) + VARIABLES)
        size = 2 * len(script.locals) if script else 0
        room_script = running.room_script
        return bytes(running.heap.bytes[start : start + size]), room_script.get("state") if room_script else None


class Ending(Enum):
    """These are the ways in which an execution can end."""

    COMPLETED = auto()  # Every action was played, and the game goes on.
    CRASHED = auto()
    QUIT = auto()
    REFUSED = auto()  # The game would not go along with an action, as when a wall is in the way of a walk.


@dataclass
class Execution:
    """An execution plays actions from a checkpoint, and records them. Making one rewinds the game."""

    harness: Harness
    start: GameCheckpoint
    earlier: InputLog  # This leads from the end of the opening to `start`.
    is_forced: bool = False  # whether it is in a state that no player may be able to reach; see `solver.py`
    played: InputLog = field(default_factory=InputLog)
    ending: Ending = Ending.COMPLETED
    crash: Crash | None = None
    changed_room: bool = False
    rooms_with_control: set[int] = field(default_factory=set)  # where the player had control as an action began
    coverage: Coverage = field(default_factory=Coverage)  # what it reached, once its player has taken that
    trigger_index: int = 0  # where `trigger` is in `played`
    reaction: Reaction = field(default_factory=Reaction)  # to the trigger
    work: int = 0  # what playing it has cost, in the units of `Harness.work`

    def __post_init__(self) -> None:
        self.harness.rewind(self.start)

    @property
    def log(self) -> InputLog:
        """This is the input log of all the actions since the end of the opening, including this execution's."""
        return self.earlier + self.played

    @property
    def trigger(self) -> Action | None:
        """The trigger is the last action that does more than wait or answer a dialog, or else the first action."""
        return self.played[self.trigger_index] if self.played else None

    def perform(self, action: Action) -> object:
        """This method logs an action and then plays it, so that an action that crashes the game is in the log."""
        running = self.harness.running
        if running.has_control:
            self.rooms_with_control.add(running.room_number)
        if is_trigger(action, running):
            self.trigger_index = len(self.played)
            self.harness.timeline.begin()
        self.played.append(action)
        return action.perform(running)

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Actions are played inside this context, which catches their errors and notes how the execution ended."""
        running = self.harness.running
        first_room = running.room_number
        work_before = self.harness.work
        self.harness.timeline.begin()
        try:
            yield
        except Crash as crash:
            self.crash = crash
            self.ending = Ending.CRASHED
        except Sci0Error:
            self.ending = Ending.QUIT if running.has_quit else Ending.REFUSED
        else:
            self.ending = Ending.QUIT if running.has_quit else Ending.COMPLETED
            # The opening may end in the very room that the first action then jumps to.
            self.changed_room = running.room_number != first_room or not self.earlier
        self.work += self.harness.work - work_before
        with suppress(Sci0Error):  # A crash may have damaged the heap.
            self.reaction = self.harness.timeline.end()

    def fork_at_trigger(self) -> "Execution":
        """This method returns a new execution that starts just before this one's trigger. It rewinds the game."""
        return Execution(self.harness, self._before_trigger, self.earlier + self.played[: self.trigger_index])

    def fork_at_end(self) -> "Execution":
        """This method returns a new execution that goes on from this one. The game must be as this one left it."""
        return Execution(self.harness, _require_checkpoint(self.harness.running), self.log)

    def restarted(self) -> "Execution":
        """This method returns a new execution that starts where this one did, and rewinds the game there."""
        return Execution(self.harness, self.start, self.earlier)

    @cached_property
    def _before_trigger(self) -> GameCheckpoint:
        if not self.trigger_index:
            return self.start
        self.harness.rewind(self.start)
        self.played[: self.trigger_index].perform(self.harness.running)
        return _require_checkpoint(self.harness.running)

    def return_to_end(self) -> None:
        """This method puts the game back as the execution left it, by playing it again."""
        self.harness.rewind(self.start)
        with suppress(Sci0Error):  # It ends in the same way as before.
            self.played.perform(self.harness.running)


def play_from_start(harness: Harness, log: InputLog) -> Execution:
    """This function plays a whole log from the end of the opening."""
    execution = Execution(harness, harness.start, InputLog())
    with execution.playing():
        for action in log:
            execution.perform(action)
    return execution


def is_trigger(action: Action, running: RunningGame) -> bool:
    """This function says whether an action that is about to be played does more than wait or answer a dialog."""
    if isinstance(action, Wait | Dismiss | ChooseButton | FinishCutscene):
        return False
    modal = running.transcript.modal
    is_answer = running.busy if isinstance(action, Press | Click) else bool(modal and modal.has_field)
    return not is_answer


def _require_checkpoint(running: RunningGame) -> GameCheckpoint:
    if checkpoint := running.checkpoint():
        return checkpoint
    raise ActionFailed("no checkpoint can be taken here")
