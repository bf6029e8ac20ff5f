"""This module has a scene's cast, and the game cycle that drives it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from sci0.kernel.animate import animate
from sci0.scene.classes.props import View
from sci0.scene.objects import SceneObject, method
from sci0.scene.stage import Stage
from sci0.scene.values import Selector, Value, Waiting

# These are steps of the limit on a scene that never ends.
_ANIMATE_COST = 20
_MEMBER_COST = 5
_FRAME_COST = 300  # for each frame of a transition


def views(stage: Stage) -> list[View]:
    """This function returns a copy of the cast, so that members can join or leave during a loop over it."""
    return cast(list[View], stage.cast[:])


@dataclass(eq=False, kw_only=True)
class Cast(SceneObject):
    """A Cast is the object that a scene's variable `cast` holds."""

    def __iter__(self) -> Iterator[View]:
        return iter(views(self.stage))

    @method
    def size(self) -> int:
        return len(self.stage.cast)

    @method
    def contains(self, view: View) -> bool:
        return view in self.stage.cast

    @method
    def each_element_do(self, selector: Selector, *arguments: Value) -> Waiting[None]:
        for view in views(self.stage):
            yield from view.send(selector.name, arguments)


def redraw(stage: Stage, cycle: bool = False) -> Waiting[None]:
    """This function calls the kernel's Animate. With `cycle`, each member is sent doit: first."""
    stage.spend(_ANIMATE_COST + _MEMBER_COST * len(stage.cast))
    for ticks in animate(stage.kernel, Cast(stage=stage), cycle):
        stage.spend(_FRAME_COST)
        yield ticks


def game_cycle(stage: Stage) -> Waiting[None]:
    """In a game cycle each member acts, the frame is drawn, and the callers of whatever has ended are cued."""
    yield from redraw(stage, cycle=True)
    for view in views(stage):
        for caller in view.take_callers():
            yield from caller.send("cue")
