"""The interpreter's loop with an eye on each instruction. A machine that is not watched never runs this."""

from sci0.arrays import Pixels
from sci0.formats.opcodes import FIRST_VARIABLE, Scope
from sci0.jit import Loop, helper
from sci0.pmachine.interpreter import ACTION, INDEXED, LEA, LINK, SCOPE, STORE, run
from sci0.pmachine.memory import STACK_BYTES, peek
from sci0.pmachine.registers import ACC, CULPRIT, FUEL, OUT_OF_FUEL, PC, SENDING, SP, TEMPORARIES, Registers

# The rows of `marks`, each with a byte for every address.
(
    RAN,  # an instruction's first byte with its bits flipped, once it has run
    UNSET,  # a temporary that nothing has been stored in
    EXCUSED,  # an instruction that may read such a one without a stop
) = range(3)
READS_UNSET = -200  # a stop, before the instruction runs. CULPRIT is the temporary's address
_TEMPORARY = Scope.TEMPORARY.value

_run = helper(run.plain)


@Loop
def run_watched(marks: Pixels, memory: Pixels, cpu: Registers) -> int:
    """As `run`, which it gives fuel for one instruction at a time."""
    now = cpu[0]
    fuel, stop = now[FUEL], OUT_OF_FUEL
    while stop == OUT_OF_FUEL and (fuel > 0 or now[SENDING]):
        given = 0 if now[SENDING] else 1
        if given and _reads_unset(marks, memory, now):
            stop = READS_UNSET
            break
        now[FUEL] = given
        stop = _run(memory, cpu)
        fuel -= given - now[FUEL]
    now[FUEL] = fuel
    return stop


@helper
def _reads_unset(marks: Pixels, memory: Pixels, now: Registers) -> bool:
    """Mark the next instruction, and what it does to temporaries."""
    pc = now[PC]
    marks[RAN, pc] = memory[pc] ^ 0xFF
    op, short = memory[pc] >> 1, memory[pc] & 1
    first = peek(memory, pc + 1) & (0xFF if short else 0xFFFF)
    if op == LINK:
        for index in range(min(first, STACK_BYTES)):
            marks[UNSET, now[SP] + 2 + 2 * index & 0xFFFF] = 1
    elif op == LEA and first >> 1 & SCOPE == _TEMPORARY:
        # With its address anything may fill an array, and nothing says where that ends.
        index = peek(memory, pc + 2) & 0xFF if short else peek(memory, pc + 3)
        for address in range(now[TEMPORARIES] + 2 * index, now[SP] + 2, 2):
            marks[UNSET, address & 0xFFFF] = 0
    elif op >= FIRST_VARIABLE and op & SCOPE == _TEMPORARY:
        address = now[TEMPORARIES] + 2 * (first + now[ACC] if op & INDEXED else first) & 0xFFFF
        unset, marks[UNSET, address] = marks[UNSET, address], 0
        if unset and op & ACTION != STORE and not marks[EXCUSED, pc]:
            now[CULPRIT] = address
            return True
    return False
