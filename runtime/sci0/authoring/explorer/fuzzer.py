"""A fuzzer explores one room, or else the whole game from its start.

A fuzzer has a queue of test cases, a corpus, and the coverage that it has reached. It runs one test case after another.
Each may add an entry to the corpus, add mutations of itself to the queue, and make the oracles suspect a failure.

Fuzzers share the harness and its caches, but nothing that could change what they do. What a fuzzer does therefore
depends only on its plan and the seed, whichever process it runs in and whichever other fuzzers run there.
"""

from collections import deque
from collections.abc import Hashable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from sci0.authoring.explorer import inputs, oracles
from sci0.authoring.explorer.corpus import Corpus, CorpusEntry
from sci0.authoring.explorer.failures import is_state_change
from sci0.authoring.explorer.harness import Ending, Execution, Harness
from sci0.authoring.explorer.inputs import WALKS, Actions
from sci0.authoring.explorer.investigation import Investigator
from sci0.authoring.explorer.mutators import Branch, BranchMutator
from sci0.authoring.explorer.player import Player
from sci0.authoring.explorer.strategy import Strategy, Turn
from sci0.driver.actions import Action, Click, EnterRoom, Say, Wait
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog

_STALLED_AFTER = 40  # test cases in a row that reach nothing new in the room's scripts
_STALLED_EFFORT = 0.2  # the share of its turns that a fuzzer then takes

_QUEUE_CHANCE = 0.9  # that the next test case comes from the queue, and is not a random one
_NEWEST_CHANCE = 0.3  # that it is then the newest in the queue, which follows up what has just been seen
_OPEN_BRANCH_CHANCE = 0.4  # that a random test case heads for an open branch, from some other state
_OPEN_BRANCHES_FOR_AN_ENTRY = 4  # A new corpus entry is tried on this many open branches.

_LONGEST_LOG = 120  # actions. A state that takes more does not join the corpus, since it would be slow to shrink.
_MOST_PREPARATIONS = 8  # Mutation puts at most this many actions before a test case's last one.


class FuzzerPlan(NamedTuple):
    """A plan says what one fuzzer is to explore."""

    room: int | None  # None to start at the opening, go anywhere, and do only what a player can
    part: int = 0  # If several fuzzers divide a room's seed inputs among them, this one takes this part.
    parts: int = 1
    shared_chance: float = 1  # the chance that it works on something that the fuzzers of other rooms meet too
    aim: frozenset[tuple[int, int]] | None = None  # the script and offset of each instruction to reach, or None for all
    weight: float = 1

    def start(self, harness: Harness, seed: int) -> "Fuzzer":
        return Fuzzer(harness, self, seed)


class FuzzCase(NamedTuple):
    """A test case is some actions to play from a corpus entry. The last is under test, and the others prepare it."""

    entry: CorpusEntry
    actions: Actions


_mutator_of = lru_cache(maxsize=2)(BranchMutator)


class Fuzzer(Strategy):
    """A fuzzer runs test cases on the game, in the room that its plan names or else from the game's start."""

    def __init__(self, harness: Harness, plan: FuzzerPlan, seed: int) -> None:
        self._harness = harness
        self._running = harness.running
        self._mutator = _mutator_of(harness)
        self._plan = plan
        self._random = Random(f"{seed} {plan.room} {plan.part}")
        self._player = Player(self._random)
        self._corpus = Corpus(self._random)
        self._coverage = Coverage()
        self._turn = Turn()
        self._cases_since_progress = 0
        self._has_queued_menus = False
        # A branch is open while it has gone only one way. These are the actions that first came to each.
        self._open_branches: dict[Branch, Actions] = {}
        self._mutated: set[tuple[Branch, Hashable]] = set()  # each with the kind of action that came to it
        self._mutations_queued: set[tuple[Branch, Action]] = set()
        self._investigator = Investigator(self._is_ours)

        start = CorpusEntry(InputLog(), harness.start, room=None)
        self._queue: deque[FuzzCase] = deque()
        if plan.room is None:
            self._queue.append(FuzzCase(start, (Wait(1),)))
        else:
            jumps = (EnterRoom(plan.room, previous) for previous in self._entrances(plan.room))
            self._queue.extend(FuzzCase(start, (jump,)) for jump in jumps)

    def _entrances(self, room: int) -> list[int]:
        """This method returns the rooms that lead to a room, or else its own number, for its default entrance."""
        survey = self._harness.survey
        neighbours = [
            other
            for other in survey.rooms
            if other != room and any(way.to == room and survey.is_likely_open(way) for way in survey.exits(other))
        ]
        return neighbours or [room]

    @property
    def is_finished(self) -> bool:
        aim = self._plan.aim
        has_reached_aim = aim is not None and all(self._coverage.has_run(*instruction) for instruction in aim)
        return has_reached_aim or not (self._queue or self._corpus)

    @property
    def effort(self) -> float:
        return _STALLED_EFFORT if self._cases_since_progress > _STALLED_AFTER and not self._queue else 1

    def play(self, turn: Turn) -> None:
        self.run_next(turn)

    def run_next(self, turn: Turn) -> Execution:
        """This method plays the next test case, and returns its execution. The game may be in any state afterwards."""
        self._turn = turn
        return self._run(self._next_case())

    # Choosing a test case

    def _next_case(self) -> FuzzCase:
        if self._queue and (not self._corpus or self._random.random() < _QUEUE_CHANCE):
            return self._queued_case()
        entry = self._corpus.random_entry()
        approaches = self._approaches_to_open_branches(entry.room)
        if approaches and self._random.random() < _OPEN_BRANCH_CHANCE:
            return FuzzCase(entry, self._random.choice(approaches))
        self._harness.rewind(entry.checkpoint)
        return FuzzCase(entry, inputs.random_input(self._harness, self._random))

    def _queued_case(self) -> FuzzCase:
        entrances_are_done = self._corpus and self._queue[0].entry.room is not None
        if entrances_are_done and self._random.random() < _NEWEST_CHANCE:
            case = self._queue.pop()
        else:
            case = self._queue.popleft()
        if isinstance(case.actions[-1], Say) and not case.entry.takes_sentences:
            others = [entry for entry in self._corpus.entries_in(case.entry.room) if entry.takes_sentences]
            if others:
                return FuzzCase(self._random.choice(others), case.actions)
        return case

    def _approaches_to_open_branches(self, room: int | None) -> list[Actions]:
        return [actions for branch, actions in self._open_branches.items() if branch.script == room]

    # Running it

    def _run(self, case: FuzzCase) -> Execution:
        execution = self._execute(case)
        suspicions = oracles.suspicions_of(execution)
        reached = execution.coverage = self._harness.take_coverage()
        new_coverage = self._coverage.add(reached)
        self._turn.coverage.add(new_coverage)
        room_scripts = self._harness.room_scripts() if execution.ending is Ending.COMPLETED else []
        made_progress = any(script in new_coverage.code for script in room_scripts)
        self._cases_since_progress = 0 if made_progress else self._cases_since_progress + 1
        if self._player.take_untried_answers():
            self._queue.append(case)
        if execution.ending is Ending.COMPLETED and self._plan.room in (None, self._running.room_number):
            self._add_to_corpus(case, execution, made_progress)
            self._mutate(case, reached, [*room_scripts, 0])
        # This comes last, since the oracles play on.
        self._turn.failures += self._investigator.investigate(execution, suspicions)
        return execution

    def _execute(self, case: FuzzCase) -> Execution:
        entry = case.entry
        execution = Execution(self._harness, entry.checkpoint, entry.log)
        with execution.playing():
            for action in case.actions:
                self._player.play(action, execution)
        refused_at_once = execution.ending is Ending.REFUSED and len(execution.played) <= 1
        if refused_at_once and isinstance(case.actions[0], Say) and entry.takes_sentences:
            entry.takes_sentences = False
            self._queue.append(case)  # It will be played from another entry.
        return execution

    # Growing the corpus

    def _add_to_corpus(self, case: FuzzCase, execution: Execution, made_progress: bool) -> None:
        """This method adds the game's present state to the corpus, if it is worth coming back to.

        The corpus takes each entrance to a room, and each new state in which new code of the room has just run.
        """
        room = self._running.room_number
        is_first_in_room = not self._corpus.entries_in(room)
        is_entrance = case.entry.room is None and len(case.actions) == 1
        if not (is_first_in_room or is_entrance or made_progress):
            return
        log = execution.log
        is_new_state = self._corpus.note_fingerprint(self._fingerprint(case))
        if not (is_first_in_room or is_entrance or (is_new_state and len(log) < _LONGEST_LOG)):
            return
        checkpoint = self._running.checkpoint()
        if checkpoint is None:
            return
        entry = CorpusEntry(log, checkpoint, room)
        self._corpus.add(entry)
        if is_first_in_room:
            self._queue_seed_inputs(entry)
            if self._plan.room is None:
                self._turn.routes[room] = log
        else:
            approaches = list(dict.fromkeys(self._approaches_to_open_branches(room)))
            chosen = self._random.sample(approaches, min(len(approaches), _OPEN_BRANCHES_FOR_AN_ENTRY))
            self._queue.extend(FuzzCase(entry, actions) for actions in chosen)

    def _fingerprint(self, case: FuzzCase) -> Hashable:
        """This method returns a key that sums up the game's present state.

        Two states have the same fingerprint if they differ in nothing that the room's script is likely to test.
        """
        running = self._running
        tested = self._mutator.tested_globals(running.room_number)
        values = tuple(running.globals[number] for number in tested if number < len(running.globals))
        owners = tuple(item.get("owner") for item in running.items)
        last_walk = case.actions[-1] if isinstance(case.actions[-1], WALKS) else None
        return running.room_number, values, owners, self._harness.room_state(), last_walk

    def _queue_seed_inputs(self, entry: CorpusEntry) -> None:
        plan = self._plan
        seeds = inputs.seed_inputs(self._harness)
        menu_seeds: list[Actions] = [(item,) for item in inputs.menu_items(self._running)]
        if plan.room is None:
            # Walks lead to further rooms, so they jump the queue. The menus are tried in the first room only.
            self._queue.extendleft(FuzzCase(entry, actions) for actions in seeds if isinstance(actions[-1], WALKS))
            if not self._has_queued_menus:
                seeds = menu_seeds + seeds
                self._has_queued_menus = bool(menu_seeds) and self._running.has_control
        elif self._random.random() < plan.shared_chance:  # All rooms have the same menus, so only a few try them all.
            seeds += menu_seeds
        self._queue.extend(FuzzCase(entry, actions) for actions in seeds[plan.part :: plan.parts])

    # Mutating

    def _mutate(self, case: FuzzCase, reached: Coverage, scripts: list[int]) -> None:
        """This method queues mutations of a test case for each branch on its path that has gone only one way."""
        may_grow = len(case.actions) <= _MOST_PREPARATIONS
        for script in scripts:
            if not reached.code.get(script):
                continue
            for branch in self._mutator.branches(script):
                if all(self._coverage.has_run(script, target) for target in branch.targets):
                    self._open_branches.pop(branch, None)
                elif may_grow and reached.has_run(script, branch.offset) and self._takes_up(branch, case.actions[-1]):
                    self._queue_mutations(case, branch)

    def _takes_up(self, branch: Branch, action: Action) -> bool:
        """This method says whether this fuzzer should now try to send a branch the other way.

        It tries once for each kind of action that reaches the branch. A branch in a script that several rooms share may
        be left to other fuzzers.
        """
        kind = (Click, action.modifiers) if isinstance(action, Click) else type(action)
        if (branch, kind) in self._mutated:
            return False
        self._mutated.add((branch, kind))
        return self._is_ours(branch.script)

    def _is_ours(self, script: int) -> bool:
        return script == self._running.room_number or self._random.random() < self._plan.shared_chance

    def _queue_mutations(self, case: FuzzCase, branch: Branch) -> None:
        *preparations, last = case.actions
        is_jump = isinstance(last, EnterRoom)
        if not is_jump:
            self._open_branches.setdefault(branch, case.actions)
        for mutation in self._mutator.mutations(branch, last):
            action = mutation.action
            # Only a room's fuzzer may change the state, and nothing else is of any use before a jump.
            is_allowed = self._plan.room is not None if is_state_change(action) else not is_jump
            if not is_allowed or (branch, action) in self._mutations_queued:
                continue
            self._mutations_queued.add((branch, action))
            if mutation.replaces_last:
                actions = (*preparations, action)
            elif is_state_change(action):
                actions = (action, *preparations, last)
            else:
                actions = (*preparations, action, last)
            self._queue.append(FuzzCase(case.entry, actions))
