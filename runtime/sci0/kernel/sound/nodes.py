"""These are the types that the sound calls work on. A game keeps them on its heap, and `player` in plain objects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import Protocol

from sci0.formats.game import Game
from sci0.kernel.sound.track import Track

FINISHED = -1  # the signal of a sound that has ended
DEFAULT_VOLUME = 12
_TRACKS_KEPT = 32  # for the next run of the same game, as in a test or after a reload

_track_of = lru_cache(maxsize=_TRACKS_KEPT)(Track)


class SoundState(IntEnum):
    """These are the values of a Sound's `state` property."""

    STOPPED = 0
    READY = 1
    BLOCKED = 2  # by a sound of higher priority, or by a pause
    ACTIVE = 3


class ResourceStatus(IntEnum):
    """The status of a node says what the driver made of its resource."""

    UNREAD = -1
    PLAYABLE = 1
    REFUSED = 3


class SoundObject(Protocol):
    """This is an instance of a script's Sound class."""

    address: int
    number: int
    priority: int
    loop: int
    state: int
    signal: int
    handle: int


class SoundNode(Protocol):
    """A node is the interpreter's own record of a Sound, from its init until it is disposed of."""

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
    def sound(self) -> SoundObject: ...


class SoundNodes(Protocol):
    """This is the interpreter's list of nodes."""

    def each(self, state: int | None = None) -> Iterator[SoundNode]:
        """This method yields the nodes from the front, or only those in a state.

        Each node's successor is noted before the node is handed out.
        """

    def at(self, handle: int) -> SoundNode: ...

    def add(self, sound: SoundObject, before: SoundNode | None) -> SoundNode | None:
        """This method returns a new node of zeros, or None if there is no room for one."""

    def move_to_front(self, node: SoundNode) -> None: ...

    def remove(self, node: SoundNode) -> None: ...


class SoundLibrary:
    """A library gives a game's sound resources by number. In this one they are always in memory."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._tracks: dict[int, Track] = {}

    def track(self, number: int) -> Track:
        """This method returns the track of a sound resource.

        A sound that was deleted while it was playing has an empty track, which the driver refuses.
        """
        if number not in self._tracks:
            self._tracks[number] = _track_of(self.game.read("sound", number) if self.game.has("sound", number) else b"")
        return self._tracks[number]

    def load(self, number: int) -> None:
        """This method makes sure that a sound is in memory. It raises Sci0Error if the game has no such sound."""
        self.game.resource("sound", number)

    def unload(self, number: int) -> None:
        """This method frees a sound in a library that keeps account of memory. Here it does nothing."""

    def lock(self, number: int, locked: bool) -> None:
        """This method locks or unlocks a sound in memory. Here it does nothing.

        A library that keeps account of memory does not drop a locked sound to make room.
        """

    def is_loaded(self, number: int) -> bool:
        return True


@dataclass
class PlainSound:
    """This is a `SoundObject` that is on no heap."""

    address: int = 0
    number: int = 0
    priority: int = 0
    loop: int = 1
    state: int = SoundState.STOPPED
    signal: int = 0
    handle: int = 0


@dataclass
class PlainNode:
    """This is a `SoundNode` that is on no heap."""

    sound: SoundObject = field(default_factory=PlainSound)
    address: int = 0
    key: int = 0
    number: int = 0
    playing: int = 0
    loop: int = 0
    position: int = 0
    priority: int = 0
    status: int = 0
    state: int = 0
    signal: int = 0
    volume: int = 0
