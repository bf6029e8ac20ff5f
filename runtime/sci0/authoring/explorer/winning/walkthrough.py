"""A walkthrough is a play from the start of a game, as a scene that a person can read and `sci0 test` can run."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.requirements import CARRIED, ItemOwner
from sci0.authoring.explorer.results import Results
from sci0.authoring.explorer.solver import read_state
from sci0.driver.input_log import InputLog
from sci0.errors import printable
from sci0.phrasing import counted

BEST_SCORE_FILE = "best-score.scene"
_LINE_WIDTH = 100  # characters of actions, after which a leg goes on in a new line


class Leg(NamedTuple):
    """A leg is a few actions of a play, with how things stood after them."""

    log: InputLog
    room: int
    score: int
    carried: tuple[int, ...]  # the numbers of the ego's items


def leg_of(log: InputLog, harness: Harness) -> Leg:
    """This function makes a leg of some actions that have just been played."""
    running = harness.running
    number = running.conventions.score_global
    carried = (item for item in range(len(harness.items)) if read_state(harness, ItemOwner(item)) == CARRIED)
    return Leg(log, running.room_number, 0 if number is None else running.globals[number], tuple(carried))


class Walkthrough(NamedTuple):
    """A walkthrough holds only plain values, so it can be sent from one process to another."""

    score: int
    goes_on: bool  # whether the game goes on after it, and has not ended in a death or in its last scene
    scene_lines: tuple[str, ...]  # These follow the opening.


def best_walkthrough(results: Results) -> Walkthrough | None:
    """This function returns the play with the highest score. Of several, it takes one that goes on, and a short one."""
    plays = results.observed(Walkthrough)
    return max(plays, key=lambda play: (play.score, play.goes_on, -len(play.scene_lines)), default=None)


def walkthrough_of(legs: Sequence[Leg], harness: Harness, goes_on: bool) -> Walkthrough:
    """This function writes out a play. Its first leg has no actions, and says how things stood after the opening.

    Each leg starts a line, and is followed by an assertion of the score if it has changed that.
    """
    running = harness.running
    names = [item.name for item in harness.items]
    number = running.conventions.score_global
    score = None if number is None else running.globals.scene_name(number)
    lines = ["", f"; Room {legs[0].room}"]
    for before, leg in pairwise(legs):
        lines += _filled(leg.log.scene_lines(running))
        if leg.score != before.score:
            lines.append(f"(Assert (== {score} {leg.score}))")
        if gains := ", ".join(_gains(before, leg, names)):
            lines[-1] += f"  ; {printable(gains)}"
        if leg.room != before.room:
            lines += ["", f"; Room {leg.room}"]
    lines.append(f"(Assert (== (CurrentRoom) {legs[-1].room}))")
    if running.has_quit:
        lines.append("(WaitForQuit)")
    return Walkthrough(legs[-1].score, goes_on, tuple(lines))


def _gains(before: Leg, after: Leg, names: list[str]) -> Iterator[str]:
    if after.score != before.score:
        yield counted(after.score - before.score, "point")
    yield from (f"gets {names[item]}" for item in after.carried if item not in before.carried)
    yield from (f"gives up {names[item]}" for item in before.carried if item not in after.carried)


def _filled(calls: list[str]) -> list[str]:
    """This function puts as many calls on each line as fit there."""
    lines = calls[:1]
    for call in calls[1:]:
        if len(lines[-1]) + len(call) < _LINE_WIDTH:
            lines[-1] += f" {call}"
        else:
            lines.append(call)
    return lines
