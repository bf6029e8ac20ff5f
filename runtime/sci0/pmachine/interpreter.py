"""This module is the interpreter's loop, which runs the instructions of a game's scripts.

The p-machine has one accumulator and a stack of 16-bit words. Code, variables, objects and the stack all lie in one
array of bytes, `memory`, at the addresses that they have on Sierra's interpreter. Nothing is decoded in advance: each
instruction is read from `memory` when its turn comes. So a script that is overwritten or disposed of while it runs does
what it does under DOS. An instruction's first byte has the opcode in its upper seven bits, and its lowest bit says that
the operands are bytes and not words.

To make a call, a script pushes the number of arguments and then the arguments. A send pushes any number of messages,
each being a selector, a count and arguments. A message to a property reads or sets it at once, and a message to a
method runs that method before the next message is delivered. Calls and sends do not recurse in Python. Each takes a row
of the array `cpu`, which `registers.py` describes, and so the two arrays hold the whole state of the scripts. That is
what lets a crash report list the sends, and lets a checkpoint copy a waiting game.

numba compiles `run`, with all its helpers, into one function, which can neither allocate nor call Python. Whenever it
needs more than the two arrays, it returns a "stop": the number of a kernel call, a script to load, or the cause of a
crash. `machine.py` deals with the stop and calls `run` again. Each instruction also uses one unit of fuel, so that even
a script that never waits comes to a stop.
"""

import numpy as np

from sci0.arrays import Memory, TwoD
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import BY_NAME, FIRST_VARIABLE, OPCODES
from sci0.jit import Loop, helper
from sci0.pmachine import registers as reg
from sci0.pmachine.heap_calls import heap_call, is_heap_call
from sci0.pmachine.lists import find_key
from sci0.pmachine.memory import CLASS_TABLE, SCRIPT_LIST, SEGMENT, STACK, STACK_BYTES, peek, poke, signed
from sci0.pmachine.objects import EXPORTS, SCRIPT, VARIABLES, find_method, find_property, is_marked
from sci0.pmachine.registers import ACC, CULPRIT, DEPTH, DETAIL, LOCALS, PC, REST, RUNNING, SELF, SP, Registers


def _opcodes(names: str) -> list[int]:
    return [BY_NAME[name].number for name in names.split()]


# The opcodes, in the order of their numbers.
BNOT, ADD, SUB, MUL, DIV, MOD, SHR, SHL, XOR, AND, OR = _opcodes("bnot add sub mul div mod shr shl xor and or")
NEG, NOT, EQ, NE, GT, GE, LT, LE, UGT, UGE, ULT, ULE = _opcodes("neg not eq? ne? gt? ge? lt? le? ugt? uge? ult? ule?")
BT, BNT, JMP, LDI, PUSH, PUSHI, TOSS, DUP, LINK = _opcodes("bt bnt jmp ldi push pushi toss dup link")
CALL, CALLK, CALLB, CALLE, RET, SEND, CLASS = _opcodes("call callk callb calle ret send class")
SEND_SELF, SUPER, PUSH_REST, LEA, SELF_ID, PPREV = _opcodes("self super &rest lea selfID pprev")
P_TO_A, A_TO_P, P_TO_S, S_TO_P, DP_TO_A, IP_TO_S, DP_TO_S = _opcodes("pToa aTop pTos sTop dpToa ipTos dpTos")
LOFSA, LOFSS, PUSH0, PUSH2, PUSH_SELF = _opcodes("lofsa lofss push0 push2 pushSelf")

# From FIRST_VARIABLE up, an opcode is made of these fields.
SCOPE = 0x03  # global, local, temporary or parameter
THROUGH_STACK = 0x04  # the value goes to or from the stack, and not the accumulator
INDEXED = 0x08  # the accumulator is added to the variable's number
ACTION = 0x30  # one of the next four
LOAD = 0x00
STORE = 0x10
INCREMENT = 0x20
DECREMENT = 0x30

# For each opcode, the kinds of its operands, as the letters of formats/opcodes.py, and 0 where there is no operand.
_OPERANDS = np.array([list(opcode.operands.encode().ljust(3, b"\0")) for opcode in OPCODES], np.uint8)
_SIGNED = ord("s")
_BYTE = ord("b")  # one byte, even in an instruction whose other operands are words

_KERNEL_CALL_COUNT = len(KERNEL_CALLS)
_HEAP_CALL_FUEL = 50  # in instructions; some of these calls walk a whole list
_SHIFT_COUNT_BITS = 31  # the processor ignores the rest [conformance opcodes: shl shr of -3 by]
_CONTINUE_SEND = -100  # no stop: the innermost send delivers its next message, or the innermost call returns


@Loop
def run(memory: Memory, cpu: TwoD[Registers]) -> int:
    """This loop runs instructions until it must stop, and returns the stop.

    At a kernel call, SP is the address of the argument count. The caller pops that and the arguments.
    """
    registers = cpu[0]
    stop = RUNNING
    stack_end = peek(memory, STACK) + STACK_BYTES
    if registers[reg.SENDING]:
        size = registers[reg.SENDING]
        registers[reg.SENDING] = 0
        stop = _begin_send(memory, cpu, registers[CULPRIT], registers[CULPRIT], size)
        if stop == _CONTINUE_SEND:
            cpu[registers[DEPTH], reg.FROM_KERNEL] = 1
    while True:
        if stop == _CONTINUE_SEND:
            stop = _continue_send(memory, cpu)
        if stop != RUNNING:
            return stop
        if registers[SP] >= stack_end:  # [conformance crashes: stackOverflow]
            return reg.STACK_OVERFLOW
        if registers[reg.FUEL] <= 0:
            return reg.OUT_OF_FUEL
        registers[reg.FUEL] -= 1
        start = registers[PC]
        stop = _execute(memory, cpu)
        if stop in (reg.NEEDS_SCRIPT, reg.NEEDS_CLASS):
            registers[PC] = start


# One instruction


@helper
def _execute(memory: Memory, cpu: Registers) -> int:
    """This function runs the instruction at PC. It returns RUNNING, _CONTINUE_SEND or a stop."""
    registers = cpu[0]
    byte = _read_operand(memory, registers, _BYTE, 1)
    op = byte >> 1
    short = byte & 1
    acc = registers[ACC]
    first = _read_operand(memory, registers, _OPERANDS[op, 0], short)
    second = _read_operand(memory, registers, _OPERANDS[op, 1], short)
    if op >= FIRST_VARIABLE:
        _access_variable(memory, registers, op, first)
    elif P_TO_A <= op <= DP_TO_S:
        _access_property(memory, registers, op, registers[SELF] + first)
    elif op == NOT:
        registers[ACC] = acc == 0
    elif op in (BNOT, NEG):
        registers[ACC] = (~acc if op == BNOT else -acc) & 0xFFFF
    elif op <= OR:
        if op in (DIV, MOD) and not acc:
            return reg.DIVIDED_BY_ZERO
        if op == DIV and acc == 0xFFFF and peek(memory, registers[SP]) == 0x8000:
            return reg.DIVIDE_OVERFLOW  # -32768 by -1 [conformance crashes: divideOverflow]
        registers[ACC] = _arithmetic(op, _pop(memory, registers), acc) & 0xFFFF
        if op in (SHR, SHL):  # a shift leaves its count where pprev reads it [conformance opcodes: pprev after shr]
            registers[reg.PREVIOUS] = acc
    elif op <= ULE:
        registers[reg.PREVIOUS] = acc
        registers[ACC] = _compare(op, _pop(memory, registers), acc)
    elif op <= JMP:
        if op == JMP or (op == BT and acc != 0) or (op == BNT and acc == 0):
            registers[PC] = registers[PC] + first & 0xFFFF
    elif op == LDI:
        registers[ACC] = first
    elif op == PUSH:
        _push(memory, registers, acc)
    elif op == PUSHI:
        _push(memory, registers, first)
    elif PUSH0 <= op <= PUSH2:
        _push(memory, registers, op - PUSH0)
    elif op == PUSH_SELF:
        _push(memory, registers, registers[SELF])
    elif op == PPREV:
        _push(memory, registers, registers[reg.PREVIOUS])
    elif op == DUP:
        _push(memory, registers, peek(memory, registers[SP]))
    elif op == TOSS:
        _pop(memory, registers)
    elif op == LINK:
        # Nothing is cleared, so temporaries start as what was on the stack [conformance opcodes: unset temporaries].
        registers[reg.TEMPORARIES] = registers[SP] + 2
        registers[SP] = registers[SP] + 2 * first & 0xFFFF
    elif op == PUSH_REST:
        _push_rest(memory, registers, first)
    elif op == LEA:
        registers[ACC] = _variable_address(registers, first >> 1, second) & 0xFFFF
    elif op == SELF_ID:
        registers[ACC] = registers[SELF]
    elif op == LOFSA:
        registers[ACC] = registers[PC] + first & 0xFFFF
    elif op == LOFSS:
        _push(memory, registers, registers[PC] + first)
    elif op == RET:
        return _CONTINUE_SEND
    elif op == CALLK:
        return _call_kernel(memory, registers, first, second)
    elif op == CALL:
        return _call_procedure(memory, cpu, registers[PC] + first & 0xFFFF, second, registers[LOCALS])
    elif op == CALLB:
        return _call_export(memory, cpu, 0, first, second)
    elif op == CALLE:
        return _call_export(memory, cpu, first, second, _read_operand(memory, registers, _BYTE, 1))
    elif op in (SEND, SEND_SELF, CLASS, SUPER):
        return _send_instruction(memory, cpu, op, first, second)
    else:
        registers[CULPRIT] = byte
        return reg.BAD_OPCODE
    return RUNNING


@helper
def _read_operand(memory: Memory, registers: Registers, kind: int, short: int) -> int:
    """This function reads the operand at PC as an unsigned word, and moves PC past it."""
    if not kind:
        return 0
    value = peek(memory, registers[PC])
    one_byte = short == 1 or kind == _BYTE
    registers[PC] = registers[PC] + (1 if one_byte else 2) & 0xFFFF
    if one_byte:
        return (value + 0x80 & 0xFF) - 0x80 & 0xFFFF if kind == _SIGNED else value & 0xFF
    return value


@helper
def _push(memory: Memory, registers: Registers, value: int) -> None:
    registers[SP] = registers[SP] + 2 & 0xFFFF
    poke(memory, registers[SP], value)


@helper
def _pop(memory: Memory, registers: Registers) -> int:
    registers[SP] = registers[SP] - 2 & 0xFFFF
    return peek(memory, registers[SP] + 2)


@helper
def _push_rest(memory: Memory, registers: Registers, first: int) -> None:
    """&rest pushes the running routine's parameters from number `first` on, as more arguments for the next call."""
    parameters = registers[reg.PARAMETERS]
    count = max(signed(peek(memory, parameters)) - first + 1, 0)
    registers[REST] = 2 * count
    for index in range(min(count, STACK_BYTES)):
        _push(memory, registers, peek(memory, parameters + 2 * (first + index)))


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
    if op == MOD:  # a remainder is never negative [conformance opcodes: div mod by 3 and -3 of]
        return signed(left) % abs(signed(right))
    if op == SHR:
        return left >> (right & _SHIFT_COUNT_BITS)
    if op == SHL:
        return left << (right & _SHIFT_COUNT_BITS)
    if op == XOR:
        return left ^ right
    return left & right if op == AND else left | right


@helper
def _compare(op: int, left: int, right: int) -> bool:
    if op == EQ:
        return left == right
    if op == NE:
        return left != right
    if op <= LE:
        left, right = signed(left), signed(right)
    if op in (GT, UGT):
        return left > right
    if op in (GE, UGE):
        return left >= right
    return left < right if op in (LT, ULT) else left <= right


# Variables and properties


@helper
def _variable_address(registers: Registers, fields: int, number: int) -> int:
    """This function returns the address of the variable that an instruction names.

    Nothing checks that the variable exists [conformance opcodes: missing parameters].
    """
    if fields & INDEXED:
        number += registers[ACC]
    address: int = registers[reg.GLOBALS + (fields & SCOPE)] + 2 * number
    return address


@helper
def _access_variable(memory: Memory, registers: Registers, op: int, number: int) -> None:
    address = _variable_address(registers, op, number)
    if op & (ACTION | INDEXED | THROUGH_STACK) == STORE | INDEXED:
        # The accumulator held the index, so the value comes from the stack [conformance variables: sagi].
        registers[ACC] = _pop(memory, registers)
    _access(memory, registers, address, op & ACTION, op & THROUGH_STACK != 0)


@helper
def _access_property(memory: Memory, registers: Registers, op: int, address: int) -> None:
    if op <= S_TO_P:
        action = STORE if op in (A_TO_P, S_TO_P) else LOAD
    else:
        action = DECREMENT if op in (DP_TO_A, DP_TO_S) else INCREMENT
    _access(memory, registers, address, action, op in (P_TO_S, S_TO_P, IP_TO_S, DP_TO_S))


@helper
def _access(memory: Memory, registers: Registers, address: int, action: int, through_stack: bool) -> None:
    """This function stores a word, or else loads it, after incrementing or decrementing it if that is the action."""
    if action == STORE:
        poke(memory, address, _pop(memory, registers) if through_stack else registers[ACC])
        return
    if action != LOAD:
        poke(memory, address, peek(memory, address) + (1 if action == INCREMENT else -1))
    if through_stack:
        _push(memory, registers, peek(memory, address))
    else:
        registers[ACC] = peek(memory, address)


# Calls. In each of these, `size` is the number of bytes of arguments that the instruction says were pushed.


@helper
def _gather_arguments(memory: Memory, registers: Registers, size: int) -> int:
    """This function adds what &rest pushed to a call's argument count, and returns the address of that count."""
    frame: int = registers[SP] - size - registers[REST] & 0xFFFF
    poke(memory, frame, peek(memory, frame) + (registers[REST] >> 1))
    registers[REST] = 0
    return frame


@helper
def _save_registers(cpu: Registers, base: int, receiver: int) -> None:
    """This function begins the row of a new call or send."""
    registers = cpu[0]
    registers[DEPTH] += 1
    saved = cpu[registers[DEPTH]]
    for column in range(reg.SAVED_REGISTERS):
        saved[column] = registers[column]
    saved[reg.BASE] = base & 0xFFFF
    saved[reg.RECEIVER] = receiver
    saved[reg.BYTES_LEFT] = 0
    saved[reg.FROM_KERNEL] = 0


@helper
def _call_kernel(memory: Memory, registers: Registers, number: int, size: int) -> int:
    if number >= _KERNEL_CALL_COUNT:
        registers[CULPRIT] = number
        return reg.BAD_KERNEL_CALL
    registers[SP] = _gather_arguments(memory, registers, size)
    if registers[reg.TRACING] or not is_heap_call(number):
        return number
    registers[reg.FUEL] -= _HEAP_CALL_FUEL
    stop = heap_call(memory, registers, number)
    registers[SP] = registers[SP] - 2 & 0xFFFF
    return stop


@helper
def _call_procedure(memory: Memory, cpu: Registers, code: int, size: int, local_variables: int) -> int:
    registers = cpu[0]
    if registers[DEPTH] == reg.MAX_DEPTH:
        return reg.STACK_OVERFLOW
    frame = _gather_arguments(memory, registers, size)
    _save_registers(cpu, frame - 2, 0)
    cpu[registers[DEPTH], reg.SELECTOR] = code
    registers[reg.PARAMETERS] = frame
    registers[LOCALS] = local_variables
    registers[PC] = code
    return RUNNING


@helper
def _call_export(memory: Memory, cpu: Registers, script: int, export: int, size: int) -> int:
    registers = cpu[0]
    node = find_key(memory, SCRIPT_LIST, script)
    registers[CULPRIT] = script
    registers[DETAIL] = export
    if not node:
        return reg.NEEDS_SCRIPT
    table = peek(memory, node + EXPORTS)
    if signed(export) > signed(peek(memory, table)):  # as in Scripts.export
        return reg.BAD_EXPORT
    return _call_procedure(memory, cpu, peek(memory, table + 2 + 2 * export), size, peek(memory, node + VARIABLES))


# Sends


@helper
def _send_instruction(memory: Memory, cpu: Registers, op: int, first: int, second: int) -> int:
    """This function runs send, self and super. It also runs class, which finds a class in the same way as super."""
    registers = cpu[0]
    receiver = registers[ACC] if op == SEND else registers[SELF]
    new_self = receiver
    size = first
    if op in (CLASS, SUPER):
        receiver = peek(memory, peek(memory, CLASS_TABLE) + 4 * first)
        size = second
        if not receiver:
            registers[CULPRIT] = first
            return reg.NEEDS_CLASS
    if op == CLASS:
        registers[ACC] = receiver
        return RUNNING
    return _begin_send(memory, cpu, receiver, new_self, size)


@helper
def _begin_send(memory: Memory, cpu: Registers, receiver: int, new_self: int, size: int) -> int:
    """This function begins a send of the top `size` bytes of the stack. It returns _CONTINUE_SEND or a stop."""
    registers = cpu[0]
    size += registers[REST]
    if not is_marked(memory, receiver):
        registers[CULPRIT] = receiver
        registers[DETAIL] = peek(memory, registers[SP] - size + 2)
        return reg.NOT_AN_OBJECT
    if registers[DEPTH] == reg.MAX_DEPTH:
        return reg.STACK_OVERFLOW
    _save_registers(cpu, registers[SP] - size, receiver)
    saved = cpu[registers[DEPTH]]
    saved[reg.MESSAGE] = saved[reg.BASE] + 2
    saved[reg.BYTES_LEFT] = size
    registers[SELF] = new_self
    # The locals are those of the receiver's script, even in a method that it inherits from another script
    # [conformance quirks: locals in an inherited method].
    registers[LOCALS] = peek(memory, peek(memory, receiver + SCRIPT) + VARIABLES)
    return _CONTINUE_SEND


@helper
def _continue_send(memory: Memory, cpu: Registers) -> int:
    """This function delivers the innermost send's messages until one starts a method.

    When no message is left, it returns to the sender. A procedure's row has no messages, so it returns in this way too.
    """
    registers = cpu[0]
    saved = cpu[registers[DEPTH]]
    receiver = saved[reg.RECEIVER]
    registers[reg.TEMPORARIES] = saved[reg.TEMPORARIES]
    while saved[reg.BYTES_LEFT] > 0:
        selector = saved[reg.SELECTOR] = peek(memory, saved[reg.MESSAGE])
        frame = registers[reg.PARAMETERS] = saved[reg.MESSAGE] + 2
        # What &rest pushed is always counted with the first message [conformance quirks: rest after two messages].
        count = peek(memory, frame) + (registers[REST] >> 1) & 0x7FFF
        poke(memory, frame, count)
        registers[REST] = 0
        saved[reg.MESSAGE] += 4 + 2 * count
        saved[reg.BYTES_LEFT] -= 4 + 2 * count
        if saved[reg.BYTES_LEFT] < 0:
            # After a count that is too large, the send reads on up the stack [conformance crashes: wrongCount].
            saved[reg.BYTES_LEFT] += SEGMENT
        address = find_property(memory, receiver, selector)
        if address and count:  # [conformance opcodes: too many values]
            poke(memory, address, peek(memory, frame + 2))
        elif address:
            registers[ACC] = peek(memory, address)
        else:
            method = find_method(memory, receiver, selector)
            if not method:
                registers[CULPRIT] = receiver
                registers[DETAIL] = selector
                return reg.NOT_A_SELECTOR
            registers[PC] = method
            return RUNNING
        if saved[reg.MESSAGE] >= SEGMENT:
            return reg.STACK_OVERFLOW
    for column in range(reg.SAVED_REGISTERS):
        registers[column] = saved[column]
    registers[SP] = saved[reg.BASE]
    registers[DEPTH] -= 1
    return reg.RETURNED if saved[reg.FROM_KERNEL] else RUNNING
