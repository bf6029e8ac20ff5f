"""This module is a second compiled loop, which looks at each instruction before the interpreter runs it.

The loop serves the hooks on instructions: coverage, reads of unset temporaries, breakpoints, watchpoints and stepping.
A machine without such hooks never runs it.

The loop counts its steps. A step is one instruction, or the delivery of a message that the kernel sends. A run is
deterministic, so the same count always leads to the same place in a replay.
"""

import numpy as np
from numpy.typing import NDArray

from sci0.arrays import Memory, TwoD
from sci0.formats.opcodes import FIRST_VARIABLE, Scope
from sci0.jit import helper, rare_loop
from sci0.pmachine import registers as reg
from sci0.pmachine.interpreter import ACTION, INDEXED, LEA, LINK, RET, SCOPE, STORE, run
from sci0.pmachine.memory import STACK_BYTES, peek
from sci0.pmachine.registers import Registers

Marks = NDArray[np.uint16]
Counters = NDArray[np.int64]

# The rows of the marks. Each row has an entry for every address.
RAN = 0  # once an instruction has run, its first byte plus HAS_RUN
UNSET = 1  # 1 at a temporary in which nothing has been stored
EXCUSED = 2  # 1 at an instruction that may read an unset temporary without a stop
BREAKPOINT = 3  # 1 at an instruction before which the loop stops
WATCHED = 4  # this row is a list instead: the address of each watched word
LAST_SEEN = 5  # and this is the list of the values that those words had when they were last looked at
MARK_ROWS = 6

HAS_RUN = 0x100

# The entries of the counters.
STEPS = 0  # how many steps the loop has taken
STOP_AT_STEP = 1  # the loop stops when it has taken so many, unless this is NEVER
DEEPEST_STEPPED = 2  # the loop stops before every instruction whose depth of calls is no more than this
REPORTED = 3  # 1 if the loop has stopped for the next instruction already, and so runs it when it is started again
WATCHED_COUNT = 4
WRITER_DEPTH = 5  # the depth of the routine that is responsible for whatever the last step wrote
WRITER_ADDRESS = 6  # an address within the instruction that is responsible
COUNTER_COUNT = 7

NEVER = -1

# More reasons to stop, beside those of registers.py. They all come before the next step, in this order.
WORD_CHANGED = -200
AT_STEP = -201
AT_INSTRUCTION = -202
READS_UNSET = -203  # CULPRIT is the temporary's address

_TEMPORARY = Scope.TEMPORARY.value

_run = helper(run.plain)


@rare_loop
def run_watched(marks: TwoD[Marks], counters: Counters, memory: Memory, cpu: TwoD[Registers]) -> int:
    """This loop does what `interpreter.run` does, by giving it fuel for one instruction at a time."""
    registers = cpu[0]
    fuel = registers[reg.FUEL]
    stop = reg.OUT_OF_FUEL
    while stop == reg.OUT_OF_FUEL and (fuel > 0 or registers[reg.SENDING]):
        is_instruction = not registers[reg.SENDING]
        if _word_has_changed(marks, counters, memory):
            stop = WORD_CHANGED
        elif counters[STEPS] == counters[STOP_AT_STEP]:
            stop = AT_STEP
        elif is_instruction and _must_report(marks, counters, registers):
            counters[REPORTED] = 1
            stop = AT_INSTRUCTION
        elif is_instruction and _reads_unset(marks, memory, registers):
            stop = READS_UNSET
        else:
            _note_writer(counters, memory, cpu)
            ration = 1 if is_instruction else 0  # with no fuel, only the kernel's message is delivered
            registers[reg.FUEL] = ration
            stop = _run(memory, cpu)
            fuel -= ration - registers[reg.FUEL]
            counters[STEPS] += 1
            # After a script has been loaded for an instruction, the instruction runs again, and that is no new visit.
            counters[REPORTED] = stop in (reg.NEEDS_SCRIPT, reg.NEEDS_CLASS)
    registers[reg.FUEL] = fuel
    return stop


@helper
def _word_has_changed(marks: Marks, counters: Counters, memory: Memory) -> bool:
    changed = False
    for index in range(counters[WATCHED_COUNT]):
        changed |= peek(memory, marks[WATCHED, index]) != marks[LAST_SEEN, index]
    return changed


@helper
def _must_report(marks: Marks, counters: Counters, registers: Registers) -> bool:
    if counters[REPORTED]:
        return False
    return bool(marks[BREAKPOINT, registers[reg.PC]] != 0 or registers[reg.DEPTH] <= counters[DEEPEST_STEPPED])


@helper
def _note_writer(counters: Counters, memory: Memory, cpu: Registers) -> None:
    """This function notes which instruction a watchpoint is to blame for whatever the next step writes.

    A return writes nothing itself. It lets the caller's send deliver its other messages, or the caller's kernel call go
    on, and so the caller is responsible. A message from the kernel likewise belongs to the kernel call.
    """
    registers = cpu[0]
    depth = registers[reg.DEPTH]
    address = registers[reg.PC]
    if registers[reg.SENDING]:
        address -= 1
    elif memory[address] >> 1 == RET:
        address = cpu[depth, reg.PC] - 1
        depth -= 1
    counters[WRITER_DEPTH] = depth
    counters[WRITER_ADDRESS] = address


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
