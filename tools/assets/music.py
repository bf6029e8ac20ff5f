"""The text from which the bundled sounds and their instruments are built."""

import re
from itertools import cycle, islice

from sci0.formats.sound import END, OVERFLOW_TICKS, SOUND, Channel, MidiEvent, MidiMessage, Sound
from sci0.formats.source import statements

_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_FIRST_CHANNEL, _CUE_CHANNEL, _CHANNELS = 1, 15, 16
_EVERY_CARD, _MANY_VOICED_CARDS = 0x7F, 0x5F  # the PC speaker has one voice, for the tune
_LOUDNESS = 100
_BANK_BYTES = 48 * 28


def _words(text: str) -> list[str]:
    return [word for _, words in statements(text) for word in words]


def _pitch(note: str) -> int:
    letter, sharp, octave = re.findall(r"([A-G])(#?)([0-9])", note.upper())[0]
    return _SEMITONES[letter] + len(sharp) + 12 * (int(octave) + 1)


def build_sound(text: str) -> bytes:
    """Pairs of words. `voice INSTRUMENT` starts a part at tick 0; then come `F#5 TICKS`, `rest TICKS` and `cue N`."""
    timed: list[tuple[int, int, list[int]]] = []  # tick, status, data
    channels = [Channel(0, 0)] * _CHANNELS
    words, channel, tick = _words(text), _FIRST_CHANNEL - 1, 0
    for word, number in zip(words[::2], map(int, words[1::2]), strict=True):
        if word == "voice":
            channel, tick = channel + 1, 0
            channels[channel] = Channel(1, _EVERY_CARD if channel == _FIRST_CHANNEL else _MANY_VOICED_CARDS)
            timed.append((tick, MidiMessage.PROGRAM | channel, [number]))
        elif word == "cue":
            timed.append((tick, MidiMessage.PROGRAM | _CUE_CHANNEL, [number]))
        else:
            if word != "rest":
                timed.append((tick, MidiMessage.NOTE_ON | channel, [_pitch(word), _LOUDNESS]))
                timed.append((tick + number, MidiMessage.NOTE_OFF | channel, [_pitch(word), 0]))
            tick += number
    events, last = [], 0
    for tick, status, data in sorted(timed, key=lambda event: event[0]):
        overflows, delay = divmod(tick - last, OVERFLOW_TICKS)
        events.append(MidiEvent(overflows, delay, status, bytes(data)))
        last = tick
    return SOUND.build(Sound(channels, [*events, MidiEvent(0, 0, END, b"")]))


def build_instruments(text: str) -> bytes:
    """The numbers of some AdLib instruments, repeated to fill the bank of 48 that the driver loads."""
    return bytes(islice(cycle(map(int, _words(text))), _BANK_BYTES))
