"""A SceneTest plays one scene, and compares what it logged and drew with the results that are kept beside it."""

import io
from collections import deque
from collections.abc import Callable, Iterator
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
from sci0.scene.stage import Snapshot
from sci0.scene.values import Value

if TYPE_CHECKING:
    from sci0.driver.running_game import RunningGame

_DISPLAYED = "displayed"  # the name of a fifth digest, of the red, green and blue that a lit screen shows


def images_of(snapshot: Snapshot) -> dict[str, Pixels]:
    return {name: getattr(snapshot, name) for name in IMAGES}


def digests_of(snapshot: Snapshot, digest: Callable[[Pixels], str] = digest) -> dict[str, str]:
    images = images_of(snapshot)
    if snapshot.lit:
        images[_DISPLAYED] = snapshot.displayed.rgb()
    return {name: digest(image) for name, image in images.items()}


def stacked_png(images: list[Pixels]) -> bytes:
    """This function returns a snapshot as one PNG for people to look at, with the three planes below the screen."""
    return png(Frame(np.concatenate(images), EGA))


def _unstack(data: bytes) -> dict[str, Pixels]:
    """This returns the images in a stacked PNG, or none if the file is something else."""
    from PIL import PngImagePlugin

    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(data))
        if image.mode != "P" or image.size != (WIDTH, HEIGHT * len(IMAGES)):
            return {}
        return dict(zip(IMAGES, np.array(image, np.uint8).reshape(-1, HEIGHT, WIDTH) % len(EGA), strict=True))
    except (OSError, SyntaxError, ValueError):
        return {}


def store(folder: Path, expected: Expected, pictures: dict[str, bytes], output: Output | None = None) -> None:
    """This writes `expected.json` and a PNG for each label. If any file is in the way, it writes nothing."""
    output = output or Output()
    files = {folder / f"{file_name(label)}.png": data for label, data in pictures.items()}
    files[folder / "expected.json"] = expected.dumps().encode()
    for path in files:
        output.check(path)
    for path, data in files.items():
        output.write(path, data)


@dataclass
class SceneTest:
    """A SceneTest plays one scene, and either checks its results against the expected ones or stores them.

    `run` and `update` return the failures of a test that does not hold. A scene with a mistake raises Sci0Error.
    """

    scene: Path
    game: Game | None = None
    rules: str = "sierra"
    seed: int = 0
    limited: bool = True
    output: Output = field(default_factory=Output)
    on_start: "Callable[[RunningGame], object] | None" = None
    actual: Expected = field(default_factory=Expected)
    error: Sci0Error | None = None  # the failed Assert, the failed action or the crash that stopped the scene
    _pictures: dict[str, bytes] = field(default_factory=dict)  # a stacked PNG of each snapshot that is not as expected
    _labels: dict[str, str] = field(default_factory=dict)  # by their lower case, as Windows has one file for x and X
    _assertions: int = 0
    _latest_digests: deque[tuple[bytes, str]] = field(default_factory=partial(deque, maxlen=2 * len(IMAGES)))

    @property
    def folder(self) -> Path:
        return expected_file(self.scene).parent

    def update(self, images: Path | None = None) -> list[str]:
        """This method plays the scene, and stores what it logs and draws as the expected results.

        If the scene fails, it stores nothing and returns the failures.
        """
        failures = self._play(Expected(), images)
        if not failures:
            store(self.folder, self.actual, self._pictures, self.output)
        return failures

    def run(self, images: Path) -> list[str]:
        """This compares the scene with what is expected, and writes a picture of each failure into `images`."""
        file = expected_file(self.scene)
        expected = read_expected(file) if file.exists() else Expected()
        if failures := self._play(expected, images):
            return failures
        if not file.exists() and self.actual != expected:
            return [f"{file} is missing; --update writes it"]
        return [*self._snapshot_failures(expected, images), *self._log_failures(expected)]

    def _play(self, expected: Expected, images: Path | None) -> list[str]:
        """This plays the scene, and returns a failure if it did not get to its end with the game still running."""
        engine = Engine.from_file(
            self.scene,
            self.game,
            rules=self.rules,
            seed=self.seed,
            limited=self.limited,
            on_log=self.actual.log.append,
            on_snapshot=partial(self._note_snapshot, expected),
            on_start=self.on_start,
        )
        engine.stage.on_assert = self._note_assertion
        try:
            engine.run()
        except Sci0Error as error:
            if error.exit_code != 1:
                raise
            self.error = error
            return [self._with_picture(error, engine, images)]
        # A recording of the interpreter ends where the game quits, so a scene may end there if that is expected.
        ends_as_recorded = self.actual == expected != Expected()
        if engine.stage.results_skipped and not ends_as_recorded:
            problem = (
                f"{self.scene}: the game quit before the scene's last Log or Snapshot; "
                "if the game is meant to quit, wait for that first, with (WaitForQuit)"
            )
            return [self._with_picture(Sci0Error(problem), engine, images)]
        if not self._assertions and self.actual == Expected():
            raise Sci0Error(f"{self.scene}: this scene checks nothing: it ran no Assert, Log or Snapshot")
        return []

    def _note_snapshot(self, expected: Expected, snapshot: Snapshot) -> None:
        label = snapshot.label
        if earlier := self._labels.get(label.casefold()):
            clash = "is used twice" if earlier == label else f"differs from {earlier!r} only in case"
            raise Sci0Error(f"the label {label!r} {clash}; give each snapshot its own")
        self._labels[label.casefold()] = label
        self.actual.snapshots[label] = digests_of(snapshot, self._digest)
        if self.actual.snapshots[label] != expected.snapshots.get(label):
            self._pictures[label] = stacked_png(list(images_of(snapshot).values()))

    def _digest(self, image: Pixels) -> str:
        """Most images are the same as in the last snapshot, and comparing them is ten times as quick as hashing."""
        data = image.tobytes()
        found = next((known for earlier, known in self._latest_digests if earlier == data), None) or digest(image)
        self._latest_digests.appendleft((data, found))
        return found

    def _note_assertion(self, condition: Value) -> None:
        if isinstance(condition, str):
            raise Sci0Error('a string is always true, so this cannot fail; write (Assert CONDITION "why")')
        self._assertions += 1

    def _snapshot_failures(self, expected: Expected, images: Path) -> Iterator[str]:
        for label in expected.snapshots:
            if label not in self.actual.snapshots:
                yield f"snapshot {label!r} was not taken"
        for label, digests in self.actual.snapshots.items():
            if label not in expected.snapshots:
                yield f"snapshot {label!r} is new; --update keeps it"
                continue
            wrong = [name for name in (*IMAGES, _DISPLAYED) if digests.get(name) != expected.snapshots[label].get(name)]
            if wrong:
                where = self._write_difference(label, wrong, images)
                yield f"snapshot {label!r} differs on {', '.join(wrong)}; {where}"

    def _log_failures(self, expected: Expected) -> Iterator[str]:
        """This method yields a message for the first Log line that is not as expected, if there is one.

        Later differences are not reported, since they usually follow from the first.
        """
        for number, (wanted, logged) in enumerate(zip_longest(expected.log, self.actual.log), 1):
            if wanted != logged:
                yield f"Log line {number} is {logged or 'missing'}, and should be {wanted or 'absent'}"
                return

    # Pictures of failures. Each of these methods returns words that say where its picture is.

    def _with_picture(self, error: Sci0Error, engine: Engine, images: Path | None) -> str:
        report = error.report().removeprefix("sci0: ")
        if images is None:
            return report
        picture = png(failure_picture(engine.stage, error), scale=2)
        return f"{report}\n{self._write(images / f'{file_name(self.scene.stem)}.failed.png', picture)}"

    def _write_difference(self, label: str, wrong: list[str], images: Path) -> str:
        kept = self.folder / f"{file_name(label)}.png"
        before = _unstack(read_bytes(kept)) if kept.is_file() else {}
        after = _unstack(self._pictures[label])
        names = [name for name in wrong if name in IMAGES] or ["screen"]
        rows = [(name, before.get(name), after[name]) for name in names]
        scene = self.scene.stem.replace(".", "..")  # or the scene a.b with the label c would clash with a and b.c
        file = images / f"{file_name(f'{scene}.{label}')}.diff.png"
        return self._write(file, png(comparison(rows, "expected", "drawn")))

    def _write(self, file: Path, data: bytes) -> str:
        try:
            self.output.write(file, data)
        except Sci0Error as error:
            return f"no image: {error}"
        return f"see {file}"
