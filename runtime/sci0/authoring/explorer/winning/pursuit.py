"""A pursuit plays what a player would do to reach one goal in the room that the ego is in.

It first meets those of an approach's requirements that this room can meet. The solver then says where to stand and what
to type or press. The pursuit walks there, does that, and gives the answers that the guards test for. A first try does
the simplest thing. Later tries choose at random, since the first has evidently missed something.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from sci0.analysis.changes import Change, parts_of
from sci0.analysis.conventions import GAME_OVER_BUTTONS
from sci0.analysis.values import Call, KernelCall, Operation, ProcedureCall, ScriptObject, Variable
from sci0.analysis.ways import Guard
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.corpus import CorpusEntry
from sci0.authoring.explorer.goals import Instruction
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.requirements import (
    Colours,
    Coordinate,
    Distance,
    EventField,
    Formula,
    Positional,
    Requirement,
    SpecMatch,
    Steered,
)
from sci0.authoring.explorer.solver import Solver
from sci0.authoring.explorer.winning.agenda import Agenda
from sci0.authoring.explorer.winning.dependencies import Approach, facts_now
from sci0.authoring.explorer.winning.hazards import Hazards
from sci0.driver.actions import Action, ChooseButton, FinishCutscene, MoveActor, Say, Wait, WalkTo
from sci0.driver.transcript import Dialog
from sci0.errors import ActionFailed
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.clock import TICKS_A_SECOND

_DEEPEST_PREPARATION = 3  # steps that prepare for steps that prepare for the goal
_MOST_REMEDIES = 5  # for the requirements of one approach
_MOST_INTERRUPTIONS = 12  # questions and cutscenes after one action
_MOST_RESUMPTIONS = 3  # of a walk that dialogs interrupt
_SHORT_CUTSCENE = 3 * TICKS_A_SECOND  # This is all the wait in a room that never gave control, such as a puzzle.
_LONGEST_SILENCE = 8  # seconds in which nothing new happens, after which a Script is taken to have stopped
_LONGEST_PAUSE = 2 * TICKS_A_SECOND  # before a later try, so that timers and Random come out differently
_NEARNESS = (12, 24, 40)  # pixels from an object at which the ego tries to stand, the nearest first
_ANY_ANSWERS = ("1", "10", "x")  # for an edit field that no guard says anything about
_EVEN_CHANCE = 0.5
_A_SECOND = Wait(TICKS_A_SECOND)


class GameOver(ActionFailed):
    """The ego has died, or the game has come to its end."""


class Pursuit:
    """A pursuit adds actions to an execution. Its methods raise ActionFailed when the game will not go along."""

    def __init__(
        self, execution: Execution, agenda: Agenda, hazards: Hazards, random: Random, is_first_try: bool
    ) -> None:
        self._execution = execution
        self._harness = execution.harness
        self._running = execution.harness.running
        self._agenda = agenda
        self._random = random
        self._hazards = hazards
        self._is_first_try = is_first_try
        self._read = facts_now(self._harness)
        self._room = self._running.room_number
        self._useless: set[Approach] = set()  # remedies that have been followed in vain
        self._guards: list[Guard] = []  # of the approaches that are being followed, which may say how to answer

    def play(self, actions: Iterable[Action]) -> None:
        """This method plays some actions, each with whatever comes of it."""
        self._pause()
        for action in actions:
            self._play(action)

    def pursue(self, goal: Change, approach: Approach) -> None:
        self._pause()
        self._follow(approach, lambda: self._has_run(goal.instruction), _DEEPEST_PREPARATION)

    def _varies(self) -> bool:
        """This method decides whether to make one choice at random."""
        return not self._is_first_try and self._random.random() < _EVEN_CHANCE

    def _pause(self) -> None:
        """This method may wait a little, or until the room has settled, since some rooms begin with a speech."""
        if not self._varies():
            return
        if self._varies():
            self._play(Wait(self._random.randint(1, _LONGEST_PAUSE)))
        else:
            self._wait_until(lambda: self._running.room_number != self._room)

    def _has_run(self, instruction: Instruction) -> bool:
        return self._harness.peek_at_coverage().has_run(*instruction)

    # Following an approach

    def _follow(self, approach: Approach, is_reached: Callable[[], bool], depth: int) -> None:
        def is_over() -> bool:
            return is_reached() or self._running.room_number != self._room

        way = approach.way
        self._guards = [*way.guards, *self._guards]
        on_facts, on_the_player = list(approach.on_facts), list(approach.on_the_player)
        for _ in range(_MOST_REMEDIES if depth else 0):  # One remedy may undo another, or may have to be repeated.
            unmet = (requirement for requirement in on_facts if requirement.holds(self._read) is False)
            remedies = ((requirement, self._remedy(requirement, approach)) for requirement in unmet)
            requirement, remedy = next(((found, remedy) for found, remedy in remedies if remedy), (None, None))
            if not (requirement and remedy):
                break
            if _goes_with(remedy, approach):
                on_facts = [other for other in dict.fromkeys(on_facts + remedy.on_facts) if other != requirement]
                on_the_player += remedy.on_the_player
                self._guards += remedy.way.guards
                continue
            self._follow(remedy, self._holds_or(requirement, is_reached), depth - 1)
            if is_over():
                return
            if requirement.holds(self._read) is False:
                self._useless.add(remedy)
        walk, action = self._solve(approach, on_the_player)
        if walk:
            self._walk(walk, is_over, then_acts=action != _A_SECOND)
        if not is_over():
            self._play(action)
        has_begun = way.starts_on_entry or self._has_run(Change(way.start).instruction)
        takes_time = way.is_by_script or action == _A_SECOND
        if has_begun and takes_time:
            self._wait_until(is_over)
        elif not is_over() and self._varies():  # The first time may have set something going, or may only warn.
            self._wait_until(lambda: is_over() or not approach.unmet(self._read))
            if not is_over():
                self._play(action)

    def _wait_until(self, is_over: Callable[[], bool]) -> None:
        """This method waits for as long as the game keeps coming to code that it has not run in this pursuit."""
        quiet_seconds = 0
        while quiet_seconds < _LONGEST_SILENCE and not is_over():
            before = self._harness.peek_at_coverage()
            self._play(_A_SECOND)
            quiet_seconds = quiet_seconds + 1 if self._harness.peek_at_coverage() == before else 0

    def _holds_or(self, requirement: Requirement, is_reached: Callable[[], bool]) -> Callable[[], bool]:
        return lambda: is_reached() or requirement.holds(self._read) is not False

    def _remedy(self, requirement: Requirement, approach: Approach) -> Approach | None:
        """This method chooses an approach to a step in this room that may meet a requirement."""
        steps = self._agenda.steps_nearby(requirement, approach, self._read)
        remedies = [remedy for step in steps for remedy in self._agenda.ready_approaches(step)]
        remedies = [remedy for remedy in remedies if remedy not in self._useless]
        if remedies and self._varies():
            return self._random.choice(remedies)

        def trouble(remedy: Approach) -> tuple[bool, bool, bool, int]:
            way = remedy.way
            return not _goes_with(remedy, approach), way.starts_on_entry, way.is_by_mouse, len(remedy.unmet(self._read))

        return min(remedies, key=trouble, default=None)

    # Where to stand, and what to type or click

    def _solve(self, approach: Approach, on_the_player: list[Requirement]) -> tuple[WalkTo | None, Action]:
        """This method returns the walk that some requirements take, if any, and the action that follows it."""
        kinds = (SpecMatch, EventField, Coordinate, Colours, Distance)
        requirements = [requirement for requirement in reversed(on_the_player) if requirement.is_about(*kinds)]
        entry = CorpusEntry(self._execution.earlier, self._execution.start)
        firmly = list(filter(None, map(_with_both_feet, requirements)))
        for guesses in (*(firmly + guess for guess in self._guesses(approach)), firmly, []):
            if not (requirements or guesses):
                return None, _A_SECOND
            case = Solver(self._harness, entry, [*requirements, *guesses], _A_SECOND, ()).solve()
            if case and not case.is_forced:
                walks = (WalkTo(action.x, action.y) for action in case.actions if isinstance(action, MoveActor))
                return next(walks, None) if self._running.has_control else None, case.actions[-1]
        raise ActionFailed("the place for it is out of reach")

    def _guesses(self, approach: Approach) -> Iterator[list[Requirement]]:
        """This method yields further requirements on positions, in case a guard that cannot be read is about those.

        Such a guard often asks for the ego to be near the object that tests it, or near some other object of the room.
        """
        objects = [found for found in self._harness.survey.program.objects(approach.script) if _has_position(found)]
        owners = {approach.way.start.owner, *(guard.routine.owner for guard in approach.way.guards)}
        testers = [found for found in objects if owners.intersection(found.lineage())]
        if self._is_first_try:
            yield from _near(testers[0]) if testers and not approach.is_fully_read else ()
        elif objects and not approach.way.is_by_mouse and self._varies():
            yield from _near(self._random.choice(testers or objects))
        else:
            steered = Steered.POINTER if approach.way.is_by_mouse else Steered.EGO
            yield [self._random_side(Coordinate(steered, axis)) for axis in "xy"]

    def _random_side(self, coordinate: Coordinate) -> Requirement:
        line = self._random.randrange(PICTURE_RECT.right if coordinate.axis == "x" else PICTURE_RECT.bottom)
        return Requirement(Formula("lt?", coordinate, line), self._random.random() < _EVEN_CHANCE, (coordinate,))

    # Playing an action, and what comes of it

    def _play(self, action: Action) -> None:
        running = self._running
        if isinstance(action, inputs.WALKS):
            self._walk(action, lambda: running.room_number != self._room, then_acts=False)
            return
        if isinstance(action, Say) and not running.has_input:
            raise ActionFailed("the player may not type")
        had_control = running.has_control
        self._execution.perform(action)
        self._execution.perform(Wait(inputs.reaction_ticks(action)))
        if not isinstance(action, Wait) or running.busy or not running.has_control:
            self._sit_through(had_control)

    def _walk(self, walk: Action, is_over: Callable[[], bool], then_acts: bool) -> None:
        for waypoint in self._hazards.waypoints(walk) if self._running.has_control else ():
            self._walk_on(waypoint, is_over, then_acts=True)
            if is_over():
                return
        self._walk_on(walk, is_over, then_acts)

    def _walk_on(self, walk: Action, is_over: Callable[[], bool], then_acts: bool) -> None:
        """This method walks, and walks on after each dialog or cutscene that gets in the way."""
        running = self._running
        for _ in range(_MOST_RESUMPTIONS):
            if not running.has_control:
                raise ActionFailed("the player may not walk")
            has_arrived = self._execution.perform(walk)
            if not (has_arrived and then_acts and running.has_control and not running.busy):
                self._sit_through(had_control=True)
            if has_arrived or is_over():
                return

    def _sit_through(self, had_control: bool) -> None:
        """This method answers questions and sits through cutscenes, until it is the player's turn or all is quiet."""
        running = self._running
        for _ in range(_MOST_INTERRUPTIONS):
            room, entries = running.room_number, len(running.transcript.entries)
            self._execution.perform(FinishCutscene() if had_control else FinishCutscene(_SHORT_CUTSCENE))
            dialog = running.transcript.modal
            if running.has_quit or (dialog and any(map(_ends_the_game, dialog.buttons))):
                raise GameOver("the game is over")
            is_quiet = (room, entries) == (running.room_number, len(running.transcript.entries))
            if dialog and dialog.asks:
                self._execution.perform(self._answer(dialog))
            elif not running.busy and (running.has_control or is_quiet):
                return
            had_control = had_control or running.room_number != room
        raise GameOver("the dialogs never end")

    def _answer(self, dialog: Dialog) -> Action:
        if dialog.has_field:
            return Say(self._choose(list(_texts_tested_for(self._guards)), _ANY_ANSWERS))
        labels = [label for label in _buttons_tested_for(self._guards) if label in dialog.buttons]
        return ChooseButton(self._choose(labels, dialog.buttons))

    def _choose(self, hinted: list[str], others: Iterable[str]) -> str:
        answers = hinted or list(others)
        return answers[0] if self._is_first_try else self._random.choice(answers)


def _goes_with(remedy: Approach, approach: Approach) -> bool:
    """This function says whether one input does both: the same sentence, or a click where the pointer must be."""
    if approach.way.is_by_mouse:
        quantities = [quantity for requirement in remedy.on_the_player for quantity in requirement.quantities]
        is_pointed_at = any(isinstance(found, Positional) and found.steered is Steered.POINTER for found in quantities)
        return is_pointed_at and not remedy.way.is_by_mouse
    return bool(approach.way.specs) and remedy.way.specs == approach.way.specs


def _has_position(found: ScriptObject) -> bool:
    return not found.is_class and found.number("y") != 0


def _near(found: ScriptObject) -> Iterator[list[Requirement]]:
    distance = Distance(found)
    return ([Requirement(Formula("le?", distance, most), True, (distance,))] for most in _NEARNESS)


def _with_both_feet(requirement: Requirement) -> Requirement | None:
    """This function asks for a colour right under the ego, where a requirement asks only for its base to touch that.

    Games differ in which of those `onControl:` means.
    """
    match requirement:
        case Requirement(Formula(name, Colours(under_base=True) as colours, bits), True):
            at_point = replace(colours, under_base=False)
            return Requirement(Formula(name, at_point, bits), True, (at_point,))
    return None


def _texts_tested_for(guards: list[Guard]) -> Iterator[str]:
    """This function yields the strings and the numbers with which some guards compare something, the latest first."""
    for guard in reversed(guards):
        for part in parts_of(guard.value):
            if isinstance(part, KernelCall) and part.name == "StrCmp" and not guard.outcome:  # It is 0 if they match.
                yield from (text.decode("cp437") for text in part.arguments if isinstance(text, bytes) and text.strip())
    for guard in reversed(guards):
        match guard:
            case Guard(Operation("eq?", ProcedureCall() | Variable(), int(number)), True):
                yield str(number)


def _buttons_tested_for(guards: list[Guard]) -> Iterator[str]:
    """This function yields the labels of the buttons that make a guard on the result of a Print hold."""
    for guard in guards:
        match guard.value:
            case Operation("eq?", Call() as call, int(tested)):
                yield from (label for label, result in _buttons(call) if (result == tested) == guard.outcome)
            case Call() as call:
                yield from (label for label, result in _buttons(call) if bool(result) == guard.outcome)


def _buttons(call: Call) -> Iterator[tuple[str, int]]:
    """This function yields the label and the result of each button among the arguments of a Print."""
    for label, result in pairwise(call.arguments):
        if isinstance(label, bytes) and isinstance(result, int):
            yield label.decode("cp437").strip(), result


def _ends_the_game(label: str) -> bool:
    return any(word in label.lower() for word in GAME_OVER_BUTTONS)
