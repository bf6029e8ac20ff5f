"""DoSound and the timer: which sound plays, and what its script is told."""

from dataclasses import dataclass, field

from sci0.kernel.faults import Fault
from sci0.kernel.sound.driver import Driver
from sci0.kernel.sound.nodes import FINISHED, Node, Nodes, Resources, Sound, State, Status


@dataclass
class Settings:
    """All the state outside the sound list. A saved game holds none of it, and it outlasts a restore or a restart."""

    volume: int = 12
    on: int = 1
    paused: bool = True  # most calls end a pause, though only `pause` wakes the sound that it blocked
    handover_due: bool = False  # a blocked sound's turn has come, but its resource is not in memory
    driver: Driver = field(default_factory=Driver)


class SoundScheduler:
    def __init__(self, nodes: Nodes, resources: Resources) -> None:
        self.nodes, self.resources = nodes, resources
        self.settings = Settings()

    def init(self, sound: Sound) -> None:
        self.resources.load(sound.number)
        node = self._find(sound)
        if node is None:
            node = self.nodes.add(sound, next((it for it in self.nodes if it.priority <= sound.priority), None))
            if node is None:
                return  # a full heap is not fatal here: the sound just never plays
            self.settings.paused = False
        node.number = node.playing = sound.number
        node.loop, node.priority, node.volume, node.status = sound.loop, sound.priority, self._volume(), Status.UNREAD
        sound.handle = node.address
        _set_state(node, State.READY)

    def play(self, sound: Sound) -> None:
        """Playing a Sound without an init silences the timer, as a pause does, until another call ends that."""
        node = self._find(sound)
        self.settings.paused = node is None
        if node is None:
            return
        active = self._first(State.ACTIVE)
        if active and active.priority >= node.priority:
            _set_state(node, State.BLOCKED)
            return
        if active:
            self._block(active)
        self._start(node)

    def stop(self, handle: int) -> None:
        self.settings.paused = False
        if not handle:
            return
        node = self.nodes.at(handle)
        was_active = node.state == State.ACTIVE
        _set_state(node, State.STOPPED)
        node.signal = node.sound.signal = FINISHED
        if was_active:
            self.resources.lock(node.number, False)
            if blocked := self._first(State.BLOCKED):
                # This may be the timer's interrupt, which cannot read the disk.
                self.settings.handover_due = True
                if self.resources.is_loaded(blocked.number):
                    self.hand_over()

    def hand_over(self) -> None:
        """Give the first blocked sound its turn, if that is due."""
        if not self.settings.handover_due:
            return
        node = self._first(State.BLOCKED)
        if node is None:
            raise Fault("DoSound 12 was to start a blocked sound, but that sound has been stopped meanwhile")
        if node.status == Status.UNREAD:
            self._start(node)
        else:
            self._resume(node)
        self.settings.handover_due = False

    def dispose(self, handle: int) -> None:
        if handle:
            self.stop(handle)
            self.nodes.remove(self.nodes.at(handle))

    def dispose_all(self) -> None:
        """As a restore or a restart begins."""
        for _ in list(self.nodes):
            self.dispose(next((node.address for node in self.nodes), 0))  # each may bring another to the front

    def pause(self, pausing: bool) -> bool:
        """Returns whether sound was paused. Ending a pause does not tell the driver, which just reads on."""
        was_paused, self.settings.paused = self.settings.paused, pausing
        active = self._first(State.ACTIVE)
        if pausing and active:
            self._block(active)
        elif not pausing and not active and (blocked := self._first(State.BLOCKED)):
            self._activate(blocked, blocked.sound.number)
        return was_paused

    def restore(self) -> None:
        """Take up the sounds of a restored game."""
        for node in self.nodes:
            self.resources.load(node.number)
            node.playing = node.number
        if first := self._first(State.ACTIVE) or self._first(State.BLOCKED):
            self._resume(first)
        self._spread_volume()
        self.settings.paused = False

    def update(self, sound: Sound) -> None:
        """A new priority neither reorders the list nor blocks any sound."""
        if node := self._find(sound):
            node.loop, node.priority = sound.loop, sound.priority
        self.settings.paused = False

    def fade(self, handle: int) -> None:
        if handle and (node := self.nodes.at(handle)).state == State.ACTIVE:
            self.settings.driver.fade(node)

    def set_volume(self, volume: int) -> int:
        """Returns the old volume."""
        old, self.settings.volume = self.settings.volume, volume
        self._spread_volume()
        return old

    def switch(self, on: int) -> int:
        """Returns the old setting. Sounds that are switched off still run, at volume 0."""
        old, self.settings.on = self.settings.on, on
        self._spread_volume()
        return old

    def tick(self) -> None:
        if not self.settings.paused:
            for node in self.nodes:
                if node.state == State.ACTIVE:
                    self._serve(node)

    def _serve(self, node: Node) -> None:
        driver, track = self.settings.driver, self.resources.track(node.playing)
        if node.status == Status.PLAYABLE:
            driver.serve(node, track)
        if not (signal := node.signal):
            return
        node.signal = 0
        if signal != FINISHED:
            node.sound.signal = signal
            return
        if node.loop:
            node.loop -= 1  # -1 too, so a sound that loops "for ever" ends after 65,535 passes
        node.sound.loop = node.loop
        if node.loop:
            driver.serve(node, track)
        else:
            self.stop(node.address)

    def _find(self, sound: Sound) -> Node | None:
        return next((node for node in self.nodes if node.key == sound.address), None)

    def _first(self, state: State) -> Node | None:
        return next((node for node in self.nodes if node.state == state), None)

    def _start(self, node: Node) -> None:
        """A resource that the driver refuses stays active, and never ends."""
        self._activate(node, node.sound.number)
        self.settings.driver.start(node, self.resources.track(node.playing))
        if node.status == Status.REFUSED:
            self.resources.unload(node.number)

    def _resume(self, node: Node) -> None:
        self._activate(node, node.number)
        self.settings.driver.resume(node, self.resources.track(node.playing))
        self.settings.paused = False

    def _activate(self, node: Node, number: int) -> None:
        self.resources.load(number)
        self.resources.lock(number, True)
        node.playing = number
        _set_state(node, State.ACTIVE)
        self.nodes.move_to_front(node)

    def _block(self, active: Node) -> None:
        self.settings.driver.pause(active)
        self.resources.lock(active.number, False)
        _set_state(active, State.BLOCKED)

    def _volume(self) -> int:
        return self.settings.volume if self.settings.on else 0

    def _spread_volume(self) -> None:
        for node in self.nodes:
            node.volume = self._volume()


def _set_state(node: Node, state: State) -> None:
    node.state = node.sound.state = state
