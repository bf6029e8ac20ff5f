"""This module reads the folder that `--base` names: Sierra's interpreter, its drivers, and the system classes."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from tools.recorder.addresses import PROGRAM_MD5


@dataclass
class Base:
    """The base is a template game that comes with SCIV.EXE. Each part is read when it is first needed."""

    path: Path

    @cached_property
    def _game(self) -> Game:
        return Game(self.path, allow_empty=True)

    @cached_property
    def program(self) -> bytes:
        program = self._game.file("SCIV.EXE", bytes)
        if hashlib.md5(program).hexdigest() != PROGRAM_MD5:
            raise Sci0Error(f"{self.path}: this SCIV.EXE is not the unpacked 0.000.685, whose MD5 is {PROGRAM_MD5}")
        return program

    @cached_property
    def drivers(self) -> dict[str, bytes]:
        return {name: self._game.file(name, bytes) for name in ("ADL.DRV", "EGA320.DRV", "IBMKBD.DRV")}

    @cached_property
    def resources(self) -> dict[Key, bytes]:
        """These come from the volumes alone, because the folder's patch files are those of a later build."""
        return {key: resource.read() for key, resource in self._game.packed_resources.items()}
