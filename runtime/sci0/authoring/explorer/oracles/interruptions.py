"""These oracles report input that is left on where the game is not meant to take it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile, zip_longest

from sci0.analysis.effects import Site
from sci0.analysis.values import Send, Store, Variable
from sci0.authoring.checks import blame
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.cutscenes import cutscene_of, play_until, replay_until, room_of
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.authoring.explorer.sites import calls_run, first_line, line_that_gives_control
from sci0.authoring.explorer.timeline import cue_of
from sci0.driver.actions import Dismiss, EnterRoom, Press, Wait
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.formats.opcodes import Scope
from sci0.kernel.clock import TICKS_A_SECOND

_ARROW_KEYS = ("Left", "Right", "Down", "Up")
_SHORTEST_CYCLES = 4  # A player could hardly act within a shorter time than this.
_STEERING_TICKS = TICKS_A_SECOND // 3  # within which an arrow key moves the ego
_FEWEST_EXAMPLES = 3  # of other puzzle screens, from which a game's habit can be told
_HABIT = 0.8  # the share of them that must turn typing off
_MOST_EXAMPLES = 12  # rooms that are entered to find that out
_TYPING = InputLog([Wait(TICKS_A_SECOND // 2), Dismiss(), Press("x"), Wait(TICKS_A_SECOND // 2)])


class InputInCutsceneOracle(Oracle):
    """This oracle reports a cutscene in which the arrow keys still move the ego, while it is led or hidden.

    Games hide the ego while another actor climbs, falls or dies in its place. A hidden ego that the player is meant to
    steer, as in a dark room, stays so. It counts as a cutscene only if the game goes on to end it by itself. In a room
    that never shows the ego, such as an ending, it does no harm. Many games also give control back just before a
    death's dialog, so that does not count if the ego stays hidden.
    """

    rule = "input-in-cutscene"
    is_costly = True

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        reaction = execution.reaction
        for status, start, end in zip_longest(reaction.statuses, reaction.cycles, reaction.cycles[1:]):
            is_unguarded = (
                status.can_walk and (status.ego_is_hidden or status.cue) and status.room == room_of(execution)
            )
            if is_unguarded and (end is None or end - start >= _SHORTEST_CYCLES):
                if cutscene := cutscene_of(execution):
                    yield Suspicion(self.rule, cutscene)
                return

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        running = harness.running
        room = room_of(execution)
        unguarded_since = None

        def has_long_been_unguarded() -> bool:
            nonlocal unguarded_since
            if not _is_unguarded(running, room) or unguarded_since is None:
                unguarded_since = running.cycles
            return running.cycles - unguarded_since >= _SHORTEST_CYCLES

        moment = replay_until(execution, has_long_been_unguarded)
        if moment is None:
            return None
        cue = cue_of(running.ego)
        ego_hides = [
            site
            for site in calls_run(harness, [room], "hide")
            if isinstance(site.step, Send) and harness.survey.is_ego(site.step.receiver, room)
        ]
        location = blame.line_of_state(running, *cue) if cue else first_line(harness, ego_hides)
        start = moment.fork_at_end()
        if not _arrow_keys_work(start) or not play_until(start.restarted(), lambda: not _is_unguarded(running, room)):
            return None
        was_shown = any(status.room == room and not status.ego_is_hidden for status in execution.reaction.statuses)
        if not (was_shown or (running.room_number == room and running.ego_is_shown)):
            return None
        advice = "Turn control off as the cutscene begins"
        if _had_control_off(moment):
            if running.room_number == room and not running.ego_is_shown:
                return None
            advice = "Give control back only when the cutscene ends"
            location = line_that_gives_control(moment, moment.played) or location
        if cue:
            what = (
                f"While {cue.script} walks the ego in state {cue.state}, an arrow key or a click cancels the cutscene"
            )
        else:
            what = "The player can walk about while a cutscene has hidden the ego"
        return failure_of(
            execution,
            suspicion,
            room,
            f"{what}. {advice}",
            ['(Assert (not (HasControl)) "the player has control in a cutscene")'],
            identity=(room, cue or (ego_hides[0].offset if ego_hides else None)),
            scene_log=moment.log,
            location=location,
            severity="warning",
        )


def _is_unguarded(running: RunningGame, room: int) -> bool:
    is_in_cutscene = not running.ego_is_shown or cue_of(running.ego) is not None
    return running.room_number == room and running.has_control and is_in_cutscene


def _had_control_off(execution: Execution) -> bool:
    """This function says whether control was off at some time in the cutscene in which an execution ends."""
    room = execution.reaction.last.room
    latest_first = reversed(execution.reaction.statuses)
    in_cutscene = takewhile(lambda status: status.room == room and (status.ego_is_hidden or status.cue), latest_first)
    return not all(status.can_walk for status in in_cutscene)


def _arrow_keys_work(start: Execution) -> bool:
    """This function says whether some arrow key takes the ego to another place than it would have come to."""
    running = start.harness.running
    positions = set()
    for key in _ARROW_KEYS:
        execution = start.restarted()
        with suppress(Sci0Error):
            for action in (Press(key), Wait(_STEERING_TICKS)):
                execution.perform(action)
            positions.add((running.require_ego()["x"], running.require_ego()["y"]))
    return len(positions) > 1


class TypingLeftOnOracle(Oracle):
    """This oracle reports a puzzle screen on which the player can type, in a game whose others turn that off.

    A puzzle screen is a room that handles events, but has no Said spec and does not show the ego. A sentence there
    goes to the game's general answers, which are written for a room with the ego in it.
    """

    rule = "typing-left-on"
    is_costly = True

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        running = execution.harness.running
        jump = execution.trigger
        is_first_action = not (execution.earlier or execution.trigger_index)
        if isinstance(jump, EnterRoom) and is_first_action and running.has_input and not running.ego_is_shown:
            yield Suspicion(self.rule, jump)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        survey = harness.survey
        jump = suspicion.subject
        assert isinstance(jump, EnterRoom)
        if not (_has_only_events(harness, jump.room) and _takes_typing(harness, jump)) or _is_gated(harness, jump):
            return None
        rooms = [room for room in survey.rooms if room != jump.room and _has_only_events(harness, room)]
        answers = (
            _takes_typing(harness, EnterRoom(room, inputs.entrances(survey, room)[0]))
            for room in rooms[:_MOST_EXAMPLES]
        )
        examples = [answer for answer in answers if answer is not None]
        turned_off = examples.count(False)
        if turned_off < max(_FEWEST_EXAMPLES, _HABIT * len(examples)):
            return None
        message = (
            f"The player can type here, though this room has no Said and no ego. {turned_off} other rooms of that "
            "kind turn typing off. Do as they do in this room's init, and turn it on again as the room ends"
        )
        return failure_of(
            execution,
            suspicion,
            jump.room,
            message,
            ['(Assert (not (DialogOpen)) "a letter opens the input line")'],
            identity=jump.room,
            scene_log=InputLog([jump, *_TYPING]),
            severity="warning",
        )


def _has_only_events(harness: Harness, room: int) -> bool:
    survey = harness.survey
    handles_events = any(routine.name == "handleEvent" for routine, _ in survey.program.steps(room))
    return handles_events and not survey.said_specs(room) and survey.is_live(Site(room))


def _takes_typing(harness: Harness, jump: EnterRoom) -> bool | None:
    """This function says whether a letter opens the input line in a room, or returns None if it is no puzzle screen."""
    running = harness.running
    harness.rewind(harness.start)
    with suppress(Sci0Error):
        InputLog([jump, *_TYPING]).perform(running)
        if running.room_number == jump.room and not running.ego_is_shown:
            modal = running.transcript.modal
            return bool(modal and modal.has_field and not modal.buttons)
    return None


def _is_gated(harness: Harness, jump: EnterRoom) -> bool:
    """This function says whether the room before turns some input off on the way out, which a jump would undo."""
    gates = [Variable(Scope.GLOBAL, number) for number in harness.survey.conventions.input_gates]
    exits = harness.survey.exits(jump.previous) if jump.previous and jump.previous in harness.survey.rooms else []
    steps = (step for way in exits if way.to == jump.room for step in way.site.history())
    return any(isinstance(step, Store) and step.target in gates and step.value != 0 for step in steps)
