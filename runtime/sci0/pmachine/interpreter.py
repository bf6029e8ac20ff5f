"""The instructions. They run compiled, until one needs the kernel or the loader, or fails."""

import numpy as np

from sci0.arrays import Pixels
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import BY_NAME, FIRST_VARIABLE, OPCODES
from sci0.jit import Loop, helper
from sci0.pmachine.heap_calls import heap_call, is_heap_call
from sci0.pmachine.lists import find_key
from sci0.pmachine.memory import CLASS_TABLE, SCRIPT_LIST, STACK, STACK_BYTES, peek, poke, signed
from sci0.pmachine.objects import EXPORTS, VARIABLES
from sci0.pmachine.registers import (
    ACC,
    BAD_EXPORT,
    BAD_KERNEL_CALL,
    BAD_OPCODE,
    CULPRIT,
    DEPTH,
    DETAIL,
    DIVIDE_OVERFLOW,
    DIVIDED_BY_ZERO,
    FROM_KERNEL,
    FUEL,
    GLOBALS,
    LOCALS,
    NEEDS_CLASS,
    NEEDS_SCRIPT,
    OUT_OF_FUEL,
    PARAMETERS,
    PC,
    PREVIOUS,
    REST,
    RUNNING,
    SELF,
    SENDING,
    SP,
    STACK_OVERFLOW,
    TEMPORARIES,
    TRACING,
    Registers,
)
from sci0.pmachine.sends import begin_send, call, gather_arguments, go_on


def _numbers(names: str) -> list[int]:
    return [BY_NAME[name].number for name in names.split()]


BNOT, ADD, SUB, MUL, DIV, MOD, SHR, SHL, XOR, AND, OR = _numbers("bnot add sub mul div mod shr shl xor and or")
NEG, NOT, EQ, NE, GT, GE, LT, LE, UGT, UGE, ULT, ULE = _numbers("neg not eq? ne? gt? ge? lt? le? ugt? uge? ult? ule?")
BT, BNT, JMP, LDI, PUSH, PUSHI, TOSS, DUP, LINK = _numbers("bt bnt jmp ldi push pushi toss dup link")
CALL, CALLK, CALLB, CALLE, RET, SEND, CLASS = _numbers("call callk callb calle ret send class")
SEND_SELF, SUPER, PUSH_REST, LEA, SELF_ID, PPREV = _numbers("self super &rest lea selfID pprev")
P_TO_A, A_TO_P, P_TO_S, S_TO_P, DP_TO_A, IP_TO_S, DP_TO_S = _numbers("pToa aTop pTos sTop dpToa ipTos dpTos")
LOFSA, LOFSS, PUSH0, PUSH2, PUSH_SELF = _numbers("lofsa lofss push0 push2 pushSelf")
# The bits of a variable instruction.
SCOPE, THROUGH_STACK, INDEXED, ACTION = 0x03, 0x04, 0x08, 0x30
LOAD, STORE, INCREMENT, DECREMENT = 0x00, 0x10, 0x20, 0x30

_OPERANDS = np.array([list(opcode.operands.encode().ljust(3, b"\0")) for opcode in OPCODES], np.uint8)
_SIGNED, _BYTE = b"sb"
_KERNEL_CALLS = len(KERNEL_CALLS)
_HEAP_CALL_COST = 50  # in instructions; some walk a whole list
_GO_ON = -100  # not a stop: a send has a message to deliver, or a call is over


@Loop
def run(memory: Pixels, cpu: Registers) -> int:
    """Returns why it stopped. At a kernel call the argument count is at SP, which the caller then pops."""
    now, stop = cpu[0], RUNNING
    stack_end = peek(memory, STACK) + STACK_BYTES
    if now[SENDING]:
        size, now[SENDING] = now[SENDING], 0
        stop = begin_send(memory, cpu, now[CULPRIT], now[CULPRIT], size)
        if stop == RUNNING:
            cpu[now[DEPTH], FROM_KERNEL] = 1
            stop = _GO_ON
    while True:
        if stop == _GO_ON:
            stop = go_on(memory, cpu)
        if stop != RUNNING:
            return stop
        if now[SP] >= stack_end:
            return STACK_OVERFLOW
        if now[FUEL] <= 0:
            return OUT_OF_FUEL
        now[FUEL] -= 1
        start = now[PC]
        stop = _execute(memory, cpu)
        if stop in (NEEDS_SCRIPT, NEEDS_CLASS):
            now[PC] = start


@helper
def _operand(memory: Pixels, now: Registers, kind: int, short: int) -> int:
    if not kind:
        return 0
    value, one_byte = peek(memory, now[PC]), short == 1 or kind == _BYTE
    now[PC] = now[PC] + 2 - one_byte & 0xFFFF
    if one_byte:
        return (value + 0x80 & 0xFF) - 0x80 & 0xFFFF if kind == _SIGNED else value & 0xFF
    return value


@helper
def _push(memory: Pixels, now: Registers, value: int) -> None:
    now[SP] = now[SP] + 2 & 0xFFFF
    poke(memory, now[SP], value)


@helper
def _pop(memory: Pixels, now: Registers) -> int:
    now[SP] = now[SP] - 2 & 0xFFFF
    return peek(memory, now[SP] + 2)


@helper
def _execute(memory: Pixels, cpu: Registers) -> int:
    now = cpu[0]
    byte = _operand(memory, now, _BYTE, 1)
    op, short, acc = byte >> 1, byte & 1, now[ACC]
    first = _operand(memory, now, _OPERANDS[op, 0], short)
    second = _operand(memory, now, _OPERANDS[op, 1], short)
    if op >= FIRST_VARIABLE:
        _variable(memory, now, op, first)
    elif P_TO_A <= op <= DP_TO_S:
        _property(memory, now, op, now[SELF] + first)
    elif op in (BNOT, NEG, NOT):
        now[ACC] = (~acc if op == BNOT else -acc if op == NEG else int(acc == 0)) & 0xFFFF
    elif op <= OR:
        if op in (DIV, MOD) and not acc:
            return DIVIDED_BY_ZERO
        if op == DIV and acc == 0xFFFF and peek(memory, now[SP]) == 0x8000:
            return DIVIDE_OVERFLOW
        now[ACC] = _arithmetic(op, _pop(memory, now), acc) & 0xFFFF
        if op in (SHR, SHL):
            now[PREVIOUS] = acc
    elif op <= ULE:
        now[PREVIOUS], now[ACC] = acc, _compare(op, _pop(memory, now), acc)
    elif op <= JMP:
        if op == JMP or (acc != 0) == (op == BT):
            now[PC] = now[PC] + first & 0xFFFF
    elif op == LDI:
        now[ACC] = first
    elif op == PUSH:
        _push(memory, now, acc)
    elif op == PUSHI:
        _push(memory, now, first)
    elif PUSH0 <= op <= PUSH2:
        _push(memory, now, op - PUSH0)
    elif op == PUSH_SELF:
        _push(memory, now, now[SELF])
    elif op == PPREV:
        _push(memory, now, now[PREVIOUS])
    elif op == DUP:
        _push(memory, now, peek(memory, now[SP]))
    elif op == TOSS:
        _pop(memory, now)
    elif op == LINK:  # it clears nothing, so temporaries start as whatever was last on the stack
        now[TEMPORARIES] = now[SP] + 2
        now[SP] = now[SP] + 2 * first & 0xFFFF
    elif op == PUSH_REST:
        count = max(signed(peek(memory, now[PARAMETERS])) - first + 1, 0)
        now[REST] = 2 * count
        for index in range(min(count, STACK_BYTES)):
            _push(memory, now, peek(memory, now[PARAMETERS] + 2 * (first + index)))
    elif op == LEA:
        now[ACC] = _address(now, first >> 1, second) & 0xFFFF
    elif op == SELF_ID:
        now[ACC] = now[SELF]
    elif op == LOFSA:
        now[ACC] = now[PC] + first & 0xFFFF
    elif op == LOFSS:
        _push(memory, now, now[PC] + first)
    elif op == RET:
        return _GO_ON
    elif op == CALLK:
        return _kernel_call(memory, now, first, second)
    elif op == CALL:
        return call(memory, cpu, now[PC] + first & 0xFFFF, second, now[LOCALS])
    elif op in (CALLB, CALLE):
        if op == CALLB:
            return _call_export(memory, cpu, 0, first, second)
        return _call_export(memory, cpu, first, second, _operand(memory, now, _BYTE, 1))
    elif op in (SEND, SEND_SELF, CLASS, SUPER):
        return _send(memory, cpu, op, first, second)
    else:
        now[CULPRIT] = byte
        return BAD_OPCODE
    return RUNNING


@helper
def _arithmetic(op: int, left: int, right: int) -> int:
    if op == ADD:
        return left + right
    if op == SUB:
        return left - right
    if op == MUL:
        return left * right
    if op == DIV:
        return int(signed(left) / signed(right))
    if op == MOD:  # the interpreter means to mend a negative remainder, and does so
        return signed(left) % abs(signed(right))
    if op == SHR:  # the processor reads five bits of the count
        return left >> (right & 31)
    if op == SHL:
        return left << (right & 31)
    return left ^ right if op == XOR else left & right if op == AND else left | right


@helper
def _compare(op: int, left: int, right: int) -> bool:
    if op in (EQ, NE):
        return (left == right) == (op == EQ)
    if op <= LE:
        left, right = signed(left), signed(right)
    if op in (GT, UGT):
        return left > right
    if op in (GE, UGE):
        return left >= right
    return left < right if op in (LT, ULT) else left <= right


@helper
def _address(now: Registers, bits: int, index: int) -> int:
    address: int = now[GLOBALS + (bits & SCOPE)] + 2 * (index + now[ACC] if bits & INDEXED else index)
    return address


@helper
def _access(memory: Pixels, now: Registers, address: int, action: int, through_stack: bool) -> None:
    if action == STORE:
        poke(memory, address, _pop(memory, now) if through_stack else now[ACC])
        return
    if action != LOAD:
        poke(memory, address, peek(memory, address) + (1 if action == INCREMENT else -1))
    if through_stack:
        _push(memory, now, peek(memory, address))
    else:
        now[ACC] = peek(memory, address)


@helper
def _variable(memory: Pixels, now: Registers, op: int, index: int) -> None:
    address = _address(now, op, index)
    if op & (ACTION | INDEXED | THROUGH_STACK) == STORE | INDEXED:
        now[ACC] = _pop(memory, now)  # the accumulator held the index, so the value comes from the stack
    _access(memory, now, address, op & ACTION, op & THROUGH_STACK != 0)


@helper
def _property(memory: Pixels, now: Registers, op: int, address: int) -> None:
    if op <= S_TO_P:
        action = STORE if op in (A_TO_P, S_TO_P) else LOAD
    else:
        action = DECREMENT if op in (DP_TO_A, DP_TO_S) else INCREMENT
    _access(memory, now, address, action, op in (P_TO_S, S_TO_P, IP_TO_S, DP_TO_S))


@helper
def _kernel_call(memory: Pixels, now: Registers, number: int, size: int) -> int:
    if number >= _KERNEL_CALLS:
        now[CULPRIT] = number
        return BAD_KERNEL_CALL
    now[SP] = gather_arguments(memory, now, size)
    if now[TRACING] or not is_heap_call(number):
        return number
    now[FUEL] -= _HEAP_CALL_COST
    stop = heap_call(memory, now, number)
    now[SP] = now[SP] - 2 & 0xFFFF
    return stop


@helper
def _call_export(memory: Pixels, cpu: Registers, script: int, export: int, size: int) -> int:
    now, node = cpu[0], find_key(memory, SCRIPT_LIST, script)
    now[CULPRIT], now[DETAIL] = script, export
    if not node:
        return NEEDS_SCRIPT
    table = peek(memory, node + EXPORTS)
    if signed(export) > signed(peek(memory, table)):
        return BAD_EXPORT
    return call(memory, cpu, peek(memory, table + 2 + 2 * export), size, peek(memory, node + VARIABLES))


@helper
def _send(memory: Pixels, cpu: Registers, op: int, first: int, second: int) -> int:
    """`class` belongs here because it finds a class as `super` does."""
    now = cpu[0]
    receiver, size = now[ACC] if op == SEND else now[SELF], first
    if op in (CLASS, SUPER):
        receiver, size = peek(memory, peek(memory, CLASS_TABLE) + 4 * first), second
        if not receiver:
            now[CULPRIT] = first
            return NEEDS_CLASS
    if op == CLASS:
        now[ACC] = receiver
        return RUNNING
    stop = begin_send(memory, cpu, receiver, receiver if op == SEND else now[SELF], size)
    return _GO_ON if stop == RUNNING else stop
