"""How the tester's game begins. The same start always gives the same game."""

from dataclasses import dataclass
from pathlib import Path

from sci0.authoring.tester.script_art import note_script_art
from sci0.driver.entering import enter_room
from sci0.driver.resuming import Progress, resume
from sci0.driver.running_game import RunningGame
from sci0.engine import Engine
from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.language.reader import UNSEEN
from sci0.pmachine.crash import Crash
from sci0.pmachine.machine import require_runnable


@dataclass(frozen=True)
class Start:
    """First the scene; then the settings and the room, or else the progress of an earlier game."""

    room: int | None = None
    previous: int | None = None
    settings: tuple[tuple[str, int], ...] = ()  # globals, by name
    scene: Path | None = None
    rules: str = "sierra"
    progress: Progress | None = None

    def begin(self, game: Game) -> "Beginning":
        beginning = Beginning(self, game)
        while not beginning.ended:
            beginning.tick()
        return beginning

    def enter(self, live: RunningGame) -> None:
        if self.progress:
            resume(live, self.progress)
            return
        with blame("--set"):
            for name, value in self.settings:
                live.globals[name] = value
        if self.room is not None:
            enter_room(live, self.room, self.previous)


class Beginning:
    """A start that is under way. A scene that is opened for its own sake goes by ticks; any other start is one step.

    Bad input raises. A game that crashes or goes its own way is left as it is, to be looked at.
    """

    def __init__(self, start: Start, game: Game) -> None:
        self.start, self.ended = start, False
        self.trouble: Sci0Error | None = None  # why it did not get as far as it should
        self.crashed = False
        if start.scene:
            self._engine = Engine.from_file(start.scene, game, rules=start.rules)
        else:
            require_runnable(game)
            self._engine = Engine("(StartGame)", game, name=UNSEEN, rules=start.rules)
        stage = self._engine.stage
        stage.on_start = lambda live: note_script_art(live.machine)
        while not (self.ended or (stage.live and start.room is None)):
            self.tick()
        if not stage.live:
            raise Sci0Error(f"{start.scene}: this scene has no (StartGame), so there is no game to test")
        self.live = stage.live

    def tick(self) -> None:
        engine = self._engine
        try:
            engine.tick()
            if engine.finished and engine.stage.live:
                self.start.enter(engine.stage.live)
        except Sci0Error as error:
            self.crashed = isinstance(error, Crash) or isinstance(error.__context__, Crash)  # a scene adds its place
            if not engine.stage.live or not (self.crashed or error.exit_code == 1):
                raise
            self.trouble = error
        if engine.finished:
            self.end()

    def end(self) -> None:
        self.ended = self._engine.stage.kernel.paced = True
