"""Walking the hero somewhere as a player would, by clicking a way round what stands between."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.errors import Thwarted
from sci0.graphics.regions import window_counts
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.kernel.reach import coloured
from sci0.playing.blockage import Blocked, Reach, control_names
from sci0.playing.floor import Floor
from sci0.playing.ground import Edge, Point, inside, nearest, spot
from sci0.playing.live import LiveGame
from sci0.playing.objects import GameObject
from sci0.playing.paths import Ways
from sci0.playing.talking import await_turn
from sci0.pmachine.records import HeapSprite

NEAR_ENOUGH = 3  # pixels, for a place that he cannot stand on exactly
_TIGHT, _CLOSE, _TRIGGER, _BUMPED = 12, 3, 30, 60  # tolls
_MOST_LEGS, _MOST_BUMPS, _LONGEST_LEG = 200, 24, 400
_STILL_CYCLES, _SLOWEST_LEG = 3, 120 * TICKS_A_SECOND


def goal_near(floor: Floor, x: int, y: int) -> Mask:
    """The place, or the nearest that will do for it. Beyond where the hero hits an edge, that is the edge."""
    x, y = inside(x, y)
    exact, near = spot(x, y), spot(x, y, NEAR_ENOUGH)
    for edge in (Edge.RIGHT, Edge.BOTTOM, Edge.LEFT):
        if (floor.at_edge(edge) & exact).any():
            near |= floor.at_edge(edge) & spot(x, y, 4 * NEAR_ENOUGH)
    found = nearest(near & floor.reach, x, y)
    return spot(*found) if found else exact


def tolls(floor: Floor, goal: Mask) -> Ints:
    """Keep clear of walls, and off the edges and control colours that he is not making for: they set things off."""
    feet, (x, y) = floor.feet, inside(*floor.place)
    half = max([cel.width // 2 + 1 for cels in floor.view.loops[:4] for cel in cels] + [feet.right, -feet.left])
    roomy = floor.room_for(replace(feet, left=-half, right=half))
    paid = 1 + _TIGHT * ~roomy + _CLOSE * (window_counts(~roomy, -2, -3, 3, 4) > 0)
    present = np.flatnonzero(np.bincount(floor.control.ravel(), minlength=16)[1:]) + 1
    colours = (floor.on_control(1 << int(it)) for it in present if not floor.sprite.illegal_bits >> it & 1)
    for trigger in (*colours, *map(floor.at_edge, Edge)):
        paid += _TRIGGER * trigger * (not (trigger[y, x] and (trigger & goal).any()))
    found: Ints = (paid * floor.reach).astype(np.int32)
    return found


def walk_to(live: LiveGame, x: int, y: int) -> Waiting[bool]:
    return walk(live, lambda floor: Reach(floor, goal_near(floor, x, y), f"{x},{y}"))


def walk_to_edge(live: LiveGame, edge: int) -> Waiting[bool]:
    return walk(live, lambda floor: Reach.of_edge(floor, edge))


def walk_to_control(live: LiveGame, bits: int) -> Waiting[bool]:
    """Right onto the colour if he can, as a script may test only the point between his feet."""

    def aim(floor: Floor) -> Reach:
        onto = Reach(floor, coloured(floor.control, bits), control_names(bits))
        return onto or Reach.of_control(floor, bits)

    return walk(live, aim)


def walk(live: LiveGame, aim: Callable[[Floor], Reach]) -> Waiting[bool]:
    """Wait for control, and walk to the nearest of a goal's positions. Raises `Blocked` if no way leads there.

    Returns True on arriving or on leaving the room, and False if a dialog or a cutscene has cut the walk short.
    """
    yield from await_turn(live, typing=False)
    hero, room = live.the_hero(), live.room_number
    if hero not in live.cast:
        raise Thwarted(f"{hero.name} cannot walk, as room {room} has not put him in the cast")
    goal = aim(Floor(live, hero)).goal
    bumped, bumps, ways = np.zeros(goal.shape, np.int32), 0, None
    for _ in range(_MOST_LEGS):
        start = _place(hero)
        if goal[start[1], start[0]]:
            return True
        if ways is None or not (path := ways.path(start)):
            floor = Floor(live, hero)
            ways = Ways(tolls(floor, goal) + bumped * floor.reach, goal, floor.feet.moves)
            path = ways.path(start)
        if path:
            target = ways.leg(path, _LONGEST_LEG >> 2 * min(bumps, 3) if bumped[start[1], start[0]] else _LONGEST_LEG)
            yield from _leg(live, hero, target)
        elif bumps < _MOST_BUMPS and any(each != hero and each.get("mover") for each in live.cast):
            yield TICKS_A_SECOND // 2  # for someone to get out of the way
        else:
            break
        if live.room_number != room or live.busy or not live.has_control or live.machine.quit:
            return live.room_number != room or bool(goal[_place(hero)[::-1]])
        if not path or _place(hero) != target:
            if (goal & spot(*_place(hero), NEAR_ENOUGH)).any() and bumps:
                return True
            if bumps == _MOST_BUMPS:
                break
            bumped += _BUMPED * spot(*_place(hero), 1)
            bumps, ways = bumps + 1, None
    reach = aim(Floor(live, hero))
    raise Blocked(reach, f"{reach!r}, but clicks of the mouse do not take him there" if reach else "")


def _place(hero: GameObject) -> Point:
    return inside(hero["x"], hero["y"])


def _leg(live: LiveGame, hero: GameObject, target: Point) -> Waiting[None]:
    """Click, and wait until he is there or has stopped."""
    room, events = live.room_number, live.machine.kernel.events
    sprite = live.machine.records.get(HeapSprite, hero.address)
    place, moved_at, patience = (sprite.x, sprite.y), live.cycles, _STILL_CYCLES + max(sprite.move_speed, 0)

    def over() -> bool:
        nonlocal place, moved_at
        if events.queue or place != (sprite.x, sprite.y):
            place, moved_at = (sprite.x, sprite.y), live.cycles
        stopped = place == target or live.cycles - moved_at > patience
        return stopped or live.busy or live.room_number != room or not live.has_control

    live.click(*target)
    yield from live.until(over, _SLOWEST_LEG)
    if live.busy:
        events.queue.clear()  # or the click would close the dialog
