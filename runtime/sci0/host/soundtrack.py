"""A soundtrack is what the AdLib played, kept as a .wav or a .vgm file. `--audio` and `render` write one."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from sci0.errors import Sci0Error
from sci0.formats.audio_files import MAX_AUDIO_HOURS, YM3812_SAMPLE_RATE, VgmWriter, WavWriter
from sci0.formats.game import Game
from sci0.formats.output import Output
from sci0.host.chip import AdLibChip
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.adlib import RegisterWrite
from sci0.kernel.sound.player import SoundPlayer

_LAST_TICK = MAX_AUDIO_HOURS * 3600 * TICKS_A_SECOND
_LONGEST_PIECE = TICKS_A_SECOND  # At most so many ticks are made at once, so that memory stays flat.
_LONGEST_RELEASE = 5 * TICKS_A_SECOND  # A sound's last notes get at most so long to die away.
_RELEASE_STEP = 6  # They are listened to after every so many ticks.


class Soundtrack(ABC):
    """A soundtrack takes the register writes of each tick, in order. It begins at tick 0."""

    def __init__(self) -> None:
        self.ticks = 0  # The file is so long.
        self.started = False  # Some time has passed, so that the file is worth keeping.

    def add(self, writes: list[RegisterWrite], tick: int) -> None:
        self.started = tick > 0
        if writes or tick >= self.ticks + _LONGEST_PIECE:
            self._wait_until(tick)
            if tick <= _LAST_TICK:
                self._write(writes)

    def finish(self, tick: int) -> None:
        """This method ends the file at a tick."""
        self._wait_until(tick)
        self._end()

    def _wait_until(self, tick: int) -> None:
        if tick > _LAST_TICK:
            logging.getLogger("sci0").warning("an audio file holds %d hours, so the rest is left out", MAX_AUDIO_HOURS)
        while (ticks := min(tick, _LAST_TICK, self.ticks + _LONGEST_PIECE) - self.ticks) > 0:
            self._wait(ticks)
            self.ticks += ticks

    @abstractmethod
    def _write(self, writes: list[RegisterWrite]) -> None: ...

    @abstractmethod
    def _wait(self, ticks: int) -> None: ...

    @abstractmethod
    def _end(self) -> None: ...


class VgmSoundtrack(Soundtrack):
    """A .vgm holds the writes themselves, for a player that emulates the chip."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__()
        self._vgm = VgmWriter(file)

    def _write(self, writes: list[RegisterWrite]) -> None:
        self._vgm.write(writes)

    def _wait(self, ticks: int) -> None:
        self._vgm.wait(ticks)

    def _end(self) -> None:
        self._vgm.finish()


class WavSoundtrack(Soundtrack):
    """A .wav holds the samples that the chip makes of the writes."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__()
        self._wav = WavWriter(file)
        self._chip = AdLibChip()

    def finish_when_silent(self, tick: int) -> None:
        """This method ends the file after a tick, as soon as the last notes have died away."""
        self._wait_until(tick)
        for later in range(tick, tick + _LONGEST_RELEASE, _RELEASE_STEP):
            if self._chip.silent:
                break
            self._wait_until(later + _RELEASE_STEP)
        self._end()

    def _write(self, writes: list[RegisterWrite]) -> None:
        self._chip.write(writes)

    def _wait(self, ticks: int) -> None:
        samples = np.empty(_samples_before(self.ticks + ticks) - _samples_before(self.ticks), np.int32)
        self._chip.render(samples)
        self._wav.add(samples.astype("<i2").tobytes())

    def _end(self) -> None:
        self._wav.finish()


def _samples_before(tick: int) -> int:
    """This function returns the number of samples that come before a tick.

    A tick is not a whole number of samples, so each is placed by counting from the start.
    """
    return tick * YM3812_SAMPLE_RATE // TICKS_A_SECOND


@contextmanager
def open_soundtrack(path: Path, output: Output) -> Iterator[Soundtrack]:
    """This context gives a soundtrack in the format that the file's name asks for. The caller must `finish` it."""
    suffix = path.suffix.lower()
    if suffix not in (".wav", ".vgm"):
        raise Sci0Error(f"{path}: an audio file's name must end in .wav, or in .vgm for the AdLib's register writes")
    with output.open(path) as file:
        yield WavSoundtrack(file) if suffix == ".wav" else VgmSoundtrack(file)


def render_sound(game: Game, number: int, file: BinaryIO) -> None:
    """This function writes a .wav of one of a game's sounds, played once at the game's starting volume."""
    player = SoundPlayer(game)
    player.sound.turn_on_output()
    player.play(number)
    soundtrack = WavSoundtrack(file)
    tick = 0
    for tick, writes in enumerate(player.writes_to_the_end()):
        soundtrack.add(writes, tick)
    soundtrack.finish_when_silent(tick)
