"""What the recorder reads from the base game: the interpreter, its drivers, and the system classes."""

import hashlib
import struct
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.container import Key, parse_map
from sci0.formats.game import Game
from sci0.formats.resource import Resource
from sci0.formats.vocab import Vocab, parse_kernel_names, parse_selectors
from tools.recorder.addresses import PROGRAM_MD5

_CLASS_BLOCK = 6


@dataclass
class Base:
    path: Path

    @cached_property
    def _game(self) -> Game:
        return Game(self.path, allow_empty=True)

    @cached_property
    def program(self) -> bytes:
        program = self._game.file("SCIV.EXE", bytes)
        if hashlib.md5(program).hexdigest() != PROGRAM_MD5:
            raise Sci0Error(f"{self.path}: this SCIV.EXE is not the unpacked 0.000.685 that docs/fidelity.md names")
        return program

    @cached_property
    def drivers(self) -> dict[str, bytes]:
        return {name: self._game.file(name, bytes) for name in ("ADL.DRV", "IBMKBD.DRV")}

    @cached_property
    def resources(self) -> dict[Key, bytes]:
        """From the volumes alone: the folder's loose files are those of a later build."""
        game = self._game
        places = game.file("resource.map", parse_map)
        return {
            key: Resource(key, game.file_path(f"resource.{place.volume:03}"), place.offset).read()
            for key, place in places.items()
        }

    @cached_property
    def selectors(self) -> dict[str, int]:
        names = parse_selectors(self.resources[Key("vocab", Vocab.SELECTORS)])
        return {name: number for number, name in reversed(list(enumerate(names)))}

    @cached_property
    def kernel_names(self) -> list[str]:
        return parse_kernel_names(self.resources[Key("vocab", Vocab.KERNEL_NAMES)])

    @cached_property
    def classes(self) -> dict[str, dict[int, int]]:
        """Each class's default values by selector, in the order of its slots."""
        classes = {}
        for data in (data for key, data in self.resources.items() if key.kind == "script"):
            at = 0
            while data[at]:
                kind, size = struct.unpack_from("<HH", data, at)
                if kind == _CLASS_BLOCK:
                    count = data[at + 10]
                    slots = struct.unpack_from(f"<{2 * count}H", data, at + 12)
                    name = data[slots[3] : data.index(0, slots[3])].decode("cp437")
                    classes[name] = dict(zip(slots[count:], slots[:count], strict=True))
                at += size
        return classes
