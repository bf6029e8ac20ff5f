"""A room is what the tester looks at. It is either a picture alone or a room of the running game."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from sci0.arrays import Mask
from sci0.formats.game import Game
from sci0.graphics.drawing import Drawing
from sci0.graphics.planes import Rect
from sci0.kernel.kernel import Kernel


class CastMember(NamedTuple):
    """A cast member is an actor, a prop or a view, with what the tester needs to mark it and to point at it."""

    name: str
    address: int  # on the heap, or 0 for the ego of a picture alone
    x: int
    y: int
    now_seen: Rect  # the rectangle of its cel
    base: Rect  # the rectangle with which it bumps into things
    hidden: bool = False


class Backdrop(NamedTuple):
    """A backdrop is the room's picture, drawn by itself with a note of which command painted each pixel."""

    number: int
    drawing: Drawing


class RoomUnderTest(ABC):
    """This is the interface that `PictureRoom` and `RunningRoom` share.

    A method that raises `Sci0Error` leaves the room as it was, so that the tester can report the error and carry on.
    """

    ego_view: int | None = None  # the view that the picture checks should walk with, if the room knows it

    @property
    @abstractmethod
    def number(self) -> int: ...

    @property
    @abstractmethod
    def title(self) -> str:
        """The title names the room in the window's title bar, as "room 1" or "pic.001"."""

    @property
    @abstractmethod
    def game(self) -> Game:
        """The game is the latest reading of the folder that succeeded."""

    @property
    @abstractmethod
    def kernel(self) -> Kernel: ...

    @property
    @abstractmethod
    def backdrop(self) -> Backdrop | None: ...

    @property
    @abstractmethod
    def cast(self) -> list[CastMember]: ...

    @property
    @abstractmethod
    def ego(self) -> CastMember | None:
        """This property is the ego, or None while the ego is not in the cast."""

    @property
    @abstractmethod
    def reach(self) -> Mask | None:
        """The reach marks each position that the ego can walk to from where it stands."""

    @property
    @abstractmethod
    def version(self) -> object:
        """The version changes whenever the room may look different, so that the window knows when to draw it."""

    @abstractmethod
    def destinations(self) -> dict[int, int]:
        """This method returns the numbers that `enter` accepts, each with the number of its picture."""

    @abstractmethod
    def enter(self, number: int) -> None:
        """This method goes to another room."""

    @abstractmethod
    def reload(self) -> str:
        """This method reads the game's folder again, and returns a message that says what has changed."""

    @abstractmethod
    def tick(self) -> None:
        """This method lets a sixtieth of a second pass."""

    @abstractmethod
    def idle_ticks(self, most: int) -> int:
        """This method returns how many of the next ticks will change nothing, up to `most`."""

    @abstractmethod
    def press(self, code: int, modifiers: int) -> None:
        """This method gives the room a key."""

    @abstractmethod
    def walk_to(self, x: int, y: int) -> None:
        """This method sets the ego walking, as a player's click does."""

    @abstractmethod
    def move(self, member: CastMember, x: int, y: int) -> None:
        """This method puts a cast member somewhere at once, even inside a wall."""

    @abstractmethod
    def script_name(self, member: CastMember) -> str:
        """This method returns the name by which a script refers to a cast member, such as `gEgo`."""
