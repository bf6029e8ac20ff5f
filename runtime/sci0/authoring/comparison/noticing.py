"""This module compares the two recordings of a move, and keeps what a player would notice.

One rule sets timing aside: whatever one build has shown by the end of the move, the other may show as late as the end
of a long wait that follows it. That wait takes time to play, so a first comparison goes without it. Only a move that
differs then is played again with the wait.

The screen is compared in every game cycle. A pixel differs if one build gives it a colour that the other never does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import TypeVar

import numpy as np

from sci0.arrays import Ints, Mask, Pixels
from sci0.authoring.comparison.alignment import Build
from sci0.authoring.comparison.recording import GameCycle, MoveRecording, Recordings
from sci0.driver.observation import Answer, Aspect, Difference, differences, screen_difference
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH, Point
from sci0.pmachine.crash import Crash

T = TypeVar("T")

_SHORTEST_SPELL = 5  # game cycles. Nobody notices a cursor, or a loss of control, that lasts for fewer.
# These aspects may change and change back within a move.
_PASSING: dict[Aspect, Callable[[GameCycle], str]] = {
    Aspect.ROOM: lambda cycle: f"room {cycle.room}",
    Aspect.CONTROL: lambda cycle: cycle.control,
    Aspect.CURSOR: lambda cycle: cycle.cursor,
}


@dataclass(frozen=True)
class Noticed:
    """This class holds one difference, with the screen of each build at the moment that shows it best."""

    difference: Difference
    screens: tuple[Pixels, Pixels]
    answer: Answer | None = None  # the dialog that the new build has open on its screen


class MoveComparison:
    """This class compares one move. `earlier` are the moves before it, and `later` is the long wait, if any."""

    def __init__(self, earlier: Sequence[Recordings], move: Recordings, later: Recordings | None = None) -> None:
        self._earlier = earlier
        self._move = move
        self._from_now = [move, later] if later else [move]
        old, new = move
        self._last_screens = old.observation.screen, new.observation.screen

    def noticed(self) -> list[Noticed]:
        """This method returns one difference for each aspect that has any, the most telling first."""
        found = {}
        if self._move[0].ending != self._move[1].ending:
            old, new = map(_ending_in_words, self._move)
            found[Aspect.GAME] = Noticed(Difference(Aspect.GAME, old, new), self._last_screens)
        finders = [self._in_answers, self._in_dialogs]
        if not any(recording.error for recording in self._move):  # The rest would only say that one build has stopped.
            finders += [self._at_the_end, self._in_passing, self._in_sounds, self._in_cycles]
        for find in finders:
            for noticed in find():
                found.setdefault(noticed.difference.aspect, noticed)
        return [found[aspect] for aspect in Aspect if aspect in found]

    # Dialogs

    def _in_answers(self) -> Iterator[Noticed]:
        old, new = answers = [_answers(recording) for recording in self._move]
        eventually = [[answer for move in self._from_now for answer in _answers(move[build])] for build in Build]
        if all(answers[build] == eventually[build.other][: len(answers[build])] for build in Build):
            return
        observation = self._move[0].observation
        [difference] = differences(replace(observation, answers=tuple(old)), replace(observation, answers=tuple(new)))
        index = next(
            index for index in range(max(len(old), len(new))) if old[index : index + 1] != new[index : index + 1]
        )
        shown = [answers[build][index] if index < len(answers[build]) else None for build in Build]
        old_screen, new_screen = (
            recording.dialogs[answer].pixels if answer in recording.dialogs else recording.observation.screen
            for recording, answer in zip(self._move, shown, strict=True)
        )
        yield Noticed(difference, (old_screen, new_screen), shown[Build.NEW])

    def _in_dialogs(self) -> Iterator[Noticed]:
        """This method finds a dialog that says the same but looks different, in its place, its font or its colours."""
        old, new = self._move
        for answer in _answers(new):
            if answer in old.dialogs and answer in new.dialogs:
                before, after = old.dialogs[answer], new.dialogs[answer]
                area = (before.pixels != after.pixels) & (before.windows | after.windows)
                area[:PICTURE_TOP] = False  # The status line is compared with the rest of the screen.
                if area.any():
                    yield Noticed(
                        screen_difference(before.pixels, after.pixels, area), (before.pixels, after.pixels), answer
                    )

    # The state of the game

    def _at_the_end(self) -> Iterator[Noticed]:
        """This method finds what differs at the end of the move, did not before it, and still does after the wait."""
        before = _differences(self._earlier[-1]) if self._earlier else {}
        eventually = _differences(self._from_now[-1])
        for aspect, difference in _differences(self._move).items():
            if aspect is Aspect.ANSWER or aspect not in eventually:
                continue
            if aspect is Aspect.SCREEN:
                still = eventually[aspect].area
                assert difference.area is not None and still is not None
                if (area := difference.area & still & self._comparable_area()).any():
                    yield self._on_screen(area, [recording.cycles[-1:] for recording in self._move], self._last_screens)
            elif aspect not in before:
                yield Noticed(difference, self._last_screens)

    def _in_passing(self) -> Iterator[Noticed]:
        """This method finds a state that one build comes to in the course of the move, and the other does not."""
        for (aspect, state_of), build in product(_PASSING.items(), Build):
            cycles = self._move[build].cycles
            others = [cycle for move in self._from_now for cycle in move[build.other].cycles]
            if others and (seen := _unmatched_spell(cycles, others, self._last_cycle(build), state_of)):
                middle = seen[len(seen) // 2]
                there = (cycle for cycle in others if _place(cycle) == _place(middle))
                other = next(there, others[min(cycles.index(middle), len(others) - 1)])
                before, after = _in_order(build, f"{state_of(middle)} for a while", state_of(other))
                yield Noticed(Difference(aspect, before, after), _in_order(build, middle.pixels, other.pixels))

    def _last_cycle(self, build: Build) -> list[GameCycle]:
        """This method returns the last cycle before the move, if there is one."""
        return [cycle for move in self._earlier for cycle in move[build].cycles[-1:]][-1:]

    def _in_sounds(self) -> Iterator[Noticed]:
        for build in Build:
            heard = {sound for move in self._from_now for sound in move[build.other].sounds.items()}
            if self._move[build].sounds.items() - heard:
                old, new = (" and ".join(f"sound {number}" for number in half.sounds) or "none" for half in self._move)
                words = old, f"{new}, with other notes" if new == old else new
                yield Noticed(Difference(Aspect.SOUND, *words), self._last_screens)

    # The screen

    def _comparable_area(self) -> Mask:
        """This method returns the part of the screen that did not already differ when the move began.

        If the casts were in different places by then, all that follows is only a consequence.
        """
        area = np.ones((HEIGHT, WIDTH), np.bool_)
        for old, new in zip(*map(self._last_cycle, Build), strict=False):
            area = (old.pixels == new.pixels) & (Counter(old.cast) == Counter(new.cast))
        return area

    def _in_cycles(self) -> Iterator[Noticed]:
        if self._move[0].cycles == self._move[1].cycles or not (comparable := self._comparable_area()).any():
            return
        most = 0
        for build in Build:
            others = [cycle for move in self._from_now for cycle in move[build.other].cycles]
            known = _KnownScreens([move[build.other] for move in (*self._earlier, *self._from_now)])
            for index, cycle in enumerate(self._move[build].cycles if others else ()):
                novel = known.novel_pixels(cycle) & comparable
                if (count := int(np.count_nonzero(novel))) > most:
                    most, area = count, novel
                    old, new = _in_order(build, cycle, others[min(index, len(others) - 1)])
        if most:
            yield self._on_screen(area, [[old], [new]], (old.pixels, new.pixels))

    @staticmethod
    def _on_screen(area: Mask, cycles: list[list[GameCycle]], screens: tuple[Pixels, Pixels]) -> Noticed:
        """This method words a difference of two screens by the poses that differ there, or else by colour."""
        difference = screen_difference(*screens, area)
        casts = [{str(pose) for cycle in half for pose in cycle.cast if area[pose.pixels].any()} for half in cycles]
        if casts[0] != casts[1]:
            old, new = ("; ".join(sorted(casts[build] - casts[build.other])) or "nothing there" for build in Build)
            difference = difference._replace(before=old, after=new)
        return Noticed(difference, screens)


class _KnownScreens:
    """This class knows the colours that one build has given to each pixel, and the poses that its cast has had."""

    def __init__(self, recordings: list[MoveRecording]) -> None:
        cycles = [cycle for recording in recordings for cycle in recording.cycles]
        self._first_poses = {pose for recording in recordings for pose in recording.first_poses}
        self._screens = {cycle.screen for cycle in cycles}
        self._casts = {cycle.cast for cycle in cycles}
        self._places = {(pose.view, pose.loop, pose.position) for cast in self._casts for pose in cast}
        self._colours: dict[int, Ints] = {}  # for each room, and for each of its pixels, a bit for each colour
        for cycle in {cycle.screen: cycle for cycle in cycles}.values():
            self._colours[cycle.room] = self._colours.get(cycle.room, 0) | 1 << cycle.pixels.astype(np.int32)

    def novel_pixels(self, cycle: GameCycle) -> Mask:
        """This method returns the pixels to which a cycle of the other build gives a colour that is not known.

        An actor in motion that has only got to a known place at another time may show any cel there. One that has
        only set off later still has the pose in which it began.
        """
        if cycle.screen in self._screens or cycle.room not in self._colours:
            return np.zeros((HEIGHT, WIDTH), np.bool_)
        novel: Mask = self._colours[cycle.room] >> cycle.pixels & 1 == 0
        for pose in cycle.cast if cycle.cast not in self._casts else ():
            is_on_its_way = pose.is_in_motion and (pose.view, pose.loop, pose.position) in self._places
            if is_on_its_way or str(pose) in self._first_poses:
                novel[pose.pixels] = False
        return novel


def _unmatched_spell(
    cycles: list[GameCycle], others: list[GameCycle], before: list[GameCycle], state_of: Callable[[GameCycle], str]
) -> list[GameCycle]:
    """This function returns some cycles of one build whose state the other build's do not have, even at another time.

    Either the other build never has that state in that room, or the ego takes the same steps there without it.
    """
    known = {(cycle.room, state_of(cycle)) for cycle in (*before, *others)}
    rooms = {cycle.room for cycle in others}
    states_by_place = defaultdict(set)
    for cycle in others:
        states_by_place[_place(cycle)].add(state_of(cycle))
    for (room, state), spell in groupby(cycles, lambda cycle: (cycle.room, state_of(cycle))):
        seen = list(spell)
        if (room, state) in known:
            steps = {_place(cycle): cycle for cycle in seen}
            seen = [cycle for place, cycle in steps.items() if state not in states_by_place.get(place, {state})]
        elif room not in rooms and state in map(state_of, others):  # Only the room differs.
            continue
        if len(seen) >= _SHORTEST_SPELL:
            return seen
    return []


def _place(cycle: GameCycle) -> tuple[int, Point | None]:
    return cycle.room, cycle.ego


def _answers(recording: MoveRecording) -> list[Answer]:
    """This function returns a move's answers, without any that tells how much memory is free."""
    figures = {str(figure) for figure in recording.memory_figures}
    return [
        answer
        for answer in recording.observation.answers
        if figures.isdisjoint(re.findall("[0-9]+", " ".join(answer.texts)))
    ]


def _differences(move: Recordings) -> dict[Aspect, Difference]:
    old, new = move
    return {difference.aspect: difference for difference in differences(old.observation, new.observation)}


def _ending_in_words(recording: MoveRecording) -> str:
    if isinstance(recording.error, Crash):
        return f"{recording.ending} ({recording.error.reason})"
    return f"{recording.ending} ({recording.error})" if recording.error else recording.ending


def _in_order(build: Build, its_own: T, the_others: T) -> tuple[T, T]:
    """This function puts something of one build, and the same of the other, into a pair with the old one first."""
    return (its_own, the_others) if build is Build.OLD else (the_others, its_own)
