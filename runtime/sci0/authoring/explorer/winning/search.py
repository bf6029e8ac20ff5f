"""The search plays from the end of the opening for points, and carries its best state forward.

A *milestone* is a state in which the play has just got somewhere: it has won points, an item, or something that the
agenda asked for. From a milestone the search travels about, and tries moves in the places that it comes to. It keeps a
checkpoint of each such arrival, and goes back to that after every move that gains nothing or ends in a death. A move
that does gain something makes the next milestone. So a play holds only the moves that gained something and the journeys
between them, which keeps it short enough to read.

The next move is always the cheapest, by its price and the length of the journey to it. When even that costs too much,
the play is stuck, perhaps in a trap. The search then goes back a few milestones in its best play, or to before the
trap, and tries again with more patience. It puts off what it did from there until it is stuck once more.
"""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from sci0.analysis.rewards import RewardKind
from sci0.authoring.explorer import inputs, oracles
from sci0.authoring.explorer.goals import Instruction
from sci0.authoring.explorer.harness import Ending, Execution, Harness
from sci0.authoring.explorer.investigation import Investigator
from sci0.authoring.explorer.strategy import Strategy, Turn
from sci0.authoring.explorer.winning.agenda import Agenda, Aim
from sci0.authoring.explorer.winning.dead_ends import DeadEndFinder
from sci0.authoring.explorer.winning.hazards import Hazards
from sci0.authoring.explorer.winning.prices import LONG_WAIT, RANDOM_INPUT, Prices
from sci0.authoring.explorer.winning.pursuit import GameOver, Pursuit
from sci0.authoring.explorer.winning.room_graph import Link, Move, PlaceInRoom, RoomGraph
from sci0.authoring.explorer.winning.walkthrough import Leg, leg_of, walkthrough_of
from sci0.driver.actions import ChooseMenuItem
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import GameCheckpoint
from sci0.errors import Sci0Error

_FIRST_PATIENCE = 24  # A play is stuck when its cheapest move costs more than this, in the moves of a journey.
_PATIENCE_STEP = 4  # This is added each time that a play gets stuck.
_CHANCE_OF_LEAVING_A_TRAP = 0.8  # What looks like a trap may be the next part of the game.
_MILESTONES_BACK = 5  # on the average, when a play is stuck
_COST_OF_A_LEG = 0.25  # in the play that leads to an arrival. This makes the search prefer short plays.
_MOST_RENEWALS = 8  # of one arrival
_LONGEST_ROUTE = 120  # actions. A longer way into a room is of no use to shrinking, since it is slow to replay.
_LOW_EFFORT = 0.25  # after the game has been won. The search goes on, for dead ends and for points that it passed by.


class ScorePlan(NamedTuple):
    """This is the plan of a search for points."""

    weight: float
    number: int = 0  # Searches with different numbers make different choices.

    def start(self, harness: Harness, seed: int) -> Strategy:
        return ScoreSearch(harness, Random(f"{seed} score {self.number}"))


class PointsWon(NamedTuple):
    """This observation says that a play without shortcuts has come to a place that gives points."""

    instruction: Instruction


class _Arrival(NamedTuple):
    """An arrival is a checkpoint in a place, with the play that leads to it."""

    place: PlaceInRoom
    checkpoint: GameCheckpoint
    log: InputLog
    legs: tuple[Leg, ...]


class _Milestone(NamedTuple):
    """A milestone is a state that has got somewhere."""

    arrival: _Arrival
    gained: frozenset[Instruction]  # the goals that its last move reached
    done: dict[Instruction, int]  # all the goals that its play has reached, each with the score at that time

    @property
    def score(self) -> int:
        return self.arrival.legs[-1].score


@dataclass
class _Outing:
    """An outing is all that has been tried from the latest milestone."""

    agenda: Agenda
    arrivals: dict[PlaceInRoom, _Arrival]
    departures: Counter[tuple[PlaceInRoom, Link]] = field(default_factory=Counter)  # how often each link has been taken
    renewals: Counter[PlaceInRoom] = field(default_factory=Counter)

    def toll(self, place: PlaceInRoom, link: Link) -> float | None:
        """A link that has been taken before, and has evidently not led where it should, costs more."""
        if isinstance(link.move, Aim) and not self.agenda.allows(link.move):
            return None
        return self.departures[place, link] ** 2 / 2


class _Choice(NamedTuple):
    """A choice is the next move, with the place to make it in. `link` is set if it is only a part of a journey."""

    cost: float
    place: PlaceInRoom
    move: Move
    link: Link | None = None


class ScoreSearch(Strategy):
    """This strategy does only what a player can: it never jumps to a room, and changes no variable."""

    def __init__(self, harness: Harness, random: Random) -> None:
        self._harness = harness
        self._running = harness.running
        self._survey = survey = harness.survey
        self._random = random
        self._investigator = Investigator()
        self._graph = RoomGraph(harness)
        self._prices = Prices(harness, self._graph)
        self._hazards = Hazards(harness, random)
        self._dead_ends = DeadEndFinder(harness, self._graph)
        self._coverage = Coverage()
        self._won: set[Instruction] = set()  # the points that any play has come to
        self._points = {reward.change.instruction for reward in survey.rewards.of_kind(RewardKind.POINTS)}
        self._random_rooms = {
            site.script for site, _ in survey.calls("Random") if site.within and site.within.name == "init"
        }
        self._play: list[_Milestone] = []  # the one under way
        self._best_play: list[_Milestone] = []  # among those that have got stuck
        self._best_score: tuple[int, bool] | None = None  # of any walkthrough, and whether the game goes on after it
        self._patience: float = _FIRST_PATIENCE
        self._in_traps: set[Instruction] = set()  # goals that have been reached beyond a point of no return
        self._postponed: set[Instruction] = set()  # until the play is stuck
        self._outing: _Outing

    @property
    def effort(self) -> float:
        return _LOW_EFFORT if self._has_won or not self._points else 1

    @property
    def _has_won(self) -> bool:
        maximum = self._survey.rewards.max_score
        return bool(self._best_score and maximum and self._best_score[0] >= maximum)

    def play(self, turn: Turn) -> None:
        if not self._play:
            self._begin(turn)
            return
        if self._has_won and self._investigator.has_queued_work:  # Until then, all the time goes to the points.
            turn.failures += self._investigator.do_queued_work()
            return
        choice = self._choose()
        if choice.cost > self._patience:
            turn.failures += self._dead_ends.cut_off()
            self._get_unstuck()
            return
        outing, place = self._outing, choice.place
        if choice.link:
            tries = outing.departures[place, choice.link]
            outing.departures[place, choice.link] += 1
        else:
            tries = self._prices.note_try(place, choice.move)
        end = self._try(outing.arrivals[place], choice.move, tries, turn)
        destination = choice.link.end.room if choice.link else self._prices.destination(place, choice.move)
        has_missed = not end or end.place is place or destination not in (None, end.place.room)
        if choice.link:
            place.misses[choice.link] += has_missed
        elif not has_missed:
            self._prices.note_link(place, choice.move)
        if self._outing is not outing:
            self._prices.note_gain(place, choice.move)
        elif destination and has_missed:
            self._renew(place, turn)
        turn.failures += self._dead_ends.used_up(self._won)

    def _begin(self, turn: Turn) -> None:
        harness = self._harness
        harness.rewind(harness.start)
        self._note_coverage(harness.opening_coverage, turn)
        start = _Arrival(self._place(turn, InputLog()), harness.start, InputLog(), (leg_of(InputLog(), harness),))
        self._offer(start.legs, turn, goes_on=True)
        won = _reached(self._points, harness.opening_coverage)
        self._play.append(_Milestone(start, won, dict.fromkeys(won, 0)))
        self._set_out()

    def _set_out(self) -> None:
        """This method begins an outing from the play's last milestone. The game must be there."""
        milestone = self._play[-1]
        agenda = Agenda(self._harness, milestone.done, milestone.score, self._postponed)
        self._outing = _Outing(agenda, {milestone.arrival.place: milestone.arrival})

    def _get_unstuck(self) -> None:
        """This method takes up the goals that were put off. If there are none, it goes back in the best play."""
        if self._postponed:
            self._postponed = set()
        else:
            self._go_back()
        self._harness.rewind(self._play[-1].arrival.checkpoint)
        self._set_out()

    def _go_back(self) -> None:
        play = self._play
        is_new_best = not self._best_play or play[-1].score > self._best_play[-1].score
        if is_new_best or play[-1].score == self._best_play[-1].score:
            self._best_play = play
        if is_new_best:
            self._prices.forgive()
        self._patience += _PATIENCE_STEP
        kept = self._milestones_before_trap()
        if kept and self._random.random() < _CHANCE_OF_LEAVING_A_TRAP:
            self._in_traps.update(*(milestone.gained for milestone in play[kept:]))
            self._play = play[:kept]
            self._postponed = set(self._in_traps)
            return
        steps = 0 if is_new_best else int(self._random.expovariate(1 / _MILESTONES_BACK))
        kept = max(len(self._best_play) - steps, 1)
        self._play = self._best_play[:kept]
        self._postponed = self._in_traps.union(*(milestone.gained for milestone in self._best_play[kept : kept + 1]))

    def _milestones_before_trap(self) -> int:
        """This method counts the play's milestones up to its last point of no return, or returns 0 if it has none."""
        last = self._play[-1].arrival.place
        rooms = {journey.place.room for journey in self._graph.journeys([(0, last)], self._outing.toll)}
        if 2 * len(rooms) > len(self._graph.rooms):
            return 0
        behind = (count for count, found in enumerate(self._play, 1) if found.arrival.place.room not in rooms)
        return max(behind, default=0)

    # Choosing a move

    def _choose(self) -> _Choice:
        outing = self._outing
        first_leg = len(self._play[-1].arrival.legs)
        starts = [(_COST_OF_A_LEG * (len(found.legs) - first_leg), place) for place, found in outing.arrivals.items()]
        best: _Choice | None = None
        for distance, place, first in self._graph.journeys(starts, outing.toll):
            if best and distance >= best.cost:
                break
            price, move = self._prices.cheapest(place, outing.agenda)
            cost = distance + price
            if best is None or cost < best.cost:
                best = _Choice(cost, first[0], first[1].move, first[1]) if first else _Choice(cost, place, move)
        assert best
        return best

    def _renew(self, place: PlaceInRoom, turn: Turn) -> None:
        """This method goes out of a room and in again, if chance decides what is there, as with a roaming monster."""
        outing = self._outing
        if place.room not in self._random_rooms or outing.renewals[place] >= _MOST_RENEWALS:
            return
        outing.renewals[place] += 1
        trips = [
            (out, back)
            for out in self._graph.links_from(place)
            if out.end.walks and out.end.room != place.room and outing.toll(place, out) is not None
            for back in self._graph.links_from(out.end)
            if back.end.room == place.room and outing.toll(out.end, back) is not None
        ]
        if not trips:
            return
        arrival: _Arrival | None = outing.arrivals[place]
        for link in min(trips, key=lambda trip: (place.misses[trip[0]] + self._random.random()) / trip[0].hits):
            if arrival and self._outing is outing:
                arrival = self._try(arrival, link.move, 0, turn)
        if arrival and arrival.place.room == place.room and self._outing is outing:
            outing.arrivals[arrival.place] = arrival

    # Making it

    def _try(self, start: _Arrival, move: Move, tries: int, turn: Turn) -> _Arrival | None:
        """This method makes a move and shows it to the oracles. It returns where the ego is then, unless it failed."""
        execution = Execution(self._harness, start.checkpoint, start.log)
        pursuit = Pursuit(execution, self._outing.agenda, self._hazards, self._random, is_first_try=not tries)
        is_game_over = False
        with execution.playing():
            try:
                if isinstance(move, Aim):
                    move = move._replace(approaches=(move.approaches[tries % len(move.approaches)],))
                    pursuit.pursue(move.goal, move.approaches[0])
                else:
                    move = self._random_input() if move == RANDOM_INPUT else move
                    pursuit.play(move)
            except GameOver:
                is_game_over = True
        execution.coverage = self._harness.take_coverage()
        self._note_coverage(execution.coverage, turn)
        if execution.ending is Ending.COMPLETED:
            self._hazards.note(start.place.room, execution.coverage, is_fatal=is_game_over)
        suspicions = oracles.suspicions_of(execution)
        end = None
        if execution.ending is Ending.COMPLETED or is_game_over:
            try:
                end = self._arrive(start, execution, turn, is_game_over)
            except Sci0Error:  # A script has damaged what we look at.
                end = None
        if end and end.place is not start.place:
            self._graph.note(start.place, move, end.place)
        turn.failures += self._investigator.investigate(execution, suspicions)  # This is last, as the oracles play on.
        return end

    def _random_input(self) -> inputs.Actions:
        """This method returns a random input. The menus would only restart the game, or change its speed."""
        actions = inputs.random_input(self._harness, self._random)
        return (LONG_WAIT,) if any(isinstance(action, ChooseMenuItem) for action in actions) else actions

    def _note_coverage(self, coverage: Coverage, turn: Turn) -> None:
        new = self._coverage.add(coverage)
        turn.coverage.add(new)
        won = _reached(self._points, new)
        self._won |= won
        turn.observations += map(PointsWon, sorted(won))

    def _arrive(self, start: _Arrival, execution: Execution, turn: Turn, is_game_over: bool) -> _Arrival | None:
        """This method keeps the game's state if it has got somewhere, or is in a place that the outing has not been.

        Points that come a second time from one place are a fault of the game, and a play that takes them is not kept.
        """
        done = self._play[-1].done
        legs = (*start.legs, leg_of(execution.played, self._harness))
        points = legs[-1].score - legs[-2].score
        places_of_points = _reached(self._points, execution.coverage)
        if points < 0 or (points and places_of_points and places_of_points <= done.keys()):
            return None
        self._offer(legs, turn, goes_on=not is_game_over)
        checkpoint = None if is_game_over else self._running.checkpoint()
        if checkpoint is None:
            return None
        arrival = _Arrival(self._place(turn, execution.log), checkpoint, execution.log, legs)
        if places_of_points & self._postponed - done.keys():
            return arrival
        gained = _reached(self._outing.agenda.wanted, execution.coverage) | (places_of_points - done.keys())
        if gained or points:
            self._play.append(_Milestone(arrival, gained, done | dict.fromkeys(gained, legs[-1].score)))
            self._set_out()
        elif self._dead_ends.note(execution, (start.place, arrival.place), legs, done):
            return None
        else:
            self._outing.arrivals.setdefault(arrival.place, arrival)
        return arrival

    def _offer(self, legs: tuple[Leg, ...], turn: Turn, goes_on: bool) -> None:
        """This method reports a play if it is the best so far."""
        if self._best_score is None or (legs[-1].score, goes_on) > self._best_score:
            self._best_score = legs[-1].score, goes_on
            turn.observations.append(walkthrough_of(legs, self._harness, goes_on))

    def _place(self, turn: Turn, log: InputLog) -> PlaceInRoom:
        """This method returns the place that the ego is in, and learns what can be tried there."""
        room = self._running.room_number
        if room not in self._graph.rooms and len(log) <= _LONGEST_ROUTE:
            turn.routes[room] = log
        place = self._graph.place_now()
        self._prices.learn(place)
        return place


def _reached(instructions: set[Instruction], coverage: Coverage) -> frozenset[Instruction]:
    return frozenset(instruction for instruction in instructions if coverage.has_run(*instruction))
