"""This module has View and Prop, which behave as Sierra's script classes of those names do."""

from collections.abc import Sequence
from dataclasses import dataclass

from sci0.errors import Sci0Error
from sci0.graphics.planes import Box
from sci0.kernel import motion
from sci0.kernel.graph import Underbits
from sci0.kernel.objects import KernelMessage
from sci0.kernel.reach import DEFAULT_STEPS
from sci0.kernel.sprite import (
    ADD_TO_PIC,
    DELETE,
    FIXED_CEL,
    FIXED_LOOP,
    FIXED_PRIORITY,
    FORCE_UPDATE,
    HIDDEN,
    HIDE,
    IGNORE_ACTORS,
    START_UPDATE,
    STATIC,
    STOP_UPDATE,
    STOPPED,
)
from sci0.scene.classes.behaviours import Cycle
from sci0.scene.objects import SceneObject, edges, method
from sci0.scene.values import Null, Value, Waiting

MAX_CAST = 1000  # members; this limit stops a loop that adds views for ever


@dataclass(eq=False, kw_only=True)
class View(SceneObject):
    """A View is a member of the cast that shows one cel."""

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
        if selector is KernelMessage.DOIT:  # a short cut for the kernel, which sends this very often
            return self.doit()
        return super().send(selector, arguments, inherited)

    def _set_signal(self, bit: int, on: object) -> None:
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
        """The kernel sends this message once in each game cycle. A plain View does nothing with it."""
        yield from ()

    @method
    def posn(self, x: int, y: int, z: int | None = None) -> None:
        self.x, self.y = x, y
        if z is not None:
            self.z = z
        motion.set_base(self.stage.kernel, self)
        self.force_upd()

    @method
    def dispose(self) -> None:
        """This method hides the view, which then leaves the cast at the end of the next Animate."""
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
        """This method fixes the priority, loop or cel, so that it no longer changes by itself.

        A value of None fixes it as it is now, and -1 lets it change again.
        """
        self._set_signal(bit, value != -1)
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
        self._set_signal(IGNORE_ACTORS, ignore)

    @method
    def add_to_pic(self) -> None:
        if self not in self.stage.cast:
            self.init()
        self.signal |= ADD_TO_PIC | STOP_UPDATE | DELETE

    @method
    def last_cel(self) -> int:
        return len(self.stage.kernel.view(self.view).loop(self.loop)) - 1

    def take_callers(self) -> list[SceneObject]:
        """This method drops a cycler or a mover that has completed, and returns the callers that are to be cued."""
        return []


@dataclass(eq=False, kw_only=True)
class Prop(View):
    """A Prop is a View that a cycler can animate."""

    PROPERTIES = "cycleSpeed cycler"

    signal: int = 0
    cycle_speed: int = 0
    cycler: Cycle | Null = 0

    def updates(self) -> bool:
        """A Prop is updated in each cycle unless it has been stopped or disposed of."""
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
            yield from started.start_with(arguments)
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
        caller = self.cycler.caller
        self.cycler = 0
        return [caller] if caller else []
