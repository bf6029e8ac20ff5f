"""Cyclers, which choose a Prop's next cel, and MoveTo, which chooses an Actor's next place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, TypeVar

from sci0.errors import Sci0Error
from sci0.kernel.arithmetic import get_angle
from sci0.kernel.motion import do_bresen, face, init_bresen
from sci0.kernel.objects import Walker
from sci0.kernel.sprite import FIXED_CEL
from sci0.scene.objects import SceneObject, method
from sci0.scene.values import Native, Null, Value, Waiting

T = TypeVar("T")


class Cycled(Protocol):
    cel: int
    signal: int
    cycle_speed: int
    cycler: "Cycle | Null"

    def last_cel(self) -> int: ...

    def is_stopped(self) -> bool: ...


class Moved(Walker, Cycled, Protocol):
    heading: int
    mover: "MoveTo | Null"


@dataclass(eq=False, kw_only=True)
class Behaviour(SceneObject):
    """Something that runs once a cycle. One with a caller stays until after the frame, and then cues it."""

    PROPERTIES = "completed"
    NEVER_SENT = "init dispose motionCue cycleDone nextCel moveDone onTarget setTarget"

    completed: int = 0
    caller: SceneObject | Null = 0

    @method
    def doit(self) -> Waiting[None]:
        raise NotImplementedError

    def _attached(self, client: T | None) -> T:
        if client is None:
            raise Sci0Error(f"{self.name} has no client; pass it to setCycle: or setMotion: first")
        return client

    def take(self, arguments: Sequence[Value]) -> Waiting[Value]:
        """Pass the further arguments of setCycle: or setMotion: to the class's own `start`."""
        kind: type = type(self)
        return _starter(kind).call(self, arguments)


@cache
def _starter(kind: Any) -> Native:
    return Native(kind.__name__, kind.start)


@dataclass(eq=False, kw_only=True)
class Cycle(Behaviour):
    PROPERTIES = "cycleDir cycleCnt client"
    DESCRIPTION = "a cycler"

    cycle_dir: int = 1
    cycle_cnt: int = 0
    cycled: Cycled | None = None

    def start(self) -> None:
        """Takes the scene's arguments."""

    def attach(self, client: Cycled) -> None:
        self.cycled, self.cycle_cnt, self.completed = client, 0, 0

    @property
    def client(self) -> Cycled:
        return self._attached(self.cycled)

    def doit(self) -> Waiting[None]:
        self.advance(self.client)
        yield from ()

    def _next_cel(self, client: Cycled) -> int:
        self.cycle_cnt += 1
        if self.cycle_cnt <= client.cycle_speed:
            return client.cel
        self.cycle_cnt = 0
        return client.cel if client.signal & FIXED_CEL else client.cel + self.cycle_dir

    def advance(self, client: Cycled) -> None:
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class Forward(Cycle):
    def advance(self, client: Cycled) -> None:
        cel = self._next_cel(client)
        client.cel = 0 if cel > client.last_cel() else cel


@dataclass(eq=False, kw_only=True)
class Walk(Forward):
    def advance(self, client: Cycled) -> None:
        if not client.is_stopped():
            super().advance(client)


@dataclass(eq=False, kw_only=True)
class Reverse(Cycle):
    cycle_dir: int = -1

    def advance(self, client: Cycled) -> None:
        cel = self._next_cel(client)
        client.cel = client.last_cel() if cel < 0 else cel


@dataclass(eq=False, kw_only=True)
class OneShot(Cycle):
    """Cycles until it shows `end_cel`."""

    end_cel: int = 0

    def attach(self, client: Cycled) -> None:
        super().attach(client)
        self.end_cel = min(self.end_cel, client.last_cel())

    def advance(self, client: Cycled) -> None:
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
    PROPERTIES = "x y client"

    x: int = 0
    y: int = 0
    last: tuple[int, int] = (0, 0)  # where the client stood before its last step
    refused: bool = False  # that step ran into something
    moved: Moved | None = None
    dx: int = 0
    dy: int = 0
    along_x: int = 0
    extra: int = 0
    error: int = 0
    plain_change: int = 0
    extra_change: int = 0
    move_count: int = 0

    @property
    def client(self) -> Moved:
        return self._attached(self.moved)

    def start(self, x: int, y: int, caller: SceneObject | Null = 0) -> None:
        self.x, self.y, self.caller = x, y, caller

    def attach(self, client: Moved) -> None:
        if min(client.x_step, client.y_step) < 0:
            raise Sci0Error("xStep and yStep cannot be negative")
        self.moved, self.completed, self.move_count, self.last, self.refused = client, 0, 0, (0, 0), False
        if client.cycler:
            client.cycler.cycle_cnt = 0
        client.heading = get_angle(client.x, client.y, self.x, self.y)
        face(self.stage.kernel, client, client.heading)
        init_bresen(self)

    def doit(self) -> Waiting[None]:
        client = self.client
        if self.move_count == client.move_speed:
            self.last = (client.x, client.y)
        if (allowed := (yield from do_bresen(self))) is not None:
            self.refused = not allowed
        if client.x == self.x and client.y == self.y:
            self.completed = 1
            if not self.caller:
                client.mover = 0
