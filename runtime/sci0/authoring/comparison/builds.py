"""This module holds both builds of a game, and plays one input log on each with the same luck.

The new build plays first, just as its scene will. The old one then follows it: each of its calls of Random gets the
number that the same call got in the new build. So a call that only one build makes does not shift the others.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from sci0.analysis.flow import ScriptVariable
from sci0.authoring.comparison.alignment import Alignment, Build, CodePlace
from sci0.authoring.comparison.recording import Move, MoveRecorder, MoveRecording, Recordings
from sci0.authoring.explorer.harness import Harness, Opening
from sci0.driver.actions import EGO, Action, SendMessage, SetGlobal, SetLocal, Target
from sci0.driver.running_game import RunningGame, conventions_of
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.pmachine import registers as r
from sci0.pmachine.hooks import UnsetTemporary

_KERNEL_CALL_BYTES = 3  # of the instruction that calls Random
_MOVE_WORK = 100  # that observing the end of a move costs, in the units of `Harness.work`
_CYCLE_WORK = 8  # that recording a game cycle costs
_ITEM_MESSAGES = ("get", "put")  # The first argument of these is the number of an inventory item.


class BuildHarness(Harness):
    """This harness tells `builds` of each call of Random, from the first instruction of the opening on."""

    def __init__(self, game: Game, opening: Opening, build: Build, builds: "Builds") -> None:
        self.build = build
        self.builds = builds
        super().__init__(game, opening)

    def _attach(self, running: RunningGame) -> None:
        super()._attach(running)
        running.hooks.before_call("Random", lambda _: self.builds.share_luck(self.build, running))

    def charge(self, work: int) -> None:
        """This method adds work that was done elsewhere, since a campaign measures its turns by one harness."""
        self._earlier_work += work

    def _note_unset_read(self, temporary: UnsetTemporary) -> int | None:
        """What lies on the stack depends on heap addresses. So an unset temporary that both builds read is 0."""
        if not self.builds.is_comparing:
            return super()._note_unset_read(temporary)
        place = self.running.names.script_at(temporary.instruction)
        return 0 if place and self.builds.alignment.counterpart(self.build, *place) is not None else None


class Builds:
    """This class has a harness for each build."""

    def __init__(self, old: Game, new: Game, opening: Opening) -> None:
        self.alignment = Alignment(conventions_of(old).program, conventions_of(new).program)
        self.is_comparing = True  # and not just playing one build
        self._luck: dict[CodePlace, deque[int]] = defaultdict(deque)  # the generator's states at each call
        new_harness = BuildHarness(new, opening, Build.NEW, self)
        try:
            self.harnesses = BuildHarness(old, opening, Build.OLD, self), new_harness
        except Sci0Error as error:
            raise Sci0Error(
                f"the old build does not get through the opening, so it cannot be compared: {error}"
            ) from None
        self.is_comparing = False

    @cached_property
    def opening(self) -> Recordings:
        """These recordings hold only the code that has run in each build's opening."""
        old, new = (MoveRecording(coverage=harness.opening_coverage) for harness in self.harnesses)
        return old, new

    def share_luck(self, build: Build, running: RunningGame) -> None:
        """This method is called before Random. It notes the new build's generator, and sets the old one's to match."""
        place = self.is_comparing and running.names.script_at(running.machine.registers[r.PC] - _KERNEL_CALL_BYTES)
        if not place:
            return
        generator = running.kernel.random
        if build is Build.NEW:
            self._luck[place].append(generator.state)
        elif (offset := self.alignment.counterpart(build, *place)) is not None and self._luck[place[0], offset]:
            generator.state = self._luck[place[0], offset].popleft()

    def play(self, log: Sequence[Action], written_for: Build) -> tuple[list[Move], list[Recordings]]:
        """This method plays a log from the end of the opening. It returns the moves, and two recordings of each.

        `written_for` is the build whose numbers of variables and items the log uses. Play ends with the first move
        that either build cannot finish.

        A local that only one build has is never set: the other build would not be in the same state. Play in the room
        can set it instead.
        """
        log = [
            action
            for action in log
            if not isinstance(action, SetLocal) or self._translated(action, written_for, written_for.other)
        ]
        self._luck.clear()
        self.is_comparing = True
        try:
            with MoveRecorder(
                self.harnesses[Build.NEW], lambda action: self._translated(action, written_for, Build.NEW)
            ) as new:
                moves = new.play_log(log)
            with MoveRecorder(
                self.harnesses[Build.OLD], lambda action: self._translated(action, written_for, Build.OLD)
            ) as old:
                old.play_moves(moves)
        finally:
            self.is_comparing = False
        recordings = (*old.recordings, *new.recordings)
        self.harnesses[Build.NEW].charge(sum(_MOVE_WORK + _CYCLE_WORK * len(each.cycles) for each in recordings))
        return moves, list(zip(old.recordings, new.recordings, strict=False))

    def _translated(self, action: Action, source: Build, target: Build) -> Action | None:
        """This method returns an action in the numbers of the build `target`, or None if that lacks what it sets."""
        if source is target:
            return action
        match action:
            case SetGlobal() | SetLocal():
                variable = ScriptVariable(action.script if isinstance(action, SetLocal) else 0, action.number)
                number = self.alignment.counterpart_of_variable(source, variable)
                return None if number is None else replace(action, number=number)
            case SendMessage(Target(name), selector, (item, *others)) if name == EGO and selector in _ITEM_MESSAGES:
                names = self.item_names[source][item : item + 1]
                if names and names[0] in self.item_names[target]:
                    item = self.item_names[target].index(names[0])
                return SendMessage(Target(EGO), selector, (item, *others))
        return action

    @cached_property
    def item_names(self) -> list[list[str]]:
        return [[item.name for item in harness.running.items] for harness in self.harnesses]
