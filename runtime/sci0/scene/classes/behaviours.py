"""A cycler chooses a Prop's next cel, and the mover MoveTo chooses an Actor's next position."""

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
from sci0.scene.values import LARGEST_WORD, Builtin, Null, Value, Waiting

T = TypeVar("T")


class CyclerClient(Protocol):
    """A CyclerClient is what a cycler needs of the Prop that it animates."""

    cel: int
    signal: int
    cycle_speed: int
    cycler: "Cycle | Null"

    def last_cel(self) -> int: ...

    def is_stopped(self) -> bool: ...


class MoverClient(Walker, CyclerClient, Protocol):
    """A MoverClient is what a mover needs of the Actor that it moves."""

    heading: int
    mover: "MoveTo | Null"


@dataclass(eq=False, kw_only=True)
class CyclerOrMover(SceneObject):
    """A cycler or a mover runs once in each game cycle.

    When one that has a caller is completed, it stays until the frame has been drawn, and then cues the caller.
    """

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

    def start_with(self, arguments: Sequence[Value]) -> Waiting[Value]:
        """This method checks the further arguments of setCycle: or setMotion:, and passes them to `start`."""
        kind: type = type(self)
        return _starter(kind).call(self, arguments)


@cache
def _starter(kind: Any) -> Builtin:
    """This function wraps a class's `start` method, so that its arguments are checked as a call's are."""
    return Builtin(kind.__name__, kind.start)


@dataclass(eq=False, kw_only=True)
class Cycle(CyclerOrMover):
    """This is the base class of the cyclers."""

    PROPERTIES = "cycleDir cycleCnt client"
    DESCRIPTION = "a cycler"

    cycle_dir: int = 1
    cycle_cnt: int = 0
    cycled: CyclerClient | None = None

    def start(self) -> None:
        """This method starts the cycler. Each subclass takes its own further arguments of setCycle: here."""

    def attach(self, client: CyclerClient) -> None:
        self.cycled = client
        self.cycle_cnt = 0
        self.completed = 0

    @property
    def client(self) -> CyclerClient:
        return self._attached(self.cycled)

    def doit(self) -> Waiting[None]:
        self.advance(self.client)
        yield from ()

    def _next_cel(self, client: CyclerClient) -> int:
        """This method returns the cel that comes next, which may be outside the loop.

        The cel changes once in `cycleSpeed` + 1 calls.
        """
        self.cycle_cnt += 1
        if self.cycle_cnt <= client.cycle_speed:
            return client.cel
        self.cycle_cnt = 0
        return client.cel if client.signal & FIXED_CEL else client.cel + self.cycle_dir

    def advance(self, client: CyclerClient) -> None:
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class Forward(Cycle):
    """Forward shows a loop's cels over and over."""

    def advance(self, client: CyclerClient) -> None:
        cel = self._next_cel(client)
        client.cel = 0 if cel > client.last_cel() else cel


@dataclass(eq=False, kw_only=True)
class Walk(Forward):
    """Walk is like Forward, but only while its client is moving."""

    def advance(self, client: CyclerClient) -> None:
        if not client.is_stopped():
            super().advance(client)


@dataclass(eq=False, kw_only=True)
class Reverse(Cycle):
    """Reverse shows a loop's cels backwards, over and over."""

    cycle_dir: int = -1

    def advance(self, client: CyclerClient) -> None:
        cel = self._next_cel(client)
        client.cel = client.last_cel() if cel < 0 else cel


@dataclass(eq=False, kw_only=True)
class OneShot(Cycle):
    """A one-shot cycler stops when it shows `end_cel`."""

    end_cel: int = 0

    def attach(self, client: CyclerClient) -> None:
        super().attach(client)
        self.end_cel = min(self.end_cel, client.last_cel())

    def advance(self, client: CyclerClient) -> None:
        last = client.last_cel()
        self.end_cel = min(self.end_cel, last)
        cel = self._next_cel(client)
        if cel > last:
            cel = 0
        client.cel = last if cel < 0 else cel
        if self.cycle_cnt == 0 and client.cel == self.end_cel:
            self.completed = 1
            if not self.caller:
                client.cycler = 0


@dataclass(eq=False, kw_only=True)
class CycleTo(OneShot):
    """CycleTo goes to a given cel, in a given direction."""

    def start(self, cel: int, direction: int, caller: SceneObject | Null = 0) -> None:  # type: ignore[override]
        self.end_cel = cel
        self.cycle_dir = direction
        self.caller = caller


@dataclass(eq=False, kw_only=True)
class EndLoop(OneShot):
    """EndLoop goes forwards to the last cel."""

    def start(self, caller: SceneObject | Null = 0) -> None:
        self.end_cel = LARGEST_WORD  # `attach` lowers this to the last cel
        self.cycle_dir = 1
        self.caller = caller


@dataclass(eq=False, kw_only=True)
class BegLoop(OneShot):
    """BegLoop goes backwards to the first cel."""

    def start(self, caller: SceneObject | Null = 0) -> None:
        self.end_cel = 0
        self.cycle_dir = -1
        self.caller = caller


@dataclass(eq=False, kw_only=True)
class MoveTo(CyclerOrMover):
    """MoveTo walks its client in a straight line to x, y."""

    PROPERTIES = "x y client"

    x: int = 0
    y: int = 0
    last: tuple[int, int] = (0, 0)  # where the client stood before its last step
    refused: bool = False  # whether that step ran into something
    moved: MoverClient | None = None
    # The kernel keeps the state of its line in these.
    dx: int = 0
    dy: int = 0
    along_x: int = 0
    extra: int = 0
    error: int = 0
    plain_change: int = 0
    extra_change: int = 0
    move_count: int = 0

    @property
    def client(self) -> MoverClient:
        return self._attached(self.moved)

    def start(self, x: int, y: int, caller: SceneObject | Null = 0) -> None:
        self.x, self.y = x, y
        self.caller = caller

    def attach(self, client: MoverClient) -> None:
        if min(client.x_step, client.y_step) < 0:
            raise Sci0Error("xStep and yStep cannot be negative")
        self.moved = client
        self.completed = 0
        self.move_count = 0
        self.last = (0, 0)
        self.refused = False
        if client.cycler:
            client.cycler.cycle_cnt = 0
        client.heading = get_angle(client.x, client.y, self.x, self.y)
        face(self.stage.kernel, client, client.heading)
        init_bresen(self)

    def doit(self) -> Waiting[None]:
        client = self.client
        if self.move_count == client.move_speed:
            self.last = (client.x, client.y)
        allowed = yield from do_bresen(self)
        if allowed is not None:  # None means that the client took no step in this cycle.
            self.refused = not allowed
        if client.x == self.x and client.y == self.y:
            self.completed = 1
            if not self.caller:
                client.mover = 0
