"""The calls that scenes can make, one module a topic."""

from sci0.scene.calls import (
    actors,
    dialogs,
    flow,
    game,
    graph,
    input,
    lighting,
    pictures,
    playing,
    reach,
    reports,
    text,
    windows,
)
from sci0.scene.calls.registry import LIBRARY

__all__ = [
    "LIBRARY",
    "actors",
    "dialogs",
    "flow",
    "game",
    "graph",
    "input",
    "lighting",
    "pictures",
    "playing",
    "reach",
    "reports",
    "text",
    "windows",
]
