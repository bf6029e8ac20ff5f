"""The timeline notes how a game reacts to the player's last input, cycle by cycle, for the oracles to look at.

It runs in every game cycle of every test case, so it only reads a few words of the heap whose addresses it knows.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from sci0.analysis.conventions import USER_CONTROL, USER_MARK
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.formats.cursor import Cursor
from sci0.formats.words import word
from sci0.kernel.sprite import HIDDEN, HIDE

DRAWING_CALLS = ("DrawPic", "AddToPic", "DrawCel", "Display", "Graph")  # What these draw is in no saved game.


class Cue(NamedTuple):
    """A cue names a Script, and the state in which it waits for the ego to arrive somewhere."""

    script: str
    state: int


class Status(NamedTuple):
    """A status is how things stand with the player in one game cycle."""

    room: int
    score: int
    items: frozenset[int]  # the numbers of those that the ego carries
    can_walk: bool
    can_type: bool
    ego_is_hidden: bool
    cue: Cue | None  # if a Script has sent the ego on a walk
    cursor: Cursor | None


@dataclass
class Reaction:
    """A reaction is what a game did from one input on."""

    first_entry: int = 0  # of the transcript
    statuses: list[Status] = field(default_factory=list)  # the one before the input, and then each new one
    cycles: list[int] = field(default_factory=list)  # for each status, the number of the game cycle in which it began
    last_cycle: int = 0  # the number of the game cycle in which the reaction ended
    drawings: set[tuple[str, int]] = field(default_factory=set)  # each one of DRAWING_CALLS, with its first argument

    @property
    def first(self) -> Status:
        return self.statuses[0]

    @property
    def last(self) -> Status:
        return self.statuses[-1]

    @property
    def cue(self) -> Cue | None:
        """This is the cue of the first walk on which a Script sent the ego."""
        return next((status.cue for status in self.statuses[1:] if status.cue), None)

    @property
    def took_control(self) -> bool:
        return self.first.can_walk and not all(status.can_walk for status in self.statuses)


def cue_of(actor: GameObject | None) -> Cue | None:
    """This function returns the cue that an actor will give when it arrives, or None if nobody is waiting for that."""
    mover = actor.get_object("mover") if actor else None
    caller = mover.get_object("caller") if mover else None
    return Cue(caller.name, caller.get("state")) if caller and caller.has("state") else None


class ReactionRecorder:
    """A reaction recorder listens to a running game, and notes its reaction between a `begin` and an `end`."""

    def __init__(self, running: RunningGame) -> None:
        self._running = running
        self._words = memoryview(running.heap.bytes)[: len(running.heap.bytes) & ~1].cast("H")
        self._items = running.items
        self._readers: dict[int, Callable[[memoryview], object]] = {}  # by the ego's address
        self._reaction: Reaction | None = None
        running.hooks.before_call("Animate", self._sample)
        for name in DRAWING_CALLS:
            running.hooks.before_call(name, partial(self._note_drawing, name))

    def begin(self) -> None:
        """This method begins a new reaction, in the place of any that is under way."""
        ego = self._running.ego
        address = ego.address if ego else 0
        if address not in self._readers:
            self._readers[address] = itemgetter(*(address // 2 for address in self._addresses(ego)))
        self._read = self._readers[address]
        self._last_seen: object = None
        self._reaction = Reaction(len(self._running.transcript.entries))
        self._sample()

    def end(self) -> Reaction:
        self._sample()
        reaction = self._reaction or Reaction()
        reaction.last_cycle = self._running.cycles
        self._reaction = None
        return reaction

    def _addresses(self, ego: GameObject | None) -> list[int]:
        """This method returns the addresses of the words from which a status is worked out."""
        running = self._running
        numbers = (running.room_globals.current, running.conventions.score_global)
        addresses = [running.globals.address(number) for number in numbers if number is not None]
        addresses += [item.address_of("owner") for item in self._items]
        addresses += map(running.user.address_of, (*USER_CONTROL, USER_MARK)) if running.user else ()
        addresses += map(ego.address_of, ("signal", "mover")) if ego else ()
        return addresses

    def _sample(self, *_: object) -> None:
        if self._reaction is None:
            return
        seen = self._read(self._words), id(self._running.kernel.cursor)
        if seen == self._last_seen:
            return
        self._last_seen = seen
        status = self._status()
        if self._reaction.statuses[-1:] != [status]:
            self._reaction.statuses.append(status)
            self._reaction.cycles.append(self._running.cycles)

    def _status(self) -> Status:
        running = self._running
        ego = running.ego
        score_global = running.conventions.score_global
        owner = word(ego.address) if ego else None
        return Status(
            room=running.room_number,
            score=0 if score_global is None else running.globals[score_global],
            items=frozenset(number for number, item in enumerate(self._items) if item.get("owner") == owner),
            can_walk=running.has_control,
            can_type=running.has_input,
            ego_is_hidden=ego is None or bool(ego.get("signal") & (HIDE | HIDDEN)),
            cue=cue_of(ego),
            cursor=running.kernel.cursor,
        )

    def _note_drawing(self, name: str, arguments: list[int]) -> None:
        if self._reaction:
            self._reaction.drawings.add((name, arguments[0] if arguments else 0))
