"""Sierra's AdLib driver, ADL.DRV, without the noise. It has one set of counters, whichever sound it is given."""

from dataclasses import dataclass

from sci0.formats.words import word
from sci0.kernel.sound.nodes import FINISHED, Node, Status
from sci0.kernel.sound.track import FIRST_EVENT, Mark, Step, Stop, Track

VOICES = 9
FIRST_COUNT = 127
FADE_TICKS = 20  # for each level of volume


@dataclass
class Driver:
    delay: int = 0  # ticks to let pass before reading on
    at_delay: bool = False  # the position is within a long delay, not at an event
    running_status: int = 0  # outlives the sound that set it
    loop_point: int = 0
    rewind_on_pause: bool = False
    count: int = 0
    fade_levels: int = 0
    fade_ticks: int = 0

    def start(self, node: Node, track: Track) -> None:
        if not track.playable:
            node.status = Status.REFUSED
            return
        node.status, node.signal, node.position = Status.PLAYABLE, 0, FIRST_EVENT
        self.delay, self.at_delay, self.loop_point, self.rewind_on_pause = 0, False, FIRST_EVENT, False
        self.count, self.fade_levels, self.fade_ticks = FIRST_COUNT, 0, FADE_TICKS

    def serve(self, node: Node, track: Track) -> None:
        """Play one tick. Of several signals in it, only the last is left."""
        if not track.playable:
            return
        while not self.delay:
            step = self._read(node, track)
            self.delay = step.delay
            if step.stop is not Stop.DELAY:
                return  # this tick is not counted, so an overflow lasts 241, and holds up a fade
        self.delay -= 1
        if self.fade_levels:
            self._fade_on(node)

    def resume(self, node: Node, track: Track) -> None:
        """Run through the track again, up to where it was.

        What was left of the delay is lost, as is any fade, and the last cue on the way is signalled once more.
        """
        target = node.position
        self.start(node, track)
        while track.playable:
            if self._read(node, track).stop is Stop.OVERFLOW:
                continue
            if self.rewind_on_pause and self.loop_point != FIRST_EVENT:
                target = self.loop_point
            if node.signal == FINISHED or node.position >= target:
                return

    def pause(self, node: Node) -> None:
        if self.rewind_on_pause:
            self._rewind(node)

    def fade(self, node: Node) -> None:
        self.fade_levels = node.volume
        if not self.fade_levels:
            self._fade_out(node)

    def _read(self, node: Node, track: Track) -> Step:
        step = track.step(node.position, self.running_status, self.at_delay)
        node.position, self.running_status, self.at_delay = step.position, step.status, step.stop is Stop.OVERFLOW
        for mark, value in step.marks:
            match mark:
                case Mark.CUE:
                    node.signal = value
                case Mark.COUNT:
                    node.signal = self.count = word(self.count + value)
                case Mark.LOOP_POINT:
                    self.loop_point = value
                case Mark.REWIND_ON_PAUSE:
                    self.rewind_on_pause = bool(value)
        if step.stop is Stop.END:
            node.signal = FINISHED
            self._rewind(node)
        return step

    def _rewind(self, node: Node) -> None:
        node.position, self.delay, self.at_delay = self.loop_point, 0, False

    def _fade_on(self, node: Node) -> None:
        self.fade_ticks -= 1
        if not self.fade_ticks:
            self.fade_levels -= 1
            if self.fade_levels:
                self.fade_ticks = FADE_TICKS
            else:
                self._fade_out(node)

    @staticmethod
    def _fade_out(node: Node) -> None:
        node.loop, node.signal = 0, FINISHED
