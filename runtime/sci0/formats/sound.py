"""This module is the grammar of sounds: a table of channels, one track of MIDI events, and perhaps a digital sample."""

import io
import re
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import Any, NamedTuple

from construct import (
    Array,
    Byte,
    Bytes,
    GreedyBytes,
    If,
    Int16ub,
    Int16ul,
    OneOf,
    Rebuild,
    StreamError,
    Struct,
    len_,
    this,
)

from sci0.formats.grammar import Grammar, adapt, fields, parse

# The first byte of a sound is one of these.
MIDI_ONLY = 0
WITH_SAMPLE = 2

CHANNELS = 16
TRACK_START = 1 + 2 * CHANNELS  # the offset of the first delay, after the first byte and the table of channels
STATUS_BIT = 0x80  # set in a status byte, and clear in a data byte
OVERFLOW = 0xF8  # in place of a delay: wait for OVERFLOW_TICKS, and then read another delay
OVERFLOW_TICKS = 240
END_OF_EXCLUSIVE = 0xF7
END = 0xFC  # of the track
CUE_STATUS = 0xCF  # a program change on the last channel is a cue for the script
LOOP_CUE = 127  # this cue marks the loop point, and is not signalled


class MidiMessage(IntEnum):
    """These are the kinds of MIDI message, as the high half of a status byte. The low half is the channel."""

    NOTE_OFF = 0x80
    NOTE_ON = 0x90
    KEY_PRESSURE = 0xA0
    CONTROL = 0xB0
    PROGRAM = 0xC0
    CHANNEL_PRESSURE = 0xD0
    PITCH_BEND = 0xE0
    SYSTEM = 0xF0


class Controller(IntEnum):
    """These are the controllers that ADL.DRV acts on. It ignores all others, including volume and pan."""

    SUSTAIN_PEDAL = 0x40
    VOICES = 0x4B  # how many voices the channel has from now on
    REWIND_ON_PAUSE = 0x4C
    USE_VELOCITY = 0x4E  # until this is turned on, all the channel's notes are equally loud
    COUNT_CUE = 0x60  # a cue whose value is added to the last such cue


class Device(IntFlag):
    """These are the kinds of sound card that can play a channel, with one bit for each."""

    MT32 = 0x01  # and General MIDI
    FB01 = 0x02
    ADLIB = 0x04  # and Sound Blaster
    CASIO = 0x08
    TANDY = 0x10
    PC_SPEAKER = 0x20
    AMIGA = 0x40


class Channel(NamedTuple):
    """This is one entry in a sound's table of channels."""

    voices: int  # the top bit is not part of the count
    devices: int  # the bits of each `Device` that plays the channel

    @property
    def voice_count(self) -> int:
        return self.voices & 0x7F

    @property
    def adlib_voices(self) -> int:
        return self.voice_count if self.devices & Device.ADLIB else 0


class MidiEvent(NamedTuple):
    """An event is a MIDI message with the delay before it, kept so that it builds to the same bytes."""

    overflows: int
    delay: int | None  # the end of the track may come without one
    status: int
    data: bytes
    running: bool = False  # the status byte is left out, being the same as the last event's

    @property
    def ticks(self) -> int:
        """This is the time since the last event."""
        return self.overflows * OVERFLOW_TICKS + (self.delay or 0)

    @property
    def kind(self) -> int:
        return self.status & 0xF0

    @property
    def channel(self) -> int:
        return self.status & 0x0F

    @property
    def is_cue(self) -> bool:
        return self.status == CUE_STATUS


@dataclass(frozen=True)
class Sample:
    """A sample is a recorded sound, which a Sound Blaster plays in place of the track."""

    rate: int  # in hertz
    levels: bytes  # unsigned, 8 bits each
    before_rate: bytes = bytes(14)  # the rest of the header, which scripts cannot notice
    before_length: bytes = bytes(16)
    after_length: bytes = bytes(10)


@dataclass(frozen=True)
class Sound:
    """This is the whole of a sound resource."""

    channels: list[Channel]  # 16, or 15 with a sample
    events: list[MidiEvent]  # the last is the end
    sample: Sample | None = None
    track_end: int | None = None  # with a sample: the offset of the byte before it, or 0 if the driver must search
    padding: bytes = b""  # between the track and the sample
    rest: bytes = b""


def data_end(track: bytes, start: int, status: int) -> int:
    """This function returns where the data of an event ends, which is beyond the track if the event is cut short."""
    if status == END:
        return start
    if status >= MidiMessage.SYSTEM:
        return track.find(END_OF_EXCLUSIVE, start) + 1 or len(track) + 1
    return start + (1 if MidiMessage.PROGRAM <= status < MidiMessage.PITCH_BEND else 2)


class _Events(Grammar):
    """This grammar reads events up to the end in one pass, since an event's length may depend on the one before."""

    _HEAD = re.compile(b"(%c*)([^%c]?)([%c-\xff]?)" % (OVERFLOW, END, STATUS_BIT))  # overflows, delay, status

    def _parse(self, stream: Any, context: Any, path: str) -> list[MidiEvent]:
        track = stream.read()
        at = 0
        status = 0
        events = []
        while status != END and (head := self._HEAD.match(track, at)):
            overflows, delay, stated = head.groups()
            status = stated[0] if stated else status
            at = data_end(track, head.end(), status)
            if at > len(track):
                raise StreamError("the track has no end", path)
            events.append(
                MidiEvent(len(overflows), delay[0] if delay else None, status, track[head.end() : at], not stated)
            )
        stream.seek(at - len(track), io.SEEK_END)
        return events

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        for overflows, delay, status, data, running in obj:
            head = [OVERFLOW] * overflows
            if delay is not None:
                head.append(delay)
            if not running:
                head.append(status)
            stream.write(bytes(head) + data)
        return obj


class _Gap(Grammar):
    """This grammar reads the bytes between a sound's track and its digital sample.

    They reach to `track_end`. Without that offset, they are any repeats of the end byte.
    """

    def _parse(self, stream: Any, context: Any, path: str) -> bytes:
        start = stream.tell()
        rest = stream.read()
        length = context.track_end + 1 - start if context.track_end else len(rest) - len(rest.lstrip(bytes([END])))
        stream.seek(start)
        return bytes(Bytes(max(length, 0)).parse_stream(stream))

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        stream.write(obj)
        return obj


CHANNEL = adapt(Struct("voices" / Byte, "devices" / Byte), lambda channel: Channel(**fields(channel)), Channel._asdict)
SAMPLE = adapt(
    Struct(
        "before_rate" / Bytes(14),
        "rate" / Int16ul,
        "before_length" / Bytes(16),
        "length" / Rebuild(Int16ul, len_(this.levels)),
        "after_length" / Bytes(10),
        "levels" / Bytes(this.length),
    ),
    lambda sample: Sample(sample.rate, sample.levels, sample.before_rate, sample.before_length, sample.after_length),
    vars,
)
_SAMPLED = this.kind == WITH_SAMPLE
SOUND = adapt(
    Struct(
        "kind" / OneOf(Byte, [MIDI_ONLY, WITH_SAMPLE]),
        "channels" / Array(CHANNELS - _SAMPLED, CHANNEL),
        "track_end" / If(_SAMPLED, Int16ub),  # in the place of the last channel
        "events" / _Events(),
        "padding" / If(_SAMPLED, _Gap()),
        "sample" / If(_SAMPLED, SAMPLE),
        "rest" / GreedyBytes,
    ),
    lambda raw: Sound(list(raw.channels), raw.events, raw.sample, raw.track_end, raw.padding or b"", raw.rest),
    lambda sound: vars(sound) | {"kind": WITH_SAMPLE if sound.sample else MIDI_ONLY, "track_end": sound.track_end or 0},
)


def parse_sound(data: bytes) -> Sound:
    sound: Sound = parse(SOUND, data, "sound")
    return sound
