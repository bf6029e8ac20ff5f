"""The Engine ticks a scene, a game, or a scene that plays a game.

Windows, headless runs, films and tests all drive this one object. It has no clock of its own: its caller posts input,
calls `tick` and reads the frame. When there is both a scene and a game they take turns, and the scene runs only while
the game is waiting for time to pass.
"""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.files import read_text
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.formats.keys import key_code
from sci0.graphics.planes import PICTURE_TOP, VISUAL
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, MOUSE_UP, EventQueue
from sci0.kernel.objects import FRAME, Waiting
from sci0.language.reader import MAX_SCENE_BYTES, Source
from sci0.scene.game_api import GameApi
from sci0.scene.input import MAX_QUEUED
from sci0.scene.language.includes import starts_a_game
from sci0.scene.stage import MAX_STEPS, Snapshot, Stage
from sci0.scene.values import Value

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame
    from sci0.kernel.sound.scheduler import SoundScheduler

MAX_HOURS = 8  # of game time, for a scene that nobody attends
MAX_TICKS = MAX_HOURS * 60 * 60 * TICKS_A_SECOND
_STEPS_PER_CHARACTER = 200  # of a scene's text; this is enough that no scene without loops meets the limit on steps

GameOrFolder = Game | str | os.PathLike[str]


def game_beside(scene: Path) -> Game:
    """This returns the game for a scene that was given none: the scene's own folder, or its subfolder `game`.

    A scene that starts a game cannot do without one, so it may also use a folder `game` that is next to its own.
    """
    own_folder = Game(scene.parent, allow_empty=True)
    if own_folder.resources:
        return own_folder
    subfolder = scene.parent / "game"
    if subfolder.is_dir():
        return Game(subfolder)
    sibling = scene.parent.resolve().parent / "game"
    return Game(sibling) if sibling.is_dir() and starts_a_game(scene) else own_folder


class Engine(GameApi):
    """An Engine plays the scene `text`. If that is None, it runs the game alone until the game quits.

    - `attended` says that a person will answer dialogs, and will play on when a scene that started a game has ended.
      Otherwise a scene's dialogs take their default answers.
    - `limited` stops a scene that never ends.
    - `paced` gives a game's transitions and shakes ticks in which they can be seen, while its own clock stands still.
    - `audible` turns on the AdLib's output, which `sound` then gives.
    - `saves` is the folder for a game's files and saves, which otherwise stay in memory.
    - `save` is a saved game's file, from which a game without a scene starts.
    - `file` is where the scene came from, which it needs in order to include others.
    - `failures` is a folder for a picture of the screen whenever one of the methods of `GameApi` fails.
    - `on_log` and `on_snapshot` take the scene's results, which otherwise collect in `log` and `snapshots`.
    - `on_start` is given the game just before its first instruction.
    """

    def __init__(
        self,
        text: str | None,
        game: GameOrFolder,
        *,
        name: str = "<scene>",
        rules: str = "sierra",
        seed: int = 0,
        attended: bool = False,
        limited: bool = True,
        paced: bool = False,
        audible: bool = False,
        failures: str | os.PathLike[str] | None = None,
        file: Path | None = None,
        saves: str | os.PathLike[str] | None = None,
        save: str | os.PathLike[str] | None = None,
        on_log: Callable[[list[int | str]], None] | None = None,
        on_snapshot: Callable[[Snapshot], None] | None = None,
        on_start: Callable[["RunningGame"], object] | None = None,
    ) -> None:
        self.game = game if isinstance(game, Game) else Game(game)
        self.failures = None if failures is None else Path(failures)
        self.log: list[list[int | str]] = []
        self.snapshots: dict[str, Snapshot] = {}
        self.finished = False
        self.ticks = 0  # how many times `tick` has let time pass
        self.result: Value = 0  # what the scene returned

        self.stage = stage = Stage(self.game, rules, seed, attended)
        stage.paced = paced
        stage.audible = audible
        stage.saves = None if saves is None else Path(saves)
        stage.on_log = on_log or self.log.append
        stage.on_snapshot = on_snapshot or self._keep_snapshot
        stage.on_start = on_start

        self._started = False
        self._plays_on = attended or text is None  # whether a game goes on without a scene
        self._last_tick = MAX_TICKS if limited and not attended else math.inf
        self._steps = MAX_STEPS + _STEPS_PER_CHARACTER * len(text or "") if limited else math.inf
        stage.steps_left = self._steps
        self._scene: Waiting[Value] | None = None  # until it has ended
        self._wake = 0  # the tick, by the stage's clock, at which the scene goes on
        if text is None:
            stage.start_game(None if save is None else Path(save))
        elif save is not None:
            raise Sci0Error('a scene names the saved game that it starts from itself, as in (StartGame "bug.000")')
        else:
            stage.scene_folder = file.parent if file else None
            self._scene = self._compile(Source(name, text), file)

    @classmethod
    def from_file(cls, scene: str | os.PathLike[str], game: GameOrFolder | None = None, **options: Any) -> "Engine":
        """This returns an engine for a scene's file. The game defaults to the one beside the scene."""
        path = Path(scene)
        text = read_text(path, MAX_SCENE_BYTES)
        return cls(text, game or game_beside(path), name=str(path), file=path, **options)

    @classmethod
    def start_game(cls, game: GameOrFolder, **options: Any) -> "Engine":
        """This returns an engine without a scene, whose game has run until it first waits."""
        engine = cls(None, game, **{"attended": True, **options})
        engine.tick()
        return engine

    def _keep_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshots[snapshot.label] = snapshot

    @property
    def running(self) -> "RunningGame | None":
        """This is the game, once it has been started."""
        return self.stage.running

    @property
    def game_plays_alone(self) -> bool:
        """This says whether a game is running with no scene beside it, and with no lighting that a scene has left."""
        return self.running is not None and not (self._scene or self.finished or self.stage.monitor.lit)

    # Time

    def tick(self) -> None:
        """This method runs the scene and the game until they next wait.

        The first call runs up to the first wait. Each later call lets a sixtieth of a second pass.
        """
        stage = self.stage
        time_passes = self._started
        self._started = True
        if time_passes:
            self.ticks += 1
            stage.tick()
        if stage.attended:
            stage.steps_left = self._steps
        if self.finished:
            return
        self.finished = True  # it stays so if the game or the scene raises an error
        self._take_turns(time_passes)
        game_goes_on = self._plays_on and stage.running is not None and not stage.running.has_quit
        self.finished = self._scene is None and not game_goes_on

    def _take_turns(self, time_passes: bool) -> None:
        """This method runs the game, and then the scene, until both have to wait.

        A game that has just been made is `mid_tick` until it has run to its first wait.
        """
        stage = self.stage
        if stage.running and (time_passes or stage.running.mid_tick):
            stage.running.tick()
        while self._scene and self._wake <= stage.now and not (stage.running and stage.running.mid_tick):
            had_game = stage.running is not None
            self._resume(self._scene)
            if stage.running and stage.running.mid_tick and not had_game:
                stage.running.tick()

    def _resume(self, scene: Waiting[Value]) -> None:
        """This runs the scene until it next waits."""
        try:
            ticks = next(scene)
            self._wake = self.stage.now + (1 if ticks == FRAME else ticks)
            if self._wake > self._last_tick:
                problem = f"the scene has not ended after {MAX_HOURS} hours of game time, the limit"
                scene.throw(Sci0Error(f"{problem}; --no-limit lifts it"))  # there it gets its place in the scene
        except StopIteration as stop:
            self.result = stop.value
            self._scene = None

    def run(self) -> "Engine":
        """This ticks to the end, as fast as possible."""
        while not self.finished:
            self.tick()
        return self

    @property
    def now(self) -> int:
        """This is the game's clock, or the scene's if no game has started. It counts ticks that were never shown."""
        return self.stage.now

    def idle_ticks(self, most: int) -> int:
        """This returns how many of the next ticks, up to `most`, will show nothing new unless there is input."""
        stage = self.stage
        if stage.monitor.fading:
            return 0
        idle = most
        if self._scene:
            idle = min(idle, self._wake - stage.now - 1)
        if stage.running and not self.finished:
            idle = min(idle, stage.running.idle_ticks)
        return max(idle, 0)

    # Output

    @property
    def screen(self) -> Pixels:
        """The screen is 200 rows of 320 EGA colours, before lighting. Later ticks change the array in place."""
        screen: Pixels = self.stage.kernel.graph.screen[VISUAL]
        return screen

    @property
    def sound(self) -> "SoundScheduler":
        """This is the scheduler that plays the sounds of the running game, or else the scene's own."""
        return self.running.sound if self.running else self.stage.sound_player.sound

    def plane(self, index: int) -> Pixels:
        """This returns a copy of the visual, priority or control plane."""
        plane: Pixels = self.stage.kernel.graph.memory[index].copy()
        return plane

    @property
    def version(self) -> int:
        """This number changes whenever the frame may have changed."""
        kernel = self.stage.kernel
        return hash((id(kernel), kernel.graph.shows, kernel.shake, self.stage.monitor.changes, self._cursor()))

    def _cursor(self) -> tuple[object, int, int] | None:
        """This returns the cursor's shape and its position on the screen, or None if no cursor is shown."""
        kernel = self.stage.kernel
        if not (self.pointer and kernel.cursor_shown):
            return None
        return kernel.cursor, *self.events.pointer

    def frame(self) -> Frame:
        """This returns what the player sees, as colour indices and a palette. `frame().rgb()` is 200 by 320 by 3."""
        stage = self.stage
        frame = stage.frame()
        if self._cursor():
            stage.monitor.draw_cursor(frame, stage.kernel.cursor or self.game.cursor(), *self.events.pointer)
        return frame

    # Input. Positions are in the picture, so the status line is rows -10 to -1.

    @property
    def events(self) -> EventQueue:
        """This is the queue that the player's keys and clicks go to."""
        return self.stage.kernel.events

    @property
    def pointer(self) -> tuple[int, int] | None:
        """This is the position that `point` was last given."""
        return self.stage.input.pointer

    def press(self, key: str | int, modifiers: int = 0) -> None:
        """This method gives the game or the scene a key.

        A key is a character, a name such as "Enter" or "Ctrl+S", or a code. `formats/keys.py` has the modifiers.
        """
        self._post(KEY_DOWN, key_code(key), modifiers)

    def click(self, x: int, y: int) -> None:
        self.button(True, x, y)
        self.button(False, x, y)

    def button(self, down: bool, x: int, y: int, modifiers: int = 0) -> None:
        """This presses or releases the mouse button."""
        self.events.pointer = (x, y + PICTURE_TOP)
        self._post(MOUSE_DOWN if down else MOUSE_UP, 0, modifiers)

    def point(self, position: tuple[int, int] | None) -> None:
        """This moves the cursor, or with None takes it off the screen."""
        self.stage.input.pointer = position
        if position:
            self.events.move_pointer(position[0], position[1] + PICTURE_TOP)

    def _post(self, kind: int, message: int, modifiers: int) -> None:
        if len(self.events.queue) < MAX_QUEUED:
            self.events.post(kind, message, modifiers, self.now)
