"""Which scenes a command line stands for."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import file_name

SCENE_SUFFIX = ".scene"


def find_scenes(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for the scenes under it, and must have some, unless `tests/*` brought it in with a scene."""
    beside_a_scene = {path.parent for path in paths if path.suffix.lower() == SCENE_SUFFIX and path.is_file()}
    scenes: dict[Path, Path] = {}
    for path in paths:
        found = list(_scenes_under(path, set())) if path.is_dir() else [path]
        if not found and path.parent not in beside_a_scene:
            raise Sci0Error(f"{path}: there are no {SCENE_SUFFIX} files in this folder")
        for scene in found:
            scenes.setdefault(scene.parent.resolve() / scene.name, scene)
    return list(scenes.values())


def _scenes_under(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """It follows links, but enters no folder twice."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            yield from () if path.resolve() in visited else _scenes_under(path, visited)
        elif path.suffix.lower() == SCENE_SUFFIX:
            yield path
        elif not path.exists():
            logging.getLogger("sci0").warning("%s: this link leads nowhere, so no scenes behind it are run", path)


def places(scenes: Sequence[Path]) -> list[Path]:
    """Each scene's folder, from the current one if that holds them all, or else from the nearest that does."""
    folders = [scene.parent.absolute() for scene in scenes]
    folders = [folder.resolve() if ".." in folder.parts else folder for folder in folders]
    for root in (Path.cwd(), folders[0], *folders[0].parents):
        if all(folder.is_relative_to(root) for folder in folders):
            return [folder.relative_to(root) for folder in folders]
    return [Path(file_name(folder.drive), *folder.parts[1:]) for folder in folders]  # on several drives
