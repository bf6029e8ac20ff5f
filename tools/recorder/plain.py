"""Making a game of a plain scene."""

from sci0.formats.container import Key, build_volume
from sci0.formats.game import Game
from sci0.scene.reader import Source
from tools.recorder.base import Base
from tools.recorder.compiler import Compiler, Request

__all__ = ["Request", "game_for"]


def game_for(source: Source, game: Game, base: Base) -> dict[str, bytes]:
    """The files of a game that plays the scene, with the base game's classes and this one's art."""
    art = {key: each.read() for key, each in game.resources.items() if key.kind in ("view", "pic", "text", "font")}
    table, volume = build_volume(base.resources | art | {Key("script", 0): Compiler(base, source).compile()})
    return {"resource.map": table, "resource.001": volume}
