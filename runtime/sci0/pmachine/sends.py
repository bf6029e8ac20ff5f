"""Calls and sends: entering them, and coming back."""

from sci0.arrays import Pixels
from sci0.jit import helper
from sci0.pmachine.memory import peek, poke
from sci0.pmachine.objects import SCRIPT, VARIABLES, find_method, find_property, is_marked
from sci0.pmachine.registers import (
    ACC,
    BASE,
    BYTES_LEFT,
    CULPRIT,
    DEPTH,
    DETAIL,
    FROM_KERNEL,
    LOCALS,
    MAX_DEPTH,
    MESSAGE,
    NOT_A_SELECTOR,
    NOT_AN_OBJECT,
    PARAMETERS,
    PC,
    RECEIVER,
    REST,
    RESTORED,
    RETURNED,
    RUNNING,
    SELECTOR,
    SELF,
    SP,
    STACK_OVERFLOW,
    TEMPORARIES,
    Registers,
)


@helper
def gather_arguments(memory: Pixels, now: Registers, size: int) -> int:
    """The address of a call's argument count, which now includes what &rest added."""
    frame: int = now[SP] - size - now[REST] & 0xFFFF
    poke(memory, frame, peek(memory, frame) + (now[REST] >> 1))
    now[REST] = 0
    return frame


@helper
def _enter(cpu: Registers, base: int, receiver: int) -> None:
    now = cpu[0]
    now[DEPTH] += 1
    saved = cpu[now[DEPTH]]
    for register in range(RESTORED):
        saved[register] = now[register]
    saved[BASE], saved[RECEIVER], saved[BYTES_LEFT], saved[FROM_KERNEL] = base & 0xFFFF, receiver, 0, 0


@helper
def call(memory: Pixels, cpu: Registers, code: int, size: int, variables: int) -> int:
    now = cpu[0]
    if now[DEPTH] == MAX_DEPTH:
        return STACK_OVERFLOW
    frame = gather_arguments(memory, now, size)
    _enter(cpu, frame - 2, 0)
    cpu[now[DEPTH], SELECTOR] = code
    now[PARAMETERS], now[LOCALS], now[PC] = frame, variables, code
    return RUNNING


@helper
def begin_send(memory: Pixels, cpu: Registers, receiver: int, new_self: int, size: int) -> int:
    """`go_on` delivers the first message."""
    now = cpu[0]
    size += now[REST]
    if not is_marked(memory, receiver):
        now[CULPRIT], now[DETAIL] = receiver, peek(memory, now[SP] - size + 2)
        return NOT_AN_OBJECT
    if now[DEPTH] == MAX_DEPTH:
        return STACK_OVERFLOW
    _enter(cpu, now[SP] - size, receiver)
    saved = cpu[now[DEPTH]]
    saved[MESSAGE], saved[BYTES_LEFT] = saved[BASE] + 2, size
    # The locals are those of the receiver's script, even for a method that it inherits from another.
    now[SELF], now[LOCALS] = new_self, peek(memory, peek(memory, receiver + SCRIPT) + VARIABLES)
    return RUNNING


@helper
def go_on(memory: Pixels, cpu: Registers) -> int:
    """Deliver the innermost send's messages up to the next method. With none left, or in a call, return."""
    now = cpu[0]
    saved = cpu[now[DEPTH]]
    receiver = saved[RECEIVER]
    now[TEMPORARIES] = saved[TEMPORARIES]
    while saved[BYTES_LEFT] > 0:
        selector = saved[SELECTOR] = peek(memory, saved[MESSAGE])
        frame = now[PARAMETERS] = saved[MESSAGE] + 2
        count = peek(memory, frame) + (now[REST] >> 1) & 0x7FFF  # &rest always goes to the first message
        poke(memory, frame, count)
        now[REST] = 0
        saved[MESSAGE] += 4 + 2 * count
        saved[BYTES_LEFT] -= 4 + 2 * count
        if saved[BYTES_LEFT] < 0:
            saved[BYTES_LEFT] += 0x10000  # a wrong count: it reads on up the stack, until it meets no selector
        address = find_property(memory, receiver, selector)
        if address and count:
            poke(memory, address, peek(memory, frame + 2))
        elif address:
            now[ACC] = peek(memory, address)
        else:
            method = find_method(memory, receiver, selector)
            if not method:
                now[CULPRIT], now[DETAIL] = receiver, selector
                return NOT_A_SELECTOR
            now[PC] = method
            return RUNNING
        if saved[MESSAGE] > 0xFFFF:
            return STACK_OVERFLOW
    for register in range(RESTORED):
        now[register] = saved[register]
    now[SP] = saved[BASE]
    now[DEPTH] -= 1
    return RETURNED if saved[FROM_KERNEL] else RUNNING
