"""Running the cast."""

from sci0.kernel.animate import visible_pixels
from sci0.kernel.sprite import FIXED_CEL
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import DRAWS, call
from sci0.scene.classes.actor import Actor
from sci0.scene.classes.behaviours import OneShot
from sci0.scene.classes.cast import game_cycle, redraw
from sci0.scene.classes.props import Prop, View
from sci0.scene.classes.steering import steer
from sci0.scene.stage import Stage
from sci0.scene.values import Waiting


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
    """Whether it has something to finish, and can."""
    if not isinstance(view, Prop) or not view.updates() or view not in view.stage.cast:
        return False
    walking = isinstance(view, Actor) and view.mover and not view.mover.refused
    return bool(walking) or (isinstance(view.cycler, OneShot) and not view.signal & FIXED_CEL)


@call("Await")
def await_(stage: Stage, view: View, *others: View) -> Waiting[bool]:
    """FALSE if something blocked one of the actors."""
    actors = [each for each in (view, *others) if isinstance(each, Actor)]
    for actor in actors:
        if actor.mover:
            actor.mover.refused = False  # the way may be clear by now
    while any(map(_busy, (view, *others))):
        yield from cycles(stage, 1)
    return not any(actor.mover for actor in actors)


@call("VisiblePixels", cost=DRAWS)
def visible_pixels_(stage: Stage, view: View) -> int:
    return min(visible_pixels(stage.kernel, stage.cast, view), 0x7FFF)
