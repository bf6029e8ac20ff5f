"""These are the calls that scenes can make, with one module for each topic.

To add a call, write an annotated function in one of them and mark it with `@call("Name")`. Its annotations become its
argument checks and its usage message. Then describe it in docs/scene-library.md.
"""

# Importing a module puts its calls in the library.
from sci0.scene.calls import actors, dialogs, events, flow, game, lighting, pictures, reports, sound, windows  # noqa: F401
from sci0.scene.calls.registry import LIBRARY

__all__ = ["LIBRARY"]
