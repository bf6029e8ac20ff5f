"""A variation plays a cutscene again in a way that its author may not have tried. The oracles then judge the outcome.

Each variation is a generator of executions, and yields each with the game as that has left it. Most ways of playing a
cutscene make no difference to it, so a variation first tries each way briefly, and plays only a few to the end.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from math import dist
from random import Random
from typing import NamedTuple

import numpy as np

from sci0.analysis.conventions import CHANGE_STATE, CUE, NEW_ROOM, SET_SCRIPT
from sci0.arrays import Mask
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.cutscenes import is_in_cutscene, play_until, replay_until, room_of, without_waiting
from sci0.authoring.explorer.harness import Ending, Execution
from sci0.authoring.explorer.player import Player
from sci0.authoring.explorer.sites import calls_run
from sci0.authoring.explorer.timeline import cue_of
from sci0.driver.actions import EGO, Action, Click, FinishCutscene, MoveActor, Say, Target, Wait, WalkTo
from sci0.driver.floor import GameFloor
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.graphics.regions import any_in_window
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sprite import IGNORE_ACTORS

_GRID = 3  # pixels between the standing places that are considered
_POINTS_ON_A_LINE = 48  # at which a straight walk is tested for walls
_MOST_PLACES = 20  # that are tried for one cutscene, for each reason to try a place
_ONE_PLACE_IN = 4  # of those from which the way seems clear is tried
_MOST_FULL_PLAYS = 2  # of one cutscene, from places where an actor seems to get stuck
_CLOSEST_PLACES = 8  # pixels between two places that are both tried, near to where the cutscene was first begun
_SPREAD = 0.4  # Further out, they are also this share of their distance from there apart.
_TICKS_TO_BEGIN = TICKS_A_SECOND // 2  # after its trigger, and not counting the typing
_STUCK_CYCLES = 12  # without a step, after which an actor seems stuck
_TICKS_FOR_A_CLICK = 16  # within which the game reads it
_STARTS_SOMETHING = (CHANGE_STATE, SET_SCRIPT, CUE, NEW_ROOM)


class _AwaitedWalk(NamedTuple):
    """A cutscene waits for this walk, which depends on where the ego stood as the cutscene began."""

    actor: str
    places: list[Point]  # from which it may be blocked


def from_other_places(execution: Execution) -> Iterator[Execution]:
    """This variation begins a cutscene from places where a wall is in the ego's way, or the ego is in an actor's."""
    trigger = execution.trigger
    if not isinstance(trigger, (Say, Click, MoveActor, *inputs.WALKS)):
        return
    then: list[Action] = [trigger] if isinstance(trigger, Say | Click) else []
    stuck_places = (
        place
        for walk in _walks_of(execution, is_set_off_by_walking=not then)
        for place in walk.places
        if _seems_stuck(execution, walk.actor, place, then)
    )
    for place in islice(stuck_places, _MOST_FULL_PLAYS):
        fork = execution.fork_at_trigger()
        player = Player(Random(0))
        with fork.playing():
            for action in (WalkTo(*place), *then):
                player.play(action, fork)
        yield fork


def _walks_of(execution: Execution, is_set_off_by_walking: bool) -> list[_AwaitedWalk]:
    """This function plays a cutscene again, and returns its walks up to the ego's first.

    That one ends in the same place wherever it began, so what follows it makes no difference.
    """
    running = execution.harness.running
    execution.fork_at_trigger()
    ego = running.require_ego()
    reach = GameFloor(running, ego).reach
    if not (cutscene := replay_until(execution, lambda: _is_in_cutscene(running))):
        return []
    floor = GameFloor(running, ego)
    origin = floor.position
    if is_set_off_by_walking:
        reach = reach & _rim_of_colours(floor)
    walks: list[_AwaitedWalk] = []
    seen: set[tuple[str, Point]] = set()

    def note_walks() -> bool:
        for actor in running.cast:
            if cue_of(actor) and (actor.name, goal := _goal_of(actor)) not in seen:
                seen.add((actor.name, goal))
                if actor == ego:
                    places = _spread_out(_behind_walls(reach, GameFloor(running, ego).free, goal), origin)
                    # A script may work out the goal from where the ego stands, so a few other places are tried too.
                    places += _spread_out(_grid_points(reach), origin)[1::_ONE_PLACE_IN]
                elif running.ego_is_shown and not (actor["signal"] | ego["signal"]) & IGNORE_ACTORS:
                    places = _spread_out(_on_the_way(reach, (actor["x"], actor["y"]), goal), origin)
                else:
                    continue
                walks.append(_AwaitedWalk(actor.name, places))
        return bool(cue_of(ego)) or not _is_in_cutscene(running) or running.room_number != room_of(execution)

    play_until(cutscene, note_walks)
    return walks


def _is_in_cutscene(running: RunningGame) -> bool:
    return not running.has_control or cue_of(running.ego) is not None


def _goal_of(actor: GameObject) -> Point:
    mover = actor.get_object("mover")
    assert mover
    return PICTURE_RECT.clamp(mover.get("x"), mover.get("y"))


def _rim_of_colours(floor: GameFloor) -> Mask:
    """This function returns the positions at which the ego first touches the control colours that it stands on now."""
    x, y = PICTURE_RECT.clamp(*floor.position)
    areas = [
        area for colour in np.unique(floor.control).tolist() if colour and (area := floor.on_control(1 << colour))[y, x]
    ]
    inside = np.any([np.zeros_like(floor.free), *areas], axis=0)
    rim: Mask = inside & any_in_window(floor.free & ~inside, -_GRID, -_GRID, _GRID + 1, _GRID + 1)
    return rim


def _grid_points(reach: Mask) -> list[Point]:
    return [(_GRID * x, _GRID * y) for y, x in np.argwhere(reach[::_GRID, ::_GRID]).tolist()]


def _behind_walls(reach: Mask, free: Mask, goal: Point) -> list[Point]:
    """This function returns the points of a grid in `reach` from which a straight line to a goal leaves `free`."""
    xs, ys = np.array(_grid_points(reach), int).reshape(-1, 2).T
    along = np.linspace(0, 1, _POINTS_ON_A_LINE)[:, np.newaxis]
    lines = free[np.rint(ys + along * (goal[1] - ys)).astype(int), np.rint(xs + along * (goal[0] - xs)).astype(int)]
    is_blocked = ~lines.all(axis=0)
    return list(zip(xs[is_blocked].tolist(), ys[is_blocked].tolist(), strict=True))


def _on_the_way(reach: Mask, start: Point, goal: Point) -> list[Point]:
    """This function returns the points in `reach` on a straight line."""
    points = np.rint(np.linspace(PICTURE_RECT.clamp(*start), goal, _POINTS_ON_A_LINE)).astype(int).tolist()
    return [(x, y) for x, y in points if reach[y, x]]


def _spread_out(places: list[Point], origin: Point) -> list[Point]:
    """This function picks some places. An input often works only near where it has worked, so most lie near there."""
    left = np.array(sorted(places, key=lambda place: dist(place, origin))).reshape(-1, 2)
    picked: list[Point] = []
    while len(left) and len(picked) < _MOST_PLACES:
        x, y = left[0].tolist()
        picked.append((x, y))
        left = left[np.hypot(*(left - (x, y)).T) >= _CLOSEST_PLACES + _SPREAD * dist((x, y), origin)]
    return picked


def _seems_stuck(execution: Execution, actor_name: str, place: Point, then: list[Action]) -> bool:
    """This function puts the ego at a place, begins the cutscene, and says whether an actor stops short of its goal."""
    running = execution.harness.running
    fork = execution.fork_at_trigger()
    position = place
    moved_in_cycle = running.cycles

    def is_over() -> bool:
        return not _is_in_cutscene(running) or running.room_number != room_of(execution)

    def has_stopped() -> bool:
        nonlocal position, moved_in_cycle
        if position != (actor["x"], actor["y"]):
            position = actor["x"], actor["y"]
            moved_in_cycle = running.cycles
        return is_over() or not cue_of(actor) or running.cycles - moved_in_cycle > _STUCK_CYCLES

    with suppress(Sci0Error):
        actor = running.find(actor_name)
        fork.perform(MoveActor(Target(EGO), *place))
        for trigger in then:
            for action in (Wait(_TICKS_FOR_A_CLICK), *without_waiting(trigger)):
                fork.perform(action)
        if play_until(fork, lambda: _is_in_cutscene(running), _TICKS_TO_BEGIN + len(running.events.queue)):
            play_until(fork, lambda: is_over() or cue_of(actor))
            moved_in_cycle = running.cycles
            return play_until(fork, has_stopped) and not is_over() and cue_of(actor) is not None
    return False


def interrupted(execution: Execution) -> Iterator[Execution]:
    """This variation stops halfway through a cutscene, and then gives each input there that sets something else off.

    A room's `handleEvent` gets clicks and keys even while the player has no control. The oracles see the halfway point
    too, since the player may save there.
    """
    running = execution.harness.running
    reaction = execution.reaction
    room = room_of(execution)
    ends = [*reaction.cycles[1:], reaction.last_cycle]
    spans = [
        (start, end)
        for start, end, status in zip(reaction.cycles, ends, reaction.statuses, strict=True)
        if status.room == room and is_in_cutscene(status)
    ]
    middle = (spans[0][0] + spans[-1][1]) // 2
    halfway = replay_until(execution, lambda: running.cycles >= middle)
    if halfway is None or running.room_number != room:
        return
    attempts = inputs.clicks_and_keys(running)
    if isinstance(execution.trigger, Click) or (isinstance(execution.trigger, Say) and running.has_input):
        attempts.insert(0, execution.trigger)
    start = halfway.fork_at_end()
    yield halfway
    seen: set[frozenset[int | None]] = {frozenset()}
    for attempt in attempts:
        fork = start.restarted()
        is_new = False
        with fork.playing():
            fork.perform(attempt)
            fork.perform(Wait(_TICKS_FOR_A_CLICK))
            started = _starts_in_handlers(fork, room)
            is_new = started not in seen
            seen.add(started)
            if is_new:
                fork.perform(FinishCutscene())
        if fork.crash or (fork.ending is Ending.COMPLETED and is_new):
            yield fork


def _starts_in_handlers(execution: Execution, room: int) -> frozenset[int | None]:
    """This function returns the offset of each send in the room's `handleEvent` methods that has set a Script off."""
    sites = calls_run(execution.harness, [room], *_STARTS_SOMETHING)
    return frozenset(site.offset for site in sites if site.within and site.within.name == "handleEvent")


VARIATIONS: tuple[Callable[[Execution], Iterator[Execution]], ...] = (from_other_places, interrupted)
