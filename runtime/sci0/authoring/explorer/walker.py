"""Exploring one room, or the whole game from its start: try things, and come back to the states that were new."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from sci0.authoring.explorer import judges, repertoire, steps
from sci0.authoring.explorer.bench import Bench
from sci0.authoring.explorer.failures import Failure, crash_failure
from sci0.authoring.explorer.levers import Branch, Levers
from sci0.authoring.explorer.settling import Settler
from sci0.authoring.explorer.steps import CHANGES, ENTER, SAY, WALKS, Steps
from sci0.driver.coverage import Coverage, UnsetRead
from sci0.driver.opening import is_shown
from sci0.driver.running_game import GameCheckpoint
from sci0.errors import Sci0Error
from sci0.pmachine.crash import Crash

_FIRST_TURN, _TURN, _DRY_TURN, _ROAMING = 2, 10, 2, 4  # tries; and how many times as many from the start
_CREDIT, _CYCLE_COST = 3000, 4  # ticks that a turn may play, so that a slow room takes no more than its share
_DRY_AFTER = 40  # tries without anything new
_MOST_STATES, _MOST_STEPS, _MOST_LEVERS = 16, 120, 8  # in a room; in a trail; before one action
_NEWEST_CHANCE = 0.3  # that it follows up what it has just seen, before the rest of its list


@dataclass(eq=False)
class Foothold:
    trail: Steps  # from the end of the opening
    moment: GameCheckpoint
    room: int
    deaf: bool = False  # the game has been found to take no sentence


class Try(NamedTuple):
    state: Foothold
    steps: Steps  # the last is the action, and the others prepare it


@dataclass
class Turn:
    """What was new to a walker in one turn."""

    tries: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    failures: list[Failure] = field(default_factory=list)
    routes: dict[int, Steps] = field(default_factory=dict)  # to rooms, by play alone


class Lane(NamedTuple):
    """What one walker is to explore."""

    room: int | None  # None to roam from the start, doing only what a player can
    share: int = 0  # which of the room's walkers it is
    shares: int = 1
    duty: float = 1  # the chance that it takes up something in a script that other rooms have too


class Walker:
    """What it does depends on nothing but its lane and the seed."""

    def __init__(self, bench: Bench, levers: Levers, lane: Lane, entrances: list[int], seed: int) -> None:
        self.bench, self.live, self.levers, self.entrances = bench, bench.live, levers, entrances
        self.lane, self.room = lane, lane.room
        self.dice, self.covered, self.turn = Random(f"{seed} {lane.room} {lane.share}"), Coverage(), Turn()
        self.settler = Settler(bench, self.dice)
        self.states: dict[int, list[Foothold]] = {}  # by room
        self.wanting: dict[Branch, Steps] = {}  # branches that have gone one way, with the steps that came to them
        self.done: set[object] = set()  # levers, suspicions and failures that have had their turn
        self.turns = self.dry = self.credit = 0
        start = Foothold((), bench.start, -1)
        firsts = [steps.wait(1)] if lane.room is None else [steps.enter(lane.room, previous) for previous in entrances]
        self.queue = deque(Try(start, (step,)) for step in firsts)

    def take_turn(self) -> Turn:
        self.turn, self.turns = Turn(), self.turns + 1
        count = _FIRST_TURN if self.turns == 1 else _DRY_TURN if self.dry > _DRY_AFTER and not self.queue else _TURN
        times = _ROAMING if self.room is None else 1
        self.credit = min(self.credit, 0) + times * _CREDIT
        for _ in range(times * count):
            if self.credit > 0 and (chosen := self._choose()):
                self._try(chosen)
        if self.turns == 2 and self.room is not None and self.states and not self.lane.share:
            self._report(
                judges.leak(self.bench, self.room, next((it for it in self.entrances if it != self.room), None))
            )
        return self.turn

    def _choose(self) -> Try | None:
        dice = self.dice
        if self.queue and (not self.states or dice.random() < 0.9):
            has_entered = self.states and self.queue[0].state.trail
            chosen = self.queue.pop() if has_entered and dice.random() < _NEWEST_CHANCE else self.queue.popleft()
            others = [state for state in self.states.get(chosen.state.room, ()) if not state.deaf]
            must_move = chosen.state.deaf and chosen.steps[-1].form == SAY and others
            return Try(dice.choice(others), chosen.steps) if must_move else chosen
        if not self.states:
            return None
        room = dice.choice(list(self.states))
        state = dice.choice(self.states[room])
        wanted = [found for branch, found in self.wanting.items() if branch.script == room]
        if wanted and dice.random() < 0.4:
            return Try(state, dice.choice(wanted))
        self.bench.go_back(state.moment)
        return Try(state, repertoire.whim(self.bench, self.levers.phrasebook, dice))

    def _try(self, chosen: Try) -> None:
        bench, live, state = self.bench, self.live, chosen.state
        bench.go_back(state.moment)
        had_control, trail, whole = live.has_control, list(state.trail), False
        self.turn.tries += 1
        try:
            for step in chosen.steps:
                self.settler.play(step, trail)
            whole = not live.machine.quit
        except Crash as crash:
            self._report(crash_failure(crash, live.room_number, tuple(trail)))
        except Sci0Error:  # the game would not go along
            if chosen.steps[0].form == SAY and len(trail) <= len(state.trail) + 1 and not state.deaf:
                state.deaf = True
                self.queue.append(chosen)
        self.credit -= live.now - state.moment.checkpoint.tick + _CYCLE_COST * (live.cycles - state.moment.cycles)
        reached, reads = Coverage(), list(bench.unset_reads)
        with suppress(Sci0Error):  # a crash may have damaged the heap
            reached = bench.watcher.take()
        news = self.covered.add(reached)
        self.turn.coverage.add(news)
        own = bench.own_scripts() if whole else []
        is_new = any(script in news.code for script in own[:-1])
        self.dry = 0 if is_new else self.dry + 1
        if self.settler.has_answers_left():
            self.queue.append(chosen)
        if whole:
            if self.room in (None, live.room_number):
                self._keep(chosen, tuple(trail), is_new)
                self._pull_levers(chosen, reached, own)
            self._judge(state, tuple(trail), had_control, reads)

    def _keep(self, chosen: Try, trail: Steps, is_new: bool) -> None:
        """A room's entrances, and later ones in which something has changed that its scripts test."""
        room, states = self.live.room_number, self.states.get(self.live.room_number)
        is_entrance = len(chosen.steps) == 1 and not chosen.state.trail
        if states and not (is_entrance or (is_new and len(trail) < _MOST_STEPS and self._once(self._standing(chosen)))):
            return
        if not (moment := self.live.checkpoint()):
            return
        state = Foothold(trail, moment, room)
        if not states:
            self._once(self._standing(chosen))
            self.states[room] = [state]
            tries = [Try(state, it) for it in repertoire.first_tries(self.bench, self.levers.phrasebook)]
            self.queue.extend(tries[self.lane.share :: self.lane.shares])
            if self.room is None:
                self.turn.routes[room] = trail
                self.queue.extendleft(it for it in tries if it.steps[-1].form in WALKS)
            return
        states.append(state)
        if len(states) > _MOST_STATES:
            del states[self.dice.randrange(1, _MOST_STATES)]
        wanted = list(dict.fromkeys(found for branch, found in self.wanting.items() if branch.script == room))
        self.queue.extend(Try(state, it) for it in self.dice.sample(wanted, min(len(wanted), 4)))

    def _standing(self, chosen: Try) -> object:
        live = self.live
        tested = tuple(live.globals[it] for it in self.levers.tested(live.room_number) if it < len(live.globals))
        owners = tuple(item.get("owner") for item in live.items)
        walked = chosen.steps[-1] if chosen.steps[-1].form in WALKS else None
        return live.room_number, tested, owners, judges.room_variables(self.bench), walked

    def _pull_levers(self, chosen: Try, reached: Coverage, own: list[int]) -> None:
        """Try the same again, with each thing changed that a half-explored branch on the way has asked about."""
        *before, action = chosen.steps
        may_add = len(before) < _MOST_LEVERS
        for script in own:
            for branch in self.levers.branches(script) if reached.code.get(script) else ():
                if self.covered.has_run(script, branch.ways[0]) and self.covered.has_run(script, branch.ways[1]):
                    self.wanting.pop(branch, None)
                elif may_add and reached.has_run(script, branch.offset) and self._is_ours(branch, action.form):
                    self._pull(chosen, branch)

    def _pull(self, chosen: Try, branch: Branch) -> None:
        *before, action = chosen.steps
        if action.form != ENTER:
            self.wanting.setdefault(branch, chosen.steps)
        for step, replaces in self.levers.of(branch, action):
            changes = step.form in CHANGES
            allowed = self.room is not None if changes else action.form != ENTER
            if allowed and self._once((branch, step)):
                prepared = (step, *before) if changes else (*before, step)
                self.queue.append(Try(chosen.state, (*before, step) if replaces else (*prepared, action)))

    def _is_ours(self, branch: Branch, form: str) -> bool:
        """Each branch is read once for each kind of action, and those that rooms share only now and then."""
        if not self._once((branch, form)):
            return False
        return branch.script == self.live.room_number or self.dice.random() < self.lane.duty

    def _judge(self, state: Foothold, trail: Steps, had_control: bool, reads: list[UnsetRead]) -> None:
        bench, live, room = self.bench, self.live, self.live.room_number
        arrived = room != state.room
        with suppress(Sci0Error):
            self._report(judges.low_heap(bench, trail))
            self._report(judges.in_a_wall(bench, trail) if arrived else None)
            script = live.room_script
            is_stuck = not (live.has_control or live.busy) and (is_shown(live) if arrived else had_control)
            if is_stuck and self._once(("stuck", room, script and (script.name, script.get("state")))):
                sentences = repertoire.sentences(bench, self.levers.phrasebook, room) if live.has_input else []
                self._report(judges.no_control(bench, trail, [*repertoire.gestures(live), *sentences]))
        for read in reads:
            if self._once(read) and (read.script == room or self.dice.random() < self.lane.duty or self.room is None):
                self._report(judges.unset_read(bench, state.moment, trail, len(state.trail), read))

    def _once(self, what: object) -> bool:
        is_first = what not in self.done
        self.done.add(what)
        return is_first

    def _report(self, failure: Failure | None) -> None:
        if failure and self._once((failure.key, failure.doubt(set()))):
            self.turn.failures.append(failure)
