"""A picture can be tested alone, before it has a script. An actor of the scene language walks in it as the ego."""

from collections import deque

import numpy as np

from sci0.arrays import Mask
from sci0.authoring.inspect.ego_view import choose_ego_view
from sci0.authoring.inspect.history import traced
from sci0.authoring.tester.room import Backdrop, CastMember, RoomUnderTest
from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.formats.view import ViewResource
from sci0.graphics.bands import Bands
from sci0.graphics.palette_rules import PALETTES, RULE_SETS
from sci0.graphics.planes import CONTROL, PICTURE_HEIGHT, WIDTH, Point, Rect
from sci0.kernel.kernel import Kernel, PictureState
from sci0.kernel.memory import Hunk
from sci0.kernel.reach import Feet, coloured, reachable
from sci0.scene.classes.actor import Actor
from sci0.scene.classes.behaviours import Walk
from sci0.scene.classes.cast import game_cycle, redraw
from sci0.scene.classes.steering import DIRECTIONS, head, walk_to
from sci0.scene.language.constants import NO_TRANSITION
from sci0.scene.stage import Stage

_TICKS_A_CYCLE = 3  # a brisk walk

# The ego starts at the place with the lowest cost. A place costs its distance in pixels from the preferred one.
_PREFERRED_PLACE = (160, 160)  # the bottom middle, where most rooms have their floor
_ROW_COST = 2  # a row up or down counts as two pixels sideways
_CONTROL_COLOUR_COST = 30  # scripts use control colours for doors and traps
_SMALL_AREA_COST = 1000  # more than any distance, so that the ego never starts in a wall or a closed corner
_SMALL_AREA_DIVISOR = 20  # an area is small if the largest is this many times its size


class _EgoViewHunk(Hunk):
    """This store of resources gives the ego's view for every view number. That view may be sci0's, not the game's."""

    ego_view: ViewResource

    def view(self, number: int) -> ViewResource:
        return self.ego_view


class PictureRoom(RoomUnderTest):
    """A picture room lets an ego walk in a picture, with Sierra's collisions and priorities but no game script."""

    def __init__(
        self,
        game: Game,
        number: int,
        ego_view: int | None = None,
        at: Point | None = None,
        rules: str = "sierra",
        palette: int = 0,
    ) -> None:
        self.ego_view = ego_view
        self.rules = rules
        self.palette = palette
        self._ticks = 0
        self._reach: Mask | None = None
        self._hunk = _EgoViewHunk(game)
        self._stage = Stage(game, attended=True, hunk=self._hunk)
        self._stage.steps_left = float("inf")
        self._actor = Actor(stage=self._stage, name="the ego")
        self._actor.cycler = Walk(stage=self._stage, cycled=self._actor)
        self._load(game, number)
        self._actor.init()
        self._place_ego(*(at or self._best_starting_place()))

    @property
    def number(self) -> int:
        return self._number

    @property
    def title(self) -> str:
        return f"pic.{self.number:03}"

    @property
    def game(self) -> Game:
        return self._game

    @property
    def kernel(self) -> Kernel:
        return self._stage.kernel

    @property
    def backdrop(self) -> Backdrop:
        return Backdrop(self.number, self._drawing)

    @property
    def cast(self) -> list[CastMember]:
        return [self.ego]

    @property
    def ego(self) -> CastMember:
        actor = self._actor
        return CastMember(actor.name, 0, actor.x, actor.y, Rect(*actor.now_seen), Rect(*actor.base))

    @property
    def ego_is_blocked(self) -> bool:
        """The ego is blocked when its last step was refused."""
        mover = self._actor.mover
        return bool(mover and mover.refused)

    @property
    def reach(self) -> Mask:
        if self._reach is None:
            self._reach = reachable(self.kernel, self._actor, [], 0)
        return self._reach

    @property
    def version(self) -> object:
        return self.kernel.graph.shows

    def destinations(self) -> dict[int, int]:
        return {number: number for number in self.game.numbers("pic")}

    def enter(self, number: int) -> None:
        self._load(self.game, number)
        if self._actor.can_be_here():
            self._place_ego(self._actor.x, self._actor.y)
        else:
            self._place_ego(*self._best_starting_place())

    def reload(self) -> str:
        self._load(Game(self.game.path), self.number)
        self._show()
        return f"Reloaded {self.title}."

    def tick(self) -> None:
        self._ticks += 1
        if self._ticks % _TICKS_A_CYCLE or not self._actor.mover or self.ego_is_blocked:
            return
        try:
            deque(game_cycle(self._stage), maxlen=0)
        except Sci0Error:
            self._actor.mover = 0  # otherwise the same error would come again in every cycle
            raise
        self.ego_is_in_a_wall = not self._actor.can_be_here()

    def idle_ticks(self, most: int) -> int:
        return min(-(self._ticks + 1) % _TICKS_A_CYCLE, most)

    def press(self, code: int, modifiers: int) -> None:
        if code in DIRECTIONS:
            head(self._actor, *DIRECTIONS[code])

    def walk_to(self, x: int, y: int) -> None:
        walk_to(self._actor, x, y)

    def move(self, member: CastMember, x: int, y: int) -> None:
        self._place_ego(x, y)

    def script_name(self, member: CastMember) -> str:
        return "gEgo"

    def next_palette(self) -> None:
        """This method draws the picture with the next of the four palettes that DrawPic can ask for."""
        self.palette = (self.palette + 1) % PALETTES
        self._load(self.game, self.number)
        self._show()

    def switch_rules(self) -> None:
        """This method draws the picture by the other set of palette rules."""
        self.rules = next(name for name in RULE_SETS if name != self.rules)
        self._load(self.game, self.number)
        self._show()

    def _load(self, game: Game, number: int) -> None:
        """This method draws a picture on the planes. All that can fail is done before anything changes."""
        picture = game.picture(number)
        chosen_view = choose_ego_view(game, self.ego_view)
        with blame(game.resource("pic", number)):
            self._drawing = traced(picture, self.rules, self.palette).run()
        self._game = game
        self._number = number
        self._reach = None
        self.chosen_view = chosen_view
        self.ego_view = chosen_view.number  # if a save hides this view for a moment, no other is guessed
        self._hunk.ego_view = chosen_view.view
        kernel = self.kernel
        kernel.graph.memory[:] = self._drawing.memory
        kernel.bands = self._drawing.bands or Bands.spread()
        kernel.picture_state = PictureState.NEW
        kernel.show_style = NO_TRANSITION

    def _place_ego(self, x: int, y: int) -> None:
        self._actor.x, self._actor.y = x, y
        self._actor.mover = 0
        self._reach = None
        self._show()

    def _show(self) -> None:
        self.ego_is_in_a_wall = not self._actor.can_be_here()
        deque(redraw(self._stage), maxlen=0)

    def _best_starting_place(self) -> Point:
        """This method chooses where the ego first stands.

        The best place is near the bottom middle, in a sizeable area, and if possible on no control colour.
        """
        feet = Feet.of(self._actor, self.chosen_view.view)
        control = self._drawing.planes[CONTROL]
        areas = feet.areas(~feet.touching(coloured(control, self._actor.illegal_bits)))
        area_sizes = np.bincount(areas.ravel())
        area_sizes[0] = 0  # area 0 is the walls
        rows, columns = np.ogrid[:PICTURE_HEIGHT, :WIDTH]
        preferred_x, preferred_y = _PREFERRED_PLACE
        cost = np.hypot(columns - preferred_x, _ROW_COST * (rows - preferred_y))
        cost[area_sizes[areas] <= area_sizes.max() // _SMALL_AREA_DIVISOR] += _SMALL_AREA_COST
        cost[feet.touching(control > 0)] += _CONTROL_COLOUR_COST
        y, x = divmod(int(cost.argmin()), WIDTH)
        return x, y
