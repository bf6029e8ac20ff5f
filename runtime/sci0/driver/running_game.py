"""A RunningGame is a game's machine together with what a player could tell you about it.

The machine knows only words on a heap. This module knows which object is the ego, which room this is, whether the
player has control and what the game has said. It finds these out by listening to kernel calls and by reading the
heap, so looking at a game never changes it.

Whatever takes game time in this package is a generator that yields the number of ticks to wait. A scene runs such a
generator tick by tick, so that it can be watched. `RunningGame.finish` runs one at once.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, assert_never

from sci0.analysis import conventions
from sci0.analysis.conventions import Conventions, RoomGlobals
from sci0.analysis.values import ScriptObject
from sci0.driver.objects import GameObject, GameObjects
from sci0.driver.transcript import Dialog, Sentence, Transcript
from sci0.driver.variables import Globals, LoadedLocals, StandardGlobal
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.game import Game
from sci0.formats.keys import key_code
from sci0.graphics.planes import Point
from sci0.kernel.events import KEY_DOWN
from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.objects import Waiting
from sci0.kernel.sprite import HIDDEN, HIDE
from sci0.pmachine import registers as r
from sci0.pmachine.checkpoints import Checkpoint, checkpoint, rewind
from sci0.pmachine.hooks import Hook, UnsetTemporary
from sci0.pmachine.hunk import HunkBytes
from sci0.pmachine.machine import Machine
from sci0.pmachine.names import Names

T = TypeVar("T")

UNNOTICED_MOVE = 8  # pixels; when a game moves the ego only this far out of a wall, no player notices


@lru_cache(maxsize=2)
def conventions_of(game: Game) -> Conventions:
    """This function returns a game's `Conventions`. Every run of the game shares them, so its scripts are read once."""
    return Conventions(game)


@dataclass
class Visit:
    """A Visit is what has been noted of the ego's stay in one room."""

    room: int
    lowest_heap: int  # the fewest bytes that were free, as measured in each cycle and whenever a dialog opens
    came_from: Point | None  # where the last room left the ego
    cycles: int = 0
    refused: Point | None = None  # the first position at which CanBeHere refused the ego
    wall: tuple[Point, Point] | None = None  # where the room put the ego in a wall, and where the game then moved it

    def note_can_be_here(self, position: Point, allowed: bool, searching: bool) -> None:
        """This method notes an answer of CanBeHere as the room begins.

        When an Actor is refused, its `findPosn` goes `searching` for a position nearby that is allowed.
        """
        if not searching:
            was_moved_here = self.wall is not None and position == self.wall[1]
            if not was_moved_here:
                self.refused = None if allowed else position
                self.wall = None
        elif allowed and self.refused:
            distance = max(abs(position[0] - self.refused[0]), abs(position[1] - self.refused[1]))
            self.wall = (self.refused, position) if distance > UNNOTICED_MOVE else None


@dataclass(frozen=True, eq=False)
class GameCheckpoint:
    """A GameCheckpoint is a checkpoint of the machine, with what had been noted about the game by then."""

    checkpoint: Checkpoint
    entries: list[Dialog | Sentence]
    uncounted_dialogs: int
    cycles: int
    past_opening: bool
    visit: Visit | None
    cast_elements: int
    hunk_contents: HunkBytes | None

    @property
    def tick(self) -> int:
        return self.checkpoint.tick

    @property
    def size(self) -> int:
        """This property is about how many bytes of memory the checkpoint holds."""
        return self.checkpoint.size


class RunningGame:
    """A RunningGame is one run of a game, which its caller ticks, gives input to and asks questions of.

    A new one has not run yet, so hooks can still see its first instruction; `tick` starts it. The game's files and
    saves go to the folder `saves`, or else stay in memory. In a `paced` game, transitions and shakes take ticks in
    which they can be seen, while the game's own clock stands still.
    """

    def __init__(
        self, game: Game, rules: str = "sierra", seed: int = 0, *, saves: Path | None = None, paced: bool = False
    ) -> None:
        self.machine = machine = Machine(game, rules, seed)
        self.kernel = machine.kernel
        self.heap = machine.heap
        self.events = machine.kernel.events
        self.hooks = machine.hooks
        self.sound = machine.sound
        self.kernel.paced = paced
        machine.disk.folder = saves

        self.names = Names(machine.scripts)
        self.conventions = conventions_of(game)
        self.program = self.conventions.program
        self.objects = GameObjects(machine, self.names, self.program.selector_numbers)
        self.globals = Globals(self.objects, self.program, self._find_standard_global)
        self.locals = LoadedLocals(self.objects, self.program, self._room_if_any)
        self.transcript = Transcript(machine, self.names)

        self.cycles = 0  # how many game cycles have run
        self.visit: Visit | None = None  # to the current room
        self.past_opening = False  # whether the title and the opening have been skipped
        self.remembers_opening = False  # whether skipping them may use and fill the cache of `opening_memory.py`
        self.preset_globals: set[int] = set()  # globals that were set from outside, and must outlast the opening
        self.pretended_previous_room: int | None = None  # the next room is told that the ego comes from here

        self._user: GameObject | None = None
        self._cast_elements = 0  # the kernel list that Animate was last given
        self._cast_address = 0  # of the object that was last found to hold that list
        self._unset_bans: list[Hook] = []
        self.hooks.before_call("Animate", self._before_animate)
        self.hooks.after_call("NewWindow", lambda *_: self._note_free_heap())
        self.hooks.after_call("CanBeHere", self._after_can_be_here)
        self.hooks.before_call("ScriptID", self._before_script_id)

    @classmethod
    def start(cls, game: Game, rules: str = "sierra", seed: int = 0, *, saves: Path | None = None) -> "RunningGame":
        """This method returns a new game that has run until it first waits."""
        running = cls(game, rules, seed, saves=saves)
        running.tick()
        return running

    @property
    def game(self) -> Game:
        return self.machine.game

    # Time

    @property
    def now(self) -> int:
        """This property is the game's clock, in ticks."""
        return self.kernel.clock.ticks

    def tick(self) -> None:
        """This method runs the game until it next waits.

        The first call starts the game. Each later call lets a tick pass, unless the last one ended `mid_tick`.
        """
        self.machine.tick()

    @property
    def mid_tick(self) -> bool:
        """This property says whether the game has stopped in the middle of a tick.

        A paced game does so when it has a frame of a transition to show.
        """
        return self.machine.mid_tick

    @property
    def idle_ticks(self) -> int:
        """This property is how many of the next ticks will run no script."""
        return self.machine.idle_ticks

    @property
    def has_quit(self) -> bool:
        return self.machine.quit

    def expect_running(self) -> None:
        """This method raises ActionFailed if the game has quit."""
        if self.has_quit:
            raise ActionFailed(f"the game has quit, by tick {self.now}")

    def finish(self, waiting: Waiting[T]) -> T:
        """This method ticks the game at full speed until the generator ends, and returns the generator's result."""
        machine = self.machine
        with self.kernel.unpaced():
            while machine.mid_tick and not machine.quit:
                machine.tick()
            try:
                while True:
                    for _ in range(next(waiting)):
                        machine.tick()
            except StopIteration as stop:
                result: T = stop.value
                return result

    def until(self, condition: Callable[[], object], ticks: int) -> Waiting[bool]:
        """This method waits until a condition holds, for at most so many ticks, and returns whether it holds."""
        for _ in range(ticks):
            if condition() or self.machine.quit:
                break
            yield 1
        return bool(condition())

    def checkpoint(self, with_hunk_contents: bool = False) -> GameCheckpoint | None:
        """This method takes a checkpoint. It returns None where that is impossible, as in an open menu.

        The hunk's contents are half a megabyte, which only a script that reads beyond a text resource could see. So a
        checkpoint holds them only on request, for a rewind that must leave no trace of what followed.
        """
        taken = checkpoint(self.machine)
        if taken is None:
            return None
        return GameCheckpoint(
            taken,
            list(self.transcript.entries),
            self.transcript.uncounted_dialogs,
            self.cycles,
            self.past_opening,
            copy(self.visit),
            self._cast_elements,
            copy(self.machine.hunk.contents) if with_hunk_contents else None,
        )

    def rewind(self, to: GameCheckpoint) -> None:
        """This method puts the game back as it was, even after a crash, and lifts any ban of `forbid_unset`."""
        rewind(self.machine, to.checkpoint)
        if to.hunk_contents:
            self.machine.hunk.contents = copy(to.hunk_contents)
        while self._unset_bans:
            self._unset_bans.pop().remove()
        self.transcript.entries = list(to.entries)
        self.transcript.uncounted_dialogs = to.uncounted_dialogs
        self.cycles = to.cycles
        self.past_opening = to.past_opening
        self.visit = copy(to.visit)
        self._cast_elements = to.cast_elements
        self.pretended_previous_room = None

    # Input

    def press(self, *keys: str | int) -> None:
        for key in keys:
            self.events.post(KEY_DOWN, key_code(key))

    def click(self, x: int, y: int, modifiers: int = 0) -> None:
        self.events.click(x, y, modifiers)

    def set_global(self, key: int | str, value: int) -> None:
        """This method sets a global from outside the game. Skipping the opening later will not undo the change."""
        number = self.globals.number(key)
        self.globals[number] = value
        if not self.past_opening:
            self.preset_globals.add(number)

    def forbid_unset(self, script: int, temporary: int | None = None) -> None:
        """This method makes the game crash if a script reads a temporary variable before setting it.

        `temporary` counts from 1, and None stands for all of them.
        """

        def refuse(read: UnsetTemporary) -> None:
            place = self.names.script_at(read.instruction)
            number = read.number + 1
            if place and place[0] == script and temporary in (None, number):
                problem = f"script {script} reads temporary number {number} before setting it"
                raise Fault(problem, FaultKind.FORBIDDEN_UNSET_READ, (script, number))

        self._unset_bans.append(self.hooks.on_unset_read(refuse))

    # Objects

    def named(self, name: str) -> GameObject | None:
        """This method returns the loaded object that has a name.

        Several scripts may use the same name, and then the current room's object is chosen.
        """
        found = [(address, script) for address, script in self.names.objects() if self.names.object(address) == name]
        if len(found) > 1:
            found.sort(key=lambda entry: entry[1] != self.room_number)
        return self.objects.at(found[0][0]) if found else None

    def find(self, name: str) -> GameObject:
        """This method is like `named`, but raises an error that says why there is no such object."""
        if found := self.named(name):
            return found
        if scripts := self.program.scripts_by_object_name.get(name):
            raise ActionFailed(f"{name} is in {self.names.script(scripts[0])}, which the game does not have loaded now")
        raise Sci0Error(
            f"the game has no object called {name[:40]}{suggest(name, self.program.scripts_by_object_name)}"
        )

    def as_compiled(self, target: GameObject | None) -> ScriptObject | None:
        """This method returns an object as its script declares it. For a clone, it returns the clone's class."""
        for candidate in (target, target.superclass) if target else ():
            if candidate and (place := self.names.script_at(candidate.address)):
                return self.program.object_at(*place)
        return None

    @property
    def game_object(self) -> GameObject | None:
        """This property is the game's instance of Game, or None before script 0 is loaded."""
        return self.objects.first_export(0)

    @property
    def user(self) -> GameObject | None:
        """This property is User, the object that reads the player's input."""
        if not (self._user and self._user.exists):
            self._user = next((candidate for candidate in self.objects if candidate.has(conventions.USER_MARK)), None)
        return self._user

    @property
    def ego(self) -> GameObject | None:
        """The ego is the actor that User steers, or failing that the first Ego that a global points to."""
        user = self.user
        if user and (steered := user.get_object(conventions.USER_EGO)):
            return steered
        return next((candidate for candidate in self.globals.objects() if candidate.has(conventions.EGO_MARK)), None)

    def require_ego(self) -> GameObject:
        if ego := self.ego:
            return ego
        raise ActionFailed("the game has no ego yet")

    @property
    def ego_is_shown(self) -> bool:
        ego = self.ego
        return ego is not None and not ego.get("signal") & (HIDE | HIDDEN) and ego in self.cast

    @property
    def cast_list(self) -> GameObject | None:
        """This property is the List whose elements the game gives to Animate."""

        def holds_the_cast(candidate: GameObject | None) -> bool:
            return candidate is not None and candidate.get(conventions.LIST_MARK, -1) & 0xFFFF == self._cast_elements

        if not self._cast_elements:
            return self.named(conventions.CAST_NAME)
        found = self.objects.at(self._cast_address)
        if not holds_the_cast(found):
            found = next(filter(holds_the_cast, self.globals.objects()), None)
            self._cast_address = found.address if found else 0
        return found

    @property
    def cast(self) -> list[GameObject]:
        cast_list = self.cast_list
        return list(cast_list.members()) if cast_list else []

    @property
    def inventory(self) -> GameObject | None:
        """The inventory is the List of all items, whether or not the ego carries them."""
        for candidate in self.globals.objects():
            if any(all(map(member.has, conventions.ITEM_MARKS)) for member in candidate.members()):
                return candidate
        return None

    @property
    def items(self) -> list[GameObject]:
        inventory = self.inventory
        return list(inventory.members()) if inventory else []

    def _find_standard_global(self, which: StandardGlobal) -> int | None:
        """This method returns the number of a global such as gEgo, for a game whose globals have no known names."""
        match which:
            case StandardGlobal.EGO:
                return self.globals.holding(self.ego)
            case StandardGlobal.GAME:
                return self.globals.holding(self.game_object)
            case StandardGlobal.ROOM:
                return self.globals.holding(self.room)
            case StandardGlobal.CAST:
                return self.globals.holding(self.cast_list)
            case StandardGlobal.INVENTORY:
                return self.globals.holding(self.inventory)
            case StandardGlobal.ROOM_NUMBER:
                return self.room_globals.current
            case StandardGlobal.PREVIOUS_ROOM_NUMBER:
                return self.room_globals.previous
            case _:
                assert_never(which)

    # The room

    @property
    def room_globals(self) -> RoomGlobals:
        if found := self.conventions.room_globals:
            return found
        raise Sci0Error("the game's doit: never sends newRoom:, so sci0 cannot find the room's number")

    @property
    def room_number(self) -> int:
        return self.globals[self.room_globals.current]

    def _room_if_any(self) -> int:
        return self.room_number if self.conventions.room_globals else 0

    @property
    def room(self) -> GameObject | None:
        number = self.room_number
        return self.objects.first_export(number) if number else None

    @property
    def room_script(self) -> GameObject | None:
        """This property is the room's Script object, whose `state` says how far a cutscene has come."""
        room = self.room
        return room.get_object(conventions.ROOM_SCRIPT) if room else None

    # The player

    @property
    def has_control(self) -> bool:
        """The player has control when User lets them walk."""
        user = self.user
        usual, other = conventions.USER_CONTROL
        return user is not None and bool(user.get(usual, user.get(other)))

    @property
    def has_input(self) -> bool:
        """The player has input when User lets them type."""
        user = self.user
        return user is not None and bool(user[conventions.USER_MARK])

    @property
    def in_menu(self) -> bool:
        return self.machine.in_menu

    @property
    def busy(self) -> bool:
        """The game is busy while it waits in a dialog or a menu."""
        return self.machine.in_menu or self.transcript.modal is not None

    # The heap

    @property
    def free_heap(self) -> int:
        return self.heap.free_bytes()

    @property
    def lowest_heap(self) -> int:
        """This property is the fewest bytes of heap that have been free in this room. It is never above `free_heap`."""
        return min(self.free_heap, self.visit.lowest_heap) if self.visit else self.free_heap

    # These listeners are given a kernel call's arguments and, after the call, its result.

    def _before_animate(self, arguments: list[int]) -> None:
        """This method counts a game cycle, and notes the cast and the free heap, when the game calls Animate.

        `(Animate cast TRUE)` is a game cycle. With other arguments, Animate only redraws.
        """
        if len(arguments) == 2 and arguments[1]:
            self.cycles += 1
            self._cast_elements = arguments[0]
            self._note_free_heap()
            if self.visit:
                self.visit.cycles += 1

    def _note_free_heap(self) -> None:
        if self.visit:
            self.visit.lowest_heap = min(self.visit.lowest_heap, self.free_heap)

    def _after_can_be_here(self, arguments: list[int], allowed: int) -> None:
        """This method notes whether the room has put the ego in a wall, during a visit's first two cycles."""
        if not self.visit or self.visit.cycles > 1:
            return
        ego = self.ego
        if ego and arguments[:1] == [ego.address]:
            selectors_on_stack = self.machine.cpu[1 : self.machine.registers[r.DEPTH] + 1, r.SELECTOR].tolist()
            searching = self.program.selector_numbers.get(conventions.FIND_POSITION) in selectors_on_stack
            self.visit.note_can_be_here((ego["x"], ego["y"]), bool(allowed), searching)

    def _before_script_id(self, arguments: list[int]) -> None:
        """This method begins a new `Visit` when the game calls ScriptID for a room that it is entering.

        A game asks for a room's script just after it has set the room's number.
        """
        number = arguments[0] if arguments else 0
        found = self.conventions.room_globals
        if not number or not found or number != self.globals[found.current]:
            return
        if self.pretended_previous_room is not None and found.previous is not None:
            self.globals[found.previous] = self.pretended_previous_room
        self.pretended_previous_room = None
        already_here = self.visit and self.visit.room == number and self.machine.scripts.find(number)
        if not already_here:
            ego = self.ego
            self.visit = Visit(number, self.free_heap, (ego.get("x"), ego.get("y")) if ego else None)
