"""This module plays one sound resource at a time, without a game's scripts."""

from collections.abc import Iterator

from sci0.formats.game import Game
from sci0.kernel.sound.adlib import RegisterWrite
from sci0.kernel.sound.nodes import PlainNode, PlainSound, SoundLibrary, SoundNode, SoundObject, SoundState
from sci0.kernel.sound.scheduler import SoundScheduler

FOREVER = -1  # as a number of passes


class SoundPlayer:
    """A player makes the calls that a script's `play:` and `stop:` make, on a scheduler of its own.

    That scheduler is `sound`, and it is listened to just as a running game's is.
    """

    def __init__(self, game: Game) -> None:
        self._object = PlainSound()
        self.sound = SoundScheduler(_OneNode(self._object), SoundLibrary(game))

    def play(self, number: int, passes: int = 1) -> None:
        """This method starts a sound in place of any other. Later passes begin at the sound's loop point."""
        self.sound.resources.load(number)
        self.stop()
        self._object.number = number
        self._object.loop = passes
        self.sound.init(self._object)
        self.sound.play(self._object)

    def stop(self) -> None:
        self.sound.stop(self._object.handle)

    def tick(self) -> None:
        """This method lets a sixtieth of a second pass."""
        self.sound.tick()

    def writes_to_the_end(self) -> Iterator[list[RegisterWrite]]:
        """This method turns the output on, and yields the writes so far and then each tick's until the sound ends."""
        self.sound.turn_on_output()
        yield from self.sound.take_writes()
        while self.playing:
            self.tick()
            yield self.sound.take_writes()[-1]

    @property
    def playing(self) -> bool:
        """This property says whether a sound is playing.

        A resource that the driver cannot play does not count, though a script would wait for it for ever.
        """
        return self._object.state == SoundState.ACTIVE and self.sound.resources.track(self._object.number).playable

    def use_game(self, game: Game) -> None:
        """This method takes resources from a fresh reading of the folder."""
        self.sound.use_resources(SoundLibrary(game))


class _OneNode:
    """This sound list always holds the node of the player's only Sound."""

    def __init__(self, sound: SoundObject) -> None:
        self._node = PlainNode(sound, address=1, key=sound.address)  # a handle of 0 would mean that there is no node

    def each(self, state: int | None = None) -> Iterator[SoundNode]:
        if state in (None, self._node.state):
            yield self._node

    def at(self, handle: int) -> SoundNode:
        return self._node

    def add(self, sound: SoundObject, before: SoundNode | None) -> None:
        """This method adds nothing and returns None, because there is no room for a second node."""

    def move_to_front(self, node: SoundNode) -> None:
        """This method does nothing, because the only node is always at the front."""

    def remove(self, node: SoundNode) -> None:
        """This method does nothing, because the node stays for the next sound."""
