"""This package runs a game's compiled scripts, as the "p-machine" of Sierra's interpreter does.

Read it from the bottom up:

- `memory`, `lists`, `objects` and `registers` lay out the interpreter's data, and `heap` gives Python access to it.
- `hunk` keeps account of the memory outside the heap, and `scripts` loads scripts from there onto the heap.
- `interpreter` runs instructions, with `heap_calls` for the kernel calls on lists and clones.
- `records`, `menus` and `sounds` let the kernel read and write what lies on the heap.
- `state` gathers all of that, and `calls` has an adapter for each kernel call. A new kernel call starts there.
- `machine` is the loop round the interpreter, and what the rest of sci0 uses.
- `saves`, `disk`, `checkpoints`, `hooks`, `watching`, `crash`, `names` and `usage` save, rewind and inspect a game.

A comment on a quirk of Sierra's interpreter names its evidence in square brackets. [conformance memory: Clone] is the
line "Clone" of tests/conformance/memory/notes.txt, which that interpreter wrote as it ran tests/conformance/source.
"crashes" and "resource_sizes" in place of "memory" mean the JSON files of those names in tests/conformance.
"""
