"""A fuzzer explores one room, with the scripts that the room loads.

A fuzzer has a corpus, a frontier of goals, and the coverage that it has reached. It runs one test case after another.
Each may add an entry to the corpus, add goals to the frontier, and make the oracles suspect a failure. It chooses its
next test case from the first of these that has one:

1. What follows up the last case: a wait for a Script that has been set going, or another answer to a question.
2. The goals that need no forced state.
3. A sentence for each Said spec that has not matched, such as one that a Feature keeps in a property.
4. The goals that need a forced state.
5. The work that the oracles have queued, such as saving and restoring in a state that a case has come to.
6. The seed inputs, such as a walk to each exit, which look for failures in code that has mostly run already.
7. Random inputs.

Fuzzers share the harness and its caches, but nothing that could change what they do. What a fuzzer does therefore
depends only on its plan and the seed, whichever process it runs in and whichever other fuzzers run there.
"""

from collections import deque
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from sci0.analysis.conventions import CALLER, CHANGE_STATE, CUE_SOURCES, SCRIPT_STATE, SCRIPT_TIMERS
from sci0.analysis.effects import Site
from sci0.analysis.values import ScriptObject
from sci0.authoring.explorer import inputs, oracles
from sci0.authoring.explorer.corpus import Corpus, CorpusEntry, FuzzCase
from sci0.authoring.explorer.failures import Failure
from sci0.authoring.explorer.goals import Attempt, Frontier, Goal, Instruction, goals_of, with_ways_there
from sci0.authoring.explorer.harness import Ending, Execution, Harness
from sci0.authoring.explorer.investigation import Investigator
from sci0.authoring.explorer.player import Player
from sci0.authoring.explorer.proofreading.proofreader import Proofreader
from sci0.authoring.explorer.requirements import ItemOwner, NextState, ObjectProperty, Quantity
from sci0.authoring.explorer.shrinking import failure_after
from sci0.authoring.explorer.solver import Solver, read_state
from sci0.authoring.explorer.strategy import Strategy, Turn
from sci0.driver.actions import Action, Click, EnterRoom, MoveActor, Say, Wait, WalkTo
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog

_GOALS_FOR_MORE_EFFORT = 25  # A fuzzer's turns are longer by their usual length for each time that it has this many.
_EFFORT_WITHOUT_GOALS = 0.03  # It grows by this much with each test case, so the seeds wait for other rooms' goals.
_EFFORT_FOR_ORACLES = 0.5  # while their queue has work in it
_ROOMS_FOR_A_SHARED_SCRIPT = 2  # This many rooms' fuzzers work on a script that many rooms share.
_LONGEST_LOG = 120  # actions. A state that takes more does not join the corpus, since it would be slow to shrink.

_PASS = Wait(1)  # the action of a case that is only to let the room's `doit` see the state
_FIRST_INPUTS = (Say("look"), Click(0, 0, 3))  # These come to the branches of the room's `handleEvent`.


class FuzzerPlan(NamedTuple):
    """A plan says what one fuzzer is to explore."""

    room: int
    part: int = 0  # If several fuzzers divide a room's work among them, this one takes this part.
    parts: int = 1
    other_rooms: tuple[int, ...] = ()  # those whose fuzzers share out with this one the scripts that rooms share
    aim: frozenset[Instruction] | None = None  # the instructions to reach first. The oracles are then not asked.
    weight: float = 1

    def start(self, harness: Harness, seed: int) -> "Fuzzer":
        return Fuzzer(harness, self, seed)


class Fuzzer(Strategy):
    """A fuzzer runs test cases in the room that its plan names. It begins at `start`, or else after the opening."""

    def __init__(self, harness: Harness, plan: FuzzerPlan, seed: int, start: CorpusEntry | None = None) -> None:
        self._harness = harness
        self._running = harness.running
        self._plan = plan
        self._goals = goals_of(harness.survey)
        self._random = Random(f"{seed} {plan.room} {plan.part}")
        self._is_ours = cache(self._works_on)
        self._player = Player(self._random, self._is_ours)
        self._investigator = Investigator(self._is_ours)
        self._proofreader = Proofreader(harness, plan.room)
        self._corpus = Corpus(self._random)
        self._coverage = Coverage()
        self._frontier = Frontier(self._coverage, plan.aim or (), with_ways_there(harness.survey, plan.aim or ()))
        self._scripts = [plan.room]  # those that give goals. The others join when the room has loaded them.
        self._awaited: set[Goal] = set()
        self._misses: dict[Goal, FuzzCase] = {}  # the last try at each goal that leads to the aim
        self._cases_without_goals = 0
        self._start = start or CorpusEntry(InputLog(), harness.start)
        self._entrances = inputs.entrances(harness.survey, plan.room)
        jumps = (EnterRoom(plan.room, previous) for previous in self._entrances)
        self._follow_ups = deque(FuzzCase(self._start, (jump,)) for jump in jumps)
        if start:  # That may be in the room already.
            self._follow_ups.appendleft(FuzzCase(start, (_PASS,)))
        self._sentences: deque[tuple[tuple[int, int], Say]] = deque()  # each with its spec's script and offset
        self._seeds: deque[FuzzCase] | None = None  # They are made when their time comes.

    def _works_on(self, script: int) -> bool:
        """This method says whether a script is this fuzzer's to explore.

        A script that rooms share goes to a few of them: those that the player can type in and that have least to do.
        """
        plan = self._plan
        survey = self._harness.survey
        if script == plan.room or not plan.other_rooms:
            return True

        def rank(room: int) -> tuple[bool, bool, int, int]:
            size = len(survey.program.scripts[room].data)
            return not survey.is_live(Site(room)), not survey.said_specs(room), size, room

        askers = {request.script.site.script for request in survey.script_requests if request.script.number == script}
        rooms = {plan.room, *plan.other_rooms}
        return plan.room in sorted(rooms & askers or rooms, key=rank)[:_ROOMS_FOR_A_SHARED_SCRIPT]

    @property
    def is_finished(self) -> bool:
        aim = self._plan.aim
        if aim is not None and all(self._coverage.has_run(*instruction) for instruction in aim):
            return not (self._follow_ups or self._sentences or self._frontier.peek())
        return not (self._follow_ups or self._corpus.entries or self._frontier.peek())

    @property
    def _has_goals(self) -> bool:
        return bool(self._follow_ups or self._sentences or self._frontier.peek())

    @property
    def effort(self) -> float:
        if self._has_goals:
            return 1 + len(self._frontier) / _GOALS_FOR_MORE_EFFORT
        if self._investigator.has_queued_work:
            return _EFFORT_FOR_ORACLES
        return min(_EFFORT_WITHOUT_GOALS * (1 + self._cases_without_goals), 1)

    def play(self, turn: Turn) -> None:
        if self._investigator.has_queued_work and not self._has_goals:
            turn.failures += filter(None, map(self._with_walks, self._investigator.do_queued_work()))
        else:
            self.run_next(turn)

    def run_next(self, turn: Turn) -> Execution:
        """This method plays the next test case, and returns its execution. The game may be in any state afterwards."""
        if self._follow_ups:
            return self._run(self._follow_ups.popleft(), turn)
        while (attempt := self._frontier.peek()) or self._sentences:
            if (attempt is None or attempt.may_force) and self._sentences:
                spec, sentence = self._sentences.popleft()
                if spec not in self._coverage.specs:
                    return self._run(FuzzCase(self._corpus.first_with_input(), (sentence,)), turn)
            elif (attempt := self._frontier.pop()) and (case := self._case_for(attempt)):
                execution = self._run(case, turn)
                self._try_again(attempt, case, execution)
                return execution
        self._cases_without_goals += 1
        return self._run(self._seed_or_random_case(), turn)

    # Choosing a test case

    def _case_for(self, attempt: Attempt) -> FuzzCase | None:
        """This method returns the test case for an attempt, or None if there is none or the attempt has to wait."""
        goal, came_by, repeats_it, may_force = attempt
        requirements = goal.requirements
        if not may_force and (goal.state or self._corpus.needs_force(requirements)):
            self._frontier.add(attempt._replace(may_force=True))
            return None
        starts_a_state = may_force and goal.routine.name == CHANGE_STATE
        if self._corpus.entries and (starts_a_state or (goal.answers_the_player and not repeats_it)):
            entry = came_by.entry if starts_a_state and came_by.entry is not self._start else None
            entry = entry or self._corpus.nearest(requirements)
            usual: Action = _PASS
        else:
            entry = came_by.entry
            usual = came_by.actions[-1] if came_by.actions else _PASS
            requirements = [found for found in (*requirements, *came_by.requirements) if not found.is_about(NextState)]
        self._harness.look_at(entry.checkpoint)
        case = Solver(self._harness, entry, requirements, usual, self._entrances).solve()
        if case and not starts_a_state and entry is came_by.entry and usual is _PASS:
            case = case._replace(awaited=came_by.awaited)
        if not may_force and (case.is_forced if case else goal.routine.name == CHANGE_STATE):
            self._frontier.add(attempt._replace(may_force=True))
            return None
        return case

    def _try_again(self, attempt: Attempt, case: FuzzCase, execution: Execution) -> None:
        """This method queues another kind of attempt at a goal, if the last one did not even come to its branch."""
        goal = attempt.goal
        if goal.answers_the_player and self._frontier.leads_to_aim(goal):
            self._misses[goal] = case
        if execution.coverage.has_run(goal.script, goal.condition.at):
            return
        if execution.ending is Ending.REFUSED and isinstance(case.actions[-1], Say) and case.entry.has_input:
            case.entry.has_input = bool(
                case.changes
            )  # Unless the changes are to blame, no sentence can be typed there.
            if not case.changes:
                self._frontier.add(attempt)
        elif goal.routine.name == CHANGE_STATE:
            if not attempt.may_force:
                self._frontier.add(attempt._replace(may_force=True))
        elif goal.answers_the_player and not attempt.repeats_it:
            self._frontier.add(attempt._replace(repeats_it=True))

    def _seed_or_random_case(self) -> FuzzCase:
        plan = self._plan
        if not self._corpus.entries:  # The room cannot be stayed in, and its last goal has come to nothing.
            return FuzzCase(self._start, ())
        if self._seeds is None:
            entry = self._corpus.entries[0]
            self._harness.look_at(entry.checkpoint)
            seeds = inputs.wordless_inputs(self._running)
            if self._is_ours(0):  # All rooms have the same menus, so only a few try them all.
                seeds = [*((item,) for item in inputs.menu_items(self._running)), *seeds]
            self._seeds = deque(FuzzCase(entry, actions) for actions in seeds[plan.part :: plan.parts])
        if self._seeds:
            return self._seeds.popleft()
        entry = self._corpus.random_entry()
        self._harness.look_at(entry.checkpoint)
        return FuzzCase(entry, inputs.random_input(self._harness, self._random))

    # Running it

    def _run(self, case: FuzzCase, turn: Turn) -> Execution:
        execution = self._execute(case)
        asks_oracles = self._plan.aim is None and not execution.is_forced
        suspicions = oracles.suspicions_of(execution) if asks_oracles else []
        execution.coverage = self._harness.take_coverage()
        new_coverage = self._coverage.add(execution.coverage)
        turn.coverage.add(new_coverage)
        if self._plan.aim is None:
            self._follow_ups.extend(self._proofreader.read(case, execution, turn))
        if self._player.take_untried_answers():
            self._follow_ups.append(case)
        if execution.ending is Ending.COMPLETED and self._running.room_number == self._plan.room:
            self._add_to_corpus(case, execution, new_coverage)
        self._add_goals(case, new_coverage)
        if asks_oracles:  # This comes last, since they play on.
            failures = self._investigator.investigate(execution, suspicions)
            turn.failures += filter(None, map(self._with_walks, failures))
        return execution

    def _execute(self, case: FuzzCase) -> Execution:
        entry = case.entry
        execution = Execution(self._harness, entry.checkpoint, entry.log, is_forced=entry.is_forced or case.is_forced)
        with execution.playing():
            for index, action in enumerate(case.actions, 1):
                if action.by_player or index == len(case.actions):
                    self._player.play(action, execution)
                else:
                    execution.perform(action)
            if case.awaited and (awaited := self._harness.loaded(case.awaited)):
                state = entry.state[ObjectProperty(case.awaited, SCRIPT_STATE)]
                self._player.wait_for(lambda: awaited.get(SCRIPT_STATE) != state, execution)
        return execution

    def _with_walks(self, failure: Failure) -> Failure | None:
        """This method returns the failure if it also happens when the ego walks to each place where it was put."""
        log = InputLog(WalkTo(step.x, step.y) if isinstance(step, MoveActor) else step for step in failure.log)
        return failure if log == failure.log else failure_after(self._harness, failure, log)

    # Growing the corpus and the frontier

    def _add_to_corpus(self, case: FuzzCase, execution: Execution, new_coverage: Coverage) -> None:
        """This method adds the game's present state to the corpus, if it is worth coming back to.

        The corpus takes each entrance to the room, and each new state in which new code has just run.
        """
        running = self._running
        is_first = not self._corpus.entries
        is_entrance = case.entry is self._start and len(case.actions) == 1
        if is_first:
            loaded = self._harness.room_scripts() + ([0] if self._plan.aim is None else [])
            self._scripts = [script for script in loaded if self._is_ours(script)]
        elif (
            running.busy
            or len(execution.log) > _LONGEST_LOG
            or not (is_entrance or any(script in new_coverage.code for script in self._scripts))
        ):
            return
        state = {
            quantity: value
            for quantity in self._tracked()
            if (value := read_state(self._harness, quantity)) is not None
        }
        is_new_state = self._corpus.note_fingerprint((*state.items(), running.has_control, execution.is_forced))
        awaited = list(self._scripts_set_going(case, state))
        if not (is_entrance or awaited or (is_new_state and state != {**case.entry.state, **case.changes})):
            return
        if not (checkpoint := running.checkpoint()):
            return
        entry = CorpusEntry(
            execution.log, checkpoint, state, running.has_control, running.has_input, execution.is_forced
        )
        self._corpus.add(entry)
        self._follow_ups.extend(FuzzCase(entry, (), awaited=script) for script in awaited)
        # What the solver could not bring about by force, play may have brought about by now.
        misses = (missed for goal, missed in self._misses.items() if self._frontier.leads_to_aim(goal))
        self._follow_ups.extend(missed._replace(entry=entry, awaited=None) for missed in misses)
        if is_first:
            self._follow_ups.extend(FuzzCase(entry, (action,)) for action in _FIRST_INPUTS)
            for script in self._scripts:
                sentences = list(inputs.sentences_by_spec(self._harness, script).items())
                ours = sentences[self._plan.part :: self._plan.parts]
                self._sentences.extend(((script, offset), sentence) for offset, sentence in ours)
                for goal in self._goals.of_script(script).states.values():
                    self._frontier.add(
                        Attempt(goal, FuzzCase(entry, ()), may_force=True), self._is_left_to_others(goal)
                    )

    def _tracked(self) -> Iterator[Quantity]:
        """This method yields what tells two states of the room apart: all that its scripts are likely to test."""
        yield from map(ItemOwner, range(len(self._harness.items)))
        for script in filter(None, self._scripts):
            goals = self._goals.of_script(script)
            yield from goals.tested
            yield from (ObjectProperty(owner, SCRIPT_STATE) for owner in goals.state_machines)

    def _scripts_set_going(self, case: FuzzCase, state: dict[Quantity, int]) -> Iterator[ScriptObject]:
        """This method yields each Script that a case has moved on, and whose next state is a goal and will come."""
        for script in self._scripts:
            goals = self._goals.of_script(script)
            for owner in goals.state_machines:
                quantity = ObjectProperty(owner, SCRIPT_STATE)
                if quantity in state and state[quantity] != case.entry.state.get(quantity):
                    goal = goals.states.get((owner, state[quantity] + 1))
                    if not goal or goal in self._awaited or self._frontier.is_reached(goal):
                        continue
                    if _awaits_a_cue(self._harness, owner):
                        self._awaited.add(goal)
                        yield owner

    def _add_goals(self, case: FuzzCase, new_coverage: Coverage) -> None:
        for script, new_code in new_coverage.code.items():
            if script in self._scripts or self._frontier.aims_at(script):
                for goal in self._frontier.new_goals(self._goals.of_script(script), new_code):
                    is_state = goal.own_requirements[0].is_about(NextState)  # The states are goals from the start.
                    if not is_state and (script in self._scripts or self._frontier.is_aimed_at(goal)):
                        is_left = not case.requirements and self._is_left_to_others(goal)
                        self._frontier.add(Attempt(goal, case), is_left)

    def _is_left_to_others(self, goal: Goal) -> bool:
        """The fuzzers of one room share out its first goals, and each then goes on to the goals behind its own."""
        return goal.condition.at % self._plan.parts != self._plan.part


def _awaits_a_cue(harness: Harness, compiled: ScriptObject) -> bool:
    """This function says whether a Script will go on by itself: its timer runs, or an actor is to cue it."""
    script = harness.loaded(compiled)
    if script is None:
        return False
    sources = (member.get_object(name) for member in harness.running.cast for name in CUE_SOURCES)
    return any(map(script.get, SCRIPT_TIMERS)) or any(found and found.get_object(CALLER) == script for found in sources)
