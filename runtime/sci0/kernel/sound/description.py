"""This module says what a sound resource holds, by playing it once through the driver."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from sci0.formats.sound import CHANNELS, Channel, Controller, Device, MidiMessage, Sample, Sound, parse_sound
from sci0.kernel.sound.adlib import KEY_AND_OCTAVE, KEY_ON, VOICES, AdLib
from sci0.kernel.sound.driver import SoundDriver
from sci0.kernel.sound.instruments import InstrumentTables
from sci0.kernel.sound.nodes import DEFAULT_VOLUME, FINISHED, PlainNode
from sci0.kernel.sound.track import FIRST_EVENT, Track


class ChannelDescription(NamedTuple):
    """This describes a MIDI channel that has notes or is marked for a device."""

    number: int  # 0 to 15; SCI Companion shows them as 1 to 16
    voices: int  # as many as the header asks for
    devices: Device
    notes: int
    programs: tuple[int, ...]  # in the order of their first use


class SoundCue(NamedTuple):
    """A cue is a signal that the sound's script receives."""

    tick: int
    signal: int


@dataclass(frozen=True)
class SoundDescription:
    """A description has a sound's length, channels, cues, loop point and sample.

    All times are in ticks after `play:`, as the driver keeps them, so the first events fall on tick 1.
    """

    ticks: int  # on this tick the first pass ends
    channels: tuple[ChannelDescription, ...]
    cues: tuple[SoundCue, ...]
    loop_tick: int | None  # later passes begin here, or with None at the start
    adlib_notes: int  # how many notes the AdLib strikes
    sample: Sample | None  # which the AdLib does not play

    @property
    def notes(self) -> int:
        """This counts the notes of all channels. A sound with none may be meant as a timer or as silence."""
        return sum(channel.notes for channel in self.channels)


def describe_sound(data: bytes) -> SoundDescription:
    """This function describes a sound resource. It raises Sci0Error if the resource is damaged."""
    sound = parse_sound(data)
    return _play_once(Track(data), describe_channels(sound), sound.sample)


def describe_channels(sound: Sound) -> tuple[ChannelDescription, ...]:
    notes: Counter[int] = Counter()
    programs: list[dict[int, None]] = [{} for _ in range(CHANNELS)]
    for event in sound.events:
        if (kind := event.kind) == MidiMessage.NOTE_ON and event.data[1]:
            notes[event.channel] += 1
        elif kind == MidiMessage.PROGRAM and not event.is_cue:
            programs[event.channel][event.data[0]] = None
    header = sound.channels + [Channel(0, 0)] * (CHANNELS - len(sound.channels))
    return tuple(
        ChannelDescription(number, channel.voice_count, Device(channel.devices), notes[number], tuple(programs[number]))
        for number, channel in enumerate(header)
        if channel.devices or notes[number]
    )


def is_heard_on_adlib(data: bytes, sound: Sound) -> bool:
    """This function says whether the AdLib strikes any note of a sound, which has been parsed from `data`.

    It plays only as far as the first note, and not at all if nothing asks for a voice.
    """
    if not _asks_for_voices(sound):
        return False
    adlib = AdLib(_silent_instruments())
    return any(_count_strikes(adlib) for _ in _first_pass(SoundDriver(adlib), Track(data)))


def _asks_for_voices(sound: Sound) -> bool:
    """A sound asks for voices in its header, or with a controller as it plays."""
    if any(channel.adlib_voices for channel in sound.channels):
        return True
    controller = bytes([Controller.VOICES])
    return any(event.data.startswith(controller) and event.kind == MidiMessage.CONTROL for event in sound.events)


def _play_once(track: Track, channels: tuple[ChannelDescription, ...], sample: Sample | None) -> SoundDescription:
    adlib = AdLib(_silent_instruments())
    driver = SoundDriver(adlib)
    cues = []
    loop_point = FIRST_EVENT
    loop_tick = None
    tick = 0
    for tick, signal in _first_pass(driver, track):
        if signal not in (0, FINISHED):
            cues.append(SoundCue(tick, signal))
        if driver.loop_point not in (loop_point, FIRST_EVENT):
            loop_tick = tick
        loop_point = driver.loop_point
    return SoundDescription(tick, channels, tuple(cues), loop_tick, _count_strikes(adlib), sample)


def _first_pass(driver: SoundDriver, track: Track) -> Iterator[tuple[int, int]]:
    """This generator plays a track once, and yields each tick that has events, with its signal or else 0."""
    node = PlainNode(volume=DEFAULT_VOLUME)
    driver.start(node, track)
    tick = 0
    while track.playable and node.signal != FINISHED:
        tick += driver.delay + 1
        driver.delay = node.signal = 0
        driver.serve(node, track)
        yield tick, node.signal


def _count_strikes(adlib: AdLib) -> int:
    keys = dict.fromkeys(range(KEY_AND_OCTAVE, KEY_AND_OCTAVE + VOICES), 0)
    strikes = 0
    for register, value in chain.from_iterable(adlib.take_writes()):
        if register in keys:
            if value & KEY_ON and not keys[register]:
                strikes += 1
            keys[register] = value & KEY_ON
    return strikes


@cache
def _silent_instruments() -> InstrumentTables:
    """This function returns empty instrument tables, since instruments do not affect which notes are struck."""
    return InstrumentTables()
