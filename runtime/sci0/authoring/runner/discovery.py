"""Which scenes a command line stands for."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import file_name
from sci0.scene.language.includes import SCENE_SUFFIX, included_files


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
    return _without_parts(list(scenes.values()))


def _without_parts(scenes: list[Path]) -> list[Path]:
    """A scene that another includes is run there, and is no test by itself unless something is expected of it."""
    parts = {part for scene in scenes for part in included_files(scene)}
    tests = [scene for scene in scenes if scene.resolve() not in parts or expected_file(scene).exists()]
    reached = {part for scene in tests for part in included_files(scene)} if parts else parts
    return [scene for scene in scenes if scene in tests or scene.resolve() not in reached]  # a ring is reported


def expected_file(scene: Path) -> Path:
    return scene.with_suffix("") / "expected.json"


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
