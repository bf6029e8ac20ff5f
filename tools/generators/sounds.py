"""This module makes random sounds and instruments, and random things for a script to do with them."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from sci0.formats.instruments import INSTRUMENT_BANK, INSTRUMENTS_IN_A_HALF, FmOperator, Instrument, InstrumentBank
from sci0.formats.sound import (
    CHANNELS,
    CUE_STATUS,
    END,
    END_OF_EXCLUSIVE,
    LOOP_CUE,
    SOUND,
    WITH_SAMPLE,
    Channel,
    Controller,
    Device,
    MidiEvent,
    MidiMessage,
    Sound,
)
from sci0.pmachine.calls.sound import SoundRequest

# These two steps are not requests of DoSound.
WAIT = -1
UNLOAD = -2

FIRST_NUMBER = 100  # of a case's sound resources
OBJECTS = 4  # how many Sound objects the script has
_SOUNDS = 5
_STEPS = 80
_CHANNEL_VOLUME = 7  # a controller that the driver ignores
_LARGEST_FIELDS = FmOperator(3, 15, 7, 15, 15, 1, 15, 15, 63, 1, 1, 1, 1)

Message = tuple[int, list[int]]  # a status and its data


class SoundCase(NamedTuple):
    """A case is some resources, in hexadecimal, and what a script does with them."""

    sounds: list[str]
    steps: list[list[int]]  # a request, which Sound, a value, a priority and a number of loops
    patch: str = ""  # empty for the game's own patch.003


def timing_case(random: Random) -> SoundCase:
    """This function makes a case of short sounds that are dense in cues, loop points and odd delays."""
    sounds = [_build(random, [Channel(0, 0)] * CHANNELS, _events(random, 12, _timing_message)) for _ in range(_SOUNDS)]
    return SoundCase([sound.hex() for sound in sounds], _steps(random, longest_wait=250))


def music_case(random: Random) -> SoundCase:
    """This function makes a case of sounds whose channels compete for voices, with random instruments."""
    sounds = [_music(random).hex() for _ in range(_SOUNDS)]
    return SoundCase(sounds, _steps(random, longest_wait=250), _patch(random).hex())


def real_case(random: Random, sounds: list[bytes], patch: bytes) -> SoundCase:
    """This function makes a case of some of a game's sounds."""
    return SoundCase([random.choice(sounds).hex() for _ in range(_SOUNDS)], _steps(random, 1000), patch.hex())


def _timing_message(random: Random) -> Message:
    controller = random.choice([Controller.COUNT_CUE] * 2 + [Controller.REWIND_ON_PAUSE, _CHANNEL_VOLUME])
    return random.choice(
        [(CUE_STATUS, [random.choice([0, 1, 2, 50, LOOP_CUE, LOOP_CUE])])] * 8
        + [(MidiMessage.CONTROL | random.randrange(CHANNELS), [controller, random.choice([0, 1, 5])])] * 5
        + [(MidiMessage.NOTE_ON, [64, 32])] * 5
        + [(MidiMessage.PITCH_BEND, [0, 64]), (MidiMessage.PROGRAM, [5]), (MidiMessage.CHANNEL_PRESSURE, [5])]
        + [(MidiMessage.SYSTEM, [1, END_OF_EXCLUSIVE])]
    )


def _music(random: Random) -> bytes:
    """A few channels and a few notes are used, so that notes are often repeated, released and cut off.

    The header asks for up to 40 voices. Beyond 41, sci0 does not follow what the driver overwrites.
    """
    channels = random.sample(range(CHANNELS), random.randint(1, 5))
    notes = [random.choice([0, 11, 12, 107, 108]), *random.sample(range(12, 108), 5)]
    header = [Channel(0, 0)] * CHANNELS
    for channel in channels:
        voices = random.choice([0, 1, 1, 2, 3, 8]) | random.choice([0, 0, 0x80])
        header[channel] = Channel(voices, random.choice([Device.ADLIB, 0x7F, 0x7F, 0x7F, Device.MT32]))

    def message(random: Random) -> Message:
        channel = random.choice(channels)
        note = random.choice(notes)
        anything = random.randrange(128)
        switch = random.choice([Controller.SUSTAIN_PEDAL, Controller.USE_VELOCITY])
        return random.choice(
            [(MidiMessage.NOTE_ON | channel, [note, random.choice([0, 1, 127, anything, anything])])] * 20
            + [(MidiMessage.NOTE_OFF | channel, [note, anything])] * 8
            + [(MidiMessage.PROGRAM | channel, [anything])] * 3
            + [(MidiMessage.PITCH_BEND | channel, [anything, random.choice([0, 64, 127, random.randrange(128)])])] * 3
            + [(MidiMessage.CONTROL | channel, [switch, random.choice([0, 1, 127])])] * 5
            + [(MidiMessage.CONTROL | channel, [Controller.VOICES, random.choice([0, 1, 2, 3, 10])])] * 3
            + [(MidiMessage.CONTROL | channel, [random.randrange(128), anything])]
            + [(MidiMessage.KEY_PRESSURE | channel, [note, anything]), _timing_message(random)]
        )

    return _build(random, header, _events(random, 150, message))


def _events(random: Random, most: int, message: Callable[[Random], Message]) -> Iterator[MidiEvent]:
    last_status = 0
    for _ in range(random.randrange(1, most)):
        status, data = message(random)
        overflows = int(random.random() < 0.5 / most)
        delay = random.choice([0, 0, 1, 2, 3, 300 // most, 120 // most])
        yield MidiEvent(overflows, delay, status, bytes(data), status == last_status and random.random() < 0.7)
        last_status = status
    yield MidiEvent(int(random.random() < 0.1), random.choice([None, 0, 3]), END, b"")


def _build(random: Random, header: list[Channel], events: Iterator[MidiEvent]) -> bytes:
    """This function builds a sound, and pads it with end marks so that a driver that loses its place stays in it."""
    sound = SOUND.build(Sound(header, list(events)))
    kind = bytes([WITH_SAMPLE]) if random.random() < 0.1 else sound[:1]
    length = 640 if any(channel.devices for channel in header) else 96
    return kind + sound[1:].ljust(length, bytes([END])) + bytes([END_OF_EXCLUSIVE, END])


def _patch(random: Random) -> bytes:
    """The bank has either size. One operator in five has fields out of range, as real banks have in unused ones."""

    def operator() -> FmOperator:
        wild = random.random() < 0.2
        return FmOperator(*(random.randint(0, 255 if wild else largest) for largest in _LARGEST_FIELDS))

    count = INSTRUMENTS_IN_A_HALF * random.choice([1, 2])
    instruments = [Instrument(operator(), operator(), random.randrange(8), random.randrange(8)) for _ in range(count)]
    return bytes(INSTRUMENT_BANK.build(InstrumentBank(instruments)))


def _steps(random: Random, longest_wait: int) -> list[list[int]]:
    usual: list[list[int]] = [[SoundRequest.STOP, SoundRequest.INIT, SoundRequest.PLAY], [WAIT], [WAIT]]
    phrases: list[list[int]] = [[SoundRequest.INIT, SoundRequest.PLAY], [SoundRequest.FADE], [UNLOAD], *(4 * usual)]
    phrases += [[request] for request in SoundRequest]
    values: dict[int, list[int]] = {
        WAIT: [1, 2, 5, 30, 100, longest_wait],
        SoundRequest.SWITCH: [0, 1, 1],
        SoundRequest.PAUSE: [0, 0, 1],
        SoundRequest.VOLUME: [0, 1, 2, 15, random.randrange(16), random.randrange(32)],
    }
    steps: list[list[int]] = []
    while len(steps) < _STEPS:
        which = random.randrange(OBJECTS)
        for request in random.choice(phrases):
            value = random.choice(values.get(request) or range(FIRST_NUMBER, FIRST_NUMBER + _SOUNDS))
            steps.append([request, which, value, random.randrange(-1, 3), random.choice([1, 1, 2, 3, -1, 0])])
    return steps
