"""The real room, in the running game."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from sci0.arrays import Mask
from sci0.authoring.inspect.history import traced
from sci0.authoring.tester.changes import Checksums
from sci0.authoring.tester.deeds import MouseButton, Move, Press
from sci0.authoring.tester.room import Backdrop, Member, Room
from sci0.authoring.tester.session import Session
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.timeline import Timeline
from sci0.driver.floor import Floor
from sci0.driver.ground import spot
from sci0.driver.objects import GameObject
from sci0.driver.resuming import progress_of
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.graphics.drawing import Drawing
from sci0.graphics.planes import Rect
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.kernel import Kernel
from sci0.kernel.sprite import HIDE
from sci0.pmachine.records import HeapSprite

FAST = 8  # times
_LONGEST_STEP = TICKS_A_SECOND  # in a dialog no cycle ever comes


@lru_cache(maxsize=2)
def _drawing(game: Game, number: int, rules: str, palette: int) -> Drawing:
    return traced(game.picture(number), rules, palette).run()


class RunningRoom(Room):
    def __init__(self, game: Game, start: Start) -> None:
        self.first_start = start
        self.paused = self.fast = False
        self._reach: tuple[object, Mask | None] = (None, None)
        self._checksums = Checksums(game)
        self._begin(start, game)

    def _begin(self, start: Start, game: Game) -> None:
        self.timeline = Timeline(start, game)
        self._chores = self._read_scripts()

    def _read_scripts(self) -> Iterator[None]:
        """Entering again needs every script's listing. Made in idle ticks, they are ready for the first save."""
        for number in self.game.numbers("script"):
            self.live.outline.listing(number)
            yield

    @property
    def session(self) -> Session:
        return self.timeline.session

    @property
    def live(self) -> RunningGame:
        return self.session.live

    @property
    def number(self) -> int:
        with suppress(Sci0Error):  # the game died before it had rooms
            return self.live.room_number
        return 0

    @property
    def title(self) -> str:
        return f"room {self.number}"

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def kernel(self) -> Kernel:
        return self.live.machine.kernel

    @property
    def backdrop(self) -> Backdrop | None:
        for number, palette in self.kernel.pictures:
            with suppress(Sci0Error):
                return Backdrop(number, _drawing(self.game, number, self.kernel.rules_name, palette))
        return None

    def _member(self, each: GameObject) -> Member:
        sprite = self.live.machine.records.get(HeapSprite, each.address)
        base = Rect(*sprite.base) if each.has("brTop") else Rect(0, 0, 0, 0)
        hidden = bool(sprite.signal & HIDE)
        return Member(each.name, each.address, sprite.x, sprite.y, Rect(*sprite.now_seen), base, hidden)

    @property
    def cast(self) -> list[Member]:
        with suppress(Sci0Error):  # the heap is damaged
            return [self._member(each) for each in self.live.cast]
        return []

    @property
    def hero(self) -> Member | None:
        with suppress(Sci0Error):
            hero = self.live.ego
            return self._member(hero) if hero and hero in self.live.cast else None
        return None

    @property
    def reach(self) -> Mask | None:
        """It is worked out again only when the hero has left it, or something that bounds it has changed."""
        hero, (known_for, reach) = self.live.ego, self._reach
        if not (hero and self.hero) or self.session.over:
            return None
        try:
            floor = Floor(self.live, hero)
            bounds = floor.walls.tobytes(), floor.horizon, floor.feet, self.number
        except Sci0Error:  # he is no actor, or has no view
            return None
        if reach is None or bounds != known_for or not reach[spot(*floor.place)].any():
            self._reach = bounds, floor.reach
        return self._reach[1]

    @property
    def version(self) -> object:
        return self.live, self.session.over, self.kernel.graph.shows, self.kernel.shake

    def others(self) -> dict[int, int]:
        """Many a room sets its picture only as it starts, and then mostly to its own number."""
        outline = self.live.outline
        return {number: (outline.room(number) or {}).get("picture") or number for number in outline.rooms}

    def enter(self, number: int) -> None:
        start = self._onward(retry=self.session.past.start.room is not None)
        if start.progress:
            start = replace(start, progress=replace(start.progress, room=number, previous=number, place=None))
        self.timeline.add(replace(start, room=number, previous=None), self.game)

    def enter_again(self) -> None:
        self.timeline.add(self._onward(), self.game)

    def start_over(self) -> None:
        self._begin(self.first_start, self.game)

    def _onward(self, retry: bool = True) -> Start:
        """A start that keeps the globals and the hero's place. With `retry`, one that itself crashed is kept."""
        session = self.session
        if not (retry and session.crash and session.crash is session.trouble):
            with suppress(Sci0Error):
                opening = session.past.start.scene if session.past.start.room is not None else None
                return replace(session.past.start, room=self.number, scene=opening, progress=progress_of(self.live))
        return session.past.start

    def reload(self) -> str:
        game = Game(self.game.path)
        checksums = Checksums(game)
        changed = checksums.changes_since(self._checksums)
        names = ", ".join(map(str, changed[:3])) + (f" and {len(changed) - 3} more" if len(changed) > 3 else "")
        kinds = {key.kind for key in changed}
        recompiled = bool(kinds & {"script", "vocab"})
        if recompiled or self.session.over:
            (self._begin if recompiled else self.timeline.add)(self._onward(), game)
            self._checksums = checksums
            return f"{names or 'Nothing'} changed. The room is entered again, with the globals kept."
        kernel = self.kernel
        shown = {("pic", number) for number, _ in kernel.pictures}
        shown |= {("view", fixture.view) for fixture in kernel.fixtures}
        shown |= {("view", each.get("view")) for each in self.live.cast}
        self.session.use_game(game, not shown.isdisjoint(changed), bool(kinds & {"text", "font"}))
        self._checksums = checksums
        return f"{names} changed." if changed else ""

    def tick(self) -> None:
        next(self._chores, None)
        for _ in range(0 if self.paused else FAST if self.fast else 1):
            self.timeline.tick()

    def idle_ticks(self, most: int) -> int:
        if self.paused:
            return most
        return 0 if self.fast or self.session.replaying else min(self.live.machine.idle_ticks, most)

    def step(self) -> None:
        """To the end of the next game cycle."""
        self.paused, cycles = True, self.live.cycles
        for _ in range(_LONGEST_STEP):
            self.timeline.tick()
            if self.live.cycles != cycles and not self.live.machine.mid_tick:
                break

    def go_to(self, position: int) -> None:
        self.paused = True
        self.timeline.go_to(position)

    def press(self, code: int, modifiers: int) -> None:
        self.session.do(Press(code, modifiers))

    def walk_to(self, x: int, y: int) -> None:
        self.session.do(MouseButton(True, x, y))
        self.session.do(MouseButton(False, x, y))

    def move(self, member: Member, x: int, y: int) -> None:
        self.session.do(Move(member.address, self.scene_name(member.address), x, y))

    def scene_name(self, address: int) -> str:
        """How a script or a scene would name an object: by the global that holds it, if that is the hero."""
        found = GameObject(self.live.objects, address)
        return "gEgo" if found == self.live.ego else found.name
