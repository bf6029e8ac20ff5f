"""This module runs Sierra's interpreter with a clock and input that its caller controls.

No time passes while the interpreter runs. Hooks stop the processor at the few places where the interpreter waits for
time, and `tick` calls the timer's interrupt handler and lets it go on from there. So the same input always gives the
same run, and sci0 waits at the same places.
"""

import struct
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.graphics.planes import PICTURE_TOP
from tools.recorder.addresses import CODE_SEGMENT, DATA_SEGMENT, EVENT_LOOPS, OOPS_MESSAGE, CodeAddress, DataAddress
from tools.recorder.base import Base
from tools.recorder.computer import Computer
from tools.recorder.processor import EndingKind, Halted, linear

TIME_LIMIT = 60  # seconds that one tick may take
_POLLS_IN_A_TICK = 16  # a script that calls GetEvent or GetTime this often is waiting for time to pass
_EVENT = struct.Struct("<3HI2h")  # type, message, modifiers, tick, y, x
_FLAGS = 2  # the flags register with interrupts off
_SEGMENT_BYTES = 0x10002  # with room for a word at the last offset


class EventType(IntEnum):
    """These are the values of an event's `type` that input can have."""

    MOUSE_DOWN = 1
    MOUSE_UP = 2
    KEY_DOWN = 4


class _QueuedEvent(NamedTuple):
    """This is an event that waits for room in the interpreter's own queue."""

    type: int
    message: int
    modifiers: int
    x: int
    y: int


class Interpreter:
    """This class runs the game whose folder holds `files`.

    `ending` is empty while the interpreter runs. Afterwards it is an `EndingKind`, with a colon and any message.
    """

    def __init__(self, files: Mapping[str, bytes], base: Base, seed: int = 0, time_limit: float = TIME_LIMIT) -> None:
        self.computer = Computer(base.program, {**files, **base.drivers})
        self.cpu = self.computer.cpu
        self.data = self.cpu.memory[linear(DATA_SEGMENT) :][:_SEGMENT_BYTES].data  # the live data segment, heap and all
        self.started = False
        self.ending = ""
        self.crashed = False  # whether it has ended in any other way than by quitting
        self._time_limit = time_limit
        self._events: deque[_QueuedEvent] = deque()
        self._polls = 0
        self._resume_at: int = CodeAddress.ENTRY
        self._waking = False  # whether it has yet to leave `_resume_at`
        self._calling = False  # whether it is running a routine for us
        self.set_word(DataAddress.RANDOM, 2 * seed + 1)
        self.set_word(DataAddress.DISSOLVE, 1)
        self.watch(CodeAddress.ENTRY, lambda: self.cpu.stop() if self._calling else None)
        self.watch(CodeAddress.OOPS, lambda: self._fatal_message(EndingKind.OOPS, self.cpu.bp + OOPS_MESSAGE))
        self.watch(CodeAddress.ALERT, lambda: self._fatal_message(EndingKind.ALERT, self.argument(0)))
        self._waits_at(CodeAddress.GET_EVENT, self._polled_enough)
        self._waits_at(CodeAddress.GET_TIME, self._polled_enough)
        self._waits_at(CodeAddress.WAIT_LOOP, self._wait_goes_on)
        self._waits_at(CodeAddress.SOUND_LOOP, lambda: not self._waking)
        for address in (CodeAddress.TAKE_EVENT, CodeAddress.PEEK_EVENT, CodeAddress.STILL_DOWN):
            self.watch(address, self._feed_events)
        self._waits_at(CodeAddress.TAKE_EVENT, self._own_loop_has_no_event)
        self._waits_at(CodeAddress.STILL_DOWN, lambda: not self._waking)

    # Time

    @property
    def ticks(self) -> int:
        return self.computer.ticks

    def start(self) -> None:
        """This method runs the game until it first waits."""
        self.started = True
        with self._noting_the_ending():
            self.cpu.run(CODE_SEGMENT, CodeAddress.ENTRY, self._time_limit)

    def tick(self) -> None:
        """This method adds a tick, serves the sounds, and runs the game until it waits again."""
        if self.ending:
            return
        with self._noting_the_ending():
            self.tick_timer()
            self._waking = True
            self.cpu.run(CODE_SEGMENT, self._resume_at, self._time_limit)

    def tick_timer(self) -> None:
        """This method adds a tick and serves the sounds, but runs no script. It raises `Halted` if that is fatal."""
        self.computer.ticks += 1
        self._polls = 0
        self._run_routine(CodeAddress.TIMER, _FLAGS, CODE_SEGMENT)

    def end(self, halt: Halted) -> None:
        self.ending = str(halt)
        self.crashed = halt.kind is not EndingKind.QUIT

    def _waits_at(self, address: int, must_wait: Callable[[], bool]) -> None:
        """The processor will stop at this address whenever `must_wait` is true, and go on from it after a tick."""

        def check() -> None:
            if must_wait():
                self._resume_at = address
                self.cpu.stop()
            self._waking = False

        self.watch(address, check)

    def _polled_enough(self) -> bool:
        if not self._waking:
            self._polls += 1
        return self._polls == _POLLS_IN_A_TICK

    def _wait_goes_on(self) -> bool:
        return bool(self.ticks < sum(struct.unpack_from("<2i", self.data, DataAddress.WAIT)))

    def _own_loop_has_no_event(self) -> bool:
        head, tail = self.words(DataAddress.EVENTS, 2)
        return head == tail and self.word(self.cpu.sp) in EVENT_LOOPS and not self._waking

    def _fatal_message(self, kind: EndingKind, message: int) -> None:
        raise Halted(kind, self.string(message))

    @contextmanager
    def _noting_the_ending(self) -> Iterator[None]:
        try:
            yield
        except Halted as halt:
            self.end(halt)

    # Input

    def post(self, kind: EventType, message: int = 0, modifiers: int = 0) -> None:
        """This method queues an event at the pointer's position."""
        y, x = struct.unpack_from("<2h", self.data, DataAddress.MOUSE_Y)
        self._events.append(_QueuedEvent(kind, message, modifiers, x, y))

    def press(self, key: int) -> None:
        self.post(EventType.KEY_DOWN, key)

    def point(self, x: int, y: int) -> None:
        """This method moves the pointer to a position in the picture."""
        self.set_word(DataAddress.MOUSE_X, x)
        self.set_word(DataAddress.MOUSE_Y, y + PICTURE_TOP)

    def click(self, x: int, y: int) -> None:
        self.point(x, y)
        self.post(EventType.MOUSE_DOWN)
        self.post(EventType.MOUSE_UP)

    def _feed_events(self) -> None:
        """The interpreter's queue is small and drops its oldest event, so ours wait outside until there is room."""
        while self._events:
            head, tail, start, end = self.words(DataAddress.EVENTS, 4)
            following = start + (tail + _EVENT.size - start) % (end - start)
            if following == head:
                return
            kind, message, modifiers, x, y = self._events.popleft()
            _EVENT.pack_into(self.data, tail, kind, message & 0xFFFF, modifiers, self.ticks, y, x)
            self.set_word(DataAddress.EVENTS + 2, following)

    # Memory

    def words(self, at: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}H", self.data, at & 0xFFFF)

    def word(self, at: int) -> int:
        return self.words(at, 1)[0]

    def set_word(self, at: int, value: int) -> None:
        struct.pack_into("<H", self.data, at & 0xFFFF, value & 0xFFFF)

    def string(self, at: int) -> str:
        return self.cpu.string(linear(DATA_SEGMENT, at & 0xFFFF))

    def global_address(self, number: int) -> int:
        return self.word(DataAddress.GLOBALS) + 2 * number

    def free_blocks(self) -> dict[int, int]:
        """This method returns the size of each free block of the heap, by its address. Both include the header."""
        blocks: dict[int, int] = {}
        at = self.word(DataAddress.FREE_LIST)
        while at and at not in blocks:  # a damaged list may run in a circle
            blocks[at] = self.word(at)
            at = self.word(at + 2)
        return blocks

    def images(self) -> Pixels:
        """This method returns the screen without the cursor, and then the visual, priority and control planes."""
        screen = self.computer.screen
        return np.stack([screen.pixels, *map(screen.plane, self.words(DataAddress.PLANES, 3))])

    # The interpreter's routines

    def watch(self, address: int, hook: Callable[[], object]) -> None:
        """The hook will be called whenever the instruction at this offset in the code segment is about to run."""
        self.cpu.before(linear(CODE_SEGMENT, address), hook)

    def argument(self, index: int) -> int:
        """A hook on a routine's first instruction can read the routine's arguments with this method."""
        return self.word(self.cpu.sp + 2 + 2 * index)

    def call(self, address: int, *arguments: int) -> int:
        """While the game waits, this method calls a routine that does not, and returns ax. It may raise `Halted`."""
        return self._run_routine(address, *reversed(arguments))

    def _run_routine(self, address: int, *stacked: int) -> int:
        """The routine returns to the program's first instruction, which has no other use by now."""
        with self.cpu.keeping_registers():
            self.cpu.push(*stacked, CodeAddress.ENTRY)
            self._calling = True
            self.cpu.run(CODE_SEGMENT, address, self._time_limit)
            self._calling = False
            return self.cpu.ax
