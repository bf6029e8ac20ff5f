"""This module has the table of kernel calls, and reads an adapter's arguments from the scripts' stack."""

import struct
from collections.abc import Callable, Generator, Sequence
from typing import Any, NewType, TypeVar, get_origin

from sci0.formats.kernel_names import KERNEL_CALLS

F = TypeVar("F", bound=Callable[..., Any])

Unsigned = NewType("Unsigned", int)  # the type of a parameter that is an address or a mask; a plain int is signed

# A call costs the fuel of as many instructions as would take the same time, at about 100 in a microsecond. So a script
# that loops for ever is stopped after about the same time, whatever it calls.
LIGHT = 300
DRAWS = 10_000
HEAVY = 100_000


class CallAdapter:
    """An adapter is one kernel call, as the machine makes it.

    The function's first parameter is the `GameState`, and each further one is a word from the stack. A parameter
    without a default is read even if the script left it out, and is then whatever lay on the stack. The result goes to
    the accumulator, unless it is None. A call that takes time returns a generator, and is annotated as `Waiting`.
    """

    def __init__(self, name: str, function: Callable[..., Any], cost: int, polls: bool, repeatable: bool) -> None:
        self.name = name
        self.function = function
        self.cost = cost
        self.polls = polls
        self.repeatable = repeatable
        result: object = get_origin(function.__annotations__["return"])
        self.waits = result is Generator
        parameters = function.__code__.co_varnames[1 : function.__code__.co_argcount]
        codes = "".join("H" if function.__annotations__[parameter] is Unsigned else "h" for parameter in parameters)
        self._required = len(parameters) - len(function.__defaults__ or ())
        self._read_with_count = struct.Struct(f"<H{codes}").unpack_from
        # This reads the arguments, given the memory and the address of the argument count.
        self.arguments: Callable[[bytearray, int], Sequence[int]] = (
            self._read_those_passed if function.__defaults__ else struct.Struct(f"<2x{codes}").unpack_from
        )

    def _read_those_passed(self, memory: bytearray, frame: int) -> Sequence[int]:
        words = self._read_with_count(memory, frame)
        return words[1 : 1 + max(words[0], self._required)]


CALLS: dict[int, CallAdapter] = {}  # by the call's number


def call(name: str, cost: int = LIGHT, polls: bool = False, repeatable: bool = False) -> Callable[[F], F]:
    """This decorator makes a function the adapter of the kernel call with this name.

    `polls` marks a call that scripts repeat while they wait in a loop of their own: see `Clock.poll`. `repeatable`
    marks one that has changed nothing yet when it waits, so that a checkpoint can be taken there and the call made
    again after a rewind. Every call that polls is repeatable.
    """

    def register(function: F) -> F:
        CALLS[KERNEL_CALLS.index(name)] = CallAdapter(name, function, cost, polls, repeatable or polls)
        return function

    return register
