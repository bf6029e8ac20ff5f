"""Everything that a running scene acts on."""

from collections.abc import Callable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sci0.errors import Sci0Error
from sci0.formats.game import DIALOG_FONT, Game
from sci0.formats.images import Frame
from sci0.graphics.monitor import Monitor
from sci0.kernel.kernel import Kernel
from sci0.kernel.memory import Hunk
from sci0.kernel.objects import Control, Sprite, Waiting
from sci0.kernel.windows import Window
from sci0.scene.budget import Budget
from sci0.scene.input import Input
from sci0.scene.proxies import Proxy
from sci0.scene.snapshot import Snapshot
from sci0.scene.values import Value, expect

if TYPE_CHECKING:
    from sci0.driver.blockage import Reach
    from sci0.driver.objects import GameObject
    from sci0.driver.running_game import RunningGame
    from sci0.pmachine.machine import Machine

DEFAULT_SPEED = 6  # ticks in a game cycle


class Stage:
    def __init__(
        self, game: Game, rules: str = "sierra", seed: int = 0, attended: bool = False, hunk: Hunk | None = None
    ) -> None:
        self.game, self.attended = game, attended
        self.kernel = Kernel(game, rules, seed, hunk=hunk)
        self.dice = self.kernel.dice  # the scene's for good, so that its rolls never change a game's
        self.machine: Machine | None = None  # after StartGame, whose kernel then replaces the scene's
        self.live: RunningGame | None = None  # the same game, as a player sees it
        self.monitor = Monitor()
        self.input = Input(self.kernel.events)
        self.budget = Budget(attended)
        self.cast: list[Sprite] = []
        self.controls: WeakKeyDictionary[Window, list[Control]] = WeakKeyDictionary()  # of window resources
        self.steered: Value = 0  # the actor that arrows and clicks walk
        self.alarm: tuple[int, Callable[[], Waiting[None]]] | None = None  # closes a timed dialog
        self.last_reach: Reach | None = None  # asked since the condition under test began
        self.on_start: Callable[[RunningGame], object] = lambda live: None  # before its first instruction
        self.on_log: Callable[[list[int | str]], None] = lambda values: None
        self.on_snapshot: Callable[[Snapshot], None] = lambda snapshot: None
        self.on_assert: Callable[[Value], None] = lambda condition: None
        self.variables: dict[str, Value] = dict.fromkeys(("curRoom", "modelessDialog", "mouseX", "mouseY"), 0)
        self.variables |= {"speed": DEFAULT_SPEED, "userFont": DIALOG_FONT}

    @property
    def now(self) -> int:
        return self.kernel.clock.ticks

    def number(self, variable: str) -> int:
        return expect(self.variables[variable], int, variable)

    def hand_over(self, live: "RunningGame") -> None:
        """From now on the screen, the clock and the input are this game's."""
        self.live, machine = live, live.machine
        self.machine, self.kernel, self.alarm = machine, machine.kernel, None
        self.input.live = self.input.scripted = machine.kernel.events
        self.monitor.end_splash()
        self.monitor.changes += 1
        self.on_start(live)

    @property
    def running(self) -> "RunningGame":
        if self.live is None:
            raise Sci0Error("no game is running; (StartGame) comes first")
        return self.live

    def game_object(self, address: int) -> "GameObject":
        found = self.live.object_at(address) if self.live else None
        if found is None:
            what = f"{address!r}, which has been disposed of" if isinstance(address, Proxy) else f"the number {address}"
            raise Sci0Error(f"an object is needed here, and this is {what}")
        return found

    def refuse_in_game(self, name: str) -> None:
        if self.machine:
            raise Sci0Error(f"{name} cannot follow StartGame: the game's scripts now draw and read the input")

    def wait(self, ticks: int) -> Waiting[None]:
        end = self.now + ticks
        if self.alarm and self.alarm[0] <= end:
            (due, ring), self.alarm = self.alarm, None
            yield max(due - self.now, 0)
            yield from ring()
        yield max(end - self.now, 0)

    def frame(self) -> Frame:
        kernel = self.kernel
        if kernel.graph.shows > self.monitor.splash_until:
            self.monitor.end_splash()
        return self.monitor.frame(kernel.graph.screen, kernel.bands, kernel.shake)
