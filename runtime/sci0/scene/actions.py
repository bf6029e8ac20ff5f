"""What a Python program can do with a running game: the same as a scene's calls."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sci0.driver.blockage import Reach
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.images import png
from sci0.formats.output import Output
from sci0.language.reader import Source
from sci0.scene.calls import playing
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.reach import ground_of
from sci0.scene.calls.reports import USUAL_PATIENCE, failure_picture, waited_in_vain
from sci0.scene.language.compiler import compile_scene
from sci0.scene.language.constants import CONSTANTS
from sci0.scene.language.machine import SceneMachine
from sci0.scene.proxies import Proxy, as_word, from_game
from sci0.scene.stage import Stage
from sci0.scene.values import Waiting

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame

T = TypeVar("T")
__tracebackhide__ = True  # pytest then shows a failure at the line of the test


class GameGlobals(Mapping[str | int, int]):
    """By name or by number. They can be set."""

    def __init__(self, live: "RunningGame") -> None:
        self._live = live

    def __getitem__(self, key: str | int) -> int:
        return from_game(self._live, self._live.globals[key])

    def __setitem__(self, key: str | int, value: int) -> None:
        self._live.globals[key] = as_word(self._live, value)

    def __contains__(self, key: object) -> bool:
        return key in list(self) or key in range(len(self))

    def __iter__(self) -> Iterator[str]:
        return map(self._live.globals.name, range(len(self)))

    def __len__(self) -> int:
        return len(self._live.globals)


def _constant(value: int | str, prefix: str) -> int:
    """A number, or a constant's name with or without its prefix."""
    if isinstance(value, int):
        return value
    known = {name: number for name, number in CONSTANTS.items() if name.startswith(prefix)}
    for name, number in known.items():
        if value.lower() in (name.lower(), name.removeprefix(prefix).lower()):
            return int(number)
    raise Sci0Error(f"there is no constant {value[:40]}{suggest(value, known)}")


class GameActions:
    """The part of `Engine` that plays a game. Each action ticks the game for as long as it takes."""

    stage: Stage
    failures: Path | None  # a folder for the screen at each failure

    def _act(self, action: Callable[[], T]) -> T:
        """A failure is raised anew from here, as where in sci0 it was noticed would only bury the test's own line."""
        try:
            return action()
        except Sci0Error as caught:
            error = caught.with_traceback(None)
        if error.excerpt:
            error.add_note(error.excerpt)
        if self.failures and error.exit_code == 1:
            file = self.failures / f"tick-{self.stage.now}.failed.png"
            Output().write(file, png(failure_picture(self.stage, error), scale=2))
            error.add_note(f"see {file}")
        raise error

    def _do(self, waiting: Waiting[T]) -> T:
        return self._act(lambda: self.stage.running.finish(waiting))

    def perform(self, text: str) -> None:
        """Play more lines of a scene."""
        program = compile_scene(Source("<perform>", text), self.stage.game, running=True)
        self._do(SceneMachine(program, self.stage).run(program.main))

    def enter_room(self, room: int, previous: int | None = None) -> None:
        self._act(lambda: playing.enter_room(self.stage, room, previous))

    def dismiss(self, count: int | None = None) -> int:
        return self._do(playing.dismiss(self.stage, count))

    def say(self, sentence: str) -> str:
        """Returns the answer."""
        return self._do(playing.say(self.stage, sentence))

    def walk_to(self, x: int, y: int) -> bool:
        return self._do(playing.walk_to(self.stage, x, y))

    def walk_to_edge(self, edge: int | str) -> bool:
        return self._do(playing.walk_to_edge(self.stage, _constant(edge, "EDGE_")))

    def walk_to_control(self, mask: int | str) -> bool:
        return self._do(playing.walk_to_control(self.stage, _constant(mask, "ctl")))

    def wait(self, ticks: int) -> None:
        self._do(self.stage.wait(count_of(ticks, "ticks")))

    def wait_until(self, condition: Callable[[], Any], ticks: int = USUAL_PATIENCE) -> None:
        if not callable(condition):
            raise Sci0Error("wait_until takes a function, such as lambda: engine.current_room == 50")

        def waiting() -> Waiting[None]:
            if not (yield from self.stage.running.until(condition, count_of(ticks, "ticks"))):
                raise ActionFailed(waited_in_vain(self.stage, ticks))

        self._do(waiting())

    def can_reach(self, x: int, y: int, actor: int | None = None) -> Reach:
        """True or false; and as text, what is in the way. The actor is the hero unless one is given."""
        return Reach.of_place(ground_of(self.stage, actor or self.hero), x, y)

    def can_reach_edge(self, edge: int | str, actor: int | None = None) -> Reach:
        return Reach.of_edge(ground_of(self.stage, actor or self.hero), _constant(edge, "EDGE_"))

    def can_reach_control(self, mask: int | str, actor: int | None = None) -> Reach:
        return Reach.of_control(ground_of(self.stage, actor or self.hero), _constant(mask, "ctl"))

    def object(self, name: str) -> Any:
        """One of the objects in the scripts that are loaded."""
        return Proxy.of(self.stage.running.find(name))

    @property
    def hero(self) -> Any:
        return Proxy.of(self.stage.running.require_ego())

    @property
    def globals(self) -> GameGlobals:
        return GameGlobals(self.stage.running)

    @property
    def current_room(self) -> int:
        return playing.current_room(self.stage)

    @property
    def last_print(self) -> str:
        return playing.last_print(self.stage)

    @property
    def has_control(self) -> bool:
        return playing.has_control(self.stage)

    @property
    def dialog_open(self) -> bool:
        return playing.dialog_open(self.stage)

    @property
    def free_heap(self) -> int:
        return self.stage.running.free_heap
