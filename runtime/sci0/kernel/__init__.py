"""This package has the logic of Sierra's kernel calls, written once for games and scenes alike.

`kernel.Kernel` holds the state. `graph` draws through ports, and `text`, `windows`, `controls`, `display`, `operations`
and `menus` build on it. `animate`, `sprite`, `motion` and `transitions` serve the cast. `events`, `clock`,
`arithmetic`, `strings`, `parser` and `sound` need no screen.

Nothing here knows how a script stores its objects or passes its arguments: `objects` has the protocols that the kernel
relies on. So a new kernel call has its logic here, in the module of its subject, and a thin adapter for each caller:
in `pmachine/calls` for games, and in `scene/calls` for scenes. The docstring of `pmachine/calls` lists the steps.

A comment such as (probe/shake) names the scene in tests/recordings that shows a quirk on Sierra's interpreter.
"""
