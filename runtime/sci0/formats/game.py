"""A game is a folder of resources, as authors keep it.

A `Game` is a snapshot. It reads the map, the volumes and the patch files once, when it is made, and keeps no file open.
SCI Companion saves by deleting a volume and putting a new one in its place, and Windows refuses that while anybody has
the volume open. A snapshot never stands in the way, and a running game never sees half of a save. To see what the
editor has saved since, make a new `Game`.
"""

import configparser
import logging
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from sci0.errors import Sci0Error, blame, suggest
from sci0.files import FileStamp, changed_recently, file_stamp, read_bytes, read_text, wait_for_writer
from sci0.formats.container import TYPES, Key, build_patch, parse_map
from sci0.formats.cursor import Cursor, parse_cursor
from sci0.formats.font import Font, parse_font
from sci0.formats.pic import Picture, parse_picture
from sci0.formats.resource import MAX_RESOURCE_BYTES, FileCopy, Resource
from sci0.formats.sco import ScriptNames
from sci0.formats.text import parse_text
from sci0.formats.view import ViewResource, parse_view
from sci0.formats.vocab import Vocab, parse_selectors
from sci0.formats.window import WindowSpec, parse_window

T = TypeVar("T")

ASSETS = Path(str(files("sci0.assets")))
SYSTEM_FONT = 0
DIALOG_FONT = 1
ARROW_CURSOR = 999
MAX_GAME_BYTES = 256 << 20  # for all volumes and patch files together; the largest fan games have about 4 MB

_MAP_NAME = "resource.map"
_PATCH_NAME = re.compile(rf"({'|'.join(TYPES)})\.([0-9]{{1,4}})")
_VOLUME_NAME = re.compile(r"resource\.[0-9]+")
_RESOURCE_FILE = re.compile(rf"{_PATCH_NAME.pattern}|{_VOLUME_NAME.pattern}|resource\.map")
# This matches the name of any file that sci0 may read from a game's folder.
GAME_FILE = re.compile(rf"{_RESOURCE_FILE.pattern}|game\.ini|sci0\.toml|.*\.(pal|haz|pcx)", re.IGNORECASE)
ARCHIVE_SUFFIXES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")

_MOST_READINGS = 10  # a folder that never stops changing is taken as it was at the last reading
_UNPACKED_KEPT = 512  # resources
_PARSED_KEPT = 256  # resources


class MissingResource(Sci0Error):
    """This error says that a game has no resource with some key."""

    key: Key


class Game:
    """A game holds the resources of a folder. Loose patch files come first, then those in `PATCHES/`, then the map.

    `allow_empty` accepts a folder without resources, as a scene that only opens windows needs none.
    """

    def __init__(self, path: str | os.PathLike[str], *, allow_empty: bool = False) -> None:
        self.path = Path(path)
        self.resources: dict[Key, Resource] = {}
        self.packed_resources: dict[Key, Resource] = {}  # those in the volumes, even where a patch file hides one
        self.map_size: int | None = None  # in bytes, if there is a map
        self.unbuilt_names: dict[int, ScriptNames] = {}  # by script; these stand in for the scripts' .sco files
        self._files: dict[str, Path] = {}  # everything in the folder, by its name in lower case
        self._patch_folder_files: dict[str, Path] = {}
        self._data_files: dict[str, bytes | None] = {}
        self._take_snapshot()
        if not self.resources and not allow_empty:
            raise Sci0Error(f"{self.path}: {self._why_empty()}")
        self._make_caches()

    def __getstate__(self) -> dict[str, Any]:
        """This method returns what pickle stores of a game, which is all but its caches.

        So a game can be sent to another process, which then sees the same snapshot.
        """
        return {name: value for name, value in vars(self).items() if name not in ("_unpacked", "_parsed")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._make_caches()

    def with_unbuilt(self, resources: Mapping[Key, bytes], names: Iterable[ScriptNames]) -> "Game":
        """This method returns the game as it would be if these compiled resources and .sco files were written to it."""
        game = copy(self)
        vars(game).pop("selectors", None)  # the cached names may be those of a table that is being replaced
        game.unbuilt_names = self.unbuilt_names | {script.number: script for script in names}
        game.resources = self.resources | {
            key: Resource(key, self.path / str(key), None, FileCopy(build_patch(data, key.kind)))
            for key, data in resources.items()
        }
        return game

    def _make_caches(self) -> None:
        self._unpacked = lru_cache(maxsize=_UNPACKED_KEPT)(Resource.read)
        self._parsed = lru_cache(maxsize=_PARSED_KEPT)(self._parse)

    def _take_snapshot(self) -> None:
        """This method reads the folder, and reads it again if an editor was saving to it meanwhile."""
        stamps = self._list_folder()
        for readings_left in reversed(range(_MOST_READINGS)):
            error = None
            try:
                self._read_resources()
            except Sci0Error as map_error:
                error = map_error
            # The folder's own date counts too, because it changes when a file is deleted or renamed.
            if not readings_left or not changed_recently([file_stamp(self.path), *stamps.values()]):
                break
            if error or self.lacks_map or not all(resource.is_whole for resource in self.resources.values()):
                wait_for_writer()
            earlier_stamps, stamps = stamps, self._list_folder()
            if stamps == earlier_stamps:
                break
        if error:
            raise error

    def _list_folder(self) -> dict[Path, FileStamp | None]:
        """This method notes which files there are, and returns the stamps of those that hold resources."""
        self._files = _files_in(self.path)
        patch_folder = self._files.get("patches")
        self._patch_folder_files = _files_in(patch_folder) if patch_folder and patch_folder.is_dir() else {}
        named = (*self._files.items(), *self._patch_folder_files.items())
        return {path: file_stamp(path) for name, path in named if _RESOURCE_FILE.fullmatch(name)}

    def _read_resources(self) -> None:
        self._bytes_read = 0
        self.map_size = None
        self.packed_resources = self._read_volumes(self._files[_MAP_NAME]) if _MAP_NAME in self._files else {}
        self.resources = dict(self.packed_resources)
        for name, path in (*self._patch_folder_files.items(), *self._files.items()):
            if match := _PATCH_NAME.fullmatch(name):
                file = self._counted(FileCopy.of_patch(path))
                self._add_patch(Resource(Key(match[1], int(match[2])), path, None, file))

    def _read_volumes(self, map_file: Path) -> dict[Key, Resource]:
        data = read_bytes(map_file, MAX_RESOURCE_BYTES)
        self.map_size = len(data)
        with blame(map_file):
            places = parse_map(data)
        last_offsets = dict(sorted(places.values()))  # by volume
        names = {volume: f"resource.{volume:03}" for volume in last_offsets}
        paths = {volume: self._files.get(name, self.path / name) for volume, name in names.items()}
        copies = {volume: self._counted(FileCopy.of_volume(paths[volume], last_offsets[volume])) for volume in paths}
        return {key: Resource(key, paths[volume], offset, copies[volume]) for key, (volume, offset) in places.items()}

    def _counted(self, file: FileCopy) -> FileCopy:
        """This method counts a file towards the limit on a game's size, and returns the file."""
        self._bytes_read += len(file.data)
        if self._bytes_read > MAX_GAME_BYTES:
            raise Sci0Error(f"{self.path}: the volumes and patch files are over the limit of {MAX_GAME_BYTES:,} bytes")
        return file

    def _add_patch(self, patch: Resource) -> None:
        if known := self.resources.get(patch.key):
            if patch.misnamed and not known.misnamed:
                patch = replace(known, hidden=(patch, *known.hidden))
            else:
                patch = replace(patch, hidden=(known, *known.hidden))
        self.resources[patch.key] = patch

    @property
    def files(self) -> set[Path]:
        """These are all the files of the game that sci0 may read."""
        own = {path for name, path in self._files.items() if GAME_FILE.fullmatch(name)}
        return own | {resource.path for resource in self.resources.values()} | set(self.sources.values())

    @property
    def file_names(self) -> list[str]:
        """These are the names, in lower case, of everything that lies directly in the game's folder."""
        return list(self._files)

    @cached_property
    def sources(self) -> dict[str, Path]:
        """The sources are the .sc and .sco files, by their names in lower case. They lie in `src`, if there is one."""
        paths = sorted(self._files.get("src", self.path).glob("*.[sS][cC]*"))
        return {path.name.lower(): path for path in paths if path.suffix.lower() in (".sc", ".sco")}

    @property
    def lacks_map(self) -> bool:
        """A game lacks its map when it has volumes, and no resource.map to say what is in them."""
        return _MAP_NAME not in self._files and any(map(_VOLUME_NAME.fullmatch, self._files))

    def _why_empty(self) -> str:
        if any(re.fullmatch(r"resmap\.\d+|\d+\.(p56|v56)", name) for name in self._files):
            return "this game is for a later SCI version; sci0 reads SCI0 games"
        if _MAP_NAME in self._files:
            return "resource.map lists no SCI0 resources"
        if self.lacks_map:
            return "resource.map is missing, so the volumes cannot be read"
        return "this is no SCI0 game: it has no resource.map and no patch files such as pic.001"

    def numbers(self, kind: str) -> list[int]:
        return sorted(key.number for key in self.resources if key.kind == kind)

    def neighbour(self, kind: str, number: int, by: int) -> int:
        """This method returns the resource number that is `by` places after `number`, among the resources of a kind.

        The first number follows the last.
        """
        numbers = sorted({number, *self.numbers(kind)})
        return numbers[(numbers.index(number) + by) % len(numbers)]

    def has(self, kind: str, number: int) -> bool:
        return (kind, number) in self.resources

    def resource(self, kind: str, number: int) -> Resource:
        key = Key(kind, number)
        if key not in self.resources:
            error = MissingResource(f"{self.path} has no {key}{self._advice_without_art(kind)}")
            error.key = key
            raise error
        return self.resources[key]

    def _advice_without_art(self, kind: str) -> str:
        """Someone who has written a first scene in an empty folder needs to be told where pictures can be had."""
        if kind not in ("pic", "view") or self.map_size is not None or self.numbers("pic"):
            return ""
        return (
            ", and no pictures at all; name your game's folder with --game, or use the bundled pictures:"
            " run sci0 demo --copy keeper, and then add --game keeper/game"
        )

    def read(self, kind: str, number: int) -> bytes:
        """This method returns a resource's unpacked bytes, without any patch header."""
        return self._unpacked(self.resource(kind, number))

    def _parse(self, kind: str, number: int, parser: Callable[[bytes], Any]) -> Any:
        data = self.read(kind, number)
        with blame(self.resource(kind, number)):
            return parser(data)

    def _load(self, kind: str, number: int, parser: Callable[[bytes], T]) -> T:
        parsed: T = self._parsed(kind, number, parser)
        return parsed

    def picture(self, number: int) -> Picture:
        picture: Picture = self._parse("pic", number, parse_picture)  # a picture is too large to keep parsed
        return picture

    def view(self, number: int) -> ViewResource:
        return self._load("view", number, parse_view)

    def text(self, number: int) -> list[str]:
        return self._load("text", number, parse_text)

    def window(self, number: int) -> WindowSpec:
        return self._load("window", number, parse_window)

    def font(self, number: int) -> Font:
        """This method returns one of the game's fonts, parsed.

        A font that the game lacks is replaced by sci0's own: the system font for 0, and the dialog font for any other.
        """
        if self.has("font", number):
            return self._load("font", number, parse_font)
        return bundled_game().font(SYSTEM_FONT if number == SYSTEM_FONT else DIALOG_FONT)

    def cursor(self, number: int = ARROW_CURSOR) -> Cursor:
        """This method returns one of the game's cursors, parsed, or sci0's own arrow if the game lacks it."""
        return self._load("cursor", number, parse_cursor) if self.has("cursor", number) else bundled_game().cursor()

    def has_file(self, name: str) -> bool:
        return name.lower() in self._files

    def file_path(self, name: str) -> Path:
        """This method finds a file that lies directly in the game's folder. No name reaches outside the folder."""
        if not self.has_file(name):
            raise Sci0Error(f"{self.path} has no file named {name!r}{suggest(name, self._files)}")
        return self._files[name.lower()]

    def file(self, name: str, parser: Callable[[bytes], T]) -> T:
        """This method reads and parses a file that holds no resource, such as a palette. It is read afresh."""
        path = self.file_path(name)
        data = read_bytes(path)
        with blame(path):
            return parser(data)

    def data_file(self, name: str) -> bytes | None:
        """This method returns a file that a script asks for, or None if there is no such file or it is a link.

        The file is read when it is first asked for, and then joins the snapshot, so a replay finds it unchanged.
        """
        name = name.lower()
        if name not in self._data_files:
            path = self._files.get(name)
            self._data_files[name] = read_bytes(path) if path and path.is_file() and not path.is_symlink() else None
        return self._data_files[name]

    @property
    def data_files_asked_for(self) -> list[str]:
        """These are the names that `data_file` has been given so far."""
        return list(self._data_files)

    def hide_data_file(self, name: str) -> None:
        """This method makes scripts find no file of some name, even if the folder has one."""
        self._data_files[name.lower()] = None

    def name(self, kind: str, number: int) -> str:
        """This method returns the name that `game.ini` gives a resource, or an empty string."""
        return self._names.get(Key(kind, number), "")

    @cached_property
    def selectors(self) -> list[str]:
        """These are the selectors' names, by number. A missing or damaged table gives none, and is no error."""
        with suppress(Sci0Error):
            return parse_selectors(self.read("vocab", Vocab.SELECTORS))
        return []

    @cached_property
    def _names(self) -> dict[Key, str]:
        try:
            return _read_names(self.file_path("game.ini")) if self.has_file("game.ini") else {}
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s; resources are shown without names", error)
            return {}


def _read_names(path: Path) -> dict[Key, str]:
    ini = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
    try:
        ini.read_file(line.strip() for line in read_text(path).split("\n"))
    except configparser.MissingSectionHeaderError as error:
        raise Sci0Error(f"{path}: line {error.lineno} comes before any [section]") from None
    except configparser.ParsingError as error:
        raise Sci0Error(f"{path}: line {error.errors[0][0]} is not name=value") from None
    return {
        Key(section.strip().lower(), int(option[1:])): name.strip('"')
        for section in ini.sections()
        for option, name in ini.items(section)
        if name and re.fullmatch(r"n[0-9]{1,4}", option)
    }


def _files_in(folder: Path) -> dict[str, Path]:
    """This function lists a folder by the names in lower case, since DOS ignores letter case."""
    try:
        return {path.name.lower(): path for path in sorted(folder.iterdir())}
    except OSError as error:
        if not os.path.isfile(folder):  # noqa: PTH113  # `is_file` may raise the same error again.
            raise Sci0Error(f"{folder}: {error.strerror}") from None
        if folder.suffix.lower() in ARCHIVE_SUFFIXES:
            raise Sci0Error(f"{folder}: this is an archive; unpack it, and give the game's folder") from None
        raise Sci0Error(f"{folder}: a game is a folder, and this is a file") from None


@cache
def bundled_game() -> Game:
    """This function returns Gull Point, the game that comes with sci0.

    That game also lends its fonts, cursor and ego to games that lack them.
    """
    return Game(ASSETS / "game")
