"""sci0 is Sierra's SCI0 engine for authors. It draws pictures, plays scenes, and runs and tests a game's rooms."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sci0.errors import Sci0Error

if TYPE_CHECKING:
    from sci0.engine import Engine
    from sci0.formats.game import Game
    from sci0.graphics.drawing import draw_pic
    from sci0.graphics.lighting import PaletteSystem

__all__ = ["Engine", "Game", "PaletteSystem", "Sci0Error", "draw_pic"]

_MODULES = {
    "Engine": "engine",
    "Game": "formats.game",
    "PaletteSystem": "graphics.lighting",
    "draw_pic": "graphics.drawing",
}


def __getattr__(name: str) -> Any:
    """This function imports each public name on first use, so that `sci0 --help` does not wait for numpy."""
    if name not in _MODULES:
        raise AttributeError(f"module 'sci0' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"sci0.{_MODULES[name]}"), name)
    return globals()[name]
