"""This module connects the sound driver's register writes to the AdLib's sound chip, which ymfm emulates.

The speaker and the .wav files get their samples from the same `AdLibChip`. Nothing here needs pygame.
"""

from collections import deque
from collections.abc import Iterable
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray
from ymfm import YM3812

from sci0.formats.audio_files import YM3812_CLOCK, YM3812_SAMPLE_RATE
from sci0.kernel.sound.adlib import KEY_AND_OCTAVE, KEY_ON, VOICES, RegisterWrite, writes_to_reach
from sci0.kernel.sound.scheduler import SoundScheduler

Samples = NDArray[np.int32]  # The chip keeps each within the range of 16 bits.

KEY_REGISTERS = range(KEY_AND_OCTAVE, KEY_AND_OCTAVE + VOICES)
_SAMPLES_BETWEEN_KEY_CHANGES = 2  # The real driver takes at least this long to write a register.
_SAMPLES_OF_SILENCE = YM3812_SAMPLE_RATE // 4  # No note that is still fading has a run of zeros as long as this.


class AdLibChip:
    """The chip takes register writes, and makes samples at `YM3812_SAMPLE_RATE`.

    It looks at a voice's key only when it makes a sample. The driver often ends a note and starts the next in the same
    tick, and if both writes reached the chip at once, the second note would not be struck. So writes wait in a queue,
    and a few samples pass before the same key changes again, as they did on the real card.

    Emulating the chip is most of what sound costs. It is skipped from when all notes have died away until the next.
    """

    def __init__(self) -> None:
        self._chip = YM3812(clock=YM3812_CLOCK)
        self._queue: deque[RegisterWrite] = deque()
        self._keys_on: set[int] = set()  # A key goes by the number of its register.
        self._zeros_in_a_row = _SAMPLES_OF_SILENCE

    @property
    def silent(self) -> bool:
        """A silent chip makes only zeros until something is written to it."""
        return self._zeros_in_a_row >= _SAMPLES_OF_SILENCE and not self._queue

    def write(self, writes: Iterable[RegisterWrite]) -> None:
        """This method queues register writes, which take effect from the next sample."""
        self._queue.extend(writes)

    def render(self, samples: Samples) -> None:
        """This method fills an array with the next samples."""
        while self._queue and len(samples):
            self._apply_writes()
            if self._queue:
                self._generate(samples[:_SAMPLES_BETWEEN_KEY_CHANGES])
                samples = samples[_SAMPLES_BETWEEN_KEY_CHANGES:]
        if len(samples):
            self._generate(samples)

    def _apply_writes(self) -> None:
        """This method passes the queue on to the chip, but stops at a write that changes a key for the second time."""
        changed_keys = set()
        while self._queue:
            register, value = self._queue[0]
            if register in KEY_REGISTERS and bool(value & KEY_ON) != (register in self._keys_on):
                if register in changed_keys:
                    return
                changed_keys.add(register)
                self._keys_on ^= {register}
                self._zeros_in_a_row = 0
            self._queue.popleft()
            self._chip.write_address(register)
            self._chip.write_data(value)

    def _generate(self, samples: Samples) -> None:
        if self._zeros_in_a_row >= _SAMPLES_OF_SILENCE:
            samples.fill(0)
            return
        self._chip.generate_into(samples.view(np.intc))  # ymfm wants C's int, and on Windows np.int32 is C's long.
        if self._keys_on or samples.any():
            self._zeros_in_a_row = 0
        else:
            self._zeros_in_a_row += len(samples)


class SoundTap:
    """A tap takes the register writes for one chip, from whichever scheduler is to be heard at the moment.

    That scheduler changes when a scene starts a game, when a scene is played again, and when the tester plays a sound
    of its own. The tap then ends the old one's notes, so that none is left sounding.
    """

    def __init__(self) -> None:
        self._current: SoundScheduler | None = None
        self._heard_before: WeakSet[SoundScheduler] = WeakSet()

    def take(self, sound: SoundScheduler | None) -> list[list[RegisterWrite]]:
        """This method returns the writes since the last call, tick by tick, as `SoundScheduler.take_writes` does."""
        if sound is self._current:
            return sound.take_writes() if sound else [[]]
        ticks = self._leave(self._current) if self._current else [[]]
        self._current = sound
        if sound:
            same_tick, *later_ticks = self._join(sound)
            ticks[-1] += same_tick
            ticks += later_ticks
        return ticks

    def _leave(self, sound: SoundScheduler) -> list[list[RegisterWrite]]:
        self._heard_before.add(sound)
        ticks = sound.take_writes()
        registers = sound.registers
        ticks[-1] += [(key, registers[key] & ~KEY_ON) for key in KEY_REGISTERS if registers[key] & KEY_ON]
        return ticks

    def _join(self, sound: SoundScheduler) -> list[list[RegisterWrite]]:
        """This method returns the writes with which the chip starts to play another scheduler's sound.

        A new scheduler's writes set the whole chip up. One that was heard before needs its registers put back.
        """
        ticks = sound.take_writes()
        return [writes_to_reach(sound.registers)] if sound in self._heard_before else ticks
