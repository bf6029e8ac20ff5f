"""Where Sierra's interpreter only says "Oops!", a crash report says what went wrong, where, and in which sends."""

from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from sci0.analysis.conventions import Conventions, RoomGlobals
from sci0.errors import Sci0Error, printable
from sci0.formats.game import Game
from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.memory import BlockUse
from sci0.pmachine import registers as reg
from sci0.pmachine.heap import OutOfHeap
from sci0.pmachine.memory import GLOBAL_VARIABLES, STACK_BYTES
from sci0.pmachine.names import Names
from sci0.pmachine.objects import INFO, IS_CLONE, MARK
from sci0.pmachine.scripts import bad_export
from sci0.pmachine.state import GameState
from sci0.pmachine.usage import blocks, usage

_MAX_STACK_LINES = 24  # so that a report fits on one screen
_MAX_HEAP_LINES = 16


class StackFrame(NamedTuple):
    """A frame is a send or a procedure call under way. It holds no address, so it is the same in every run."""

    script: int | None  # the script whose code is running, or None if that script has been disposed of
    receiver: str | None  # the name of the object, or None in a procedure
    routine: str  # the name of the method or the procedure
    text: str  # the line that a report shows


class Crash(Fault):
    """A crash ends a game, and has the `kind` and the `subject` of the fault that caused it.

    The message has the tick, the room and the reason. `excerpt` has the stack and, if the heap is full, its contents.
    """

    reason = ""  # the message without the tick and the room
    tick = 0
    room: int | None = None
    stack: tuple[StackFrame, ...] = ()  # the innermost frame first

    @property
    def innermost(self) -> StackFrame | None:
        """This is the method or procedure in which the game crashed, unless no script was running."""
        return self.stack[0] if self.stack else None


def fault_of(state: GameState, stop: int) -> Fault:
    """This function returns the fault for a stop of the interpreter that ends the game.

    Each message begins with the words of Sierra's interpreter, where it has any, so that authors recognise them.
    """
    names = Names(state.scripts)
    culprit = state.registers[reg.CULPRIT]
    detail = state.registers[reg.DETAIL]
    match stop:
        case reg.NOT_A_SELECTOR:
            message = f"'{names.selector(detail)}' is not a selector for {names.object(culprit)}"
            return Fault(message, FaultKind.NOT_A_SELECTOR, detail)
        case reg.NOT_AN_OBJECT:
            selector = None if detail < 0 else detail
            use = "it is passed to the kernel" if selector is None else f"it is sent {names.selector(selector)}:"
            message = f"Not an object: ${culprit:x} {_what_it_is(names, culprit)}, but {use}"
            return Fault(message, FaultKind.NOT_AN_OBJECT, selector)
        case reg.BAD_EXPORT:
            return bad_export(culprit, detail)
        case reg.NEEDS_CLASS:
            script = names.script(state.scripts.script_of_class(culprit))
            message = f"Can't load class {culprit}: it should be in {script}, and is not; recompile all scripts"
            return Fault(message, FaultKind.CLASS_NOT_FOUND, culprit)
        case reg.BAD_OPCODE:
            message = f"Bad opcode: ${culprit:x}; the script is damaged, or was disposed of while it was running"
            return Fault(message, FaultKind.BAD_OPCODE)
        case reg.BAD_KERNEL_CALL:
            message = f"Kernel entry # too large: {culprit}; this interpreter has no kernel call with that number"
            return Fault(message, FaultKind.NO_SUCH_KERNEL_CALL)
        case reg.DIVIDED_BY_ZERO:
            return Fault("Attempt to divide by zero", FaultKind.DIVIDE_BY_ZERO)
        case reg.DIVIDE_OVERFLOW:
            return Fault("Divide overflow: -32768 divided by -1 does not fit in 16 bits", FaultKind.DIVIDE_OVERFLOW)
        case reg.STACK_OVERFLOW:
            message = (
                f"Stack overflow: the calls under way need more than the stack's {STACK_BYTES:,} bytes; "
                "look for a method that calls itself, or for large &tmp arrays"
            )
            return Fault(message, FaultKind.STACK_OVERFLOW)
        case reg.NO_ROOM_FOR_CLONE:
            return OutOfHeap(detail, f"a copy of {names.object(culprit)}")
        case reg.NO_ROOM_FOR_LIST:
            return OutOfHeap(detail, "a list")
    message = "A script loops for ever: it never waits, and never asks for an event or the time"
    return Fault(message, FaultKind.ENDLESS_LOOP)


def _what_it_is(names: Names, address: int) -> str:
    """This function says what a value that was taken for an object really is, as the rest of a sentence."""
    if not address:
        return "is null"
    with suppress(Sci0Error):
        if any(address == known for known, _ in names.objects()):
            return "was an object until something overwrote it, such as a string too long for its buffer"
        if address + MARK > 0 and (name := names.object_name(address)):
            is_clone = names.heap.word(address + INFO) & IS_CLONE
            return f"is the disposed copy of {name}" if is_clone else f"is the disposed {name}"
    return "is a plain number"


def call_stack(state: GameState) -> list[StackFrame]:
    """This function returns the sends and procedure calls that are under way, the innermost first."""
    names = Names(state.scripts)
    frames = []
    inside = state.registers.tolist()  # each saved row holds the caller's registers, so the callee's are one row in
    for saved in state.cpu[state.registers[reg.DEPTH] : 0 : -1].tolist():
        if saved[reg.RECEIVER]:
            receiver = names.object_name(inside[reg.SELF]) or ""
            routine = names.selector(saved[reg.SELECTOR])
            text = f"({names.describe(inside[reg.SELF])} {routine}:)"
            if saved[reg.RECEIVER] != inside[reg.SELF]:  # a send to `super`
                text += f" as {names.object(saved[reg.RECEIVER])}"
        else:
            receiver = None
            routine = names.procedure(saved[reg.SELECTOR])
            text = f"({routine})"
        if place := names.script_at(inside[reg.PC]):
            frames.append(StackFrame(place[0], receiver, routine, f"{text} in {names.script(place[0])}"))
        else:
            frames.append(StackFrame(None, receiver, routine, f"{text} in a script that is no longer loaded"))
        inside = saved
    return frames


def stack_report(stack: list[StackFrame]) -> list[str]:
    """This function returns a line for each frame, or one line for a run of equal frames, as recursion makes."""
    runs = [(text, len(list(run))) for text, run in groupby(frame.text for frame in stack)]
    return [text if count == 1 else f"{text}, {count} times over" for text, count in runs]


def heap_report(state: GameState) -> list[str]:
    """This function returns lines that say how much of the heap is free, and what takes the rest."""
    heap = state.heap
    uses = usage(Names(state.scripts))
    if len(uses) > _MAX_HEAP_LINES:
        rest = uses[_MAX_HEAP_LINES - 1 :]
        uses[_MAX_HEAP_LINES - 1 :] = [(f"{len(rest)} smaller items", sum(size for _, size in rest))]
    heading = f"The heap has {heap.free_bytes():,} bytes free, at most {heap.largest_block():,} in one block. It holds:"
    return [heading, *(f"  {size:6,}  {title}" for title, size in uses)]


@lru_cache(maxsize=1)  # the explorer may crash one game many times
def _room_globals(game: Game) -> RoomGlobals | None:
    return Conventions(game).room_globals


def _current_room(names: Names) -> int | None:
    """This function returns the number of the room that the game is in, if the game has rooms and has started."""
    found = _room_globals(names.game) if names.heap.word(GLOBAL_VARIABLES) else None
    return names.heap.word(names.scripts.global_address(found.current)) if found else None


def explain(state: GameState, error: Sci0Error) -> Crash:
    """This function turns an error in a running game into a crash report. A damaged resource keeps its exit code."""
    fault = error if isinstance(error, Fault) else Fault(str(error), FaultKind.BAD_INPUT)
    names = Names(state.scripts)
    room = None
    stack: list[StackFrame] = []
    lines: list[str] = []
    with suppress(Sci0Error):  # on a damaged heap, the report has as much as could be found out
        room = _current_room(names) or None
        stack = call_stack(state)
        stack_lines = stack_report(stack)
        lines += [f"  {line}" for line in stack_lines[:_MAX_STACK_LINES]]
        if len(stack_lines) > _MAX_STACK_LINES:
            lines.append(f"  and {len(stack_lines) - _MAX_STACK_LINES} more")
        if fault.kind is FaultKind.OUT_OF_HEAP:
            lines += heap_report(state)
        *intact, last = blocks(names)
        if last.purpose is BlockUse.DAMAGED and intact:
            lines.append(f"The heap is damaged: something wrote past the end of a block of {intact[-1].purpose}.")
    tick = state.kernel.clock.ticks
    where = f"tick {tick}"
    if room:
        room_name = state.game.name("script", room)
        where += f", room {room} ({room_name})" if room_name else f", room {room}"
    crash = Crash(f"{where}: {error}", fault.kind, fault.subject)
    crash.reason = str(error)
    crash.tick = tick
    crash.room = room
    crash.stack = tuple(stack)
    crash.exit_code = error.exit_code
    crash.excerpt = "\n".join(map(printable, lines))
    return crash
