"""A sound's track as the AdLib driver reads it, reduced to what scripts can notice."""

from enum import Enum, auto
from typing import NamedTuple

from sci0.formats.sound import (
    END,
    MIDI_ONLY,
    OVERFLOW,
    OVERFLOW_TICKS,
    STATUS_BIT,
    TRACK_START,
    WITH_SAMPLE,
    MidiMessage,
    data_end,
)

FIRST_EVENT = TRACK_START + 1  # the driver never reads the first delay
CUE_STATUS, LOOP_CUE = MidiMessage.PROGRAM | 15, 127
REWIND_CONTROL, COUNT_CONTROL = 0x4C, 0x60


class Mark(Enum):
    CUE = auto()  # the value is the signal
    COUNT = auto()  # the value is added to a running total, which is the signal
    LOOP_POINT = auto()  # the value is where later passes begin
    REWIND_ON_PAUSE = auto()  # if the value is not 0, a pause goes back to the loop point


class Stop(Enum):
    DELAY = auto()
    OVERFLOW = auto()  # a long wait, after which more of the delay follows
    END = auto()


class Step(NamedTuple):
    """What the driver reads in one go."""

    marks: tuple[tuple[Mark, int], ...]
    stop: Stop
    delay: int
    position: int  # of what follows
    status: int  # of the last event, for one that leaves it out


class Track:
    """Each step is read when it is first played, and then remembered."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.playable = data.startswith((bytes([MIDI_ONLY]), bytes([WITH_SAMPLE])))
        self._steps: dict[tuple[int, int, bool], Step] = {}

    def step(self, position: int, status: int, at_delay: bool) -> Step:
        start = position, status, at_delay
        if start not in self._steps:
            self._steps[start] = self._read(*start)
        return self._steps[start]

    def _read(self, at: int, status: int, at_delay: bool) -> Step:
        """A track that is cut short ends there. Sierra's driver would play whatever follows it in memory."""
        data, start = self.data, at
        marks: list[tuple[Mark, int]] = []
        while at < len(data):
            first = data[at]
            if at_delay:
                at, at_delay = at + 1, False
                if first == END:
                    break
                if first == OVERFLOW:
                    return Step(tuple(marks), Stop.OVERFLOW, OVERFLOW_TICKS, at, status)
                if first or at == start + 1:  # a delay of 0 may complete an overflow
                    return Step(tuple(marks), Stop.DELAY, first, at, status)
                continue
            if first & STATUS_BIT:
                at, status = at + 1, first
            end = data_end(data, at, status)
            if status == END or end > len(data):
                break
            if mark := self._mark(status, at):
                marks.append(mark)
            # After a system-exclusive message the driver forgets the delay, and takes it for the next event.
            at, at_delay = end, status < MidiMessage.SYSTEM
        return Step(tuple(marks), Stop.END, 0, at, status)

    def _mark(self, status: int, at: int) -> tuple[Mark, int] | None:
        first = self.data[at]
        if status == CUE_STATUS:
            # The loop point is the byte before, which is the delay if the status was left out.
            return (Mark.LOOP_POINT, at - 1) if first == LOOP_CUE else (Mark.CUE, first)
        if status & 0xF0 == MidiMessage.CONTROL and first in (REWIND_CONTROL, COUNT_CONTROL):
            return Mark.COUNT if first == COUNT_CONTROL else Mark.REWIND_ON_PAUSE, self.data[at + 1]
        return None
