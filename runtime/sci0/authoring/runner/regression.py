"""Playing a scene and comparing what it drew with what is kept beside it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import comparison
from sci0.authoring.runner.discovery import expected_file
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.files import file_name, read_bytes
from sci0.formats.expected import IMAGES, Expected, digest, read_expected
from sci0.formats.game import Game
from sci0.formats.images import Frame, png
from sci0.formats.output import Output
from sci0.graphics.planes import EGA, HEIGHT, WIDTH
from sci0.scene.calls.reports import failure_picture
from sci0.scene.snapshot import Snapshot
from sci0.scene.values import Value

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame

_DISPLAYED = "displayed"  # a fifth digest, of the red, green and blue that a lit screen shows


def images_of(snapshot: Snapshot) -> dict[str, Pixels]:
    return {name: getattr(snapshot, name) for name in IMAGES}


def digests_of(snapshot: Snapshot) -> dict[str, str]:
    lit = {_DISPLAYED: snapshot.displayed.rgb()} if snapshot.lit else {}
    return {name: digest(image) for name, image in (images_of(snapshot) | lit).items()}


def stacked_png(images: list[Pixels]) -> bytes:
    return png(Frame(np.concatenate(images), EGA))


def store(folder: Path, expected: Expected, pictures: dict[str, bytes], output: Output | None = None) -> None:
    """If any file is in the way, nothing is written."""
    output = output or Output()
    files = {folder / f"{file_name(label)}.png": data for label, data in pictures.items()}
    files[folder / "expected.json"] = expected.dumps().encode()
    for path in files:
        output.check(path)
    for path, data in files.items():
        output.write(path, data)


@dataclass
class SceneTest:
    """A scene that is no sound test raises Sci0Error. One that is, and does not hold, returns its failures."""

    scene: Path
    game: Game | None = None
    rules: str = "sierra"
    seed: int = 0
    limited: bool = True
    output: Output = field(default_factory=Output)
    on_start: "Callable[[RunningGame], object]" = lambda live: None
    actual: Expected = field(default_factory=Expected)
    _pictures: dict[str, bytes] = field(default_factory=dict)  # stacked, of each snapshot that is not as expected
    _labels: dict[str, str] = field(default_factory=dict)  # by their lower case: Windows keeps one file for x and X
    _assertions: int = 0

    @property
    def folder(self) -> Path:
        return expected_file(self.scene).parent

    def _note_snapshot(self, wanted: Expected, snapshot: Snapshot) -> None:
        label = snapshot.label
        if earlier := self._labels.get(label.casefold()):
            alike = "is used twice" if earlier == label else f"differs from {earlier!r} only in case"
            raise Sci0Error(f"the label {label!r} {alike}; give each snapshot its own")
        self._labels[label.casefold()] = label
        digests = self.actual.snapshots[label] = digests_of(snapshot)
        if digests != wanted.snapshots.get(label):
            self._pictures[label] = stacked_png(list(images_of(snapshot).values()))

    def _note_assertion(self, condition: Value) -> None:
        if isinstance(condition, str):
            raise Sci0Error('a string is always true, so this cannot fail; write (Assert CONDITION "why")')
        self._assertions += 1

    def _play(self, wanted: Expected, images: Path | None) -> list[str]:
        """Returns what stopped the scene, if that was a failed Assert or the game's own fault."""
        engine = Engine.from_file(
            self.scene,
            self.game,
            rules=self.rules,
            seed=self.seed,
            limited=self.limited,
            on_log=self.actual.log.append,
            on_snapshot=partial(self._note_snapshot, wanted),
        )
        engine.stage.on_assert, engine.stage.on_start = self._note_assertion, self.on_start
        try:
            engine.run()
        except Sci0Error as error:
            if error.exit_code != 1:
                raise
            report = error.report().removeprefix("sci0: ")
            if images is None:
                return [report]
            picture = png(failure_picture(engine.stage, error), scale=2)
            return [f"{report}\n{self._write(images / f'{file_name(self.scene.stem)}.failed.png', picture)}"]
        if not self._assertions and self.actual == Expected():
            raise Sci0Error(f"{self.scene}: this scene checks nothing: it ran no Assert, Log or Snapshot")
        return []

    def update(self, images: Path | None = None) -> list[str]:
        """Keep what the scene draws now. Returns the failures, and with any keeps nothing."""
        failures = self._play(Expected(), images)
        if not failures:
            store(self.folder, self.actual, self._pictures, self.output)
        return failures

    def run(self, differences: Path) -> list[str]:
        """Returns the failures. Their images go into `differences`."""
        file = expected_file(self.scene)
        expected = read_expected(file) if file.exists() else Expected()
        if stopped := self._play(expected, differences):
            return stopped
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
                failures.append(
                    f"snapshot {label!r} differs on {', '.join(wrong)}; {self._show(label, wrong, differences)}"
                )
        for number, (wanted, got) in enumerate(zip_longest(expected.log, self.actual.log), 1):
            if wanted != got:
                return [*failures, f"Log line {number} is {got or 'missing'}, and should be {wanted or 'absent'}"]
        return failures

    def _show(self, label: str, wrong: list[str], folder: Path) -> str:
        """Write the image of a difference, and say where it is."""
        kept = self.folder / f"{file_name(label)}.png"
        before, after = _unstack(read_bytes(kept)) if kept.is_file() else {}, _unstack(self._pictures[label])
        names = [name for name in wrong if name in IMAGES] or ["screen"]
        rows = [(name, before.get(name), after[name]) for name in names]
        scene = self.scene.stem.replace(".", "..")  # or a.b with "c" would meet a with "b.c"
        image = folder / f"{file_name(f'{scene}.{label}')}.diff.png"
        return self._write(image, png(comparison(rows, "expected", "drawn")))

    def _write(self, image: Path, data: bytes) -> str:
        try:
            self.output.write(image, data)
        except Sci0Error as error:
            return f"no image: {error}"
        return f"see {image}"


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
