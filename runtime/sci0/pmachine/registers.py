"""The interpreter's state outside the heap: a row of registers, and a copy of it for each call or send under way."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Registers: TypeAlias = NDArray[np.int64]

(
    GLOBALS,  # the addresses of the four kinds of variable, in the order that instructions number them
    LOCALS,
    TEMPORARIES,
    PARAMETERS,
    SELF,
    PC,
    SP,  # the last word pushed
    ACC,
    PREVIOUS,  # the accumulator as the last comparison found it
    REST,  # how many bytes &rest has added to the next call
    DEPTH,
    FUEL,  # how many instructions may run before the next stop
    TRACING,  # whether to stop even for the kernel calls that are compiled
    CULPRIT,  # what a stop is about: an object, a script, a class, an opcode or a size
    DETAIL,  # a selector or an export
    SENDING,  # bytes that the kernel has pushed, for a send to CULPRIT
) = range(16)
RESTORED = PC + 1  # the registers before this one are saved by a call, and put back after it
# The rest of a saved row.
BASE, RECEIVER, SELECTOR, MESSAGE, BYTES_LEFT, FROM_KERNEL = range(RESTORED, RESTORED + 6)
WIDTH, MAX_DEPTH = 16, 512

# Why the interpreter stops. A number from 0 up is a kernel call.
(
    RUNNING,
    RETURNED,  # to the kernel call that made a send
    OUT_OF_FUEL,
    NEEDS_SCRIPT,  # the instruction runs again once it is loaded
    NEEDS_CLASS,
    BAD_EXPORT,
    BAD_OPCODE,
    BAD_KERNEL_CALL,
    NOT_AN_OBJECT,
    NOT_A_SELECTOR,
    DIVIDED_BY_ZERO,
    DIVIDE_OVERFLOW,
    STACK_OVERFLOW,
    NO_ROOM_FOR_CLONE,
    NO_ROOM_FOR_LIST,
) = range(-1, -16, -1)
