"""Everything that a running scene acts on."""

import random
from collections.abc import Callable
from weakref import WeakKeyDictionary

from sci0.errors import Sci0Error
from sci0.formats.cursor import Cursor
from sci0.formats.game import DIALOG_FONT, Game
from sci0.formats.images import Frame
from sci0.graphics.monitor import Monitor
from sci0.kernel.controls import Control
from sci0.kernel.kernel import Kernel
from sci0.kernel.sprite import Sprite
from sci0.kernel.windows import Window
from sci0.scene.input import Input
from sci0.scene.snapshot import Snapshot
from sci0.scene.values import Value, Waiting, expect

MAX_STEPS = 20_000_000
DEFAULT_SPEED = 6  # ticks in a game cycle


class Stage:
    def __init__(self, game: Game, rules: str = "sierra", seed: int = 0, attended: bool = False) -> None:
        self.game, self.attended = game, attended
        self.kernel = Kernel(game, rules, seed)
        self.monitor = Monitor()
        self.input = Input()
        self.random = random.Random(seed)
        self.now = 0  # in ticks
        self.steps_left: float = MAX_STEPS
        self.cast: list[Sprite] = []
        self.controls: WeakKeyDictionary[Window, list[Control]] = WeakKeyDictionary()  # of window resources
        self.player: Value = 0
        self.cursor: Cursor | None = None  # None for the game's arrow
        self.cursor_shown = True
        self.splash_until = -1  # the count of screen changes beyond which the splash screen goes
        self.alarm: tuple[int, Callable[[], Waiting[None]]] | None = None  # closes a timed dialog
        self.on_log: Callable[[list[int | str]], None] = lambda values: None
        self.on_snapshot: Callable[[Snapshot], None] = lambda snapshot: None
        self.on_assert: Callable[[Value], None] = lambda condition: None
        self.variables: dict[str, Value] = dict.fromkeys(("curRoom", "modelessDialog", "mouseX", "mouseY"), 0)
        self.variables |= {"speed": DEFAULT_SPEED, "userFont": DIALOG_FONT}

    def number(self, variable: str) -> int:
        return expect(self.variables[variable], int, variable)

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            if self.attended:
                raise Sci0Error(f"the scene took {MAX_STEPS:,} steps without waiting; a loop needs a Wait or Cycles")
            raise Sci0Error(f"the scene has not ended after {MAX_STEPS:,} steps, the limit; --no-limit lifts it")

    def wait(self, ticks: int) -> Waiting[None]:
        end = self.now + ticks
        if self.alarm and self.alarm[0] <= end:
            (due, ring), self.alarm = self.alarm, None
            yield due - self.now
            yield from ring()
        yield end - self.now

    def frame(self) -> Frame:
        if self.kernel.graph.shows > self.splash_until:
            self.monitor.end_splash()
        return self.monitor.frame(self.kernel.graph.screen, self.kernel.bands)
