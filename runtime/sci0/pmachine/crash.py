"""Where the interpreter says "Oops!", saying why."""

from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING

from sci0.errors import Sci0Error, printable
from sci0.kernel.faults import Fault
from sci0.pmachine import registers as r
from sci0.pmachine.conventions import current_room
from sci0.pmachine.heap import OutOfHeap
from sci0.pmachine.memory import CLASS_TABLE, STACK_BYTES
from sci0.pmachine.names import Names
from sci0.pmachine.objects import INFO, IS_CLONE, MARK
from sci0.pmachine.scripts import BadExport
from sci0.pmachine.usage import DAMAGED, blocks, usage

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine

_MOST_SENDS, _MOST_USES = 24, 16


class Crash(Fault):
    """The end of a game. The message has the tick, the room and the cause; `excerpt` has the sends and the heap."""

    cause = ""
    tick = 0


def fault_of(machine: "Machine", stop: int) -> Fault:
    """The cause of a stop that ends the game. Each begins with the interpreter's own words, where it has any."""
    names, culprit, detail = Names(machine.scripts), machine.registers[r.CULPRIT], machine.registers[r.DETAIL]
    match stop:
        case r.NOT_A_SELECTOR:
            return Fault(f"'{names.selector(detail)}' is not a selector for {names.object(culprit)}")
        case r.NOT_AN_OBJECT:
            use = "it is passed to the kernel" if detail < 0 else f"it is sent {names.selector(detail)}:"
            return Fault(f"Not an object: ${culprit:x}{_what_it_was(names, culprit)}, but {use}")
        case r.BAD_EXPORT:
            return BadExport(culprit, detail)
        case r.NEEDS_CLASS:
            script = machine.heap.word(machine.heap.word(CLASS_TABLE) + 4 * culprit + 2)
            return Fault(f"Can't load class {culprit}: {names.script(script)} should hold it; recompile all scripts")
        case r.BAD_OPCODE:
            return Fault(f"Bad opcode: ${culprit:x}; the script is damaged, or was disposed of while it ran")
        case r.BAD_KERNEL_CALL:
            return Fault(f"Kernel entry # too large: {culprit}; this interpreter has no such call")
        case r.DIVIDED_BY_ZERO:
            return Fault("Attempt to divide by zero")
        case r.DIVIDE_OVERFLOW:
            return Fault("Divide overflow: -32768 divided by -1 does not fit in a word")
        case r.STACK_OVERFLOW:
            return Fault(f"Stack overflow: sends, arguments and temporaries need more than its {STACK_BYTES:,} bytes")
        case r.NO_ROOM_FOR_CLONE:
            return OutOfHeap(detail, f"a copy of {names.object(culprit)}")
        case r.NO_ROOM_FOR_LIST:
            return OutOfHeap(detail, "a list")
    return Fault("A script loops for ever: it never waits, and never asks for an event or the time")


def _what_it_was(names: Names, address: int) -> str:
    if not address:
        return " is null"
    with suppress(Sci0Error):
        if any(address == known for known, _ in names.objects()):
            return " was an object until something overwrote it, such as a string too long for its buffer"
        if not names.object(address).startswith("$") and address + MARK > 0:
            kind = "copy of " if names.heap.word(address + INFO) & IS_CLONE else ""
            return f" is the disposed {kind}{names.object(address)}"
    return " is a plain number"


def sends(machine: "Machine") -> list[str]:
    """The sends and calls under way, the innermost first."""
    names, depth = Names(machine.scripts), machine.registers[r.DEPTH]
    rows = machine.cpu[depth:0:-1].tolist()
    lines = []
    for row, within in zip(rows, [machine.registers.tolist(), *rows], strict=False):
        if row[r.RECEIVER]:
            inherited = "" if row[r.RECEIVER] == within[r.SELF] else f" as {names.object(row[r.RECEIVER])}"
            what = f"({names.describe(within[r.SELF])} {names.selector(row[r.SELECTOR])}:){inherited}"
        else:
            what = f"({names.procedure(row[r.SELECTOR])})"
        place = names.script_at(within[r.PC])
        lines.append(f"{what} in {names.script(place[0]) if place else 'a script that is no longer loaded'}")
    runs = [(line, len(list(run))) for line, run in groupby(lines)]
    return [line if count == 1 else f"{line}, {count} times over" for line, count in runs]


def heap_report(machine: "Machine") -> list[str]:
    heap, uses = machine.heap, usage(Names(machine.scripts))
    if len(uses) > _MOST_USES:
        rest = uses[_MOST_USES - 1 :]
        uses[_MOST_USES - 1 :] = [(f"{len(rest)} smaller things", sum(size for _, size in rest))]
    heading = f"The heap has {heap.free_bytes():,} bytes free, at most {heap.largest_block():,} in one block. It holds:"
    return [heading, *(f"  {size:6,}  {purpose}" for purpose, size in uses)]


def explain(machine: "Machine", error: Sci0Error) -> Crash:
    """A damaged resource stays bad input, with its exit code."""
    names, lines, room = Names(machine.scripts), [], None
    with suppress(Sci0Error):  # what a damaged heap lets us find out
        room = current_room(names)
        stack = sends(machine)
        lines += [f"  {line}" for line in stack[:_MOST_SENDS]]
        lines += [f"  and {len(stack) - _MOST_SENDS} more"] if len(stack) > _MOST_SENDS else []
        if isinstance(error, OutOfHeap):
            lines += heap_report(machine)
        *whole, last = blocks(names)
        if last.purpose == DAMAGED and whole:
            lines.append(f"The heap is damaged: something wrote past the end of a block of {whole[-1].purpose}.")
    tick = machine.kernel.clock.ticks
    where = f"tick {tick}" if not room else f"tick {tick}, room {room}"
    if room and (name := machine.game.name("script", room)):
        where += f" ({name})"
    crash = Crash(f"{where}: {error}")
    crash.cause, crash.tick, crash.exit_code = str(error), tick, error.exit_code
    crash.excerpt = "\n".join(map(printable, lines))
    return crash
