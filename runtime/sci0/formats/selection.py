"""Pictures and windows in either form, text or resource, from a file or from a game."""

import re
from dataclasses import dataclass
from pathlib import Path

from sci0.errors import Sci0Error, blame
from sci0.files import read_bytes, read_text
from sci0.formats.container import Key, parse_patch, patch_kind
from sci0.formats.game import Game
from sci0.formats.pic import Picture, check_size, parse_picture
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.resource import MAX_RESOURCE_BYTES, Resource
from sci0.formats.source import MAX_SOURCE_BYTES, source_kind
from sci0.formats.window import parse_window
from sci0.formats.window_source import compile_window, dump_window

SOURCE_SUFFIX = ".txt"


def compile_source(path: Path) -> tuple[str, bytes]:
    """The kind of resource that a source describes, and its bytes."""
    text = read_text(path, MAX_SOURCE_BYTES)
    if source_kind(text, path) == "picture":
        data = compile_picture(text, path)
        with blame(path):
            check_size(data)
        return "pic", data
    return "window", compile_window(text, path)


def number_in(path: Path) -> int | None:
    """The number after the kind, as in pic.020.v2.txt, or else the only number in the name."""
    numbers = re.findall(r"(?<![a-z])(?:pic|picture|window)[._ -]?([0-9]+)", path.name.lower())[:1]
    match numbers or re.findall("[0-9]+", path.name):
        case [number] if len(number) <= 4:
            return int(number)
    return None


def sources_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if re.fullmatch(r"(pic|window)\.[0-9]+\.txt", file.name.lower()))
    if not files:
        raise Sci0Error(f"{folder}: there are no sources such as pic.020.txt in this folder")
    return files


@dataclass(frozen=True)
class LooseFile:
    """A patch file, a bare pic or a source, wherever it lies and whatever its name."""

    key: Key
    path: Path
    data: bytes

    def __str__(self) -> str:
        return str(self.path)

    def read(self) -> bytes:
        return self.data

    @classmethod
    def open(cls, path: Path) -> "LooseFile":
        if path.suffix.lower() == SOURCE_SUFFIX:
            kind, data = compile_source(path)
        else:
            data = read_bytes(path, MAX_RESOURCE_BYTES)
            kind = patch_kind(data) or "pic"
            with blame(path):
                data = parse_patch(data, kind) if patch_kind(data) else data
        return cls(Key(kind, number_in(path) or 0), path, data)


Item = Resource | LooseFile


def select(path: Path, kinds: tuple[str, ...], numbers: tuple[int, ...] = ()) -> list[Item]:
    """A loose file, or a game's resources of these kinds: those with these numbers, or else all."""
    if not path.is_dir():
        file = LooseFile.open(path)
        if file.key.kind not in kinds:
            raise Sci0Error(f"{path}: this is a {file.key.kind} resource, not a {' or '.join(kinds)}")
        return [file]
    game = Game(path)
    keys = sorted(key for key in game.resources if key.kind in kinds and (key.number in numbers or not numbers))
    absent = [Key(kinds[0], number) for number in numbers if not any(game.has(kind, number) for kind in kinds)]
    if not keys and not absent:
        raise Sci0Error(f"{path} has no {' or '.join(kinds)} resources")
    return [*(game.resources[key] for key in keys), *(_Absent(key, path) for key in absent)]


def files_of(path: Path) -> set[Path]:
    """All that `select` may read."""
    return Game(path).files if path.is_dir() else {path}


def paired(old: Path, new: Path, numbers: tuple[int, ...]) -> list[tuple[Item | None, Item | None]]:
    """The pictures of two games or files, side by side. None stands for one that a game lacks."""
    before, after = ({item.key.number: item for item in select(path, ("pic",))} for path in (old, new))
    if not old.is_dir() and not new.is_dir():
        return list(zip(before.values(), after.values(), strict=True))
    wanted = numbers or sorted(after if not new.is_dir() else before if not old.is_dir() else before | after)
    for number in wanted:
        if number not in before and number not in after:
            raise Sci0Error(f"neither {old} nor {new} has pic.{number:03}")
    return [(before.get(number), after.get(number)) for number in wanted]


class _Absent(Resource):
    """A number that was asked for in vain. It fails when read, so that the others are still served."""

    def read(self) -> bytes:
        raise Sci0Error(f"{self.path} has no {self.key}")


def picture_of(item: Item) -> Picture:
    data = item.read()
    with blame(item):
        return parse_picture(data)


def source_of(item: Item) -> str:
    data = item.read()
    with blame(item):
        return (
            dump_picture(parse_picture(data, compiled=False))
            if item.key.kind == "pic"
            else dump_window(parse_window(data))
        )
