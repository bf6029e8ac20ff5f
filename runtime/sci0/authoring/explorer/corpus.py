"""A corpus is the states of the game that a fuzzer has found worth coming back to."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from random import Random
from typing import NamedTuple

from sci0.analysis.values import ScriptObject
from sci0.arrays import Mask
from sci0.authoring.explorer.requirements import Quantity, Requirement, SpecMatch, VariableValue
from sci0.driver.actions import Action
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import GameCheckpoint

_MOST_ENTRIES = 32  # Each holds a checkpoint, so this bounds the memory of a long run.

# These costs rank the entries from which a test case could start. They say only what is worse than what.
_COST_WITHOUT_INPUT = 1000  # if the case is a sentence, and the player cannot type there
_COST_OF_A_LOCAL = 100  # for each that would have to be forced
_COST_OF_A_FORCED_ENTRY = 50
_COST_OF_A_CHANGE = 10  # for each global or item that would have to be changed
_COST_WITHOUT_CONTROL = 5
_COST_OF_AN_ACTION = 0.1  # in the entry's log


@dataclass(eq=False)
class CorpusEntry:
    """An entry is a checkpoint, with the input log that leads to it from the end of the opening."""

    log: InputLog
    checkpoint: GameCheckpoint
    state: dict[Quantity, int] = field(default_factory=dict)  # the items' owners, and what the room's scripts test
    has_control: bool = True
    has_input: bool = True
    is_forced: bool = False  # whether the log puts the game in a state that no player may be able to reach
    reach: Mask | None = None  # where the ego can walk from there, once that has been worked out

    def cost(self, requirements: Sequence[Requirement], needs_input: bool) -> float:
        """This method says how far the entry is from meeting some requirements."""
        cost = _COST_OF_AN_ACTION * len(self.log) + _COST_OF_A_FORCED_ENTRY * self.is_forced
        cost += _COST_WITHOUT_CONTROL * (not self.has_control)
        cost += _COST_WITHOUT_INPUT * (needs_input and not self.has_input)
        for requirement in requirements:
            if requirement.holds(self.state.get) is False:
                first = requirement.quantities[0]
                cost += _COST_OF_A_LOCAL if isinstance(first, VariableValue) and first.script else _COST_OF_A_CHANGE
        return cost


class FuzzCase(NamedTuple):
    """A test case is some actions to play from a corpus entry. The last is under test, and the others prepare it."""

    entry: CorpusEntry
    actions: tuple[Action, ...]
    requirements: Sequence[Requirement] = ()  # what the actions were made to meet
    changes: Mapping[Quantity, int] = {}  # what they set before the last one
    is_forced: bool = False  # whether they force a state
    awaited: ScriptObject | None = None  # a Script whose next state the case then waits for


class Corpus:
    """A corpus keeps a room's entries. It also remembers each state that it has been offered, by a fingerprint."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self.entries: list[CorpusEntry] = []
        self._fingerprints: set[Hashable] = set()

    def note_fingerprint(self, fingerprint: Hashable) -> bool:
        """This method remembers a fingerprint, and returns whether it is new."""
        is_new = fingerprint not in self._fingerprints
        self._fingerprints.add(fingerprint)
        return is_new

    def add(self, entry: CorpusEntry) -> None:
        """This method adds an entry. If there are then too many, a random one goes, and a forced one if possible.

        The first and the newest always stay.
        """
        self.entries.append(entry)
        if len(self.entries) > _MOST_ENTRIES:
            others = self.entries[1:-1]
            self.entries.remove(self._random.choice([other for other in others if other.is_forced] or others))

    def nearest(self, requirements: Sequence[Requirement]) -> CorpusEntry:
        """This method returns the entry from which it takes least to meet some requirements."""
        return self._rank(requirements)[1]

    def needs_force(self, requirements: Sequence[Requirement]) -> bool:
        """This method says whether some requirements can be met only in a forced state, going by the entries so far."""
        return bool(self.entries) and self._rank(requirements)[0] >= _COST_OF_A_FORCED_ENTRY

    def _rank(self, requirements: Sequence[Requirement]) -> tuple[float, CorpusEntry]:
        needs_input = any(found.truth and found.is_about(SpecMatch) for found in requirements)
        state = self.entries[0].state
        of_state = [found for found in requirements if all(quantity in state for quantity in found.quantities)]
        return min(((entry.cost(of_state, needs_input), entry) for entry in self.entries), key=itemgetter(0))

    def first_with_input(self) -> CorpusEntry:
        """This method returns the entry nearest to real play in which the player can type, or else the first entry."""
        return min(self.entries, key=lambda entry: entry.cost((), needs_input=True))

    def random_entry(self) -> CorpusEntry:
        """This method picks an entry at random. It leaves out the forced ones, where no oracle would look."""
        return self._random.choice([entry for entry in self.entries if not entry.is_forced] or self.entries)
