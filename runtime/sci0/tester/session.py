"""A game that is being played, with its past: checkpoints, and the deeds between them."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from enum import Enum, auto
from operator import attrgetter

from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.playing.ground import Point
from sci0.playing.live import Moment
from sci0.tester.deeds import Deed, Hover, perform
from sci0.tester.repaint import can_repaint, repaint
from sci0.tester.start import Start

MOST_CHECKPOINT_BYTES = 64 << 20
_BETWEEN_CHECKPOINTS = 10 * TICKS_A_SECOND
_LONGEST_UNATTENDED_WAIT = 60 * TICKS_A_SECOND  # where no checkpoint can be taken, as in a menu
_TICK = attrgetter("tick")


class Asking(Enum):
    NOTHING = auto()
    TO_READ = auto()  # a dialog that any key closes
    TO_CHOOSE = auto()  # buttons, a field or a menu


@dataclass(frozen=True, slots=True)
class Done:
    tick: int
    deed: Deed
    asking: Asking


@dataclass(frozen=True, slots=True)
class Footstep:
    """The room, and the hero's last place in it while he was the player's to move. One is noted at each change."""

    tick: int
    room: int
    place: Point | None


@dataclass(frozen=True)
class _Stop:
    tick: int
    moment: Moment
    deeds: int  # how many were done by then
    edition: int
    lowest_heap: int


class Session:
    """After going back, time replays what was done until a new deed takes its place."""

    def __init__(self, start: Start, game: Game) -> None:
        self.start, self.game = start, game
        self.deeds: list[Done] = []
        self.footsteps: list[Footstep] = []
        self._stops: list[_Stop] = []
        self._waiting: list[Deed] = []  # for a transition to end
        self._edition = 0  # counts saves of the game's art
        self._begin()
        self.first = self.last = self.now
        self.first_entry = len(self.live.transcript.entries) - bool(self.live.transcript.modal)
        self._note()

    def _begin(self) -> None:
        self.live, self.trouble, crashed = self.start.begin(self.game)
        self.crash = self.trouble if crashed else None
        self.lowest_heap = self.free_heap
        self._done, self._painted = 0, self._edition
        self.live.machine.watch("DisposeScript", lambda *_: self._sound_the_heap(), early=True)

    @property
    def now(self) -> int:
        return self.live.now

    @property
    def free_heap(self) -> int:
        with suppress(Sci0Error):  # the heap is damaged
            return self.live.free_heap
        return 0

    @property
    def over(self) -> bool:
        return bool(self.crash) or self.live.machine.quit

    @property
    def replaying(self) -> bool:
        return self.now < self.last

    @property
    def resting(self) -> bool:
        """Whether the clock is held until the next deed, so that an open menu leaves no long stretch to replay."""
        latest = max(each[-1].tick if each else self.first for each in (self._stops, self.deeds))
        return self.now - latest > _LONGEST_UNATTENDED_WAIT and self.live.busy

    def do(self, deed: Deed) -> None:
        if self.over or (isinstance(deed, Hover) and (self.replaying or self.live.machine.mid_tick)):
            return
        self.forget_future()
        last = self.deeds[-1] if self.deeds else None
        if isinstance(deed, Hover) and last and isinstance(last.deed, Hover) and last.tick == self.now:
            self.deeds[-1] = replace(last, deed=deed)  # some mice report a thousand times a second
            perform(deed, self.live)
            return
        self._waiting.append(deed)
        self._catch_up()

    def forget_future(self) -> None:
        if self.replaying:
            self.last, self.deeds = self.now, self.deeds[: self._done]
            self.footsteps = self.footsteps[: bisect_right(self.footsteps, self.now, key=_TICK)]
            self._stops = self._stops[: bisect_right(self._stops, self.now, key=_TICK)]

    def until_now(self) -> "Session":
        """The same game without its future, to be read and not played."""
        past = copy(self)
        past.forget_future()
        return past

    def tick(self) -> None:
        if self.over or self.resting:
            return
        self._advance()
        if self.now >= self.last:
            self.last = self.now
            self._note()

    def _advance(self) -> None:
        try:
            self.live.machine.tick()
            self._sound_the_heap()
        except Sci0Error as crash:
            self.crash = crash
        self._catch_up()

    def _sound_the_heap(self) -> None:
        self.lowest_heap = min(self.lowest_heap, self.free_heap)

    def _catch_up(self) -> None:
        """Whatever comes from outside comes between two ticks."""
        if self.over or self.live.machine.mid_tick:
            return
        try:
            if self._painted != self._edition and can_repaint(self.live):
                self._painted = self._edition
                repaint(self.live)
            self.deeds += [Done(self.now, deed, self._asking()) for deed in self._waiting]
            self._waiting = []
            while self._done < len(self.deeds) and self.deeds[self._done].tick <= self.now:
                self._done += 1
                perform(self.deeds[self._done - 1].deed, self.live)
        except Sci0Error as crash:
            self.crash = crash

    def _asking(self) -> Asking:
        modal = self.live.transcript.modal
        if modal and not (modal.buttons or modal.has_field):
            return Asking.TO_READ
        return Asking.TO_CHOOSE if self.live.busy else Asking.NOTHING

    def _note(self) -> None:
        live, last = self.live, self.footsteps[-1] if self.footsteps else None
        if self.over or live.machine.mid_tick:
            return
        room, hero = live.room_number, live.hero
        place = (hero["x"], hero["y"]) if hero and live.has_control else None
        if not last or last.room != room or place not in (None, last.place):
            self.footsteps.append(Footstep(self.now, room, place))
        if not self._stops or self.now - self._stops[-1].tick >= _BETWEEN_CHECKPOINTS:
            self._stop()

    def _stop(self) -> None:
        if moment := self.live.moment():
            self._stops.append(_Stop(self.now, moment, self._done, self._painted, self.lowest_heap))
            if sum(stop.moment.checkpoint.size for stop in self._stops) > MOST_CHECKPOINT_BYTES:
                stops = self._stops
                del stops[min(range(1, len(stops) - 1), key=lambda at: stops[at + 1].tick - stops[at - 1].tick)]

    def go_to(self, tick: int) -> None:
        """Any tick from `first` to `last`."""
        tick = min(max(tick, self.first), self.last)
        stops = bisect_right(self._stops, tick, key=_TICK)
        if self.over or not (self._stops[stops - 1].tick if stops else self.first) <= self.now <= tick:
            self._go_back(self._stops[stops - 1] if stops else None)
        self._run_to(tick)

    def _run_to(self, tick: int) -> None:
        while not self.over and (self.now < tick or self.live.machine.mid_tick):
            self._advance()

    def _go_back(self, stop: _Stop | None) -> None:
        self._waiting = []
        if stop:
            self.live.go_back(stop.moment)
            self.crash, self._done, self._painted, self.lowest_heap = None, stop.deeds, stop.edition, stop.lowest_heap
        else:  # it began where no checkpoint can be taken, and those that follow fit only the old machine
            self._begin()
            self._stops = []
        self._catch_up()

    def use_game(self, game: Game, art_changed: bool, words_changed: bool) -> None:
        """New art is painted in. For new words or letters in an open dialog, the game opens it again."""
        self.game, self._edition = game, self._edition + art_changed
        self.live.machine.use_game(game)
        dialogs = self.live.transcript.open_dialogs
        if words_changed and dialogs and not dialogs[0].has_field:
            opened = max(dialogs[0].tick, self.first)
            stops = bisect_left(self._stops, dialogs[0].tick, key=_TICK)
            self._go_back(self._stops[stops - 1] if stops else None)
            self._run_to(opened)
            self.forget_future()
        self._catch_up()
        if not self.replaying:
            self._stop()  # what came before may replay differently now
