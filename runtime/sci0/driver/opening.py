"""Getting past a game's title and opening, by trying what a player in a hurry would.

The opening is played and not jumped over, as it sets the speed, the menus and the hero's view.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from sci0.driver.running_game import RunningGame
from sci0.driver.talking import close_dialog
from sci0.errors import Sci0Error
from sci0.formats.keys import Key
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.kernel.sprite import HIDDEN, HIDE

HERO_NAME = "Hero"  # for a game that asks
_MOST_ROOMS, _MOST_CLICKS = 12, 8
_PAUSE, _SHORT_TRY, _LONG_TRY = TICKS_A_SECOND // 2, 3 * TICKS_A_SECOND, 180 * TICKS_A_SECOND
_STEADY_CYCLES = 4


def gates(live: RunningGame) -> list[int]:
    """The globals with which a game turns input off, beside User's own switches.

    They start as 0, and the methods that take input test them and do nothing else with them.
    """
    tested, used = set[int](), set[int]()
    users = ((live.user, "doit"), (live.user, "handleEvent"), (live.ego, "handleEvent"), (live.game_object, "doit"))
    switches = [live.outline.selector_numbers.get(name) for name in ("canControl", "canInput")]
    for target, selector in users:
        for code in live.code_of(target, selector):
            for at, each in enumerate(code):
                if each.opcode.name not in ("lag", "lsg", "sag"):
                    continue
                after = code[at + 1 : at + 3]
                is_test = each.opcode.name == "lag" and after[0].opcode.name in ("not", "bt", "bnt")
                # Of what the game does in each cycle, only its turning User off counts.
                if target != live.game_object or any(it.operands[:1] == (n,) for it in after for n in switches):
                    (tested if is_test else used).add(each.operands[0])
    first = live.globals.first_values
    return sorted(number for number in tested - used if first[number : number + 1] == (0,))


def in_play(live: RunningGame, shut_by: list[int]) -> bool:
    """Whether the hero is to be seen, and obeys."""
    return live.has_control and not live.busy and not any(live.globals[gate] for gate in shut_by) and is_shown(live)


def is_shown(live: RunningGame) -> bool:
    hero = live.ego
    return bool(hero and not hero.get("signal") & (HIDE | HIDDEN) and hero in live.cast)


def skip_opening(live: RunningGame, room: int | None = None) -> bool:
    """Play on until the hero is in play, or as far as anything leads. Returns whether he is.

    `room` is the answer for a game that insists on a number, as those do that ask a developer where to start.
    """
    opening, disk = _Opening(live, room), live.machine.disk
    folder, disk.folder = disk.folder, None  # what is tried and taken back must leave no files
    try:
        for _ in range(_MOST_ROOMS):
            if opening.over or not opening.advance():
                break
    finally:
        disk.folder = folder
    return opening.over


class _Opening:
    def __init__(self, live: RunningGame, room: int | None) -> None:
        self.live, self.room, self.gates = live, room, gates(live)
        self.seen = {live.room_number}
        self.over = in_play(live, self.gates)

    def advance(self) -> bool:
        """Try each thing in turn, and keep the first that leads to another room or to play."""
        live = self.live
        live.finish(live.until(lambda: live.machine.resumable, _PAUSE))
        start = live.checkpoint()
        for nudge, ticks in self._nudges():
            with suppress(Sci0Error):
                if live.finish(self._try(nudge, ticks)):
                    self.seen.add(live.room_number)
                    return True
            if start:
                live.rewind(start)
        return False

    def _nudges(self) -> Iterator[tuple[Callable[[], None], int]]:
        live = self.live
        for key in (Key.ENTER, Key.ESCAPE, Key.SPACE):
            yield partial(live.press, key), _SHORT_TRY
        places = [PICTURE_RECT.centre, *(each.now_seen.centre for each in live.cast)]
        for place in islice((place for place in places if PICTURE_RECT.contains(*place)), _MOST_CLICKS):
            yield partial(live.click, *place), _SHORT_TRY
        yield partial(live.press, Key.ENTER), _LONG_TRY

    def _try(self, nudge: Callable[[], None], ticks: int) -> Waiting[bool]:
        """Time spent in dialogs is allowed for, so that a row of them does not end the try."""
        live, asked = self.live, list[str]()
        end, next_nudge, unsteady = live.now + ticks, live.now + _PAUSE // 2, live.cycles
        while live.now < end and not live.machine.quit:
            if not in_play(live, self.gates):
                unsteady = live.cycles
            elif live.cycles - unsteady >= _STEADY_CYCLES:
                self.over = True
                return True
            if live.room_number not in self.seen:
                live.machine.kernel.events.queue.clear()
                return True
            if live.busy:
                end += yield from self._answer(asked)
                yield 1
                continue
            if live.now >= next_nudge and unsteady == live.cycles and not live.machine.kernel.events.queue:
                nudge()
                next_nudge = live.now + _PAUSE
            due = min(next_nudge, end) if next_nudge > live.now else end
            yield min(1 + live.machine.idle_ticks, due - live.now)  # nothing that is looked at changes before then
        return False

    def _answer(self, asked: list[str]) -> Waiting[int]:
        """Returns how much more time the try deserves."""
        live, modal = self.live, self.live.transcript.modal
        text = modal.text if modal else ""
        live.machine.kernel.events.queue.clear()
        if modal and modal.has_field and text in asked:
            unseen = (room for room in (self.room, *live.outline.rooms) if room and room not in self.seen)
            live.press("Ctrl+C", *str(next(unseen, 1)))
        elif modal and modal.has_field:
            live.press("Ctrl+C", *HERO_NAME)
        yield from close_dialog(live, Key.ENTER if modal else Key.ESCAPE)
        asked.append(text)
        return _SHORT_TRY // 2 if asked.count(text) == 1 and len(asked) < 50 else 0
