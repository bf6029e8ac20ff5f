"""This module is the half of ADL.DRV that keeps time: it reads a track tick by tick, signals its cues, and fades it.

The driver has one set of counters, whichever sound it is given. If it has an `adlib`, it passes the notes on to that.
Scripts see the same either way.
"""

from dataclasses import dataclass

from sci0.formats.words import word
from sci0.kernel.sound.adlib import AdLib
from sci0.kernel.sound.nodes import FINISHED, ResourceStatus, SoundNode
from sci0.kernel.sound.track import FIRST_EVENT, StepEnd, Track, TrackMark, TrackStep

FIRST_COUNT = 127  # the total that counting cues add to, so that they never look like plain cues
FADE_TICKS = 20  # for each level of volume


@dataclass
class SoundDriver:
    """This class plays a sound's track tick by tick, as ADL.DRV does.

    Each public method is one of the requests that the interpreter makes of its driver.
    """

    adlib: AdLib | None = None
    delay: int = 0  # ticks to let pass before reading on
    at_delay: bool = False  # the position is within a long delay, not at an event
    running_status: int = 0  # outlives the sound that set it
    loop_point: int = 0
    rewind_on_pause: bool = False
    count: int = 0
    fade_volume: int = 0  # 0 unless the sound is fading
    fade_ticks: int = 0  # until the next step down

    def start(self, node: SoundNode, track: Track) -> None:
        if not track.playable:
            node.status = ResourceStatus.REFUSED
            return
        node.status = ResourceStatus.PLAYABLE
        node.signal = 0
        self.loop_point = FIRST_EVENT
        self._rewind(node)
        self.rewind_on_pause = False
        self.count = FIRST_COUNT
        self.fade_volume = 0
        self.fade_ticks = FADE_TICKS
        if self.adlib:
            self.adlib.begin_sound(track.channels)

    def serve(self, node: SoundNode, track: Track) -> None:
        """This method plays one tick. If there are several signals in it, only the last is left."""
        if not track.playable:
            return
        while not self.delay:
            step = self._read(node, track)
            self.delay = step.delay
            if step.end is not StepEnd.DELAY:
                return  # this tick is not counted, so an overflow lasts 241, and holds up a fade
        self.delay -= 1
        if self.fade_volume:
            self._continue_fade(node)

    def resume(self, node: SoundNode, track: Track) -> None:
        """This method runs through the track again, at volume 0 and without its notes, up to where it was.

        What was left of the delay is lost, as is any fade, and the last cue on the way is signalled once more.
        """
        target = node.position
        volume = node.volume
        node.volume = 0
        self.start(node, track)
        while track.playable:
            if self._read(node, track, skip_notes=True).end is StepEnd.OVERFLOW:
                continue
            if self.rewind_on_pause and self.loop_point != FIRST_EVENT:
                target = self.loop_point
            if node.signal == FINISHED or node.position >= target:
                break
        node.volume = volume
        if volume:
            self._apply_volume(node)

    def stop(self, node: SoundNode) -> None:
        if adlib := self._adlib_for(node):
            adlib.release_all()

    def pause(self, node: SoundNode) -> None:
        self.stop(node)
        if self.rewind_on_pause:
            self._rewind(node)

    def fade(self, node: SoundNode) -> None:
        self.fade_volume = node.volume
        if not self.fade_volume:
            self._end_fade(node)

    def change_volume(self, node: SoundNode) -> None:
        """This method applies a node's volume, unless the sound is fading. Then it keeps to the volume of its fade."""
        if not self.fade_volume:
            self._apply_volume(node)

    def _read(self, node: SoundNode, track: Track, skip_notes: bool = False) -> TrackStep:
        step = track.step(node.position, self.running_status, self.at_delay)
        node.position = step.position
        self.running_status = step.status
        self.at_delay = step.end is StepEnd.OVERFLOW
        if adlib := self._adlib_for(node):
            adlib.play(step.messages, track, skip_notes)
        for mark, value in step.marks:
            match mark:
                case TrackMark.CUE:
                    node.signal = value
                case TrackMark.COUNT:
                    node.signal = self.count = word(self.count + value)
                case TrackMark.LOOP_POINT:
                    self.loop_point = value
                case TrackMark.REWIND_ON_PAUSE:
                    self.rewind_on_pause = bool(value)
        if step.end is StepEnd.END:
            node.signal = FINISHED
            self._rewind(node)
            self.stop(node)
        return step

    def _rewind(self, node: SoundNode) -> None:
        node.position = self.loop_point
        self.delay = 0
        self.at_delay = False

    def _continue_fade(self, node: SoundNode) -> None:
        self.fade_ticks -= 1
        if self.fade_ticks:
            return
        self.fade_volume -= 1
        if self.fade_volume:
            self.fade_ticks = FADE_TICKS
            self._apply_volume(node)
        else:
            self._end_fade(node)

    def _end_fade(self, node: SoundNode) -> None:
        self.stop(node)
        node.loop = 0
        node.signal = FINISHED

    def _apply_volume(self, node: SoundNode) -> None:
        if adlib := self._adlib_for(node):
            adlib.apply_volume()

    def _adlib_for(self, node: SoundNode) -> AdLib | None:
        """This method returns the AdLib, if there is one, set to play at the node's volume."""
        if self.adlib:
            self.adlib.volume = node.volume
            self.adlib.fade_volume = self.fade_volume
        return self.adlib
