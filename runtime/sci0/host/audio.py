"""The speaker plays the AdLib's register writes through the audio device.

The window's thread only queues each tick's writes, with the time at which that tick is due. The samples are made in the
device's own thread, whenever the device has run out of them. That has two consequences.

- The device never waits for the game. If the game stalls, say to load a room, the chip holds its notes as the real card
  would, and the late writes take effect as soon as they come.
- Sound cannot drift away from the game. Writes are placed by the clock that ticks the game, and not by counting
  samples, so it does not matter that no device runs at exactly its nominal rate.

A dozing window queues several ticks before they are due. The samples of all those are then made at once.
"""

import logging
import threading
import time
from collections import deque

import numpy as np

from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.host.audio_device import BLOCK_SAMPLES, BLOCK_SECONDS, SAMPLE_BYTES, AudioDevice
from sci0.host.chip import KEY_REGISTERS, AdLibChip, Samples
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.adlib import RegisterWrite

_MOST_BLOCKS_AT_ONCE = 5  # So many cover the longest doze.
_LONGEST_FADE_OUT = (_MOST_BLOCKS_AT_ONCE + 1) * BLOCK_SECONDS  # A fade follows the blocks that have been made.
_CLOCK_CORRECTION = 0.1  # Each block corrects this share of the device's error, which evens out its irregular calls.
_LARGEST_CLOCK_ERROR = 2 * BLOCK_SECONDS  # A larger error means that the device was held up, and is corrected at once.


class Speaker:
    """The speaker plays the AdLib's register writes through the computer's audio device.

    The window calls `play` after each tick. The device is opened when the speaker is first `audible`.
    """

    def __init__(self) -> None:
        self._stream = AudioStream()
        self._has_tried_device = False
        self._device: AudioDevice | None = None
        self._skipped: dict[int, int] = {}  # This has the last value for each register that was written in silence.

    @property
    def audible(self) -> bool:
        return self._stream.audible

    def set_audible(self, audible: bool) -> None:
        """This method turns the sound on or off. Notes fade out, and go on when it is turned on again."""
        if audible and not self._has_tried_device:
            self._has_tried_device = True
            self._device = AudioDevice.open(lambda: self._stream.next_samples(time.perf_counter()))
            if not self._device:
                logging.getLogger("sci0").warning("there is no audio device, so sci0 plays on without sound")
        self._stream.audible = audible and self._device is not None

    def wait_until_faded_out(self) -> None:
        """After the sound has been turned off, this method waits until the device has been given the fade."""
        self._stream.has_faded_out.wait(_LONGEST_FADE_OUT)

    def play(self, writes: list[RegisterWrite], due: float) -> None:
        """This method takes the writes of a tick that is due at a time of `time.perf_counter`."""
        stream = self._stream
        if not stream.audible:
            self._skipped.update(writes)
        elif writes or self._skipped:
            keys_last = sorted(self._skipped.items(), key=lambda write: write[0] in KEY_REGISTERS)
            stream.queue.append((due, keys_last + writes))
            self._skipped = {}
        stream.known_until = due + 1 / TICKS_A_SECOND

    def close(self) -> None:
        if self._device:
            self._device.close()


class AudioStream:
    """The stream makes the samples. Its public attributes are all that it shares with the window's thread."""

    def __init__(self) -> None:
        self.queue: deque[tuple[float, list[RegisterWrite]]] = deque()  # Each tick's writes follow their due time.
        self.known_until = 0.0  # Every write that is due before this time has been queued.
        self.audible = False
        self.has_faded_out = threading.Event()
        self.has_faded_out.set()
        self._was_audible = False
        self._chip = AdLibChip()
        self._samples = np.empty(_MOST_BLOCKS_AT_ONCE * BLOCK_SAMPLES, np.int32)  # The chip makes its samples here.
        self._clock = 0.0  # The device is expected to ask for more at this time.
        self._blocks = 1  # It was last given so many.

    def next_samples(self, now: float) -> bytes:
        """This method returns the block that the device needs at the time `now`, and any later ones that are known."""
        asked_at = self._steady_time(now)
        start = asked_at - BLOCK_SECONDS  # The first block holds the ticks that have just been run.
        was_audible = self._was_audible
        audible = self._was_audible = self.audible
        known_blocks = int((self.known_until - start) / BLOCK_SECONDS) if audible == was_audible else 1
        self._blocks = min(max(known_blocks, 1), _MOST_BLOCKS_AT_ONCE)
        self._clock = asked_at + self._blocks * BLOCK_SECONDS
        if audible != was_audible:
            return self._fade(start, audible)
        if not audible or (self._chip.silent and not self.queue):
            return bytes(self._blocks * BLOCK_SAMPLES * SAMPLE_BYTES)
        return self._render(start).astype(np.int16).tobytes()

    def _steady_time(self, now: float) -> float:
        """This method returns the time at which the device would have asked, if it asked at even intervals."""
        error = now - self._clock
        return now if abs(error) > _LARGEST_CLOCK_ERROR else self._clock + _CLOCK_CORRECTION * self._blocks * error

    def _fade(self, start: float, audible: bool) -> bytes:
        """This method returns a block that fades in or out, because a sudden start or stop would click."""
        samples = self._render(start) * np.linspace(not audible, audible, BLOCK_SAMPLES)
        if audible:
            self.has_faded_out.clear()
        else:
            self.has_faded_out.set()
        return samples.astype(np.int16).tobytes()

    def _render(self, start: float) -> Samples:
        """This method makes the next blocks, which begin at the time `start`, and uses up their writes."""
        samples = self._samples[: self._blocks * BLOCK_SAMPLES]
        done = 0
        while self.queue:
            due, writes = self.queue[0]
            position = int((due - start) * YM3812_SAMPLE_RATE)
            if position >= len(samples):
                break
            if position > done:
                self._chip.render(samples[done:position])
                done = position
            self._chip.write(writes)
            self.queue.popleft()
        self._chip.render(samples[done:])
        return samples
