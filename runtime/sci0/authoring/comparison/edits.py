"""An edit is one thing that differs between the two builds, such as a few statements, a line of text or a picture.

Each kind of edit knows where to aim play at it, and can tell from the recordings of a move whether it took part in that
move. A difference is blamed on the edits that took part. Edits hold only plain values, since every process gets them.
"""

from dataclasses import dataclass
from enum import IntEnum

from sci0.analysis.locations import Location
from sci0.authoring.comparison.alignment import Build, CodePlace
from sci0.authoring.comparison.recording import Recordings
from sci0.authoring.explorer.inputs import Actions
from sci0.formats.container import Key

CodePlaces = tuple[frozenset[CodePlace], frozenset[CodePlace]]  # in the old build and in the new one

_NOWHERE: CodePlaces = frozenset(), frozenset()


class Involvement(IntEnum):
    """An involvement says how much an edit had to do with a move."""

    NONE = 0
    POSSIBLE = 1  # as when a changed condition was tested, and seems to have come out the same
    CERTAIN = 2  # as when a changed statement ran, or a changed picture was drawn


@dataclass(frozen=True, kw_only=True)
class Edit:
    """This base class stands for an edit that may matter anywhere, such as one to the parser's grammar."""

    resource: Key
    part: str = ""  # of the resource, such as "RoomScript::doit" or "line 3"
    location: Location | None = None  # in the new build's source
    rooms: tuple[int, ...]  # those in which it may show, the most promising first
    uses: CodePlaces = _NOWHERE  # the instructions that put the edit to use
    inputs: tuple[Actions, ...] = ()  # what to try for it, beyond what the fuzzer would think of

    def __str__(self) -> str:
        return f"{self.resource}, {self.part}" if self.part else str(self.resource)

    def aim(self, build: Build) -> frozenset[CodePlace]:
        """This method returns the instructions that play in one build should reach."""
        return self.uses[build]

    @property
    def may_show_at_any_time(self) -> bool:
        """Such an edit need not show where it is put to use. An object's property, for one, is read much later."""
        return True

    def involvement(self, move: Recordings) -> Involvement:
        if self._has_taken_part(move):
            return Involvement.CERTAIN
        return Involvement.POSSIBLE if self._may_have_taken_part(move) else Involvement.NONE

    def _has_taken_part(self, move: Recordings) -> bool:
        return _has_run(self.uses, move)

    def _may_have_taken_part(self, move: Recordings) -> bool:
        return any(self.resource in recording.loaded for recording in move) or self.resource.kind == "vocab"


@dataclass(frozen=True, kw_only=True)
class CodeEdit(Edit):
    """This edit is a run of changed statements. Its `uses` are those that do something, and are not just tests."""

    tests: CodePlaces = _NOWHERE  # the branches with which the other statements end
    outcomes: CodePlaces = _NOWHERE  # the instructions that can follow those branches
    shared_outcomes: frozenset[tuple[int, int]] = frozenset()  # the old and new offsets of those in both builds

    def aim(self, build: Build) -> frozenset[CodePlace]:
        return self.uses[build] | self.tests[build] | self.outcomes[build]

    @property
    def may_show_at_any_time(self) -> bool:
        return False

    def _has_taken_part(self, move: Recordings) -> bool:
        script = self.resource.number
        old, new = (recording.coverage for recording in move)
        has_parted = any(old.has_run(script, one) != new.has_run(script, other) for one, other in self.shared_outcomes)
        return _has_run(self.uses, move) or (has_parted and self._may_have_taken_part(move))

    def _may_have_taken_part(self, move: Recordings) -> bool:
        return _has_run(self.tests, move)


@dataclass(frozen=True, kw_only=True)
class FirstValueEdit(Edit):
    """This edit changes what a variable or an object's property holds at first."""

    def _may_have_taken_part(self, move: Recordings) -> bool:
        return any(recording.coverage.code.get(self.resource.number) for recording in move)


@dataclass(frozen=True, kw_only=True)
class TextEdit(Edit):
    """This edit changes one line of a text resource."""

    texts: tuple[str, str]  # the old one and the new one

    @property
    def may_show_at_any_time(self) -> bool:
        return not any(self.uses)

    def _has_taken_part(self, move: Recordings) -> bool:
        answers = ((build, answer) for build in Build if self.texts[build] for answer in move[build].dialogs)
        return _has_run(self.uses, move) or any(self.texts[build] in answer.texts for build, answer in answers)


@dataclass(frozen=True, kw_only=True)
class ArtEdit(Edit):
    """This edit changes a picture, a view, a font, a cursor or a sound."""

    loops: frozenset[int] = frozenset()  # those of a view that have changed

    def _has_taken_part(self, move: Recordings) -> bool:
        if any(self.resource in recording.shown for recording in move):
            return True
        poses = (pose for recording in move for cycle in recording.cycles for pose in cycle.cast)
        return bool(self.loops) and any(pose.view == self.resource.number and pose.loop in self.loops for pose in poses)


@dataclass(frozen=True, kw_only=True)
class WordEdit(Edit):
    """This edit adds or removes a word, or changes what it means, in the vocabulary or in a script's synonyms."""

    words: frozenset[str]

    def _has_taken_part(self, move: Recordings) -> bool:
        return any(self.words & recording.words for recording in move)

    def _may_have_taken_part(self, move: Recordings) -> bool:
        return False


def _has_run(places: CodePlaces, move: Recordings) -> bool:
    return any(move[build].coverage.has_run(*place) for build in Build for place in places[build])
