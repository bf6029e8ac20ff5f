"""A strategy is one way of playing a game in turns, such as fuzzing a room. A campaign gives turns to several.

What a strategy does may depend only on its plan and the seed. It shares the harness with the other strategies of its
process, so it must rewind the game before it plays, and may keep nothing in the harness that would change their play.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Protocol

from sci0.authoring.explorer.failures import Failure
from sci0.authoring.explorer.harness import Harness
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog

TURN_WORK = 3000  # in the units of `Harness.work`, for a plan whose weight is 1
_FIRST_TURN_SHARE = 0.1  # The first turn is short, so that even the shortest run enters every room.


@dataclass
class Turn:
    """A Turn is the result of one turn of a strategy: what it has found that was new to it."""

    cases: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    failures: list[Failure] = field(default_factory=list)
    routes: dict[int, InputLog] = field(default_factory=dict)  # by room, a way there that takes no shortcut
    observations: list[object] = field(default_factory=list)  # values of any type, for `Results.observed`
    is_last: bool = False  # whether the strategy is now finished


class Strategy(ABC):
    """A strategy plays one test case at a time, for as long as its turn lasts."""

    @abstractmethod
    def play(self, turn: Turn) -> None:
        """This method plays one test case, and adds to the turn whatever that has found."""

    @property
    def is_finished(self) -> bool:
        """A strategy is finished when it has nothing left to try. It is then given no more time."""
        return False

    @property
    def effort(self) -> float:
        """The effort scales the strategy's turns, from one test case to the next. It says how much is left to gain."""
        return 1


class Plan(Protocol):
    """A plan says what one strategy is to do. It holds only plain values, since every process gets a copy."""

    @property
    def weight(self) -> float:
        """The weight is the length of the strategy's turns. That of a room's fuzzer is 1."""

    def start(self, harness: Harness, seed: int) -> Strategy: ...


class TurnTaker:
    """This class runs one plan's strategy, and measures out its turns in work, since no clock would repeat."""

    def __init__(self, harness: Harness, plan: Plan, seed: int) -> None:
        self.turns = 0  # how many have been taken
        self._harness = harness
        self._weight = plan.weight
        self._strategy = plan.start(harness, seed)
        self._work_left = 0.0  # What a turn overspends is taken from the next.

    def take_turn(self) -> Turn:
        strategy = self._strategy
        self._work_left += self._weight * TURN_WORK * (1 if self.turns else _FIRST_TURN_SHARE)
        turn = Turn()
        while self._work_left > 0 and not strategy.is_finished:
            work_before = self._harness.work
            effort = strategy.effort
            strategy.play(turn)
            turn.cases += 1
            self._work_left -= max(self._harness.work - work_before, 1) / effort
        turn.is_last = strategy.is_finished
        self.turns += 1
        return turn
