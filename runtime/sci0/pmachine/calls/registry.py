"""The table of kernel calls, and how their arguments are read from the stack."""

import inspect
import struct
from collections.abc import Callable, Sequence
from typing import Any, NewType, TypeVar

from sci0.formats.kernel_names import KERNEL_CALLS

F = TypeVar("F", bound=Callable[..., Any])

Unsigned = NewType("Unsigned", int)  # an address or a mask. A plain int is signed

# Charges against a script that loops for ever, in instructions of about a hundredth of a microsecond.
LIGHT, DRAWS, HEAVY = 300, 10_000, 100_000


class Call:
    """The function's parameters, after the machine, say which words to read.

    One without a default is read even if the script left it out, and is then whatever lay on the stack.
    The function's result goes to the accumulator, unless it is None.
    """

    def __init__(self, name: str, function: Callable[..., Any], cost: int, polls: bool) -> None:
        self.name, self.function, self.cost, self.polls = name, function, cost, polls
        self.repeatable = polls or name == "Wait"  # it has changed nothing when it waits, so it can be begun again
        self.waits = inspect.isgeneratorfunction(function)
        code = function.__code__
        names = code.co_varnames[1 : code.co_argcount]
        kinds = ["H" if function.__annotations__[each] is Unsigned else "h" for each in names]
        self._required = len(names) - len(function.__defaults__ or ())
        self._counted = struct.Struct("<H" + "".join(kinds)).unpack_from
        self.arguments: Callable[[bytearray, int], Sequence[int]] = (
            self._given if function.__defaults__ else struct.Struct("<2x" + "".join(kinds)).unpack_from
        )

    def _given(self, memory: bytearray, frame: int) -> Sequence[int]:
        words = self._counted(memory, frame)
        return words[1 : 1 + max(words[0], self._required)]


CALLS: dict[int, Call] = {}  # by number


def call(name: str, cost: int = LIGHT, polls: bool = False) -> Callable[[F], F]:
    """`polls` marks the calls that a script makes while it waits in a loop of its own."""

    def register(function: F) -> F:
        CALLS[KERNEL_CALLS.index(name)] = Call(name, function, cost, polls)
        return function

    return register
