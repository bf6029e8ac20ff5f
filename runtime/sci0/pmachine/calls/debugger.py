"""The calls that open the interpreter's debugger. What its windows would show goes to the log, and the game runs on."""

import logging
from collections.abc import Iterable

from sci0.formats.words import word
from sci0.pmachine.calls.registry import HEAVY, Unsigned, call
from sci0.pmachine.crash import call_stack, heap_report, stack_report
from sci0.pmachine.names import Names
from sci0.pmachine.state import GameState


def _say(call_name: str, parts: Iterable[str]) -> None:
    logging.getLogger("sci0").warning("%s: %s", call_name, "; ".join(" ".join(part.split()) for part in parts))


@call("SetDebug", cost=HEAVY)
def set_debug(state: GameState, result: int | None = None) -> int | None:
    _say("SetDebug", ["Sierra's debugger would open here", *stack_report(call_stack(state))[:1]])
    return result


@call("InspectObj", cost=HEAVY)
def inspect_obj(state: GameState, address: Unsigned) -> None:
    names = Names(state.scripts)
    properties = names.properties(address) if names.is_object(address) else {}
    _say("InspectObj", [names.object(address), *(f"{n} {word(state.heap.word(at))}" for n, at in properties.items())])


@call("ShowSends", cost=HEAVY)
def show_sends(state: GameState) -> None:
    _say("ShowSends", stack_report(call_stack(state)))


@call("ShowObjs", cost=HEAVY)
def show_objs(state: GameState) -> None:
    _say("ShowObjs", heap_report(state))


@call("ShowFree", cost=HEAVY)
def show_free(state: GameState) -> None:
    _say("ShowFree", (f"{size:,} bytes at ${block:04x}" for block, size in state.heap.free_blocks()))


@call("Profiler")
def profiler(state: GameState) -> None:
    _say("Profiler", ["this interpreter was built without one"])
