"""The kernel calls that Sierra's interpreter makes."""

from collections.abc import Callable
from dataclasses import dataclass

from tools.compiler.tables import KERNEL
from tools.recorder.addresses import Code, Data
from tools.recorder.interpreter import Interpreter

_NAMES = list(KERNEL)
_MOST_ARGUMENTS = 127


@dataclass
class KernelCall:
    tick: int
    name: str
    arguments: tuple[int, ...]
    result: int | None = None  # the accumulator, once it has returned

    def __str__(self) -> str:
        words = " ".join([self.name, *(f"${argument:X}" for argument in self.arguments)])
        return f"tick {self.tick}: ({words})" + ("" if self.result is None else f" = ${self.result:X}")


def trace(interpreter: Interpreter, note: Callable[[KernelCall], object]) -> None:
    """From now on, pass each call to `note` as it begins. Calls nest, as Animate runs scripts."""
    unfinished: list[KernelCall] = []

    def begin() -> None:
        frame = interpreter.cpu.bp
        arguments = interpreter.words(frame + 2, min(interpreter.word(frame), _MOST_ARGUMENTS))
        unfinished.append(KernelCall(interpreter.ticks, _NAMES[interpreter.cpu.bx // 2], arguments))
        note(unfinished[-1])

    def end() -> None:
        if unfinished:
            unfinished.pop().result = interpreter.word(Data.ACCUMULATOR)

    interpreter.watch(Code.KERNEL_CALL, begin)
    interpreter.watch(Code.KERNEL_RETURN, end)
