"""This module names the interpreter's registers, and the reasons for which it stops.

The array `cpu` has a row for the current registers, `cpu[0]`, and one more row for each call or send under way, up to
`cpu[DEPTH]`. Those saved rows are the call stack. The names here are plain numbers, so that compiled code can use them.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Registers: TypeAlias = NDArray[np.int64]

WIDTH = 16  # columns in a row
MAX_DEPTH = 512  # calls and sends under way; deeper nesting counts as a stack overflow

# The columns of every row. A call saves these in its row, and its return puts them back.
GLOBALS = 0  # the addresses of the four kinds of variable, in the order in which instructions number them
LOCALS = 1
TEMPORARIES = 2
PARAMETERS = 3
SELF = 4
PC = 5  # the address of the next instruction
SAVED_REGISTERS = 6  # the number of columns above

# The further columns of row 0.
SP = 6  # the address of the last word pushed
ACC = 7  # the accumulator
PREVIOUS = 8  # the accumulator as the last comparison found it, for the instruction pprev
REST = 9  # how many bytes of arguments &rest has added to the next call
DEPTH = 10  # how many calls and sends are under way
FUEL = 11  # how many more instructions may run before the interpreter stops
TRACING = 12  # whether to stop even for the kernel calls of heap_calls.py
CULPRIT = 13  # what a stop is about; see the stops below
DETAIL = 14  # more of what a stop is about
SENDING = 15  # how many bytes the kernel has pushed, as a message for the object in CULPRIT

# The further columns of a saved row.
BASE = 6  # what SP goes back to on return
RECEIVER = 7  # the object in which methods are looked up, or 0 in a procedure
SELECTOR = 8  # the selector of the running method, or the address of the running procedure
MESSAGE = 9  # the address of the send's next message on the stack
BYTES_LEFT = 10  # the size of the messages that are still to be delivered
FROM_KERNEL = 11  # 1 if a kernel call made this send

# Why the interpreter stops. A stop from 0 up is the number of a kernel call.
RUNNING = -1  # no stop: the next instruction follows
RETURNED = -2  # a send that the kernel made has been answered
OUT_OF_FUEL = -3
NEEDS_SCRIPT = -4  # CULPRIT is the script. The instruction runs again once that is loaded
NEEDS_CLASS = -5  # CULPRIT is the class, and the instruction likewise runs again
BAD_EXPORT = -6  # CULPRIT is the script, and DETAIL the export
BAD_OPCODE = -7  # CULPRIT is the byte
BAD_KERNEL_CALL = -8  # CULPRIT is the call's number
NOT_AN_OBJECT = -9  # CULPRIT is the value, and DETAIL the selector, or -1 in a kernel call
NOT_A_SELECTOR = -10  # CULPRIT is the object, and DETAIL the selector
DIVIDED_BY_ZERO = -11
DIVIDE_OVERFLOW = -12
STACK_OVERFLOW = -13
NO_ROOM_FOR_CLONE = -14  # CULPRIT is the original, and DETAIL the size in bytes
NO_ROOM_FOR_LIST = -15  # DETAIL is the size in bytes
PAUSED = -16  # a hook has asked for a pause
