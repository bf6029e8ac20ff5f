"""These protocols say what the kernel knows of script objects, so a scene's and a game's look alike from here."""

from collections.abc import Generator, Iterable, Sequence
from enum import StrEnum
from typing import Any, Protocol, TypeAlias, TypeVar

from sci0.graphics.planes import Box
from sci0.kernel.graph import Underbits

T = TypeVar("T")

# Work that takes time is a generator. It yields a number of ticks to sleep, or FRAME, and returns its result.
Waiting: TypeAlias = Generator[int, None, T]
FRAME = -1  # there is something new to see, but Sierra's interpreter would not wait for its clock


class KernelMessage(StrEnum):
    """The kernel sends these messages to members of the cast."""

    DOIT = "doit"
    DELETE = "delete"
    CAN_BE_HERE = "canbehere"


class PlacedView(Protocol):
    """A placed view is any object that shows a cel of a view at a place in the picture."""

    view: int
    loop: int
    cel: int
    x: int
    y: int
    z: int  # how far above its place it is drawn
    priority: int
    signal: int  # sprite.py names the bits


class Sprite(PlacedView, Protocol):
    """A sprite is a member of the cast."""

    y_step: int
    now_seen: Box  # the rectangle of its cel
    last_seen: Box  # that rectangle as it was last shown
    base: Box  # the rectangle of its feet, which is what collides
    underbits: Underbits | None

    def send(self, selector: KernelMessage, /) -> Waiting[object]: ...


Sprites: TypeAlias = Iterable[Sprite]  # scripts may change it while the kernel goes through it


class Walker(Sprite, Protocol):
    """A walker is a member of the cast that can move, such as an Actor."""

    x_step: int
    move_speed: int  # how many cycles it waits between steps
    illegal_bits: int  # a bit for each control colour that it may not stand on

    def remember(self) -> Any:
        """This method returns a copy of all its properties, which `revert` puts back."""

    def revert(self, properties: Any, /) -> None: ...


class Mover(Protocol):
    """A mover holds where an actor is going, and the state of Bresenham's line algorithm on the way there."""

    x: int
    y: int
    dx: int  # one whole step
    dy: int
    along_x: int  # whether the way is longer in x than in y
    extra: int  # 1 or -1: the pixel that some steps add to their shorter side
    error: int  # a step gets that pixel unless this is negative
    plain_change: int  # what a step without that pixel adds to the error
    extra_change: int  # what a step with it adds
    move_count: int  # cycles since the last step

    @property
    def client(self) -> Walker: ...


class Control(Protocol):
    """A control is an item of a dialog: a button, a text, an edit field, an icon or a list box."""

    type: int
    state: int
    now_seen: Box
    text: str
    font: int
    mode: int  # a text's alignment
    view: int
    loop: int
    cel: int
    max: int  # the size of an edit field's buffer
    cursor: int

    def rows(self) -> Sequence[tuple[str, bool]]:
        """This method returns each line that a list box shows, and whether that line is the chosen one."""
