"""The cast, and the game cycle that drives it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from sci0.kernel.animate import animate
from sci0.scene.classes.props import View
from sci0.scene.objects import SceneObject, method
from sci0.scene.stage import Stage
from sci0.scene.values import Selector, Value, Waiting


def views(stage: Stage) -> list[View]:
    return cast(list[View], stage.cast[:])


@dataclass(eq=False, kw_only=True)
class Cast(SceneObject):
    """The object that the variable `cast` holds."""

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
    stage.spend(20 + 5 * len(stage.cast))
    for ticks in animate(stage.kernel, Cast(stage=stage), cycle):
        stage.spend(300)
        yield ticks


def game_cycle(stage: Stage) -> Waiting[None]:
    """Each member acts, the frame is drawn, and callers hear of what ended."""
    yield from redraw(stage, cycle=True)
    for view in views(stage):
        for caller in view.take_callers():
            yield from caller.send("cue")
