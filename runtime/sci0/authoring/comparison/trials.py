"""A trial plays one input log on both builds. It finds the moves in which they diverge, and the edits to blame.

A divergence is first only suspected. It counts once it has outlasted a long wait, and is then cut down to the moves
that it needs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

from sci0.authoring.comparison.alignment import Build
from sci0.authoring.comparison.builds import Builds
from sci0.authoring.comparison.edits import Edit
from sci0.authoring.comparison.noticing import MoveComparison, Noticed
from sci0.authoring.comparison.recording import LONG_WAIT, Move, Recordings
from sci0.authoring.explorer.failures import first_jump, is_state_change
from sci0.authoring.explorer.shrinking import cut_down
from sci0.driver.actions import Action, MoveActor, WalkTo


@dataclass(frozen=True)
class Suspect:
    """A suspect is a trial whose last move differs between the builds."""

    moves: list[Move]
    recordings: list[Recordings]
    noticed: list[Noticed]
    causes: tuple[int, ...]  # the positions of the edits to blame, in the list of all edits

    @property
    def log(self) -> list[Action]:
        return list(chain(*self.moves))


class Trial:
    """Making a trial plays it. `written_for` is the build whose numbers of variables and items the log uses."""

    def __init__(self, builds: Builds, edits: Sequence[Edit], log: Sequence[Action], written_for: Build) -> None:
        self._builds = builds
        self._edits = edits
        self._written_for = written_for
        self.moves, self.recordings = builds.play(log, written_for)
        # For the opening and then for each move, this says how much each edit had to do with it.
        self.involvements = [[edit.involvement(move) for edit in edits] for move in (builds.opening, *self.recordings)]

    @property
    def is_complete(self) -> bool:
        """A trial is complete if both builds could go on after its last move."""
        return not any(recording.error or recording.has_quit for recording in self.recordings[-1])

    def suspects(self, first_move: int = 0) -> Iterator[Suspect]:
        """This method yields each move that differs and that some edit may have caused, until the rooms differ."""
        for index, (old, new) in enumerate(self.recordings):
            if old.is_void or new.is_void:
                return
            if index >= first_move and (suspect := self._suspect_at(index)):
                yield suspect
            if old.observation.room != new.observation.room:
                return

    def _suspect_at(self, index: int, later: Recordings | None = None) -> Suspect | None:
        causes = self._causes(index)
        noticed = MoveComparison(self.recordings[:index], self.recordings[index], later).noticed() if causes else []
        return Suspect(self.moves[: index + 1], self.recordings[: index + 1], noticed, causes) if noticed else None

    def _causes(self, index: int) -> tuple[int, ...]:
        """This method returns the edits that are most likely to have made a move differ.

        Those that surely took part come before those that may have. Then those that did so in a later move come first,
        and among them those that had not taken part before.
        """
        history = self.involvements[: index + 2]
        ranks = {}
        for position in range(len(self._edits)):
            levels = [involvements[position] for involvements in history]
            if best := max(levels):
                moves = [move for move, level in enumerate(levels) if level == best]
                ranks[position] = best, moves[-1], moves[0]
        return tuple(position for position, rank in ranks.items() if rank == max(ranks.values()))

    def _again(self, log: Sequence[Action]) -> "Trial":
        return Trial(self._builds, self._edits, log, self._written_for)

    def confirmed(self, suspect: Suspect) -> Suspect | None:
        """This method returns what is left of a suspect's differences once timing has been ruled out."""
        index = len(suspect.moves) - 1
        trial = self._again([*suspect.log, LONG_WAIT])
        if len(trial.recordings) <= index:
            return None
        return trial._suspect_at(index, next(iter(trial.recordings[index + 1 :]), None))

    def shrunk(self, suspect: Suspect) -> Suspect:
        """This method cuts a confirmed suspect down, and puts walks in the place of the ego's jumps where it can."""
        smallest = cut_down(suspect, _steps, lambda steps: self._alike(suspect, list(chain(*steps))))
        walked = [WalkTo(action.x, action.y) if isinstance(action, MoveActor) else action for action in smallest.log]
        if walked != smallest.log:
            smallest = self._alike(suspect, walked) or smallest
        return suspect if smallest is suspect else self.confirmed(smallest) or suspect

    def _alike(self, suspect: Suspect, log: list[Action]) -> Suspect | None:
        """This method plays another log, and returns its suspect if that has the same cause and the same aspect."""
        if first_jump(log) != first_jump(suspect.log):
            return None
        aspect = suspect.noticed[0].difference.aspect
        for other in self._again(log).suspects():
            if set(other.causes) & set(suspect.causes) and other.noticed[0].difference.aspect is aspect:
                return other
        return None


def _steps(suspect: Suspect) -> list[list[Action]]:
    """This function returns the parts of a log that can be left out one by one: each change of state, and each move."""
    steps = []
    for move in suspect.moves:
        changes = list(takewhile(is_state_change, move))
        steps += [*([change] for change in changes), move[len(changes) :]]
    return steps
