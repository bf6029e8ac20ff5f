"""The Stage holds everything that a scene acts on: the kernel, the cast, its variables and any game that it starts."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sci0.arrays import Pixels
from sci0.errors import ActionFailed, Sci0Error
from sci0.formats.game import DIALOG_FONT, Game
from sci0.formats.images import Frame
from sci0.graphics.monitor import Monitor
from sci0.kernel.kernel import Kernel
from sci0.kernel.memory import Hunk
from sci0.kernel.objects import Control, Sprite, Waiting
from sci0.kernel.windows import Window
from sci0.scene.input import Input
from sci0.scene.proxies import Proxy
from sci0.scene.values import Value, expect

if TYPE_CHECKING:
    from sci0.driver.objects import GameObject
    from sci0.driver.reach import Reach
    from sci0.driver.running_game import RunningGame
    from sci0.kernel.sound.player import SoundPlayer

DEFAULT_SPEED = 6  # ticks in a game cycle
MAX_STEPS = 20_000_000  # of work, after which a scene is taken to loop for ever; a step is about one instruction


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A Snapshot keeps the screen and the three planes as EGA colours, 200 by 320, and the frame as displayed."""

    label: str
    screen: Pixels
    visual: Pixels
    priority: Pixels
    control: Pixels
    displayed: Frame
    lit: bool  # whether lighting made the displayed colours differ from the EGA's


class Stage:
    """A Stage is the state of one scene. It begins with its own kernel, and takes the game's if it starts a game."""

    def __init__(
        self, game: Game, rules: str = "sierra", seed: int = 0, attended: bool = False, hunk: Hunk | None = None
    ) -> None:
        self.game = game
        self.attended = attended
        self.scene_folder: Path | None = None  # if the scene is in a file
        self.kernel = Kernel(game, rules, seed, hunk=hunk)
        self.random = self.kernel.random  # the scene keeps this generator, so that its Random never changes a game's
        self.monitor = Monitor()
        self.input = Input(self.kernel.events)
        self.steps_left: float = MAX_STEPS

        self.variables: dict[str, Value] = dict.fromkeys(("curRoom", "modelessDialog", "mouseX", "mouseY"), 0)
        self.variables |= {"speed": DEFAULT_SPEED, "userFont": DIALOG_FONT}
        self.cast: list[Sprite] = []
        self.controls: WeakKeyDictionary[Window, list[Control]] = WeakKeyDictionary()  # of window resources
        self.steered: Value = 0  # the actor that the arrows and clicks walk
        self.alarm: tuple[int, Callable[[], Waiting[None]]] | None = None  # a tick, and what closes a timed dialog then
        # A call inside the condition of an Assert or a WaitUntil may leave here what a failure should say or show.
        self.last_comparison: Reach | str | None = None

        self._sound_player: SoundPlayer | None = None

        self.running: RunningGame | None = None
        self.paced = False  # `Engine` explains this setting and the next two
        self.audible = False
        self.saves: Path | None = None
        self.expects_quit = False  # WaitForQuit has said that the game is meant to quit
        self.results_skipped = False  # a Log or a Snapshot came after the game had quit unexpectedly

        self.on_start: Callable[[RunningGame], object] | None = None
        self.on_log: Callable[[list[int | str]], None] = lambda values: None
        self.on_snapshot: Callable[[Snapshot], None] = lambda snapshot: None
        self.on_assert: Callable[[Value], None] = lambda condition: None

    def number(self, variable: str) -> int:
        """This method returns the value of a variable that must hold a number."""
        return expect(self.variables[variable], int, variable)

    def spend(self, steps: int) -> None:
        """This method counts work against the limit on a scene that never ends."""
        self.steps_left -= steps
        if self.steps_left >= 0:
            return
        if self.attended:
            raise Sci0Error(f"the scene took {MAX_STEPS:,} steps without waiting; a loop needs a Wait or Cycles")
        raise Sci0Error(f"the scene has not ended after {MAX_STEPS:,} steps, the limit; --no-limit lifts it")

    def frame(self) -> Frame:
        kernel = self.kernel
        if kernel.graph.shows > self.monitor.splash_until:
            self.monitor.end_splash()
        return self.monitor.frame(kernel.graph.screen, kernel.bands, kernel.shake)

    @property
    def sound_player(self) -> "SoundPlayer":
        """This property plays the scene's own sounds. It is made when it is first needed, as most scenes have none."""
        if self._sound_player is None:
            from sci0.kernel.sound.player import SoundPlayer

            self._sound_player = SoundPlayer(self.game)
        return self._sound_player

    # Time

    @property
    def now(self) -> int:
        return self.kernel.clock.ticks

    def tick(self) -> None:
        """This method lets a tick pass for the scene. A running game moves the clock on for itself."""
        self.monitor.tick()
        if self.running is None:
            self.kernel.clock.tick()
            if self._sound_player:
                self._sound_player.tick()

    def wait(self, ticks: int) -> Waiting[None]:
        """This method lets ticks pass, and closes a timed dialog whose time runs out meanwhile."""
        end = self.now + ticks
        if self.alarm and self.alarm[0] <= end:
            due, close_dialog = self.alarm
            self.alarm = None
            yield max(due - self.now, 0)
            yield from close_dialog()
        yield max(end - self.now, 0)

    # The game

    def start_game(self, save: Path | None = None) -> None:
        """This method makes the game, whose screen, clock and input are from now on the stage's.

        A new game starts with the next tick. A saved game is restored at once.
        """
        from sci0.driver.running_game import RunningGame  # a scene without a game starts sooner without this

        running = RunningGame(self.game, self.kernel.rules_name, self.kernel.seed, saves=self.saves, paced=self.paced)
        if self.audible:
            running.sound.turn_on_output()
        self.running = running
        self.kernel = running.kernel
        self.input.player = running.events
        self.input.scripted = running.events
        self.alarm = None
        self.monitor.end_splash()
        self.monitor.changes += 1
        if self.on_start:
            self.on_start(running)
        if save:
            from sci0.driver.saved_games import restore_saved_game

            restore_saved_game(running, save)

    def require_game(self) -> "RunningGame":
        if self.running is None:
            raise Sci0Error("no game is running; (StartGame) comes first")
        return self.running

    def refuse_in_game(self, name: str) -> None:
        """This method raises an error if a game is running, for a call or a message that would disturb the game."""
        if self.running:
            raise Sci0Error(f"{name} cannot follow StartGame: the game's scripts now draw and read the input")

    def game_object(self, address: int) -> "GameObject":
        """This method returns the game's object at an address, and raises an error if there is none."""
        if self.running and (found := self.running.objects.at(address)):
            return found
        what = f"{address!r}, which has been disposed of" if isinstance(address, Proxy) else f"the number {address}"
        raise Sci0Error(f"an object is needed here, and this is {what}")

    @property
    def quit_unexpectedly(self) -> bool:
        return self.running is not None and self.running.has_quit and not self.expects_quit

    def refuse_after_quit(self) -> None:
        """This method raises ActionFailed if the game has quit, and the scene did not expect that.

        A game that has quit keeps its last state, so any check of that state could pass by accident.
        """
        if self.quit_unexpectedly:
            raise ActionFailed(
                f"the game has quit, by tick {self.now}, so this check would prove nothing; "
                "if the game is meant to quit, wait for that first, with (WaitForQuit) or wait_for_quit()"
            )

    def keeps_results(self) -> bool:
        """This method says whether Log and Snapshot still work, and warns once if they do not.

        They do nothing after an unexpected quit, just as a recording of the interpreter ends there.
        """
        if self.quit_unexpectedly and not self.results_skipped:
            self.results_skipped = True
            logging.getLogger("sci0").warning(
                "the game has quit, by tick %d; nothing later is logged or kept", self.now
            )
        return not self.quit_unexpectedly
