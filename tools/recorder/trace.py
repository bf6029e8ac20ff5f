"""The kernel calls that a game makes, on Sierra's interpreter or on ours."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sci0 import Engine
from sci0.formats.kernel_names import KERNEL_CALLS
from tools.recorder.addresses import Code, Data
from tools.recorder.interpreter import Interpreter

_MOST_ARGUMENTS = 32


class KernelCall(NamedTuple):
    tick: int
    name: str
    arguments: tuple[int, ...]
    result: int | None = None  # the accumulator, if it is returning

    def __str__(self) -> str:
        words = " ".join([self.name, *(f"${argument:X}" for argument in self.arguments)])
        return f"tick {self.tick}: ({words})" + ("" if self.result is None else f" = ${self.result:X}")


Listener = Callable[[KernelCall], object]


class _Tracer:
    """Calls nest, since some run scripts."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._unfinished: list[KernelCall] = []

    def begin(self, tick: int, name: str, arguments: Sequence[int]) -> None:
        self._unfinished.append(KernelCall(tick, name, tuple(arguments[:_MOST_ARGUMENTS])))
        self._listener(self._unfinished[-1])

    def end(self, tick: int, result: int) -> None:
        if self._unfinished:
            self._listener(self._unfinished.pop()._replace(tick=tick, result=result))


def trace(sierra: Interpreter, listener: Listener) -> None:
    """From now on, tell the listener of each call as it begins, and again as it returns."""
    tracer = _Tracer(listener)

    def begin() -> None:
        frame = sierra.cpu.bp
        count = min(sierra.word(frame), _MOST_ARGUMENTS)
        tracer.begin(sierra.ticks, KERNEL_CALLS[sierra.cpu.bx // 2], sierra.words(frame + 2, count))

    sierra.watch(Code.KERNEL_CALL, begin)
    sierra.watch(Code.KERNEL_RETURN, lambda: tracer.end(sierra.ticks, sierra.word(Data.ACCUMULATOR)))


def trace_ours(engine: Engine, listener: Listener) -> None:
    """The same, for a game that the engine has yet to start."""
    tracer, stage = _Tracer(listener), engine.stage

    class Ours:
        def call_started(self, name: str, arguments: list[int]) -> None:
            tracer.begin(stage.now, name, arguments)

        def call_ended(self, accumulator: int) -> None:
            tracer.end(stage.now, accumulator)

    stage.on_start = lambda running: running.hooks.trace(Ours())
