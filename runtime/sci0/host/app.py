"""What the window asks of whatever it shows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from sci0.arrays import Pixels
from sci0.formats.images import Frame

LEFT_BUTTON, MIDDLE_BUTTON = 1, 2


class App(ABC):
    """Positions are in the pixels of its own picture."""

    size: tuple[int, int]
    keys: Sequence[tuple[str, str]] = ()  # for F1
    without_display = ""  # what to do instead
    draws_cursor = False
    closed = False

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def version(self) -> object:
        """Changes whenever the picture may have."""

    @abstractmethod
    def picture(self) -> Frame | Pixels: ...

    @abstractmethod
    def tick(self) -> None: ...

    @abstractmethod
    def press(self, key: str) -> None:
        """A letter, or a name in lower case such as "enter" or "f5"."""

    @abstractmethod
    def point(self, position: tuple[int, int] | None) -> None: ...

    def button(self, button: int, down: bool, x: int, y: int) -> None:  # noqa: B027
        pass

    def wheel(self, by: int) -> None:  # noqa: B027
        pass
