"""This module reports the kernel calls that a game makes, on Sierra's interpreter or on ours."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sci0 import Engine
from sci0.formats.kernel_names import KERNEL_CALLS
from tools.recorder.addresses import CodeAddress, DataAddress
from tools.recorder.interpreter import Interpreter

_MOST_ARGUMENTS = 32  # as on sci0, since a damaged argument count could be anything


class TracedCall(NamedTuple):
    """This is a kernel call as it begins, or as it returns."""

    tick: int
    name: str
    arguments: tuple[int, ...]
    result: int | None = None  # the accumulator, if the call is returning

    def __str__(self) -> str:
        words = " ".join([self.name, *(f"${argument:X}" for argument in self.arguments)])
        return f"tick {self.tick}: ({words})" + ("" if self.result is None else f" = ${self.result:X}")


CallListener = Callable[[TracedCall], object]


class _CallStack:
    """The stack pairs each return with its call. Calls nest, since some of them run scripts."""

    def __init__(self, listener: CallListener, clock: Callable[[], int]) -> None:
        self._listener = listener
        self._clock = clock
        self._unfinished: list[TracedCall] = []

    def call_started(self, name: str, arguments: Sequence[int]) -> None:
        self._unfinished.append(TracedCall(self._clock(), name, tuple(arguments)))
        self._listener(self._unfinished[-1])

    def call_ended(self, accumulator: int) -> None:
        if self._unfinished:
            self._listener(self._unfinished.pop()._replace(tick=self._clock(), result=accumulator))


def trace(sierra: Interpreter, listener: CallListener) -> None:
    """From now on, the listener is told of each call as it begins, and again as it returns."""
    stack = _CallStack(listener, lambda: sierra.ticks)

    def begin() -> None:
        frame = sierra.cpu.bp
        count = min(sierra.word(frame), _MOST_ARGUMENTS)
        stack.call_started(KERNEL_CALLS[sierra.cpu.bx // 2], sierra.words(frame + 2, count))

    sierra.watch(CodeAddress.KERNEL_CALL, begin)
    sierra.watch(CodeAddress.KERNEL_RETURN, lambda: stack.call_ended(sierra.word(DataAddress.ACCUMULATOR)))


def trace_ours(engine: Engine, listener: CallListener) -> None:
    """This function does the same as `trace`, for the game that the engine's scene has yet to start."""
    stack = _CallStack(listener, lambda: engine.now)
    engine.stage.on_start = lambda running: running.hooks.trace(stack)
