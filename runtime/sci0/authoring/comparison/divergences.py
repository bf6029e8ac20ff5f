"""A divergence is one cause of differences between the builds, with the scene that shows it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sci0.authoring.checks.findings import CHANGED, SideBySide
from sci0.authoring.comparison.alignment import Build
from sci0.authoring.comparison.edits import Edit
from sci0.authoring.comparison.recording import Move
from sci0.authoring.comparison.trials import Suspect
from sci0.authoring.explorer.failures import Failure, Suspicion, is_state_change
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.shrinking import Replayed
from sci0.driver.actions import Dismiss, MoveMouse, Wait
from sci0.driver.input_log import InputLog
from sci0.driver.observation import Aspect, Difference
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.formats.images import Frame
from sci0.formats.source import quote
from sci0.graphics.planes import EGA
from sci0.phrasing import counted, listed

_MOST_CAUSES = 3  # that a message names
_LONGEST_EXCERPT = 120  # characters of an answer in a message. The report and the JSON have all of it.


@dataclass(frozen=True)
class Divergence:
    """A divergence holds only plain values, so it can be sent from one process to another."""

    causes: tuple[int, ...]  # the positions of the edits to blame, in the list of all edits
    replayed: Replayed

    @classmethod
    def of(cls, suspect: Suspect, edits: Sequence[Edit], room: int, harness: Harness) -> "Divergence":
        """This method words a confirmed suspect, and writes its scene. `harness` is the new build's."""
        running = harness.running
        *earlier, last = (move[Build.NEW] for move in suspect.recordings)
        first = suspect.noticed[0]
        ending = last.played_until.get(first.answer, last.played) if first.answer else last.played
        log = InputLog(action for recording in earlier for action in recording.played) + ending
        lines = log.scene_lines(running)
        if (assertion := _assertion(suspect, harness)) and _passes(harness, [*lines, assertion]):
            lines.append(assertion)
        causes = [edits[cause] for cause in suspect.causes]
        differences = [noticed.difference for noticed in suspect.noticed]
        names = list(dict.fromkeys(f"to {cause}" for cause in causes))
        blamed = ("one or more of " if len(names) > 1 else "") + listed("the edit", names, _MOST_CAUSES)
        failure = Failure(
            Suspicion(CHANGED, suspect.causes),
            suspect.causes,
            room,
            f"After {_last_step(suspect.moves, running)}, {_in_words(differences)}. That comes from {blamed}",
            log,
            tuple(lines),
            tuple(action.scene_line(running) for action in log if is_state_change(action)),
            location=next((cause.location for cause in causes if cause.location), None),
            sides=SideBySide(
                tuple((aspect.value, before, after) for aspect, before, after, _ in differences),
                first.screens,
                first.difference.area,
            ),
        )
        return cls(suspect.causes, Replayed(failure, Frame(first.screens[Build.NEW], EGA), ""))


def distinct(divergences: Iterable[Divergence]) -> Iterator[Divergence]:
    """This function yields one divergence for each cause: the one that is nearest to real play, and then shortest."""

    def rank(divergence: Divergence) -> tuple[int, int]:
        failure = divergence.replayed.failure
        return len(failure.state_changes), len(failure.scene_lines)

    explained: set[int] = set()
    known: set[object] = set()
    for divergence in sorted(divergences, key=rank):
        failure = divergence.replayed.failure
        assert failure.sides
        marks = {failure.scene_lines, *((cause, failure.sides.aspects[0]) for cause in divergence.causes)}
        if not explained.issuperset(divergence.causes) and known.isdisjoint(marks):
            yield divergence
        explained.update(divergence.causes)
        known |= marks


def _last_step(moves: list[Move], running: RunningGame) -> str:
    """This function names the last thing that was done before a difference showed, other than waiting."""
    for move in reversed(moves):
        acts = [action for action in move if not isinstance(action, Wait | Dismiss | MoveMouse)]
        if acts:
            step = next((action for action in acts if not is_state_change(action)), acts[-1]).scene_line(running)
            return step if move is moves[-1] else f"{step} and a wait"
    return "a wait"


def _in_words(differences: list[Difference]) -> str:
    """This function describes the most telling difference, and names the others."""
    (aspect, before, after, area), *others = differences
    match aspect:
        case Aspect.GAME:
            words = f"the new build {after}, while the old one {before}"
        case Aspect.CONTROL:
            words = f"the player {after}, but in the old build {before}"
        case Aspect.SCREEN if area is not None:
            words = f"{counted(int(area.sum()), 'pixel')} of the screen changed: it had {before}, and now has {after}"
        case Aspect.FLOOR:
            words = f"the ego could walk to {before}, and can now walk to {after}"
        case _:
            words = f"{aspect.value} changed from {_excerpt(before, after)} to {_excerpt(after, before)}"
    return f"{words}. Also changed: {', '.join(other.aspect.value for other in others)}" if others else words


def _excerpt(text: str, other: str) -> str:
    """This function cuts a long answer down to the words round the first place where it differs from another."""
    if len(text) <= _LONGEST_EXCERPT:
        return text
    parting = next(index for index, (one, another) in enumerate(zip_longest(text, other)) if one != another)
    start = text.rfind(" ", 0, max(parting - _LONGEST_EXCERPT // 3, 0)) + 1
    kept = text[start : start + _LONGEST_EXCERPT]
    if start + len(kept) < len(text):
        kept = f'{kept.rpartition(" ")[0]}..."'
    return f'"...{kept}' if start else kept


def _assertion(suspect: Suspect, harness: Harness) -> str:
    """This function returns a line that holds the new build to what it does now, or "" if a scene cannot say that."""
    running = harness.running
    noticed = suspect.noticed[0]
    old, new = (recording.observation for recording in suspect.recordings[-1])
    condition = ""
    match noticed.difference.aspect:
        case Aspect.ANSWER if noticed.answer:
            texts = [text for text in ("\n".join(noticed.answer.texts), noticed.answer.title) if text]
            condition = f"(Printed {' '.join(map(quote, texts))})"
        case Aspect.ANSWER:
            condition = f"(== (DialogCount) {suspect.recordings[-1][Build.NEW].dialog_count})"
        case Aspect.ROOM if old.room != new.room:
            condition = f"(== (CurrentRoom) {new.room})"
        case Aspect.SCORE if (score := running.conventions.score_global) is not None:
            condition = f"(== {running.globals.scene_name(score)} {new.score})"
        case Aspect.CONTROL if old.can_walk != new.can_walk:
            condition = "(HasControl)" if new.can_walk else "(not (HasControl))"
    return f"(Assert {condition})" if condition else ""


def _passes(harness: Harness, lines: list[str]) -> bool:
    try:
        harness.opening.engine(harness.game, "\n".join(lines)).run()
    except Sci0Error:
        return False
    return True
