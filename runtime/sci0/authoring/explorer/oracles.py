"""An oracle decides whether an execution shows a failure. Each rule of `sci0 explore` is one oracle.

An oracle works in two steps. `suspect` runs after every test case, so it must be quick, and may only look at the game.
`confirm` runs once for each new suspicion, and may play on and rewind as much as it likes. Shrinking uses the same two
steps to see whether a shorter input log still fails, so an oracle keeps no state of its own.

To add a rule, write an `Oracle` here and put it in `ORACLES`. Its name also goes in `PLAY_RULES`, in
`checks/findings.py`, so that it can be silenced, and in the table of docs/explore.md.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import ClassVar

from sci0.analysis.locations import Location
from sci0.analysis.sources import RoutineSource, sources_of
from sci0.analysis.survey import Survey
from sci0.authoring.checks import blame
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.failures import Failure, Suspicion, is_state_change
from sci0.authoring.explorer.harness import Ending, Execution, Harness, UnsetRead
from sci0.driver.actions import Action, Dismiss, EnterRoom, ForbidUnset, Say, Wait
from sci0.driver.dialogs import LONGEST_CUTSCENE
from sci0.driver.input_log import InputLog
from sci0.driver.rooms import wall_entered
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.driver.transcript import Dialog
from sci0.errors import Sci0Error
from sci0.graphics.planes import VISUAL, Point
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.faults import FaultKind
from sci0.kernel.memory import BlockUse, Purpose
from sci0.pmachine.crash import Crash, call_stack
from sci0.pmachine.usage import blocks

_SURVIVES = '(Assert TRUE "the game gets this far")'  # This ends a crash's scene, which is a test once that is fixed.


class Oracle(ABC):
    """An oracle finds one kind of failure. Both of its methods are called with the game as the execution left it."""

    rule: ClassVar[str]
    ending: ClassVar[Ending] = Ending.COMPLETED  # The oracle is shown only the executions that ended in this way.

    @abstractmethod
    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        """This method yields whatever looks wrong, without changing the game."""

    @abstractmethod
    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        """This method returns the failure, or None if the suspicion turns out to be groundless."""


def _failure(
    execution: Execution,
    suspicion: Suspicion,
    room: int,
    message: str,
    last_lines: Iterable[str] = (_SURVIVES,),
    *,
    identity: Hashable = None,
    scene_log: InputLog | None = None,
    crash_kind: FaultKind | None = None,
    position: Point | None = None,
    location: Location | None = None,
) -> Failure:
    """This function makes a failure whose scene plays the execution's log, or `scene_log`, and then `last_lines`.

    A failure that has no `location` of its own points at its room.
    """
    running = execution.harness.running
    log = execution.log
    return Failure(
        suspicion=suspicion,
        identity=suspicion.subject if identity is None else identity,
        room=room,
        message=message,
        log=log,
        scene_lines=(*(scene_log or log).scene_lines(running), *last_lines),
        state_changes=tuple(action.scene_line(running) for action in log if is_state_change(action)),
        crash_kind=crash_kind,
        position=position,
        location=location or blame.line_of_room(running.conventions, room),
    )


# Crashes


def _crash_suspicion(crash: Crash) -> Suspicion:
    """This function returns the suspicion for a crash. Crashes that are the same bug get equal suspicions.

    One cause in one method is one bug, in whichever room it happens. Some causes have no method to blame.
    """
    if crash.kind is FaultKind.ENDLESS_LOOP:  # The loop is stopped at any place inside it.
        return Suspicion(EndlessLoopOracle.rule, crash.room)
    if crash.kind in (FaultKind.OUT_OF_HEAP, FaultKind.OUT_OF_HUNK):
        return Suspicion(CrashOracle.rule, (crash.kind, crash.room))
    if crash.kind is FaultKind.RESOURCE_NOT_FOUND:
        return Suspicion(CrashOracle.rule, (crash.kind, crash.subject))
    return Suspicion(CrashOracle.rule, (crash.kind, crash.subject, crash.innermost))


def _crash_message(crash: Crash, location: Location | None) -> str:
    """This function words a crash. It adds the line of the crash itself, if the finding points at another."""
    no_method_to_blame = (
        FaultKind.ENDLESS_LOOP,
        FaultKind.OUT_OF_HEAP,
        FaultKind.OUT_OF_HUNK,
        FaultKind.RESOURCE_NOT_FOUND,
    )
    reason = crash.reason.removesuffix(".")
    if crash.innermost is None or crash.kind in no_method_to_blame:
        return reason
    deepest = crash.innermost.location
    where = f", at {deepest.with_caveat}" if deepest and deepest != location else ""
    return f"{reason}. This happens in {crash.innermost.text}{where}"


def failure_of_opening(survey: Survey, crash: Crash) -> Failure:
    """This function returns the failure of a game that crashes before there is anything to explore."""
    suspicion = _crash_suspicion(crash)
    location = blame.line_of_crash(survey, crash)
    message = _crash_message(crash, location)
    return Failure(
        suspicion,
        suspicion.subject,
        crash.room or 0,
        message,
        InputLog(),
        (_SURVIVES,),
        (),
        crash.kind,
        location=location,
    )


class CrashOracle(Oracle):
    """This oracle reports anything that ends Sierra's interpreter."""

    rule = "crash"
    ending = Ending.CRASHED

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        assert execution.crash
        suspicion = _crash_suspicion(execution.crash)
        if suspicion.rule == self.rule:
            yield suspicion

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        crash = execution.crash
        assert crash
        location = blame.line_of_crash(execution.harness.survey, crash)
        message = _crash_message(crash, location)
        return _failure(execution, suspicion, crash.room or 0, message, crash_kind=crash.kind, location=location)


class EndlessLoopOracle(CrashOracle):
    """This oracle reports a script that never waits. Sierra's interpreter hangs there, and ours calls it a crash."""

    rule = "endless-loop"


# Losing control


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
        location = blame.line_of_state(running)
        attempts = inputs.clicks_and_keys(running)
        if running.has_input:
            attempts += [say for script in harness.room_scripts() for say in inputs.sentences(harness, script)]
        before = _last_checkpoint_with_control(execution)
        if any(_may_lead_on(harness, attempt, stuck, before) for attempt in attempts):
            return None
        message = "The player loses control, and no waiting, key, click or sentence brings it back"
        if state:
            message += "; {} stays in state {}".format(*state)
        last_line = f"(WaitUntil (HasControl) {LONGEST_CUTSCENE})"
        return _failure(execution, suspicion, room, message, [last_line], identity=(room, state), location=location)


_TICKS_AFTER_A_SENTENCE = 5 * TICKS_A_SECOND  # Control may come back only after an animation, as of standing up.
_TICKS_AFTER_A_KEY = TICKS_A_SECOND


def _script_state(running: RunningGame) -> tuple[str, int] | None:
    script = running.room_script
    return (script.name, script.get("state")) if script else None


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


# Entrances


class InAWallOracle(Oracle):
    """This oracle reports a room that puts the ego inside a wall as it enters."""

    rule = "in-a-wall"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        running = execution.harness.running
        position = wall_entered(running) if execution.changed_room else None
        visit = running.visit
        if position is None or visit is None:
            return
        # A room may keep the x or the y at which the ego left the last room. After a jump, that is not a real one.
        jumped_here = any(isinstance(action, EnterRoom) and action.room == visit.room for action in execution.log)
        if jumped_here and visit.came_from and (position[0] == visit.came_from[0] or position[1] == visit.came_from[1]):
            return
        yield Suspicion(self.rule, (visit.room, position))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        running = execution.harness.running
        position = wall_entered(running)
        visit = running.visit
        assert position and visit
        previous_global = running.room_globals.previous
        previous = visit.room if previous_global is None else running.globals[previous_global]
        origin = "" if previous == visit.room else f" from room {previous}"
        outcome = "the game moves it to {},{}".format(*visit.wall[1]) if visit.wall else "it cannot move"
        message = f"The ego enters{origin} at {position[0]},{position[1]}, inside a wall, and {outcome}"
        last_line = '(Assert (not (EnteredInWall)) "the ego enters inside a wall")'
        location = blame.line_of_entrance(running, position)
        return _failure(execution, suspicion, visit.room, message, [last_line], position=position, location=location)


# The heap

_VISITS = 5  # A room leaks if each of this many visits in a row leaves less heap free.
_LOW_HEAP = 1000  # bytes


class HeapLeakOracle(Oracle):
    """This oracle reports a room that leaves something on the heap at every visit.

    The room is first entered from itself again and again, so that no other room can be to blame. No player can do that,
    so the leak must then also show on trips to the room that the ego came from, and back.
    """

    rule = "heap-leak"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        if not execution.earlier and execution.played and isinstance(jump := execution.played[0], EnterRoom):
            yield Suspicion(self.rule, jump.room)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        jump = execution.played[0]
        assert isinstance(jump, EnterRoom)
        room = jump.room
        trip = InputLog([EnterRoom(room, room)])
        leaked = _leaked_on_each(execution.harness, trip)
        if leaked is None:
            return None
        if jump.previous not in (None, room):
            trip = InputLog([EnterRoom(jump.previous, room), jump])
            if _leaked_on_each(execution.harness, trip) is None:
                return None
        what = " and ".join(str(purpose) for purpose, size in leaked.most_common(2) if size > 0)
        message = f"Each visit leaves {leaked.total():,} more bytes on the heap, in {what}, until the game runs out"
        trip_line = " ".join(trip.scene_lines(execution.harness.running))
        last_lines = ["(local before)", "(= before (FreeHeap))", *[trip_line] * _VISITS]
        last_lines.append("(Assert (>= (FreeHeap) before))")
        return _failure(execution, suspicion, room, message, last_lines, scene_log=trip)


def _leaked_on_each(harness: Harness, trip: InputLog) -> Counter[Purpose] | None:
    """This function returns the bytes that the last trip added to the heap, or None unless every trip added some."""
    running = harness.running
    harness.rewind(harness.start)
    trip.perform(running)  # The first trip may load things that are meant to stay.
    for _ in range(_VISITS):
        free = running.free_heap
        use_before = _heap_use(running)
        trip.perform(running)
        if running.free_heap >= free:
            return None
    added = _heap_use(running)
    added.subtract(use_before)
    return added


def _heap_use(running: RunningGame) -> Counter[Purpose]:
    use: Counter[Purpose] = Counter()
    for block in blocks(running.names):
        if block.purpose is not BlockUse.FREE:
            use[block.purpose] += block.size
    return use


class LowHeapOracle(Oracle):
    """This oracle reports a room in which the heap is nearly full."""

    rule = "low-heap"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        visit = execution.harness.running.visit
        if visit and visit.lowest_heap < _LOW_HEAP:
            yield Suspicion(self.rule, visit.room)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        visit = execution.harness.running.visit
        assert visit
        message = f"The free heap falls to {visit.lowest_heap:,} bytes, so one more dialog or actor may crash the game"
        return _failure(execution, suspicion, visit.room, message, [f"(Assert (>= (LowestHeap) {_LOW_HEAP}))"])


# Unset temporaries

_OTHER_LEFTOVERS = (0, 1)  # These stand in for whatever an unset temporary happens to hold.


class UnsetTemporaryOracle(Oracle):
    """This oracle reports a temporary that is read before it is set, but only if its value makes a difference."""

    rule = "unset-temporary"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        for read in execution.harness.unset_reads:
            yield Suspicion(self.rule, read, read.script)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        read = suspicion.subject
        assert isinstance(read, UnsetRead)
        room = harness.running.room_number
        usual = _observe(harness.running, crashed=False)
        others = [_observe_with(execution, read, value) for value in _OTHER_LEFTOVERS]
        changed = next((aspect for other in others for aspect in usual if other[aspect] != usual[aspect]), None)
        if changed is None:
            return None
        routines = harness.survey.program.routines(read.script).values()
        routine = next((str(routine) for routine in routines if read.offset in routine.code), "A routine")
        source = sources_of(harness.game).routine_at(read.script, read.offset)
        message = (
            f"{source or routine} in {harness.running.names.script(read.script)} reads its &tmp variable "
            f"{_temporary_name(source, read.temporary)} before setting it, and the leftover value changes {changed}"
        )
        return _failure(
            execution,
            suspicion,
            room,
            message,
            identity=(read.script, routine, read.temporary),
            scene_log=_log_that_forbids(execution, read),
            crash_kind=FaultKind.FORBIDDEN_UNSET_READ,
            location=source.locate(read.offset) if source else None,
        )


def _temporary_name(source: RoutineSource | None, number: int) -> str:
    """This function returns a temporary's name, or else its number, counted from 1 as `ForbidUnset` counts."""
    for declared in source.temporaries if source else ():
        if declared.number <= number < declared.number + declared.size:
            return declared.name if declared.size == 1 else f"[{declared.name} {number - declared.number}]"
    return f"number {number + 1}"


def _observe_with(execution: Execution, read: UnsetRead, value: int) -> dict[str, object]:
    """This function plays an execution again with another value in the temporary, and observes how it ends."""
    harness = execution.harness
    harness.rewind(execution.start)
    harness.unset_values[read] = value
    try:
        execution.played.perform(harness.running)
    except Sci0Error as error:
        return _observe(harness.running, crashed=isinstance(error, Crash))
    return _observe(harness.running, crashed=False)


def _observe(running: RunningGame, crashed: bool) -> dict[str, object]:
    """This function returns what a player could notice of the game's state, the gravest first.

    Each key is a phrase, such as "which room comes next", with which a failure's message can end.
    """
    return {
        "whether the game crashes": crashed,
        "which room comes next": running.room_number,
        "what the game says": [entry.texts for entry in running.transcript.entries if isinstance(entry, Dialog)],
        "what is on the screen": running.kernel.graph.screen[VISUAL].tobytes(),
        "the game's globals": running.globals.values(),
    }


def _log_that_forbids(execution: Execution, read: UnsetRead) -> InputLog:
    """This function returns the execution's input log with a `ForbidUnset` added, so that `read` fails the scene.

    That action covers all of a script's routines, so it goes as late as it can: just before the action that reads.
    """
    harness = execution.harness
    harness.rewind(execution.start)
    before = InputLog()
    for action in execution.played:
        action.perform(harness.running)
        if read in harness.unset_reads:
            break
        before.append(action)
    ban = ForbidUnset(read.script, read.temporary + 1)
    return execution.earlier + before + [ban] + execution.played[len(before) :]


# The list of oracles

ORACLES: dict[str, Oracle] = {
    oracle.rule: oracle
    for oracle in (
        CrashOracle(),
        EndlessLoopOracle(),
        NoControlOracle(),
        InAWallOracle(),
        HeapLeakOracle(),
        UnsetTemporaryOracle(),
        LowHeapOracle(),
    )
}


def suspicions_of(execution: Execution) -> list[Suspicion]:
    """This function returns what the oracles suspect of an execution that has just ended.

    Each oracle is asked only about the kind of ending that it deals with, such as a crash.
    """
    suspicions: list[Suspicion] = []
    for oracle in ORACLES.values():
        if oracle.ending is execution.ending:
            with suppress(Sci0Error):  # A script may have damaged what the oracle looks at.
                suspicions += oracle.suspect(execution)
    return suspicions


def confirm(execution: Execution, suspicion: Suspicion) -> Failure | None:
    """This function asks a suspicion's oracle to confirm it, and returns the failure or None.

    If the game crashes or an action fails while the oracle plays on, the suspicion counts as groundless.
    """
    try:
        return ORACLES[suspicion.rule].confirm(execution, suspicion)
    except Sci0Error:
        return None
