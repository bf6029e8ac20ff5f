"""This module writes what the author has played as the lines of a scene, with an assertion for all that the game said.

There are two ways to write it. `readable_lines` tells the play as a player would: keys become `(Say "take can")`, and
steering becomes a walk to wherever the next thing happened. Such a scene is easy to read and survives small changes to
the game, but it does not keep the play's timing. `exact_lines` repeats every key and click on its own tick, for play
that depends on timing or on Random.

Both work from one list of events, in the order in which they happened: the author's actions from the input log, the
dialogs and sentences from the transcript, and the moments at which the room changed or the game took control.
"""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from sci0.authoring.tester.timeline import PlayerState, Timeline, WaitingFor
from sci0.driver.actions import Action, Dismiss, MouseButton, MoveActor, Press, Say, Type, Wait, WalkTo, WalkToEdge
from sci0.driver.input_log import InputLog
from sci0.driver.reach import Edge, RoomEdges
from sci0.driver.transcript import Dialog, Sentence
from sci0.formats.keys import DIRECTIONS, KeyCode, key_code
from sci0.formats.source import quote
from sci0.graphics.planes import Point
from sci0.kernel.clock import TICKS_A_SECOND

_REACTION_TICKS = TICKS_A_SECOND // 2  # a game acts on a key or a click within this time
_PATIENCE_TICKS = 10 * TICKS_A_SECOND  # a scene waits for something at least this long, and for a multiple of it
_NO_SAID_CLAIMS_IT = "; No Said claims that sentence, so the game may have picked this answer at random."

_tick_of = attrgetter("tick")


@dataclass(frozen=True)
class _TimedAction:
    """This is an action of the author's, with the state in which it found the game."""

    tick: int
    action: Action
    state: PlayerState


@dataclass(frozen=True)
class _RoomChange:
    """This event records the tick on which the ego arrived in another room."""

    tick: int
    room: int


@dataclass(frozen=True)
class _HandsOff:
    """This event records the tick on which the game took control away from the player."""

    tick: int


_PlayEvent = _TimedAction | Dialog | Sentence | _RoomChange | _HandsOff


class Playthrough:
    """A playthrough is what happened on a time line between the start of the author's play and the tick on view."""

    def __init__(self, timeline: Timeline) -> None:
        self.running = timeline.running
        self.first_tick = timeline.first_tick
        self.last_tick = timeline.now
        self.crashed = timeline.crash is not None
        self._changes = timeline.state_changes[: bisect_right(timeline.state_changes, timeline.now, key=_tick_of)]
        entries = self.running.transcript.entries[timeline.first_transcript_entry :]
        self.sentences = [entry for entry in entries if isinstance(entry, Sentence)]

        # The sort keeps this order within a tick: the game runs, its state is noted, and then the author acts.
        events: list[_PlayEvent] = [*entries]
        for (_, before), (tick, after) in pairwise(self._changes):
            if after.room != before.room:
                events.append(_RoomChange(tick, after.room))
            elif before.position and not after.position:
                events.append(_HandsOff(tick))
        for tick, action in timeline.played_log.timed(self.first_tick):
            if action.scene_line(self.running):
                events.append(_TimedAction(tick, action, self.state_at(tick)))
        self.events = _with_runs_joined(sorted(events, key=_tick_of))

    def state_at(self, tick: int) -> PlayerState:
        """This method returns the player's state at the end of a tick."""
        if not self._changes:  # the game crashed as it started
            return PlayerState(0, None, False, WaitingFor.NOTHING)
        count = bisect_right(self._changes, tick, key=_tick_of)
        return self._changes[max(count - 1, 0)].state

    def next_step(self, tick: int) -> Point | None:
        """This method returns where the ego's next step would take it, judging by its last step before a tick."""
        now = self.state_at(tick)
        count = bisect_right(self._changes, tick, key=_tick_of)
        before = next((state for _, state in reversed(self._changes[:count]) if state.position != now.position), None)
        if not (now.position and before and before.position and before.room == now.room):
            return None
        return 2 * now.position[0] - before.position[0], 2 * now.position[1] - before.position[1]


def _with_runs_joined(events: list[_PlayEvent]) -> list[_PlayEvent]:
    """This function merges runs of small actions into single ones.

    The characters typed in an edit field become one action, and so do the moves of one drag in a paused game.
    """
    joined: list[_PlayEvent] = []
    for event in events:
        last = joined[-1] if joined else None
        character = _character_typed_in_field(event)
        if character and isinstance(last, _TimedAction) and isinstance(last.action, Type):
            joined[-1] = replace(last, action=Type(last.action.text + character))
        elif character and isinstance(event, _TimedAction):
            joined.append(replace(event, action=Type(character)))
        elif last and last.tick == event.tick and _continues_drag(last, event):
            joined[-1] = event
        else:
            joined.append(event)
    return joined


def _character_typed_in_field(event: _PlayEvent) -> str:
    match event:
        case _TimedAction(_, Press() as press, PlayerState(waiting_for=WaitingFor.CHOICE)):
            return press.character
    return ""


def _continues_drag(last: _PlayEvent | None, event: _PlayEvent) -> bool:
    match last, event:
        case _TimedAction(_, MoveActor(moved_before)), _TimedAction(_, MoveActor(moved)):
            return moved == moved_before
    return False


def in_room(number: int) -> str:
    """This function returns a scene's condition that the game is in a room."""
    return f"(== (CurrentRoom) {number})"


def _printed(dialog: Dialog) -> str:
    """This function returns a scene's condition that the last dialog has this whole text, title and buttons."""
    texts = [dialog.text, dialog.title] if dialog.title.strip() else [dialog.text]
    printed = f"(Printed {' '.join(quote(' '.join(text.split())) for text in texts)})"
    return f"(and {printed} (== (Buttons) {quote('|'.join(dialog.buttons))}))" if dialog.buttons else printed


def exact_lines(play: Playthrough) -> list[str]:
    """This function writes every key and click on the tick on which the author made it."""
    lines: list[str] = []
    actions = InputLog()
    now = play.first_tick
    for event, following in pairwise([*play.events, None]):
        assert event is not None
        if event.tick > now:
            actions.append(Wait(event.tick - now))
            now = event.tick
        if isinstance(event, _TimedAction):
            actions.append(event.action)
        elif condition := _exact_condition(event, following):
            lines += [*actions.scene_lines(play.running), f"(Assert {condition})"]
            actions = InputLog()
    actions.append(Wait(play.last_tick - now))
    return lines + actions.scene_lines(play.running)


def _exact_condition(event: _PlayEvent, following: _PlayEvent | None) -> str:
    """This function returns what a scene can assert of an event at the end of its tick, or "" if there is nothing."""
    if isinstance(event, _RoomChange):
        return in_room(event.room)
    if not (isinstance(event, Dialog) and event.text.strip()):
        return ""
    is_gone_already = isinstance(following, Dialog | Sentence) and following.tick == event.tick
    return "" if is_gone_already else _printed(event)


def readable_lines(play: Playthrough, unclaimed_answers: Mapping[Sentence, Dialog] | None) -> list[str]:
    """This function writes the play as sentences, walks and assertions.

    Many games answer a sentence that no Said claims with one of several rebuffs, picked at random. The readable scene
    has its own timing, so it may get another rebuff than the author got. `unclaimed_answers` holds the answers that the
    scene does get. To learn them, play the scene that this function writes for None, which accepts any answer.
    """
    writer = _ReadableWriter(play, unclaimed_answers)
    for event, following in pairwise([*_without_typing(play.events), None]):
        if event and not (following and _continues_drag(event, following)):  # only the end of a drag matters
            writer.write(event)
    writer.finish()
    return writer.lines


class _ReadableWriter:
    """The writer turns one event after another into lines.

    It writes nothing for a key or click that steers the ego until it knows what came of the steering. If the ego just
    stopped somewhere, that is a WalkTo. If the ego set something off, as by walking through a door, the scene must take
    the same steps: it walks to where the ego was last steered, and repeats that key or click.
    """

    def __init__(self, play: Playthrough, unclaimed_answers: Mapping[Sentence, Dialog] | None) -> None:
        self.lines: list[str] = []
        self._play = play
        self._unclaimed_answers = unclaimed_answers
        self._last_line_tick = play.first_tick
        self._last_event: _PlayEvent | None = None
        self._last_printed = ""  # the condition that was written for the last dialog
        self._must_dismiss = False  # a dialog is open that only wants to be closed
        self._steering: _TimedAction | None = None  # the key or click that the ego is following
        self._steering_is_written = False
        self._position = play.state_at(play.first_tick).position  # where the lines so far leave the ego, if known

    def write(self, event: _PlayEvent) -> None:
        match event:
            case _TimedAction() if self._steers(event):
                self._steering = event
                self._steering_is_written = False
            case _TimedAction(_, Press() | MouseButton(), PlayerState(waiting_for=WaitingFor.DISMISSAL)):
                pass  # the dialog is dismissed just before the next line
            case _TimedAction():
                self._write_action(event)
            case Sentence():
                self._write_walk(event.tick)
                self._dismiss_all()
                self._add(Say(event.text.strip()), event.tick)
                self._last_printed = ""
            case Dialog() if event.text.strip():
                self._write_dialog(event)
            case _RoomChange():
                self._write_interrupted_walk(event.tick)
                self._dismiss_all()
                self._wait_until(in_room(event.room), event.tick)
                self._position = self._play.state_at(event.tick).position
            case _HandsOff():
                if self._write_interrupted_walk(event.tick):
                    self._wait_until("(not (HasControl))", event.tick)
                self._steering = None
                self._position = None
                return
        self._last_event = event

    def finish(self) -> None:
        """This method writes the end of the play. A dialog that is still open is left open for the snapshot."""
        play = self._play
        if play.crashed:
            self._write_interrupted_walk(play.last_tick)
            self._dismiss_all()
            self._add(Wait(play.last_tick - self._last_line_tick + _PATIENCE_TICKS), play.last_tick)
            return
        self._write_walk(play.last_tick)
        if not play.running.busy:
            self._dismiss_all()

    def _add(self, line: Action | str, tick: int) -> None:
        self.lines.append(line if isinstance(line, str) else line.scene_line(self._play.running))
        self._last_line_tick = tick

    def _wait_until(self, condition: str, tick: int) -> None:
        """This method writes a WaitUntil for a condition that came true on a tick of the author's game.

        The scene is allowed twice as long as the author's game took, rounded up.
        """
        ticks = 2 * (tick - self._last_line_tick)
        self._add(f"(WaitUntil {condition} {(ticks // _PATIENCE_TICKS + 1) * _PATIENCE_TICKS})", tick)

    def _write_action(self, event: _TimedAction) -> None:
        action = event.action
        is_in_dialog = event.state.waiting_for is not WaitingFor.NOTHING
        self._write_walk(event.tick)
        if isinstance(action, Press | MouseButton) and not is_in_dialog:
            self._dismiss_all()
        if isinstance(action, MoveActor):
            self._position = None
        self._add(action, event.tick)
        if isinstance(action, MouseButton) or (isinstance(action, Press) and not is_in_dialog):
            self._add(Wait(_REACTION_TICKS), event.tick)

    # Dialogs

    def _write_dialog(self, dialog: Dialog) -> None:
        last = self._last_event
        answered = last if isinstance(last, Sentence) and dialog.tick - last.tick <= _REACTION_TICKS else None
        if not answered:
            self._write_interrupted_walk(dialog.tick)
        if self._must_dismiss:
            self._add(Dismiss(1), self._last_line_tick)
        condition = _printed(dialog)
        if answered and not answered.claimed:
            condition = self._write_unclaimed_answer(answered, dialog)
        elif answered or dialog.tick <= self._play.first_tick:
            self._add(f"(Assert {condition})", dialog.tick)
        elif condition == self._last_printed:
            self._wait_until(f"(and (DialogOpen) {condition})", dialog.tick)
        else:
            self._wait_until(condition, dialog.tick)
        self._last_printed = condition
        self._must_dismiss = not dialog.asks

    def _write_unclaimed_answer(self, sentence: Sentence, seen: Dialog) -> str:
        """This method writes an Assert for the answer to a sentence that no Said claimed, and returns its condition.

        It asserts the answer that the scene gets, which may not be the one that the author has `seen`.
        """
        if self._unclaimed_answers is None:
            condition = "(DialogOpen)"
        else:
            condition = _printed(self._unclaimed_answers.get(sentence, seen))
            if condition != _printed(seen):
                self._add(_NO_SAID_CLAIMS_IT, seen.tick)
        self._add(f"(Assert {condition})", seen.tick)
        return condition

    def _dismiss_all(self) -> None:
        """This method writes a Dismiss for the open dialog, if one is due, and asserts that it closes just one.

        Dismiss closes every dialog in a row, and a dialog that is later added to the game must fail the test.
        """
        if self._must_dismiss:
            dismiss = Dismiss().scene_line(self._play.running)
            self._add(f'(Assert (== {dismiss} 1) "no other dialog follows")', self._last_line_tick)
        self._must_dismiss = False

    # Walking

    def _steers(self, event: _TimedAction) -> bool:
        """This method says whether a key or a click of the author's steered the ego.

        An arrow key steers the ego whenever the player has control. A plain click does if the ego then moves.
        """
        action, state = event.action, event.state
        if state.waiting_for is not WaitingFor.NOTHING or state.position is None:
            return False
        if isinstance(action, Press):
            return key_code(action.key) in DIRECTIONS
        if not isinstance(action, MouseButton) or action.modifiers:
            return False
        later_states = (self._play.state_at(event.tick + ticks) for ticks in range(1, _REACTION_TICKS))
        return any(later.position not in (None, state.position) for later in later_states)

    def _walk_to(self, position: Point | None, tick: int) -> None:
        if position and position != self._position:
            self._dismiss_all()
            self._add(WalkTo(*position), tick)
            self._position = position

    def _write_walk(self, tick: int) -> None:
        """This method writes the walk to where the ego is at a tick, if the author has steered it there."""
        if not self._steering:
            return
        state = self._play.state_at(tick)
        self._walk_to(state.position, tick)
        # The scene's ego stops here. If the author's walked on, the same key or click may be needed again.
        self._steering = replace(self._steering, tick=tick, state=state) if state.is_walking else None
        self._steering_is_written = False

    def _write_interrupted_walk(self, tick: int) -> bool:
        """This method writes the walk up to something that the game did, and returns whether the ego was under way."""
        steering = self._steering
        if not steering:
            return False
        if not self._play.state_at(tick - 1).is_walking and tick - steering.tick > _REACTION_TICKS:
            self._write_walk(tick - 1)
            return False
        if not self._steering_is_written:
            if edge := self._edge_crossed(tick):
                self._dismiss_all()
                self._add(WalkToEdge(edge), tick)
            else:
                self._walk_to(steering.state.position, steering.tick)
                self._dismiss_all()
                self._add(steering.action, steering.tick)
        self._steering_is_written = True
        self._position = None
        return True

    def _edge_crossed(self, tick: int) -> Edge | None:
        """This method returns the side or bottom edge that the ego stepped onto in a tick.

        The game acts on that step in the same cycle, so the step itself is never seen. The top edge is the horizon,
        which differs from room to room, so a walk to it is written like a walk through a door.
        """
        step = self._play.next_step(tick - 1)
        if step is None:
            return None
        edge = RoomEdges.of_ego(self._play.running.conventions.edge_margins()).edge_at(*step)
        return None if edge is Edge.TOP else edge


def _without_typing(events: list[_PlayEvent]) -> list[_PlayEvent]:
    """This function drops the keys with which each sentence was typed, since Say does the typing.

    It drops the input line too, if a key opened it. A prompt that the game opened by itself is something that the game
    said, so that stays.
    """
    kept: list[_PlayEvent] = []
    for event in events:
        if isinstance(event, Sentence):
            _drop_typing(kept)
        kept.append(event)
    return kept


def _drop_typing(events: list[_PlayEvent]) -> None:
    """This function takes the typing of one sentence off the end of a list."""
    end = len(events)
    while end and isinstance(events[end - 1], _TimedAction):
        end -= 1
    prompt = events[end - 1] if end else None
    if not (isinstance(prompt, Dialog) and prompt.has_field):
        return
    prompt_index = start = end - 1
    while start and _opens_input_line(events[start - 1], prompt):
        start -= 1
    del events[end if start == prompt_index else start :]


def _opens_input_line(event: _PlayEvent, prompt: Dialog) -> bool:
    if not (isinstance(event, _TimedAction) and isinstance(event.action, Press)):
        return False
    code = key_code(event.action.key)
    closes_a_dialog = event.state.waiting_for is not WaitingFor.NOTHING and code in (KeyCode.ENTER, KeyCode.ESCAPE)
    return code not in DIRECTIONS and not closes_a_dialog and prompt.tick - event.tick <= _REACTION_TICKS
