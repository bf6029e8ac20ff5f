"""This module holds what every part of the benchmark is given."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sci0.formats.game import Game
from tools.recorder.base import Base


@dataclass
class Bench:
    """A Bench holds the game to measure, a scratch folder, and the benchmark's options, which `--help` explains."""

    game: Game
    base: Base | None
    scratch: Path
    room: int
    keys: str
    visits: Path | None
    opening: Path | None
    original: Path | None
    npm: Path | None
    earlier: Path | None
    minutes: float
    seed: int

    @property
    def out(self) -> Path:
        """Commands that are timed write their output in this folder."""
        return self.scratch / "out"

    @cached_property
    def pictures(self) -> dict[int, bytes]:
        return {number: self.game.read("pic", number) for number in self.game.numbers("pic")}

    def without_cache(self, variable: str) -> list[object]:
        """With these words before it, a command gets a new, empty folder in this variable each time that it is run."""
        return ["sh", "-c", f'export {variable}=$(mktemp -d -p "$0") && exec "$@"', self.scratch]

    def copy_of_game(self, name: str) -> Path:
        """This method returns a copy of the game's folder that can be edited, even if the game is read-only."""
        copy = shutil.copytree(self.game.path, self.scratch / name, copy_function=shutil.copyfile)
        copy.chmod(0o755)
        return copy
