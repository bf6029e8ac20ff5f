"""What the tester asks of a room, be it a picture alone or the running game."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from sci0.arrays import Mask
from sci0.formats.game import Game
from sci0.graphics.drawing import Drawing
from sci0.graphics.planes import Rect
from sci0.kernel.kernel import Kernel


class Member(NamedTuple):
    """One of the cast."""

    name: str
    address: int
    x: int
    y: int
    seen: Rect
    base: Rect
    hidden: bool = False


class Backdrop(NamedTuple):
    number: int
    drawing: Drawing  # traced, on a fresh interpreter


class Room(ABC):
    hero_view: int | None = None  # for the checks, where the author has named it

    @property
    @abstractmethod
    def number(self) -> int: ...

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def game(self) -> Game: ...

    @property
    @abstractmethod
    def kernel(self) -> Kernel: ...

    @property
    @abstractmethod
    def backdrop(self) -> Backdrop | None: ...

    @property
    @abstractmethod
    def cast(self) -> list[Member]: ...

    @property
    @abstractmethod
    def hero(self) -> Member | None: ...

    @property
    @abstractmethod
    def reach(self) -> Mask | None: ...

    @property
    @abstractmethod
    def version(self) -> object:
        """Changes whenever anything that is shown of it may have."""

    @abstractmethod
    def others(self) -> dict[int, int]:
        """The rooms that can be entered, each with its picture."""

    @abstractmethod
    def enter(self, number: int) -> None: ...

    @abstractmethod
    def reload(self) -> str:
        """Read the folder afresh, and say what that did. If it raises, the room is as it was."""

    @abstractmethod
    def tick(self) -> None: ...

    @abstractmethod
    def idle_ticks(self, most: int) -> int:
        """How many of the next ticks will change nothing."""

    @abstractmethod
    def press(self, code: int, modifiers: int) -> None: ...

    @abstractmethod
    def walk_to(self, x: int, y: int) -> None: ...

    @abstractmethod
    def move(self, member: Member, x: int, y: int) -> None: ...
