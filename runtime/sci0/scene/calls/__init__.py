"""The calls that scenes can make, one module a topic."""

from sci0.scene.calls import (
    actors,
    dialogs,
    events,
    flow,
    game,
    graph,
    lighting,
    pictures,
    reports,
    sound,
    text,
    windows,
)
from sci0.scene.calls.registry import LIBRARY

__all__ = [
    "LIBRARY",
    "actors",
    "dialogs",
    "events",
    "flow",
    "game",
    "graph",
    "lighting",
    "pictures",
    "reports",
    "sound",
    "text",
    "windows",
]
