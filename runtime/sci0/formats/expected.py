"""`expected.json`: the digests and log that a scene should produce."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.files import read_text

IMAGES = ("screen", "visual", "priority", "control")


@dataclass
class Expected:
    snapshots: dict[str, dict[str, str]] = field(default_factory=dict)  # by label, then by image
    log: list[list[int | str]] = field(default_factory=list)

    def dumps(self) -> str:
        """A line for each snapshot, so that a change reads well in a diff."""
        lines = ",\n".join(f"  {json.dumps(label)}: {json.dumps(digests)}" for label, digests in self.snapshots.items())
        return f'{{"snapshots": {{\n{lines}\n}},\n"log": {json.dumps(self.log)}}}\n'


def digest(pixels: Pixels) -> str:
    return hashlib.sha256(pixels.tobytes()).hexdigest()[:16]


def read_expected(path: Path) -> Expected:
    try:
        document = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise Sci0Error(f"{path}:{error.lineno}:{error.colno}: this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        document = None
    match document:
        case {"snapshots": dict(snapshots), "log": list(log)}:
            for label, digests in snapshots.items():
                if not isinstance(digests, dict) or not all(isinstance(digests.get(image), str) for image in IMAGES):
                    raise Sci0Error(f"{path}: snapshot {label!r} needs a digest for each of {', '.join(IMAGES)}")
            if all(isinstance(line, list) for line in log):
                return Expected(snapshots, log)
    raise Sci0Error(f'{path}: expected an object with "snapshots", an object, and "log", a list of lists')
