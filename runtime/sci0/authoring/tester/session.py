"""A game that is being played, with its past: checkpoints, and the deeds between them."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from sci0.authoring.tester.deeds import Deed, Hover, perform
from sci0.authoring.tester.past import TICK, Asking, Done, Footstep, Past
from sci0.authoring.tester.repaint import can_repaint, repaint
from sci0.authoring.tester.start import Beginning, Start
from sci0.driver.running_game import GameCheckpoint
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.kernel.clock import TICKS_A_SECOND

MOST_CHECKPOINT_BYTES = 16 << 20
_BETWEEN_CHECKPOINTS = 10 * TICKS_A_SECOND
_LONGEST_UNATTENDED_WAIT = 60 * TICKS_A_SECOND  # where no checkpoint can be taken, as in a menu


@dataclass(frozen=True)
class _Stop:
    tick: int
    moment: GameCheckpoint
    deeds: int  # how many were done by then
    edition: int
    lowest_heap: int


class Session:
    """After going back, time replays what was done until a new deed takes its place."""

    def __init__(self, origin: Start | Past, game: Game) -> None:
        self.past, self.game = origin if isinstance(origin, Past) else Past(origin), game
        self._stops: list[_Stop] = []
        self._waiting: list[Deed] = []  # for a transition to end
        self._edition = 0  # counts saves of the game's art
        self._begin()
        if isinstance(origin, Start):
            while not self._beginning.ended:
                self.past.scene_ticks.append(self.now)
                self._play_scene()
            self.past.first = self.past.last = self.now
            self.past.first_entry = len(self.live.transcript.entries) - bool(self.live.transcript.modal)
            self._note()
        self._catch_up()

    def _begin(self) -> None:
        self._beginning = Beginning(self.past.start, self.game)
        self.live, self._done, self._painted = self._beginning.live, 0, self._edition
        self.lowest_heap = self.free_heap
        self.live.machine.watch("DisposeScript", lambda *_: self._sound_the_heap(), early=True)
        self._follow_scene()

    def _play_scene(self) -> None:
        self._beginning.tick()
        self._follow_scene()

    def _follow_scene(self) -> None:
        beginning = self._beginning
        self.trouble, self.crash = beginning.trouble, beginning.trouble if beginning.crashed else None
        if self.past.cut_in and self.now >= self.past.first:
            beginning.end()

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
        return self.now < self.past.last or self.past.followed

    @property
    def resting(self) -> bool:
        """Whether the clock is held until the next deed, so that an open menu leaves no long stretch to replay."""
        latest = max(each[-1].tick if each else self.past.first for each in (self._stops, self.past.deeds))
        return self.now - latest > _LONGEST_UNATTENDED_WAIT and self.live.busy

    def do(self, deed: Deed) -> None:
        if self.over or (isinstance(deed, Hover) and (self.replaying or self.live.machine.mid_tick)):
            return
        self.forget_future()
        last = self.past.deeds[-1] if self.past.deeds else None
        if isinstance(deed, Hover) and last and isinstance(last.deed, Hover) and last.tick == self.now:
            self.past.deeds[-1] = replace(last, deed=deed)  # some mice report a thousand times a second
            perform(deed, self.live)
            return
        self._waiting.append(deed)
        self._catch_up()

    def forget_future(self) -> None:
        if self.replaying:
            self.past.end_at(self.now, self._done)
            self._stops = self._stops[: bisect_right(self._stops, self.now, key=TICK)]
            self._beginning.end()

    def until_now(self) -> "Session":
        """The same game without its future, to be read and not played."""
        session = copy(self)
        session.past = copy(self.past)
        session.past.end_at(self.now, self._done)
        return session

    def tick(self) -> None:
        if self.over or self.resting:
            return
        self._advance()
        if self.now >= self.past.last and self._beginning.ended:
            self.past.last = self.now
            self._note()

    def _advance(self) -> None:
        try:
            self.live.machine.tick() if self._beginning.ended else self._play_scene()
            self._sound_the_heap()
        except Sci0Error as crash:
            self.crash = crash
        self._catch_up()
        self._stop_if_due()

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
            self.past.deeds += [Done(self.now, deed, self._asking()) for deed in self._waiting]
            self._waiting = []
            while self._done < len(self.past.deeds) and self.past.deeds[self._done].tick <= self.now:
                self._done += 1
                perform(self.past.deeds[self._done - 1].deed, self.live)
        except Sci0Error as crash:
            self.crash = crash

    def _asking(self) -> Asking:
        modal = self.live.transcript.modal
        if modal and not modal.asks:
            return Asking.TO_READ
        return Asking.TO_CHOOSE if self.live.busy else Asking.NOTHING

    def _note(self) -> None:
        live, last = self.live, self.past.footsteps[-1] if self.past.footsteps else None
        if self.over or live.machine.mid_tick:
            return
        room, hero = live.room_number, live.ego
        place = (hero["x"], hero["y"]) if hero and live.has_control else None
        if not last or last.room != room or place not in (None, last.place):
            self.past.footsteps.append(Footstep(self.now, room, place))
        self._stop_if_due()

    def _stop_if_due(self) -> None:
        """A scene cannot be taken up half way, so it has no checkpoints."""
        due = not self._stops or self.now - self._stops[-1].tick >= _BETWEEN_CHECKPOINTS
        if due and self._beginning.ended and not self.over:
            self._stop()

    def _stop(self) -> None:
        if moment := self.live.checkpoint():
            self._stops.append(_Stop(self.now, moment, self._done, self._painted, self.lowest_heap))
            if sum(stop.moment.checkpoint.size for stop in self._stops) > MOST_CHECKPOINT_BYTES:
                stops = self._stops
                del stops[min(range(1, len(stops) - 1), key=lambda at: stops[at + 1].tick - stops[at - 1].tick)]

    def go_to(self, tick: int) -> None:
        tick = self.past.nearest(tick)
        stops = bisect_right(self._stops, tick, key=TICK)
        if self.over or not (self._stops[stops - 1].tick if stops else self.past.earliest) <= self.now <= tick:
            self._go_back(self._stops[stops - 1] if stops else None)
        self._run_to(tick)

    def _run_to(self, tick: int) -> None:
        while not self.over and (self.now < tick or self.live.machine.mid_tick):
            self._advance()

    def _go_back(self, stop: _Stop | None) -> None:
        self._waiting = []
        if stop:
            self.live.rewind(stop.moment)
            self.crash, self._done, self._painted, self.lowest_heap = None, stop.deeds, stop.edition, stop.lowest_heap
        else:  # no checkpoint is so early, and those that follow fit only the old machine
            self._begin()
            self._stops = []
        self._catch_up()

    def use_game(self, game: Game, art_changed: bool, words_changed: bool) -> None:
        """New art is painted in. For new words or letters in an open dialog, the game opens it again."""
        self.game, self._edition = game, self._edition + art_changed
        self.live.machine.use_game(game)
        dialogs = self.live.transcript.open_dialogs
        if words_changed and dialogs and not dialogs[0].has_field and self._beginning.ended:
            opened = max(dialogs[0].tick, self.past.first)
            stops = bisect_left(self._stops, dialogs[0].tick, key=TICK)
            self._go_back(self._stops[stops - 1] if stops else None)
            self._run_to(opened)
            self.forget_future()
        self._catch_up()
        if not self.replaying:
            self._stop()  # what came before may replay differently now
