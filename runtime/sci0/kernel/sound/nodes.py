"""What the sound calls work on: a script's Sound, the interpreter's node for it, and the sound resources."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Protocol

from sci0.kernel.sound.track import Track

FINISHED = -1  # as a signal


class State(IntEnum):
    STOPPED = 0
    READY = 1
    BLOCKED = 2  # by a sound of higher priority, or by a pause
    ACTIVE = 3


class Status(IntEnum):
    """What the driver made of the resource."""

    UNREAD = -1
    PLAYABLE = 1
    REFUSED = 3


class Sound(Protocol):
    address: int
    number: int
    priority: int
    loop: int
    state: int
    signal: int
    handle: int


class Node(Protocol):
    address: int  # the Sound's handle
    key: int  # the Sound's address
    number: int  # as it was at init
    playing: int  # the resource that the driver reads, which is the Sound's number as it was at play
    loop: int
    position: int
    priority: int
    status: int
    state: int
    signal: int  # for the next tick to pass on
    volume: int

    @property
    def sound(self) -> Sound: ...


class Nodes(Protocol):
    """The sound list."""

    def __iter__(self) -> Iterator[Node]:
        """From the front. Each node's successor is noted before the node is handed out."""

    def at(self, handle: int) -> Node: ...

    def add(self, sound: Sound, before: Node | None) -> Node | None:
        """A node of zeros, or None if there is no room for one."""

    def move_to_front(self, node: Node) -> None: ...

    def remove(self, node: Node) -> None: ...


class Resources(Protocol):
    """Sound resources, by number."""

    def load(self, number: int) -> None: ...

    def unload(self, number: int) -> None: ...

    def is_loaded(self, number: int) -> bool: ...

    def lock(self, number: int, locked: bool) -> None: ...

    def track(self, number: int) -> Track: ...
