"""Noting what scripts draw with Display, DrawCel and Graph, so that it outlives a new picture.

The notes are bits of the CHROME plane. So they are saved, restored and cleared along with the pixels that they are for.
"""

from functools import partial

import numpy as np

from sci0.arrays import Pixels
from sci0.graphics.planes import CHROME, CONTROL, PRIORITY, VISUAL
from sci0.kernel.operations import OPERATIONS
from sci0.pmachine.machine import Machine

WINDOW = 1  # the kernel's own bit, for whatever is drawn through another port than the picture's
_BITS = {VISUAL: 2, PRIORITY: 4, CONTROL: 8}
_DRAWING_OPERATIONS = {number for number, it in OPERATIONS.items() if it.name.startswith(("grDRAW", "grFILL"))}


def note_script_art(machine: Machine) -> None:
    """The port notes even a pixel that keeps its colour. Lines and the other planes are found by what changes."""
    memory, port = machine.kernel.graph.memory, machine.kernel.picture_port
    before = memory.copy()

    def begin(*_: object) -> None:
        port.chrome, before[:] = _BITS[VISUAL], memory

    def end(name: str, arguments: list[int], _: int) -> None:
        port.chrome = 0
        if name == "DrawCel" or (name == "Graph" and not _DRAWING_OPERATIONS.isdisjoint(arguments[:1])):
            for plane, bit in _BITS.items():
                memory[CHROME] |= (memory[plane] != before[plane]) * np.uint8(bit)

    for name in ("Display", "DrawCel", "Graph"):
        machine.watch(name, begin, early=True)
        machine.watch(name, partial(end, name))


def copy_script_art(source: Pixels, target: Pixels) -> None:
    """Between the four planes of two like rectangles."""
    for plane, bit in (_BITS | {VISUAL: _BITS[VISUAL] | WINDOW}).items():
        np.copyto(target[plane], source[plane], where=source[CHROME] & bit != 0)
    target[CHROME] |= source[CHROME]
