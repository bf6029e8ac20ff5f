"""A comparison is a campaign whose strategies look for divergences between two builds."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from sci0.authoring.comparison.alignment import Build
from sci0.authoring.comparison.builds import Builds
from sci0.authoring.comparison.context import EditContext
from sci0.authoring.comparison.divergences import Divergence, distinct
from sci0.authoring.comparison.edits import Edit
from sci0.authoring.comparison.resource_edits import find_edits
from sci0.authoring.comparison.strategy import ComparisonPlan
from sci0.authoring.explorer.campaign import Campaign, JobRunner
from sci0.authoring.explorer.harness import Harness, Opening
from sci0.formats.game import Game

_ROOMS_FOR_AN_EDIT = 2  # An edit that many rooms share is tried in this many, unless the user names the rooms.
_ROUNDS = 40  # of turns in a run without limits of its own. A room's two strategies then take about ten seconds each.


@dataclass(kw_only=True)
class _PairRunner(JobRunner):
    """This job runner holds both builds. Its own harness is the new build's."""

    old_game: Game

    @cached_property
    def builds(self) -> Builds:
        return Builds(self.old_game, self.game, self.opening)

    @cached_property
    def harness(self) -> Harness:
        return self.builds.harnesses[Build.NEW]

    def __getstate__(self) -> dict[str, object]:
        """The calling process needs the builds to make the plans, but a worker must start its own."""
        return {name: value for name, value in vars(self).items() if name not in ("builds", "harness")}


class Comparison(Campaign):
    """Making a comparison lists the edits, and plans the play. `rooms` are those that the user has named, if any."""

    def __init__(
        self,
        old: Game,
        new: Game,
        opening: Opening,
        rooms: Collection[int],
        seed: int,
        processes: int,
        most_turns: int | None,
    ) -> None:
        runner = _PairRunner(new, opening, (), seed, old_game=old)
        self.edits = tuple(find_edits(EditContext(runner.builds)))
        self.named_rooms = rooms
        self.plans = list(_plans(self.edits, rooms))
        runner.plans = self.plans
        super().__init__(runner, processes, most_turns)

    @property
    def rooms(self) -> list[int]:
        """These are the rooms that are played."""
        return sorted({plan.room for plan in self.plans})

    @property
    def usual_turns(self) -> int:
        """This is how long a run is by default. It is not a time, so that the results are the same on any computer."""
        return _ROUNDS * len(self.plans)

    @property
    def is_finished(self) -> bool:
        """What one strategy has explained, the others need not go on looking for."""
        explained = {cause for divergence in self.results.observed(Divergence) for cause in divergence.causes}
        open_plans = (number for number, plan in enumerate(self.plans) if not explained.issuperset(plan.targets))
        return self._finished_plans.issuperset(open_plans)

    def conclude(self) -> None:
        """This method puts one failure for each cause among the results, from where the explorer reports it."""
        for divergence in distinct(self.results.observed(Divergence)):
            self.results.confirmed[divergence.replayed.failure.key] = divergence.replayed


def _plans(edits: tuple[Edit, ...], named_rooms: Collection[int]) -> Iterator[ComparisonPlan]:
    """This function yields a plan for each room with edits. The old build gets one too, for the code that is gone."""
    targets: dict[int, list[int]] = {}
    for position, edit in enumerate(edits):
        rooms = [room for room in edit.rooms if room in named_rooms] if named_rooms else edit.rooms[:_ROOMS_FOR_AN_EDIT]
        for room in rooms:
            targets.setdefault(room, []).append(position)
    for room, positions in sorted(targets.items()):
        yield ComparisonPlan(room, Build.NEW, edits, tuple(positions))
        if in_old_code := tuple(position for position in positions if edits[position].aim(Build.OLD)):
            yield ComparisonPlan(room, Build.OLD, edits, in_old_code)
