"""A dead end is a play after which points still need an item, and that item is nowhere to be had.

The scripts are read with every doubt in the game's favour. An item is gone only if each step that gives it is *blocked*
by a global that nothing sets back or by another item that is gone. What the points need comes from the search itself.

- The item is *used up* if the search has won the points in another play, and all their approaches need the item.
- The points are *cut off* if the ego has left them behind, and the only way that the search has found to
  their room needs the item. That is judged when the search is stuck, since it has then tried every exit that it knows.
"""

from collections.abc import Collection, Iterator, Set
from contextlib import suppress
from typing import NamedTuple

from sci0.analysis.changes import Change
from sci0.analysis.rewards import Reward, RewardKind
from sci0.analysis.sources import sources_of
from sci0.analysis.values import Call
from sci0.analysis.ways import MOST_WAYS
from sci0.authoring.checks.findings import DEAD_END
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.goals import Instruction
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.oracles.base import failure_of
from sci0.authoring.explorer.requirements import CARRIED, Formula, ItemOwner, Requirement, VariableValue
from sci0.authoring.explorer.winning.agenda import Aim
from sci0.authoring.explorer.winning.alternatives import alternatives_of
from sci0.authoring.explorer.winning.dependencies import (
    Approach,
    Effect,
    Reader,
    assuming,
    dependencies_of,
    facts_on_entry,
    initial_value,
)
from sci0.authoring.explorer.winning.room_graph import Link, PlaceInRoom, RoomGraph
from sci0.authoring.explorer.winning.walkthrough import Leg
from sci0.driver.actions import FinishCutscene, Wait
from sci0.errors import Sci0Error
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.phrasing import counted, quoted

_GRACE = (Wait(30 * TICKS_A_SECOND), FinishCutscene())  # In this time a Script may still give the points or the item.


class Obstacles:
    """This class says which steps are blocked for good in one state of a game."""

    def __init__(self, harness: Harness, read: Reader) -> None:
        self._survey = harness.survey
        self._dependencies = dependencies_of(harness.survey)
        self._read = read

    def is_gone(self, item: int) -> bool:
        """This method says whether an item is neither carried nor to be had."""
        has_it = Requirement(Formula("eq?", ItemOwner(item), CARRIED), True, (ItemOwner(item),))
        return has_it.holds(self._read) is False and self._fails_for_good(has_it, frozenset())

    def blocks_step(self, step: Change, needed: frozenset[Requirement] = frozenset()) -> bool:
        """This method says whether a step is blocked. `needed` has the requirements that the step is wanted for."""
        approaches = self._dependencies.approaches(step)
        if len(approaches) < MOST_WAYS:
            return bool(approaches) and all(self.blocks(approach, needed) for approach in approaches)
        # There may be more approaches than these, so only what they all need counts.
        shared = set.intersection(*(set(approach.unmet(self._read)) for approach in approaches))
        return any(self._fails_for_good(requirement, needed) for requirement in shared)

    def blocks(self, approach: Approach, needed: frozenset[Requirement] = frozenset()) -> bool:
        return any(self._fails_for_good(requirement, needed) for requirement in approach.unmet(self._read))

    def _fails_for_good(self, requirement: Requirement, needed: frozenset[Requirement]) -> bool:
        match requirement.quantities:
            case (ItemOwner(),) if requirement in needed:  # It needs itself.
                return True
            case (ItemOwner(),):
                effects = self._dependencies.effects_that_meet(requirement, self._read)
                steps = [effect.change for effect in effects if self._survey.is_live(effect.change.site)]
                return all(self.blocks_step(step, needed | {requirement}) for step in steps)
            case (VariableValue(0, _) as variable,) if self._read(variable) != initial_value(self._survey, variable):
                effects_on_it = self._dependencies.effects_on(variable)
                return not any(self._may_set_back(effect, requirement) for effect in effects_on_it)
        return False

    def _may_set_back(self, effect: Effect, requirement: Requirement) -> bool:
        is_understood = isinstance(effect.value, int) or (
            isinstance(effect.value, Formula) and effect.value.name == "or"
        )
        return not is_understood or effect.may_meet(requirement, self._read)


class _LosingPlay(NamedTuple):
    """A losing play has lost an item for good, and may turn out to be a dead end."""

    execution: Execution
    item: int
    room: int  # where its last move began
    place: PlaceInRoom  # where that ended
    read: Reader  # the facts there
    open_points: list[Reward]  # those that it has not won


class DeadEndFinder:
    """This class is shown the moves of a search that gain nothing, and reports each item that leads to a dead end."""

    def __init__(self, harness: Harness, graph: RoomGraph) -> None:
        self._harness = harness
        self._survey = survey = harness.survey
        self._graph = graph
        self._used_up: dict[
            tuple[int, int], tuple[_LosingPlay, list[Reward]]
        ] = {}  # by item and room, with what is lost
        self._departures: dict[tuple[int, PlaceInRoom, int], tuple[_LosingPlay, PlaceInRoom]] = {}
        self._reported: set[tuple[int, int]] = set()
        # If the game works out which item to give, then any may come back. A debugging key asks for a number instead.
        gifts = (
            reward.change.innermost.step
            for reward in survey.rewards.of_kind(RewardKind.GIVES_ITEM)
            if reward.number is None
        )
        self._can_tell = all(isinstance(gift, Call) and isinstance(gift.arguments[0], Call) for gift in gifts)

    def note(
        self,
        execution: Execution,
        places: tuple[PlaceInRoom, PlaceInRoom],
        legs: tuple[Leg, ...],
        done: Collection[Instruction],
    ) -> bool:
        """This method looks at a move that has just been made, and returns whether it has thrown points away."""
        start, end = places
        last, now = legs[-2:]
        lost = {item for leg in legs for item in leg.carried} - set(now.carried)
        keys = self._graph.items_needed if now.room != last.room else ()
        items = [item for item in sorted(lost) if item in last.carried or item in keys]
        is_exchange = not set(now.carried).issubset(last.carried)
        if not (items and self._can_tell) or is_exchange:
            return False
        read = facts_on_entry(self._harness)
        is_loss = False
        for item in filter(Obstacles(self._harness, read).is_gone, items):
            suspect = _LosingPlay(execution, item, last.room, end, read, list(self._points_not_in(done)))
            if item not in last.carried:
                self._departures.setdefault((item, start, now.room), (suspect, start))
            elif points := self._points_that_need_the_item(suspect):
                self._used_up.setdefault((item, last.room), (suspect, points))
                is_loss = True
        return is_loss

    def _points_not_in(self, done: Collection[Instruction]) -> Iterator[Reward]:
        for group in alternatives_of(self._survey):
            if not any(reward.change.instruction in done for reward in group):
                yield from group

    def _obstacles(self, suspect: _LosingPlay) -> tuple[Obstacles, Obstacles]:
        """This method returns the obstacles after a suspect's play: as they are, and if the ego had the item."""
        with_item = assuming(ItemOwner(suspect.item), CARRIED, suspect.read)
        return Obstacles(self._harness, suspect.read), Obstacles(self._harness, with_item)

    def _points_that_need_the_item(self, suspect: _LosingPlay) -> list[Reward]:
        """This method returns the points that only the item unblocks, and that have no alternative."""
        without_item, with_item = self._obstacles(suspect)
        return [
            reward
            for group in alternatives_of(self._survey)
            if group[0] in suspect.open_points and all(without_item.blocks_step(other.change) for other in group)
            for reward in group
            if not with_item.blocks_step(reward.change)
        ]

    def used_up(self, won: Set[Instruction]) -> Iterator[Failure]:
        """This method reports the items that are used up. `won` has the points that any play has won so far."""
        for key, (suspect, points) in self._used_up.items():
            reward = next((reward for reward in points if reward.change.instruction in won), None)
            if reward and key not in self._reported:
                self._reported.add(key)
                need = f"Another play wins {self._describe(reward)} with it"
                yield from self._confirm(suspect, need, f"(gEgo has: {suspect.item})")

    def cut_off(self) -> Iterator[Failure]:
        """This method reports the points that are cut off. The search must be stuck."""
        for suspect, left in self._departures.values():
            key = suspect.item, suspect.room
            if key not in self._reported and (reward := next(self._points_cut_off(suspect, left), None)):
                self._reported.add(key)
                need = f"The only way that sci0 found back to {self._describe(reward)} needs it"
                yield from self._confirm(suspect, need, f"(== (CurrentRoom) {suspect.room})")

    def _points_cut_off(self, suspect: _LosingPlay, left: PlaceInRoom) -> Iterator[Reward]:
        without_item, with_item = self._obstacles(suspect)
        rooms = self._rooms_from(left, without_item) & self._rooms_from(suspect.place, with_item)
        rooms -= self._rooms_from(suspect.place, without_item)
        return (
            found
            for found in suspect.open_points
            if found.site.script in rooms and not without_item.blocks_step(found.change)
        )

    def _rooms_from(self, place: PlaceInRoom, obstacles: Obstacles) -> set[int]:
        def toll(start: PlaceInRoom, link: Link) -> float | None:
            if not isinstance(link.move, Aim):
                return 0
            approach = link.move.approaches[0]
            # The search tries a room's own exits from each of its places, so it knows from which they work.
            is_within_reach = start in link.starts or approach.script != start.room
            return 0 if is_within_reach and not obstacles.blocks(approach) else None

        return {journey.place.room for journey in self._graph.journeys([(0, place)], toll)}

    def _describe(self, reward: Reward) -> str:
        location = sources_of(self._harness.game).locate_site(reward.site)
        return f"the {counted(reward.number or 0, 'point')} at {location or f'script {reward.site.script}'}"

    def _confirm(self, suspect: _LosingPlay, need: str, condition: str) -> Iterator[Failure]:
        """This method waits a while after a suspect's play, and yields its failure if the game has not made amends."""
        harness, execution = self._harness, suspect.execution
        execution.return_to_end()
        harness.take_coverage()
        with suppress(Sci0Error):
            for action in _GRACE:
                action.perform(harness.running)
        coverage = harness.take_coverage()
        gains = (reward for reward in self._survey.rewards.all if reward.kind is not RewardKind.TAKES_ITEM)
        if any(coverage.has_run(*reward.change.instruction) for reward in gains):
            return
        name = quoted(harness.items[suspect.item].name)
        losses = (
            reward for reward in self._survey.rewards.of_kind(RewardKind.TAKES_ITEM) if reward.number == suspect.item
        )
        loss = next((reward for reward in losses if execution.coverage.has_run(*reward.change.instruction)), None)
        yield failure_of(
            execution,
            Suspicion(DEAD_END, (suspect.item, suspect.room)),
            suspect.room,
            f"After this play the item {name} is nowhere to be had. {need}. This is a search, not a proof",
            [f'(Assert {condition} "this is a dead end")'],
            location=sources_of(harness.game).locate_site(loss.site) if loss else None,
            severity="warning",
        )
