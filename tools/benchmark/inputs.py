"""Games and scenes to time, made afresh from a seed."""

from pathlib import Path
from random import Random

from sci0.files import write_bytes
from sci0.formats.compression import STORED
from sci0.formats.container import Key, build_patch, build_volume
from tools.generators.pictures import random_picture


def write_resources(folder: Path, resources: dict[Key, bytes], method: int = STORED) -> Path:
    table, volume = build_volume(resources, method)
    write_bytes(folder / "resource.map", table)
    write_bytes(folder / "resource.001", volume)
    return folder


def write_volume(folder: Path, pictures: list[bytes], method: int = STORED) -> Path:
    return write_resources(folder, {Key("pic", number): data for number, data in enumerate(pictures)}, method)


def write_loose(folder: Path, pictures: dict[int, bytes]) -> Path:
    for number, data in pictures.items():
        write_bytes(folder / f"pic.{number:03}", build_patch(data, "pic"))
    return folder


def brush_heavy(seed: int) -> list[bytes]:
    return [random_picture(Random(seed + number), 500, brushes=30) for number in range(50)]


def largest_picture(seed: int) -> bytes:
    """About 64 KB, the most that a volume can hold."""
    return next(data for count in range(9400, 0, -200) if len(data := random_picture(Random(seed), count)) < 0xFFF0)


def crowd(cycles: int, actors: int = 20) -> str:
    """Actors that walk to and fro under a window, in the demo game."""
    names = [f"a{number}" for number in range(actors)]
    lines = ["(DrawPic 1 100) (Animate) (NewWindow 60 60 120 260 NULL nwTITLE 15) (SetPort 0)"]
    for number, name in enumerate(names):
        lines += [
            f"(instance {name} of Actor (properties x 20 y {70 + 6 * number} illegalBits 0))",
            f"({name} init: setCycle: Walk)",
        ]
    orders = " ".join(f"({name} setMotion: MoveTo (- 320 ({name} x?)) ({name} y?))" for name in names)
    return "\n".join([*lines, f"(for ((= i 0)) (< i {cycles // 100}) ((++ i)) {orders} (Cycles 100))"])


def long_scene(statements: int) -> str:
    return "(DrawPic 1 100) (Animate)\n" + "".join(
        f'(= v{n % 500} (+ {n % 1000} 1)) (Display "line" dsCOORD {n % 280} {n % 180})\n'
        for n in range(statements // 2)
    )
