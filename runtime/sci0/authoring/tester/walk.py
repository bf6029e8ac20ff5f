"""A hero walking in one picture of a game that may change under it."""

from collections import deque
from pathlib import Path

import numpy as np

from sci0.arrays import Mask
from sci0.authoring.inspect.ego_view import hero_of
from sci0.authoring.inspect.history import traced
from sci0.errors import blame
from sci0.formats.game import Game
from sci0.formats.view import ViewResource
from sci0.graphics.bands import Bands
from sci0.graphics.planes import CONTROL, PICTURE_HEIGHT, WIDTH
from sci0.kernel.kernel import PictureState
from sci0.kernel.memory import Hunk
from sci0.kernel.reach import Feet, coloured, reachable
from sci0.scene.classes.actor import Actor
from sci0.scene.classes.behaviours import Walk
from sci0.scene.classes.cast import game_cycle, redraw
from sci0.scene.language.constants import NO_TRANSITION
from sci0.scene.stage import Stage

_FAVOURITE_PLACE = (160, 160)


class _HeroHunk(Hunk):
    """Its one view is parsed beforehand, so that no frame reads a half-written file."""

    hero: ViewResource

    def view(self, number: int) -> ViewResource:
        return self.hero


class RoomWalk:
    """Every change either succeeds whole, or raises Sci0Error and leaves the room as it was."""

    def __init__(
        self,
        path: Path,
        number: int,
        ego: int | None = None,
        at: tuple[int, int] | None = None,
        rules: str = "sierra",
        palette: int = 0,
    ) -> None:
        game = Game(path)
        self.ego, self.rules, self.palette = ego, rules, palette
        self._hunk = _HeroHunk(game)
        self.stage = Stage(game, attended=True, hunk=self._hunk)
        self.stage.steps_left = float("inf")
        self.hero = Actor(stage=self.stage, name="the hero")
        self.hero.cycler = Walk(stage=self.stage, cycled=self.hero)
        self._load(game, number)
        self.hero.init()
        self.hero.x, self.hero.y = at or self._good_place()
        self._show()

    def _load(self, game: Game, number: int) -> None:
        picture, chosen = game.picture(number), hero_of(game, self.ego)
        with blame(game.resource("pic", number)):
            self.drawing = traced(picture, self.rules, self.palette).run()
        self.game, self.number, self.chosen, self.view = game, number, chosen, chosen.view
        self.ego = chosen.number  # if a save hides it for a moment, wait for it
        self._hunk.hero = chosen.view
        self._use_drawing()

    def _use_drawing(self) -> None:
        kernel = self.stage.kernel
        kernel.graph.memory[:] = self.drawing.memory
        kernel.bands = self.drawing.bands or Bands.spread()
        kernel.picture_state, kernel.show_style = PictureState.NEW, NO_TRANSITION
        self._reach: Mask | None = None

    def _show(self) -> None:
        self.stuck = not self.hero.can_be_here()
        deque(redraw(self.stage), maxlen=0)

    def reload(self) -> None:
        """Read the folder afresh. The hero keeps its place."""
        self._load(Game(self.game.path), self.number)
        self._show()

    def redraw(self, rules: str, palette: int) -> None:
        self.rules, self.palette = rules, palette
        self.drawing = traced(self.drawing.picture, rules, palette).run()
        self._use_drawing()
        self._show()

    def enter(self, number: int) -> None:
        self._load(self.game, number)
        self.place(*((self.hero.x, self.hero.y) if self.hero.can_be_here() else self._good_place()))

    def place(self, x: int, y: int) -> None:
        self.hero.x, self.hero.y, self.hero.mover, self._reach = x, y, 0, None
        self._show()

    def _good_place(self) -> tuple[int, int]:
        """Near the bottom middle, in a sizeable area, and if it can be on no control colour."""
        feet, control = Feet.of(self.hero, self.view), self.drawing.planes[CONTROL]
        areas = feet.areas(~feet.touching(coloured(control, self.hero.illegal_bits)))
        sizes = np.bincount(areas.ravel())
        sizes[0] = 0
        rows, columns = np.ogrid[:PICTURE_HEIGHT, :WIDTH]
        cost = np.hypot(columns - _FAVOURITE_PLACE[0], 2 * (rows - _FAVOURITE_PLACE[1]))
        cost += 1000 * (sizes[areas] <= sizes.max() // 20) + 30 * feet.touching(control > 0)
        y, x = divmod(int(cost.argmin()), WIDTH)
        return x, y

    def cycle(self) -> bool:
        """One game cycle, if the hero has anywhere to go. Returns whether it had."""
        if not self.hero.mover or self.hero.mover.refused:
            return False
        deque(game_cycle(self.stage), maxlen=0)
        self.stuck = not self.hero.can_be_here()
        return True

    @property
    def reach(self) -> Mask:
        if self._reach is None:
            self._reach = reachable(self.stage.kernel, self.hero, [], 0)
        return self._reach
