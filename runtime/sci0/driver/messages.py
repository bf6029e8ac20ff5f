"""Sending a message to a game's object from outside, while the game waits."""

from sci0.kernel.objects import Waiting
from sci0.pmachine import registers as r
from sci0.pmachine.machine import Machine
from sci0.pmachine.memory import STACK, STACK_BYTES


def send(machine: Machine, target: int, selector: int, *arguments: int) -> int | None:
    """The answer; or None if the method waits, as in a dialog, and so goes on as the game is ticked.

    The game finds its registers and its stack as it left them. Scripts read what is left over on the stack and in free
    blocks, so that is put back too.
    """
    heap, answers = machine.heap, []
    stack = slice(heap.word(STACK), heap.word(STACK) + STACK_BYTES)
    registers, before, free = machine.cpu[0].copy(), bytes(heap.bytes), heap.free_blocks()

    def deliver() -> Waiting[None]:
        machine.registers[r.REST] = 0
        answers.append((yield from machine.send(target, selector, *arguments)))
        machine.cpu[0], heap.bytes[stack] = registers, before[stack]
        for block, size in free if heap.free_blocks() == free else ():
            heap.bytes[block : block + size] = before[block : block + size]

    trace, machine.trace = machine.trace, None
    try:
        with machine.kernel.unpaced():
            machine.interrupt(deliver())
    finally:
        machine.trace = trace
    return answers[0] if answers else None


def ask(machine: Machine, target: int, selector: int) -> int | None:
    """Send a question, such as `canBeHere`, and undo what answering it did to the heap."""
    before = bytes(machine.heap.bytes)
    answer = send(machine, target, selector)
    if answer is not None:
        machine.heap.bytes[:] = before
    return answer
