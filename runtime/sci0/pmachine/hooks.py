"""Hooks let tools watch a running game's kernel calls and instructions.

A machine takes any number of hooks at once. Each method that adds one returns a `Hook`, whose `remove` takes it off
again. Hooks belong to whoever runs the machine, so checkpoints do not hold them and a rewind leaves them on.

A game pays only for the hooks that it has. A kernel call with listeners is replaced by a wrapper in the machine's own
table of calls, and the slower loop of `watching.py` runs only while there is a hook on instructions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from sci0.arrays import Mask, Memory
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.words import word
from sci0.kernel.objects import Waiting
from sci0.pmachine import interpreter, watching
from sci0.pmachine import registers as reg
from sci0.pmachine.calls import CALLS
from sci0.pmachine.calls.registry import CallAdapter
from sci0.pmachine.heap_calls import is_heap_call
from sci0.pmachine.memory import SEGMENT
from sci0.pmachine.state import GameState

T = TypeVar("T")


class UnsetTemporary(NamedTuple):
    """An instruction is about to read this temporary variable, though nothing has been stored in it."""

    instruction: int  # the instruction's address; `Names.script_at` gives its script and offset
    number: int  # the first temporary of a method is 0


class CallTracer(Protocol):
    """A tracer hears of every kernel call. Calls nest, because some of them run scripts."""

    def call_started(self, name: str, arguments: list[int], /) -> None: ...

    def call_ended(self, accumulator: int, /) -> None: ...


class Hook:
    """A Hook stands for one listener that has been added to a machine."""

    def __init__(self, take_off: Callable[[], None]) -> None:
        self._take_off: Callable[[], None] | None = take_off

    def remove(self) -> None:
        """This method takes the hook off. Calling it again does nothing."""
        if self._take_off:
            self._take_off()
            self._take_off = None


class Hooks:
    """This class holds all the hooks of one machine."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self._before: dict[int, list[Callable[[list[int]], object]]] = defaultdict(list)  # by the call's number
        self._after: dict[int, list[Callable[[list[int], int], object]]] = defaultdict(list)
        self._tracers: list[CallTracer] = []
        self._tracing_paused = False
        self._heard_heap_calls: set[int] = set()
        self._coverage_hooks: list[object] = []
        self._unset_listeners: list[Callable[[UnsetTemporary], int | None]] = []
        self._breakpoints: dict[int, list[Callable[[], object]]] = defaultdict(list)  # by address
        # The machine's loop reads these four, which are brought up to date whenever a hook is added or removed.
        self.calls = dict(CALLS)
        self.tracers: tuple[CallTracer, ...] = ()
        self.need_every_call = False  # whether the interpreter must stop even for the calls that it can make itself
        self.run: Callable[[Memory, reg.Registers], int] = interpreter.run.compiled

    def _add(self, listeners: list[T], listener: T, update: Callable[[], None]) -> Hook:
        def take_off() -> None:
            listeners.remove(listener)
            update()

        listeners.append(listener)
        update()
        return Hook(take_off)

    # Kernel calls

    def before_call(self, name: str, listener: Callable[[list[int]], object]) -> Hook:
        """The listener is given the arguments of each such kernel call as it starts. The newest listener is first."""
        number = KERNEL_CALLS.index(name)
        return self._add(self._before[number], listener, lambda: self._update_call(number))

    def after_call(self, name: str, listener: Callable[[list[int], int], object]) -> Hook:
        """The listener is given the arguments and the result of each such call. The oldest listener is first."""
        number = KERNEL_CALLS.index(name)
        return self._add(self._after[number], listener, lambda: self._update_call(number))

    def trace(self, tracer: CallTracer) -> Hook:
        """The tracer hears of the start and the end of every kernel call."""
        return self._add(self._tracers, tracer, self._update_tracing)

    @contextmanager
    def untraced(self) -> Iterator[None]:
        """Within this context tracers hear nothing. It is for calls that a tool causes, and the game would not make."""
        was_paused = self._tracing_paused
        self._tracing_paused = True
        self._update_tracing()
        try:
            yield
        finally:
            self._tracing_paused = was_paused
            self._update_tracing()

    def trace_start(self, name: str) -> None:
        for tracer in self.tracers:
            tracer.call_started(name, self._state.arguments())

    def trace_end(self) -> None:
        for tracer in self.tracers:
            tracer.call_ended(self._state.registers[reg.ACC])

    def _update_tracing(self) -> None:
        self.tracers = () if self._tracing_paused else tuple(self._tracers)
        self.need_every_call = bool(self.tracers or self._heard_heap_calls)
        self._state.registers[reg.TRACING] = self.need_every_call

    def _update_call(self, number: int) -> None:
        if self._before[number] or self._after[number]:
            self.calls[number] = _with_listeners(CALLS[number], self._before[number][::-1], self._after[number][:])
            if is_heap_call(number):
                self._heard_heap_calls.add(number)
        else:
            self.calls[number] = CALLS[number]
            self._heard_heap_calls.discard(number)
        self._update_tracing()

    # Instructions

    def record_coverage(self) -> Hook:
        """While this hook is on, the machine notes which instructions run, for `take_executed`."""
        return self._add(self._coverage_hooks, object(), self._update_loop)

    def take_executed(self) -> Mask:
        """This method returns a flag for each address, set where an instruction has run since the last call.

        An instruction that has been overwritten since it ran is left out, so call this before a script is disposed of.
        The listeners of `on_unset_read` then hear again of the reads that they have let pass.
        """
        ran = self._marks[watching.RAN]
        executed: Mask = ran ^ watching.HAS_RUN == self._state.heap.array[:SEGMENT]
        ran[:] = 0
        self._marks[watching.EXCUSED] = 0
        return executed

    def on_unset_read(self, listener: Callable[[UnsetTemporary], int | None]) -> Hook:
        """The listener is called just before a script reads a temporary variable that it has not set.

        A listener may return a value for the script to read, or raise a Fault. The newest is asked first. If they all
        return None, the script reads what lies on the stack, and that instruction is not reported again.
        """
        self._marks[watching.EXCUSED] = 0
        return self._add(self._unset_listeners, listener, self._update_loop)

    def on_instruction(self, address: int, listener: Callable[[], object]) -> Hook:
        """This hook is a breakpoint: the listener is called each time before the instruction at this address runs."""
        listeners = self._breakpoints[address]

        def update() -> None:
            self._marks[watching.BREAKPOINT, address] = watching.ARMED if listeners else 0
            self._update_loop()

        return self._add(listeners, listener, update)

    def forget_instructions(self) -> None:
        """This method forgets which instructions have run and which temporaries are unset, as a rewind requires."""
        self._marks[[watching.RAN, watching.UNSET, watching.EXCUSED]] = 0

    @cached_property
    def _marks(self) -> watching.Marks:
        return np.zeros((watching.MARK_ROWS, SEGMENT), np.uint16)

    def _update_loop(self) -> None:
        if self._coverage_hooks or self._unset_listeners or any(self._breakpoints.values()):
            self.run = self._run_watched
        else:
            self.run = interpreter.run.compiled
            self.forget_instructions()

    def _run_watched(self, memory: Memory, cpu: reg.Registers) -> int:
        loop = watching.run_watched.compiled
        while True:
            stop = loop(self._marks, memory, cpu)
            if stop == watching.READS_UNSET:
                self._report_unset_read()
            elif stop == watching.AT_BREAKPOINT:
                for listener in self._breakpoints[self._state.registers[reg.PC]][:]:
                    listener()
            else:
                return stop

    def _report_unset_read(self) -> None:
        registers = self._state.registers
        address = registers[reg.CULPRIT]
        temporary = UnsetTemporary(registers[reg.PC], word(address - registers[reg.TEMPORARIES]) // 2)
        for listener in self._unset_listeners[::-1]:
            if (value := listener(temporary)) is not None:
                self._state.heap.set_word(address, value)
                return
        self._marks[watching.EXCUSED, temporary.instruction] = 1


def _with_listeners(
    call: CallAdapter, before: list[Callable[[list[int]], object]], after: list[Callable[[list[int], int], object]]
) -> CallAdapter:
    """This function returns a copy of a kernel call that also tells these listeners."""

    def call_and_tell(state: GameState, *parameters: int) -> Waiting[int | None]:
        arguments = state.arguments()
        for early_listener in before:
            early_listener(arguments)
        outcome = call.function(state, *parameters)
        result: int | None = (yield from outcome) if call.waits else outcome
        for listener in after:
            listener(arguments, state.registers[reg.ACC] if result is None else result & 0xFFFF)
        return result

    wrapper = copy(call)
    wrapper.function = call_and_tell
    wrapper.waits = True
    return wrapper
