"""This package has a game's kernel calls. Each is a thin adapter from 16-bit words to the logic in `sci0.kernel`.

To add a kernel call:

1. Give it its number, by its place in the list in `formats/kernel_names.py`.
2. Write its logic in `sci0.kernel`, where scenes can use it too. A call that touches only the heap needs none there.
3. Write its adapter in the module here that has its subject, and mark it `@call("Name")`. `registry.py` says how the
   adapter's parameters are read. A new module must be imported below.
4. Call it from a script in tests/conformance/source, and record that with `python -m tools.conformance`.
5. If it uses the disk, add it to the list in `host/run_ahead.py`, because a rewind could not take that back.

The adapters check as little as Sierra's interpreter does. They work on a `GameState`, and know nothing of the loop that
calls them. The calls on lists and clones are compiled, and so are in `pmachine/heap_calls.py`.
"""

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
