"""Hooks let tools watch a running game's kernel calls, instructions and memory.

A machine takes any number of hooks at once. Each method that adds one returns a `Hook`, whose `remove` takes it off
again. Hooks belong to whoever runs the machine, so checkpoints do not hold them and a rewind leaves them on.

A game pays only for the hooks that it has. A kernel call with listeners is replaced by a wrapper in the machine's own
table of calls, and the slower loop of `watching.py` runs only while there is a hook on instructions or a
watchpoint.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from enum import Enum, auto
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
from sci0.pmachine.scripts import ScriptLoad
from sci0.pmachine.state import GameState

T = TypeVar("T")


class UnsetTemporary(NamedTuple):
    """An instruction is about to read this temporary variable, though nothing has been stored in it."""

    instruction: int  # the instruction's address; `Names.script_at` gives its script and offset
    number: int  # the first temporary of a method is 0


class Writer(Enum):
    """A Writer says who changed a watched word: a script, the sound driver, or a tool outside the game."""

    SCRIPT = auto()  # an instruction, or a kernel call that it made; `Hooks.last_instruction` says which
    SOUND = auto()  # the sound driver, which sets a Sound's signal between the scripts' turns
    OUTSIDE = auto()  # whoever runs the machine


class WordChange(NamedTuple):
    """A watched word has changed. The values are unsigned."""

    address: int
    old: int
    new: int
    writer: Writer


class InstructionInProgress(NamedTuple):
    """This is an instruction that has begun, in the routine at one depth of the call stack."""

    depth: int
    address: int  # of any of its bytes


@dataclass(eq=False)
class _Watchpoint:
    """A watchpoint is a listener for one word."""

    address: int
    listener: Callable[[WordChange], object]


@dataclass(eq=False)
class _Stepper:
    """A stepper is a listener for every instruction down to one depth of calls."""

    listener: Callable[[], object]
    deepest: int


@dataclass(eq=False)
class _StepAlarm:
    """An alarm is a listener that is called once, at one count of steps."""

    step: int
    listener: Callable[[], object]
    has_rung: bool = False


class CallTracer(Protocol):
    """A tracer hears of every kernel call. Calls nest, because some of them run scripts."""

    def call_started(self, name: str, arguments: list[int], /) -> None: ...

    def call_ended(self, accumulator: int, /) -> None: ...


class Hook:
    """A Hook stands for one listener that has been added to a machine. A `with` statement removes it at its end."""

    def __init__(self, take_off: Callable[[], None]) -> None:
        self._take_off: Callable[[], None] | None = take_off

    def remove(self) -> None:
        """This method takes the hook off. Calling it again does nothing."""
        if self._take_off:
            self._take_off()
            self._take_off = None

    def __enter__(self) -> "Hook":
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()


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
        self._counting_hooks: list[object] = []
        self._steppers: list[_Stepper] = []
        self._alarms: list[_StepAlarm] = []
        self._rewind_listeners: list[Callable[[], object]] = []
        self._counters: watching.Counters = np.zeros(watching.COUNTER_COUNT, np.int64)
        self.is_watching = False  # whether the loop of watching.py is in use
        self._wants_pause = False
        # The machine reads these five, which are brought up to date whenever a hook is added or removed.
        self.watchpoints: list[_Watchpoint] = []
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
        """This method adds a listener that is given the arguments of each kernel call of this name, as it starts.

        The newest listener is called first.
        """
        number = KERNEL_CALLS.index(name)
        return self._add(self._before[number], listener, lambda: self._update_call(number))

    def after_call(self, name: str, listener: Callable[[list[int], int], object]) -> Hook:
        """This method adds a listener that is given the arguments and the result of each kernel call of this name.

        The oldest listener is called first.
        """
        number = KERNEL_CALLS.index(name)
        return self._add(self._after[number], listener, lambda: self._update_call(number))

    def trace(self, tracer: CallTracer) -> Hook:
        """This method adds a tracer, which hears of the start and the end of every kernel call."""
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
            self.calls[number] = self._with_listeners(CALLS[number], self._before[number][::-1], self._after[number][:])
            if is_heap_call(number):
                self._heard_heap_calls.add(number)
        else:
            self.calls[number] = CALLS[number]
            self._heard_heap_calls.discard(number)
        self._update_tracing()

    def _with_listeners(
        self,
        call: CallAdapter,
        before: list[Callable[[list[int]], object]],
        after: list[Callable[[list[int], int], object]],
    ) -> CallAdapter:
        """This method returns a copy of a kernel call that also tells these listeners."""

        def tell_and_call(state: GameState, *parameters: int) -> object:
            arguments = state.arguments()
            for listener in before:
                listener(arguments)
            if self.watchpoints:  # the kernel call is not to blame for what a listener wrote
                self.notice_changes(Writer.OUTSIDE)
            outcome = call.function(state, *parameters)
            if not after:
                return outcome
            return wait_and_tell(arguments, outcome) if call.waits else tell(arguments, outcome)

        def wait_and_tell(arguments: list[int], waiting: Waiting[int | None]) -> Waiting[int | None]:
            return tell(arguments, (yield from waiting))

        def tell(arguments: list[int], result: int | None) -> int | None:
            for listener in after:
                listener(arguments, self._state.registers[reg.ACC] if result is None else result & 0xFFFF)
            return result

        wrapper = copy(call)
        wrapper.function = tell_and_call
        return wrapper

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

    @contextmanager
    def keeping_coverage(self) -> Iterator[None]:
        """A rewind makes the machine forget which instructions have run, unless it happens inside this context."""
        ran = self._marks[watching.RAN].copy()
        yield
        self._marks[watching.RAN] = ran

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
            self._marks[watching.BREAKPOINT, address] = bool(listeners)
            self._update_loop()

        return self._add(listeners, listener, update)

    def on_each_instruction(self, listener: Callable[[], object], deepest: int = reg.MAX_DEPTH) -> Hook:
        """The listener is called before each instruction that runs with at most `deepest` calls and sends under way.

        If the game is paused, that includes the instruction before which it is paused.
        """
        self._counters[watching.REPORTED] = 0
        return self._add(self._steppers, _Stepper(listener, deepest), self._update_loop)

    def count_steps(self) -> Hook:
        """This hook only keeps `steps` counting. Every other hook on instructions does that too."""
        return self._add(self._counting_hooks, object(), self._update_loop)

    @property
    def steps(self) -> int:
        """This is how many instructions, and messages from the kernel, have run under hooks on instructions.

        A rewind does not set it back.
        """
        return int(self._counters[watching.STEPS])

    def at_step(self, step: int, listener: Callable[[], object]) -> Hook:
        """The listener is called once, when `steps` has reached this number and the scripts are about to go on."""
        return self._add(self._alarms, _StepAlarm(step, listener), self._update_loop)

    def pause(self) -> None:
        """A listener calls this method to stop the game before its next step. The game is then `mid_tick`."""
        self._wants_pause = True

    # Memory

    def on_change(self, address: int, listener: Callable[[WordChange], object]) -> Hook:
        """This hook is a watchpoint: the listener is called just after the word at this address has changed."""
        self.notice_changes(Writer.OUTSIDE)
        return self._add(self.watchpoints, _Watchpoint(address, listener), self._update_watchpoints)

    def notice_changes(self, writer: Writer) -> None:
        """This method tells the watchpoints of any changes since it was last called, and blames them on `writer`."""
        for index, watchpoint in enumerate(self.watchpoints[:]):
            old = int(self._marks[watching.LAST_SEEN, index])
            new = self._state.heap.word(watchpoint.address)
            if new != old:
                self._marks[watching.LAST_SEEN, index] = new
                watchpoint.listener(WordChange(watchpoint.address, old, new, writer))

    @property
    def last_instruction(self) -> InstructionInProgress:
        """This is the instruction to which a change or a loaded script is due, while `steps` is counting.

        What a kernel call or a send to a property does is due to the instruction that made the call or the send.
        """
        depth = min(int(self._counters[watching.WRITER_DEPTH]), self._state.registers[reg.DEPTH])
        return InstructionInProgress(depth, int(self._counters[watching.WRITER_ADDRESS]))

    def on_script_load(self, listener: Callable[[ScriptLoad], object]) -> Hook:
        """The listener is called when a script has come onto the heap, before any of its code runs."""
        return self._add(self._state.scripts.load_listeners, listener, lambda: None)

    def _update_watchpoints(self) -> None:
        for index, watchpoint in enumerate(self.watchpoints):
            self._marks[watching.WATCHED, index] = watchpoint.address
            self._marks[watching.LAST_SEEN, index] = self._state.heap.word(watchpoint.address)
        self._counters[watching.WATCHED_COUNT] = len(self.watchpoints)
        self._update_loop()

    # Rewinds

    def on_rewind(self, listener: Callable[[], object]) -> Hook:
        """The listener is called when the game has been taken back to a checkpoint."""
        return self._add(self._rewind_listeners, listener, lambda: None)

    def notice_rewind(self) -> None:
        """The machine calls this method after a rewind. What a rewind puts back is no change for a watchpoint."""
        if self.is_watching:
            self._begin_watching()
            self._update_watchpoints()
        for listener in self._rewind_listeners[:]:
            listener()

    # The loop that serves these hooks

    @cached_property
    def _marks(self) -> watching.Marks:
        return np.zeros((watching.MARK_ROWS, SEGMENT), np.uint16)

    def _update_loop(self) -> None:
        counters = self._counters
        counters[watching.DEEPEST_STEPPED] = max((hook.deepest for hook in self._steppers), default=watching.NEVER)
        counters[watching.STOP_AT_STEP] = min(
            (alarm.step for alarm in self._alarms if alarm.step >= self.steps and not alarm.has_rung),
            default=watching.NEVER,
        )
        was_watching = self.is_watching
        self.is_watching = any(
            (
                *(self._coverage_hooks, self._counting_hooks, self._unset_listeners),
                *(self._steppers, self._alarms, self.watchpoints, *self._breakpoints.values()),
            )
        )
        self.run = self._run_watched if self.is_watching else interpreter.run.compiled
        if self.is_watching and not was_watching:
            self._begin_watching()

    def _begin_watching(self) -> None:
        """This method clears what the loop of `watching.py` has noted, such as which instructions have run.

        The game is then waiting in a kernel call, just behind PC.
        """
        self._marks[[watching.RAN, watching.UNSET, watching.EXCUSED]] = 0
        self._counters[watching.REPORTED] = 0
        self._counters[watching.WRITER_DEPTH] = self._state.registers[reg.DEPTH]
        self._counters[watching.WRITER_ADDRESS] = self._state.registers[reg.PC] - 1
        self._wants_pause = False

    def _run_watched(self, memory: Memory, cpu: reg.Registers) -> int:
        loop = watching.run_watched.compiled
        while not self._wants_pause:
            stop = loop(self._marks, self._counters, memory, cpu)
            if stop > watching.WORD_CHANGED:
                return stop
            if stop == watching.AT_INSTRUCTION:
                self._report_instruction()
            elif stop == watching.WORD_CHANGED:
                self.notice_changes(Writer.SCRIPT)
            elif stop == watching.AT_STEP:
                self._ring_alarms()
            else:
                self._report_unset_read()
        self._wants_pause = False
        return reg.PAUSED

    def _report_instruction(self) -> None:
        registers = self._state.registers
        for stepper in self._steppers[:]:
            if registers[reg.DEPTH] <= stepper.deepest:
                stepper.listener()
        for listener in tuple(self._breakpoints.get(registers[reg.PC], ())):
            listener()

    def _ring_alarms(self) -> None:
        due = [alarm for alarm in self._alarms if alarm.step == self.steps and not alarm.has_rung]
        for alarm in due:
            alarm.has_rung = True
        self._update_loop()
        for alarm in due:
            alarm.listener()

    def _report_unset_read(self) -> None:
        registers = self._state.registers
        address = registers[reg.CULPRIT]
        temporary = UnsetTemporary(registers[reg.PC], word(address - registers[reg.TEMPORARIES]) // 2)
        for listener in self._unset_listeners[::-1]:
            if (value := listener(temporary)) is not None:
                self._state.heap.set_word(address, value)
                return
        self._marks[watching.EXCUSED, temporary.instruction] = 1
