"""This module has Actor, which behaves as Sierra's script class of that name does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sci0.errors import Sci0Error
from sci0.formats.words import word
from sci0.graphics.planes import CONTROL_BIT, WHITE
from sci0.kernel import motion
from sci0.kernel.arithmetic import get_distance
from sci0.kernel.objects import KernelMessage
from sci0.kernel.reach import DEFAULT_STEPS
from sci0.kernel.sprite import BLOCKED, IGNORE_HORIZON
from sci0.scene.classes.behaviours import MoveTo
from sci0.scene.classes.props import Prop, View
from sci0.scene.objects import NO_HORIZON, SceneObject, horizon, method
from sci0.scene.values import Null, Value, Waiting

_SEARCH_REACH = 700  # pixels around an actor in which findPosn looks
_SEARCH_COST = 200  # steps of the limit on a scene, for each pixel of that distance
_COMPASS = ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))


@dataclass(eq=False, kw_only=True)
class Actor(Prop):
    """An Actor is a Prop that can walk."""

    PROPERTIES = "illegalBits xLast yLast xStep moveSpeed mover"

    illegal_bits: int = word(1 << WHITE)
    x_step: int = DEFAULT_STEPS[0]
    x_last: int = 0
    y_last: int = 0
    move_speed: int = 0
    mover: MoveTo | Null = 0

    def init(self) -> None:
        super().init()
        self.x_last, self.y_last = self.x, self.y

    def remember(self) -> dict[str, Any]:
        """This method returns all the actor's properties, so that the kernel can take back a step that is blocked."""
        return vars(self).copy()

    def revert(self, properties: dict[str, Any]) -> None:
        vars(self).update(properties)

    def send(self, selector: str, arguments: Sequence[Value] = (), inherited: bool = False) -> Waiting[Value]:
        # The kernel asks this at each step, and the game cycle has already counted that against the scene's limit.
        if selector is KernelMessage.CAN_BE_HERE and selector not in self.overrides:
            return int(self.can_be_here())
        return (yield from super().send(selector, arguments, inherited))

    def doit(self) -> Waiting[None]:
        if not self.updates():
            return
        if self.mover:
            yield from self.mover.doit()
        if self.cycler:
            _, left, _, right = self.base
            yield from self.cycler.doit()
            motion.set_base(self.stage.kernel, self)
            _, new_left, _, new_right = self.base
            if (left != new_left or right != new_right) and not self.can_be_here():
                self.find_posn()  # a wider cel pushed its feet into something
        self.x_last, self.y_last = self.x, self.y

    def posn(self, x: int, y: int, z: int | None = None) -> None:
        super().posn(x, y, z)
        self.x_last, self.y_last = x, y
        if not self.can_be_here():
            self.find_posn()

    @method
    def find_posn(self) -> None:
        """This method moves the actor to the nearest free position in one of the eight compass directions.

        It tries east first, and goes on anticlockwise.
        """
        x, y = self.x, self.y
        for distance in range(1, _SEARCH_REACH):
            self.stage.spend(_SEARCH_COST)
            for dx, dy in _COMPASS:
                self.x, self.y = x + distance * dx, y + distance * dy
                if self.can_be_here() and self.on_control():
                    self.posn(self.x, self.y)
                    return
        self.x, self.y = x, y
        raise Sci0Error(f"{self.name} cannot stand at {x},{y}, nor anywhere in line with it")

    @method
    def can_be_here(self) -> bool:
        stage = self.stage
        motion.set_base(stage.kernel, self)
        return bool(motion.can_be_here(stage.kernel, self, stage.cast)) and self.y >= self.horizon()

    def horizon(self) -> int:
        """This method returns the highest row on which the actor may stand."""
        return NO_HORIZON if self.signal & IGNORE_HORIZON else horizon(self.stage)

    @method
    def set_motion(self, mover: MoveTo | Null, *arguments: Value) -> Waiting[None]:
        self.mover = 0
        if mover:
            started = mover.instance()
            yield from started.start_with(arguments)
            self.move(started)

    def move(self, mover: MoveTo) -> None:
        """This method starts a motion."""
        self.start_upd()
        self.mover = mover
        mover.attach(self)

    @method
    def set_step(self, x: int, y: int = -1) -> None:
        """This method sets the size of the actor's steps. A value of -1 leaves that size as it is."""
        if x != -1:
            self.x_step = x
        if y != -1:
            self.y_step = y
        if self.mover:
            self.mover.attach(self)

    @method
    def is_stopped(self) -> bool:
        return not self.mover or self.mover.last == (self.x, self.y)

    @method
    def is_blocked(self) -> int:
        return self.signal & BLOCKED

    @method
    def ignore_horizon(self, ignore: int = 1) -> None:
        self._set_signal(IGNORE_HORIZON, ignore)

    @method
    def observe_control(self, *masks: int) -> None:
        for mask in masks:
            self.illegal_bits |= mask

    @method
    def ignore_control(self, *masks: int) -> None:
        for mask in masks:
            self.illegal_bits &= ~mask

    @method
    def on_control(self, point_only: int = 0) -> int:
        rect = (self.y, self.x, self.y + 1, self.x + 1) if point_only else self.base
        return self.stage.kernel.on_control(CONTROL_BIT, rect)

    @method
    def in_rect(self, left: int, top: int, right: int, bottom: int) -> bool:
        return left <= self.x < right and top <= self.y < bottom

    @method
    def distance_to(self, other: View) -> int:
        return get_distance(self.x, self.y, other.x, other.y)

    def delete(self) -> None:
        self.mover = 0
        super().delete()

    def take_callers(self) -> list[SceneObject]:
        if not (self.mover and self.mover.completed):
            return super().take_callers()
        callers = [self.mover.caller] if self.mover.caller else []
        self.mover = 0
        return callers + super().take_callers()
