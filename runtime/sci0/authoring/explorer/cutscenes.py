"""This module recognises the cutscene that an execution has set off, and plays it again as far as some moment."""

from collections.abc import Callable, Hashable
from itertools import pairwise

from sci0.authoring.explorer.failures import is_state_change
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.timeline import Status
from sci0.driver.actions import Action, ChooseButton, Dismiss, EnterRoom, MoveActor, Press, Say, Type, Wait
from sci0.driver.transcript import Dialog, Sentence
from sci0.kernel.clock import TICKS_A_SECOND

LONGEST_WATCH = 20 * TICKS_A_SECOND  # for which a cutscene is watched


def is_in_cutscene(status: Status) -> bool:
    """The game is in a cutscene while it keeps control, walks the ego for a Script, or hides the ego."""
    return not status.can_walk or status.ego_is_hidden or status.cue is not None


def is_play(execution: Execution) -> bool:
    """This function says whether an execution's trigger is an input, a wait or a jump, and not a change of state."""
    return bool(execution.reaction.statuses) and bool(execution.trigger and not is_state_change(execution.trigger))


def room_of(execution: Execution) -> int:
    """This function returns the room in which an execution's trigger takes effect."""
    return execution.trigger.room if isinstance(execution.trigger, EnterRoom) else execution.reaction.first.room


def cutscene_of(execution: Execution) -> Hashable | None:
    """This function returns a key for the cutscene that an execution's trigger has begun, or None if there is none.

    Inputs that begin the same cutscene get the same key, as far as that can be told without playing them again.
    """
    if not is_play(execution):
        return None
    room = room_of(execution)
    statuses = execution.reaction.statuses
    if not any(
        status.room == room and is_in_cutscene(status) and (earlier.room != room or not is_in_cutscene(earlier))
        for earlier, status in pairwise(statuses)
    ):
        return None
    course = frozenset((status.room, status.can_walk, status.ego_is_hidden, status.cue) for status in statuses[1:])
    sentence = sentence_of(execution)
    if sentence and sentence.matches:
        return room, course, sentence.matches[-1].spec
    # The fuzzer chooses these two with a purpose, but there is no end to its random clicks and walks.
    return room, course, execution.trigger if isinstance(execution.trigger, MoveActor | EnterRoom) else None


def sentence_of(execution: Execution) -> Sentence | None:
    """This function returns the sentence that was an execution's trigger. The game must be as the execution left it."""
    entries = execution.harness.running.transcript.entries[execution.reaction.first_entry :]
    sentences = (entry for entry in entries if isinstance(entry, Sentence))
    return next(sentences, None) if isinstance(execution.trigger, Say) else None


def dialogs_of(execution: Execution) -> list[Dialog]:
    """This function returns the dialogs that have come since an execution's trigger, apart from the input line."""
    entries = execution.harness.running.transcript.entries[execution.reaction.first_entry :]
    return [entry for entry in entries if isinstance(entry, Dialog) and not entry.has_field]


def without_waiting(action: Action) -> list[Action]:
    """This function returns actions that do the same as one, but do not wait for what comes of it."""
    if isinstance(action, Wait):
        return []
    return [Type(action.sentence), Press("Enter")] if isinstance(action, Say) else [action]


def play_until(execution: Execution, condition: Callable[[], object], ticks: int = LONGEST_WATCH) -> bool:
    """This function plays on until a condition holds with no dialog open, and returns whether it came to hold.

    It closes dialogs on the way, and gives up at a question.
    """
    running = execution.harness.running
    deadline = running.now + ticks
    had_input = False
    while running.now < deadline and not running.has_quit:
        modal = running.transcript.modal
        if running.events.queue or had_input or not (running.busy or condition()):
            had_input = bool(running.events.queue)  # A dialog closes only in the tick after it has read its last key.
            execution.perform(Wait(1 + running.idle_ticks))
        elif not running.busy:
            return True
        elif modal and modal.asks:
            break
        else:
            execution.perform(Dismiss(1))
    return False


def replay_until(execution: Execution, condition: Callable[[], object], ticks: int = LONGEST_WATCH) -> Execution | None:
    """This function plays an execution's trigger again, and stops at the first moment at which a condition holds.

    It returns the new execution, or None if there is no such moment. Questions get the answers that they got before.
    """
    assert execution.trigger
    running = execution.harness.running
    answers = _answers_in(execution)
    fork = execution.fork_at_trigger()
    found = False
    with fork.playing():
        for action in answers or without_waiting(execution.trigger):
            fork.perform(action)
        found = play_until(fork, condition, ticks + len(running.events.queue))
    return fork if found else None


def _answers_in(execution: Execution) -> list[Action]:
    """This function returns an execution's actions from its trigger to its last answer, if it gave any answer."""
    actions = list(execution.played[execution.trigger_index :])
    answers = [
        index for index, action in enumerate(actions) if index and isinstance(action, Press | Say | ChooseButton)
    ]
    return actions[: answers[-1] + 1] if answers else []
