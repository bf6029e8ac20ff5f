"""This oracle reports a player who never gets control back."""

from collections.abc import Iterator
from contextlib import suppress

from sci0.authoring.checks import blame
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.authoring.explorer.timeline import cue_of
from sci0.driver.actions import Action, Dismiss, Say, Wait
from sci0.driver.dialogs import LONGEST_CUTSCENE
from sci0.driver.input_log import InputLog
from sci0.driver.objects import GameObject
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.driver.transcript import Dialog
from sci0.errors import Sci0Error
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sprite import BLOCKED
from sci0.pmachine.crash import call_stack


class NoControlOracle(Oracle):
    """This oracle reports a player who has lost control for good.

    Games also turn control off on purpose: in cutscenes, and in puzzles and arcade games that read the keys and the
    mouse themselves. So it first waits for a minute, and then tries keys, clicks and sentences one at a time.
    """

    rule = "no-control"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        running = execution.harness.running
        if running.has_control or running.busy:
            return
        # A room that begins without the ego is taken for a cutscene or a title screen.
        room = running.room_number
        if room in execution.rooms_with_control or (execution.changed_room and running.ego_is_shown):
            yield Suspicion(self.rule, (room, _script_state(running)))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        running = harness.running
        room = running.room_number
        if running.finish(running.until(lambda: _is_free(running, room) or running.busy, LONGEST_CUTSCENE)):
            return None
        stuck = running.checkpoint()
        if stuck is None:
            return None
        state = _script_state(running)
        location = blame.line_of_state(running, *state) if state else None
        cause = _cause(running)
        attempts = inputs.clicks_and_keys(running)
        if running.has_input:
            attempts += [say for script in harness.room_scripts() for say in inputs.sentences(harness, script)]
        before = _last_checkpoint_with_control(execution)
        if any(_may_lead_on(harness, attempt, stuck, before) for attempt in attempts):
            return None
        message = f"The player loses control, and no waiting, key, click or sentence brings it back{cause}"
        last_line = '(Assert (FinishCutscene) "the player never gets control back")'
        return failure_of(execution, suspicion, room, message, [last_line], identity=(room, state), location=location)


_TICKS_AFTER_A_SENTENCE = 5 * TICKS_A_SECOND  # Control may come back only after an animation, as of standing up.
_TICKS_AFTER_A_KEY = TICKS_A_SECOND


def _blocked_actor(running: RunningGame) -> GameObject | None:
    """This function returns an actor that is blocked while a Script waits for it to arrive. The ego comes first."""
    actors = filter(None, (running.ego, *running.cast))
    return next((actor for actor in actors if cue_of(actor) and actor.get("signal") & BLOCKED), None)


def _script_state(running: RunningGame) -> tuple[str, int] | None:
    """This function returns the name and state of the Script that waits for a blocked actor, or else of the room's."""
    script = running.room_script
    return cue_of(_blocked_actor(running)) or ((script.name, script.get("state")) if script else None)


def _cause(running: RunningGame) -> str:
    """This function says what the game is waiting for, as the end of a sentence."""
    actor = _blocked_actor(running)
    if actor and (cue := cue_of(actor)) and (mover := actor.get_object("mover")):
        name = "the ego" if actor == running.ego else actor.name
        return (
            f". {cue.script} waits in state {cue.state} for {name} to walk to {mover.get('x')},{mover.get('y')}, but "
            f"{name} is blocked at {actor['x']},{actor['y']}. Have it ignore controls and actors for that walk"
        )
    state = _script_state(running)
    return "; {} stays in state {}".format(*state) if state else ""


def _is_free(running: RunningGame, room: int) -> bool:
    return running.has_control or running.room_number != room or running.has_quit


def _last_checkpoint_with_control(execution: Execution) -> GameCheckpoint | None:
    """This function plays an execution again, to find the game as it was just before the player lost control."""
    running = execution.harness.running
    execution.harness.rewind(execution.start)
    found = None
    for action in execution.played:
        if running.has_control and not running.busy and not running.events.queue:
            found = running.checkpoint() or found
        action.perform(running)
    return found


def _dialog_after(harness: Harness, attempt: Action, checkpoint: GameCheckpoint) -> Dialog | None:
    """This function plays one input from a checkpoint, and returns the dialog that is then open."""
    harness.rewind(checkpoint)
    InputLog([attempt, Wait(inputs.reaction_ticks(attempt))]).perform(harness.running)
    return harness.running.transcript.modal


def _may_lead_on(harness: Harness, attempt: Action, stuck: GameCheckpoint, before: GameCheckpoint | None) -> bool:
    """This function says whether an input frees a stuck player, or shows that the room is waiting for input.

    The room is waiting if the input changes its variables, or if its own scripts answer a key or a click with a dialog
    that they did not show `before`. Other dialogs, such as the inventory on Tab, come up wherever the player is.
    """
    running = harness.running
    is_sentence = isinstance(attempt, Say)
    with suppress(Sci0Error):
        harness.rewind(stuck)
        room = running.room_number
        dialog = _dialog_after(harness, attempt, stuck)
        ticks = running.now - stuck.tick
        room_state = harness.room_state()
        room_scripts = harness.room_scripts()
        is_from_room = any(frame.script in room_scripts for frame in call_stack(running.machine))
        Dismiss().perform(running)
        patience = _TICKS_AFTER_A_SENTENCE if is_sentence else _TICKS_AFTER_A_KEY
        if running.finish(running.until(lambda: _is_free(running, room), patience)):
            return True
        if dialog and not is_sentence:
            usual_dialog = _dialog_after(harness, attempt, before) if before and is_from_room else None
            return is_from_room and (usual_dialog is None or usual_dialog.texts != dialog.texts)
        harness.rewind(stuck)
        Wait(ticks).perform(running)
        return harness.room_state() != room_state
    return False
