"""The one object that windows, headless runs, recordings and tests all drive."""

import math
import os
from collections.abc import Callable
from pathlib import Path

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.files import read_text
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.graphics.planes import PICTURE_TOP, VISUAL
from sci0.scene.compiler import compile_scene
from sci0.scene.input import Event, Kind, click_events, key_event
from sci0.scene.machine import Machine
from sci0.scene.reader import MAX_SCENE_BYTES, Source
from sci0.scene.snapshot import Snapshot
from sci0.scene.stage import MAX_STEPS, Stage
from sci0.scene.values import Value

MAX_HOURS = 8
MAX_TICKS = MAX_HOURS * 60 * 60 * 60
_STEPS_PER_LETTER = 200  # enough that no scene without loops meets the limit


def game_beside(scene: Path) -> Game:
    """The scene's folder, or if that holds no resources its subfolder `game`."""
    game = Game(scene.parent, allow_empty=True)
    return Game(scene.parent / "game") if not game.resources and (scene.parent / "game").is_dir() else game


class Engine:
    """Plays a scene. It has no clock: the caller posts input, calls `tick` and reads `frame`.

    `attended` says that someone will answer dialogs; otherwise they take their default answer, and unless `limited`
    is false a scene that never ends is stopped. Log lines and snapshots collect in `log` and `snapshots`, or go to
    the callbacks.
    """

    def __init__(
        self,
        text: str,
        game: Game,
        *,
        name: str = "<scene>",
        rules: str = "sierra",
        seed: int = 0,
        attended: bool = False,
        limited: bool = True,
        on_log: Callable[[list[int | str]], None] | None = None,
        on_snapshot: Callable[[Snapshot], None] | None = None,
    ) -> None:
        program = compile_scene(Source(name, text))
        self.log: list[list[int | str]] = []
        self.snapshots: dict[str, Snapshot] = {}
        self.finished = False
        self.result: Value = 0  # what the scene returned
        self.stage = Stage(game, rules, seed, attended)
        self.stage.on_log = on_log or self.log.append
        self.stage.on_snapshot = on_snapshot or (lambda snapshot: self.snapshots.update({snapshot.label: snapshot}))
        self._script = Machine(program, self.stage).run(program.main)
        self._started = False
        self._wake = 0
        self._steps = MAX_STEPS + _STEPS_PER_LETTER * len(text) if limited else math.inf
        self._last_tick = MAX_TICKS if limited and not attended else math.inf
        self.stage.steps_left = self._steps

    @classmethod
    def from_file(cls, scene: str | os.PathLike[str], game: Game | None = None, **options: object) -> "Engine":
        """The game defaults to `game_beside` the scene."""
        path = Path(scene)
        text = read_text(path, MAX_SCENE_BYTES)
        return cls(text, game or game_beside(path), name=str(path), **options)  # type: ignore[arg-type]

    @property
    def ticks(self) -> int:
        """Sixtieths of a second since the scene began."""
        return self.stage.now

    def tick(self) -> None:
        """The first call runs the scene up to its first wait. Each later one lets a sixtieth of a second pass."""
        stage = self.stage
        if self._started:
            stage.now += 1
            stage.monitor.tick()
        self._started = True
        if stage.attended:
            stage.steps_left = self._steps
        while self._wake <= stage.now and not self.finished:
            self._resume()

    def _resume(self) -> None:
        stage = self.stage
        self.finished = True  # unless it pauses again
        try:
            self._wake = stage.now + next(self._script)
            if self._wake > self._last_tick:
                problem = (
                    f"the scene has not ended after {MAX_HOURS} hours of game time, the limit; --no-limit lifts it"
                )
                self._script.throw(Sci0Error(problem))
            self.finished = False
        except StopIteration as stop:
            self.result = stop.value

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
        return self.stage.kernel.graph.shows + self.stage.monitor.changes

    def frame(self) -> Frame:
        """What the player sees: colour indices and their palette. `frame().rgb()` gives 200 by 320 by 3."""
        stage = self.stage
        frame = stage.frame()
        if stage.input.pointer and stage.cursor_shown:
            x, y = stage.input.pointer
            stage.monitor.draw_cursor(frame, stage.cursor or stage.game.cursor(), x, y + PICTURE_TOP)
        return frame

    def _post(self, *events: Event) -> None:
        self.stage.input.live.extend((self.stage.now, event) for event in events)

    def press(self, key: str) -> None:
        """A letter, or a name such as "Enter" or "Left"."""
        self._post(key_event(key))

    def click(self, x: int, y: int) -> None:
        """In picture coordinates, like all positions: the status line is rows -10 to -1."""
        self._post(*click_events(x, y))

    def button(self, down: bool, x: int, y: int) -> None:
        """Half a click."""
        self._post(Event(Kind.MOUSE_DOWN if down else Kind.MOUSE_UP, 0, x, y))

    def point(self, position: tuple[int, int] | None) -> None:
        """Move the cursor, or with None take it off the screen."""
        self.stage.input.pointer = position
        self.stage.monitor.changes += 1
