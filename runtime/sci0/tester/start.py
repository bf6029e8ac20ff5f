"""How the tester's game begins. The same start always gives the same game."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sci0.engine import Engine
from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.playing.entering import enter_room
from sci0.playing.live import LiveGame
from sci0.playing.resuming import Progress, resume
from sci0.pmachine.crash import Crash
from sci0.pmachine.machine import require_runnable


class Begun(NamedTuple):
    live: LiveGame
    trouble: Sci0Error | None  # why it did not get as far as it should
    crashed: bool


@dataclass(frozen=True)
class Start:
    """First the scene; then the settings and the room, or else the progress of an earlier game."""

    room: int | None = None
    previous: int | None = None
    settings: tuple[tuple[str, int], ...] = ()  # globals, by name
    scene: Path | None = None
    rules: str = "sierra"
    progress: Progress | None = None

    def begin(self, game: Game) -> Begun:
        """Bad input raises. A game that crashes or goes its own way is returned as it is, to be looked at."""
        if self.scene:
            engine = Engine.from_file(self.scene, game, rules=self.rules)
        else:
            require_runnable(game)
            engine = Engine("(StartGame)", game, rules=self.rules)
        trouble, crashed = None, False
        try:
            if live := engine.run().stage.live:
                self._enter(live)
        except Sci0Error as error:
            crashed = isinstance(error, Crash) or isinstance(error.__context__, Crash)  # a scene adds its own place
            if not engine.stage.live or not (crashed or error.exit_code == 1):
                raise
            trouble = error
        if not engine.stage.live:
            raise Sci0Error(f"{self.scene}: this scene has no (StartGame), so there is no game to test")
        engine.stage.kernel.paced = True
        return Begun(engine.stage.live, trouble, crashed)

    def _enter(self, live: LiveGame) -> None:
        if self.progress:
            resume(live, self.progress)
            return
        with blame("--set"):
            for name, value in self.settings:
                live.globals[name] = value
        if self.room is not None:
            enter_room(live, self.room, self.previous)
