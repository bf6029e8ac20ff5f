"""This module gives a running game's objects by name, and sends them messages from outside the game."""

from collections.abc import Iterator
from dataclasses import dataclass

from sci0.analysis.conventions import LIST_MARK
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.words import word
from sci0.graphics.planes import Rect
from sci0.kernel.objects import Waiting
from sci0.pmachine import registers as r
from sci0.pmachine.lists import VALUE
from sci0.pmachine.machine import Machine
from sci0.pmachine.memory import STACK, STACK_BYTES
from sci0.pmachine.names import DEEPEST_CLASS, Names
from sci0.pmachine.objects import EXPORTS, SUPERCLASS, place_of_property
from sci0.pmachine.records import HeapSprite


class GameObjects:
    """This class finds the objects that are on a game's heap now."""

    def __init__(self, machine: Machine, names: Names, selector_numbers: dict[str, int]) -> None:
        self.machine = machine
        self.heap = machine.heap
        self.names = names
        self.selector_numbers = selector_numbers

    def __iter__(self) -> Iterator["GameObject"]:
        """This method yields the classes and instances of the loaded scripts, the newest script first."""
        return (GameObject(self, address) for address, _ in self.names.objects())

    def at(self, address: int) -> "GameObject | None":
        """This method returns the object at an address, or None if there is no object there."""
        address &= 0xFFFF
        return GameObject(self, address) if address and self.names.is_object(address) else None

    def first_export(self, script: int) -> "GameObject | None":
        """This method returns export 0 of a loaded script: the game in script 0, or the room in a room's script."""
        node = self.machine.scripts.find(script)
        if not node:
            return None
        exports = self.heap.word(node + EXPORTS)
        return self.at(self.heap.word(exports + 2))  # the table begins with its count

    def send(self, address: int, selector: int, *arguments: int) -> int | None:
        """This method sends a message while the game is waiting for time to pass, and returns the answer.

        If the method itself waits, as it does in a dialog, the answer is None and the method goes on as the game is
        ticked. Afterwards the game finds its registers and its stack as it left them. Scripts can read what is left
        over on the stack and in free blocks, so those bytes are put back too.
        """
        machine = self.machine
        heap = self.heap
        if machine.quit:
            raise ActionFailed(f"the game has quit, by tick {machine.kernel.clock.ticks}")
        stack = slice(heap.word(STACK), heap.word(STACK) + STACK_BYTES)
        old_registers = machine.cpu[0].copy()
        old_heap = bytes(heap.bytes)
        old_free_blocks = heap.free_blocks()
        answers = []

        def deliver() -> Waiting[None]:
            machine.registers[r.REST] = 0
            answers.append((yield from machine.send(address, selector, *arguments)))
            machine.cpu[0] = old_registers
            heap.bytes[stack] = old_heap[stack]
            if heap.free_blocks() == old_free_blocks:
                for block, size in old_free_blocks:
                    heap.bytes[block : block + size] = old_heap[block : block + size]

        with machine.hooks.untraced(), machine.kernel.unpaced():
            machine.interrupt(deliver())
        return answers[0] if answers else None


@dataclass(frozen=True)
class GameObject:
    """A GameObject is a handle for an address on the heap. `ego["x"]` reads or sets a property, as a signed word.

    The handle holds no state of its own, so it shows whatever the game has at that address at the time.
    """

    objects: GameObjects
    address: int

    def __repr__(self) -> str:
        return self.name

    @property
    def exists(self) -> bool:
        """An object stops existing when it is disposed of, or when its script is."""
        return self.objects.names.is_object(self.address)

    @property
    def name(self) -> str:
        return self.objects.names.object(self.address)

    @property
    def classes(self) -> list[str]:
        """This property holds the names of the object's class and of all the classes above that."""
        names: list[str] = []
        ancestor = self.superclass
        while ancestor and len(names) < DEEPEST_CLASS:
            names.append(ancestor.name)
            ancestor = ancestor.superclass
        return names

    @property
    def superclass(self) -> "GameObject | None":
        return self.objects.at(self.objects.heap.word(self.address + SUPERCLASS))

    # Properties

    def address_of(self, name: str) -> int:
        """This method returns the address of a property, or 0 if the object has no such property."""
        selector = self.objects.selector_numbers.get(name)
        return 0 if selector is None else place_of_property.compiled(self.objects.heap.array, self.address, selector)

    def _required_address(self, name: str) -> int:
        if address := self.address_of(name):
            return address
        raise self._no_such_selector(name)

    def _no_such_selector(self, name: str) -> Sci0Error:
        return Sci0Error(f"{self.name} has no {name}:{suggest(name, self.selectors)}")

    def has(self, name: str) -> bool:
        """This method says whether the object has a property of that name. Methods do not count."""
        return bool(self.address_of(name))

    def get(self, name: str, default: int = 0) -> int:
        address = self.address_of(name)
        return word(self.objects.heap.word(address)) if address else default

    def __getitem__(self, name: str) -> int:
        return word(self.objects.heap.word(self._required_address(name)))

    def __setitem__(self, name: str, value: int) -> None:
        self.objects.heap.set_word(self._required_address(name), value)

    def get_object(self, name: str) -> "GameObject | None":
        """This method returns the object that a property points to, or None if there is no such property or object."""
        return self.objects.at(self.get(name))

    @property
    def properties(self) -> dict[str, int]:
        addresses = self.objects.names.properties(self.address)
        return {name: word(self.objects.heap.word(address)) for name, address in addresses.items()}

    @property
    def now_seen(self) -> Rect:
        """This property is the rectangle in which the object was last drawn."""
        return Rect(*map(self.get, ("nsTop", "nsLeft", "nsBottom", "nsRight")))

    @property
    def sprite(self) -> HeapSprite:
        """This property is the object as the kernel sees a member of the cast."""
        return self.objects.machine.records.get(HeapSprite, self.address)

    def members(self) -> Iterator["GameObject"]:
        """This method yields the objects in a List or a Set."""
        heap = self.objects.heap
        if elements := self.get(LIST_MARK) & 0xFFFF:
            for node in heap.chain(elements):
                if member := self.objects.at(heap.word(node + VALUE)):
                    yield member

    # Messages

    @property
    def methods(self) -> list[str]:
        names = self.objects.names
        return [names.selector(selector) for selector in names.method_selectors(self.address)]

    @property
    def selectors(self) -> list[str]:
        return [*self.properties, *self.methods]

    def responds_to(self, name: str) -> bool:
        return self.has(name) or name in self.methods

    def send(self, name: str, *arguments: int) -> int | None:
        """This method does what `(object name: arguments)` does in a script.

        The answer is None while the method waits.
        """
        if not self.exists:
            raise Sci0Error(f"{self.name} has been disposed of, and cannot be sent {name}:")
        if self.has(name):
            if arguments:
                self[name] = arguments[0]
            return self[name]
        if name not in self.methods:
            raise self._no_such_selector(name)
        answer = self.objects.send(self.address, self.objects.selector_numbers[name], *arguments)
        return None if answer is None else word(answer)

    def send_if_known(self, name: str, *arguments: int) -> None:
        """This method sends a message only if the object responds to it, since games change their classes."""
        if self.responds_to(name):
            self.send(name, *arguments)
