"""A running game, seen from outside: who and where the hero is, and whether the player has control."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from sci0.analysis.outline import Outline
from sci0.driver.objects import GameObject
from sci0.driver.transcript import Dialog, Sentence, Transcript
from sci0.driver.variables import Globals
from sci0.driver.visit import Visit
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.game import Game
from sci0.formats.keys import key_code
from sci0.formats.opcodes import Instruction
from sci0.kernel.events import KEY_DOWN
from sci0.kernel.objects import Waiting
from sci0.pmachine import registers as r
from sci0.pmachine.checkpoints import Checkpoint, checkpoint, rewind
from sci0.pmachine.conventions import RoomGlobals, instructions, methods, room_globals
from sci0.pmachine.machine import Machine
from sci0.pmachine.names import Names
from sci0.pmachine.objects import EXPORTS

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class GameCheckpoint:
    """A checkpoint of the machine, with what had been seen of it by then."""

    checkpoint: Checkpoint
    entries: list[Dialog | Sentence]
    cycles: int
    opened: bool
    visit: Visit | None


class RunningGame:
    """Make it before the machine's first tick. Looking changes nothing in the game.

    What takes time, here and in the modules beside this one, is a generator that yields ticks. `finish` runs one.
    """

    def __init__(self, machine: Machine, outline: Outline | None = None) -> None:
        self.machine, self.names = machine, Names(machine.scripts)
        self.outline = outline or Outline(machine.game)
        self.globals, self.transcript = Globals(self), Transcript(machine, self.names)
        self.cycles = 0  # how often the cast has moved on
        self.opened = False  # whether the title and the opening are behind
        self.wishes: set[int] = set()  # globals that were set from outside before then
        self.told_previous: int | None = None  # what the next room is told of where the hero comes from
        self.visit: Visit | None = None  # to this room
        self._user: GameObject | None = None
        self._cast = 0  # the list that Animate was last given
        self._cast_holder = 0  # the object that was last found to hold it
        machine.watch("Animate", self._animated, early=True)
        machine.watch("NewWindow", lambda *_: self._note_heap())
        machine.watch("CanBeHere", self._tested_place)
        machine.watch("ScriptID", self._loading, early=True)

    @classmethod
    def start(cls, game: Game, seed: int = 0, outline: Outline | None = None) -> "RunningGame":
        """A new game that nobody watches, run until it first waits."""
        live = cls(Machine(game, seed=seed), outline)
        live.machine.kernel.paced = False
        live.machine.tick()
        return live

    def _animated(self, arguments: list[int], _: int) -> None:
        if len(arguments) == 2 and arguments[1]:
            self.cycles, self._cast = self.cycles + 1, arguments[0]
            self._note_heap()
            if self.visit:
                self.visit.cycles += 1

    def _note_heap(self) -> None:
        if self.visit:
            self.visit.lowest_heap = min(self.visit.lowest_heap, self.free_heap)

    def _tested_place(self, arguments: list[int], allowed: int) -> None:
        if self.visit and self.visit.cycles <= 1 and (hero := self.ego) and arguments[:1] == [hero.address]:
            sends = self.machine.cpu[1 : self.machine.registers[r.DEPTH] + 1, r.SELECTOR].tolist()
            searching = self.outline.selector_numbers.get("findPosn") in sends
            self.visit.note_place((hero["x"], hero["y"]), bool(allowed), searching)

    def _loading(self, arguments: list[int], _: int) -> None:
        """A game asks for a room's script just after it has set the room's number."""
        found, number = self._room_globals, arguments[0] if arguments else 0
        if not (found and number and number == self.globals[found.current]):
            return
        if self.told_previous is not None and found.previous is not None:
            self.globals.put(found.previous, self.told_previous)
        if not (self.visit and self.visit.room == number and self.machine.scripts.find(number)):
            hero = self.ego
            self.visit = Visit(number, self.free_heap, (hero.get("x"), hero.get("y")) if hero else None)
        self.told_previous = None

    # Time

    @property
    def now(self) -> int:
        return self.machine.kernel.clock.ticks

    def finish(self, waiting: Waiting[T]) -> T:
        """Tick the game, unseen and as fast as it goes, for as long as this takes."""
        machine = self.machine
        with machine.kernel.unpaced():
            while machine.mid_tick and not machine.quit:
                machine.tick()
            try:
                while True:
                    for _ in range(next(waiting)):
                        machine.tick()
            except StopIteration as stop:
                result: T = stop.value
                return result

    def until(self, done: Callable[[], object], ticks: int) -> Waiting[bool]:
        """Wait until something holds, for at most so long. Returns whether it does."""
        for _ in range(ticks):
            if done() or self.machine.quit:
                break
            yield 1
        return bool(done())

    def checkpoint(self) -> GameCheckpoint | None:
        """None where the machine can take no checkpoint."""
        taken = checkpoint(self.machine)
        return (
            GameCheckpoint(taken, list(self.transcript.entries), self.cycles, self.opened, copy(self.visit))
            if taken
            else None
        )

    def rewind(self, moment: GameCheckpoint) -> None:
        rewind(self.machine, moment.checkpoint)
        self.transcript.entries, self.cycles, self.opened = list(moment.entries), moment.cycles, moment.opened
        self.told_previous, self.visit = None, copy(moment.visit)

    def expect_running(self) -> None:
        if self.machine.quit:
            raise ActionFailed(f"the game has quit, by tick {self.now}")

    # Input

    def press(self, *keys: str | int) -> None:
        for key in keys:
            self.machine.kernel.events.post(KEY_DOWN, key_code(key))

    def click(self, x: int, y: int, modifiers: int = 0) -> None:
        self.machine.kernel.events.click(x, y, modifiers)

    # Objects

    def object_at(self, address: int) -> GameObject | None:
        return GameObject(self, address & 0xFFFF) if address and self.names.is_object(address & 0xFFFF) else None

    def objects(self) -> Iterator[GameObject]:
        """The classes and instances of the loaded scripts, the newest script's first."""
        return (GameObject(self, address) for address, _ in self.names.objects())

    def named(self, name: str) -> GameObject | None:
        """Rooms use the same names over again, so the room's own script comes first."""
        found = [(script, at) for at, script in self.names.objects() if self.names.object(at) == name]
        found.sort(key=lambda each: len(found) > 1 and each[0] != self.room_number)
        return GameObject(self, found[0][1]) if found else None

    def find(self, name: str) -> GameObject:
        if found := self.named(name):
            return found
        if homes := self.outline.homes.get(name):
            raise ActionFailed(f"{name} is in {self.names.script(homes[0])}, which the game does not have loaded now")
        raise Sci0Error(f"the game has no object called {name[:40]}{suggest(name, self.outline.homes)}")

    def code_of(self, target: GameObject | None, selector: str) -> Iterator[list[Instruction]]:
        """The instructions of an object's method, and of each that it overrides."""
        number = self.outline.selector_numbers.get(selector)
        found = methods(self.names, target.address, number) if target and number is not None else ()
        return (list(instructions(self.names, code)) for code in found)

    def _first_export(self, script: int) -> GameObject | None:
        heap, node = self.machine.heap, self.machine.scripts.find(script)
        return self.object_at(heap.word(heap.word(node + EXPORTS) + 2)) if node else None

    @property
    def game_object(self) -> GameObject | None:
        return self._first_export(0)

    @property
    def user(self) -> GameObject | None:
        if not (self._user and self._user.exists):
            self._user = next((each for each in self.objects() if each.has("canInput")), None)
        return self._user

    @property
    def ego(self) -> GameObject | None:
        chosen = self.user and self.user.part("alterEgo")
        return chosen or next((each for each in self.globals.objects() if each.has("edgeHit")), None)

    def require_ego(self) -> GameObject:
        if hero := self.ego:
            return hero
        raise ActionFailed("the game has no hero yet")

    @property
    def cast_list(self) -> GameObject | None:
        def holds_it(each: GameObject | None) -> bool:
            return each is not None and each.get("elements", -1) & 0xFFFF == self._cast

        if not self._cast:
            return self.named("cast")
        if not holds_it(found := self.object_at(self._cast_holder)):
            found = next(filter(holds_it, self.globals.objects()), None)
            self._cast_holder = found.address if found else 0
        return found

    @property
    def cast(self) -> list[GameObject]:
        members = self.cast_list
        return list(members.members()) if members else []

    @property
    def inventory(self) -> GameObject | None:
        """The list of all things that can be carried."""
        lists = (each for each in self.globals.objects() if each.has("elements"))
        return next((it for it in lists if any(item.has("owner") and item.has("view") for item in it.members())), None)

    @property
    def items(self) -> list[GameObject]:
        """What is in that list."""
        inventory = self.inventory
        return list(inventory.members()) if inventory else []

    # The room

    @cached_property
    def _room_globals(self) -> RoomGlobals | None:
        return room_globals(self.names)

    @property
    def room_globals(self) -> RoomGlobals:
        if found := self._room_globals:
            return found
        raise Sci0Error("the game's doit: sends it no newRoom:, so where it keeps its room number cannot be told")

    @property
    def room_number(self) -> int:
        return self.globals[self.room_globals.current]

    @property
    def room(self) -> GameObject | None:
        return self._first_export(self.room_number) if self.room_number else None

    @property
    def room_script(self) -> GameObject | None:
        """The room's `Script`, whose `["state"]` says how far it has come."""
        room = self.room
        return room and room.part("script")

    # The player

    @property
    def has_control(self) -> bool:
        """Whether User lets the player walk."""
        return bool(self.user and self.user.get("controls", self.user.get("canControl")))

    @property
    def has_input(self) -> bool:
        return bool(self.user and self.user["canInput"])

    @property
    def busy(self) -> bool:
        """Whether the game waits in a dialog or a menu."""
        return self.machine.in_menu or self.transcript.modal is not None

    @property
    def free_heap(self) -> int:
        return self.machine.heap.free_bytes()
