"""A game's kernel calls: thin adapters from 16-bit words to the kernel, as lax as Sierra's are."""

from sci0.pmachine.calls import (
    cast,
    debugger,
    dialogs,
    events,
    files,
    memory,
    menus,
    numbers,
    parser,
    pictures,
    sound,
    strings,
)
from sci0.pmachine.calls.registry import CALLS

__all__ = [
    "CALLS",
    "cast",
    "debugger",
    "dialogs",
    "events",
    "files",
    "memory",
    "menus",
    "numbers",
    "parser",
    "pictures",
    "sound",
    "strings",
]
