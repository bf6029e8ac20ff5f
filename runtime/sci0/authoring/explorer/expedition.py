"""All the walkers of one run, which take turns in a fixed order, and what they have found between them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sci0.analysis.effects import Site
from sci0.authoring.explorer.bench import Bench, Opening
from sci0.authoring.explorer.failures import Failure
from sci0.authoring.explorer.levers import Levers
from sci0.authoring.explorer.phrases import Phrasebook
from sci0.authoring.explorer.shrinking import Replayed, shrink
from sci0.authoring.explorer.steps import Steps, jumps
from sci0.authoring.explorer.walker import Lane, Turn, Walker
from sci0.driver.coverage import Coverage
from sci0.formats.game import Game

_SHARERS = 4  # how many walkers take up each thing that all rooms share, on the average
_FEWEST_WALKERS = 4  # so that even one room keeps several cores busy


def lanes_for(rooms: list[int], roaming: bool) -> list[Lane]:
    """They do not depend on the cores, or the findings would."""
    shares = max(1, _FEWEST_WALKERS // max(len(rooms), 1))
    duty = _SHARERS / max(shares * len(rooms), _SHARERS)
    return [Lane(None)] * roaming + [Lane(room, share, shares, duty) for room in rooms for share in range(shares)]


@dataclass
class Crew:
    """The walkers that one process has. It is sent there before anything is cached."""

    path: Path
    opening: Opening
    lanes: list[Lane]
    seed: int
    _walkers: dict[int, Walker] = field(default_factory=dict)

    @cached_property
    def bench(self) -> Bench:
        return Bench(Game(self.path), self.opening)

    @cached_property
    def dead_rooms(self) -> set[int]:
        """Those to which nothing leads."""
        survey = self.bench.survey
        return {room for room in survey.rooms if not survey.is_live(Site(room))}

    @cached_property
    def _levers(self) -> Levers:
        return Levers(self.bench, Phrasebook(self.bench.game))

    def take_turn(self, lane: int) -> Turn:
        if lane not in self._walkers:
            self.bench.go_back(self.bench.start)
            entrances = self._entrances(self.lanes[lane].room)
            self._walkers[lane] = Walker(self.bench, self._levers, self.lanes[lane], entrances, self.seed)
        return self._walkers[lane].take_turn()

    def _entrances(self, room: int | None) -> list[int]:
        """The rooms that lead here; or else its own number, for its default entrance."""
        survey = self.bench.survey
        ways = ((other, way) for other in survey.rooms if other != room for way in survey.exits(other))
        found = [other for other, way in ways if way.to == room and survey.is_live(way.site)]
        return [] if room is None else list(dict.fromkeys(found)) or [room]

    def shrink(self, job: tuple[Failure, Steps | None]) -> Replayed | None:
        return shrink(self.bench, *job)


@dataclass
class Harvest:
    dead_rooms: set[int]
    turns: int = 0
    tries: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    failures: dict[tuple[str, str], Failure] = field(default_factory=dict)
    routes: dict[int, Steps] = field(default_factory=dict)

    def add(self, turn: Turn) -> None:
        """Of two ways to one failure, it keeps that which is nearer to play, and then the shorter."""
        self.turns, self.tries = self.turns + 1, self.tries + turn.tries
        self.coverage.add(turn.coverage)
        self.routes = turn.routes | self.routes
        for failure in turn.failures:
            rivals = (self.failures.get(failure.key, failure), failure)
            self.failures[failure.key] = min(rivals, key=lambda it: (it.doubt(self.dead_rooms), len(it.steps)))

    def jobs(self) -> list[tuple[Failure, Steps | None]]:
        """Each failure, with the route to the room that it jumps to."""
        return [(it, self.routes.get(next(iter(jumps(it.steps)), -1))) for it in self.failures.values()]
