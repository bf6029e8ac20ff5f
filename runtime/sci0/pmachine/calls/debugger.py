"""These kernel calls open Sierra's debugger. Here, what it would show goes to the log, and the game runs on."""

import logging
from collections.abc import Iterable

from sci0.formats.words import word
from sci0.pmachine.calls.registry import HEAVY, Unsigned, call
from sci0.pmachine.crash import call_stack, heap_report, stack_report
from sci0.pmachine.names import Names
from sci0.pmachine.state import GameState


def _report(call_name: str, parts: Iterable[str]) -> None:
    """This function logs the parts as one line."""
    logging.getLogger("sci0").warning("%s: %s", call_name, "; ".join(" ".join(part.split()) for part in parts))


@call("SetDebug", cost=HEAVY)
def set_debug(state: GameState, result: int | None = None) -> int | None:
    """This call logs where Sierra's debugger would open. The argument, if there is one, is also the result."""
    _report("SetDebug", ["Sierra's debugger would open here", *stack_report(call_stack(state, with_lines=True))[:1]])
    return result


@call("InspectObj", cost=HEAVY)
def inspect_obj(state: GameState, address: Unsigned) -> None:
    names = Names(state.scripts)
    properties = names.properties(address) if names.is_object(address) else {}
    values = [f"{name} {word(state.heap.word(place))}" for name, place in properties.items()]
    _report("InspectObj", [names.object(address), *values])


@call("ShowSends", cost=HEAVY)
def show_sends(state: GameState) -> None:
    _report("ShowSends", stack_report(call_stack(state, with_lines=True)))


@call("ShowObjs", cost=HEAVY)
def show_objs(state: GameState) -> None:
    _report("ShowObjs", heap_report(state))


@call("ShowFree", cost=HEAVY)
def show_free(state: GameState) -> None:
    _report("ShowFree", (f"{size:,} bytes at ${block:04x}" for block, size in state.heap.free_blocks()))


@call("Profiler")
def profiler(state: GameState) -> None:
    _report("Profiler", ["this version of the interpreter has no profiler"])
