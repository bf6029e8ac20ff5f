"""The calls that scenes can make, one module a topic."""

from sci0.scene.library import actors, dialogs, flow, graph, lighting, pictures, player, text, windows
from sci0.scene.library.registry import LIBRARY

__all__ = ["LIBRARY", "actors", "dialogs", "flow", "graph", "lighting", "pictures", "player", "text", "windows"]
