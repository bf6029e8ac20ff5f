"""Walking the hero somewhere as a player would, by clicking a way round what stands between."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.driver.blockage import Blocked, Reach, control_names
from sci0.driver.floor import Floor
from sci0.driver.ground import Edge, nearest, spot
from sci0.driver.objects import GameObject
from sci0.driver.paths import Ways
from sci0.driver.running_game import RunningGame
from sci0.driver.talking import await_turn
from sci0.errors import ActionFailed
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.graphics.regions import window_counts
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.kernel.reach import coloured
from sci0.pmachine.records import HeapSprite

NEAR_ENOUGH = 3  # pixels, for a place that he cannot stand on exactly
_TIGHT, _CLOSE, _TRIGGER, _BUMPED = 12, 3, 30, 60  # tolls
_MOST_LEGS, _MOST_BUMPS, _LONGEST_LEG = 200, 24, 400
_MOST_IGNORED = 3  # clicks in a row that do not even set him going
_STILL_CYCLES, _SLOWEST_LEG = 3, 120 * TICKS_A_SECOND


def goal_near(floor: Floor, x: int, y: int) -> Mask:
    """The place, or the nearest that will do for it. Beyond where the hero hits an edge, that is the edge."""
    x, y = PICTURE_RECT.clamp(x, y)
    exact, near = spot(x, y), spot(x, y, NEAR_ENOUGH)
    for edge in (Edge.RIGHT, Edge.BOTTOM, Edge.LEFT):
        if (floor.at_edge(edge) & exact).any():
            near |= floor.at_edge(edge) & spot(x, y, 4 * NEAR_ENOUGH)
    found = nearest(near & floor.reach, x, y)
    return spot(*found) if found else exact


def tolls(floor: Floor, goal: Mask) -> Ints:
    """Keep clear of walls, and off the edges and control colours that he is not making for: they set things off."""
    feet, (x, y) = floor.feet, PICTURE_RECT.clamp(*floor.place)
    half = max([cel.width // 2 + 1 for cels in floor.view.loops[:4] for cel in cels] + [feet.right, -feet.left])
    roomy = floor.room_for(replace(feet, left=-half, right=half))
    paid = 1 + _TIGHT * ~roomy + _CLOSE * (window_counts(~roomy, -2, -3, 3, 4) > 0)
    underfoot = np.unique(floor.control[max(y + 1 - feet.y_step, 0) : y + 1, max(x + feet.left, 0) : x + feet.right])
    paving = sum(1 << it for it in underfoot.tolist() if it and (floor.on_control(1 << it) & goal).any())
    for trigger in (floor.on_control(~(paving | floor.sprite.illegal_bits | 1)), *map(floor.at_edge, Edge)):
        paid += _TRIGGER * trigger
    found: Ints = (paid * floor.reach).astype(np.int32)
    return found


def walk_to(live: RunningGame, x: int, y: int) -> Waiting[bool]:
    return walk(live, lambda floor: Reach(floor, goal_near(floor, x, y), f"{x},{y}"))


def walk_to_edge(live: RunningGame, edge: int) -> Waiting[bool]:
    return walk(live, lambda floor: Reach.of_edge(floor, edge))


def walk_to_control(live: RunningGame, bits: int) -> Waiting[bool]:
    """Right onto the colour if he can, as a script may test only the point between his feet."""

    def aim(floor: Floor) -> Reach:
        onto = Reach(floor, coloured(floor.control, bits), control_names(bits))
        return onto or Reach.of_control(floor, bits)

    return walk(live, aim)


def walk(live: RunningGame, aim: Callable[[Floor], Reach]) -> Waiting[bool]:
    """Wait for control, and walk to the nearest of a goal's positions. Raises `Blocked` if no way leads there.

    Returns True on arriving or on leaving the room, and False if a dialog or a cutscene has cut the walk short.
    """
    yield from await_turn(live, typing=False)
    hero = live.require_ego()
    if hero not in live.cast:
        raise ActionFailed(f"{hero.name} cannot walk, as room {live.room_number} has not put him in the cast")
    way = _Walk(live, hero, aim(Floor(live, hero)))
    for _ in range(_MOST_LEGS):
        if way.has_arrived or way.is_cut_short:
            return way.has_arrived
        if not (yield from way.go_on()):
            break
    reach = aim(Floor(live, hero))
    raise Blocked(reach, f"{reach!r}, but clicks of the mouse do not take him there" if reach else "")


class _Walk:
    """The plan is made anew after each bump, with a toll on the place where that was."""

    def __init__(self, live: RunningGame, hero: GameObject, reach: Reach) -> None:
        self.live, self.hero, self.goal, self.room = live, hero, reach.goal, live.room_number
        self.sprite = live.machine.records.get(HeapSprite, hero.address)
        self.bumped = np.zeros(self.goal.shape, np.int32)
        self.bumps = self.ignored = 0
        self.ways: Ways | None = None

    @property
    def place(self) -> Point:
        return PICTURE_RECT.clamp(self.sprite.x, self.sprite.y)

    @property
    def has_arrived(self) -> bool:
        """After more than one bump, near will do."""
        near = spot(*self.place, NEAR_ENOUGH if self.bumps > 1 and self.ways is None else 0)
        return self.live.room_number != self.room or bool((self.goal & near).any())

    @property
    def is_cut_short(self) -> bool:
        live = self.live
        return live.room_number != self.room or live.busy or not live.has_control or live.machine.quit

    def go_on(self) -> Waiting[bool]:
        """Walk one straight leg, or wait for someone to get out of the way. Returns whether there is still hope."""
        x, y = self.place
        if self.ways is None or not (path := self.ways.path((x, y))):
            floor = Floor(self.live, self.hero)
            if not (reach := Reach(floor, self.goal, "")):
                self.bumps, self.ways = self.bumps + 1, None
                if not any(each.name == reach.blocker and each.get("mover") for each in self.live.cast):
                    return False
                yield TICKS_A_SECOND // 2
                return self.bumps < _MOST_BUMPS
            self.ways = Ways(tolls(floor, self.goal) + self.bumped * floor.reach, self.goal, floor.feet.moves)
            if not (path := self.ways.path((x, y))):
                return False
        bumps_here = int(self.bumped[y, x]) // _BUMPED
        target = self.ways.leg(path, _LONGEST_LEG >> 2 * min(bumps_here, 3))
        if bumps_here % 2:  # he is narrower when he faces up or down, and may get through so
            target = self.ways.upright_leg(path) or target
        yield from self._leg(target)
        if self.place != target and not self.is_cut_short:
            self.bumped += _BUMPED * spot(*self.place, 1)
            self.bumps, self.ways = self.bumps + 1, None
        return self.bumps < _MOST_BUMPS and self.ignored < _MOST_IGNORED

    def _leg(self, target: Point) -> Waiting[None]:
        """Click, and wait until he is there or has stopped."""
        live, events = self.live, self.live.machine.kernel.events
        start, mover = self.place, self.hero.get("mover")
        place, moved_at, patience = start, live.cycles, _STILL_CYCLES + max(self.sprite.move_speed, 0)

        def over() -> bool:
            nonlocal place, moved_at, mover
            if events.queue or place != self.place:
                place, moved_at = self.place, live.cycles
            mover = mover or self.hero.get("mover")
            return place == target or live.cycles - moved_at > patience or self.is_cut_short

        live.click(*target)
        yield from live.until(over, _SLOWEST_LEG)
        self.ignored = 0 if mover or place != start else self.ignored + 1
        if live.busy:
            events.queue.clear()  # or the click would close the dialog
