"""This module reads a sound's track of MIDI events as ADL.DRV does, which is not always as the format intends."""

from enum import Enum, auto
from typing import NamedTuple

from sci0.formats.sound import (
    CHANNELS,
    CUE_STATUS,
    END,
    LOOP_CUE,
    MIDI_ONLY,
    OVERFLOW,
    OVERFLOW_TICKS,
    STATUS_BIT,
    TRACK_START,
    WITH_SAMPLE,
    Channel,
    Controller,
    MidiMessage,
    data_end,
)

FIRST_EVENT = TRACK_START + 1  # the driver never reads the first delay

ChannelMessage = tuple[int, int, int, int]  # a MidiMessage, its channel, and its first and last data bytes


class TrackMark(Enum):
    """A mark is an event whose effect a script can notice. Each comes with a value."""

    CUE = auto()  # the value is the signal
    COUNT = auto()  # the value is added to a running total, which is the signal
    LOOP_POINT = auto()  # the value is the position where later passes begin
    REWIND_ON_PAUSE = auto()  # if the value is not 0, a pause goes back to the loop point


class StepEnd(Enum):
    """These are the reasons for the driver to stop reading."""

    DELAY = auto()
    OVERFLOW = auto()  # a long wait, after which more of the delay follows
    END = auto()


class TrackStep(NamedTuple):
    """A step is what the driver reads in one go: the events up to the next delay."""

    marks: tuple[tuple[TrackMark, int], ...]
    messages: tuple[ChannelMessage, ...]  # all the other events
    end: StepEnd
    delay: int
    position: int  # of what follows
    status: int  # of the last event, for a next one that leaves its status out


class Track:
    """A track is a sound resource as the driver sees it. Each step is read when it is first played, and then kept."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.playable = data.startswith((bytes([MIDI_ONLY]), bytes([WITH_SAMPLE])))
        self._header = data[1:TRACK_START].ljust(2 * CHANNELS, b"\0")
        self._steps: dict[tuple[int, int, bool], TrackStep] = {}

    @property
    def channels(self) -> list[Channel]:
        """These are the entries of the sound's table of channels.

        In a sound with a digital sample, the sample's offset takes the place of the last channel.
        """
        channels = list(map(Channel, self._header[::2], self._header[1::2]))
        return channels[:-1] if self.data.startswith(bytes([WITH_SAMPLE])) else channels

    def devices(self, channel: int) -> int:
        """This method returns a channel's byte of devices, even if a sample's offset has taken its place."""
        return self._header[2 * channel + 1]

    def step(self, position: int, running_status: int, at_delay: bool) -> TrackStep:
        start = position, running_status, at_delay
        if start not in self._steps:
            self._steps[start] = self._read(*start)
        return self._steps[start]

    def _read(self, start: int, status: int, at_delay: bool) -> TrackStep:
        """This method reads the events from the position `start` up to the next delay.

        A track that is cut short ends there. Sierra's driver would play whatever follows it in memory.
        """
        data = self.data
        position = start
        marks: list[tuple[TrackMark, int]] = []
        messages: list[ChannelMessage] = []
        while position < len(data):
            byte = data[position]
            if at_delay:
                position += 1
                at_delay = False
                if byte == END:
                    break
                if byte == OVERFLOW:
                    return TrackStep(tuple(marks), tuple(messages), StepEnd.OVERFLOW, OVERFLOW_TICKS, position, status)
                if byte or position == start + 1:  # a delay of 0 may complete an overflow
                    return TrackStep(tuple(marks), tuple(messages), StepEnd.DELAY, byte, position, status)
                continue
            if byte & STATUS_BIT:
                status = byte
                position += 1
            end = data_end(data, position, status)
            if status == END or end > len(data):
                break
            if mark := self._mark(status, position):
                marks.append(mark)
            else:
                messages.append((status & 0xF0, status & 0x0F, data[position], data[end - 1]))
            position = end
            # After a system-exclusive message the driver forgets the delay, and takes it for the next event.
            at_delay = status < MidiMessage.SYSTEM
        return TrackStep(tuple(marks), tuple(messages), StepEnd.END, 0, position, status)

    def _mark(self, status: int, position: int) -> tuple[TrackMark, int] | None:
        first = self.data[position]
        if status == CUE_STATUS:
            # The loop point is the byte before, which is the delay if the status was left out.
            return (TrackMark.LOOP_POINT, position - 1) if first == LOOP_CUE else (TrackMark.CUE, first)
        if status & 0xF0 == MidiMessage.CONTROL:
            if first == Controller.COUNT_CUE:
                return TrackMark.COUNT, self.data[position + 1]
            if first == Controller.REWIND_ON_PAUSE:
                return TrackMark.REWIND_ON_PAUSE, self.data[position + 1]
        return None
