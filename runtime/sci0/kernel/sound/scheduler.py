"""This module is the interpreter's side of sound: the DoSound kernel call and the timer.

Each Sound that a script has initialised has a node in the sound list. Only one is active at a time, and the timer gives
that one to the driver on every tick and passes its signals on to the script. A sound of higher priority blocks the
active one, which resumes when the other ends. The witnesses for the oddities here are tests/recordings/sound.jsonl and
tests/conformance/sounds/notes.txt.

A listener calls `turn_on_output` once and `take_writes` after each tick. Until then no notes are worked out.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from sci0.kernel.faults import kernel_call_fault
from sci0.kernel.rewindable import Rewindable
from sci0.kernel.sound.adlib import REGISTERS, AdLib, RegisterWrite
from sci0.kernel.sound.driver import SoundDriver
from sci0.kernel.sound.instruments import InstrumentTables
from sci0.kernel.sound.nodes import (
    DEFAULT_VOLUME,
    FINISHED,
    PlainNode,
    ResourceStatus,
    SoundLibrary,
    SoundNode,
    SoundNodes,
    SoundObject,
    SoundState,
)
from sci0.kernel.sound.track import FIRST_EVENT


@dataclass
class SoundSettings:
    """This is all the state outside the sound list. No saved game holds it, and it outlasts a restore or a restart."""

    volume: int = DEFAULT_VOLUME
    on: int = 1
    paused: bool = True  # most calls end a pause, though only `pause` wakes the sound that it blocked
    handover_due: bool = False  # a blocked sound's turn has come, but its resource is not in memory
    driver: SoundDriver = field(default_factory=SoundDriver)
    last_cue: int | None = None  # of the sound that was last started or resumed
    takes: int = 0  # how many times a listener had taken the writes
    reloads: int = 0  # how many times the game's folder had been read again
    track_number: int = 0  # of the sound that last became active
    track_data: bytes = b""  # of that sound, to tell whether a reload has changed it


class NowPlaying(NamedTuple):
    """This describes the sound that has the driver."""

    number: int
    last_cue: int | None
    passes_left: int  # with this one; a negative number means that it loops for ever
    paused: bool
    fading: bool


class SoundScheduler(Rewindable):
    """The scheduler has a method for each request of DoSound, and `tick` for the timer."""

    STATE = ("settings",)
    NOT_STATE = ("nodes", "resources", "_reloads", "_takes")  # a game's nodes go back with its heap

    def __init__(self, nodes: SoundNodes, resources: SoundLibrary) -> None:
        self.nodes = nodes
        self.resources = resources
        self.settings = SoundSettings()
        # A rewind puts back only the copies of these two counts in `settings`, and that is how it is noticed.
        self._reloads = 0
        self._takes = 0

    # For a listener

    def turn_on_output(self) -> None:
        """This method starts the AdLib, unless it is on. A sound that is under way is heard from its next note."""
        if self.settings.driver.adlib is None:
            self.settings.driver.adlib = AdLib(InstrumentTables.of(self.resources.game))
            self._catch_up()

    def take_writes(self) -> list[list[RegisterWrite]]:
        """This method returns the writes to the chip since it was last called, or none if the output is off.

        The first list belongs to the tick that was under way then, and each further list to one more tick. Writes
        that nobody has taken are rewound with the game. If some that were taken have been rewound, the first list
        begins with writes that put the listener's chip right.
        """
        settings = self.settings
        adlib = settings.driver.adlib
        rewound = settings.takes != self._takes
        settings.takes = self._takes = self._takes + 1
        return adlib.take_writes(chip_differs=rewound) if adlib else [[]]

    @property
    def registers(self) -> bytes:
        """These are the chip's 256 registers, after every write so far."""
        adlib = self.settings.driver.adlib
        return bytes(adlib.registers) if adlib else bytes(REGISTERS)

    def now_playing(self) -> NowPlaying | None:
        settings = self.settings
        node = self._current()
        if node is None:
            return None
        paused = settings.paused or node.state == SoundState.BLOCKED
        return NowPlaying(node.playing, settings.last_cue, node.loop, paused, bool(settings.driver.fade_volume))

    def use_resources(self, resources: SoundLibrary) -> None:
        """This method takes sounds and instruments from a fresh reading of the game's folder."""
        self.resources = resources
        self._reloads += 1
        self._follow_reload()

    def _follow_reload(self) -> None:
        """This method takes up the sounds and instruments that have changed since the game's folder was last read.

        If the current sound has changed it starts again, because its old position means nothing in the new track.
        """
        settings = self.settings
        settings.reloads = self._reloads
        driver = settings.driver
        node = self._current()
        if node and node.playing == settings.track_number:
            track = self.resources.track(node.playing)
            if track.data != settings.track_data:
                settings.track_data = track.data
                driver.stop(node)
                driver.start(node, track)
        if driver.adlib and (tables := InstrumentTables.of(self.resources.game)).patch != driver.adlib.tables.patch:
            driver.adlib.tables = tables
            self._catch_up()

    def _current(self) -> SoundNode | None:
        """This method returns the active node, or else the one that is waiting for a pause to end."""
        node = self._first(SoundState.ACTIVE) or self._first(SoundState.BLOCKED)
        return node if node and node.status == ResourceStatus.PLAYABLE else None

    def _catch_up(self) -> None:
        """This method gives the AdLib the current sound's voices and instruments, with no effect on the scripts."""
        node = self._current()
        adlib = self.settings.driver.adlib
        if node is None or adlib is None:
            return
        if node.position == FIRST_EVENT:
            adlib.begin_sound(self.resources.track(node.playing).channels)
        else:
            stand_in = PlainNode(position=node.position, volume=node.volume)
            driver = SoundDriver(adlib)
            driver.stop(stand_in)
            driver.resume(stand_in, self.resources.track(node.playing))

    # For the game

    def init(self, sound: SoundObject) -> None:
        self.resources.load(sound.number)
        node = self._find(sound)
        if node is None:
            before = next((other for other in self.nodes.each() if other.priority <= sound.priority), None)
            node = self.nodes.add(sound, before)
            if node is None:
                return  # a full heap is not fatal here: the sound just never plays
            self.settings.paused = False
        node.number = node.playing = sound.number
        node.loop = sound.loop
        node.priority = sound.priority
        node.volume = self._volume()
        node.status = ResourceStatus.UNREAD
        sound.handle = node.address
        _set_state(node, SoundState.READY)

    def play(self, sound: SoundObject) -> None:
        """This method starts a sound, or makes it wait if one of the same or a higher priority is playing.

        Playing a Sound without an init silences the timer, as a pause does, until another call ends that.
        """
        node = self._find(sound)
        self.settings.paused = node is None
        if node is None:
            return
        active = self._first(SoundState.ACTIVE)
        if active and active.priority >= node.priority:
            _set_state(node, SoundState.BLOCKED)
            return
        if active:
            self._block(active)
        self._start(node)

    def stop(self, handle: int) -> None:
        self.settings.paused = False
        if not handle:
            return
        node = self.nodes.at(handle)
        was_active = node.state == SoundState.ACTIVE
        _set_state(node, SoundState.STOPPED)
        node.signal = node.sound.signal = FINISHED
        if was_active:
            self.resources.lock(node.number, False)
            self.settings.driver.stop(node)
            if blocked := self._first(SoundState.BLOCKED):
                # This may be the timer's interrupt, which cannot read the disk.
                self.settings.handover_due = True
                if self.resources.is_loaded(blocked.number):
                    self.hand_over()

    def hand_over(self) -> None:
        """This method gives the first blocked sound its turn, if that is due."""
        if not self.settings.handover_due:
            return
        node = self._first(SoundState.BLOCKED)
        if node is None:
            raise kernel_call_fault("DoSound", "DoSound 12 was to start a blocked sound, but it has since been stopped")
        if node.status == ResourceStatus.UNREAD:
            self._start(node)
        else:
            self._resume(node)
        self.settings.handover_due = False

    def dispose(self, handle: int) -> None:
        if handle:
            self.stop(handle)
            self.nodes.remove(self.nodes.at(handle))

    def dispose_all(self) -> None:
        """This method disposes of every sound, as the interpreter does when a restore or a restart begins."""
        for _ in list(self.nodes.each()):
            self.dispose(next((node.address for node in self.nodes.each()), 0))  # each may bring another to the front

    def pause(self, pausing: bool) -> bool:
        """This method pauses the sound or ends the pause, and returns whether it was paused before.

        The driver is not told when a pause ends: it just reads on.
        """
        was_paused = self.settings.paused
        self.settings.paused = pausing
        active = self._first(SoundState.ACTIVE)
        if pausing and active:
            self._block(active)
        elif not pausing and not active and (blocked := self._first(SoundState.BLOCKED)):
            self._activate(blocked, blocked.sound.number)
        return was_paused

    def restore(self) -> None:
        """This method takes up the sounds of a restored game."""
        for node in self.nodes.each():
            self.resources.load(node.number)
            node.playing = node.number
        if first := self._first(SoundState.ACTIVE) or self._first(SoundState.BLOCKED):
            self._resume(first)
        self._spread_volume()
        self.settings.paused = False

    def update(self, sound: SoundObject) -> None:
        """This method copies a Sound's `loop` and `priority` to its node, after a script has changed them.

        A new priority neither reorders the list nor blocks any sound.
        """
        if node := self._find(sound):
            node.loop = sound.loop
            node.priority = sound.priority
        self.settings.paused = False

    def fade(self, handle: int) -> None:
        if handle and (node := self.nodes.at(handle)).state == SoundState.ACTIVE:
            self.settings.driver.fade(node)

    def set_volume(self, volume: int) -> int:
        """This method sets the volume of all sounds, and returns the old volume."""
        old = self.settings.volume
        self.settings.volume = volume
        self._spread_volume()
        return old

    def switch(self, on: int) -> int:
        """This method turns sound on or off, and returns the old setting. With sound off, sounds run at volume 0."""
        old = self.settings.on
        self.settings.on = on
        self._spread_volume()
        return old

    def shut_down(self) -> None:
        """This method turns sound off and releases every note, as the interpreter does when the game ends."""
        self.settings.paused = True
        self.switch(0)
        if adlib := self.settings.driver.adlib:
            adlib.shut_down()

    def tick(self) -> None:
        settings = self.settings
        if adlib := settings.driver.adlib:
            adlib.begin_tick()
        if settings.reloads != self._reloads:
            self._follow_reload()
        if not settings.paused:
            for node in self.nodes.each(SoundState.ACTIVE):
                self._serve(node)

    def _serve(self, node: SoundNode) -> None:
        driver = self.settings.driver
        track = self.resources.track(node.playing)
        if node.status == ResourceStatus.PLAYABLE:
            driver.serve(node, track)
        if not (signal := node.signal):
            return
        node.signal = 0
        if signal != FINISHED:
            node.sound.signal = self.settings.last_cue = signal
            return
        if node.loop:
            node.loop -= 1  # -1 too, so a sound that loops "for ever" ends after 65,535 passes
        node.sound.loop = node.loop
        if node.loop:
            driver.serve(node, track)
        else:
            self.stop(node.address)

    def _find(self, sound: SoundObject) -> SoundNode | None:
        return next((node for node in self.nodes.each() if node.key == sound.address), None)

    def _first(self, state: SoundState) -> SoundNode | None:
        return next(self.nodes.each(state), None)

    def _start(self, node: SoundNode) -> None:
        """This method makes a node the active one, and has the driver play its sound from the beginning.

        A resource that the driver cannot play stays active, and never ends.
        """
        self._activate(node, node.sound.number)
        self.settings.last_cue = None
        self.settings.driver.start(node, self.resources.track(node.playing))
        if node.status == ResourceStatus.REFUSED:
            self.resources.unload(node.number)

    def _resume(self, node: SoundNode) -> None:
        self._activate(node, node.number)
        self.settings.last_cue = None
        self.settings.driver.resume(node, self.resources.track(node.playing))
        self.settings.paused = False

    def _activate(self, node: SoundNode, number: int) -> None:
        self.resources.load(number)
        self.resources.lock(number, True)
        node.playing = self.settings.track_number = number
        self.settings.track_data = self.resources.track(number).data
        _set_state(node, SoundState.ACTIVE)
        self.nodes.move_to_front(node)

    def _block(self, active: SoundNode) -> None:
        self.settings.driver.pause(active)
        self.resources.lock(active.number, False)
        _set_state(active, SoundState.BLOCKED)

    def _volume(self) -> int:
        return self.settings.volume if self.settings.on else 0

    def _spread_volume(self) -> None:
        for node in self.nodes.each():
            node.volume = self._volume()
            if node.state == SoundState.ACTIVE:
                self.settings.driver.change_volume(node)


def _set_state(node: SoundNode, state: SoundState) -> None:
    node.state = node.sound.state = state
