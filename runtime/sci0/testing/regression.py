"""Playing a scene and comparing what it drew with what is kept beside it."""

import io
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import numpy as np

from sci0.arrays import Pixels
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.files import file_name, read_bytes, write_bytes
from sci0.formats.expected import IMAGES, Expected, digest, read_expected
from sci0.formats.game import Game
from sci0.formats.images import Frame, png, save_png
from sci0.graphics.planes import EGA, HEIGHT, WIDTH
from sci0.rooms.canvas import comparison
from sci0.scene.machine import SceneFailed
from sci0.scene.snapshot import Snapshot

_DISPLAYED = "displayed"  # a fifth digest, of the red, green and blue that a lit screen shows


def find_scenes(paths: tuple[Path, ...]) -> list[Path]:
    scenes: list[Path] = []
    for path in paths:
        found = sorted(path.rglob("*.[sS][cC][eE][nN][eE]")) if path.is_dir() else [path]
        if not found:
            raise Sci0Error(f"{path}: there are no .scene files in this folder")
        scenes += found
    return list(dict.fromkeys(scenes))


def images_of(snapshot: Snapshot) -> dict[str, Pixels]:
    return {name: getattr(snapshot, name) for name in IMAGES}


def digests_of(snapshot: Snapshot) -> dict[str, str]:
    lit = {_DISPLAYED: snapshot.displayed.rgb()} if snapshot.lit else {}
    return {name: digest(image) for name, image in (images_of(snapshot) | lit).items()}


def stacked_png(images: list[Pixels]) -> bytes:
    return png(Frame(np.concatenate(images), EGA))


def store(folder: Path, expected: Expected, pictures: dict[str, bytes]) -> None:
    for label, data in pictures.items():
        write_bytes(folder / f"{file_name(label)}.png", data)
    write_bytes(folder / "expected.json", expected.dumps().encode())


@dataclass
class SceneTest:
    scene: Path
    game: Game | None = None
    rules: str = "sierra"
    seed: int = 0
    limited: bool = True
    actual: Expected = field(default_factory=Expected)

    @property
    def folder(self) -> Path:
        return self.scene.with_suffix("")

    def _play(self, wanted: Expected) -> dict[str, bytes]:
        """Returns the stacked image of each snapshot that is not as `wanted`."""
        pictures: dict[str, bytes] = {}

        def note(snapshot: Snapshot) -> None:
            digests = self.actual.snapshots[snapshot.label] = digests_of(snapshot)
            if digests != wanted.snapshots.get(snapshot.label):
                pictures[snapshot.label] = stacked_png(list(images_of(snapshot).values()))

        options = {"rules": self.rules, "seed": self.seed, "limited": self.limited}
        Engine.from_file(self.scene, self.game, on_log=self.actual.log.append, on_snapshot=note, **options).run()
        return pictures

    def update(self) -> list[str]:
        """Keep what the scene draws now. Returns the failures, and with any keeps nothing."""
        try:
            pictures = self._play(Expected())
        except SceneFailed as failure:
            return [str(failure)]
        store(self.folder, self.actual, pictures)
        return []

    def run(self, differences: Path) -> list[str]:
        """Returns the failures. An image of each wrong snapshot goes into `differences`."""
        file = self.folder / "expected.json"
        expected = read_expected(file) if file.exists() else Expected()
        try:
            pictures = self._play(expected)
        except SceneFailed as failure:
            return [str(failure)]
        if not file.exists() and self.actual != expected:
            return [f"{file} is missing; --update writes it"]
        failures = [
            f"snapshot {label!r} was not taken" for label in expected.snapshots if label not in self.actual.snapshots
        ]
        for label, digests in self.actual.snapshots.items():
            if label not in expected.snapshots:
                failures.append(f"snapshot {label!r} is new; --update keeps it")
            elif wrong := [
                name for name in (*IMAGES, _DISPLAYED) if digests.get(name) != expected.snapshots[label].get(name)
            ]:
                image = differences / f"{file_name(self.scene.stem)}.{file_name(label)}.diff.png"
                save_png(image, self._comparison(label, pictures[label], wrong))
                failures.append(f"snapshot {label!r} differs on {', '.join(wrong)}; see {image}")
        for number, (wanted, got) in enumerate(zip_longest(expected.log, self.actual.log), 1):
            if wanted != got:
                return [*failures, f"Log line {number} is {got or 'missing'}, and should be {wanted or 'absent'}"]
        return failures

    def _comparison(self, label: str, actual: bytes, wrong: list[str]) -> Pixels:
        kept = self.folder / f"{file_name(label)}.png"
        before, after = _unstack(read_bytes(kept)) if kept.is_file() else {}, _unstack(actual)
        names = [name for name in wrong if name in IMAGES] or ["screen"]
        return comparison([(name, before.get(name), after[name]) for name in names], "expected", "drawn")


def _unstack(data: bytes) -> dict[str, Pixels]:
    """Nothing, if this is not a stacked image."""
    from PIL import PngImagePlugin

    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(data))
        if image.mode != "P" or image.size != (WIDTH, HEIGHT * len(IMAGES)):
            return {}
        return dict(zip(IMAGES, np.array(image, np.uint8).reshape(-1, HEIGHT, WIDTH) & 15, strict=True))
    except (OSError, SyntaxError, ValueError):
        return {}
