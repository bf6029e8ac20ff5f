"""This module builds the bundled sounds, and the AdLib instruments that play them, from text.

In a source of instruments, `instrument NAME` is followed by a `modulator` line and a `carrier` line. Each has settings
such as `attack=15`, named as in `FmOperator`, or `waveform=2`.

A score has these statements:

    unit 14             The lengths of notes are counted in units of this many ticks.
    bar 6               There must be this many units between two bar lines.
    spare-voices 6      The parts leave the card's first six voices alone. An effect that does so can ring on while the
                        music that it interrupted resumes on those voices.
    part flute gap=2    A part for this instrument starts at tick 0. Each note is released two ticks before its end.

Any other line goes on with the current part, and is made of these words:

    F#5:3   Bb4   -:2   A note of three units, a note of one unit, and a rest of two. C4 is middle C.
    G3+B3+D4:6          A chord.
    C5>A5>E5:8          One note that slides evenly through these pitches, each less than an octave from the first.
    |                   A bar line.
    level=50            The loudness from here on, from 1 to 63 in steps of 0.75 dB.
    cue=1               A cue for the script.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sci0.errors import Sci0Error
from sci0.formats.instruments import INSTRUMENT_BANK, INSTRUMENTS_IN_A_HALF, FmOperator, Instrument, InstrumentBank
from sci0.formats.sound import (
    CHANNELS,
    CUE_STATUS,
    END,
    OVERFLOW_TICKS,
    SOUND,
    Channel,
    Controller,
    Device,
    MidiEvent,
    MidiMessage,
    Sound,
)
from sci0.formats.source import statements
from sci0.kernel.sound.adlib import BEND_CENTRE, BEND_IN_A_STEP, STEPS_IN_A_SEMITONE
from sci0.kernel.sound.instruments import MAX_LEVEL

_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_ACCIDENTALS = {"": 0, "#": 1, "b": -1}
_SPARE_CHANNEL = 0  # the driver gives out voices in the order of the channels
_FIRST_PART_CHANNEL = 1  # an MT-32 does not listen to channel 0
_USUAL_OPERATOR = FmOperator(multiplier=1, attack=15, modulates=1)


class TimedMessage(NamedTuple):
    """This is a MIDI message with its time from the start of the sound."""

    tick: int
    status: int
    data: list[int]


@dataclass
class ScorePart:
    """A part is the music of one instrument, which has a MIDI channel to itself."""

    channel: int
    gap: int = 0  # in ticks
    level: int = MAX_LEVEL
    voices: int = 1  # as many as its largest chord needs
    tick: int = 0  # where its next note begins
    last_bar_line: int | None = None  # as a tick
    bent: bool = False
    messages: list[TimedMessage] = field(default_factory=list)

    def send(self, kind: MidiMessage, *data: int, after: int = 0) -> None:
        self.messages.append(TimedMessage(self.tick + after, kind | self.channel, list(data)))

    def play(self, notes: str, ticks: int) -> None:
        """This method adds a rest, a note, a chord or a slide."""
        if ">" in notes:
            pitches = list(map(_pitch, notes.split(">")))
            for tick, pitch in enumerate(np.interp(range(ticks), np.linspace(0, ticks - 1, len(pitches)), pitches)):
                self._bend(pitch - pitches[0], after=tick)
            self._strike(pitches[:1], ticks)
        elif notes != "-":
            if self.bent:
                self._bend(0, after=0)
            self._strike(list(map(_pitch, notes.split("+"))), ticks)
        self.tick += ticks

    def _strike(self, pitches: list[int], ticks: int) -> None:
        self.voices = max(self.voices, len(pitches))
        for pitch in pitches:
            self.send(MidiMessage.NOTE_ON, pitch, 2 * self.level)  # the driver halves a velocity to get a level
            self.send(MidiMessage.NOTE_OFF, pitch, 0, after=ticks - self.gap)

    def _bend(self, semitones: float, after: int) -> None:
        high, low = divmod(BEND_CENTRE + round(semitones * STEPS_IN_A_SEMITONE) * BEND_IN_A_STEP, 0x80)
        self.send(MidiMessage.PITCH_BEND, low, high, after=after)
        self.bent = bool(semitones)


class ScoreReader:
    """A reader takes the lines of one score, and then builds its sound resource."""

    def __init__(self, instruments: list[str]) -> None:
        self._instruments = instruments
        self._unit = 1
        self._bar = 0
        self._spare_voices = 0
        self._parts: list[ScorePart] = []

    def read(self, line_number: int, words: list[str]) -> None:
        match words:
            case ["unit", ticks]:
                self._unit = int(ticks)
            case ["bar", units]:
                self._bar = int(units)
            case ["spare-voices", count]:
                self._spare_voices = int(count)
            case ["part", instrument, *settings]:
                values = _settings(settings)
                part = ScorePart(_FIRST_PART_CHANNEL + len(self._parts), values.pop("gap", 0))
                part.level = values.get("level", MAX_LEVEL)
                part.send(MidiMessage.CONTROL, Controller.USE_VELOCITY, 1)
                part.send(MidiMessage.PROGRAM, self._instruments.index(instrument))
                self._parts.append(part)
            case _:
                for word in words:
                    self._read_word(line_number, word, self._parts[-1])

    def _read_word(self, line_number: int, word: str, part: ScorePart) -> None:
        match re.split("[:=]", word):
            case ["|"]:
                units = 0 if part.last_bar_line is None else (part.tick - part.last_bar_line) // self._unit
                if units not in (0, self._bar):
                    raise Sci0Error(f"line {line_number}: a bar has {units} units, and should have {self._bar}")
                part.last_bar_line = part.tick
            case ["level", level]:
                part.level = int(level)
            case ["cue", signal]:
                part.messages.append(TimedMessage(part.tick, CUE_STATUS, [int(signal)]))
            case [notes, units]:
                part.play(notes, int(units) * self._unit)
            case _:
                part.play(word, self._unit)

    def build(self) -> bytes:
        """The PC speaker has one voice, and gets the first part. Every other card gets them all."""
        channels = [Channel(0, 0)] * CHANNELS
        if self._spare_voices:
            channels[_SPARE_CHANNEL] = Channel(self._spare_voices, Device.ADLIB)
        for part in self._parts:
            channels[part.channel] = Channel(part.voices, ~Device(0) if part is self._parts[0] else ~Device.PC_SPEAKER)
        messages = sorted((message for part in self._parts for message in part.messages), key=lambda timed: timed.tick)
        messages.append(TimedMessage(max(part.tick for part in self._parts), END, []))
        events = []
        previous_tick = 0
        for tick, status, data in messages:
            overflows, delay = divmod(tick - previous_tick, OVERFLOW_TICKS)
            events.append(MidiEvent(overflows, delay, status, bytes(data)))
            previous_tick = tick
        return SOUND.build(Sound(channels, events))


def build_sound(text: str, instruments: list[str]) -> bytes:
    """This function builds a score, given the names of the instruments in the order of their program numbers."""
    reader = ScoreReader(instruments)
    for line_number, words in statements(text):
        reader.read(line_number, words)
    return reader.build()


def read_instruments(text: str) -> dict[str, Instrument]:
    lines = [words for _, words in statements(text)]
    instruments = {}
    for (_, name), modulator, carrier in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        operators = [_settings(words[1:]) for words in (modulator, carrier)]
        waveforms = [settings.pop("waveform", 0) for settings in operators]
        first, second = (_USUAL_OPERATOR._replace(**settings) for settings in operators)
        instruments[name] = Instrument(first, second, *waveforms)
    return instruments


def build_instruments(text: str) -> bytes:
    """This function builds patch.003. Silent instruments fill the rest of the 48 that the driver loads."""
    instruments = list(read_instruments(text).values())
    instruments += [Instrument()] * (INSTRUMENTS_IN_A_HALF - len(instruments))
    return bytes(INSTRUMENT_BANK.build(InstrumentBank(instruments)))


def _settings(words: list[str]) -> dict[str, int]:
    return {name: int(value) for name, value in (word.split("=") for word in words)}


def _pitch(note: str) -> int:
    """This function returns the MIDI number of a note such as F#5."""
    [(letter, accidental, octave)] = re.findall(r"^([a-g])([#b]?)([0-9])$", note.lower())
    return _SEMITONES[letter] + _ACCIDENTALS[accidental] + 12 * (int(octave) + 1)
