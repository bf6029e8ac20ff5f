"""The player plays an action and what comes of it: it waits, answers dialogs and sits through cutscenes."""

from collections import Counter
from collections.abc import Callable
from random import Random

from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.inputs import WALKS
from sci0.driver.actions import Action, Dismiss, Press, Say, Wait
from sci0.driver.transcript import Dialog
from sci0.errors import ActionFailed
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.pmachine.crash import call_stack

_LONGEST_WAIT = 20 * TICKS_A_SECOND  # for a cutscene to end, or for a Script to go on
_LONGEST_FORCED_CUTSCENE = 4 * TICKS_A_SECOND  # A cutscene that was started in the middle often never ends.
_MOST_INTERRUPTIONS = 40  # dialogs and cutscenes after one action
_MOST_REPEATS = 3  # of one dialog after one action. A death dialog, for one, comes back for ever.
_LONGEST_REACTION = 32  # ticks. A game reads a key or a click and starts its next cycle in this time, even a slow one.
_TYPED_ANSWERS = ("1", "10", "x")  # for a dialog with an edit field


class Player:
    """A player plays actions, and deals with the dialogs and cutscenes that follow them.

    It gives another answer each time that it meets a question, until it has given them all. A script that many rooms
    share may ask a question too, as after a death. The player answers that only if `is_ours` is true of the script.
    """

    def __init__(self, random: Random, is_ours: Callable[[int], bool] = lambda script: True) -> None:
        self._random = random
        self._is_ours = is_ours
        self._times_asked: Counter[object] = Counter()
        self._has_untried_answers = False

    def take_untried_answers(self) -> bool:
        """This method says whether a question has come up, since the last call, that has a button not yet pressed."""
        result = self._has_untried_answers
        self._has_untried_answers = False
        return result

    def play(self, action: Action, execution: Execution) -> None:
        """This method plays an action, and then answers dialogs and waits through cutscenes until the game is quiet.

        It raises ActionFailed at once for a sentence or a walk that the game does not allow the player just now.
        """
        running = execution.harness.running
        had_control = running.has_control
        first_room = running.room_number
        if (isinstance(action, Say) and not running.has_input) or (isinstance(action, WALKS) and not had_control):
            raise ActionFailed("it is not the player's turn")
        execution.perform(action)
        self._follow(execution, had_control, first_room)

    def wait_for(self, condition: Callable[[], object], execution: Execution) -> None:
        """This method waits for a condition or a dialog, and then goes on as after an action."""
        running = execution.harness.running
        had_control = running.has_control
        first_room = running.room_number
        _wait_until(execution, lambda: condition() or running.busy or running.room_number != first_room, _LONGEST_WAIT)
        self._follow(execution, had_control, first_room)

    def _follow(self, execution: Execution, had_control: bool, first_room: int) -> None:
        running = execution.harness.running
        shown: Counter[object] = Counter()
        for _ in range(_MOST_INTERRUPTIONS):
            _let_the_game_react(execution)
            if running.has_quit:
                return
            if running.busy:
                dialog = running.transcript.modal
                shown[dialog and dialog.texts] += 1
                answers = self._answer(dialog, execution) if max(shown.values()) <= _MOST_REPEATS else []
                if not answers:
                    return
                for answer in answers:
                    execution.perform(answer)
                continue
            cutscene_has_begun = not running.has_control and (had_control or running.room_number != first_room)
            if not cutscene_has_begun:
                return
            patience = _LONGEST_FORCED_CUTSCENE if execution.is_forced else _LONGEST_WAIT
            if not _wait_until(execution, lambda: running.has_control or running.busy, patience):
                return

    def _answer(self, dialog: Dialog | None, execution: Execution) -> list[Action]:
        """This method returns the actions that close a dialog, or that close the menus if there is no dialog.

        It returns none for a question that is left to others.
        """
        if dialog is None or not dialog.asks:
            return [Dismiss(1)]
        running = execution.harness.running
        stack = [frame.script for frame in call_stack(running.machine) if frame.script]
        if running.room_number in stack:
            question: object = dialog.texts, dialog.buttons
        elif all(self._is_ours(script) for script in stack if not running.conventions.is_library(script)):
            question = dialog.buttons or dialog.texts
        else:
            return []
        answers = len(_TYPED_ANSWERS if dialog.has_field else dialog.buttons)
        times_asked = self._times_asked[question]
        self._times_asked[question] += 1
        choice = times_asked if times_asked < answers else self._random.randrange(answers)
        if dialog.has_field:
            return [Say(_TYPED_ANSWERS[choice])]
        if times_asked + 1 < answers:
            self._has_untried_answers = True
        keys = [Press("Tab")] * choice + [Press("Enter")]
        return [*keys, Wait(len(keys) + 1)]  # A dialog takes one key a tick.


def _let_the_game_react(execution: Execution) -> None:
    """This function waits for a dialog, or else until the game has read its input and has run one more cycle."""
    running = execution.harness.running
    last_cycle_with_input = running.cycles

    def has_reacted() -> bool:
        nonlocal last_cycle_with_input
        if running.events.queue:
            last_cycle_with_input = running.cycles
            return False
        return running.busy or running.cycles > last_cycle_with_input

    _wait_until(execution, has_reacted, _LONGEST_REACTION)


def _wait_until(execution: Execution, condition: Callable[[], object], ticks: int) -> bool:
    """This function waits for a condition, logs the wait, and returns whether the condition came true in time."""
    running = execution.harness.running
    start = running.now
    try:
        return running.finish(running.until(condition, ticks))
    finally:
        execution.played.append(Wait(running.now - start))
