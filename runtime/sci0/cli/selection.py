"""The resources that a command line names: of a game, in a file of their own, or as a source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sci0.authoring.inspect.listings import text_lines, vocab_lines
from sci0.errors import Sci0Error, blame, printable
from sci0.files import read_bytes, read_text
from sci0.formats.container import Key, parse_patch, patch_kind
from sci0.formats.game import Game
from sci0.formats.pic import Picture, check_size, parse_picture
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.resource import MAX_RESOURCE_BYTES, Resource
from sci0.formats.source import MAX_SOURCE_BYTES, source_kind
from sci0.formats.window import parse_window
from sci0.formats.window_source import compile_window, dump_window

if TYPE_CHECKING:
    from sci0.authoring.inspect.script_listing import ScriptLister
    from sci0.authoring.inspect.sheets import SheetRow

SOURCE_SUFFIX = ".txt"
SOURCES, LISTED = ("pic", "window"), ("script", "text", "vocab")  # the kinds that have a text form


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
    numbers = re.findall(
        r"(?<![a-z])(?:pic|picture|window|view|font|cursor|script|text|vocab)[._ -]?([0-9]+)", path.name.lower()
    )[:1]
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


def paired(
    old: Path, new: Path, kinds: tuple[str, ...], numbers: tuple[int, ...]
) -> list[tuple[Item | None, Item | None]]:
    """The resources of two games or files, side by side and pictures first. None stands for one that a game lacks."""
    before, after = ({item.key: item for item in _all_of(path, kinds)} for path in (old, new))
    if not old.is_dir() and not new.is_dir():
        [one], [other] = before.values(), after.values()
        if one.key.kind != other.key.kind:
            raise Sci0Error(f"{old} is a {one.key.kind} resource and {new} a {other.key.kind}, which do not compare")
        return [(one, other)]
    wanted = list(after if not new.is_dir() else before if not old.is_dir() else before | after)
    if numbers:
        kinds = tuple(kind for kind in kinds if any(key.kind == kind for key in wanted)) or kinds
        wanted = [key for key in before | after if key.kind in kinds and key.number in numbers]
    for number in set(numbers) - {key.number for key in wanted}:
        raise Sci0Error(f"neither {old} nor {new} has {Key(kinds[0], number)}")
    wanted.sort(key=lambda key: (kinds.index(key.kind), numbers.index(key.number) if numbers else key.number))
    return [(before.get(key), after.get(key)) for key in wanted]


def _all_of(path: Path, kinds: tuple[str, ...]) -> list[Item]:
    return (
        [it for it in Game(path).resources.values() if it.key.kind in kinds] if path.is_dir() else select(path, kinds)
    )


class _Absent(Resource):
    """A number that was asked for in vain. It fails when read, so that the others are still served."""

    def read(self) -> bytes:
        raise Sci0Error(f"{self.path} has no {self.key}")


def picture_of(item: Item) -> Picture:
    data = item.read()
    with blame(item):
        return parse_picture(data)


def rows_in(item: Item) -> "list[SheetRow]":
    from sci0.authoring.inspect.sheets import rows_of

    data = item.read()
    with blame(item):
        return rows_of(item.key.kind, data)


class Lister:
    """Turns the resources of a game into text. A script in a file takes its names from the game that it lies in."""

    def __init__(self, path: Path, offsets: bool = True) -> None:
        self.path, self.offsets = path, offsets

    @cached_property
    def _scripts(self) -> "ScriptLister":
        from sci0.authoring.inspect.script_listing import ScriptLister

        return ScriptLister(Game(self.path if self.path.is_dir() else self.path.parent, allow_empty=True), self.offsets)

    def text(self, item: Item) -> str:
        """A source that `build` takes back, or else a listing under the resource's name."""
        data, (kind, number) = item.read(), item.key
        with blame(item):
            match kind:
                case "pic":
                    return dump_picture(data)
                case "window":
                    return dump_window(parse_window(data))
                case "script":
                    lines: Iterable[str] = self._scripts.lines(number, data)
                case _:
                    lines = text_lines(data) if kind == "text" else vocab_lines(number, data)
            return "".join(f"{printable(line)}\n" for line in (f"; {item.key}", *lines))

    def lines(self, item: Item) -> list[str]:
        """Without the first, which only says what it is."""
        return self.text(item).split("\n")[1:]
