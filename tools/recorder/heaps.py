"""This module finds the first byte in which our heap differs from Sierra's, where a script could notice it."""

from collections import deque

import numpy as np

from sci0.arrays import Memory
from sci0.kernel.memory import BlockUse, CloneBlock, Purpose, ScriptBlock
from sci0.pmachine.machine import Machine
from sci0.pmachine.memory import HEADER, HEAP_END, HEAP_START
from sci0.pmachine.names import Names
from sci0.pmachine.usage import blocks
from tools.recorder.trace import TracedCall

_HEAP = slice(HEAP_START, HEAP_END)
_BYTES_SHOWN = 16


class HeapComparison:
    """Sierra's heap is noted at each step of its run, and ours is then compared with it, step for step."""

    def __init__(self) -> None:
        self._changes: deque[tuple[np.ndarray, Memory]] = deque()  # for each step, the offsets and their new bytes
        self._last_noted = np.zeros(HEAP_END - HEAP_START, np.uint8)
        self._sierras = self._last_noted.copy()  # as of the last step that was checked
        self._ours = self._last_noted.copy()
        self._null_event_messages: set[int] = set()

    def note(self, segment: memoryview) -> None:
        """This method notes the heap in Sierra's data segment, as its next step."""
        heap = np.frombuffer(segment, np.uint8)[_HEAP]
        offsets = np.flatnonzero(heap != self._last_noted)
        self._changes.append((offsets, heap[offsets]))
        self._last_noted[offsets] = heap[offsets]

    def check(self, machine: Machine, call: TracedCall) -> list[str]:
        """This method compares the next step, and returns lines that describe the first difference, if there is one."""
        if not self._changes:
            return []
        offsets, values = self._changes.popleft()
        heap = machine.heap.array[_HEAP]
        changed = np.concatenate([offsets, np.flatnonzero(heap != self._ours)])
        self._sierras[offsets] = values
        self._ours[:] = heap
        wrong = HEAP_START + self._unexplained(changed[self._sierras[changed] != heap[changed]], call)
        if not wrong.size:
            return []
        for block in blocks(Names(machine.scripts)):
            start = block.address - HEADER
            size = block.size if _scripts_can_read(block.purpose) else HEADER
            inside = wrong[(wrong >= start) & (wrong < start + size)]
            if inside.size:
                address = int(inside.min())
                shown = slice(address - HEAP_START, address - HEAP_START + _BYTES_SHOWN)
                return [
                    f"  ${address:04X} is byte {address - block.address} of a block of {block.purpose}",
                    f"  Sierra's  {self._sierras[shown].tobytes().hex(' ')}",
                    f"  sci0      {heap[shown].tobytes().hex(' ')}",
                ]
        return []

    def _unexplained(self, offsets: np.ndarray, call: TracedCall) -> np.ndarray:
        """This method leaves out the differences that are copies of a null event's message.

        Sierra's interpreter leaves in that message whatever lay on the processor's stack, and sci0 puts 0 there.
        """
        sierras, ours = (heap.view("<u2")[offsets // 2] for heap in (self._sierras, self._ours))
        if call.name == "GetEvent" and call.result == 0:
            self._null_event_messages.update(sierras[ours == 0].tolist())
        return np.extract((ours != 0) | ~np.isin(sierras, list(self._null_event_messages)), offsets)


def _scripts_can_read(purpose: Purpose) -> bool:
    """In the other blocks the interpreter keeps records that sci0 keeps elsewhere, or what is left of such records."""
    return isinstance(purpose, ScriptBlock | CloneBlock) or purpose in (BlockUse.LISTS, BlockUse.STACK)
