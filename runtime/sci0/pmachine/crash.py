"""Where Sierra's interpreter only says "Oops!", a crash report says what went wrong, where, and in which sends."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

from sci0.analysis.conventions import Conventions, RoomGlobals
from sci0.analysis.locations import Location
from sci0.errors import Sci0Error, printable
from sci0.formats.game import Game
from sci0.formats.opcodes import decode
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
_MAX_ARGUMENTS = 8  # that one frame shows
_MAX_QUOTE_LENGTH = 110  # characters of the source's line
_STOPPED_BEFORE_AN_INSTRUCTION = (FaultKind.ENDLESS_LOOP, FaultKind.FORBIDDEN_UNSET_READ)
_LOADS_A_SCRIPT = ("class", "super", "calle")  # The first operand of each is the CULPRIT while its script is loaded.


@dataclass(frozen=True)
class StackFrame:
    """A frame is a send or a procedure call under way. Frames of the same routine are equal, in every run."""

    script: int | None  # the script whose code is running, or None if that script has been disposed of
    receiver: str | None  # the name of the object, or None in a procedure
    routine: str  # the name of the method or the procedure
    opening: str  # what a report shows before the arguments, such as "(gate doit:"
    closing: str  # and after them, such as ") in script 0 (Main)"
    arguments: tuple[str, ...] = field(default=(), compare=False)  # as they are now; the routine may have changed them
    offset: int | None = field(default=None, compare=False)  # of a byte of the instruction that is running
    location: Location | None = field(default=None, compare=False)

    @property
    def text(self) -> str:
        """This names the frame without its arguments and its line, as in "(gate doit:) in script 0 (Main)"."""
        return self.opening + self.closing

    @property
    def full_text(self) -> str:
        text = " ".join([self.opening, *self.arguments]) + self.closing
        if not self.location:
            return text
        return f"{self.location}: {text}" + (f"; {self.location.caveat}" if self.location.doubt else "")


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


def call_stack(state: GameState, with_lines: bool = False, fault: FaultKind | None = None) -> list[StackFrame]:
    """This function returns the sends and procedure calls that are under way, the innermost first.

    It is meant for a game that is in a kernel call, or has met a `fault`. `with_lines` compiles the frames' sources.
    """
    names = Names(state.scripts)
    frames: list[StackFrame] = []
    inside = state.registers.tolist()  # each saved row holds the caller's registers, so the callee's are one row in
    for saved in state.cpu[state.registers[reg.DEPTH] : 0 : -1].tolist():
        is_undelivered = not frames and fault is FaultKind.NOT_A_SELECTOR  # so no method runs, and the sender is shown
        address = (saved if is_undelivered else inside)[reg.PC] - 1
        if not frames and _is_before_an_instruction(state, fault):
            address += 1
        frame = _frame(names, saved, inside, address)
        frames.append(_with_line(names, frame, address, is_undelivered) if with_lines else frame)
        inside = saved
    return frames


def _is_before_an_instruction(state: GameState, fault: FaultKind | None) -> bool:
    """This function says whether PC is at the instruction that failed, and not past it as usual.

    An instruction that must first load a script is begun again afterwards, so PC is put back for the loading.
    """
    if fault in _STOPPED_BEFORE_AN_INSTRUCTION:
        return True
    if fault in (None, FaultKind.NOT_A_SELECTOR):
        return False
    with suppress(Sci0Error):
        instruction = decode(state.heap.bytes, state.registers[reg.PC])
        return instruction.opcode.name in _LOADS_A_SCRIPT and instruction.operands[0] == state.registers[reg.CULPRIT]
    return False


def _frame(names: Names, saved: list[int], inside: list[int], address: int) -> StackFrame:
    """This function describes a frame, from its own row, its registers and an address in its current instruction."""
    closing = ")"
    if saved[reg.RECEIVER]:
        receiver = names.object_name(inside[reg.SELF]) or ""
        routine = names.selector(saved[reg.SELECTOR])
        opening = f"({names.describe(inside[reg.SELF])} {routine}:"
        if saved[reg.RECEIVER] != inside[reg.SELF]:  # a send to `super`
            closing += f" as {names.object(saved[reg.RECEIVER])}"
    else:
        receiver = None
        routine = names.procedure(saved[reg.SELECTOR])
        opening = f"(<{routine}>" if " " in routine else f"({routine}"  # A description stands apart from the arguments.
    arguments = _arguments(names, inside[reg.PARAMETERS])
    if place := names.script_at(address):
        script, offset = place
        closing += f" in {names.script(script)}"
        return StackFrame(script, receiver, routine, opening, closing, arguments, offset)
    return StackFrame(None, receiver, routine, opening, f"{closing} in a script that is no longer loaded", arguments)


def _arguments(names: Names, parameters: int) -> tuple[str, ...]:
    """This function shows a frame's arguments. They follow their count, which lies at the address `parameters`."""
    with suppress(Sci0Error):
        count = names.heap.word(parameters)
        shown = [names.value(value) for value in names.heap.words(parameters + 2, min(count, _MAX_ARGUMENTS))]
        return (*shown, "...") if count > _MAX_ARGUMENTS else tuple(shown)
    return ()


def _with_line(names: Names, frame: StackFrame, address: int, is_undelivered: bool) -> StackFrame:
    source = names.routine_source(address)
    if source is None or frame.offset is None:
        return frame
    location = source.locate(frame.offset)
    if frame.receiver is None:  # The source also has the name of a local procedure.
        return replace(frame, routine=source.name, opening=f"({source.name}", location=location)
    if source.name != frame.routine and not is_undelivered:
        return frame  # The script was disposed of while it ran, and another has taken its place.
    return replace(frame, location=location)


def stack_report(stack: list[StackFrame]) -> list[str]:
    """This function returns a line for each frame. A run of equal frames, as recursion makes, shows its innermost."""
    runs = [list(run) for _, run in groupby(stack, lambda frame: (frame, frame.location))]
    return [run[0].full_text + (f", {len(run)} times over" if len(run) > 1 else "") for run in runs]


def _failing_line(game: Game, stack: list[StackFrame]) -> list[str]:
    """This function quotes the line of the innermost frame, if that is known exactly."""
    location = stack[0].location if stack else None
    if not location or location.doubt:
        return []
    from sci0.analysis.sources import sources_of

    return ["    " + " ".join(sources_of(game).quote(location).split())[:_MAX_QUOTE_LENGTH]]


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
        stack = call_stack(state, with_lines=True, fault=fault.kind)
        stack_lines = stack_report(stack)
        lines += [f"  {line}" for line in stack_lines[:_MAX_STACK_LINES]]
        lines[1:1] = _failing_line(state.game, stack)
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
