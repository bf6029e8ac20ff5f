"""The one object that windows, headless runs, recordings and tests all drive."""

import logging
import math
import os
from collections.abc import Callable
from pathlib import Path

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.files import read_text
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.formats.keys import key_code
from sci0.graphics.planes import PICTURE_TOP, VISUAL
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, MOUSE_UP
from sci0.kernel.objects import FRAME
from sci0.language.reader import MAX_SCENE_BYTES, UNSEEN, Source
from sci0.scene.actions import GameActions
from sci0.scene.budget import MAX_STEPS
from sci0.scene.input import MAX_QUEUED
from sci0.scene.language.compiler import compile_scene
from sci0.scene.language.includes import starts_a_game
from sci0.scene.language.machine import SceneMachine
from sci0.scene.snapshot import Snapshot
from sci0.scene.stage import Stage
from sci0.scene.values import Value

MAX_HOURS = 8
MAX_TICKS = MAX_HOURS * 60 * 60 * 60
_STEPS_PER_LETTER = 200  # enough that no scene without loops meets the limit

GameOrFolder = Game | str | os.PathLike[str]


def game_beside(scene: Path) -> Game:
    """The scene's folder, or if that holds no resources its subfolder `game`.

    A scene that starts a game cannot do without one, and so may also have the `game` next to its folder.
    """
    game = Game(scene.parent, allow_empty=True)
    within, next_door = scene.parent / "game", scene.parent.resolve().parent / "game"
    if game.resources:
        return game
    if within.is_dir():
        return Game(within)
    return Game(next_door) if next_door.is_dir() and starts_a_game(scene) else game


class Engine(GameActions):
    """Plays a scene, and the game that it starts. It has no clock: the caller posts input, ticks and reads `frame`.

    `attended` says that someone will answer dialogs, and play the game on when the scene has ended. Otherwise dialogs
    take their default answer, and unless `limited` is false a scene that never ends is stopped. `paced` gives a game's
    transitions and shakes ticks to be seen in, while its own clock stands still. The game's files and saves go to the
    folder `saves`, or else stay in memory. Log lines and snapshots collect in `log` and `snapshots`, or go to the
    callbacks. A scene can include others if it comes from a `file`.
    """

    def __init__(
        self,
        text: str,
        game: GameOrFolder,
        *,
        name: str = "<scene>",
        rules: str = "sierra",
        seed: int = 0,
        attended: bool = False,
        limited: bool = True,
        paced: bool = False,
        failures: str | os.PathLike[str] | None = None,
        file: Path | None = None,
        saves: str | os.PathLike[str] | None = None,
        on_log: Callable[[list[int | str]], None] | None = None,
        on_snapshot: Callable[[Snapshot], None] | None = None,
    ) -> None:
        game = game if isinstance(game, Game) else Game(game)
        program = compile_scene(Source(name, text), game, file)
        self.failures = None if failures is None else Path(failures)
        self.log: list[list[int | str]] = []
        self.snapshots: dict[str, Snapshot] = {}
        self.finished = False
        self.ticks = 0  # sixtieths of a second since the scene began
        self.result: Value = 0  # what the scene returned
        self.stage = Stage(game, rules, seed, attended)
        self.stage.on_log = on_log or self.log.append
        self.stage.on_snapshot = on_snapshot or (lambda snapshot: self.snapshots.update({snapshot.label: snapshot}))
        self._script = SceneMachine(program, self.stage).run(program.main)
        self._paced, self._saves = paced, None if saves is None else Path(saves)
        self.trace: Callable[[str | None, list[int]], None] | None = None  # for the game: see `Machine.trace`
        self._started = False
        self._wake: float = 0  # by the stage's clock; never, once the scene has ended
        self._steps = MAX_STEPS + _STEPS_PER_LETTER * len(text) if limited else math.inf
        self._last_tick = MAX_TICKS if limited and not attended else math.inf
        self.stage.budget.left = self._steps

    @classmethod
    def from_file(cls, scene: str | os.PathLike[str], game: GameOrFolder | None = None, **options: object) -> "Engine":
        """The game defaults to `game_beside` the scene."""
        path = Path(scene)
        text = read_text(path, MAX_SCENE_BYTES)
        return cls(text, game or game_beside(path), name=str(path), file=path, **options)  # type: ignore[arg-type]

    @classmethod
    def start_game(cls, game: GameOrFolder, **options: object) -> "Engine":
        """A game that has just started, for the methods of `GameActions` to play."""
        engine = cls("(StartGame)", game, **{"name": UNSEEN, "attended": True, **options})  # type: ignore[arg-type]
        engine.tick()
        return engine

    def tick(self) -> None:
        """The first call runs the scene up to its first wait. Each later one lets a sixtieth of a second pass."""
        stage = self.stage
        if self._started:
            self.ticks += 1
            stage.monitor.tick()
            if stage.machine is None:
                stage.kernel.clock.tick()
        self._started = True
        if stage.attended:
            stage.budget.left = self._steps
        if self.finished:
            return
        self.finished = True  # if anything fails
        self._take_turns()
        playing = stage.attended and stage.machine is not None and not stage.machine.quit
        self.finished = self._wake == math.inf and not playing

    def _take_turns(self) -> None:
        """The scene goes on only while the game is waiting for time to pass."""
        stage = self.stage
        self._run_game()
        while self._wake <= stage.now and not (stage.machine and stage.machine.mid_tick):
            before = stage.machine
            self._resume()
            if stage.machine and not before:
                stage.machine.kernel.paced, stage.machine.trace = self._paced, self.trace
                stage.machine.disk.folder = self._saves
                self._run_game()

    def _run_game(self) -> None:
        stage, machine = self.stage, self.stage.machine
        if machine is None:
            return
        was_running = not machine.quit
        machine.tick()
        if was_running and machine.quit and self._wake != math.inf:
            logging.getLogger("sci0").warning("the game quit at tick %d; nothing later is logged or kept", stage.now)
            stage.on_log, stage.on_snapshot = lambda _: None, lambda _: None

    def _resume(self) -> None:
        try:
            ticks = next(self._script)
            self._wake = self.stage.now + (1 if ticks == FRAME else ticks)
            if self._wake > self._last_tick:
                problem = (
                    f"the scene has not ended after {MAX_HOURS} hours of game time, the limit; --no-limit lifts it"
                )
                self._script.throw(Sci0Error(problem))
        except StopIteration as stop:
            self.result, self._wake = stop.value, math.inf

    def idle_ticks(self, most: int) -> int:
        """How many of the next ticks will leave the frame as it is, unless there is input."""
        stage = self.stage
        game = stage.machine.idle_ticks if stage.machine and not self.finished else most
        return 0 if stage.monitor.fading else int(max(min(self._wake - stage.now - 1, game, most), 0))

    def run(self) -> "Engine":
        """Tick to the end, as fast as possible."""
        while not self.finished:
            self.tick()
        return self

    @property
    def screen(self) -> Pixels:
        """200 rows of 320 EGA colours, before lighting. Later ticks change it in place."""
        screen: Pixels = self.stage.kernel.graph.screen[VISUAL]
        return screen

    @property
    def version(self) -> int:
        """A number that changes whenever the frame may have."""
        kernel = self.stage.kernel
        return hash((id(kernel), kernel.graph.shows, kernel.shake, self.stage.monitor.changes, self._cursor()))

    def _cursor(self) -> tuple[object, int, int] | None:
        """Its shape, and its place on the screen. A game may move it."""
        stage, kernel = self.stage, self.stage.kernel
        if not (stage.input.pointer and kernel.cursor_shown):
            return None
        return kernel.cursor, *kernel.events.pointer

    def frame(self) -> Frame:
        """What the player sees: colour indices and their palette. `frame().rgb()` gives 200 by 320 by 3."""
        stage = self.stage
        frame = stage.frame()
        if cursor := self._cursor():
            stage.monitor.draw_cursor(frame, stage.kernel.cursor or stage.game.cursor(), *cursor[1:])
        return frame

    def _post(self, kind: int, message: int, modifiers: int) -> None:
        events = self.stage.kernel.events
        if len(events.queue) < MAX_QUEUED:
            events.post(kind, message, modifiers, self.stage.now)

    def press(self, key: str | int, modifiers: int = 0) -> None:
        """A letter, a name such as "Enter" or "Ctrl+S", or a code. `modifiers` has the bits of `sci0.formats.keys`."""
        self._post(KEY_DOWN, key_code(key), modifiers)

    def click(self, x: int, y: int) -> None:
        """In picture coordinates, like all positions: the status line is rows -10 to -1."""
        self.button(True, x, y)
        self.button(False, x, y)

    def button(self, down: bool, x: int, y: int, modifiers: int = 0) -> None:
        """Half a click."""
        self.stage.kernel.events.pointer = (x, y + PICTURE_TOP)
        self._post(MOUSE_DOWN if down else MOUSE_UP, 0, modifiers)

    def point(self, position: tuple[int, int] | None) -> None:
        """Move the cursor, or with None take it off the screen."""
        self.stage.input.pointer = position
        if position:
            self.stage.kernel.events.move_pointer(position[0], position[1] + PICTURE_TOP)
