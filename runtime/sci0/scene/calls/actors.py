"""These calls run the cast, and ask where an actor can walk."""

from sci0.driver.reach import Floor, Reach
from sci0.kernel.animate import visible_pixels
from sci0.kernel.sprite import FIXED_CEL
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import DRAWS, HEAVY, call
from sci0.scene.classes.actor import Actor
from sci0.scene.classes.behaviours import OneShot
from sci0.scene.classes.cast import game_cycle, redraw
from sci0.scene.classes.props import Prop, View
from sci0.scene.classes.steering import steer
from sci0.scene.stage import Stage
from sci0.scene.values import LARGEST_WORD, Waiting


@call("Animate")
def animate(stage: Stage) -> Waiting[None]:
    yield from redraw(stage)


@call("Cycles", wide=True)
def cycles(stage: Stage, count: int) -> Waiting[None]:
    for _ in range(count_of(count, "cycles")):
        if isinstance(stage.steered, Actor):
            steer(stage.steered)
        yield from game_cycle(stage)
        yield from stage.wait(max(stage.number("speed"), 1))


def _busy(view: View) -> bool:
    """A view is busy while it has a motion or a one-shot cycler that it can still finish."""
    if not isinstance(view, Prop) or not view.updates() or view not in view.stage.cast:
        return False
    walking = isinstance(view, Actor) and view.mover and not view.mover.refused
    return bool(walking) or (isinstance(view.cycler, OneShot) and not view.signal & FIXED_CEL)


@call("Await")
def await_(stage: Stage, view: View, *others: View) -> Waiting[bool]:
    """This call runs game cycles until the views are no longer busy. It returns False if an actor was blocked."""
    actors = [member for member in (view, *others) if isinstance(member, Actor)]
    for actor in actors:
        if actor.mover:
            actor.mover.refused = False  # the way may be clear by now
    while any(map(_busy, (view, *others))):
        yield from cycles(stage, 1)
    return not any(actor.mover for actor in actors)


@call("VisiblePixels", cost=DRAWS)
def visible_pixels_(stage: Stage, view: View) -> int:
    return min(visible_pixels(stage.kernel, stage.cast, view), LARGEST_WORD)


# These calls ask whether an actor, the scene's or the game's, can get somewhere.


def floor_of(stage: Stage, actor: Actor | int) -> Floor:
    """This function returns the floor of a scene's own actor, or of the game's actor at an address."""
    if isinstance(actor, Actor):
        stage.refuse_in_game(f"the reach of the scene's own {actor.name}")
        cast = [(getattr(member, "name", ""), member) for member in stage.cast]
        return Floor(stage.kernel, actor.name, actor, cast, actor.horizon())
    game_actor = stage.game_object(actor)
    from sci0.driver.floor import GameFloor  # a scene without a game starts sooner without this

    return GameFloor(stage.require_game(), game_actor)


def _answer(stage: Stage, reach: Reach) -> bool:
    """This function returns whether a goal is in reach, and notes why not for a failed Assert to show."""
    stage.last_comparison = reach
    return bool(reach)


@call("CanReach", cost=5 * HEAVY, in_game=True)
def can_reach(stage: Stage, actor: Actor | int, x: int, y: int) -> bool:
    return _answer(stage, Reach.of_position(floor_of(stage, actor), x, y))


@call("CanReachControl", cost=5 * HEAVY, in_game=True)
def can_reach_control(stage: Stage, actor: Actor | int, mask: int) -> bool:
    return _answer(stage, Reach.of_control(floor_of(stage, actor), mask))


@call("CanReachEdge", cost=5 * HEAVY, in_game=True)
def can_reach_edge(stage: Stage, actor: Actor | int, edge: int) -> bool:
    return _answer(stage, Reach.of_edge(floor_of(stage, actor), edge))
