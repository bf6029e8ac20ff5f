"""Where things lie in SCIV.EXE 0.000.685."""

from enum import IntEnum

PROGRAM_MD5 = "e59eda7452a37077d6d542a5d2157623"

# Segments. What is left of the 640 KB for resources follows from the first, and scripts can ask for it.
PREFIX_SEGMENT = 0x192
CODE_SEGMENT = PREFIX_SEGMENT + 0x10
DATA_SEGMENT = CODE_SEGMENT + 0x1187


class Code(IntEnum):
    """Offsets in the code segment."""

    ENTRY = 0
    KERNEL_CALL = 0x09B5  # bx is twice the call's number, and bp points at the count of its arguments
    KERNEL_RETURN = 0x09B9
    OOPS = 0x232C  # the message is in the frame
    ALERT = 0x3D0F
    TAKE_EVENT = 0x47D0
    PEEK_EVENT = 0x4864
    STILL_DOWN = 0x48C5
    GET_EVENT = 0x5175
    GET_TIME = 0x51F7
    WAIT_LOOP = 0x5B06
    TIMER = 0x996B
    SOUND_LOOP = 0x9DBD
    DO_AVOIDER = 0xA95C  # which does nothing


# Where TAKE_EVENT returns to in the interpreter's own loops: menus, alerts and the debugger.
EVENT_LOOPS = frozenset({0x1BEE, 0x1DA8, 0x2692, 0x2B9D, 0x3DDD, 0x8F71})
OOPS_MESSAGE = -0xC0  # from bp


class Data(IntEnum):
    """Offsets in the data segment, which also holds both stacks and the heap."""

    DISSOLVE = 0x074E
    RANDOM = 0x0750
    MOUSE_Y = 0x0938
    MOUSE_X = 0x093A
    PLANES = 0x0E88  # three segments: visual, priority, control
    WAIT = 0x11C6  # two long words: the ticks asked for, and when the last wait ended
    EVENTS = 0x12F2  # four addresses: the ring's head, tail, start and end
    FREE_LIST = 0x1318
    ACCUMULATOR = 0x1320
    GLOBALS = 0x1326
