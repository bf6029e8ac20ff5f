"""The calls that open the interpreter's debugger. What its windows would show goes to the log, and the game runs on."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sci0.formats.words import word
from sci0.pmachine.calls.registry import HEAVY, Unsigned, call
from sci0.pmachine.crash import heap_report, sends
from sci0.pmachine.names import Names

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


def _say(call_name: str, parts: Iterable[str]) -> None:
    logging.getLogger("sci0").warning("%s: %s", call_name, "; ".join(" ".join(part.split()) for part in parts))


@call("SetDebug", cost=HEAVY)
def set_debug(machine: "Machine", result: int | None = None) -> int | None:
    _say("SetDebug", ["Sierra's debugger would open here", *sends(machine)[:1]])
    return result


@call("InspectObj", cost=HEAVY)
def inspect_obj(machine: "Machine", address: Unsigned) -> None:
    names = Names(machine.scripts)
    properties = names.properties(address) if names.is_object(address) else {}
    _say("InspectObj", [names.object(address), *(f"{n} {word(machine.heap.word(at))}" for n, at in properties.items())])


@call("ShowSends", cost=HEAVY)
def show_sends(machine: "Machine") -> None:
    _say("ShowSends", sends(machine))


@call("ShowObjs", cost=HEAVY)
def show_objs(machine: "Machine") -> None:
    _say("ShowObjs", heap_report(machine))


@call("ShowFree", cost=HEAVY)
def show_free(machine: "Machine") -> None:
    _say("ShowFree", (f"{size:,} bytes at ${block:04x}" for block, size in machine.heap.free_blocks()))


@call("Profiler")
def profiler(machine: "Machine") -> None:
    _say("Profiler", ["this interpreter was built without one"])
