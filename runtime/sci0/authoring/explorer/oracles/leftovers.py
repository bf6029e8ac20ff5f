"""This oracle reports a setting, such as the cursor, that a cutscene or a room changes and does not change back."""

from collections.abc import Iterator
from contextlib import suppress

from sci0.analysis.conventions import NEW_ROOM
from sci0.analysis.locations import Location
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.cutscenes import LONGEST_WATCH, is_play, play_until
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.authoring.explorer.player_settings import CURSOR, EGO_HIDDEN, PlayerSetting
from sci0.authoring.explorer.sites import calls_run, first_line, line_that_gives_control
from sci0.driver.actions import EnterRoom, FinishCutscene, MoveMouse, SetGlobal, Wait
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH
from sci0.kernel.clock import TICKS_A_SECOND

_SETTLING = InputLog([FinishCutscene(), Wait(TICKS_A_SECOND), FinishCutscene()])  # A game may tidy up a little late.
_MOUSE_MOVES = (MoveMouse(0, 0), MoveMouse(WIDTH - 1, PICTURE_HEIGHT - 1))  # No button is under both positions.


class LeftBehindOracle(Oracle):
    """This oracle reports a setting that is not as usual when the player is free again after a cutscene or an exit.

    What the next room would set in any case does not count, and nor does what the game puts back by itself a little
    later, or when the mouse moves. A setting that may be meant to last, such as the ego's view, counts only if another
    exit puts it back.
    """

    rule = "left-behind"
    is_costly = True

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        running = execution.harness.running
        if not (is_play(execution) and execution.harness.usual_settings) or isinstance(execution.trigger, EnterRoom):
            return
        # A changed global may say that the ego is asleep or in a close-up, though no script has begun that.
        if any(isinstance(action, SetGlobal) for action in execution.log):
            return
        reaction = execution.reaction
        room, next_room = reaction.first.room, reaction.last.room
        if (room != next_room or reaction.took_control) and _is_free(running):
            # Where the ego is hidden, a cutscene or a puzzle may be going on, and all the rest may be meant.
            settings = execution.harness.usual_settings
            for setting, usual in settings.items() if running.ego_is_shown else [(EGO_HIDDEN, 0)]:
                if (room != next_room or not setting.may_last) and (value := setting.read(running)) != usual:
                    course = (
                        frozenset(status.cue for status in reaction.statuses),
                        reaction.first.cursor is reaction.last.cursor,
                    )
                    yield Suspicion(self.rule, (setting.expression, value, room, next_room, course))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        running = harness.running
        assert isinstance(suspicion.subject, tuple)
        expression, value, room, next_room, _ = suspicion.subject
        setting = next(setting for setting in harness.usual_settings if setting.expression == expression)
        actions = execution.played[execution.trigger_index :] + _SETTLING
        start = execution.fork_at_trigger()
        is_changed_on_the_way = setting.read(running) != value
        if room == next_room:
            if not is_changed_on_the_way or (setting is CURSOR and not _is_cursor_of_cutscene(execution)):
                return None
        elif _value_on_leaving(start, actions, setting) != value or _is_set_by(
            harness, next_room, room, setting, value
        ):
            return None
        if not _lasts(start, actions, next_room, setting, value) or _follows_the_mouse(running, setting, value):
            return None
        when_left = setting.when_left.format(value)
        if room == next_room:
            if any(running.globals[gate] for gate in running.conventions.input_gates) and _can_be_left(
                start, actions, setting
            ):
                return None
            message = f"After this cutscene {when_left}. Change that back where the cutscene gives control back"
            location = line_that_gives_control(start, actions)
        else:
            if setting.may_last and not _another_exit_restores(start, setting, value):
                return None
            message = f"After the exit to room {next_room}, {when_left}. Change that back before the newRoom"
            if is_changed_on_the_way:
                message += ", and return after that, since the rest of the method still runs"
            location = _line_of_exit(start, actions, room)
        return failure_of(
            execution,
            suspicion,
            room,
            message,
            [f'(Assert (!= {expression} {value}) "{when_left}")'],
            identity=(room, next_room, location if room == next_room else None),
            scene_log=execution.log + _SETTLING,
            location=location,
            severity="warning",
        )


def _is_free(running: RunningGame) -> bool:
    return running.has_control and not running.busy and running.ego in running.cast


def _is_cursor_of_cutscene(execution: Execution) -> bool:
    reaction = execution.reaction
    return any(status.cursor is reaction.last.cursor and not status.can_walk for status in reaction.statuses)


def _lasts(start: Execution, actions: InputLog, room: int, setting: PlayerSetting, value: int) -> bool:
    """This function plays actions, and says whether the player is then free in a room, with a lasting setting."""
    execution = start.restarted()
    running = execution.harness.running
    actions.perform(running)

    def has_changed() -> bool:
        return running.room_number != room or not running.has_control or setting.read(running) != value

    return _is_free(running) and not play_until(execution, has_changed, LONGEST_WATCH // 2) and not running.busy


def _follows_the_mouse(running: RunningGame, setting: PlayerSetting, value: int) -> bool:
    """This function says whether a setting changes when the mouse moves, as it may while the mouse is over a button."""
    for move in _MOUSE_MOVES:
        InputLog([move, Wait(TICKS_A_SECOND)]).perform(running)
        if setting.read(running) != value:
            return True
    return False


def _can_be_left(start: Execution, actions: InputLog, setting: PlayerSetting) -> bool:
    """This function says whether a key or a click puts a setting back, as one does at the end of a close-up."""
    execution = start.restarted()
    running = execution.harness.running
    for action in actions:
        execution.perform(action)
    close_up = execution.fork_at_end()
    for attempt in inputs.clicks_and_keys(running):
        close_up.restarted()
        with suppress(Sci0Error):
            InputLog([attempt, *_SETTLING]).perform(running)
            if setting.read(running) == execution.harness.usual_settings[setting]:
                return True
    return False


def _value_on_leaving(start: Execution, actions: InputLog, setting: PlayerSetting) -> int | None:
    """This function plays actions, and returns a setting's value as the room ends, or None if the room does not end."""
    running = start.restarted().harness.running
    room = running.room_number
    values: list[int] = []

    def before_dispose_script(arguments: list[int]) -> None:
        if arguments[:1] == [room]:
            values.append(setting.read(running))

    with running.hooks.before_call("DisposeScript", before_dispose_script), suppress(Sci0Error):
        for action in actions:
            action.perform(running)
            if values:
                break
    return values[0] if values else None


def _is_set_by(harness: Harness, room: int, previous: int, setting: PlayerSetting, value: int) -> bool:
    """This function says whether a room itself gives a setting a value, when the ego comes from another."""
    harness.rewind(harness.start)
    InputLog([EnterRoom(room, previous), *_SETTLING]).perform(harness.running)
    return setting.read(harness.running) == value


def _another_exit_restores(start: Execution, setting: PlayerSetting, value: int) -> bool:
    """This function says whether some walk out of the room gives a setting its usual value again."""
    harness = start.restarted().harness
    usual = harness.usual_settings[setting]
    walks = [InputLog([walk, FinishCutscene()]) for walk in inputs.walks(harness.running)]
    return any(_value_on_leaving(start, walk, setting) == usual for walk in walks)


def _line_of_exit(start: Execution, actions: InputLog, room: int) -> Location | None:
    harness = start.restarted().harness
    actions.perform(harness.running)
    return first_line(harness, calls_run(harness, [room], NEW_ROOM))
