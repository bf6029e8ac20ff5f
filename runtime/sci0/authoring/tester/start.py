"""A start says how the tester's game begins. The same start always gives the same game."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sci0.driver.progress import Progress, resume
from sci0.driver.rooms import enter_room
from sci0.driver.running_game import RunningGame
from sci0.driver.saved_games import restore_saved_game
from sci0.engine import Engine
from sci0.errors import ActionFailed, Sci0Error, blame
from sci0.files import read_bytes
from sci0.formats.companion import DEBUG_FILE
from sci0.formats.game import Game
from sci0.formats.saved_game import MAX_SAVE_BYTES, parse_saved_game
from sci0.pmachine.crash import Crash
from sci0.scene.language.machine import SceneFailed


@dataclass(frozen=True)
class SaveCopy:
    """The tester keeps a copy of the saved game that it was opened at, because the file may be saved over."""

    path: Path
    data: bytes

    @classmethod
    def of(cls, path: Path) -> "SaveCopy":
        return cls(path, read_bytes(path, MAX_SAVE_BYTES))

    def restore(self, running: RunningGame) -> None:
        with blame(self.path):
            saved = parse_saved_game(self.data)
        restore_saved_game(running, self.path, saved)


@dataclass(frozen=True)
class Start:
    """A start first restores its saved game, or else plays its scene. It then sets its globals and enters its room.

    Any of those steps may be absent. A start that the tester makes for itself, as after a recompile, has the `progress`
    of the last game in place of the globals and the saved game.
    """

    room: int | None = None
    previous: int | None = None  # the room that the ego comes from
    settings: tuple[tuple[str, int], ...] = ()  # values for globals, by name
    scene: Path | None = None
    rules: str = "sierra"
    save: SaveCopy | None = None
    progress: Progress | None = None
    at_title: bool = False  # without a room, the game opens as it does for a player, and the scene is not played

    @property
    def scene_to_play(self) -> Path | None:
        """This is the scene to play first. It is None without one, or if the game starts from a save or its title.

        Those two keep a scene only for the later starts that are made from them.
        """
        return None if self.save or (self.at_title and self.room is None) else self.scene

    def complete(self, running: RunningGame) -> None:
        """This method does what follows the start's scene: it restores the save, sets globals and enters the room."""
        running.remembers_opening = True
        if self.save:
            self.save.restore(running)
        if self.progress:
            resume(running, self.progress)
            return
        with blame("--set"):
            for name, value in self.settings:
                running.set_global(name, value)
        if self.room is not None:
            enter_room(running, self.room, self.previous)


def crash_behind(error: Sci0Error | None) -> Crash | None:
    """This function returns the game's crash, if an error is one or is a scene's report of one."""
    original = error.original if isinstance(error, SceneFailed) else error
    return original if isinstance(original, Crash) else None


class Startup:
    """A startup is a start that is being played.

    Making a startup plays all of it, unless the start has a scene and no room. In that case the author wants to see
    the scene, and the caller plays it with `tick`.

    Bad input raises an error. If the game crashes or the scene fails, the error is kept in `problem` instead, and the
    game stays as it is, so that the author can look at it.
    """

    def __init__(self, start: Start, game: Game, on_start: Callable[[RunningGame], object] | None = None) -> None:
        self._start = start
        self.is_finished = False
        self.problem: Sci0Error | None = None
        game.hide_data_file(DEBUG_FILE)  # It is there for four seconds, and would make a replay or a kept test differ.
        if scene := start.scene_to_play:
            self._engine = Engine.from_file(scene, game, rules=start.rules, on_start=on_start)
        else:
            self._engine = Engine(None, game, rules=start.rules, on_start=on_start)
        self.tick()
        while not self.is_finished and (start.room is not None or not self._engine.running):
            self.tick()

    @property
    def running(self) -> RunningGame:
        if running := self._engine.running:
            return running
        raise Sci0Error(f"{self._start.scene}: this scene has no (StartGame), so there is no game to test")

    @property
    def crash(self) -> Sci0Error | None:
        """This is the `problem`, if that is a crash of the game."""
        return self.problem if crash_behind(self.problem) else None

    def tick(self) -> None:
        try:
            self._engine.tick()
            if self._start.scene_to_play and not self._engine.finished:
                return
            self._start.complete(self.running)
        except (Crash, SceneFailed, ActionFailed) as problem:
            if not self._engine.running:
                raise
            self.problem = problem
        self.finish()

    def finish(self) -> None:
        """This method ends the start-up and hands the game to the author.

        From now on, transitions take time to be seen.
        """
        self.is_finished = True
        self.running.kernel.paced = True
