"""The player plays an action and what comes of it: it waits, answers dialogs and sits through cutscenes."""

from collections import Counter
from random import Random

from sci0.authoring.explorer.failures import is_state_change
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.inputs import WALKS, reaction_ticks
from sci0.driver.actions import Action, Dismiss, Press, Say, Wait
from sci0.driver.transcript import Dialog
from sci0.errors import ActionFailed
from sci0.kernel.clock import TICKS_A_SECOND

_MOST_INTERRUPTIONS = 14  # dialogs and cutscenes after one action. A death dialog, for one, comes back for ever.
_LONGEST_CUTSCENE = 20 * TICKS_A_SECOND
_NEXT_CYCLE = 8  # ticks. A room often reacts only in the game cycle after an action.
_TYPED_ANSWERS = ("1", "10", "x")  # for a dialog with an edit field


class Player:
    """A player plays actions, and deals with the dialogs and cutscenes that follow them.

    It gives another answer each time that it meets a question, until it has given them all.
    """

    def __init__(self, random: Random) -> None:
        self._random = random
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
        if is_state_change(action):
            return
        execution.perform(Wait(reaction_ticks(action) + _NEXT_CYCLE))
        for _ in range(_MOST_INTERRUPTIONS):
            if running.has_quit:
                return
            if running.busy:
                for answer in self._answer(running.transcript.modal):
                    execution.perform(answer)
                execution.perform(Wait(_NEXT_CYCLE))
                continue
            cutscene_has_begun = not running.has_control and (had_control or running.room_number != first_room)
            if not cutscene_has_begun or not _sit_through_cutscene(execution):
                return

    def _answer(self, dialog: Dialog | None) -> list[Action]:
        """This method returns the actions that close a dialog, or that close the menus if there is no dialog."""
        if dialog is None or not dialog.asks:
            return [Dismiss(1)]
        question = dialog.buttons or dialog.text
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


def _sit_through_cutscene(execution: Execution) -> bool:
    """This function waits for control or for a dialog, logs the wait, and returns whether either came."""
    running = execution.harness.running
    start = running.now
    try:
        return running.finish(running.until(lambda: running.has_control or running.busy, _LONGEST_CUTSCENE))
    finally:
        execution.played.append(Wait(running.now - start))
