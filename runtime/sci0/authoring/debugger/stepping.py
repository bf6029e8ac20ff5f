"""This module follows a game's scripts from line to line.

A line begins whenever a routine comes to an instruction of another line than the one that it was at. So a call that
returns to the middle of a line begins nothing, while a loop begins its lines again and again. Where the disassembly
stands in for the source, each instruction is a line.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto

from sci0.authoring.debugger.execution_point import ExecutionPoint
from sci0.authoring.debugger.listings import CodeBrowser, CodeLine, place_at
from sci0.authoring.debugger.stack import StackCopy
from sci0.driver.running_game import RunningGame
from sci0.pmachine import registers as reg
from sci0.pmachine.interpreter import JMP, RET, TOSS


class StepKind(Enum):
    """These are a debugger's three ways to step forwards."""

    OVER = auto()  # to the next line of this routine, or of its caller
    INTO = auto()  # to the next line that runs, in any routine
    OUT = auto()  # to the caller, as soon as this routine has returned


class _LineFollower(ABC):
    """A follower listens to each instruction down to some depth of calls, until it is closed."""

    def __init__(self, running: RunningGame, code: CodeBrowser, deepest: int, stack: StackCopy | None) -> None:
        self._running = running
        self._code = code
        self._deepest = deepest
        self._lines_by_address: dict[int, CodeLine | None] = {}
        frames = stack.frames if stack else []
        self._lines_by_depth = {frame.depth: code.line_at(frame.place) for frame in frames if frame.depth <= deepest}
        self._hooks = ExitStack()
        self._hooks.enter_context(running.hooks.on_each_instruction(self._before_instruction, deepest))
        self._hooks.enter_context(running.hooks.on_script_load(lambda _: self._lines_by_address.clear()))
        self._hooks.enter_context(running.hooks.on_rewind(self._lines_by_address.clear))

    def close(self) -> None:
        self._hooks.close()

    def _before_instruction(self) -> None:
        registers = self._running.machine.registers
        depth = registers[reg.DEPTH]
        address = registers[reg.PC]
        if depth > self._deepest:
            return
        if address not in self._lines_by_address:
            self._lines_by_address[address] = self._code.line_at(place_at(self._running.names, address))
        line = self._lines_by_address[address]
        opcode = self._running.heap.bytes[address] >> 1
        if line and line != self._lines_by_depth.get(depth) and not self._only_closes(line, address, opcode):
            self._lines_by_depth[depth] = line
            self._line_begins(depth)
        if opcode == RET:
            self._lines_by_depth.pop(depth, None)
            self._routine_returns(depth)

    def _only_closes(self, line: CodeLine, address: int, opcode: int) -> bool:
        """This method says whether an instruction only ends a clause, a switch or a routine that began on its line."""
        return opcode in (JMP, TOSS, RET) and place_at(self._running.names, address) not in line.places

    @abstractmethod
    def _line_begins(self, depth: int) -> None: ...

    @abstractmethod
    def _routine_returns(self, depth: int) -> None: ...


class ForwardStep(_LineFollower):
    """A forward step calls `arrive` before the line to which it leads from `stack`, which may be many ticks later."""

    def __init__(
        self,
        running: RunningGame,
        code: CodeBrowser,
        kind: StepKind,
        stack: StackCopy | None,
        arrive: Callable[[], None],
    ) -> None:
        self._arrive = arrive
        self._enters_calls = kind is StepKind.INTO or stack is None
        if stack is None or self._enters_calls:
            super().__init__(running, code, reg.MAX_DEPTH, stack)
        elif kind is StepKind.OVER:
            super().__init__(running, code, stack.instruction.depth, stack)
        else:
            super().__init__(running, code, stack.instruction.depth - 1, None)

    def _line_begins(self, depth: int) -> None:
        self._arrive()

    def _routine_returns(self, depth: int) -> None:
        """This method keeps a step over from stopping in whatever the caller calls next on the same line."""
        if not self._enters_calls:
            self._deepest = depth - 1


class LatestLine(_LineFollower):
    """This class finds where a step back leads, by listening to a replay that ends where the game is paused.

    That is the last line that was begun by one of the routines that are still under way. So a step back passes over
    calls, and leads from a routine's first line to its caller. `point` gives None where the game cannot be paused.
    """

    def __init__(
        self,
        running: RunningGame,
        code: CodeBrowser,
        deepest: int,
        stack: StackCopy | None,
        point: Callable[[], ExecutionPoint | None],
    ) -> None:
        super().__init__(running, code, deepest, stack)
        self._point = point
        self._beginnings: dict[int, ExecutionPoint] = {}  # by depth

    def _line_begins(self, depth: int) -> None:
        if point := self._point():
            self._beginnings[depth] = point

    def _routine_returns(self, depth: int) -> None:
        self._beginnings.pop(depth, None)

    @property
    def beginning(self) -> ExecutionPoint | None:
        return self._beginnings[max(self._beginnings)] if self._beginnings else None
