"""This module says where the routines and variables that we use lie in SCIV.EXE 0.000.685."""

from enum import IntEnum

PROGRAM_MD5 = "e59eda7452a37077d6d542a5d2157623"

# The first of these segments decides how much of the 640 KB is left for resources, which scripts can ask about.
PREFIX_SEGMENT = 0x192  # of DOS's program segment prefix
CODE_SEGMENT = PREFIX_SEGMENT + 0x10
DATA_SEGMENT = CODE_SEGMENT + 0x1187


class CodeAddress(IntEnum):
    """These are offsets in the code segment."""

    ENTRY = 0
    KERNEL_CALL = 0x09B5  # bx is twice the call's number, and bp points at the count of its arguments
    KERNEL_RETURN = 0x09B9
    OOPS = 0x232C  # the message is in the routine's stack frame, at OOPS_MESSAGE
    ALERT = 0x3D0F
    TAKE_EVENT = 0x47D0
    PEEK_EVENT = 0x4864
    STILL_DOWN = 0x48C5  # asks whether the mouse button is still down
    UNLOAD = 0x4B64
    GET_EVENT = 0x5175
    GET_TIME = 0x51F7
    WAIT_LOOP = 0x5B06
    TIMER = 0x996B  # the handler of the timer's interrupt
    SOUND_LOOP = 0x9DBD  # waits for a tick, with a driver that does not play in the background
    DO_SOUND = 0xA267
    DO_AVOIDER = 0xA95C  # which does nothing


# TAKE_EVENT returns to one of these addresses in the interpreter's own loops: menus, alerts and the debugger.
EVENT_LOOPS = frozenset({0x1BEE, 0x1DA8, 0x2692, 0x2B9D, 0x3DDD, 0x8F71})
OOPS_MESSAGE = -0xC0  # as an offset from bp


class DataAddress(IntEnum):
    """These are offsets in the data segment, which also holds both stacks and the heap."""

    DISSOLVE = 0x074E  # the state of the generator that orders a dissolve's pixels
    RANDOM = 0x0750
    MOUSE_Y = 0x0938
    MOUSE_X = 0x093A
    PLANES = 0x0E88  # three segments: visual, priority, control
    WAIT = 0x11C6  # two long words: the ticks asked for, and when the last wait ended
    EVENTS = 0x12F2  # four addresses: the ring's head, tail, start and end
    FREE_LIST = 0x1318
    ACCUMULATOR = 0x1320
    GLOBALS = 0x1326
