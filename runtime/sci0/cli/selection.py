"""This module finds the resources that a command line names: in a game, in a file of their own, or as a source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sci0.authoring.inspect.listings import vocab_lines
from sci0.errors import Sci0Error, blame, printable
from sci0.files import read_bytes, read_text
from sci0.formats.container import TYPES, Key, parse_patch, patch_kind
from sci0.formats.game import ARCHIVE_SUFFIXES, Game
from sci0.formats.pic import Picture, check_size, parse_picture
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.resource import MAX_RESOURCE_BYTES, Resource
from sci0.formats.source import MAX_SOURCE_BYTES, source_kind
from sci0.formats.text_source import compile_text, compile_words, dump_text
from sci0.formats.window import parse_window
from sci0.formats.window_source import compile_window, dump_window

if TYPE_CHECKING:
    from sci0.analysis.disassembly import Disassembler
    from sci0.authoring.inspect.sheets import SheetRow

SOURCE_SUFFIX = ".txt"
KINDS_WITH_SOURCES = ("pic", "window")  # `build` turns the text of these back into resources.
KINDS_WITH_LISTINGS = ("script", "text", "vocab", "sound")  # `build` takes back only texts and vocab.000.

_SOURCE_NAME = re.compile(r"(pic|window|text)\.[0-9]+\.txt|vocab\.0+\.txt|.+\.sc")
_LISTING_NAME = re.compile(r"[;\s]*(text|vocab)\.([0-9]{1,4})\b", re.IGNORECASE)  # in the first line, or of the file
_NUMBER_AFTER_KIND = re.compile(rf"(?<![a-z])(?:picture|{'|'.join(TYPES)})[._ -]?([0-9]+)")
_MOST_DIGITS = 4
_LONGEST_HEADING = 100  # characters


def compile_source(path: Path) -> tuple[str, bytes]:
    """This function returns the kind of resource that a source describes, and the resource's bytes."""
    text = read_text(path, MAX_SOURCE_BYTES)
    if listing := _LISTING_NAME.match(path.name) or _LISTING_NAME.match(text[:_LONGEST_HEADING]):
        if listing[1].lower() == "text":
            return "text", compile_text(text, path)
        if int(listing[2]) != 0:
            raise Sci0Error(
                f"{path}: this listing is only for reading; of the vocab resources, only vocab.000 is built"
            )
        return "vocab", compile_words(text, path)
    if source_kind(text, path) == "picture":
        data = compile_picture(text, path)
        with blame(path):
            check_size(data)
        return "pic", data
    return "window", compile_window(text, path)


def number_in(path: Path) -> int | None:
    """This function returns the number after the kind, as in pic.020.v2.txt, or else the only number in the name."""
    after_kind = _NUMBER_AFTER_KIND.search(path.name.lower())
    numbers = [after_kind[1]] if after_kind else re.findall("[0-9]+", path.name)
    return int(numbers[0]) if len(numbers) == 1 and len(numbers[0]) <= _MOST_DIGITS else None


def sources_in(folder: Path) -> list[Path]:
    """This function returns the sources in a folder, and refuses a folder that has none."""
    files = sorted(file for file in folder.iterdir() if _SOURCE_NAME.fullmatch(file.name.lower()))
    if not files:
        raise Sci0Error(f"{folder}: there are no sources such as rm020.sc or pic.020.txt in this folder")
    return files


@dataclass(frozen=True)
class LooseFile:
    """A loose file is a patch file, a picture without a header, or a source. It may have any name and lie anywhere."""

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
            if patch_kind(data):
                with blame(path):
                    data = parse_patch(data, kind)
        return cls(Key(kind, number_in(path) or 0), path, data)


class _AbsentResource(Resource):
    """This stands for a number that the game lacks. It fails only when it is read, so that the others are served."""

    def read(self) -> bytes:
        raise Sci0Error(f"{self.path} has no {self.key}")


AnyResource = Resource | LooseFile


class GameOrFile:
    """This is the game or the single file that a GAME|FILE argument names.

    It is read once. With `offsets`, a script's listing shows the offset of each instruction.
    """

    def __init__(self, path: Path, offsets: bool = True) -> None:
        self.path = path
        self._offsets = offsets
        is_game = path.is_dir() or path.suffix.lower() in ARCHIVE_SUFFIXES  # `Game` says what to do with an archive.
        self.file = None if is_game else LooseFile.open(path)

    @cached_property
    def game(self) -> Game:
        """This is the game that the argument names or, for a loose file, the folder that the file lies in.

        That folder may have a script's names or the instruments.
        """
        return Game(self.path.parent, allow_empty=True) if self.file else Game(self.path)

    @property
    def input_files(self) -> set[Path]:
        return {self.path} if self.file else self.game.files

    def all_of(self, kinds: tuple[str, ...]) -> dict[Key, AnyResource]:
        """This method returns the resources of these kinds. It refuses a loose file of another kind."""
        if self.file is None:
            return {key: resource for key, resource in self.game.resources.items() if key.kind in kinds}
        if self.file.key.kind not in kinds:
            raise Sci0Error(f"{self.path}: this is a {self.file.key.kind} resource, not a {' or '.join(kinds)}")
        return {self.file.key: self.file}

    def select(self, kinds: tuple[str, ...], numbers: tuple[int, ...]) -> list[AnyResource]:
        """This method returns the loose file, or the game's resources with these numbers. No numbers means all."""
        resources = self.all_of(kinds)
        if self.file:
            return [self.file]
        keys = sorted(key for key in resources if key.number in numbers or not numbers)
        found = {key.number for key in keys}
        missing = [_AbsentResource(Key(kinds[0], number), self.path) for number in numbers if number not in found]
        if not keys and not missing:
            raise Sci0Error(f"{self.path} has no {' or '.join(kinds)} resources")
        return [*(resources[key] for key in keys), *missing]

    def text_of(self, resource: AnyResource) -> str:
        """This method returns a resource as text: a source that `sci0 build` can compile, or else a listing."""
        data = resource.read()
        with blame(resource):
            if resource.key.kind == "pic":
                return dump_picture(data)
            if resource.key.kind == "window":
                return dump_window(parse_window(data))
            lines = [f"; {resource.key}", *self._listing(resource.key, data)]
        return "".join(f"{printable(line)}\n" for line in lines)

    def _listing(self, key: Key, data: bytes) -> Iterable[str]:
        match key.kind:
            case "script":
                return self._disassembler.lines(key.number, data)
            case "sound":
                from sci0.authoring.inspect.sounds import sound_lines

                return sound_lines(data)
            case "text":
                return dump_text(data)
            case _:
                return vocab_lines(key.number, data)

    @cached_property
    def _disassembler(self) -> "Disassembler":
        from sci0.analysis.disassembly import Disassembler

        return Disassembler(self.game, self._offsets)


def paired(
    old: GameOrFile, new: GameOrFile, kinds: tuple[str, ...], numbers: tuple[int, ...]
) -> list[tuple[AnyResource | None, AnyResource | None]]:
    """This function pairs the resources of two games or files, in the order of `kinds`.

    None stands for a resource that one side lacks.
    """
    before = old.all_of(kinds)
    after = new.all_of(kinds)
    if old.file and new.file:
        old_kind = old.file.key.kind
        new_kind = new.file.key.kind
        if old_kind != new_kind:
            raise Sci0Error(f"{old.path} is a {old_kind} resource and {new.path} a {new_kind}, which do not compare")
        return [(old.file, new.file)]
    file = old.file or new.file
    keys = [file.key] if file else list(before | after)
    if numbers:
        kinds = tuple(kind for kind in kinds if any(key.kind == kind for key in keys)) or kinds
        keys = [key for key in before | after if key.kind in kinds and key.number in numbers]
    if missing := set(numbers) - {key.number for key in keys}:
        raise Sci0Error(f"neither {old.path} nor {new.path} has {Key(kinds[0], min(missing))}")
    keys.sort(key=lambda key: (kinds.index(key.kind), numbers.index(key.number) if numbers else key.number))
    return [(before.get(key), after.get(key)) for key in keys]


def picture_of(resource: AnyResource) -> Picture:
    data = resource.read()
    with blame(resource):
        return parse_picture(data)


def sheet_rows_of(resource: AnyResource) -> "list[SheetRow]":
    from sci0.authoring.inspect.sheets import rows_of

    data = resource.read()
    with blame(resource):
        return rows_of(resource.key.kind, data)
