"""This module gets past a game's title and opening, by trying what a player in a hurry would try.

The opening is played rather than jumped over, because it sets the speed, the menus and the ego's view. In each room of
the opening, one key or click after another is repeated for a while. If that leads to a new room, or to an ego that the
player can walk, it is kept. Otherwise the game is rewound and the next one is tried. `opening_memory.py`
spares the room tester the tries that have failed before.
"""

from collections.abc import Callable, Iterator
from functools import partial

from sci0.analysis.conventions import MENU_BAR_NAME, STATUS_LINE_NAME
from sci0.driver.dialogs import CLEAR_FIELD, close_dialog
from sci0.driver.opening_memory import OpeningMemory
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.errors import Sci0Error
from sci0.formats.keys import KeyCode
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.pmachine.crash import Crash

_PLAYER_NAME = "Hero"  # for a game that asks for one
_MOST_ROOMS = 12  # The search gives up after this many rooms.
_MOST_CLICKS = 8  # different positions that are tried in one room
_MOST_DIALOGS = 50  # A try gets more time for each new dialog, up to this many.
_REPEAT_TICKS = TICKS_A_SECOND // 2  # between two presses of the key that is being tried
_SHORT_TRY = 3 * TICKS_A_SECOND  # for which each key or click is tried at first
_LONG_TRY = 180 * TICKS_A_SECOND  # for an opening that cannot be skipped
_STEADY_CYCLES = 4  # game cycles for which the ego must stay in play


def skip_opening(running: RunningGame, room: int | None = None) -> Crash | None:
    """This function plays on until the ego is in play, or as far as anything leads. A second call does nothing.

    `room` is where the player is headed. It is the answer for a game that asks a developer which room to start in. If
    nothing led on from some room, and the game crashed when something was tried there, this returns that crash.
    """
    if running.past_opening:
        return None
    presets = {number: running.globals[number] for number in running.preset_globals - {*running.room_globals}}
    opening = _OpeningSearch(running, room)
    disk = running.machine.disk
    folder = disk.folder
    disk.folder = None  # a try that is rewound must leave no files behind
    try:
        for _ in range(_MOST_ROOMS):
            if opening.is_over or not opening.advance():
                break
    finally:
        disk.folder = folder
    if not opening.is_over:
        _show_menu_bar(running)
    for number, value in presets.items():
        running.globals[number] = value
    running.past_opening = True
    running.transcript.restart_count()
    return opening.crash


def _show_menu_bar(running: RunningGame) -> None:
    """This function turns the menu bar and the status line on.

    The template games' title rooms turn them off, and leave it to the next room to turn them on again.
    """
    if bar := running.named(MENU_BAR_NAME):
        bar.send_if_known("draw")
        bar.send_if_known("state", 1)
    if status_line := running.named(STATUS_LINE_NAME):
        status_line.send_if_known("enable")


class _OpeningSearch:
    """An _OpeningSearch is the state of the search through one game's opening."""

    def __init__(self, running: RunningGame, room: int | None) -> None:
        self.running = running
        self.wanted_room = room
        self.input_gates = running.conventions.input_gates
        self.rooms_seen = {running.room_number}
        self.is_over = self._ego_is_in_play()
        self.crash: Crash | None = None  # the first crash since the last try that worked
        self.typed_a_room = False  # If this try has typed a room's number, a crash may be our fault.
        self.room_named: int | None = None  # the number that any try in this room of the opening has typed

    def _ego_is_in_play(self) -> bool:
        """The ego is in play when it is on the screen and the player can walk it."""
        running = self.running
        if not running.has_control or running.busy:
            return False
        return not any(running.globals[gate] for gate in self.input_gates) and running.ego_is_shown

    def advance(self) -> bool:
        """This method keeps the first input that leads to a new room or to play, and says if there was one."""
        running = self.running
        running.finish(running.until(lambda: running.machine.resumable, _REPEAT_TICKS))
        start = running.checkpoint(with_hunk_contents=True)  # A try that fails must leave no trace.
        inputs = list(self._inputs())
        memory = self._memory(start)
        failures = known_failures = memory.failures(self._room_to_ask_for) if memory else 0
        self.room_named = None
        for give_input, ticks in inputs[known_failures:]:
            if self._leads_on(give_input, ticks):
                break
            failures += 1
            if start:
                running.rewind(start)
        if memory and failures and not known_failures and not self.crash:
            memory.remember(failures, self.room_named)
        return failures < len(inputs)

    def _memory(self, start: GameCheckpoint | None) -> OpeningMemory | None:
        """A hook on instructions would notice that tries are left out, so a game that has one goes without a memory."""
        running = self.running
        if not (start and running.remembers_opening) or running.hooks.is_watching:
            return None
        context = (sorted(self.rooms_seen), sorted(self.input_gates), running.room_globals)
        return OpeningMemory(running, start, context)

    def _leads_on(self, give_input: Callable[[], None], ticks: int) -> bool:
        """This method plays one try, and says whether it led to a new room or to play."""
        running = self.running
        self.typed_a_room = False
        try:
            if running.finish(self._try(give_input, ticks)):
                self.rooms_seen.add(running.room_number)
                self.crash = None
                return True
        except Sci0Error as error:
            if isinstance(error, Crash) and self.crash is None and not self.typed_a_room:
                self.crash = error
        return False

    def _inputs(self) -> Iterator[tuple[Callable[[], None], int]]:
        """This method yields each key or click to try, with the number of ticks for which to keep trying it."""
        running = self.running
        for key in (KeyCode.ENTER, KeyCode.ESCAPE, KeyCode.SPACE):
            yield partial(running.press, key), _SHORT_TRY
        centres = [PICTURE_RECT.centre, *(member.now_seen.centre for member in running.cast)]
        for x, y in [centre for centre in centres if PICTURE_RECT.contains(*centre)][:_MOST_CLICKS]:
            yield partial(running.click, x, y), _SHORT_TRY
        yield partial(running.press, KeyCode.ENTER), _LONG_TRY

    def _try(self, give_input: Callable[[], None], ticks: int) -> Waiting[bool]:
        """This method repeats one input and answers any dialogs. It says if that led to a new room or to play."""
        running = self.running
        deadline = running.now + ticks
        next_input = running.now + _REPEAT_TICKS // 2
        in_play_since = running.cycles
        dialogs_seen: list[str] = []
        while running.now < deadline and not running.has_quit:
            if not self._ego_is_in_play():
                in_play_since = running.cycles
            elif running.cycles - in_play_since >= _STEADY_CYCLES:
                self.is_over = True
                return True
            if running.room_number not in self.rooms_seen:
                running.events.queue.clear()
                return True
            if running.busy:
                deadline += yield from self._answer_dialog(dialogs_seen)
                yield 1
                continue
            if running.now >= next_input and in_play_since == running.cycles and not running.events.queue:
                give_input()
                next_input = running.now + _REPEAT_TICKS
            wake = min(next_input, deadline) if next_input > running.now else deadline
            yield min(1 + running.idle_ticks, wake - running.now)  # nothing that is tested here changes before then
        return False

    def _answer_dialog(self, dialogs_seen: list[str]) -> Waiting[int]:
        """This method answers the open dialog, and returns the extra ticks that the try gets if the dialog was a new
        one.

        An edit field gets a name. If the same question comes back, it wanted a number, and gets a room's.
        """
        running = self.running
        modal = running.transcript.modal
        text = modal.text if modal else ""
        is_new = text not in dialogs_seen
        running.events.queue.clear()
        if modal and modal.has_field:
            if not is_new:
                self.typed_a_room = True
                self.room_named = self._room_to_ask_for()
            running.press(CLEAR_FIELD, *(_PLAYER_NAME if is_new else str(self.room_named)))
        yield from close_dialog(running, KeyCode.ENTER if modal else KeyCode.ESCAPE)
        dialogs_seen.append(text)
        return _SHORT_TRY // 2 if is_new and len(dialogs_seen) < _MOST_DIALOGS else 0

    def _room_to_ask_for(self) -> int:
        """This method returns the room to name when a game asks which one to start in."""
        if self.wanted_room and self.wanted_room not in self.rooms_seen:
            return self.wanted_room
        return next((room for room in self.running.conventions.rooms if room and room not in self.rooms_seen), 1)
