"""This module finds the scenes that the paths on a command line stand for."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import file_name
from sci0.scene.language.includes import SCENE_SUFFIX, included_files


def expected_file(scene: Path) -> Path:
    return scene.with_suffix("") / "expected.json"


def find_scenes(paths: Sequence[Path]) -> list[Path]:
    """This function returns the scenes to test for the paths on a command line, each scene once.

    A folder stands for the scenes under it, and must have some. A shell's `tests/*` also names the folders of expected
    results, so a folder beside a named scene may have none.
    """
    folders_of_named_scenes = {path.parent for path in paths if path.suffix.lower() == SCENE_SUFFIX and path.is_file()}
    scenes: dict[Path, Path] = {}
    for path in paths:
        found = list(_scenes_under(path, set())) if path.is_dir() else [path]
        if not found and path.parent not in folders_of_named_scenes:
            raise Sci0Error(f"{path}: there are no {SCENE_SUFFIX} files in this folder")
        for scene in found:
            scenes.setdefault(scene.parent.resolve() / scene.name, scene)
    return _without_included_scenes(list(scenes.values()))


def _scenes_under(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """This function yields the scenes in a folder and its subfolders. It follows links, but enters no folder twice."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            if path.resolve() not in visited:
                yield from _scenes_under(path, visited)
        elif path.suffix.lower() == SCENE_SUFFIX:
            yield path
        elif not path.exists():
            logging.getLogger("sci0").warning("%s: this link leads nowhere, so no scenes behind it are run", path)


def _without_included_scenes(scenes: list[Path]) -> list[Path]:
    """This function drops the scenes that are only there to be included by others.

    A scene that another includes is run there, and is no test by itself unless it has expected results. Scenes that
    only include one another stay in the list, so that playing them reports the circle.
    """
    includes = {scene: included_files(scene) for scene in scenes}
    included = set[Path]().union(*includes.values())
    tests = {scene for scene in scenes if scene.resolve() not in included or expected_file(scene).exists()}
    run_by_a_test = set[Path]().union(*(includes[test] for test in tests))
    return [scene for scene in scenes if scene in tests or scene.resolve() not in run_by_a_test]


def relative_folders(scenes: Sequence[Path]) -> list[Path]:
    """This returns each scene's folder, relative to the current folder or else to the nearest that holds them all."""
    folders = [scene.parent.absolute() for scene in scenes]
    folders = [folder.resolve() if ".." in folder.parts else folder for folder in folders]
    for root in (Path.cwd(), folders[0], *folders[0].parents):
        if all(folder.is_relative_to(root) for folder in folders):
            return [folder.relative_to(root) for folder in folders]
    return [Path(file_name(folder.drive), *folder.parts[1:]) for folder in folders]  # they are on several drives
