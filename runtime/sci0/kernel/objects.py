"""What the kernel knows of script objects. A scene's actor and a game's heap object look alike from here."""

from collections.abc import Generator, Iterable, Sequence
from enum import StrEnum
from typing import Any, Protocol, TypeAlias, TypeVar

from sci0.graphics.planes import Box
from sci0.kernel.graph import Underbits

T = TypeVar("T")

# Work that takes time yields how many ticks to sleep, or FRAME.
Waiting: TypeAlias = Generator[int, None, T]
FRAME = -1  # there is something to see, though the interpreter would not wait for its clock


class Message(StrEnum):
    DOIT = "doit"
    DELETE = "delete"
    CAN_BE_HERE = "canbehere"


class Figure(Protocol):
    """A cel at a place."""

    view: int
    loop: int
    cel: int
    x: int
    y: int
    z: int
    priority: int
    signal: int


class Sprite(Figure, Protocol):
    """A member of the cast."""

    y_step: int
    now_seen: Box
    last_seen: Box
    base: Box  # the feet, for collisions
    underbits: Underbits | None

    def send(self, selector: Message, /) -> Waiting[object]: ...


Sprites: TypeAlias = Iterable[Sprite]  # it may change while it is gone through


class Walker(Sprite, Protocol):
    x_step: int
    move_speed: int
    illegal_bits: int

    def remember(self) -> Any:
        """All its properties, for `revert`."""

    def revert(self, properties: Any, /) -> None: ...


class Mover(Protocol):
    """Where a walker is going, and the state of Bresenham's line to there."""

    x: int
    y: int
    dx: int  # a whole step
    dy: int
    along_x: int
    extra: int  # the pixel that some steps add to their shorter side
    error: int
    plain_change: int  # of the error, after a step without that pixel
    extra_change: int
    move_count: int

    @property
    def client(self) -> Walker: ...


class Control(Protocol):
    type: int
    state: int
    now_seen: Box
    text: str
    font: int
    mode: int
    view: int
    loop: int
    cel: int
    max: int
    cursor: int

    def rows(self) -> Sequence[tuple[str, bool]]:
        """What a list box shows: each line, and whether it is the chosen one."""
