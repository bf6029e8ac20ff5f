"""The speaker plays the AdLib's register writes through pygame's audio device.

The window's thread only queues each tick's writes, with the time at which that tick is due. The samples are made in the
device's own thread, whenever the device asks for a block of them. That has two consequences.

- The device never waits for the game. If the game stalls, say to load a room, the chip holds its notes as the real card
  would, and the late writes take effect as soon as they come.
- Sound cannot drift away from the game. Writes are placed by the clock that ticks the game, and not by counting
  samples, so it does not matter that no device runs at exactly its nominal rate.

The device is opened at the chip's own sample rate, and SDL resamples if the hardware needs another.
"""

import ctypes
import logging
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pygame

from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.host.chip import KEY_REGISTERS, AdLibChip, Samples
from sci0.kernel.sound.adlib import RegisterWrite

BLOCK_SAMPLES = 1024  # A smaller block would be heard sooner, but each one costs a wake-up.
BLOCK_SECONDS = BLOCK_SAMPLES / YM3812_SAMPLE_RATE
_CLOCK_CORRECTION = 0.1  # Each block corrects this share of the device's error, which evens out its irregular calls.
_LARGEST_CLOCK_ERROR = 2 * BLOCK_SECONDS  # A larger error means that the device was held up, and is corrected at once.
_SIGNED_16_BITS = -16
# The device's thread must win Python's global lock several times for each block, because the chip and numpy release it.
# While the game is busy each wait lasts Python's switch interval, and at the usual 5 ms they add up to an underrun.
_SWITCH_INTERVAL_SECONDS = 0.0005


class Speaker:
    """The speaker plays the AdLib's register writes through the computer's audio device.

    The window calls `play` after each tick. The device is opened when the speaker is first `audible`.
    """

    def __init__(self) -> None:
        self._stream = AudioStream()
        self._has_tried_device = False
        self._has_device = False
        self._skipped: dict[int, int] = {}  # This has the last value for each register that was written in silence.

    @property
    def audible(self) -> bool:
        return self._stream.audible

    def set_audible(self, audible: bool) -> None:
        """This method turns the sound on or off. Notes fade out at once, and go on when it is turned on again."""
        if audible and not self._has_tried_device:
            self._has_tried_device = True
            self._has_device = _open_device(self._stream)
        self._stream.audible = audible and self._has_device

    def play(self, writes: list[RegisterWrite], due: float) -> None:
        """This method takes the writes of a tick that is due at a time of `time.perf_counter`."""
        if not self._stream.audible:
            self._skipped.update(writes)
            return
        if self._skipped:
            keys_last = sorted(self._skipped.items(), key=lambda write: write[0] in KEY_REGISTERS)
            writes = keys_last + writes
            self._skipped = {}
        if writes:
            self._stream.queue.append((due, writes))

    def close(self) -> None:
        """This method closes the audio device.

        It must come before `pygame.quit`, which could otherwise wait for a block of samples that is waiting for Python.
        """
        if self._has_device:
            pygame.mixer.quit()


class AudioStream:
    """The stream makes the samples. Only `queue` and `audible` are shared with the window's thread."""

    def __init__(self) -> None:
        self.queue: deque[tuple[float, list[RegisterWrite]]] = deque()  # Each tick's writes follow their due time.
        self.audible = False
        self._was_audible = False
        self._chip = AdLibChip()
        self._clock = 0.0  # The device is expected to ask for the next block at this time.

    def next_block(self, count: int, now: float) -> Samples | None:
        """This method returns the samples that the device asks for at the time `now`, or None for silence."""
        start = self._advance_clock(count, now) - BLOCK_SECONDS  # A block holds the ticks that have just been run.
        was_audible = self._was_audible
        audible = self._was_audible = self.audible
        if not (audible or was_audible) or (self._chip.silent and not self.queue):
            return None
        samples = np.empty(count, np.int32)
        done = 0
        while self.queue:
            due, writes = self.queue[0]
            position = int((due - start) * YM3812_SAMPLE_RATE)
            if position >= count:
                break
            if position > done:
                self._chip.render(samples[done:position])
                done = position
            self._chip.write(writes)
            self.queue.popleft()
        self._chip.render(samples[done:])
        if audible != was_audible:  # A sudden start or stop would click.
            samples[:] = samples * np.linspace(was_audible, audible, count)
        return samples

    def _advance_clock(self, count: int, now: float) -> float:
        """This method returns the time at which the device would have asked, if it asked at even intervals."""
        error = now - self._clock
        smoothed = now if abs(error) > _LARGEST_CLOCK_ERROR else self._clock + _CLOCK_CORRECTION * error
        self._clock = smoothed + count / YM3812_SAMPLE_RATE
        return smoothed


def _open_device(stream: AudioStream) -> bool:
    """This function has the audio device play a stream. If there is no device, it says so and returns False."""
    if not _start_mixer():
        logging.getLogger("sci0").warning("there is no audio device, so sci0 plays on without sound")
        return False
    from pygame._sdl2.mixer import set_post_mix  # type: ignore[import-not-found]

    is_first_block = True

    def fill(_: object, block: memoryview) -> None:
        nonlocal is_first_block
        if is_first_block:
            # Python would set this foreign thread up anew for each block, at a cost of 0.3% of a core. Entering Python
            # once more than we leave it makes it keep the thread's state.
            ctypes.pythonapi.PyGILState_Ensure()
            is_first_block = False
        samples = stream.next_block(len(block) // 2, time.perf_counter())
        if samples is not None:  # The mixer has filled the block with silence.
            np.frombuffer(block, np.int16)[:] = samples

    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    set_post_mix(fill)
    return True


def _start_mixer() -> bool:
    """This function opens the audio device for pygame's mixer, and returns whether it could."""
    try:
        if sys.platform == "win32" and not _any_device_is_listed():
            return False
        with _without_standard_error():
            pygame.mixer.init(YM3812_SAMPLE_RATE, _SIGNED_16_BITS, channels=1, buffer=BLOCK_SAMPLES, allowedchanges=0)
    except RuntimeError:  # This covers pygame's errors, and the NotImplementedError of a pygame built without a mixer.
        return False
    return True


def _any_device_is_listed() -> bool:
    """On Windows, SDL takes eight seconds to give up opening a device, but it can list the devices at once."""
    from pygame._sdl2 import audio, sdl2

    sdl2.init_subsystem(sdl2.INIT_AUDIO)
    try:
        return bool(audio.get_audio_device_names(False))
    finally:
        pygame.mixer.quit()  # Otherwise `mixer.init` would take the mixer for started, and do nothing.


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """On Linux, this context discards whatever is written to standard error.

    On Linux, the sound library prints a screenful of its own complaints when there is no device.
    """
    if sys.platform != "linux":
        yield
        return
    standard_error = 2
    kept = os.dup(standard_error)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), standard_error)
    try:
        yield
    finally:
        os.dup2(kept, standard_error)
        os.close(kept)
