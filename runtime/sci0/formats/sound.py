"""Sounds: a table of channels, one track of MIDI events timed in ticks, and perhaps a digital sample."""

import io
import re
from dataclasses import dataclass
from enum import IntEnum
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

MIDI_ONLY, WITH_SAMPLE = 0, 2  # the first byte
TRACK_START = 33
STATUS_BIT = 0x80
OVERFLOW, OVERFLOW_TICKS = 0xF8, 240  # in place of a delay: wait this long, then read another
END_OF_EXCLUSIVE, END = 0xF7, 0xFC


class MidiMessage(IntEnum):
    """The high half of a status byte. The low half is the channel."""

    NOTE_OFF = 0x80
    NOTE_ON = 0x90
    KEY_PRESSURE = 0xA0
    CONTROL = 0xB0
    PROGRAM = 0xC0
    CHANNEL_PRESSURE = 0xD0
    PITCH_BEND = 0xE0
    SYSTEM = 0xF0


class Channel(NamedTuple):
    voices: int
    devices: int  # a bit for each kind of sound card that plays it


class MidiEvent(NamedTuple):
    overflows: int
    delay: int | None  # the end of the track may come without one
    status: int
    data: bytes
    running: bool = False  # the status byte is left out, being the same as the last event's

    @property
    def ticks(self) -> int:
        """The time since the last event."""
        return self.overflows * OVERFLOW_TICKS + (self.delay or 0)


@dataclass(frozen=True)
class Sample:
    rate: int  # in hertz
    levels: bytes  # unsigned, 8 bits each
    before_rate: bytes = bytes(14)  # the rest of the header, which scripts cannot notice
    before_length: bytes = bytes(16)
    after_length: bytes = bytes(10)


@dataclass(frozen=True)
class Sound:
    channels: list[Channel]  # 16, or 15 with a sample
    events: list[MidiEvent]  # the last is the end
    sample: Sample | None = None
    track_end: int | None = None  # with a sample: the offset of the byte before it, or 0 if the driver must search
    padding: bytes = b""  # between the track and the sample
    rest: bytes = b""


def data_end(track: bytes, start: int, status: int) -> int:
    """Where the data of an event ends. That is beyond the track if the event is cut short."""
    if status == END:
        return start
    if status >= MidiMessage.SYSTEM:
        return track.find(END_OF_EXCLUSIVE, start) + 1 or len(track) + 1
    return start + (1 if MidiMessage.PROGRAM <= status < MidiMessage.PITCH_BEND else 2)


class _Events(Grammar):
    """Events up to the end. An event's length may depend on the one before, so they are read in one pass."""

    _HEAD = re.compile(b"(%c*)([^%c]?)([%c-\xff]?)" % (OVERFLOW, END, STATUS_BIT))  # overflows, delay, status

    def _parse(self, stream: Any, context: Any, path: str) -> list[MidiEvent]:
        track, at, status, events = stream.read(), 0, 0, []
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
            head = [OVERFLOW] * overflows + [delay] * (delay is not None) + [status] * (not running)
            stream.write(bytes(head) + data)
        return obj


class _Gap(Grammar):
    """What lies before a sample: all up to `track_end`, or without that, any repeats of the end byte."""

    def _parse(self, stream: Any, context: Any, path: str) -> bytes:
        start, rest = stream.tell(), stream.read()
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
        "channels" / Array(16 - _SAMPLED, CHANNEL),
        "track_end" / If(_SAMPLED, Int16ub),  # in the place of the last channel
        "events" / _Events(),
        "padding" / If(_SAMPLED, _Gap()),
        "sample" / If(_SAMPLED, SAMPLE),
        "rest" / GreedyBytes,
    ),
    lambda it: Sound(list(it.channels), it.events, it.sample, it.track_end, it.padding or b"", it.rest),
    lambda sound: vars(sound) | {"kind": WITH_SAMPLE if sound.sample else MIDI_ONLY, "track_end": sound.track_end or 0},
)


def parse_sound(data: bytes) -> Sound:
    sound: Sound = parse(SOUND, data, "sound")
    return sound
