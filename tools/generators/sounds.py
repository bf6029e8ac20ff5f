"""Random sounds, and random things for a script to do with them."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from sci0.formats.sound import (
    CUE_STATUS,
    END,
    END_OF_EXCLUSIVE,
    LOOP_CUE,
    SOUND,
    WITH_SAMPLE,
    Channel,
    Controller,
    MidiEvent,
    MidiMessage,
    Sound,
)
from sci0.pmachine.calls.sound import Request

WAIT, UNLOAD = -1, -2  # steps that are no DoSound
FIRST_NUMBER, OBJECTS = 100, 4
_SOUNDS, _STEPS = 5, 80


class Case(NamedTuple):
    sounds: list[str]  # in hexadecimal
    steps: list[list[int]]  # a request, which Sound, a value, a priority and a number of loops


def _events(random: Random) -> Iterator[MidiEvent]:
    last = 0
    for _ in range(random.randrange(1, 12)):
        control = [
            random.choice([Controller.COUNT_CUE, Controller.COUNT_CUE, Controller.REWIND_ON_PAUSE, 7]),
            random.choice([0, 1, 5]),
        ]
        status, data = random.choice(
            [(CUE_STATUS, [random.choice([0, 1, 2, 50, LOOP_CUE, LOOP_CUE])])] * 8
            + [(MidiMessage.CONTROL | random.randrange(16), control)] * 5
            + [(MidiMessage.NOTE_ON, [64, 32])] * 5
            + [(MidiMessage.PITCH_BEND, [0, 64]), (MidiMessage.PROGRAM, [5]), (MidiMessage.CHANNEL_PRESSURE, [5])]
            + [(MidiMessage.SYSTEM, [1, END_OF_EXCLUSIVE])]
        )
        running, last = status == last and random.random() < 0.7, status
        yield MidiEvent(
            int(random.random() < 0.04), random.choice([0, 0, 1, 2, 3, 10, 25]), status, bytes(data), running
        )
    yield MidiEvent(int(random.random() < 0.1), random.choice([None, 0, 3]), END, b"")


def _random_sound(random: Random) -> bytes:
    """Ends follow it up to a fixed length, so that a driver that loses its place never leaves the resource."""
    sound = SOUND.build(Sound([Channel(0, 0)] * 16, list(_events(random))))
    kind = bytes([WITH_SAMPLE]) if random.random() < 0.1 else sound[:1]
    return kind + sound[1:].ljust(96, bytes([END])) + bytes([END_OF_EXCLUSIVE, END])


def random_case(random: Random, real: list[bytes]) -> Case:
    sounds = [random.choice(real) if real else _random_sound(random) for _ in range(_SOUNDS)]
    stop, init, play = Request.STOP, Request.INIT, Request.PLAY
    phrases: list[list[int]] = [[init, play], [Request.FADE], [UNLOAD]]
    usual: list[list[int]] = [[stop, init, play], [WAIT], [WAIT]]
    phrases += 4 * usual
    phrases += [[request] for request in Request]
    values: dict[int, list[int]] = {
        WAIT: [1, 2, 5, 30, 100, 1000 if real else 250],
        Request.SWITCH: [0, 1, 1],
        Request.PAUSE: [0, 0, 1],
        Request.VOLUME: [0, 1, 2, 15],
    }
    steps: list[list[int]] = []
    while len(steps) < _STEPS:
        which = random.randrange(OBJECTS)
        for request in random.choice(phrases):
            value = random.choice(values.get(request) or range(FIRST_NUMBER, FIRST_NUMBER + _SOUNDS))
            steps.append([request, which, value, random.randrange(-1, 3), random.choice([1, 1, 2, 3, -1, 0])])
    return Case([sound.hex() for sound in sounds], steps)
