"""This module opens pygame's audio device, and has it ask a function for samples whenever it has played the last ones.

The function may give any number of blocks, and Python is not entered again until those have been played. That matters
because entering Python after a sleep costs nearly as much as making a block's samples. pygame has no call for this, so
the module asks the SDL_mixer library that pygame has loaded. It plays each chunk of samples on one of the mixer's
channels, and starts the next from the call in which the mixer says that the channel has finished. pygame's own
`Channel.queue` works in the same way.

The device is opened at the chip's own sample rate, and SDL resamples if the hardware needs another.
"""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pygame

from sci0.formats.audio_files import YM3812_SAMPLE_RATE

BLOCK_SAMPLES = 1024  # The device takes so many at a time. Fewer would be heard sooner, but each block costs a wake-up.
BLOCK_SECONDS = BLOCK_SAMPLES / YM3812_SAMPLE_RATE
SAMPLE_BYTES = 2
_SIGNED_16_BITS = -16
# The device's thread must win Python's global lock several times for each chunk, because the chip and numpy release it.
# While the game is busy each wait lasts Python's switch interval, and at the usual 5 ms they add up to an underrun.
_SWITCH_INTERVAL_SECONDS = 0.0005

# These are for SDL_mixer.
_CHANNEL = 0
_FULL_VOLUME = 128
_NO_REPEATS = 0
_NO_TIME_LIMIT = -1
_FinishedCallback = ctypes.CFUNCTYPE(None, ctypes.c_int)


class _Chunk(ctypes.Structure):
    """This is SDL_mixer's Mix_Chunk."""

    _fields_ = (
        ("is_owned_by_mixer", ctypes.c_int),
        ("samples", ctypes.c_char_p),
        ("byte_count", ctypes.c_uint32),
        ("volume", ctypes.c_uint8),
    )


class AudioDevice:
    """An audio device plays the samples that `next_samples` gives, which it calls in a thread of its own.

    That function returns one or more whole blocks of 16-bit samples. It is called just as the first of them is needed.
    """

    def __init__(self, next_samples: Callable[[], bytes]) -> None:
        """The mixer must have been started, as `open` does."""
        self._next_samples = next_samples
        # Windows finds the loaded library by its name. Other systems find it through pygame's module, which uses it.
        self._mixer = ctypes.CDLL("SDL2_mixer.dll" if sys.platform == "win32" else pygame.mixer.__file__)
        self._chunk = _Chunk(volume=_FULL_VOLUME)
        self._chunk_address = ctypes.byref(self._chunk)
        self._callback = _FinishedCallback(self._play_next)
        self._has_thread_state = False
        sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
        self._mixer.Mix_ChannelFinished(self._callback)
        # After this one sample, each chunk ends just inside a block. So the next is not asked for a block too early.
        self._play(bytes(SAMPLE_BYTES))

    @classmethod
    def open(cls, next_samples: Callable[[], bytes]) -> "AudioDevice | None":
        """This method opens the computer's audio device, or returns None if there is none."""
        return cls(next_samples) if _start_mixer() else None

    def close(self) -> None:
        """This method must come before `pygame.quit`, which could wait for a chunk that is waiting for Python."""
        self._mixer.Mix_ChannelFinished(None)
        pygame.mixer.quit()

    def _play_next(self, _channel: int) -> None:
        if not self._has_thread_state:
            # Python would set this foreign thread up anew for each chunk. Entering Python once more than we leave it
            # makes it keep the thread's state.
            ctypes.pythonapi.PyGILState_Ensure()
            self._has_thread_state = True
        self._play(self._next_samples())

    def _play(self, samples: bytes) -> None:
        self._chunk.samples = samples  # The chunk keeps them alive.
        self._chunk.byte_count = len(samples)
        self._mixer.Mix_PlayChannelTimed(_CHANNEL, self._chunk_address, _NO_REPEATS, _NO_TIME_LIMIT)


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
