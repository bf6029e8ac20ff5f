"""This module is a second compiled loop, which looks at each instruction before the interpreter runs it.

The loop serves the hooks on instructions: coverage, reads of unset temporaries, and breakpoints. A machine
without such hooks never runs or compiles it.
"""

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Memory
from sci0.formats.opcodes import FIRST_VARIABLE, Scope
from sci0.jit import Loop, helper
from sci0.pmachine import registers as reg
from sci0.pmachine.interpreter import ACTION, INDEXED, LEA, LINK, SCOPE, STORE, run
from sci0.pmachine.memory import STACK_BYTES, peek
from sci0.pmachine.registers import Registers

Marks = NDArray[np.uint16]

# The rows of the marks. Each row has an entry for every address.
RAN = 0  # once an instruction has run, its first byte plus HAS_RUN
UNSET = 1  # 1 at a temporary in which nothing has been stored
EXCUSED = 2  # 1 at an instruction that may read an unset temporary without a stop
BREAKPOINT = 3  # 0, ARMED or _REPORTED
MARK_ROWS = 4

HAS_RUN = 0x100
ARMED = 1  # the loop stops before this instruction
_REPORTED = 2  # the loop has stopped here, and runs the instruction when it is started again

# Two more reasons to stop, beside those of registers.py. Both come before the instruction at PC runs.
READS_UNSET = -200  # CULPRIT is the temporary's address
AT_BREAKPOINT = -201

_TEMPORARY = Scope.TEMPORARY.value

_run = helper(run.plain)


@Loop
def run_watched(marks: Marks, memory: Memory, cpu: Registers) -> int:
    """This loop does what `interpreter.run` does, by giving it fuel for one instruction at a time."""
    registers = cpu[0]
    fuel = registers[reg.FUEL]
    stop = reg.OUT_OF_FUEL
    breakpoints = marks[BREAKPOINT]
    if registers[reg.SENDING]:  # with no fuel, the kernel's message is delivered and no instruction runs
        registers[reg.FUEL] = 0
        stop = _run(memory, cpu)
    while stop == reg.OUT_OF_FUEL and fuel > 0:
        pc = registers[reg.PC]
        if breakpoints[pc] == ARMED:
            breakpoints[pc] = _REPORTED
            stop = AT_BREAKPOINT
        elif _reads_unset(marks, memory, registers):
            stop = READS_UNSET
        else:
            registers[reg.FUEL] = 1
            stop = _run(memory, cpu)
            fuel -= 1 - registers[reg.FUEL]
            # After a script has been loaded for an instruction, the instruction runs again, and that is no new visit.
            if breakpoints[pc] and stop not in (reg.NEEDS_SCRIPT, reg.NEEDS_CLASS):
                breakpoints[pc] = ARMED
    registers[reg.FUEL] = fuel
    return stop


@helper
def _reads_unset(marks: Marks, memory: Memory, registers: Registers) -> bool:
    """This function marks the next instruction and the temporaries that it sets, and says if it reads an unset one."""
    pc = registers[reg.PC]
    marks[RAN, pc] = memory[pc] + HAS_RUN
    op = memory[pc] >> 1
    short = memory[pc] & 1
    first = peek(memory, pc + 1) & (0xFF if short else 0xFFFF)
    if op == LINK:
        for index in range(min(first, STACK_BYTES)):
            marks[UNSET, registers[reg.SP] + 2 + 2 * index & 0xFFFF] = 1
    elif op == LEA and first >> 1 & SCOPE == _TEMPORARY:
        # Whoever is given a temporary's address may fill an array there, and nothing says where the array ends.
        index = peek(memory, pc + 2) & 0xFF if short else peek(memory, pc + 3)
        for address in range(registers[reg.TEMPORARIES] + 2 * index, registers[reg.SP] + 2, 2):
            marks[UNSET, address & 0xFFFF] = 0
    elif op >= FIRST_VARIABLE and op & SCOPE == _TEMPORARY:
        index = first + registers[reg.ACC] if op & INDEXED else first
        address = registers[reg.TEMPORARIES] + 2 * index & 0xFFFF
        was_unset = marks[UNSET, address]
        marks[UNSET, address] = 0
        if was_unset and op & ACTION != STORE and not marks[EXCUSED, pc]:
            registers[reg.CULPRIT] = address
            return True
    return False
