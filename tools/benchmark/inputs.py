"""This module makes the games and scenes that the benchmark times. A seed always gives the same ones."""

from pathlib import Path
from random import Random

from sci0.files import write_bytes
from sci0.formats.compression import STORED
from sci0.formats.container import Key, build_patch, build_volume
from tools.generators.pictures import random_picture

_LARGEST_RESOURCE = 0xFFF0  # bytes; a volume gives a resource's size in 16 bits, with room for its header
_CYCLES_A_CROSSING = 100  # An actor of the crowd turns round after this many cycles.


def write_resources(folder: Path, resources: dict[Key, bytes], method: int = STORED) -> Path:
    """This function writes a game that has these resources in one volume, and returns its folder."""
    table, volume = build_volume(resources, method)
    write_bytes(folder / "resource.map", table)
    write_bytes(folder / "resource.001", volume)
    return folder


def write_volume(folder: Path, pictures: list[bytes], method: int = STORED) -> Path:
    """This function writes a game that has these pictures, numbered from 0, in one volume."""
    return write_resources(folder, {Key("pic", number): data for number, data in enumerate(pictures)}, method)


def write_loose(folder: Path, pictures: dict[int, bytes]) -> Path:
    """This function writes a game that has these pictures as patch files."""
    for number, data in pictures.items():
        write_bytes(folder / f"pic.{number:03}", build_patch(data, "pic"))
    return folder


def brush_heavy(seed: int) -> list[bytes]:
    """This function returns 50 pictures, most of whose commands are brush plots."""
    return [random_picture(Random(seed + number), 500, brushes=30) for number in range(50)]


def largest_picture(seed: int) -> bytes:
    """This function returns a picture of about 64 KB, which is the most that a volume can hold."""
    shrinking = (random_picture(Random(seed), commands) for commands in range(9400, 0, -200))
    return next(picture for picture in shrinking if len(picture) < _LARGEST_RESOURCE)


def crowd(cycles: int, actors: int = 20) -> str:
    """This function returns a scene for the demo game, in which actors walk to and fro under a window."""
    names = [f"a{number}" for number in range(actors)]
    lines = ["(DrawPic 1 100) (Animate) (NewWindow 60 60 120 260 NULL nwTITLE 15) (SetPort 0)"]
    for number, name in enumerate(names):
        lines += [
            f"(instance {name} of Actor (properties x 20 y {70 + 6 * number} illegalBits 0))",
            f"({name} init: setCycle: Walk)",
        ]
    walks = " ".join(f"({name} setMotion: MoveTo (- 320 ({name} x?)) ({name} y?))" for name in names)
    crossings = cycles // _CYCLES_A_CROSSING
    lines.append(f"(for ((= i 0)) (< i {crossings}) ((++ i)) {walks} (Cycles {_CYCLES_A_CROSSING}))")
    return "\n".join(lines)


def long_scene(statements: int) -> str:
    """This function returns a scene with that many statements and no loop, to time the scene compiler."""
    return "(DrawPic 1 100) (Animate)\n" + "".join(
        f'(= v{line % 500} (+ {line % 1000} 1)) (Display "line" dsCOORD {line % 280} {line % 180})\n'
        for line in range(statements // 2)
    )
