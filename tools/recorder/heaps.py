"""Finding the first byte in which our heap differs from Sierra's."""

from collections import deque

import numpy as np

from sci0.arrays import Pixels
from sci0.pmachine.machine import Machine
from sci0.pmachine.memory import HEADER, HEAP_END, HEAP_START
from sci0.pmachine.names import Names
from sci0.pmachine.usage import blocks
from tools.recorder.trace import KernelCall

_HEAP = slice(HEAP_START, HEAP_END)
# In its other blocks the interpreter keeps records that sci0 keeps elsewhere, and free ones hold what is left of those.
_FOR_SCRIPTS = ("script ", "copies of", "lists", "the stack")


class HeapComparison:
    """Sierra's heap is noted at each step of its run, and ours is then held against it, step for step."""

    def __init__(self) -> None:
        self._changes: deque[tuple[np.ndarray, Pixels]] = deque()  # where, and to what
        self._noted, self._theirs, self._ours = np.zeros((3, HEAP_END - HEAP_START), np.uint8)
        self._leftovers: set[int] = set()

    def note(self, segment: memoryview) -> None:
        heap = np.frombuffer(segment, np.uint8)[_HEAP]
        places = np.flatnonzero(heap != self._noted)
        self._changes.append((places, heap[places]))
        self._noted[places] = heap[places]

    def check(self, machine: Machine, call: KernelCall) -> list[str]:
        """Nothing, unless this step has left a byte that scripts can see different on the two."""
        if not self._changes:
            return []
        places, values = self._changes.popleft()
        heap = machine.heap.array[_HEAP]
        changed = np.concatenate([places, np.flatnonzero(heap != self._ours)])
        self._theirs[places], self._ours[:] = values, heap
        wrong = HEAP_START + self._unexplained(changed[self._theirs[changed] != heap[changed]], call)
        for block in blocks(Names(machine.scripts)) if wrong.size else ():
            size = block.size if block.purpose.startswith(_FOR_SCRIPTS) else HEADER
            inside = wrong[(wrong >= block.address - HEADER) & (wrong < block.address - HEADER + size)]
            if inside.size:
                at = int(inside.min())
                return [
                    f"  ${at:04X} is byte {at - block.address} of a block of {block.purpose}",
                    f"  Sierra's  {self._theirs[at - HEAP_START :][:16].tobytes().hex(' ')}",
                    f"  sci0      {heap[at - HEAP_START :][:16].tobytes().hex(' ')}",
                ]
        return []

    def _unexplained(self, places: np.ndarray, call: KernelCall) -> np.ndarray:
        """A null event's message is what lay on the processor's stack, and 0 in sci0. Scripts copy it about."""
        theirs, ours = (heap.view("<u2")[places // 2] for heap in (self._theirs, self._ours))
        if call.name == "GetEvent" and call.result == 0:
            self._leftovers.update(theirs[ours == 0].tolist())
        return np.extract((ours != 0) | ~np.isin(theirs, list(self._leftovers)), places)
