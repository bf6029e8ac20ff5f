"""This module reads a game's `sci0.toml`."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sci0.errors import Sci0Error, blame
from sci0.files import read_text
from sci0.formats.game import Game

SETTINGS_FILE = "sci0.toml"


@dataclass(frozen=True)
class Settings:
    """Settings hold what a game's `sci0.toml` says. `path` is where that file is, or would be."""

    path: Path
    ignore: dict[str, Any] = field(default_factory=dict)  # The checks validate this, since they know the rules.
    start: Path | None = None  # This scene plays the game's opening for the room tester.


def settings_of(game: Game) -> Settings:
    """This function reads a game's settings. A game that has no `sci0.toml` gets the defaults."""
    if not game.has_file(SETTINGS_FILE):
        return Settings(game.path / SETTINGS_FILE)
    path = game.file_path(SETTINGS_FILE)
    text = read_text(path)
    with blame(path):
        try:
            sections = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise Sci0Error(str(error)) from None
        all_are_tables = all(isinstance(section, dict) for section in sections.values())
        if set(sections) - {"ignore", "room"} or not all_are_tables:
            raise Sci0Error("the only sections are [ignore] and [room]")
        room = sections.get("room", {})
        if set(room) - {"start"} or not all(isinstance(name, str) and name.isprintable() for name in room.values()):
            raise Sci0Error('all that [room] takes is a file\'s name, as in start = "tests/opening.scene"')
    start = game.path / room["start"].replace("\\", "/") if room.get("start") else None
    return Settings(path, sections.get("ignore", {}), start)
