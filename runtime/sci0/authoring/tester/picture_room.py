"""A picture alone, with a hero of ours to walk in it."""

from sci0.arrays import Mask
from sci0.authoring.tester.room import Backdrop, Member, Room
from sci0.authoring.tester.walk import RoomWalk
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.graphics.palette_rules import PALETTES, RULE_SETS
from sci0.graphics.planes import Rect
from sci0.kernel.kernel import Kernel
from sci0.scene.classes.steering import DIRECTIONS, head, walk_to

_TICKS_A_CYCLE = 3


class PictureRoom(Room):
    def __init__(self, walk: RoomWalk) -> None:
        self.walk, self.hero_view = walk, walk.ego
        self._ticks = 0

    @property
    def number(self) -> int:
        return self.walk.number

    @property
    def title(self) -> str:
        return f"pic.{self.number:03}"

    @property
    def game(self) -> Game:
        return self.walk.game

    @property
    def kernel(self) -> Kernel:
        return self.walk.stage.kernel

    @property
    def backdrop(self) -> Backdrop:
        return Backdrop(self.number, self.walk.drawing)

    @property
    def cast(self) -> list[Member]:
        return [self.hero]

    @property
    def hero(self) -> Member:
        hero = self.walk.hero
        return Member("the hero", 0, hero.x, hero.y, Rect(*hero.now_seen), Rect(*hero.base))

    @property
    def reach(self) -> Mask:
        return self.walk.reach

    @property
    def version(self) -> object:
        return self.kernel.graph.shows

    def others(self) -> dict[int, int]:
        return {number: number for number in self.game.numbers("pic")}

    def enter(self, number: int) -> None:
        self.walk.enter(number)

    def reload(self) -> str:
        self.walk.reload()
        return f"Read {self.title} again."

    def tick(self) -> None:
        self._ticks += 1
        if self._ticks % _TICKS_A_CYCLE == 0:
            try:
                self.walk.cycle()
            except Sci0Error:
                self.walk.hero.mover = 0
                raise

    def idle_ticks(self, most: int) -> int:
        return min(-(self._ticks + 1) % _TICKS_A_CYCLE, most)

    def press(self, code: int, modifiers: int) -> None:
        if code in DIRECTIONS:
            head(self.walk.hero, *DIRECTIONS[code])

    def walk_to(self, x: int, y: int) -> None:
        walk_to(self.walk.hero, x, y)

    def move(self, member: Member, x: int, y: int) -> None:
        self.walk.place(x, y)

    def next_palette(self) -> None:
        self.walk.redraw(self.walk.rules, (self.walk.palette + 1) % PALETTES)

    def other_rules(self) -> None:
        self.walk.redraw(next(name for name in RULE_SETS if name != self.walk.rules), self.walk.palette)
