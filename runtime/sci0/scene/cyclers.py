"""Cyclers, which choose a Prop's next cel, and MoveTo, which chooses an Actor's next place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from sci0.kernel.motion import Stride, face, get_angle, plan_stride
from sci0.kernel.sprite import BLOCKED, FIXED_CEL
from sci0.kernel.words import word
from sci0.scene.objects import SceneObject
from sci0.scene.values import Native, Null, Value, Waiting

if TYPE_CHECKING:
    from sci0.scene.cast import Actor, Prop


@dataclass(eq=False, kw_only=True)
class Behaviour(SceneObject):
    """Something that runs once a cycle. One with a caller stays until after the frame, and then cues it."""

    PROPERTIES = "completed"

    completed: int = 0
    caller: SceneObject | Null = 0

    def take(self, arguments: Sequence[Value]) -> Waiting[Value]:
        """Pass the further arguments of setCycle: or setMotion: to the class's own `start`."""
        kind: type = type(self)
        return _starter(kind).call(self, arguments)


@cache
def _starter(kind: Any) -> Native:
    return Native(kind.__name__, kind.start)


@dataclass(eq=False, kw_only=True)
class Cycle(Behaviour):
    PROPERTIES = "cycleDir cycleCnt"
    DESCRIPTION = "a cycler"

    cycle_dir: int = 1
    cycle_cnt: int = 0

    def start(self) -> None:
        """Takes the scene's arguments."""

    def attach(self, client: "Prop") -> None:
        self.cycle_cnt = self.completed = 0

    def _next_cel(self, client: "Prop") -> int:
        self.cycle_cnt += 1
        if self.cycle_cnt <= client.cycle_speed:
            return client.cel
        self.cycle_cnt = 0
        return client.cel if client.signal & FIXED_CEL else client.cel + self.cycle_dir

    def advance(self, client: "Prop") -> None:
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class Forward(Cycle):
    def advance(self, client: "Prop") -> None:
        cel = self._next_cel(client)
        client.cel = 0 if cel > client.last_cel() else cel


@dataclass(eq=False, kw_only=True)
class Walk(Forward):
    def advance(self, client: "Prop") -> None:
        if not client.is_stopped():
            super().advance(client)


@dataclass(eq=False, kw_only=True)
class Reverse(Cycle):
    cycle_dir: int = -1

    def advance(self, client: "Prop") -> None:
        cel = self._next_cel(client)
        client.cel = client.last_cel() if cel < 0 else cel


@dataclass(eq=False, kw_only=True)
class OneShot(Cycle):
    """Cycles until it shows `end_cel`."""

    end_cel: int = 0

    def attach(self, client: "Prop") -> None:
        super().attach(client)
        self.end_cel = min(self.end_cel, client.last_cel())

    def advance(self, client: "Prop") -> None:
        last = client.last_cel()
        self.end_cel = min(self.end_cel, last)
        cel = self._next_cel(client)
        client.cel = 0 if cel > last else last if cel < 0 else cel
        if self.cycle_cnt == 0 and client.cel == self.end_cel:
            self.completed = 1
            if not self.caller:
                client.cycler = 0


@dataclass(eq=False, kw_only=True)
class CycleTo(OneShot):
    def start(self, cel: int, direction: int, caller: SceneObject | Null = 0) -> None:  # type: ignore[override]
        self.end_cel, self.cycle_dir, self.caller = cel, direction, caller


@dataclass(eq=False, kw_only=True)
class EndLoop(OneShot):
    def start(self, caller: SceneObject | Null = 0) -> None:
        self.end_cel, self.cycle_dir, self.caller = 0x7FFF, 1, caller


@dataclass(eq=False, kw_only=True)
class BegLoop(OneShot):
    def start(self, caller: SceneObject | Null = 0) -> None:
        self.end_cel, self.cycle_dir, self.caller = 0, -1, caller


@dataclass(eq=False, kw_only=True)
class MoveTo(Behaviour):
    PROPERTIES = "x y"

    x: int = 0
    y: int = 0
    last: tuple[int, int] = (0, 0)  # where the client stood before its last step
    refused: bool = False  # that step ran into something
    count: int = 0
    stride: Stride | None = None

    def start(self, x: int, y: int, caller: SceneObject | Null = 0) -> None:
        self.x, self.y, self.caller = x, y, caller

    def attach(self, client: "Actor") -> None:
        self.completed, self.count, self.last, self.refused = 0, 0, (0, 0), False
        if client.cycler:
            client.cycler.cycle_cnt = 0
        client.heading = get_angle(client.x, client.y, self.x, self.y)
        face(self.stage.kernel, client, client.heading)
        self.stride = plan_stride(client, self.x, self.y)

    def advance(self, client: "Actor") -> None:
        if self.count == client.move_speed:
            self.last = (client.x, client.y)
        self.count += 1
        if self.count > client.move_speed & 0xFFFF and self.stride:
            self.count = 0
            before = client.x, client.y, client.base
            x, y, error = self.stride.step(client.x, client.y, self.x, self.y)
            client.x, client.y = word(x), word(y)
            self.refused = not client.can_be_here()
            if self.refused:
                client.x, client.y, client.base = before
                client.signal |= BLOCKED  # nothing ever clears it (probe/cast-walking)
            else:
                self.stride.error = error
        if client.x == self.x and client.y == self.y:
            self.completed = 1
            if not self.caller:
                client.mover = 0
