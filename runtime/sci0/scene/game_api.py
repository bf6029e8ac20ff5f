"""These are the methods with which a Python test plays a game. Each one does what a scene's call of that name does."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sci0.driver.reach import Floor, Reach
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.images import png
from sci0.formats.output import Output
from sci0.language.reader import Source
from sci0.scene.calls import game as calls
from sci0.scene.calls.actors import floor_of
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.reports import DEFAULT_TIMEOUT, failure_picture, timeout_message
from sci0.scene.language.compiler import compile_scene
from sci0.scene.language.constants import CONSTANTS
from sci0.scene.language.machine import SceneMachine
from sci0.scene.proxies import Proxy, as_word, from_game
from sci0.scene.stage import Stage
from sci0.scene.values import Value, Waiting

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame
    from sci0.driver.variables import ScriptLocals

T = TypeVar("T")
__tracebackhide__ = True  # pytest then shows a failure at the line of the test, and not in here


class GameGlobals(Mapping[str | int, int]):
    """This mapping reads and sets a game's globals, by name or by number. A global that holds an object gives that."""

    def __init__(self, running: "RunningGame") -> None:
        self._running = running

    def __getitem__(self, key: str | int) -> int:
        return from_game(self._running.objects, self._running.globals[key])

    def __setitem__(self, key: str | int, value: int) -> None:
        self._running.set_global(key, as_word(self._running.objects, value))

    def __contains__(self, key: object) -> bool:
        return key in list(self) or key in range(len(self))

    def __iter__(self) -> Iterator[str]:
        return map(self._running.globals.name, range(len(self)))

    def __len__(self) -> int:
        return len(self._running.globals)


class GameLocals(Mapping[str | int, int]):
    """This mapping reads and sets the locals of one script, by name or by number.

    Without a script it has those of the current room, and also finds a name that only one other loaded script has.
    """

    def __init__(self, running: "RunningGame", script: int | str | None = None) -> None:
        self._running = running
        self._locals = None if script is None else running.locals(script)

    def _holding(self, key: str | int) -> "ScriptLocals":
        return self._running.locals.holding(key) if self._locals is None else self._locals

    def __getitem__(self, key: str | int) -> int:
        return from_game(self._running.objects, self._holding(key)[key])

    def __setitem__(self, key: str | int, value: int) -> None:
        self._holding(key)[key] = as_word(self._running.objects, value)

    def __contains__(self, key: object) -> bool:
        if not isinstance(key, str | int):
            return False
        try:
            self[key]
        except Sci0Error:
            return False
        return True

    def __iter__(self) -> Iterator[str]:
        return map(self._holding(0).name, range(len(self)))

    def __len__(self) -> int:
        return len(self._holding(0))


def _constant(value: int | str, prefix: str) -> int:
    """This returns a number as it is, or the value of a constant that is named with or without its prefix."""
    if isinstance(value, int):
        return value
    known = {name: number for name, number in CONSTANTS.items() if name.startswith(prefix)}
    for name, number in known.items():
        if value.lower() in (name.lower(), name.removeprefix(prefix).lower()):
            return int(number)
    raise Sci0Error(f"there is no constant {value[:40]}{suggest(value, known)}")


class GameApi:
    """This is the part of `Engine` that plays a game. Each action ticks the game for as long as it takes."""

    stage: Stage
    failures: Path | None  # a folder for a picture of the screen at each failure

    def _compile(self, source: Source, file: Path | None = None) -> Waiting[Value]:
        """This returns a generator that plays a scene on this stage."""
        program = compile_scene(source, self.stage.game, file, running=self.stage.running is not None)
        return SceneMachine(program, self.stage).run(program.main)

    def _finish(self, waiting: Waiting[T]) -> T:
        """This plays an action to its end. An error is raised afresh, so that its traceback shows only the test."""
        try:
            return self.stage.require_game().finish(waiting)
        except Sci0Error as caught:
            error = caught.with_traceback(None)
        if error.excerpt:
            error.add_note(error.excerpt)
        if self.failures and error.exit_code == 1:
            file = self.failures / f"tick-{self.stage.now}.failed.png"
            Output().write(file, png(failure_picture(self.stage, error), scale=2))
            error.add_note(f"see {file}")
        raise error

    # Actions

    def perform(self, text: str) -> None:
        """This plays more lines of a scene."""
        self.stage.require_game()
        self._finish(self._compile(Source("<perform>", text)))

    def enter_room(self, room: int, previous: int | None = None) -> None:
        self._finish(calls.enter_room(self.stage, room, previous))

    def dismiss(self, count: int | None = None) -> int:
        return self._finish(calls.dismiss(self.stage, count))

    def say(self, sentence: str) -> str:
        """This types a sentence, and returns the game's answer."""
        return self._finish(calls.say(self.stage, sentence))

    def choose_menu_item(self, item: str, menu: str = "") -> None:
        self._finish(calls.choose_menu_item(self.stage, item, menu))

    def walk_to(self, x: int, y: int) -> bool:
        return self._finish(calls.walk_to(self.stage, x, y))

    def walk_to_edge(self, edge: int | str) -> bool:
        return self._finish(calls.walk_to_edge(self.stage, _constant(edge, "EDGE_")))

    def walk_to_control(self, mask: int | str) -> bool:
        return self._finish(calls.walk_to_control(self.stage, _constant(mask, "ctl")))

    def wait(self, ticks: int) -> None:
        self._finish(self.stage.wait(count_of(ticks, "ticks")))

    def wait_until(self, condition: Callable[[], Any], ticks: int = DEFAULT_TIMEOUT) -> None:
        if not callable(condition):
            raise Sci0Error("wait_until takes a function, such as lambda: engine.current_room == 50")

        def waiting() -> Waiting[None]:
            if not (yield from self._game_to_check.until(condition, count_of(ticks, "ticks"))):
                raise ActionFailed(timeout_message(self.stage, ticks))

        self._finish(waiting())

    def wait_for_quit(self, ticks: int = DEFAULT_TIMEOUT) -> None:
        self._finish(calls.wait_for_quit(self.stage, ticks))

    # Questions. They all fail once the game has quit unexpectedly, since a test would otherwise pass by accident.

    @property
    def _game_to_check(self) -> "RunningGame":
        self.stage.refuse_after_quit()
        return self.stage.require_game()

    def can_reach(self, x: int, y: int, actor: int | None = None) -> Reach:
        """This says whether an actor can walk to x, y.

        The answer is true or false, and as text it says what is in the way. The actor defaults to the ego.
        """
        return Reach.of_position(self._floor(actor), x, y)

    def can_reach_edge(self, edge: int | str, actor: int | None = None) -> Reach:
        return Reach.of_edge(self._floor(actor), _constant(edge, "EDGE_"))

    def can_reach_control(self, mask: int | str, actor: int | None = None) -> Reach:
        return Reach.of_control(self._floor(actor), _constant(mask, "ctl"))

    def _floor(self, actor: int | None) -> Floor:
        self.stage.refuse_after_quit()
        return floor_of(self.stage, actor or self.hero)

    def object(self, name: str) -> Any:
        """This returns one of the objects in the scripts that are loaded."""
        return Proxy.of(self._game_to_check.find(name))

    @property
    def hero(self) -> Any:
        """This is the game's ego."""
        return Proxy.of(self._game_to_check.require_ego())

    @property
    def globals(self) -> GameGlobals:
        return GameGlobals(self._game_to_check)

    @property
    def locals(self) -> GameLocals:
        """These are the locals of the room's script. A name that it lacks is looked for in the other loaded scripts."""
        return GameLocals(self._game_to_check)

    def locals_of(self, script: int | str) -> GameLocals:
        """This returns the locals of the script that has a number, or a name in game.ini."""
        return GameLocals(self._game_to_check, script)

    @property
    def current_room(self) -> int:
        return self._game_to_check.room_number

    @property
    def last_print(self) -> str:
        return self._game_to_check.transcript.last_print

    @property
    def has_control(self) -> bool:
        return self._game_to_check.has_control

    @property
    def dialog_open(self) -> bool:
        return bool(self._game_to_check.transcript.open_dialogs)

    @property
    def free_heap(self) -> int:
        return self._game_to_check.free_heap
