"""Sierra's interpreter, with a clock and input that its caller controls."""

import struct
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.graphics.planes import PICTURE_TOP
from tools.recorder.addresses import CODE_SEGMENT, DATA_SEGMENT, EVENT_LOOPS, OOPS_MESSAGE, Code, Data
from tools.recorder.base import Base
from tools.recorder.computer import Computer
from tools.recorder.processor import Halted

PATIENCE = 60  # seconds that one tick may take
_POLLS_IN_A_TICK = 16
_EVENT = struct.Struct("<3HI2h")  # type, message, modifiers, tick, y, x
_FLAGS = 2  # with interrupts off


class EventType(IntEnum):
    MOUSE_DOWN = 1
    MOUSE_UP = 2
    KEY_DOWN = 4


class _Event(NamedTuple):
    type: int
    message: int
    modifiers: int
    x: int
    y: int


class Interpreter:
    """Runs the game whose folder holds `files`. Time passes only in `tick`, by the rules in docs/fidelity.md.

    `ending` is empty while it lives, and then "quit", or a cause after "Oops:", "alert:", "crash:" or "hang:".
    """

    def __init__(self, files: Mapping[str, bytes], base: Base, seed: int = 0, patience: float = PATIENCE) -> None:
        self.computer = Computer(base.program, {**files, **base.drivers})
        self.cpu = self.computer.cpu
        self.data = self.cpu.memory[16 * DATA_SEGMENT :][:0x10002].data  # the live data segment, heap and all
        self.started, self.ending = False, ""
        self._patience = patience
        self._events: deque[_Event] = deque()
        self._polls = 0
        self._place: int = Code.ENTRY  # where it goes on from
        self._waking = False  # whether it has yet to leave that place
        self._calling = False
        self.set_word(Data.RANDOM, 2 * seed + 1)
        self.set_word(Data.DISSOLVE, 1)
        self.watch(Code.ENTRY, lambda: self.cpu.stop() if self._calling else None)
        self.watch(Code.OOPS, lambda: self._die("Oops", self.cpu.bp + OOPS_MESSAGE))
        self.watch(Code.ALERT, lambda: self._die("alert", self.argument(0)))
        self._waits_at(Code.GET_EVENT, self._polled_enough)
        self._waits_at(Code.GET_TIME, self._polled_enough)
        self._waits_at(Code.WAIT_LOOP, self._wait_goes_on)
        self._waits_at(Code.SOUND_LOOP, lambda: not self._waking)
        for address in (Code.TAKE_EVENT, Code.PEEK_EVENT, Code.STILL_DOWN):
            self.watch(address, self._feed_events)
        self._waits_at(Code.TAKE_EVENT, self._starved)
        self._waits_at(Code.STILL_DOWN, lambda: not self._waking)

    # Time

    @property
    def ticks(self) -> int:
        return self.computer.ticks

    def start(self) -> None:
        """Run until the game first waits."""
        self.started = True
        with self._mortal():
            self.cpu.run(CODE_SEGMENT, Code.ENTRY, self._patience)

    def tick(self) -> None:
        """Add a tick, serve the sounds, and run until the game waits again."""
        if self.ending:
            return
        with self._mortal():
            self.tick_timer()
            self._waking = True
            self.cpu.run(CODE_SEGMENT, self._place, self._patience)

    def tick_timer(self) -> None:
        """This method adds a tick and serves the sounds, but runs no script. It raises `Halted` if that is fatal."""
        self.computer.ticks += 1
        self._polls = 0
        self._excursion(Code.TIMER, _FLAGS, CODE_SEGMENT)

    def _waits_at(self, address: int, must_wait: Callable[[], bool]) -> None:
        def check() -> None:
            if must_wait():
                self._place = address
                self.cpu.stop()
            self._waking = False

        self.watch(address, check)

    def _polled_enough(self) -> bool:
        self._polls += not self._waking
        return self._polls == _POLLS_IN_A_TICK

    def _wait_goes_on(self) -> bool:
        return bool(self.ticks < sum(struct.unpack_from("<2i", self.data, Data.WAIT)))

    def _starved(self) -> bool:
        head, tail = self.words(Data.EVENTS, 2)
        return head == tail and self.word(self.cpu.sp) in EVENT_LOOPS and not self._waking

    def _die(self, kind: str, message: int) -> None:
        raise Halted(f"{kind}: {self.string(message)}")

    @contextmanager
    def _mortal(self) -> Iterator[None]:
        try:
            yield
        except Halted as halt:
            self.ending = " ".join(str(halt).split())

    # Input

    def post(self, kind: EventType, message: int = 0, modifiers: int = 0) -> None:
        """Queue an event, at the pointer."""
        y, x = struct.unpack_from("<2h", self.data, Data.MOUSE_Y)
        self._events.append(_Event(kind, message, modifiers, x, y))

    def press(self, key: int) -> None:
        self.post(EventType.KEY_DOWN, key)

    def point(self, x: int, y: int) -> None:
        """Move the pointer, in the picture's coordinates."""
        self.set_word(Data.MOUSE_X, x)
        self.set_word(Data.MOUSE_Y, y + PICTURE_TOP)

    def click(self, x: int, y: int) -> None:
        self.point(x, y)
        self.post(EventType.MOUSE_DOWN)
        self.post(EventType.MOUSE_UP)

    def _feed_events(self) -> None:
        """Its own ring is small and drops the oldest, so ours wait outside until there is room."""
        while self._events:
            head, tail, start, end = self.words(Data.EVENTS, 4)
            following = start + (tail + _EVENT.size - start) % (end - start)
            if following == head:
                return
            kind, message, modifiers, x, y = self._events.popleft()
            _EVENT.pack_into(self.data, tail, kind, message & 0xFFFF, modifiers, self.ticks, y, x)
            self.set_word(Data.EVENTS + 2, following)

    # Memory

    def words(self, at: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}H", self.data, at & 0xFFFF)

    def word(self, at: int) -> int:
        return self.words(at, 1)[0]

    def set_word(self, at: int, value: int) -> None:
        struct.pack_into("<H", self.data, at & 0xFFFF, value & 0xFFFF)

    def string(self, at: int) -> str:
        return self.cpu.string(16 * DATA_SEGMENT + (at & 0xFFFF))

    def global_address(self, number: int) -> int:
        return self.word(Data.GLOBALS) + 2 * number

    def free_blocks(self) -> dict[int, int]:
        """The size of each by its address, both with the header."""
        blocks: dict[int, int] = {}
        at = self.word(Data.FREE_LIST)
        while at and at not in blocks:  # a damaged list may run in a circle
            blocks[at] = self.word(at)
            at = self.word(at + 2)
        return blocks

    def images(self) -> Pixels:
        """The screen without the cursor, then the visual, priority and control planes."""
        screen = self.computer.screen
        return np.stack([screen.pixels, *map(screen.plane, self.words(Data.PLANES, 3))])

    # Its routines

    def watch(self, address: int, hook: Callable[[], object]) -> None:
        """Call the hook before each run of an instruction in the code segment."""
        self.cpu.before(16 * CODE_SEGMENT + address, hook)

    def argument(self, index: int) -> int:
        """For a hook on a routine's first instruction."""
        return self.word(self.cpu.sp + 2 + 2 * index)

    def call(self, address: int, *arguments: int) -> int:
        """Call a routine that does not wait, while the game does, and give ax. It raises `Halted` if that is fatal."""
        return self._excursion(address, *reversed(arguments))

    def _excursion(self, address: int, *stacked: int) -> int:
        """It returns to the program's first instruction, which has no other use by now."""
        with self.cpu.keeping_registers():
            self.cpu.push(*stacked, Code.ENTRY)
            self._calling = True
            self.cpu.run(CODE_SEGMENT, address, self._patience)
            self._calling = False
            return self.cpu.ax
