"""This module reads and writes `expected.json`, which holds the results that a scene test should produce."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.files import read_text

IMAGES = ("screen", "visual", "priority", "control")
_DIGEST_LENGTH = 16  # hexadecimal digits, of SHA-256's 64


@dataclass
class Expected:
    """A scene's expected results are a digest of each image of each snapshot, and the values that it logs."""

    snapshots: dict[str, dict[str, str]] = field(default_factory=dict)  # by label, then by image
    log: list[list[int | str]] = field(default_factory=list)

    def dumps(self) -> str:
        """This method returns the file's text, with a line for each snapshot so that a change reads well in a diff."""
        lines = ",\n".join(f"  {json.dumps(label)}: {json.dumps(digests)}" for label, digests in self.snapshots.items())
        return f'{{"snapshots": {{\n{lines}\n}},\n"log": {json.dumps(self.log)}}}\n'


def digest(pixels: Pixels) -> str:
    """This function returns a short hash of an image, which stands for it in `expected.json`."""
    return hashlib.sha256(pixels.tobytes()).hexdigest()[:_DIGEST_LENGTH]


def read_expected(path: Path) -> Expected:
    try:
        document = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise Sci0Error(f"{path}:{error.lineno}:{error.colno}: this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):  # The nesting is too deep, or a number is too long.
        document = None
    match document:
        case {"snapshots": dict(snapshots), "log": list(log)}:
            for label, digests in snapshots.items():
                if not isinstance(digests, dict) or not all(isinstance(digests.get(image), str) for image in IMAGES):
                    raise Sci0Error(f"{path}: snapshot {label!r} needs a digest for each of {', '.join(IMAGES)}")
            if all(isinstance(line, list) for line in log):
                return Expected(snapshots, log)
    raise Sci0Error(f'{path}: expected an object with "snapshots", an object, and "log", a list of lists')
