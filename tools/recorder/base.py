"""What the recorder reads from the base game: its selectors' numbers and its classes' slots."""

import struct
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.container import Key, parse_map
from sci0.formats.game import Game, Resource

PROGRAM_FILES = ("SCIV.EXE", "IBMKBD.DRV", "STD.DRV")
_SELECTOR_NAMES = Key("vocab", 997)
_CLASS_BLOCK = 6


@dataclass
class Base:
    path: Path

    @cached_property
    def resources(self) -> dict[Key, bytes]:
        """From the volumes alone: the folder's loose files are those of a later build."""
        game = Game(self.path)
        for name in PROGRAM_FILES:
            if not game.has_file(name):
                raise Sci0Error(f"{self.path} has no {name}, which the recorder needs")
        places = game.file("resource.map", parse_map)
        return {
            key: Resource(key, game.file_path(f"resource.{place.volume:03}"), place.offset).read()
            for key, place in places.items()
        }

    @cached_property
    def selectors(self) -> dict[str, int]:
        data = self.resources[_SELECTOR_NAMES]
        count = struct.unpack_from("<H", data)[0] + 1
        names = [data[at + 2 : at + 2 + data[at]].decode("cp437") for at in struct.unpack_from(f"<{count}H", data, 2)]
        return {name: number for number, name in reversed(list(enumerate(names)))}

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
