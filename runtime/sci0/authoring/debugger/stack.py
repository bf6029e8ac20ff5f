"""This module reads the calls and sends that are under way, with their parameters and temporaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sci0.authoring.debugger.listings import CodeBrowser, CodePlace, place_at
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.kernel.faults import FaultKind
from sci0.language.output import DeclaredVariable
from sci0.pmachine import registers as reg
from sci0.pmachine.crash import Crash
from sci0.pmachine.heap import Heap
from sci0.pmachine.hooks import InstructionInProgress
from sci0.pmachine.memory import STACK_BYTES
from sci0.pmachine.names import Names
from sci0.pmachine.objects import CODE
from sci0.pmachine.scripts import Scripts
from sci0.pmachine.state import GameState

_MOST_ARGUMENTS = 64  # a damaged count of arguments could be anything


@dataclass(frozen=True)
class CallFrame:
    """A frame is one method or procedure that is under way."""

    depth: int
    place: CodePlace | None  # of the instruction that it is at, unless its script is gone or is not the game's
    self_address: int  # 0 in a procedure
    selector: int  # of a method
    arguments: Sequence[int]
    temporaries_address: int


class FrameVariable(NamedTuple):
    """This is a parameter or a temporary. An array has several words."""

    name: str
    address: int  # 0 for a parameter that the caller did not pass
    size: int = 1


def next_instruction(state: GameState) -> InstructionInProgress:
    """This function returns the instruction before which a game is paused."""
    return InstructionInProgress(state.registers[reg.DEPTH], state.registers[reg.PC])


def previous_instruction(state: GameState) -> InstructionInProgress:
    """This function returns the instruction that made the kernel call that a game is in."""
    return InstructionInProgress(state.registers[reg.DEPTH], state.registers[reg.PC] - 1)


def failed_instruction(state: GameState, crash: Crash) -> InstructionInProgress:
    """This function returns the instruction at which a game has crashed, as the crash report has worked it out."""
    frame = crash.innermost
    node = state.scripts.find(frame.script) if frame and frame.script is not None else 0
    is_undelivered = crash.kind is FaultKind.NOT_A_SELECTOR  # so no method runs in the innermost row
    depth = state.registers[reg.DEPTH] - (1 if is_undelivered else 0)
    address = state.heap.word(node + CODE) + frame.offset if node and frame and frame.offset is not None else 0
    return InstructionInProgress(depth, address)


class StackCopy:
    """A stack copy holds all of a game's memory at one instruction, so it stays true when the game runs on.

    Making one takes only microseconds, since nothing is looked up until it is asked for.
    """

    def __init__(self, state: GameState, instruction: InstructionInProgress) -> None:
        self.instruction = instruction
        self._hunk = state.hunk
        self._game = state.game
        self._memory = bytes(state.heap.bytes)
        self._rows = state.cpu[: state.registers[reg.DEPTH] + 1].copy()
        self._digests = dict(state.scripts.digests)

    def is_at(self, state: GameState) -> bool:
        """This method says whether a game is at the same instruction, within the same calls, as this copy."""
        return np.array_equal(state.cpu[: state.registers[reg.DEPTH] + 1, reg.PC], self._rows[:, reg.PC])

    @cached_property
    def names(self) -> Names:
        """These names look into the copy of the memory."""
        heap = Heap()
        heap.bytes[:] = self._memory
        scripts = Scripts(heap, self._hunk)
        scripts.game = self._game
        scripts.digests = self._digests
        return Names(scripts)

    @cached_property
    def frames(self) -> list[CallFrame]:
        """These are the calls under way, the innermost first."""
        heap = self.names.heap
        frames = []
        for depth in range(self.instruction.depth, 0, -1):
            saved = self._rows[depth].tolist()
            inside = self._registers_at(depth)
            address = self.instruction.address if depth == self.instruction.depth else inside[reg.PC] - 1
            count = min(heap.word(inside[reg.PARAMETERS]), _MOST_ARGUMENTS)
            frames.append(
                CallFrame(
                    depth,
                    self._place_of(address, saved),
                    inside[reg.SELF] if saved[reg.RECEIVER] else 0,
                    saved[reg.SELECTOR],
                    heap.words(inside[reg.PARAMETERS] + 2, count),
                    inside[reg.TEMPORARIES],
                )
            )
        return frames

    def _place_of(self, address: int, saved: list[int]) -> CodePlace | None:
        """This method returns None for a routine whose script was disposed of, even if another lies there now."""
        place = place_at(self.names, address)
        routine = CodeBrowser(self.names.game).routine_at(place) if place else None
        if not place or not routine:
            return None
        if saved[reg.RECEIVER]:
            return place if routine.name == self.names.selector(saved[reg.SELECTOR]) else None
        return place if saved[reg.SELECTOR] == address - place.offset + routine.offset else None

    def _registers_at(self, depth: int) -> list[int]:
        """This method returns a frame's registers. They are saved in its callee's row, or else are those of row 0."""
        registers: list[int] = self._rows[(depth + 1) % len(self._rows)].tolist()
        return registers

    def title(self, frame: CallFrame, code: CodeBrowser) -> str:
        """This method names a frame, as in "ego doit:" or "Print"."""
        if frame.self_address:
            return f"{self.names.object(frame.self_address)} {self.names.selector(frame.selector)}:"
        source = code.sources.routine_at(*frame.place) if frame.place else None
        return source.name if source else self.names.procedure(frame.selector)

    def kernel_call(self, code: CodeBrowser) -> str:
        """This method returns the name of the kernel call that the innermost frame is at, or else ""."""
        found = code.instruction_at(self.frames[0].place) if self.frames and self.frames[0].place else None
        if found and found[1].opcode.name == "callk" and found[1].operands[0] < len(KERNEL_CALLS):
            return KERNEL_CALLS[found[1].operands[0]]
        return ""

    def parameters(self, frame: CallFrame, code: CodeBrowser) -> list[FrameVariable]:
        """This method lists the parameters that the source names, and then any further arguments."""
        source = code.proven_source(frame.place) if frame.place else None
        names = {parameter.number: parameter.name for parameter in source.parameters} if source else {}
        base = self._registers_at(frame.depth)[reg.PARAMETERS]
        passed = len(frame.arguments)
        return [
            FrameVariable(names.get(number, f"parameter{number}"), base + 2 * number if number <= passed else 0)
            for number in range(1, max(passed, *names, 0) + 1)
        ]

    def temporaries(self, frame: CallFrame, code: CodeBrowser) -> list[FrameVariable]:
        """This method lists a frame's temporaries. It has none until its first instruction, `link`, has run."""
        routine = code.routine_at(frame.place) if frame.place else None
        if not routine or not frame.place:
            return []
        first = routine.code[routine.offset]
        if first.opcode.name != "link" or frame.place.offset < first.end:
            return []
        source = code.proven_source(frame.place)
        declared: Sequence[DeclaredVariable] = source.temporaries if source else ()
        base = frame.temporaries_address
        if declared:
            return [FrameVariable(variable.name, base + 2 * variable.number, variable.size) for variable in declared]
        count = min(first.operands[0], STACK_BYTES // 2)
        return [FrameVariable(f"temporary{number}", base + 2 * number) for number in range(count)]
