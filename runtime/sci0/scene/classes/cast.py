"""View, Prop and Actor, as Sierra's script classes behave, and the game cycle that drives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sci0.errors import Sci0Error
from sci0.graphics.planes import CONTROL_BIT, Box
from sci0.kernel import motion
from sci0.kernel.animate import animate
from sci0.kernel.arithmetic import get_distance
from sci0.kernel.graph import Underbits
from sci0.kernel.objects import Message
from sci0.kernel.reach import DEFAULT_STEPS
from sci0.kernel.sprite import (
    ADD_TO_PIC,
    BLOCKED,
    DELETE,
    FIXED_CEL,
    FIXED_LOOP,
    FIXED_PRIORITY,
    FORCE_UPDATE,
    HIDDEN,
    HIDE,
    IGNORE_ACTORS,
    IGNORE_HORIZON,
    START_UPDATE,
    STATIC,
    STOP_UPDATE,
    STOPPED,
)
from sci0.scene.classes.behaviours import Cycle, MoveTo
from sci0.scene.objects import SceneObject, edges, horizon, method
from sci0.scene.stage import Stage
from sci0.scene.values import Null, Selector, Value, Waiting

MAX_CAST = 1000
_SEARCH_REACH = 700  # pixels around an actor in which findPosn looks
_COMPASS = ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))


@dataclass(eq=False, kw_only=True)
class View(SceneObject):
    PROPERTIES = f"x y z heading view loop cel priority signal yStep {edges('ns')} {edges('ls')} {edges('br')}"

    view: int = 0
    loop: int = 0
    cel: int = 0
    x: int = 0
    y: int = 0
    z: int = 0
    priority: int = 0
    heading: int = 0
    signal: int = STOP_UPDATE | STATIC
    y_step: int = DEFAULT_STEPS[1]
    now_seen: Box = (0, 0, 0, 0)
    last_seen: Box = (0, 0, 0, 0)
    base: Box = (0, 0, 0, 0)
    underbits: Underbits | None = None

    def send(self, selector: str, arguments: Sequence[Value] = (), inherited: bool = False) -> Waiting[Value]:
        if selector is Message.DOIT:  # the kernel's own, many times a cycle
            return self.doit()
        return super().send(selector, arguments, inherited)

    def _flag(self, bit: int, on: object) -> None:
        self.signal = self.signal | bit if on else self.signal & ~bit

    @method
    def init(self) -> None:
        motion.set_base(self.stage.kernel, self)
        self.signal &= ~DELETE
        if self not in self.stage.cast:
            if len(self.stage.cast) == MAX_CAST:
                raise Sci0Error(f"the cast has {MAX_CAST} members, which is the limit")
            self.last_seen = (0, 0, 0, 0)
            self.signal &= ~(HIDE | HIDDEN)
            self.stage.cast.append(self)

    @method
    def doit(self) -> Waiting[None]:
        """Runs once a game cycle."""
        yield from ()

    @method
    def posn(self, x: int, y: int, z: int | None = None) -> None:
        self.x, self.y, self.z = x, y, self.z if z is None else z
        motion.set_base(self.stage.kernel, self)
        self.force_upd()

    @method
    def dispose(self) -> None:
        """It leaves the cast at the end of the next Animate."""
        self.start_upd()
        self.signal |= HIDE | DELETE

    @method
    def delete(self) -> None:
        self.signal &= ~DELETE
        self.underbits = None
        if self in self.stage.cast:
            self.stage.cast.remove(self)

    @method
    def hide(self) -> None:
        self.signal |= HIDE

    @method
    def show(self) -> None:
        self.signal &= ~HIDE

    @method
    def stop_upd(self) -> None:
        self.signal = self.signal & ~START_UPDATE | STOP_UPDATE

    @method
    def start_upd(self) -> None:
        self.signal = self.signal & ~STOP_UPDATE | START_UPDATE

    @method
    def force_upd(self) -> None:
        self.signal |= FORCE_UPDATE

    def _fix(self, bit: int, attribute: str, value: int | None) -> None:
        """Fix an attribute at a value, or where it is; -1 sets it free."""
        self._flag(bit, value != -1)
        if value not in (None, -1):
            setattr(self, attribute, value)
        self.force_upd()

    @method
    def set_pri(self, priority: int | None = None) -> None:
        self._fix(FIXED_PRIORITY, "priority", priority)

    @method
    def set_loop(self, loop: int | None = None) -> None:
        self._fix(FIXED_LOOP, "loop", loop)

    @method
    def set_cel(self, cel: int | None = None) -> None:
        self._fix(FIXED_CEL, "cel", cel if cel is None or cel < 0 else min(cel, self.last_cel()))

    @method
    def ignore_actors(self, ignore: int = 1) -> None:
        self._flag(IGNORE_ACTORS, ignore)

    @method
    def add_to_pic(self) -> None:
        if self not in self.stage.cast:
            self.init()
        self.signal |= ADD_TO_PIC | STOP_UPDATE | DELETE

    @method
    def last_cel(self) -> int:
        return len(self.stage.kernel.view(self.view).loop(self.loop)) - 1

    def take_callers(self) -> list[SceneObject]:
        """Drop the behaviours that have ended, and return those who asked to be told."""
        return []


@dataclass(eq=False, kw_only=True)
class Prop(View):
    PROPERTIES = "cycleSpeed cycler"

    signal: int = 0
    cycle_speed: int = 0
    cycler: Cycle | Null = 0

    def updates(self) -> bool:
        return not self.signal & DELETE and (not self.signal & STOPPED or bool(self.signal & START_UPDATE))

    def doit(self) -> Waiting[None]:
        if self.cycler and self.updates():
            yield from self.cycler.doit()

    @method
    def set_cycle(self, cycler: Cycle | Null, *arguments: Value) -> Waiting[None]:
        self.cycler = 0
        if cycler:
            self.set_cel(-1)
            self.start_upd()
            started = cycler.instance()
            yield from started.take(arguments)
            self.cycler = started
            started.attach(self)

    def is_stopped(self) -> bool:
        return True

    def delete(self) -> None:
        self.cycler = 0
        super().delete()

    def take_callers(self) -> list[SceneObject]:
        if not (self.cycler and self.cycler.completed):
            return []
        caller, self.cycler = self.cycler.caller, 0
        return [caller] if caller else []


@dataclass(eq=False, kw_only=True)
class Actor(Prop):
    PROPERTIES = "illegalBits xLast yLast xStep moveSpeed mover"

    illegal_bits: int = -0x8000  # control colour 15
    x_step: int = DEFAULT_STEPS[0]
    x_last: int = 0
    y_last: int = 0
    move_speed: int = 0
    mover: MoveTo | Null = 0

    def init(self) -> None:
        super().init()
        self.x_last, self.y_last = self.x, self.y

    def remember(self) -> dict[str, Any]:
        return vars(self).copy()

    def revert(self, properties: dict[str, Any]) -> None:
        vars(self).update(properties)

    def doit(self) -> Waiting[None]:
        if not self.updates():
            return
        if self.mover:
            yield from self.mover.doit()
        if self.cycler:
            _, left, _, right = self.base
            yield from self.cycler.doit()
            motion.set_base(self.stage.kernel, self)
            if (left != self.base[1] or right != self.base[3]) and not self.can_be_here():
                self.find_posn()  # a wider cel pushed its feet into something
        self.x_last, self.y_last = self.x, self.y

    def posn(self, x: int, y: int, z: int | None = None) -> None:
        super().posn(x, y, z)
        self.x_last, self.y_last = x, y
        if not self.can_be_here():
            self.find_posn()

    @method
    def find_posn(self) -> None:
        """Move to the nearest free place along the eight compass lines, trying east first and turning left."""
        x, y = self.x, self.y
        for distance in range(1, _SEARCH_REACH):
            self.stage.budget.spend(200)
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
        return -0x8000 if self.signal & IGNORE_HORIZON else horizon(self.stage)

    @method
    def set_motion(self, mover: MoveTo | Null, *arguments: Value) -> Waiting[None]:
        self.mover = 0
        if mover:
            started = mover.instance()
            yield from started.take(arguments)
            self.move(started)

    def move(self, mover: MoveTo) -> None:
        self.start_upd()
        self.mover = mover
        mover.attach(self)

    @method
    def set_step(self, x: int, y: int = -1) -> None:
        self.x_step, self.y_step = self.x_step if x == -1 else x, self.y_step if y == -1 else y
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
        self._flag(IGNORE_HORIZON, ignore)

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
        caller, self.mover = self.mover.caller, 0
        return ([caller] if caller else []) + super().take_callers()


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
    stage.budget.spend(20 + 5 * len(stage.cast))
    for ticks in animate(stage.kernel, Cast(stage=stage), cycle):
        stage.budget.spend(300)
        yield ticks


def game_cycle(stage: Stage) -> Waiting[None]:
    """Each member acts, the frame is drawn, and callers hear of what ended."""
    yield from redraw(stage, cycle=True)
    for view in views(stage):
        for caller in view.take_callers():
            yield from caller.send("cue")
