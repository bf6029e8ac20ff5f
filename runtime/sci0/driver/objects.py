"""A running game's objects, with their properties and methods by name."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sci0.driver import messages
from sci0.errors import Sci0Error, suggest
from sci0.formats.words import word
from sci0.graphics.planes import Rect
from sci0.pmachine.conventions import DEEPEST_CLASS, method_selectors
from sci0.pmachine.lists import VALUE
from sci0.pmachine.objects import SUPERCLASS, place_of_property

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame


@dataclass(frozen=True)
class GameObject:
    """Only an address: it holds nothing, and puts nothing on the heap. `hero["x"]` is a property, as a signed word."""

    live: "RunningGame"
    address: int

    def __repr__(self) -> str:
        return self.name

    @property
    def exists(self) -> bool:
        return self.live.names.is_object(self.address)

    @property
    def name(self) -> str:
        return self.live.names.object(self.address)

    @property
    def classes(self) -> list[str]:
        """Its class and that one's ancestors."""
        names, found, at = self.live.names, list[str](), self.address
        while len(found) < DEEPEST_CLASS and names.is_object(at := names.heap.word(at + SUPERCLASS)):
            found.append(names.object(at))
        return found

    def _place(self, name: str) -> int:
        """A property's address, or 0."""
        heap, selector = self.live.machine.heap, self.live.outline.selector_numbers.get(name)
        return 0 if selector is None else place_of_property.compiled(heap.array, self.address, selector)

    def has(self, name: str) -> bool:
        """Whether it has such a property."""
        return bool(self._place(name))

    def get(self, name: str, default: int = 0) -> int:
        place = self._place(name)
        return word(self.live.machine.heap.word(place)) if place else default

    def __getitem__(self, name: str) -> int:
        return word(self.live.machine.heap.word(self._place(name) or self._lacks(name)))

    def __setitem__(self, name: str, value: int) -> None:
        self.live.machine.heap.set_word(self._place(name) or self._lacks(name), value)

    def _lacks(self, name: str) -> int:
        raise Sci0Error(f"{self.name} has no {name}:{suggest(name, self.selectors)}")

    def part(self, name: str) -> "GameObject | None":
        """The object that a property holds, if it has that property and that holds one."""
        return self.live.object_at(self.get(name))

    @property
    def now_seen(self) -> Rect:
        return Rect(*map(self.get, ("nsTop", "nsLeft", "nsBottom", "nsRight")))

    @property
    def properties(self) -> dict[str, int]:
        names = self.live.names
        return {name: word(names.heap.word(at)) for name, at in names.properties(self.address).items()}

    @property
    def methods(self) -> list[str]:
        names = self.live.names
        return [names.selector(selector) for selector in method_selectors(names, self.address)]

    @property
    def selectors(self) -> list[str]:
        return [*self.properties, *self.methods]

    def answers(self, name: str) -> bool:
        return self.has(name) or name in self.methods

    def send(self, name: str, *arguments: int) -> int | None:
        """The answer, or None if the method is still waiting. See `messages.send`."""
        if not self.exists:
            raise Sci0Error(f"{self.name} has been disposed of, and cannot be sent {name}:")
        if self.has(name):
            if arguments:
                self[name] = arguments[0]
            return self[name]
        if name not in self.methods:
            self._lacks(name)
        self.live.expect_running()
        answer = messages.send(self.live.machine, self.address, self.live.outline.selector_numbers[name], *arguments)
        return None if answer is None else word(answer)

    def tell(self, name: str, *arguments: int) -> None:
        """Send a message if it has any use for it."""
        if self.answers(name):
            self.send(name, *arguments)

    def members(self) -> Iterator["GameObject"]:
        """The objects in a list or a set."""
        heap, elements = self.live.machine.heap, self.get("elements") & 0xFFFF
        found = (self.live.object_at(heap.word(node + VALUE)) for node in (heap.chain(elements) if elements else ()))
        return filter(None, found)
