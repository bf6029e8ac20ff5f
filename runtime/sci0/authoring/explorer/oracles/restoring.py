"""This oracle saves and restores, and compares the outcome with the game that did not."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sci0.analysis.effects import Site
from sci0.analysis.locations import Location
from sci0.arrays import Mask, Pixels
from sci0.authoring.checks import blame
from sci0.authoring.explorer.cutscenes import LONGEST_WATCH
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.authoring.explorer.player_settings import CAN_TYPE, CAN_WALK, PlayerSetting
from sci0.authoring.explorer.sites import first_line, site_under_way
from sci0.authoring.explorer.timeline import DRAWING_CALLS, cue_of
from sci0.driver.actions import FinishCutscene, SaveAndRestore, Wait
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.graphics.planes import CONTROL, PICTURE_TOP, PRIORITY, VISUAL
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.phrasing import counted

_FEWEST_PIXELS = 12  # A player would hardly notice a smaller change.
_TICKS_AFTERWARDS = TICKS_A_SECOND  # for which a restored game is watched for a crash
_LONGEST_FLASH = 2 * TICKS_A_SECOND  # A difference that the game draws over within this time does not count.
_PLANES = {
    VISUAL: ("picture", "ocVISUAL"),
    CONTROL: ("control plane", "ocSPECIAL"),
    PRIORITY: ("priority plane", "ocPRIORITY"),
}
_NO_SAVING = "(TheMenuBar state: FALSE)"


@dataclass(frozen=True)
class _Moment:
    """A moment holds those things about a game that are not in a saved game, or that restoring sets anew."""

    planes: Pixels
    covered: Mask  # by the cast and the windows, which may well move while the game is being saved
    settings: dict[PlayerSetting, int]

    @classmethod
    def of(cls, running: RunningGame) -> "_Moment":
        planes = running.kernel.graph.memory[:, PICTURE_TOP:].copy()
        covered = np.zeros(planes.shape[1:], np.bool_)
        windows = running.kernel.windows.open
        for rect in (*(member.now_seen for member in running.cast), *(window.frame for window in windows)):
            top, left, bottom, right = (max(side, 0) for side in rect)
            covered[top:bottom, left:right] = True
        settings = CAN_WALK, CAN_TYPE  # The cursor is left out, since the templates put the usual one back on purpose.
        return cls(planes, covered, {setting: setting.read(running) for setting in settings})

    def changes(self, other: "_Moment", plane: int) -> Mask:
        changed: Mask = (self.planes[plane] != other.planes[plane]) & ~self.covered & ~other.covered
        return changed


class BadRestoreOracle(Oracle):
    """This oracle reports a game that is not the same after it has been saved and restored.

    A saved game holds the heap and little else. So the oracle tries once for each set of things that a room has drawn
    outside the heap, and for each kind of moment: with control or without, and with a modeless dialog or without.
    """

    rule = "bad-restore"
    is_costly = True

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        running = execution.harness.running
        if not running.busy and execution.reaction.statuses:
            status = execution.reaction.last
            moment = status.can_walk, status.ego_is_hidden, cue_of(running.ego), bool(running.kernel.windows.open)
            yield Suspicion(self.rule, (running.room_number, moment, frozenset(execution.reaction.drawings)))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        running = execution.harness.running
        attempt = _RestoreAttempt(execution, suspicion, running.room_number, execution.fork_at_end())
        is_waiting = not running.has_control
        before = _Moment.of(running)
        after = None
        with attempt.restored.playing():
            if not SaveAndRestore().perform(running):
                return None
            cycles = running.cycles
            after = _Moment.of(running)
            Wait(_TICKS_AFTERWARDS).perform(running)
            is_waiting = is_waiting and not FinishCutscene().perform(running)
        if (attempt.restored.crash or is_waiting) and attempt.goes_on_unsaved():
            return attempt.crash_failure() if attempt.restored.crash else attempt.stuck_failure()
        if after is None:
            return None
        attempt.restored.restarted()
        running.finish(running.until(lambda: running.cycles >= cycles or running.busy, LONGEST_WATCH))
        return attempt.failure_of_changes(before, after, _Moment.of(running))


@dataclass(frozen=True)
class _RestoreAttempt:
    """An attempt saves and restores at the end of an execution. It words the failure that comes of that."""

    execution: Execution
    suspicion: Suspicion
    room: int
    restored: Execution  # It starts where `execution` ends.

    def goes_on_unsaved(self) -> bool:
        """This method says whether the game comes back to the player, with no crash, if it is not saved."""
        running = self.restored.restarted().harness.running
        with suppress(Sci0Error):
            Wait(_TICKS_AFTERWARDS).perform(running)
            return bool(FinishCutscene().perform(running))
        return False

    def _failure(self, what: Hashable, message: str, last_lines: list[str], **details: Any) -> Failure:
        identity = self.room, what
        return failure_of(self.execution, self.suspicion, self.room, message, last_lines, identity=identity, **details)

    def crash_failure(self) -> Failure:
        crash = self.restored.crash
        assert crash
        return self._failure(
            crash.kind,
            f"The game crashes after it has been saved and restored here: {crash.reason.removesuffix('.')}",
            [f"(SaveAndRestore) (Wait {_TICKS_AFTERWARDS})", "(Assert (FinishCutscene))"],
            crash_kind=crash.kind,
            location=blame.line_of_crash(self.execution.harness.survey, crash),
        )

    def stuck_failure(self) -> Failure:
        running = self.restored.restarted().harness.running
        message = "If the player saves and restores here, the cutscene never ends"
        location = None
        if running.kernel.windows.open:
            message += ", because saving closes the modeless dialog that it waits for"
            location = self._line_of_last_dialog()
        message += f". Prevent saving with {_NO_SAVING} until the cutscene is over"
        last_lines = ["(SaveAndRestore)", '(Assert (FinishCutscene) "the cutscene never ends after a restore")']
        return self._failure("stuck", message, last_lines, location=location)

    def failure_of_changes(self, before: _Moment, restored: _Moment, unsaved: _Moment) -> Failure | None:
        """This method reports what has changed in the restored game, though not in as many cycles without saving."""
        for plane in _PLANES:
            changed = before.changes(restored, plane) & unsaved.changes(restored, plane)
            changed &= ~before.changes(unsaved, plane)
            if changed.sum() >= _FEWEST_PIXELS and self._lasts(plane, changed):
                return self._plane_failure(plane, changed)
        for setting, value in before.settings.items():
            if unsaved.settings[setting] == value != restored.settings[setting]:
                message = (
                    f"Saving and restoring here changes {setting.name}. The game's replay: runs after a restore, "
                    "so have that keep it as it was"
                )
                last_lines = [
                    "(SaveAndRestore)",
                    f'(Assert (== {setting.expression} {value}) "restoring changes {setting.name}")',
                ]
                return self._failure(setting.name, message, last_lines, severity="warning")
        return None

    def _lasts(self, plane: int, changed: Mask) -> bool:
        """This method says whether some pixels still differ a little later, with and without the restore."""
        moments = []
        for actions in (InputLog([SaveAndRestore()]), InputLog()):
            running = self.restored.restarted().harness.running
            InputLog([*actions, Wait(_LONGEST_FLASH)]).perform(running)
            moments.append(_Moment.of(running))
        restored, unsaved = moments
        return bool((changed & restored.changes(unsaved, plane)).sum() >= _FEWEST_PIXELS)

    def _plane_failure(self, plane: int, changed: Mask) -> Failure:
        ys, xs = np.nonzero(changed)
        x, y = int(xs[len(xs) // 2]), int(ys[len(ys) // 2])
        name, constant = _PLANES[plane]
        call, location = self._line_that_painted(plane, x, y)
        message = f"Saving and restoring here changes {counted(len(xs), 'pixel')} of the {name}, such as {x},{y}. "
        if call == "DrawPic":
            message += (
                "A restored game draws the room's curPic, so use the room's drawPic: or overlay:, and not DrawPic"
            )
        else:
            message += (
                f"A saved game does not hold what {call or 'a script'} has drawn. Set a global in the game's replay:, "
                f"on which the room's doit draws it again, or prevent saving with {_NO_SAVING}"
            )
        pixel = f"(OnControl {constant} {x} {y})"
        last_lines = [f"(local before) (= before {pixel})", "(SaveAndRestore)"]
        last_lines.append(f'(Assert (== {pixel} before) "restoring changes the {name}")')
        return self._failure("planes", message, last_lines, position=(x, y), location=location, severity="warning")

    def _line_that_painted(self, plane: int, x: int, y: int) -> tuple[str | None, Location | None]:
        """This method plays the log again, and returns the kernel call that last changed a pixel, and its line."""
        harness = self.execution.harness
        graph = harness.running.kernel.graph
        colours: list[int] = []
        painters: list[tuple[str | None, Site | None]] = [(None, None)]

        def note(name: str, *_: object) -> None:
            if graph.memory[plane, PICTURE_TOP + y, x] != colours[-1]:
                painters.append((name, site_under_way(harness)))

        harness.rewind(harness.start)
        with ExitStack() as stack:
            for name in DRAWING_CALLS:
                hooks = harness.running.hooks
                stack.enter_context(
                    hooks.before_call(name, lambda _: colours.append(graph.memory[plane, PICTURE_TOP + y, x]))
                )
                stack.enter_context(hooks.after_call(name, partial(note, name)))
            self.execution.log.perform(harness.running)
        call, site = painters[-1]
        return call, first_line(harness, [site] if site else [])

    def _line_of_last_dialog(self) -> Location | None:
        """This method plays the whole log again, and returns the author's line that opened the last dialog."""
        harness = self.execution.harness
        sites: list[Site | None] = []
        harness.rewind(harness.start)
        with harness.running.hooks.before_call("NewWindow", lambda _: sites.append(site_under_way(harness))):
            self.execution.log.perform(harness.running)
        return first_line(harness, filter(None, reversed(sites)))
